import math
import random
from dataclasses import replace

import numpy as np
import pytest

import bios
from bios import Transform
from tests.support.drawing import Studio, painted, random_pose, random_transform
from vconsole import GBC, NES, SNES

WHITE, RED = (255, 255, 255), (255, 0, 0)


def test_a_sprite_eases_by_key_even_across_layers_and_then_rests(studio):
    sprite = studio.block("a", WHITE, 10, 30)
    studio.show([studio.block("gone", WHITE, 100), sprite])
    studio.show([], [replace(sprite, x=21, y=10)])
    places = [painted(studio.console.render(t)) for t in (0, 0.25, 0.5, 1)]
    assert places == [(10, 30, 8, 8), (13, 25, 8, 8), (16, 20, 8, 8), (21, 10, 8, 8)]
    studio.console.step()
    assert painted(studio.console.render(0)) == (21, 10, 8, 8)


def test_a_new_key_snaps(studio):
    sprite = studio.block("a", WHITE)
    studio.show([sprite])
    studio.show([replace(sprite, key="b", x=100)])
    assert painted(studio.console.render(0.5)) == (100, 0, 8, 8)


def test_a_sprite_eases_in_from_off_the_screen_and_out_again(studio):
    sprite = studio.block("a", WHITE, -60)
    for x in (-60, 100, 220):
        studio.show([replace(sprite, x=x)])
        assert painted(studio.console.render(0.25)) == {-60: None, 100: None, 220: (130, 0, 8, 8)}[x]


def test_halfway_is_the_frame_of_the_middle_values(studio):
    art = studio.art(np.random.default_rng(1).integers(0, 4, (16, 16)), [WHITE, RED, (0, 90, 200)])

    def layers(n, **snapped):
        view = {
            "scroll": (6 * n, -2 * n),
            "alpha": (255 - 50 * n) / 255,
            "transform": Transform.skew(n / 8, 0),
        }
        sprite = bios.Sprite("a", 40 + 4 * n, 50, size=(16, 16), **art, alpha=(255 - 20 * n) / 255, **snapped)
        sprite.transform, sprite.pivot, sprite.origin = Transform(1 + n, n / 4), (n, 3 * n), (2 * n, 0)
        waves = [n * (line % 5) for line in range(144)]
        return bios.TileLayer("t", [[0, 1], [2, 3]], **art, line_scroll=waves, **view), bios.SpriteLayer(
            "s", [sprite], z=1, **view
        )

    snapped = {"flip_x": True, "effects": [bios.Glow(RED)]}
    middle = studio.show(*layers(1, **snapped), backdrop=(0, 40, 0))
    studio.show(*layers(0))
    studio.show(*layers(2, **snapped), backdrop=(0, 40, 0))
    assert (studio.console.render(0.5) == middle).all()


def test_a_layer_is_followed_when_it_moves_to_other_hardware(studio):
    wall = studio.wall("wall", WHITE, z=1, wrap=bios.TileWrap.BLANK)
    studio.show(wall)
    studio.show(studio.wall("new", (0, 0, 0)), replace(wall, scroll=(-20, 0)))
    assert painted(studio.console.render(0.5)) == (10, 0, 8, 8)


def test_render_changes_nothing_and_ends_at_the_screen(studio):
    rng, console = random.Random(4), studio.console
    art = studio.art(np.random.default_rng(4).integers(0, 4, (24, 24)), [WHITE, RED, (0, 90, 200)])
    for _ in range(12):
        effects = rng.choice([[], [bios.Glow()]])
        sprites = [
            bios.Sprite(key, **art, **random_pose(rng, 60, 50), effects=effects)
            for key in rng.sample("abcdef", 4)
        ]
        ground = bios.TileLayer(
            "t", [[0, 4]], **art, scroll=(rng.uniform(-99, 99), 0), transform=random_transform(rng)
        )
        screen, cycle = studio.show(ground, sprites), console.cycle
        between = console.render(0.4).copy()
        assert (console.render(1) == screen).all() and (console.screen == screen).all()
        assert (console.render(0.4) == between).all() and console.cycle == cycle


@pytest.mark.parametrize("profile", [GBC, NES, SNES], ids=lambda profile: profile.name)
def test_a_streamed_layer_never_smears_across_the_seam(profile):
    studio, rng = Studio(profile, expanded=False), np.random.default_rng(2)
    indices, cells = rng.integers(0, 2, (8, 64)), rng.integers(0, 8, (120, 300))
    world = indices.reshape(8, 8, 8).transpose(1, 0, 2)[cells].transpose(0, 2, 1, 3).reshape(960, 2400)
    layer = bios.TileLayer("map", cells, **studio.art(indices, [(0, 0, 0), WHITE]))

    def view(x, y):
        return world[y : y + profile.height, x : x + profile.width]

    x, y = 230, 220
    studio.show(replace(layer, scroll=(x, y)))
    for dx, dy in [(14, 6)] * 24 + [(1200, 200), (-6, -4), (-600, 0)]:
        x, y = x + dx, y + dy
        studio.show(replace(layer, scroll=(x, y)))
        shown = studio.console.render(0.5)[..., 0] > 0
        eased = (shown == view(x - dx // 2, y - dy // 2)).all()
        assert eased or (abs(dx) > 100 and (shown == view(x, y)).all()), (x, y)


def streamed(profile=GBC, **fields):
    """A stock console, a layer too large for its map, and the whole of that layer as booleans."""
    studio, rng = Studio(profile, expanded=False), np.random.default_rng(3)
    indices, cells = rng.integers(0, 2, (8, 64)), rng.integers(0, 8, (90, 90))
    world = indices.reshape(8, 8, 8).transpose(1, 0, 2)[cells].transpose(0, 2, 1, 3).reshape(720, 720)
    return (
        studio,
        bios.TileLayer("map", cells, **studio.art(indices, [(0, 0, 0), WHITE]), **fields),
        world > 0,
    )


def test_a_streamed_layer_eases_from_the_frame_shown_not_from_a_replaced_submission():
    studio, layer, world = streamed()
    studio.show(replace(layer, scroll=(250, 250)))
    for x in (262, 274, 286):
        studio.video.submit(bios.Frame([replace(layer, scroll=(500, 20))]))
        studio.show(replace(layer, scroll=(x, 250)))
        assert ((studio.console.render(0.25)[..., 0] > 0) == world[250:394, x - 9 : x + 151]).all()


def test_a_key_that_only_a_replaced_submission_lacked_still_eases(studio):
    sprite = studio.block("a", WHITE)
    studio.show([sprite])
    studio.video.submit(bios.Frame())
    studio.show([replace(sprite, x=20)])
    assert painted(studio.console.render(0.5)) == (10, 0, 8, 8)


def test_submissions_made_part_way_down_the_screen_ease_from_one_another():
    studio, layer, world = streamed()
    for x in range(200, 320, 24):
        studio.console.run_to(70)
        studio.show(replace(layer, scroll=(x, 0)))
    assert ((studio.console.render(0)[..., 0] > 0) == world[:144, 248:408]).all()


@pytest.mark.parametrize("line_scroll", [None, [3] * 144])
@pytest.mark.parametrize("lines", [(40, 103), [(0, 31), (72, 103)]])
def test_a_band_that_moves_or_splits_while_it_scrolls_shows_the_right_cells(lines, line_scroll):
    studio, layer, world = streamed(line_scroll=line_scroll)
    studio.show(replace(layer, lines=(0, 63), scroll=(0, 140)))
    studio.show(replace(layer, lines=lines, scroll=(0, 100)))
    left = 3 if line_scroll else 0
    assert ((studio.console.render(0)[72:104, :, 0] > 0) == world[212:244, left : left + 160]).all()


def test_a_streamed_layer_snaps_if_easing_would_show_the_whole_map():
    studio, layer, _ = streamed()
    studio.show(replace(layer, transform=Transform.scale(0.5)))
    screen = studio.show(replace(layer, transform_edge=None))
    assert (studio.console.render(0.2) == screen).all()


@pytest.mark.parametrize("profile", [GBC, SNES], ids=lambda profile: profile.name)
def test_a_sliding_window_keeps_its_picture_in_place(profile):
    studio, layer, _ = streamed(profile)
    studio.show(replace(layer, window=(30, 100)))
    screen = studio.show(replace(layer, window=(20, 90)))
    assert (studio.console.render(0.5) == screen).all()


@pytest.mark.parametrize("t", [-0.01, 1.01, math.nan])
def test_t_is_between_0_and_1(t):
    with pytest.raises(ValueError, match="from 0"):
        Studio().console.render(t)
