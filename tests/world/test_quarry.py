from vconsole import Button
from vconsole.testing import assert_picture, hold, play, tap, wait


def test_every_gem_can_be_reached():
    console = play("quarry", wait(5))
    lag = console.lag_frames
    play(console, hold(Button.RIGHT, 38), hold(Button.UP, 100))
    assert_picture(console, "../golden/quarry/ladder.png")
    play(console, hold(Button.UP, 30), hold(Button.LEFT, 28), hold(Button.RIGHT, 105))
    play(console, hold(Button.DOWN | Button.A, 5), wait(30), hold(Button.RIGHT, 46))
    assert_picture(console, "../golden/quarry/slope.png")
    play(
        console, hold(Button.RIGHT, 108), hold(Button.UP, 110), hold(Button.LEFT, 20), hold(Button.RIGHT, 20)
    )
    play(console, hold(Button.DOWN, 60), hold(Button.RIGHT | Button.A, 25), wait(20))
    assert_picture(console, "../golden/quarry/all_found.png")
    assert console.lag_frames == lag
    play(console, tap(Button.START), wait(5))
    assert (console.screen == play("quarry", wait(5)).screen).all()
