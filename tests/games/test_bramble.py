"""The platformer. `python -m tools.bots.bramble` makes the recordings again."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import bios
from tools.bots.scenes import scene_of
from vconsole import NES, Button, Console
from vconsole.testing import assert_picture, hold, play, replay, tap, wait

HERE = Path(__file__).parent
RIGHT, A, B, START = Button.RIGHT, Button.A, Button.B, Button.START
OPENING = (wait(20) + tap(START) + wait(10)) * 2 + wait(20)


def golden(console, name):
    assert_picture(console, HERE.parent / "golden" / "bramble" / f"{name}.png")


def begin(x=None, floor=128, **options):
    """The first level, with the mouse standing at x."""
    console = play("bramble", OPENING, **options)
    stage = scene_of(console)
    if x is not None:
        stage.checkpoint = x, floor
        with console.running():
            stage.start_at_checkpoint()
    return play(console, wait(2)), stage


def test_a_recorded_game_wins_without_a_lag_frame():
    names = {30: "title", 80: "instructions", 1010: "meadow", 3150: "pond", 5200: "hollow", 7500: "ridge"}

    def watch(console):
        if console.steps in names:
            golden(console, names.pop(console.steps))

    console = replay("bramble", HERE / "recordings" / "bramble_win.vrec", watch, every=15)
    golden(console, "won")
    assert not names and console.lag_frames == 0
    assert dict(bios.Save(console)) == {"best": 13560, "furthest": 3, "wins": 1}


def test_a_recorded_game_loses():
    console = replay("bramble", HERE / "recordings" / "bramble_lose.vrec", every=15)
    golden(console, "lost")
    assert console.lag_frames == 0
    assert dict(bios.Save(console)) == {"best": 150, "furthest": 0, "wins": 0}


def test_the_title_offers_the_levels_that_were_reached():
    earlier = Console(NES)
    bios.Save(earlier).update(best=1230, furthest=2, wins=0)
    console = play("bramble", wait(20), tap(Button.LEFT), sram=earlier.sram.dump())
    golden(console, "choice")
    assert scene_of(play(console, OPENING)).level.path.name == "hollow.tmx"


def test_the_screen_is_split_into_a_still_bar_a_slow_sky_and_the_map():
    console, stage = begin(x=900)
    before, left = console.screen, stage.camera.scroll[0]
    stage.camera.x += 8
    after = play(console, wait(1)).screen
    assert stage.camera.scroll[0] == left + 8
    assert (after[:32] == before[:32]).all()
    assert (after[32:80, :-2] == before[32:80, 2:]).all()
    assert (after[216:, 100:180] == before[216:, 108:188]).all()


def test_the_feet_keep_up_with_the_speed():
    def strides(buttons):
        console, stage = begin()
        tiles = [play(console, hold(buttons, 1)) and stage.hero_sprite.sprite.tile for _ in range(70)]
        return sum(one != other for one, other in pairwise(tiles[20:]))

    # 14 and 21 pictures a second, for 49 frames.
    assert (strides(RIGHT), strides(RIGHT | B)) == (11, 17)


def test_thorns_take_one_heart_and_flash_the_mouse():
    console, stage = begin(x=664)
    colors = [play(console, wait(1)).screen[32:].reshape(-1, 3) for _ in range(16)]
    red = [(each == (0xFF, 0x82, 0x71)).all(axis=1).any() for each in colors]
    assert any(red) and not all(red)
    assert play(console, wait(60)) and stage.hero.hearts == 2


@pytest.mark.parametrize(("late", "jumps"), [(4, True), (7, False)])
def test_a_jump_just_after_a_ledge_counts(late, jumps):
    console, stage = begin(x=548)
    while stage.hero.body.on_ground:
        play(console, hold(RIGHT, 1))
    play(console, wait(late), hold(A, 1))
    assert (stage.hero.body.vy < 0) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(4, True), (9, False)])
def test_a_jump_just_before_landing_counts(early, jumps):
    console, stage = begin(x=56, floor=60)
    play(console, wait(17 - early), hold(A, 16))
    assert (stage.hero.body.bottom < 128) == jumps


def test_a_wheel_carries_the_mouse_and_the_acorn_attached_to_it():
    console, stage = begin(x=2400)
    log, acorn = stage.rides[-1].platforms[1], stage.acorns[-1]
    with console.running():
        stage.rides[-1].place(stage.clock)
    body = stage.hero.body
    body.x, body.y = log.x + 15, log.y - 20
    play(console, wait(10))
    offset, places = body.x - log.x, set()
    for _ in range(48):
        play(console, wait(10))
        assert (body.x - log.x, body.bottom) == pytest.approx((offset, log.y))
        assert acorn.body.bottom == stage.rides[-1].platforms[0].y
        places.add(body.center)
    assert len(places) > 40


def test_pause_holds_the_game_and_a_crowded_line_flickers_with_nothing_lost():
    def paused(**options):
        console, stage = begin(x=1450, floor=80, **options)
        play(console, wait(100), tap(START))
        if not options:
            golden(console, "paused")
        clock, rows = stage.clock, [play(console, wait(1)).screen[172:190] for _ in range(4)]
        assert stage.clock == clock and play(console, tap(START)) and stage.clock == clock + 1
        return np.array(rows)

    shown, whole = paused(), paused(expanded=True)[0]
    same = (shown == whole).all(axis=3)
    assert not same.all(axis=(1, 2)).any()
    assert same.any(axis=0).all()


def test_the_art_uses_only_the_consoles_own_colours():
    files = sorted((HERE.parents[1] / "cartridges" / "bramble").rglob("*.png"))
    assert len(files) > 10
    for file in files:
        colors = bios.read_image(file).frames[0][..., :3]
        assert (NES.color.quantize(colors) == colors).all(), file.name
