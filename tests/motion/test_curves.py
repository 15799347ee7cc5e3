import math

import pytest
from pytest import approx

from bios import ShapePoints
from bios.motion import Curve, Easing, PathPacing, PathWalker, Tween
from tests.support.motion import LOOP, ONCE, SLOW, laps, lasting, ramp
from vconsole.hardware import GBC

ELBOW = Curve.line((0, 0), (30, 0)).line_to((30, 0)).line_to((30, 10))
TEN = Curve.line((0, 0), (10, 0))


def test_controls_of_hermite_and_splines():
    assert Curve.hermite((0, 0), (3, 6), (9, 0), (0, 3)) == Curve.cubic((0, 0), (1, 2), (9, -1), (9, 0))
    corners = [(0, 0), (6, 0), (6, 6)]
    assert Curve.through_points(corners).segments == (
        ((0, 0), (2, 0), (5, -1), (6, 0)),
        ((6, 0), (7, 1), (6, 4), (6, 6)),
    )
    ring = Curve.through_points(corners, closed=True)
    assert (ring.closed, ring.segments[2]) == (True, ((6, 6), (5, 6), (0, 1), (0, 0)))
    assert not ring.line_to((1, 1)).closed


def test_empty_and_one_point_curves():
    empty, dot = Curve(), Curve.through_points([(3, 4)])
    assert empty == Curve.through_points([])
    assert {empty.at(0.5), empty.tangent(1), empty.at_distance(2), empty.tangent_at_distance(0)} == {(0, 0)}
    assert (empty.length, dot.length, dot.at(0.5), dot.at_distance(9)) == (0, 0, (3, 4), (3, 4))
    assert empty.cubic_to((1, 1), (2, 2), (3, 3)).at(0) == (0, 0)
    assert Curve.line((0, 0), (1e-10, 0)).length == 0


def test_by_parameter_a_joint_belongs_to_the_later_segment():
    bend = Curve.line((0, 0), (30, 0)).line_to((30, 10))
    assert [bend.at(t) for t in (-1, 0.25, 0.5, 0.75, 2)] == [(0, 0), (15, 0), (30, 0), (30, 5), (30, 10)]
    assert bend.tangent(0.5) == (0, 1)
    assert ELBOW.tangent(0.5) == (0, 0)


def test_by_distance_a_joint_belongs_to_the_earlier_segment():
    assert [ELBOW.at_distance(s) for s in (-1, 15, 30, 35, 99)] == [
        (0, 0),
        (15, 0),
        (30, 0),
        (30, 5),
        (30, 10),
    ]
    assert [ELBOW.arc_table().tangent_at_distance(s) for s in (0, 30, 30.01)] == [(1, 0), (1, 0), (0, 1)]
    assert Curve().line_to((0, 0)).line_to((0, 5)).line_to((0, 5)).tangent_at_distance(0) == (0, 1)


def test_a_curve_is_measured_in_sixteen_chords():
    arch = Curve.quadratic((0, 0), (8, 0), (16, 256))  # y = x * x
    assert arch.length == approx(sum(math.hypot(1, 2 * x + 1) for x in range(16)))
    halfway_along_the_second = math.sqrt(2) + math.sqrt(10) / 2
    assert arch.at_distance(halfway_along_the_second) == approx((1.5, 2.25))
    assert arch.tangent_at_distance(halfway_along_the_second) == approx((0.316228, 0.948683), abs=1e-6)
    odd = Curve.cubic((0.1, 0.7), (5.3, 1.1), (-2.9, 8.3), (7.7, 0.3))
    assert (odd.at_distance(0), odd.at_distance(odd.length)) == ((0.1, 0.7), (7.7, 0.3))


def walk(pacing, mode=LOOP, curve=TEN, ticks=9):
    walker, seen = PathWalker(curve, pacing, profile=SLOW), []
    for tick in range(ticks):
        walker.advance(mode, min(tick, 1))
        seen.append((walker.distance, walker.facing.x, walker.finished))
    return [list(column) for column in zip(*seen, strict=True)]


@pytest.mark.parametrize(
    ("mode", "distances", "finished_from"),
    [
        (LOOP, [0, 4, 8, 2, 6, 0, 4, 8, 2], 9),
        (ONCE, [0, 4, 8, 10, 10, 10, 10, 10, 10], 3),
        (laps(2), [0, 4, 8, 2, 6, 10, 10, 10, 10], 5),
        (laps(0), [0] * 9, 0),
        (lasting(5), [0, 4, 8, 2, 6, 6, 6, 6, 6], 5),
    ],
)
def test_a_steady_walker_wraps_distance(mode, distances, finished_from):
    found, _, finished = walk(PathPacing.speed(4), mode)
    assert (found, finished) == (distances, [tick >= finished_from for tick in range(9)])


def test_a_speed_a_hair_short_of_a_pixel_a_tick_still_laps_on_time():
    walker = PathWalker(TEN.arc_table(), PathPacing.speed(math.nextafter(float(1 / GBC.frame_period), 0)))
    walker.advance(delta_ticks=10)
    assert walker.position == (0, 0)
    walker.advance(ONCE, 0)
    assert walker.finished


def test_parked_and_pointlike_walkers():
    assert walk(PathPacing.speed(0), ONCE, ticks=2) == [[0, 0], [1, 1], [False, False]]
    assert walk(PathPacing.speed(0), lasting(1), ticks=2)[2] == [False, True]
    assert walk(PathPacing.speed(0), ONCE, Curve(), 1) == [[0], [0], [True]]
    assert walk(PathPacing.eased(2), ONCE, Curve(), 3)[2] == [False, False, True]


def test_eased_pacing_clamps_and_never_turns_round():
    assert walk(PathPacing.eased(4), ONCE, ticks=5)[0] == [0, 1.25, 5, 8.75, 10]
    distances, facings, _ = walk(PathPacing.eased(8, Easing.IN_OUT_BACK), ONCE)
    assert (distances[1], distances[7], set(facings)) == (0, 10, {1})


def test_a_distance_tween_turns_the_walker_round_and_leaves_it_so():
    tween = ramp(0, 16, 2).then(4, 2, Easing.LINEAR).then(4, 2)
    distances, facings, _ = walk(PathPacing.distance_tween(tween), ONCE, ticks=8)
    assert distances == [0, 8, 10, 10, 4, 4, 4, 4]
    assert facings == [1, 1, -1, -1, -1, -1, -1, -1]


def test_a_walker_keeps_its_facing_on_a_dead_spot():
    glide = Curve.hermite((0, 0), (0, 0), (-10, 0), (0, 0))
    assert walk(PathPacing.eased(2), ONCE, glide, 3)[1] == [0, -1, -1]


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: Curve.line((0, 0), (math.inf, 0))),
        (ValueError, lambda: Curve.line((0, 0), (1e200, 0)).length),
        (ValueError, lambda: TEN.at_distance(math.nan)),
        (ValueError, lambda: Curve([[(0, 0), (1, 1)], [(2, 2), (3, 3)]])),
        (ValueError, lambda: PathPacing.speed(-1)),
        (ValueError, lambda: PathPacing.distance_tween(Tween((0, 0)))),
        (TypeError, lambda: Curve.line(0, 5)),
        (TypeError, lambda: PathWalker(TEN, 30)),
        (TypeError, lambda: PathWalker([(0, 0), (1, 1)], PathPacing.speed(1))),
    ],
)
def test_bad_input(error, call):
    with pytest.raises(error):
        call()


def test_the_inside_of_a_curve_and_its_shape():
    # The top of this arch is the parabola y = -x * (100 - x) / 50.
    arch = Curve.quadratic((0, 0), (50, -100), (100, 0))
    dome = arch.line_to((0, 0))
    for x in range(5, 100, 10):
        top = -x * (100 - x) / 50
        for shape in dome, ShapePoints.from_curve(dome), ShapePoints.from_curve(arch):
            assert shape.contains((x, top + 0.2)) and not shape.contains((x, top - 0.2))
    assert dome.signed_distance((50, -10)) == approx(-10)
    assert dome.signed_distance((50, -60)) == approx(10, abs=0.05)
    assert not arch.contains((50, -10)) and arch.signed_distance((50, -45)) == approx(5, abs=0.05)
    band = ShapePoints.from_curve(arch, stroke_width=4)
    assert band.contains((50, -49)) and not band.contains((50, 0))
    assert not Curve().contains((0, 0))
