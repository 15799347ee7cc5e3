"""The pad's repeat, the pointer and the keyboard, as a cartridge reads them."""

from vconsole import Button, Console


def test_each_held_button_repeats_on_its_own_clock():
    console = Console()
    steps = {Button.DOWN: [], Button.A: []}
    for step in range(32):
        down = Button.DOWN if step != 27 else 0
        console.step(buttons=down | (Button.A if step >= 5 else 0))
        for button in console.pad.repeated:
            steps[button].append(step)
    assert steps == {Button.DOWN: [0, 18, 22, 26, 28], Button.A: [5, 23, 27, 31]}
