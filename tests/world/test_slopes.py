"""Bodies on slopes and ladders."""

import math
import random

import numpy as np
import pytest

from bios import Body, Walls

SLOPES = {"/": (0, 1), "\\": (1, 0), "a": (0, 0.5), "b": (0.5, 1), "_": (0.5, 0.5)}


def walls_of(*rows, size=16, **options):
    cells = np.array([list(row) for row in rows])
    slopes = [[SLOPES.get(cell, (0, 0)) for cell in row] for row in rows]
    return Walls(cells == "#", size, one_way=cells == "=", slopes=slopes, ladders=cells == "H", **options)


def play(walls, body, frames, vx=0, **options):
    for _ in range(frames):
        body.vx = vx
        body.vy += 0.25
        walls.move(body, **options)
    return body


class Hills:
    """Random ground without cliffs. `floor` knows its height from the outline alone, and not from `Walls`."""

    COLUMNS, ROWS = 24, 12

    def __init__(self, rng):
        width, height = rng.choice([(8, 8), (16, 16), (18, 18), (16, 8), (8, 16), (7.3, 9.1)])
        left, top = rng.choice([(0, 0), (-130, -77.5)])
        heights = [4.0]
        for _ in range(self.COLUMNS):
            # Each stretch stays within one row, as a tile must.
            last = heights[-1]
            low, high = (last - 1, last + 1) if last % 1 == 0 else (math.floor(last), math.ceil(last))
            choices = [
                low,
                high,
                low,
                high,
                last,
                (low + last) / 2,
                (high + last) / 2,
                rng.uniform(low, high),
            ]
            heights.append(min(max(rng.choice(choices), 1), 6))
        above_row = np.array(heights) - np.arange(self.ROWS)[::-1, None]
        slopes = np.dstack([above_row[:, :-1], above_row[:, 1:]]).clip(0, 1)
        solid = (slopes == 1).all(axis=2)
        slopes[solid] = 0
        self.walls = Walls(solid, (width, height), slopes=slopes, edges="sides", origin=(left, top))
        self.xs = left + width * np.arange(self.COLUMNS + 1)
        self.ys = top + height * (self.ROWS - np.array(heights))

    def floor(self, body):
        between = self.ys[(self.xs > body.x) & (self.xs < body.right)]
        return min(*np.interp([body.x, body.right], self.xs, self.ys), *between)

    def body(self, rng):
        body = Body(0, 0, rng.choice([1, 6, 8, 16, rng.uniform(0.5, 24)]), rng.uniform(2, 30))
        body.x = rng.uniform(self.xs[0], self.xs[-1] - body.width)
        body.y = self.floor(body) - body.height
        return body

    def reachable(self, body, dx):
        return min(max(body.x + dx, self.xs[0]), self.xs[-1] - body.width)


def random_speed(rng):
    return rng.choice([-1, 1]) * rng.choice(
        [1, 2, 0.5, rng.uniform(0, 0.1), rng.uniform(0, 6), rng.uniform(0, 40)]
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_walker_neither_sinks_nor_sticks_nor_leaves_the_ground(seed):
    rng = random.Random(seed)
    hills = Hills(rng)
    body = hills.body(rng)
    gravity = rng.choice([0, 0.05, 0.3, 5])
    for frame in range(80):
        if frame % 8 == 0:
            speed = random_speed(rng)
        expected_x = hills.reachable(body, speed)
        body.vx = speed
        body.vy += gravity
        hills.walls.move(body)
        assert (body.x, body.bottom) == pytest.approx((expected_x, hills.floor(body)), abs=1e-4)
        assert body.on_ground and body.vy == 0 and not hills.walls.overlaps(body)


@pytest.mark.parametrize("seed", range(40))
def test_a_thrown_body_never_passes_through_and_always_lands(seed):
    rng = random.Random(seed)
    hills = Hills(rng)
    body = hills.body(rng)
    for _ in range(6):
        speed = random_speed(rng)
        body.vy = rng.choice([-0.1, -3, -12, rng.uniform(-20, 0), 1000])
        for _ in range(100):
            expected_x = hills.reachable(body, speed)
            body.vx = speed
            body.vy += 1.5
            hills.walls.move(body)
            gap = hills.floor(body) - body.bottom
            assert gap > -1e-4 and body.x == pytest.approx(expected_x, abs=1e-4)
            if body.on_ground:
                break
        assert body.on_ground and gap < 1e-4


def test_a_slope_leads_to_a_wall_and_under_a_ceiling():
    body = play(walls_of("..#", "./#", "###"), Body(0, 22, 6, 10), 40, vx=1.3)
    assert (body.right, body.bottom, body.on_wall, body.on_ground) == (32, 16, 1, True)
    body = play(walls_of("###", "./#", "###"), Body(0, 22, 6, 10), 40, vx=1.3)
    assert (body.right, body.y) == pytest.approx((22, 16)) and body.on_wall == 1


def test_the_high_side_of_a_slope_is_a_wall_and_a_cliff():
    walls = walls_of("....", "./..", "####")
    assert play(walls, Body(50, 22, 6, 10), 40, vx=-1).x == 32
    body = play(walls, Body(28, 6, 6, 10), 5, vx=1)
    assert not body.on_ground and body.bottom < 18
    assert play(walls_of("..", "._", "##"), Body(0, 22, 6, 10), 40, vx=2).right == 16


def test_a_slope_that_is_too_steep_is_a_wall():
    walls = walls_of("...", "./#", "###", size=(8, 24))
    for speed in 0.05, 3:
        body = play(walls, Body(1, 40, 6, 8), 60, vx=speed)
        assert (body.right, body.bottom, body.on_wall) == (8, 48, 1)


def test_a_slope_leads_onto_a_one_way_platform():
    body = play(walls_of(".....", "ab==.", "#####"), Body(0, 12, 4, 8), 30, vx=1.7)
    assert (body.x, body.bottom) == pytest.approx((51, 16))


def test_a_body_that_is_placed_in_a_slope_stands_on_it():
    body = play(walls_of("...", "./#", "###"), Body(20, 14, 8, 10), 1)
    assert (body.bottom, body.on_ground) == (20, True)


def test_without_cling_a_body_leaves_a_slope_in_a_straight_line():
    walls = walls_of("...", "./#", "###")
    body = Body(20, 10, 8, 10)
    walls.move(body, -9, 0, cling=False)
    assert (body.x, body.y) == (11, 10)
    walls.move(body, 1e12, 0)
    assert (body.right, body.bottom) == (48, 16)


def test_points_rays_sight_and_paths_know_slopes_and_the_origin():
    walls = walls_of(".....", "../..", origin=(-100, 50))
    assert [walls.solid_at(-60, y) for y in (73, 75)] == [False, True]
    assert walls.raycast((-90, 78), (-30, 78)) == pytest.approx((-64, 78))
    assert walls.raycast((-60, 0), (-60, 100)) == pytest.approx((-60, 74))
    assert walls.raycast((-90, 70), (-60, 70)) is None
    view = walls.field_of_view((-90, 78), 100)
    assert view.contains((-72, 78)) and not view.contains((-40, 78))
    assert walls.find_path((-92, 74), (-28, 74), radius=8) == [(-60, 58), (-44, 58), (-28, 74)]


TOWER = ["...", "#H#", ".H.", ".H.", "==="]


def test_up_a_ladder_across_its_top_and_down_again():
    walls = walls_of(*TOWER, "...")
    body = play(walls, Body(13, 50, 12, 14), 2, climb=1)
    assert body.on_ladder and body.on_ground and not body.climbing
    play(walls, body, 4, climb=-1.5)
    assert play(walls, body, 30).bottom == 58 and body.climbing and not body.on_ground
    play(walls, body, 40, climb=-1.5)
    assert (body.x, body.bottom, body.climbing, body.on_ground) == (16, 16, False, True)
    assert play(walls, body, 10, vx=0.7).bottom == 16 and body.on_ladder
    play(walls, body, 60, climb=1.7)
    assert (body.right, body.bottom, body.climbing, body.on_ground) == (pytest.approx(32), 64, False, True)


def test_a_climber_lets_go_by_jumping_or_by_leaving():
    walls = walls_of(*TOWER)
    body = play(walls, Body(18, 56, 8, 8), 6, climb=-1)
    body.vy = -1.5
    assert not play(walls, body, 2, climb=-1).climbing
    assert play(walls, body, 8, climb=-1).climbing
    play(walls, body, 15, vx=1)
    assert not body.climbing and not body.on_ladder and play(walls, body, 30).bottom == 64


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("slopes must have a .left, right.", lambda: Walls([[0]], slopes=[[1]])),
        ("from 0 to 1", lambda: Walls([[0]], slopes=[[(0, 8)]])),
        ("from 0 to 1", lambda: Walls([[0]], slopes=[[(0, math.nan)]])),
        ("ladders is .1, 2. and solid", lambda: Walls([[0]], ladders=[[0, 1]])),
        ("origin", lambda: Walls([[0]], origin=(math.nan, 0))),
        ("nan.*finite", lambda: Walls([[0]]).solid_at(math.nan, 0)),
        ("inf.*finite", lambda: Walls([[0]]).overlaps(Body(0, math.inf, 1, 1))),
        ("nan.*finite", lambda: Walls([[0]]).move(Body(0, 0, 1, 1), climb=math.nan)),
        ("nan.*finite", lambda: Walls([[0]]).move(Body(0, 0, 1, 1), platforms=[Body(math.nan, 0, 1, 1)])),
    ],
)
def test_mistakes_are_named(message, call):
    with pytest.raises(ValueError, match=message):
        call()
