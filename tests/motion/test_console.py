"""What motion takes from a running console, and what it tells the debugger."""

import gc

import numpy as np

import bios
from tests.support.motion import ONCE, SLOW, flipbook, leg, ramp, wait
from tools.folders import DOCS, ROOT
from tools.harness.manual import examples
from vconsole import GBC, NES, Console
from vconsole.hardware.debug_port import MarkerView, RouteLeg


def test_every_name_imports_from_bios():
    assert len(bios.motion.__all__) == 30
    assert all(getattr(bios, name) is getattr(bios.motion, name) for name in bios.motion.__all__)


def test_a_cursor_keeps_the_profile_of_the_console_it_was_made_on():
    with Console(NES).running():
        path, player = bios.SpritePath([wait(2)]), bios.TweenPlayer(ramp(0, 1, 2))
        assert bios.ticks_for_duration(2) == 120
    for cursor in (path, player):
        cursor.advance(ONCE, 119)
        assert (cursor.profile, cursor.finished) == (NES, False)
    assert bios.SpritePath().profile == GBC


def test_files_are_found_beside_the_cartridge(tmp_path):
    (tmp_path / "flash.txt").write_text("5 0 4")
    console = Console()
    console.asset_root = tmp_path
    with console.running():
        assert bios.PaletteAnimation.load("flash.txt").indices == (0, 4)


def test_the_debugger_sees_the_stack_and_does_not_keep_a_path_alive():
    console = Console()
    with console.running():
        path = bios.SpritePath([leg(99, 99)], profile=SLOW)
    console.debug.views()
    path.nodes = [leg(10, 0, label="out")]  # Looking must not have baked the first route.
    path.interrupt([leg(0, 5)])
    path.advance(delta_ticks=6)
    path.interrupt([leg(1, 9)], resume=bios.ResumePolicy.RETURN)
    path.apply_to(bios.Sprite("guard"))
    (view,) = console.debug.views()
    assert view.levels == (
        (RouteLeg("out", ((0, 5), (10, 5)), True),),
        (RouteLeg("node 0", ((1, 5), (1, 9)), True),),
    )
    assert view.notes == ("base, tick 1, loop_indefinitely, drift +0,+5, suspended", "RETURN, tick 0, single")
    assert (view.position, view.sprite_key) == ((1, 5), "guard")
    del path
    gc.collect()
    assert console.debug.views() == []


def test_the_debugger_sees_actors_and_their_pivots():
    console = Console()
    with console.running():
        hero = bios.Actor(20, 20, player=bios.AnimationPlayer(flipbook(1, pivots={"head": [(4, 0)]})))
        hat = bios.Actor(20, 10)
    hat.parent, hat.pivot = hero, "head"
    hat.apply_to(bios.Sprite("hat"))
    assert console.debug.views() == [
        MarkerView("actor", (20, 20), "actor"),
        MarkerView("head", (20, 16), "pivot"),
        MarkerView("hat", (20, 10), "actor", (20, 16), "hat"),
    ]


def test_a_swarm_draws_what_its_sprite_paths_would(backend):
    starts, offsets = [(10 + 30 * n, 8 * n) for n in range(5)], [0, 15, 40, 70, 95]

    def picture(as_swarm):
        console = Console(expanded=True)
        video = bios.Video(console)
        art = video.load(ROOT / "cartridges" / "movers" / "movers.png", frame_size=(16, 16))
        flap = art.animation([6, 7, 8], 0.1)
        nodes = [
            leg(70, 60, 70, facing=bios.FacingPolicy.FLIP_X, animation=flap, rotation_degrees=ramp(0, 80, 1)),
            leg(20, 120, 40, facing=bios.FacingPolicy.ROTATE_TO_FACING, animation=flap, scale=ramp(1, 2, 1)),
        ]
        if as_swarm:
            sprites = [bios.SpriteBatch("birds", 5, atlas=art.atlas, palette=flap[0].palette, size=art.size)]
            cursors = [bios.PathSwarm(nodes, 5, start=starts, offset_ticks=offsets)]
        else:
            sprites = [bios.Sprite(f"bird {n}") for n in range(5)]
            cursors = [bios.SpritePath(nodes, start) for start in starts]
        for cursor, sprite, offset in zip(cursors, sprites, offsets, strict=False):
            cursor.advance(delta_ticks=offset + 9)
            cursor.apply_to(sprite)
        video.submit(bios.Frame([bios.SpriteLayer("sky", sprites)]))
        console.step()
        return console.screen

    assert picture(False).any(axis=2).sum() > 300
    assert np.array_equal(picture(True), picture(False))


def test_the_guard_in_the_manual_takes_twelve_lines():
    guard = next(one for one in examples(DOCS / "motion.md") if one.startswith("def main"))
    assert "interrupt" in guard
    assert len(guard.splitlines()) <= 12
