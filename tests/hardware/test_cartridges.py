"""The two first cartridges, against pictures that have been looked at."""

import pytest

from vconsole import Button
from vconsole.testing import assert_picture, hold, play, wait


@pytest.mark.parametrize("profile", ["gbc", "nes", "snes", "genesis"])
def test_hello_walks_on_every_profile(profile):
    start, end = (
        play("hello", script, profile=profile).screen
        for script in (wait(9), hold(Button.RIGHT | Button.UP, 9))
    )
    assert (start[64:80, 72:88] == end[55:71, 81:97]).all()
    assert len({tuple(color) for color in end[55:71, 81:97].reshape(-1, 3)}) == 4


def test_raster(backend):
    console = play("raster", wait(2))
    assert console.reg.SPRITE_DROPPED == 10
    assert_picture(play(console, hold(Button.RIGHT, 20), wait(80)), "../golden/raster/lake.png")
    assert console.lag_frames == 0
