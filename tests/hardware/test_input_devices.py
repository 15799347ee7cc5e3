"""The pad's repeat, the pointer and the keyboard, as a cartridge reads them."""

import pytest

from vconsole import GBC, GENESIS, NES, SNES, Button, Console, Key


def test_each_held_button_repeats_on_its_own_clock():
    console = Console()
    steps = {Button.DOWN: [], Button.A: []}
    for step in range(32):
        down = Button.DOWN if step != 27 else 0
        console.step(buttons=down | (Button.A if step >= 5 else 0))
        for button in console.pad.repeated:
            steps[button].append(step)
    assert steps == {Button.DOWN: [0, 18, 22, 26, 28], Button.A: [5, 23, 27, 31]}


def edges(button):
    return "".join(name[0] for name in ("held", "pressed", "released") if getattr(button, name))


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
def test_the_pointer_is_inside_up_to_the_last_pixel(profile):
    console = Console(profile)
    right, bottom = profile.width - 1, profile.height - 1
    places = {
        (0, 0): True,
        (right, bottom): True,
        (right + 1, 0): False,
        (0, bottom + 1): False,
        (-1, 5): False,
    }
    for place, inside in places.items():
        console.step(pointer=(*place, False))
        assert (console.pointer.x, console.pointer.y, console.pointer.inside) == (*place, inside)


def test_each_button_has_its_edges_and_going_away_lets_go():
    console = Console()
    pointer = console.pointer
    seen = []
    for state in [(3, 4, True), (3, 4, 3), (5.9, 6, 6), None, None, None]:
        console.step(pointer=state)
        seen.append([edges(pointer), edges(pointer.right), edges(pointer.middle)])
    assert seen == [
        ["hp", "", ""],
        ["h", "hp", ""],
        ["r", "h", "hp"],
        ["", "r", "r"],
        ["", "", ""],
        ["", "", ""],
    ]
    assert (pointer.x, pointer.y, pointer.inside) == (5, 6, False)


def test_several_frames_get_the_text_and_the_wheel_once():
    console = Console()
    console.keyboard.start()
    seen = []
    console.on_line(
        5, lambda: seen.append((console.keyboard.text, console.pointer.wheel, console.pointer.held))
    )
    console.step(3, pointer=(1, 1, True, -2), text="hi")
    assert seen == [("hi", -2, True), ("", 0, True), ("", 0, True)]


def test_text_and_editing_keys_arrive_in_order_and_only_while_typing():
    console = Console()
    keyboard = console.keyboard
    console.step(text="lost")
    assert (keyboard.text, keyboard.edit("a")) == ("", "a")
    keyboard.start()
    console.step(text="é" + Key.BACKSPACE * 2 + "日本\u3000語\x00\ud800" + Key.ENTER)
    assert keyboard.text == "é日本\u3000語"
    assert keyboard.keys == (Key.BACKSPACE, Key.BACKSPACE, Key.ENTER)
    assert keyboard.edit("ab", limit=3) == "a日本"


@pytest.mark.parametrize(
    "given",
    [
        {"pointer": 3},
        {"pointer": (1,)},
        {"pointer": (float("nan"), 0, 0)},
        {"pointer": (0, 0, 8)},
        {"text": 5},
    ],
)
def test_bad_input_is_refused_before_the_step(given):
    console = Console()
    with pytest.raises((TypeError, ValueError), match=next(iter(given))):
        console.step(**given)
    assert console.steps == 0
