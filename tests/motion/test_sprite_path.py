import dataclasses

import pytest
from pytest import approx

from bios.geometry.primitives import Rotation, Space
from bios.geometry.transform import Transform
from bios.motion import (
    Animation,
    AnimationFrame,
    Curve,
    FacingPolicy,
    PathPacing,
    SpritePath,
    SpritePathMove,
    SpritePathNode,
    Tween,
    lround,
)
from bios.motion.paths.leg import Leg
from bios.scene.sprite import Sprite
from tests.support.motion import LOOP, ONCE, SLOW, flipbook, laps, lasting, leg, ramp, wait
from vconsole.hardware import NES

FLIP, AIM = FacingPolicy.FLIP_X, FacingPolicy.ROTATE_TO_FACING


def trace(nodes, read, mode=LOOP, ticks=8, start=(0, 0)):
    path, seen = SpritePath(nodes, start, profile=SLOW), []
    for tick in range(ticks):
        path.advance(mode, min(tick, 1))
        seen.append(read(path) if callable(read) else getattr(path, read))
    return seen


def test_a_three_leg_patrol_chains_its_origins():
    pace = PathPacing.speed(30)
    nodes = [
        SpritePathNode(SpritePathMove.to((130, 112)), pace, label="march"),
        SpritePathNode(SpritePathMove.through([(130, 84), (40, 84)]), pace, label="sweep"),
        SpritePathNode(SpritePathMove.hermite((30, 112), (-40, 60), (40, 30)), pace, label="return"),
    ]
    guard, entries = SpritePath(nodes, (30, 112)), []
    for tick in range(600):
        if guard.distance == 0:
            entries.append((tick, guard.current_node.label, guard.position))
        guard.advance()
    assert entries == [
        (0, "march", (30, 112)),
        (200, "sweep", (130, 112)),
        (445, "return", (40, 84)),
        (518, "march", (30, 112)),
    ]


def test_a_mover_points_along_its_travel_and_casts_a_shadow():
    mover = SpritePath([leg(140, 40, 30, facing=AIM)], (20, 40))
    mover.advance(delta_ticks=60)
    sprite = Sprite("mover", atlas="arrow", palette="white")
    mover.apply_to(sprite)
    assert sprite == Sprite("mover", 50, 40, atlas="arrow", palette="white")
    assert mover.position == approx((50.136871, 40))
    assert (lround(mover.position.x) + 2, lround(mover.position.y) + 3) == (52, 43)


def test_new_nodes_wait_for_a_restart():
    mover = SpritePath([leg(9, 0)], profile=SLOW)
    mover.start = (1, 0)
    mover.advance(delta_ticks=0)
    assert mover.position == (1, 0)
    mover.nodes, mover.start, mover.profile = [leg(120, 40, 0, facing=AIM)], (120, 0), NES
    mover.seek(2)
    assert (mover.position, mover.current_node) == ((3, 0), leg(9, 0))
    mover.restart()
    assert (mover.position, mover.rotation_degrees) == ((120, 0), 90)
    mover.seek(2)
    assert mover.elapsed_ticks == 120


def test_explicit_origins_and_curves_jump():
    moves = [
        SpritePathMove.to((1, 1), origin=(10, 0)),
        SpritePathMove.through([(2, 2)], origin=(20, 0)),
        SpritePathMove.hermite((3, 3), (1, 0), (1, 0), origin=(30, 0)),
        SpritePathMove.on_curve(Curve.line((40, 0), (4, 4))),
        SpritePathMove.stay(),
    ]
    seen = trace([SpritePathNode(move, PathPacing.eased(1)) for move in moves], "position", ticks=5)
    assert seen == [(10, 0), (20, 0), (30, 0), (40, 0), (4, 4)]
    assert SpritePathMove.stay() == SpritePathMove.through([])
    assert SpritePathMove(destination=(1, 2)) == SpritePathMove.to([1, 2])


def test_a_tween_that_stops_short_hands_on_that_place():
    short = SpritePathNode(SpritePathMove.to((10, 0)), PathPacing.distance_tween(ramp(0, 4, 2)))
    assert trace([short, leg(4, 9)], "position", ticks=4) == [(0, 0), (2, 0), (4, 0), (4, 1)]


@pytest.mark.parametrize(
    ("mode", "xs", "finished_from"),
    [
        (LOOP, [0, 2, 3, 0, 2, 3, 0, 2], 8),
        (ONCE, [0, 2, 3, 5, 5, 5, 5, 5], 3),
        (laps(2), [0, 2, 3, 0, 2, 3, 5, 5], 6),
        (laps(0), [0] * 8, 0),
        (lasting(5), [0, 2, 3, 0, 2, 2, 2, 2], 5),
    ],
)
def test_sequence_modes_drop_surplus_distance(mode, xs, finished_from):
    seen = trace([leg(3, 0, 2), leg(5, 0, 2)], lambda path: (path.position.x, path.finished), mode)
    assert seen == [(x, tick >= finished_from) for tick, x in enumerate(xs)]


@pytest.mark.parametrize(
    ("mode", "angles"),
    [
        (LOOP, [0, 0, 1, 0, 0, 1, 0, 0]),
        (ONCE, [0, 0, 1, 2, 3, 4, 5, 5]),
        (laps(2), [0, 0, 1, 0, 0, 1, 2, 3]),
        (lasting(3), [0, 0, 1, 1, 1, 1, 1, 1]),
    ],
)
def test_tracks_run_on_the_clock_of_their_node(mode, angles):
    assert trace([leg(1, 0), leg(3, 0, rotation_degrees=ramp(0, 5, 5))], "rotation_degrees", mode) == angles


def test_a_wait_stands_still_while_its_tracks_play_in_their_own_modes():
    pause = wait(4, animation=flipbook(1, 1), scale=ramp(1, 3, 2))
    seen = trace(
        [pause, leg(2, 0)], lambda p: (p.position.x, p.frame and p.frame.tile, p.scale_value), ticks=6
    )
    assert seen == [
        (0, 0, (1, 1)),
        (0, 1, (2, 2)),
        (0, 0, (3, 3)),
        (0, 1, (3, 3)),
        (0, None, (1, 1)),
        (1, None, (1, 1)),
    ]


def test_a_sentinel_holds_its_post_for_ever():
    nodes = [leg(2, 0), SpritePathNode(SpritePathMove.to((2, 9)), animation=flipbook(1, 1)), leg(0, 0)]
    path = SpritePath(nodes, profile=SLOW)
    path.advance(ONCE, 10**9 + 1)
    assert (path.current_node_index, path.position, path.facing) == (1, (2, 0), (0, 1))
    assert (path.frame.tile, path.finished) == (1, False)
    path.advance(lasting(5))
    assert (path.current_node_index, path.frame.tile, path.finished) == (1, 0, True)


def test_nodes_of_no_ticks_are_passed_through():
    jump = SpritePathNode(SpritePathMove.to((-5, 0)), PathPacing.eased(0), facing=FLIP)
    nodes = [SpritePathNode(SpritePathMove.stay()), jump, leg(-5, 2)]
    read = lambda path: (path.current_node_index, path.position, path.flip_x)  # noqa: E731
    assert trace(nodes, read, ticks=1) == [(2, (-5, 0), True)]
    assert trace(nodes, read, laps(0), ticks=1) == [(0, (0, 0), False)]


@pytest.mark.parametrize(
    ("mode", "angles"), [(LOOP, [0, 1, 2, 3]), (ONCE, [0, 1, 2, 3]), (lasting(2), [0, 1, 1, 1])]
)
def test_a_route_of_no_ticks_still_plays_its_last_tracks(mode, angles):
    assert trace([wait(0), wait(0, rotation_degrees=ramp(0, 9, 9))], "rotation_degrees", mode, 4) == angles


def test_no_nodes():
    path = SpritePath(start=(3, 4))
    assert dataclasses.astuple(path.sample) == ((3, 4), (0, 0), 0, (1, 1), False, None, 0, False)
    assert (path.current_node, path.current_node_index) == (None, 0)
    path.advance(ONCE)
    assert path.finished


def test_the_mirror_holds_through_upright_legs_other_policies_and_laps():
    nodes = [leg(0, 1, facing=FLIP), leg(1, 1, facing=FLIP), leg(0, 1, facing=FLIP), leg(9, 1, 9), wait(1)]
    assert trace(nodes, "flip_x") == [False, False, True, True, True, True, False, True]
    assert trace(nodes, "flip_x", lasting(6))[-1] is True
    assert trace(nodes, "facing", ticks=5)[3:] == [(1, 0), (1, 0)]


def test_a_restart_keeps_the_facing_until_travel_gives_another():
    path = SpritePath([wait(1, facing=AIM), leg(-2, 0, facing=FLIP)], profile=SLOW)
    assert (path.facing, path.rotation_degrees) == ((0, 0), 0)
    path.advance()
    path.stop()
    assert (path.facing, path.rotation_degrees, path.flip_x, path.playing) == ((-1, 0), 180, True, False)


def test_facing_adds_to_the_rotation_track_unwrapped():
    back = PathPacing.distance_tween(ramp(5, 0, 5))
    node = SpritePathNode(SpritePathMove.to((5, 0)), back, facing=AIM, rotation_degrees=Tween(270))
    assert trace([node], "rotation_degrees", ticks=1) == [450]
    assert trace([leg(0, -5, facing=AIM)], "rotation_degrees", ticks=1) == [-90]


def test_work_does_not_grow_with_laps_or_with_a_long_upright_stretch(monkeypatch):
    corner = SpritePathMove.on_curve(Curve.line((1, 0), (0, 0)).line_to((0, 10**6)))
    path = SpritePath([SpritePathNode(corner, PathPacing.speed(1), facing=FLIP)], profile=SLOW)
    calls, travel = [], Leg.travel
    monkeypatch.setattr(Leg, "travel", lambda self, tick: calls.append(tick) or travel(self, tick))
    path.advance(delta_ticks=10**15 * (10**6 + 1) + 900_000)
    assert (path.position, path.flip_x) == (approx((0, 899_999)), True)
    assert len(calls) < 20


def applied(nodes, ticks=0, **fields):
    path, sprite = SpritePath(nodes, profile=SLOW), Sprite("a", **fields)
    for tick in range(ticks + 1):
        path.advance(delta_ticks=min(tick, 1))
        path.apply_to(sprite)
    return sprite


def test_apply_leaves_alone_what_no_node_declares():
    own = {
        "alpha": 0.5,
        "flip_x": True,
        "flip_y": True,
        "rotation": Rotation.ROT90,
        "tile": 7,
        "pivot": (1, 2),
    }
    own["transform"] = Transform.scale(2)
    assert applied([leg(-5, 0, 2.5)], 1, **own) == Sprite("a", -3, 0, **own)


def test_art_is_held_but_a_transform_is_cleared_by_a_plain_node():
    art = Animation([AnimationFrame(1, atlas="sheet", tile=3, size=(16, 8), palette="red")])
    nodes = [leg(1, 0, animation=art, rotation_degrees=Tween(45)), leg(5, 0)]
    assert applied(nodes, 1) == Sprite("a", 1, 0, atlas="sheet", tile=3, size=(16, 8), palette="red")
    assert applied([leg(5, 0), leg(0, 0, facing=FLIP)], flip_x=True).flip_x is False


@pytest.mark.parametrize("sprite_pivot", [(0, 0), (3, 5)])
@pytest.mark.parametrize(("pivot", "corner"), [(None, (20, -12)), ((0, 0), (0, 0)), ((16, 0), (16, -32))])
def test_scale_then_rotation_about_the_pivot_of_the_new_frame(sprite_pivot, pivot, corner):
    art = Animation([AnimationFrame(1, size=(16, 8))])
    node = wait(1, animation=art, rotation_degrees=Tween(90), scale=Tween((2, 3)), pivot=pivot)
    sprite = applied([node], pivot=sprite_pivot)
    assert (sprite.to_layer((0, 0)), sprite.pivot) == (corner, sprite_pivot)
    assert pivot or sprite.center(Space.LAYER) == (8, 4)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "delta_ticks", lambda: SpritePath().advance(5)),
        (TypeError, "brackets", lambda: SpritePath(leg(1, 1))),
        (TypeError, "nodes[0]", lambda: SpritePath([SpritePathMove.stay()])),
        (TypeError, "SpritePathMove.to", lambda: SpritePathNode((1, 2))),
        (TypeError, "pair", lambda: SpritePathMove.to(10, 20)),
        (TypeError, "PathPacing.speed", lambda: SpritePathNode(SpritePathMove.stay(), 30)),
        (TypeError, "Tween.of", lambda: leg(1, 1, rotation_degrees=45)),
        (TypeError, "FacingPolicy", lambda: leg(1, 1, facing=True)),
        (ValueError, "numbers", lambda: leg(1, 1, rotation_degrees=Tween((1, 2)))),
        (ValueError, "pairs", lambda: leg(1, 1, scale=Tween((1, 2, 3)))),
        (ValueError, "empty", lambda: SpritePathMove.on_curve(Curve())),
    ],
)
def test_bad_input(error, words, call):
    with pytest.raises(error) as caught:
        call()
    assert words in str(caught.value)
