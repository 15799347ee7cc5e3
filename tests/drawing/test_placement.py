"""What is drawn agrees with what masks and anchors say; and what `submit` refuses."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import bios
from bios import Anchor, Space, Transform
from tests.support.drawing import Studio, painted, random_pose, random_transform
from vconsole import GBC

NAMES = """Video Atlas Palette TransparentIndices Vec2 IntRect Anchor AssetSlot AssetDimensions Space
Rotation Scope Edge TileWrap Axis BlendMode ShapeTrace StencilMode ReadOrder Frame SpriteLayer TileLayer
Region Sprite SpriteMask FrozenSpriteMask TileCell Transform ShapePoints ScreenSpaceEffect ColorFill Gleam
ColorSaturation Bloom Glow Transparency RowDisplacement Ripple Swirl Custom stencil"""
WHITE = (255, 255, 255)


def test_the_drawing_model_imports_from_bios():
    assert [name for name in NAMES.split() if not hasattr(bios, name)] == []


def test_drawn_pixels_are_the_masks(backend):
    studio, rng = Studio(), random.Random(1)
    art = studio.art(np.random.default_rng(1).integers(0, 4, (24, 24)), [WHITE, (0, 0, 0, 0), WHITE])
    for _ in range(80):
        sprite = bios.Sprite("a", **art, **random_pose(rng, 70))
        drawn = {(x, y) for y, x in np.argwhere(studio.show([sprite])[..., 0]).tolist()}
        live, frozen = sprite.mask(Space.LAYER), sprite.freeze_mask(Space.LAYER)
        left, top, width, height = live.bounds()
        near = [(left + x, top + y) for x in range(-1, width + 1) for y in range(-1, height + 1)]
        for mask in (live, frozen):
            assert {(x, y) for x, y in near if mask.contains((x + 0.5, y + 0.5))} == drawn, sprite


def test_an_anchor_lies_on_its_mark_in_the_art(backend):
    studio, rng = Studio(), random.Random(2)
    for _ in range(60):
        x, y = rng.randrange(5), rng.randrange(5)
        indices = np.ones((16, 16), int)
        indices[y : y + 3, x : x + 3] = 0
        pose = random_pose(rng, 20) | {"tile": 0}
        sprite = bios.Sprite(
            "a", **studio.art(indices, [WHITE]), **pose, anchors=[Anchor("mark", x + 1.5, y + 1.5)]
        )
        view = (
            Transform.scale(3)
            .then(Transform.rotation(rng.uniform(0, 360)))
            .then(Transform.translation(80, 72))
        )
        layer = bios.SpriteLayer("a", [sprite], scroll=(20.4, 19.5), transform=view)
        spot = sprite.anchor("mark", Space.LAYER)
        expected = view.apply(spot - (20, 20))
        marked = np.argwhere(studio.show(layer)[..., 0])
        if min(expected) > 12 and max(expected) < 132:
            assert math.dist(marked.mean(axis=0)[::-1] + 0.5, expected) < 1
        assert sprite.mask(Space.LAYER).contains(spot)
        assert sprite.mask(Space.QUAD).contains(sprite.anchor(0, Space.QUAD))


@pytest.mark.parametrize("wrap", bios.TileWrap)
@pytest.mark.parametrize("edge", bios.Edge)
def test_a_tile_layer_undoes_its_transform_and_then_scrolls(backend, wrap, edge):
    studio, rng = Studio(), random.Random(wrap.value * 2 + edge.value)
    indices = np.random.default_rng(3).integers(0, 200, (16, 24))
    art = studio.art(indices, [(n + 1, 0, 0) for n in range(200)])
    lines = [random_transform(rng).then(Transform.translation(5.3, 7.1)) for _ in range(6)] * 24
    layer = bios.TileLayer(
        "a", [[0, 1, 2], [3, 4, 5]], **art, wrap=wrap, transform_edge=edge, scroll=(-3.5, -6)
    )

    def expected(x, y, transform):
        u, v = (math.floor(value + 1e-9) for value in transform.inverse().apply((x + 0.5, y + 0.5)))
        near = min(max(u, 0), 159), min(max(v, 0), 143)
        if edge is bios.Edge.BLANK and near != (u, v):
            return 0
        u, v = near[0] - 3, near[1] - 6
        near = min(max(u, 0), 23), min(max(v, 0), 15)
        if wrap is bios.TileWrap.BLANK and near != (u, v):
            return 0
        u, v = (u % 24, v % 16) if wrap is bios.TileWrap.REPEAT else near
        return indices[v, u] + 1

    for fields in ({"transform": lines[0]}, {"line_transform": lines}):
        screen = studio.show(replace(layer, **fields))
        row = lambda y, fields=fields: fields.get("transform") or lines[y]  # noqa: E731
        assert screen[:30, :36, 0].tolist() == [
            [expected(x, y, row(y)) for x in range(36)] for y in range(30)
        ]


def test_a_line_counts_a_transformed_sprite_by_its_box(backend):
    studio = Studio(GBC, expanded=False)
    wide = studio.block("wide", WHITE, z=1, transform=Transform.scale(9.5, 2))
    tall = replace(wide, key="tall", x=100, z=0, transform=Transform.scale(1, 3))
    lit = studio.show([wide, tall])[..., 0] > 0
    assert [lit[line].sum() for line in (0, 15, 16)] == [80, 80, 8]


def test_nothing_is_drawn_through_a_singular_transform_or_behind_a_horizon(backend):
    studio = Studio()
    for transform in (Transform.scale(0, 1), Transform(-1, 0, 0, 0, -1, 0, 0, 0, -1)):
        sprite = studio.block("a", WHITE, 20, 20, transform=transform, effects=[bios.Glow()])
        assert painted(studio.show(studio.wall("wall", WHITE, transform=transform), [sprite])) is None


def layers_of(*sprites):
    return [bios.SpriteLayer(f"layer {z}", [sprite], z=z) for z, sprite in enumerate(sprites)]


@pytest.mark.parametrize(
    ("words", "make"),
    [
        ("key", lambda a: layers_of(replace(a, key=""))),
        ("key", lambda a: [bios.SpriteLayer("")]),
        ("'twin'", lambda a: layers_of(replace(a, key="twin"), replace(a, key="twin"))),
        ("'twin'", lambda a: [bios.SpriteLayer("twin"), bios.SpriteLayer("twin", z=1)]),
        ("37", lambda a: [bios.SpriteLayer("x", z=37), bios.SpriteLayer("y", z=37)]),
        ("size", lambda a: layers_of(replace(a, size=(12.5, 8)))),
        ("size", lambda a: layers_of(replace(a, size=(8, 0)))),
        ("tile", lambda a: layers_of(replace(a, tile=-1))),
        ("finite", lambda a: layers_of(replace(a, x=math.nan))),
        ("finite", lambda a: layers_of(replace(a, y=math.inf))),
        ("finite", lambda a: [bios.SpriteLayer("x", [a], scroll=(math.inf, 0))]),
        ("tiles", lambda a: [bios.TileLayer("x", [[0, 0], [0]], a.atlas, a.palette)]),
        ("tiles", lambda a: [bios.TileLayer("x", [], a.atlas, a.palette)]),
        ("tiles", lambda a: [bios.TileLayer("x", [[]], a.atlas, a.palette)]),
    ],
)
def test_a_refused_frame_leaves_the_last_in_force(words, make):
    studio = Studio()
    sprite = studio.block("a", WHITE)
    before = studio.show(bios.SpriteLayer("a", [sprite], regions=[bios.Region("a"), bios.Region("a")]))
    with pytest.raises(ValueError, match=words):
        studio.show(*make(replace(sprite, x=50)))
    studio.console.step()
    assert (studio.console.screen == before).all()


def test_a_palette_keeps_its_length():
    studio = Studio()
    palette = studio.video.upload_palette([WHITE])
    with pytest.raises(ValueError, match="length"):
        studio.video.update_palette(palette, [WHITE, WHITE])
