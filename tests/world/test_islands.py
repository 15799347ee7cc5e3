import numpy as np

from vconsole import Button
from vconsole.testing import assert_picture, hold, play, tap, wait


def test_title_flight_and_a_new_world():
    console = play("islands", wait(20))
    assert_picture(console, "../golden/islands/title.png")
    planet = console.screen[72:168, 96:160]
    play(console, wait(6))
    assert (console.screen[72:168, 96:160] != planet).any()

    play(console, tap(Button.START), wait(40))
    assert_picture(console, "../golden/islands/start.png")
    lag = console.lag_frames
    play(console, hold(Button.RIGHT | Button.DOWN | Button.B, 50))
    before = console.screen
    play(console, hold(Button.RIGHT | Button.DOWN | Button.B, 1))
    assert np.array_equal(console.screen[80:190, :200], before[88:198, 8:208])
    assert console.lag_frames == lag
    assert_picture(console, "../golden/islands/flown.png")

    play(console, tap(Button.A), wait(30))
    assert_picture(console, "../golden/islands/second.png")
