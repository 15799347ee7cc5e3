"""The effects gallery, the crab and the floor, played as a person would."""

import numpy as np

from tools.benchmarks.effects import GALLERY_PAGES
from vconsole import Button, load
from vconsole.testing import assert_picture, hold, play, random_play, tap, wait


def test_every_page_of_the_gallery(capfd):
    console, thumbnails, titles = load("effects"), [], set()
    for _ in range(GALLERY_PAGES):
        console.step(4, Button.A)
        plain = console.screen
        console.step()
        assert (console.screen != plain).any(axis=2).sum() > 500
        thumbnails.append(console.screen[::4, ::4])
        titles.add(plain[:18].tobytes())
        console.step(1, Button.RIGHT)
    console.step(4, Button.A)
    assert len(titles) == GALLERY_PAGES and console.screen[:18].tobytes() in titles
    assert console.lag_frames == 0 and not capfd.readouterr().err
    sheet = np.vstack([np.hstack(thumbnails[start : start + 17]) for start in (0, 17)])
    assert_picture(sheet, "../golden/effects/pages.png")


def sprite_keys(console):
    return console.record.symbols.sprite_keys


def test_the_crab_catches_a_pearl_only_when_it_pinches_on_it():
    early = play("crab", wait(60), hold(Button.A, 86))
    assert "pearl 0" in sprite_keys(early)
    console = play("crab", wait(140), hold(Button.A, 6))
    assert "pearl 0" not in sprite_keys(console)
    assert_picture(console, "../golden/crab/caught.png")
    play(console, tap(Button.B), hold(Button.LEFT | Button.DOWN, 30))
    assert_picture(console, "../golden/crab/walking.png")


def test_the_floor_is_driven_within_the_machines_limits(capfd):
    console = play("floor", hold(Button.UP, 70), hold(Button.UP | Button.RIGHT, 34))
    assert_picture(console, "../golden/floor/pond.png")
    play(console, random_play(300, 1))
    assert console.lag_frames == 0 and not capfd.readouterr().err
