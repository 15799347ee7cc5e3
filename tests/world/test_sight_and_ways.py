import copy
import math
import random
from itertools import pairwise

import numpy as np
import pytest

import bios
from bios import Body, Vec2, Walls
from vconsole import Console


def walls_of(rows):
    return Walls(np.array([list(row) for row in rows.split()]) == "#", 16)


def random_walls(rng):
    solid = np.array([[rng.random() < 0.25 for _ in range(9)] for _ in range(9)])
    solid[4, 4] = False
    return Walls(solid, 16)


def test_a_field_of_view_agrees_with_rays():
    rng = random.Random(1)
    seen = hidden = 0
    for _ in range(40):
        walls, eye = random_walls(rng), Vec2(rng.uniform(65, 79), rng.uniform(65, 79))
        heading, spread = rng.uniform(-400, 400), rng.choice([50, 200, 360])
        view = walls.field_of_view(eye, 90, heading, spread)
        for _ in range(40):
            angle = rng.uniform(-180, 180)
            point = eye + Vec2.from_angle(heading + angle, rng.uniform(1, 50))
            expected = abs(angle) <= spread / 2 and walls.raycast(eye, point) is None
            assert view.contains(point) == expected
            seen, hidden = seen + expected, hidden + (not expected)
    assert min(seen, hidden) > 300


def test_sight_ends_at_its_reach_even_off_the_map():
    view = walls_of("... ...").field_of_view((8, 8), 1e9)
    assert view.contains((0.99e9, 8)) and not view.contains((1.01e9, 8))


def test_a_path_is_clear_and_found_whenever_there_is_one():
    rng = random.Random(2)
    found = 0
    for _ in range(60):
        walls, column, row = random_walls(rng), rng.randrange(9), rng.randrange(9)
        reached = np.zeros((11, 11), bool)
        reached[5, 5] = True
        for _ in range(50):
            beside = reached[:-2, 1:-1] | reached[2:, 1:-1] | reached[1:-1, :-2] | reached[1:-1, 2:]
            reached[1:-1, 1:-1] |= beside & ~walls.solid
        goal = (16 * column + 7, 16 * row + 9)
        way = walls.find_path((72, 72), goal, radius=6)
        assert (way is not None) == reached[row + 1, column + 1]
        if way:
            found += 1
            assert way[-1] == goal
            for a, b in pairwise([Vec2(72, 72), *way]):
                for x, y in (a + (b - a) * step / 20 for step in range(21)):
                    assert not walls.overlaps(Body(x - 6, y - 6, 12, 12))
    assert 20 < found < 60


def test_a_path_is_straight_in_the_open_and_stops_short_of_a_goal_out_of_reach():
    walls = walls_of("...#. ...#. ...#.")
    assert walls.find_path((3, 3), (40, 30)) == [(40, 30)]
    assert walls.find_path((3, 3), (3, 3)) == [(3, 3)]
    assert walls.find_path((8, 8), (72, 40)) is None
    assert walls.find_path((8, 8), (72, 40), nearest=True) == [(40, 40)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda walls: walls.field_of_view((0, 0), 0), "a reach above 0"),
        (lambda walls: walls.field_of_view((0, 0), 9, spread=400), "up to 360"),
        (lambda walls: walls.find_path((0, 0), (math.nan, 0)), "finite"),
        (lambda walls: walls.find_path((0, 0), (1, 1), radius=9), "half a cell"),
    ],
)
def test_bad_numbers_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(walls_of(".."))


@pytest.mark.parametrize(("y", "slip", "end"), [(12, 5, (42, 16)), (26, 5, (42, 22)), (10, 5, (6, 10))])
def test_a_body_slips_into_a_doorway_that_it_nearly_fits(y, slip, end):
    for turned in (False, True):
        walls = walls_of(".#.. .... .#..")
        walls = Walls(walls.solid.T, 16) if turned else walls
        body = Body(y, 6, 10, 10) if turned else Body(6, y, 10, 10)
        for _ in range(40):
            walls.move(body, not turned, turned, slip=slip)
        assert ((body.y, body.x) if turned else (body.x, body.y)) == end


def test_directions_and_moved_shapes():
    assert (Vec2(3, 4).unit, Vec2(0, 0).unit, Vec2(0, 2).angle) == ((0.6, 0.8), (0, 0), 90)
    assert Vec2.from_angle(-90, 5) == pytest.approx((0, -5))
    assert bios.ShapePoints.circle((1, 2), 3).moved((10, 20)) == bios.ShapePoints.circle((11, 22), 3)
    doubled = bios.ShapePoints([(5, 0)], 1, transform=bios.Transform.scale(2)).moved((10, 0))
    assert doubled.contains((20, 0)) and not doubled.contains((30, 0))


def test_a_route_from_a_map_waits_at_its_corners(tmp_path):
    (tmp_path / "yard.tmx").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup>'
        '<object id="1" name="round" x="0" y="0"><polyline points="0,0 30,0"/></object></objectgroup></map>'
    )
    path = bios.Video(Console()).load_map(tmp_path / "yard.tmx").route("round", 30, back=True, wait=2)
    for seconds, label, x in ((2, "wait", 30), (3.5, "", 15), (5, "wait", 0)):
        path.seek(seconds)
        assert (path.current_node.label, path.position.x) == (label, pytest.approx(x, abs=0.6))


def test_a_copied_path_plays_on_alone():
    def walk(point):
        return [bios.SpritePathNode(bios.SpritePathMove.to(point), bios.PathPacing.speed(30))]

    path = bios.SpritePath(walk((100, 0)))
    path.interrupt(walk((0, 10)))
    twin = copy.copy(path)
    twin.advance(delta_ticks=80)
    assert path.position == (0, 0) and path.interrupted and not twin.interrupted
    path.advance(delta_ticks=80)
    assert path.position == twin.position != (0, 0)
