"""The cartridges that drive the hardware directly, against pictures that have been looked at."""

import numpy as np
import pytest

from vconsole import Button
from vconsole.testing import assert_picture, hold, play, tap, wait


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


@pytest.mark.parametrize(("machine", "pages"), [("nes", 7), ("snes", 6), ("genesis", 6)])
def test_every_page_of_a_tour(machine, pages, backend):
    """The manual shows the same picture. After the last page comes the first again."""
    console = play(f"{machine}_tour", wait(4))
    screens = []
    for _ in range(pages + pages % 2):
        screens.append(play(console, wait(15)).screen)
        play(console, tap(Button.RIGHT))
    rows = [np.hstack(row) for row in np.split(np.array(screens), 2)]
    assert_picture(np.vstack(rows), f"../../docs/images/tours/{machine}.png")
    assert console.lag_frames == 0
