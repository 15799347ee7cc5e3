import random
from dataclasses import replace

import numpy as np
import pytest

from bios.geometry.polygons import area
from bios.geometry.primitives import Rotation, Space
from bios.geometry.shapes import ShapePoints
from bios.geometry.transform import Transform
from bios.scene.atlas import Atlas
from bios.scene.palette import Palette, replace_colors
from bios.scene.sprite import Sprite
from bios.scene.tracing import ShapeTrace
from tests.support.drawing import random_pose


def sprite_of(rows, **fields):
    art = np.zeros((8, 8), int)
    for y, row in enumerate(rows.split()):
        art[y, : len(row)] = [character == "#" for character in row]
    return Sprite("a", atlas=Atlas(art, [0]), **fields)


def test_every_kind_of_hole_is_unset():
    atlas = Atlas(np.tile(np.arange(8), (8, 1)), [1])
    palette = Palette([(0, 0, 0), (0, 0, 0), (9, 9, 9, 0), (9, 9, 9, 1)])
    sprite = Sprite("a", size=(16, 8), atlas=atlas, palette=palette, alpha=0)
    for make in (sprite.mask, sprite.freeze_mask):
        assert [x for x in range(16) if make(Space.QUAD).contains((x, 0))] == [0, 3]
    replace_colors(palette, [(0, 0, 0, 0), (0, 0, 0), (9, 9, 9), (9, 9, 9)])
    assert sprite.mask(Space.QUAD).bounds() == (2, 0, 2, 8)
    sprite.palette = None
    assert [x for x in range(16) if sprite.mask(Space.QUAD).contains((x, 0))] == [0, 2, 3, 4, 5, 6, 7]


def test_a_live_mask_follows_and_a_frozen_one_stays():
    sprite = sprite_of(". .##", x=10, y=20)
    live, frozen = sprite.mask(Space.LAYER), sprite.freeze_mask(Space.LAYER)
    sprite.x, sprite.flip_x = 50, True
    assert (live.bounds(), frozen.bounds()) == ((55, 21, 2, 1), (11, 21, 2, 1))
    assert live.contains((55, 21)) and not live.contains((57, 21)) and not live.contains((11, 21))
    assert frozen.contains((11, 21))


def test_bounds_round_outwards():
    sprite = sprite_of("#### #### #### ####", transform=Transform.rotation(45))
    assert sprite.mask(Space.LAYER).bounds() == (-3, 0, 6, 6)


@pytest.mark.parametrize("sprite", [Sprite("a"), sprite_of(""), sprite_of("#", transform=Transform.scale(0))])
def test_empty_masks(sprite):
    mask = sprite.mask(Space.LAYER)
    assert mask.bounds() == (0, 0, 0, 0)
    assert not mask.contains((0, 0)) and not mask.overlaps(mask)
    assert sprite.mask_shape(8, Space.LAYER) == ShapePoints()


def test_a_mask_that_crosses_the_horizon_keeps_only_what_is_in_front():
    sprite = sprite_of("######## " * 8, transform=Transform.perspective(-0.25, 0))
    mask = sprite.mask(Space.LAYER)
    assert mask.contains((500, 1)) and not mask.contains((-12, -1))
    assert mask.overlaps(sprite_of("#", x=300, y=2).mask(Space.LAYER))
    with pytest.raises(ValueError, match="horizon"):
        mask.overlaps(mask)


def test_overlaps_is_contains_on_both_at_some_pixel():
    rng = random.Random(1)
    atlas = Atlas((np.random.default_rng(1).random((24, 24)) < 0.2).astype(int), [0])
    answers = []
    for _ in range(150):
        a, b = (Sprite("a", atlas=atlas, **random_pose(rng, spread=5)) for _ in range(2))
        first, second = a.mask(Space.LAYER), b.freeze_mask(Space.LAYER)
        left, top, width, height = first.bounds()
        points = [(left + x - 0.5, top + y - 0.5) for x in range(width + 2) for y in range(height + 2)]
        answers.append(any(second.contains(point) and first.contains(point) for point in points))
        assert first.overlaps(second) == second.overlaps(first) == answers[-1]
    assert 15 < sum(answers) < 135


@pytest.mark.parametrize(
    ("rows", "outline"),
    [
        ("#. ##", [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (0, 2)]),
        ("### #.# ###", [(0, 0), (3, 0), (3, 3), (0, 3)]),
        ("##### #...# #.#.# #...# #####", [(0, 0), (5, 0), (5, 5), (0, 5)]),
        ("### #.# ##.", [(0, 0), (3, 0), (3, 2), (2, 2), (2, 3), (0, 3)]),
        ("#. .#", [(0, 0), (1, 0), (2, 1), (2, 2), (1, 2), (0, 1)]),
    ],
)
def test_outlines_within_budget_are_exact(rows, outline):
    for trace in ShapeTrace:
        assert sprite_of(rows).mask_shape(6, Space.QUAD, trace) == ShapePoints(outline)


def test_a_traced_shape_comes_in_the_space_asked_for():
    sprite = sprite_of("##", x=10, y=20, transform=Transform.scale(3), rotation=Rotation.ROT180)
    assert sprite.mask_shape(4, Space.LAYER) == ShapePoints([(28, 41), (34, 41), (34, 44), (28, 44)])


@pytest.mark.parametrize("seed", range(12))
def test_traces_keep_their_promises(seed):
    rng = np.random.default_rng(seed)
    art = np.zeros((24, 24), int)
    for x, y in np.clip(12 + np.cumsum(rng.integers(-1, 2, (160, 2)), axis=0), 0, 22):
        art[y : y + 2, x : x + 2 - seed % 2] = 1
    sprite = Sprite("a", size=(24, 24), atlas=Atlas(art, [0]))
    exact = sprite.mask_shape(1000, Space.QUAD)
    _, _, width, height = sprite.mask(Space.QUAD).bounds()
    spots = [
        (x + dx, y + dy)
        for y, x in np.argwhere(art).tolist()
        for dx, dy in ((0, 0), (1, 1), (0.5, 0.5), (1, 0), (0, 1))
    ]
    for budget in (3, 5, 8, 16, 30):
        outer = sprite.mask_shape(budget, Space.QUAD)
        assert 3 <= len(outer.points) <= max(budget, 4)
        assert area(outer.points) <= width * height
        assert all(map(outer.contains, spots))
        near = sprite.mask_shape(budget, Space.QUAD, ShapeTrace.BALANCED)
        assert 3 <= len(near.points) <= budget and set(near.points) <= set(exact.points)
    assert all(map(replace(near, radius=1.5).contains, exact.points))
    assert area(outer.points) < 1.15 * area(exact.points)
