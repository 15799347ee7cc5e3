import numpy as np
import pytest

from tools.harness.command import write_cartridge
from vconsole import Button
from vconsole.cartridge.pictures import read_png, save_png
from vconsole.testing import assert_picture, hold, play, random_play, tap, wait

COUNTER = """
from vconsole import Button

def main(console):
    while True:
        console.sram[0] += Button.A in console.pad.pressed
        console.sram[1] += console.pad.dx
        console.sram[2] += console.pads[1].dy
        yield
"""


@pytest.fixture(autouse=True)
def not_updating(monkeypatch):
    monkeypatch.delenv("VCONSOLE_UPDATE_PICTURES", raising=False)


def test_scripts_press_what_they_say(tmp_path):
    console = play(write_cartridge(tmp_path, COUNTER), wait(2), tap(Button.A) * 3, profile="nes")
    assert play(console, hold((Button.RIGHT, Button.DOWN), 4), hold(Button.RIGHT, 1)) is console
    assert (console.steps, console.sram[:3], console.profile.width) == (13, bytes([3, 5, 4]), 256)


def test_likely_slips_are_named(tmp_path):
    with pytest.raises(TypeError, match="hold"):
        play(write_cartridge(tmp_path, COUNTER), Button.A)
    with pytest.raises(TypeError, match="buttons and then the frames"):
        hold(30, Button.A)
    with pytest.raises(TypeError, match="power-on"):
        play(play(tmp_path), seed=3)


def test_random_play_repeats_and_reaches_every_button():
    script = random_play(400, seed=1)
    assert len(script) == 400
    assert script == random_play(400, seed=1) != random_play(400, seed=2)
    assert all(any(button in pads[pad] for pads in script) for button in Button for pad in (0, 1))


def test_one_wrong_pixel_fails_and_leaves_both_pictures_and_their_difference(tmp_path):
    saved = np.full((4, 6, 3), 80, np.uint8)
    save_png(tmp_path / "a.png", saved)
    shown = saved.copy()
    shown[2, 5, 1] = 81
    with pytest.raises(
        AssertionError, match=r"1 of 24 pixels, the first at \(5, 2\).*#505150 instead of #505050"
    ):
        assert_picture(shown, tmp_path / "a.png")
    assert np.array_equal(read_png(tmp_path / "a.actual.png"), shown)
    before, after, marked = np.hsplit(read_png(tmp_path / "a.difference.png"), 3)
    assert np.array_equal(before, saved) and np.array_equal(after, shown)
    assert np.argwhere(marked[..., 0] == 255).tolist() == [[2, 5]]
    with pytest.raises(AssertionError, match="3x4, not 6x4"):
        assert_picture(saved[:, :3], tmp_path / "a.png")
    assert_picture(saved, tmp_path / "a.png")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_a_missing_picture_fails_until_it_is_accepted_beside_the_caller(tmp_path, monkeypatch):
    shown = np.arange(72, dtype=np.uint8).reshape(4, 6, 3)
    caller = {"__file__": str(tmp_path / "test_game.py"), "check": assert_picture, "shown": shown}
    with pytest.raises(AssertionError, match="VCONSOLE_UPDATE_PICTURES=1"):
        exec("check(shown, 'pictures/a.png')", caller)
    assert not (tmp_path / "pictures/a.png").exists()
    monkeypatch.setenv("VCONSOLE_UPDATE_PICTURES", "1")
    exec("check(shown, 'pictures/a.png')", caller)
    assert np.array_equal(read_png(tmp_path / "pictures/a.png"), shown)
