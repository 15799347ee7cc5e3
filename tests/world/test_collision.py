import copy
import math
import random

import numpy as np
import pytest

from bios import Body, Walls


def grid(rows, mark="#"):
    return np.array([[cell == mark for cell in row] for row in rows.split()])


ROOM = "........ ........ ..==..#. ......#. ########"


def room(**options):
    return Walls(grid(ROOM), 8, one_way=grid(ROOM, "="), **options)


@pytest.mark.parametrize("speed", [30, 1000, 1e9])
@pytest.mark.parametrize(
    ("dx", "dy", "end"), [(1, 0, (34, 17)), (-1, 0, (8, 17)), (0, 1, (17, 34)), (0, -1, (17, 8))]
)
def test_a_thin_wall_stops_any_speed(speed, dx, dy, end):
    walls = Walls(grid("###### #....# #....# #....# #....# ######"), 8, edges="open")
    body = Body(17, 17, 6, 6, dx * speed, dy * speed)
    assert walls.move(body)
    assert (body.x, body.y, body.vx, body.vy) == (*end, 0, 0)
    assert (body.on_wall, body.on_ground, body.on_ceiling) == (dx, dy > 0, dy < 0)


def test_a_fast_diagonal_move_follows_its_line():
    cells = np.zeros((9, 9), bool)
    cells[0, 5] = cells[5, 0] = True
    body = Body(0, 0, 4, 4)
    assert not Walls(cells).move(body, 60, 60)
    assert (body.x, body.y) == (60, 60)
    cells[4, 4] = True
    assert Walls(cells).move(Body(0, 0, 4, 4), 60, 60)


def test_sliding_keeps_the_free_axis_and_does_not_snag_on_seams():
    body = Body(0, 24.3, 7.7, 7.7)
    walls = room()
    for _ in range(20):
        body.vx, body.vy = 1.5, 3
        walls.move(body)
        assert body.on_ground and body.vx == 1.5 and body.vy == 0
    assert (body.x, body.bottom) == pytest.approx((30, 32))


def test_a_box_fits_a_corridor_of_its_own_size():
    body = Body(0, 8, 8, 8)
    assert not Walls(grid("#### .... ####")).move(body, 24, 0)
    assert body.x == 24


def test_one_way_cells_stop_only_a_fall():
    walls, body = room(), Body(18, 26, 6, 6)
    assert not walls.move(body, 0, -24)
    walls.move(body, 0, 500)
    assert body.bottom == 16 and body.on_ground
    walls.move(body, 0, 1, drop=True)
    assert body.bottom == 17 and not body.on_ground
    walls.move(body, 0, 500)
    assert body.bottom == 32
    assert not walls.move(Body(0, 17, 6, 6), 36, 0)


@pytest.mark.parametrize(("edges", "end"), [("solid", (0, 0)), ("sides", (0, -96)), ("open", (-96, -96))])
def test_edges(edges, end):
    body, walls = Body(4, 4, 4, 4), room(edges=edges)
    walls.move(body, -100, 0)
    walls.move(body, 0, -100)
    assert (body.x, body.y) == end


def test_a_body_placed_in_a_wall_can_walk_out():
    body = Body(49, 17, 6, 6)
    assert room().overlaps(body)
    room().move(body, -10, 0)
    assert body.x == 39


def test_changing_the_array_opens_a_door():
    cells = grid(".#.")
    walls, body = Walls(cells, (16, 8)), Body(0, 0, 8, 8)
    assert walls.move(body, 30, 0) and body.right == 16 and walls.solid_at(31.9, 0)
    cells[0, 1] = False
    assert not walls.move(body, 30, 0)


@pytest.mark.parametrize("gravity", [0, 0.3])
def test_a_platform_carries_its_rider_every_way(gravity):
    walls, lift, body = Walls(np.zeros((40, 40))), Body(100, 100, 24, 8), Body(108, 80, 8, 8)
    walls.move(body, 0, 50, platforms=[lift])
    for tick in range(120):
        lift.x, lift.y = 100 + 60 * math.sin(tick / 9), 100 + 70 * math.sin(tick / 7)
        body.vy += gravity
        walls.move(body, platforms=[lift])
        assert body.riding is lift and body.on_ground
        assert (body.x - lift.x, body.bottom) == pytest.approx((8, lift.y))
    walls.move(body, 0, -4, platforms=[lift])
    assert body.riding is None and not body.on_ground


def test_a_rising_platform_picks_a_body_up_and_a_sinking_one_sets_it_down():
    walls, lift, body = room(), Body(0, 36, 12, 4), Body(2, 26, 6, 6)
    for y, bottom in [(36, 32), (27, 27), (20, 20), (38, 32), (3, 6), (-5, 6)]:
        lift.y = y
        walls.move(body, platforms=[lift])
        assert body.bottom == bottom and not walls.overlaps(body)


def test_a_rider_is_stopped_by_walls_and_can_walk_off_or_drop():
    walls, lift, body = room(), Body(30, 22, 16, 2), Body(38, 10, 6, 6)
    walls.move(body, 0, 9, platforms=[lift])
    lift.x += 9
    walls.move(body, platforms=[lift])
    assert body.right == 48 and body.riding is lift
    walls.move(body, 0, 1, platforms=[lift], drop=True)
    assert body.bottom == 23 and body.riding is None
    other = Body(40, 16, 6, 6)
    walls.move(other, -8, 0.5, platforms=[lift])
    assert other.riding is None and not other.on_ground


@pytest.mark.parametrize("seed", range(6))
def test_random_moves_never_enter_a_wall_or_cross_a_closed_diagonal(seed):
    dice = random.Random(seed)
    cells = np.array([[dice.random() < 0.15 for _ in range(16)] for _ in range(16)])
    cells[:3, :3] = False
    cells[np.arange(16), 15 - np.arange(16)] = True
    walls, body = Walls(cells, edges="solid"), Body(1, 1, dice.uniform(0.1, 12), dice.uniform(0.1, 12))
    visited = set()
    for _ in range(250):
        speed = dice.choice([1, 10, 300])
        walls.move(body, dice.uniform(-speed, speed), dice.uniform(-speed, speed))
        left, top, right, bottom = (round(edge, 5) / 8 for edge in (body.x, body.y, body.right, body.bottom))
        assert (
            min(left, top) >= 0
            and not cells[int(top) : math.ceil(bottom), int(left) : math.ceil(right)].any()
        )
        assert int(left) + int(top) < 15
        visited.add((int(left), int(top)))
    assert len(visited) > 5


def test_raycast():
    walls = Walls(grid("...# .#.. ..#."))
    assert walls.raycast((0, 4), (23, 4)) is None
    assert walls.raycast((0, 4), (1e6, 4)) == pytest.approx((24, 4))
    assert walls.raycast((30, 12), (0, 12)) == pytest.approx((16, 12))
    assert walls.raycast((12, 20), (20, 12)) == pytest.approx((16, 16))
    assert walls.raycast((12, 12), (12, 12)) == (12, 12)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Walls(["#.", ".#"]), "2-D array"),
        (lambda: Walls([[1, 0], [1]]), "differ in length"),
        (lambda: Walls([[1]], 0), "tile_size"),
        (lambda: Walls([[1]], one_way=[[1, 0]]), "make them match"),
        (lambda: Walls([[1]], edges="wrap"), "'solid', 'sides' or 'open'"),
        (lambda: Body(0, 0, 0, 8), "above 0"),
        (lambda: room().move(Body(0, 0, 1, 1, math.nan)), "finite"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_moving_a_copy_of_a_rider_leaves_the_rider_as_it_was():
    walls, lift, rider = Walls(np.zeros((8, 8), bool), 16), Body(20, 40, 24, 4), Body(24, 32, 8, 8)
    walls.move(rider, platforms=[lift])
    lift.x += 5
    for body in (copy.copy(rider), rider):
        walls.move(body, platforms=[lift])
        assert body.x == 29


@pytest.mark.parametrize("number", [np.int8, np.uint8])
def test_small_numpy_integers_do_not_overflow(number):
    walls = Walls(np.zeros((40, 40), bool), 8)
    body = Body(number(120), number(120), number(100), number(100))
    body.vx = number(70)
    walls.move(body, dy=number(60))
    assert (body.right, body.bottom) == (290, 280)
