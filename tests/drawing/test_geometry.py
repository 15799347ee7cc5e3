"""Transforms, sizes, atlases, colours, shapes and anchors: everything that needs no console."""

import copy
import math

import numpy as np
import pytest

from bios.geometry.primitives import Anchor, AssetDimensions, Rotation, Space, Vec2
from bios.geometry.shapes import ShapePoints
from bios.geometry.transform import Transform
from bios.scene.atlas import Atlas, ReadOrder, TransparentIndices
from bios.scene.layers import TileCell
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from vconsole.hardware.profiles.colors import parse_color


def test_vectors_do_arithmetic_with_any_pair():
    v = Vec2(3, 4)
    assert [v + (1, 2), (1, 2) + v, v - [1, 2], (1, 2) - v] == [(4, 6), (4, 6), (2, 2), (-2, -2)]
    assert [-v, v * 2, 2 * v, v / 2] == [(-3, -4), (6, 8), (6, 8), (1.5, 2)]
    assert v.length == 5


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (Transform.identity(), (2, 3)),
        (Transform.translation(5, -1), (7, 2)),
        (Transform.scale(2), (4, 6)),
        (Transform.scale(2, -1, pivot=(1, 1)), (3, -1)),
        (Transform.rotation(90), (-3, 2)),
        (Transform.rotation(-270, pivot=(2, 0)), (-1, 0)),
        (Transform.skew(1, 0.5), (5, 4)),
        (Transform.perspective(0.5, 2 / 3), (0.5, 0.75)),
        (Transform.translation(1, 0).then(Transform.scale(10)), (30, 30)),
    ],
)
def test_transforms_map_a_point_exactly(transform, expected):
    assert transform.apply((2, 3)) == expected
    assert transform.inverse().apply(expected) == pytest.approx((2, 3))


def test_a_flattened_plane_is_singular_however_it_is_turned():
    for flat in (
        Transform.scale(0),
        Transform.rotation(31).then(Transform.scale(1, 0)).then(Transform.rotation(17)),
    ):
        with pytest.raises(ValueError, match="singular"):
            flat.inverse()
    assert Transform.scale(1e-9).inverse().m00 == pytest.approx(1e9)


def test_size_presets():
    sizes = {
        (8, 8): "GAME_BOY GAME_BOY_COLOR GAME_BOY_ADVANCE MASTER_SYSTEM SNES NES",
        (8, 16): "GAME_BOY GAME_BOY_COLOR MASTER_SYSTEM NES",
        (16, 16): "SNES",
        (32, 32): "SNES GENESIS",
        (64, 64): "SNES",
    }
    for (width, height), machines in sizes.items():
        for machine in machines.split():
            assert getattr(AssetDimensions, f"{machine}_{width}X{height}") == (width, height)


@pytest.mark.parametrize(
    ("order", "tiles"),
    [
        ("LEFT_RIGHT_THEN_DOWN", [0, 2, 5, 7]),
        ("RIGHT_LEFT_THEN_DOWN", [2, 0, 7, 5]),
        ("LEFT_RIGHT_THEN_UP", [5, 7, 0, 2]),
        ("RIGHT_LEFT_THEN_UP", [7, 5, 2, 0]),
        ("TOP_BOTTOM_THEN_RIGHT", [0, 5, 2, 7]),
        ("TOP_BOTTOM_THEN_LEFT", [2, 7, 0, 5]),
        ("BOTTOM_TOP_THEN_RIGHT", [5, 0, 7, 2]),
        ("BOTTOM_TOP_THEN_LEFT", [7, 2, 5, 0]),
    ],
)
def test_slicing_drops_incomplete_pieces(order, tiles):
    atlas = Atlas(np.zeros((16, 40), int))
    assert atlas.slice((16, 8), ReadOrder[order]) == [(tile, (16, 8)) for tile in tiles]
    assert [slot.tile for slot in atlas.slice((16, 8), ReadOrder[order], count=3)] == tiles[:3]


def test_an_atlas_copies_its_indices_and_is_a_handle():
    indices = np.ones((8, 8), np.uint8)
    atlas = Atlas(indices, TransparentIndices.of([3, 200]))
    indices[:] = 9
    assert atlas.indices.max() == 1
    assert 200 in atlas.transparent and 0 not in atlas.transparent and 0 in TransparentIndices.GAME_BOY
    assert copy.deepcopy(Sprite("a", atlas=atlas)).atlas is atlas


def test_colours():
    assert parse_color("#FF8001") == parse_color(np.array([255, 128, 1], np.uint8)) == (255, 128, 1, 255)
    assert Palette([(1, 2, 3, 4)]).colors == ((1, 2, 3, 4),)


SQUARE = ShapePoints.rectangle((0, 0), 10, 10)
STAR = ShapePoints.polygon([ShapePoints.regular_polygon((0, 0), 10, 5).points[n * 2 % 5] for n in range(5)])


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        (ShapePoints.circle((1, 1), 5), [(4, 5), (1, 1)], [(4.1, 5)]),
        (ShapePoints.capsule((0, 0), (10, 0), 2), [(5, 2), (12, 0)], [(12, 1), (5, -2.1)]),
        (ShapePoints.triangle((0, 0), (8, 0), (0, 8)), [(4, 4), (1, 1)], [(4.1, 4), (-1, 0)]),
        (SQUARE.inverted(), [(10.1, 5)], [(10, 5), (5, 5)]),
        (ShapePoints(SQUARE.points, stroke_width=2), [(1, 5), (-1, 5)], [(1.1, 5), (-1.1, 5)]),
        (ShapePoints.rounded_rectangle((0, 0), 20, 10, 4), [(0, 5), (10, 10), (2, 2)], [(1, 1), (20.1, 5)]),
        (ShapePoints.rounded_rectangle((0, 0), 20, 10, 99), [(0, 5)], [(10, 10.1)]),
        (ShapePoints(SQUARE.points, transform=Transform.scale(2, 1)), [(20, 10)], [(10, 11)]),
        (ShapePoints(SQUARE.points, transform=Transform.scale(0)), [], [(0, 0)]),
        (STAR, [(0, -8)], [(0, 0)]),
        (ShapePoints().inverted(), [], [(0, 0)]),
    ],
)
def test_shapes_contain(shape, inside, outside):
    assert [shape.contains(point) for point in inside + outside] == [True] * len(inside) + [False] * len(
        outside
    )


def test_a_regular_polygon_starts_at_the_top_and_runs_clockwise():
    assert ShapePoints.regular_polygon((10, 10), 5, 4).points == ((10, 5), (15, 10), (10, 15), (5, 10))


@pytest.mark.parametrize(
    ("rotation", "flip_x", "expected"),
    [
        ("NONE", False, (3, 1)),
        ("ROT90", False, (15, 3)),
        ("ROT180", False, (13, 7)),
        ("ROT270", True, (15, 5)),
    ],
)
def test_anchors_turn_before_they_flip(rotation, flip_x, expected):
    anchors = [Anchor("tip", 3, 1), Anchor("tip", 0, 0)]
    sprite = Sprite("a", size=(16, 8), rotation=Rotation[rotation], flip_x=flip_x, anchors=anchors)
    assert sprite.anchor("tip", Space.QUAD) == sprite.anchor(0, Space.QUAD) == expected


def test_origin_places_and_pivot_turns():
    sprite = Sprite("a", 99.5, 50.4, size=(16, 8), origin=(8, 8), pivot=(2, 0))
    assert sprite.to_layer((8, 8)) == (100, 50)
    sprite.transform = Transform.rotation(90)
    assert sprite.to_layer((2, 0)) == (94, 42)
    assert (sprite.center(Space.QUAD), sprite.center(Space.LAYER)) == ((8, 4), (90, 48))


ANCHORED = Sprite("a", anchors=[Anchor("tip", 0, 0)])


@pytest.mark.parametrize(
    ("error", "words", "mistake"),
    [
        (ValueError, "2-D", lambda: Atlas(np.zeros((8, 8, 3), int))),
        (ValueError, "differ in length", lambda: Atlas([[0] * 8, [0]])),
        (ValueError, "integers", lambda: Atlas(np.zeros((8, 8)))),
        (ValueError, "0..255", lambda: Atlas(np.full((8, 8), 256))),
        (ValueError, "0..255", lambda: Atlas(np.full((8, 8), -1))),
        (ValueError, "multiple of 8", lambda: Atlas(np.zeros((8, 12), int))),
        (ValueError, "multiple of 8", lambda: Atlas(np.zeros((0, 8), int))),
        (ValueError, "0..255", lambda: TransparentIndices.of([256])),
        (ValueError, "1 to 256", lambda: Palette([])),
        (ValueError, "1 to 256", lambda: Palette([(0, 0, 0)] * 257)),
        (ValueError, "multiples of 8", lambda: AssetDimensions(12, 8)),
        (ValueError, "multiples of 8", lambda: AssetDimensions(8, 0)),
        (ValueError, "radius", lambda: ShapePoints.circle((0, 0), np.nan)),
        (ValueError, "radius", lambda: ShapePoints.regular_polygon((0, 0), np.nan, 3)),
        (ValueError, "radius", lambda: ShapePoints.rounded_rectangle((0, 0), 8, 8, np.nan)),
        (ValueError, "stroke_width", lambda: ShapePoints(stroke_width=-1)),
        (ValueError, "finite", lambda: ShapePoints.circle((math.nan, 0), 1)),
        (ValueError, "3 sides", lambda: ShapePoints.regular_polygon((0, 0), 1, 2)),
        (ValueError, "3 vertices", lambda: ANCHORED.mask_shape(2, Space.QUAD)),
        (KeyError, "'top'.*'tip'", lambda: ANCHORED.anchor("top", Space.QUAD)),
        (IndexError, "no index 1", lambda: ANCHORED.anchor(1, Space.QUAD)),
        (IndexError, "no index -1", lambda: ANCHORED.anchor(-1, Space.QUAD)),
        (TypeError, "Space.QUAD", lambda: ANCHORED.center("layer")),
        (TypeError, r"transform=Transform.rotation\(45\)", lambda: Sprite("a", rotation=45)),
        (TypeError, "Rotation.ROT90", lambda: TileCell(0, rotation=90)),
    ],
)
def test_mistakes_are_named(error, words, mistake):
    with pytest.raises(error, match=words):
        mistake()


@pytest.mark.parametrize(
    "color", ["red", "#fff", "#ff00zz", (1, 2), (0, 0, 256), (0, -1, 0), (0.5, 0, 0), 7, None]
)
def test_malformed_colours(color):
    with pytest.raises(ValueError, match="not a colour"):
        parse_color(color)
