"""However the ticks are batched, the result is the same, to the last bit."""

import itertools
import math
import random

import pytest

from bios.motion import (
    AnimationPlayer,
    Curve,
    FacingPolicy,
    PathWalker,
    ResumePolicy,
    SpritePath,
    SpritePathMove,
    SpritePathNode,
    TweenPlayer,
)
from tests.support import motion
from tests.support.motion import ONCE


def state(path):
    return path.sample, path.current_node_index, path.elapsed_ticks, path.interrupt_depth


@pytest.mark.parametrize("seed", range(4))
def test_a_batch_single_ticks_and_a_seek_agree_through_interrupts(seed):
    rng = random.Random(seed)
    for _ in range(40):
        nodes, start, profile = motion.random_nodes(rng), motion.random_point(rng), motion.random_profile(rng)
        paths = single, batched, sought = [SpritePath(nodes, start, profile=profile) for _ in range(3)]
        for _ in range(6):
            mode, ticks = motion.random_mode(rng), rng.randint(1, 60)
            for _ in range(ticks):
                single.advance(mode)
            batched.advance(mode, ticks)
            sought.seek((sought.elapsed_ticks + ticks) * profile.frame_period)
            sought.advance(mode, 0)
            assert state(single) == state(batched) == state(sought)

            action = rng.choice(["interrupt"] * 4 + ["pop_interrupt", "restart"])
            detour = (motion.random_nodes(rng), motion.random_mode(rng), rng.choice(list(ResumePolicy)))
            for path in paths:
                getattr(path, action)(*detour if action == "interrupt" else ())


def test_the_simple_players_agree_too():
    rng = random.Random(5)
    for _ in range(150):
        profile, mode, ticks = motion.random_profile(rng), motion.random_mode(rng), rng.randint(1, 80)
        for kind, content, field in (
            (TweenPlayer, [motion.random_tween(rng)], "value"),
            (AnimationPlayer, [motion.random_animation(rng)], "frame"),
            (PathWalker, [motion.random_curve(rng), motion.random_pacing(rng)], "position"),
        ):
            players = single, batched, sought = [kind(*content, profile=profile) for _ in range(3)]
            for _ in range(ticks):
                single.advance(mode)
            batched.advance(mode, ticks)
            sought.advance(mode, 0)
            sought.seek(float(ticks * profile.frame_period))
            assert len({(getattr(player, field), player.finished) for player in players}) == 1


def curve_of(move, origin):
    origin = move.origin or origin
    if move.curve:
        return move.curve
    if move.origin_tangent:
        return Curve.hermite(origin, move.origin_tangent, move.destination, move.destination_tangent)
    if move.destination:
        return Curve.line(origin, move.destination)
    return Curve.through_points([origin, *move.points])


def live_through(nodes, start, profile):
    """A route walked tick by tick with plain walkers, remembering each heading as it goes by."""
    facing, flip_x = (0, 0), False
    while True:
        origin = start
        for index, node in enumerate(nodes):
            walker = PathWalker(curve_of(node.move, origin), node.pacing, profile=profile)
            walker.advance(ONCE, 0)
            while True:
                if curve_of(node.move, origin).tangent_at_distance(walker.distance) != (0, 0):
                    facing = walker.facing
                    if node.facing is FacingPolicy.FLIP_X and abs(facing.x) > 1e-9:
                        flip_x = facing.x < 0
                if walker.finished:
                    break
                yield index, flip_x, (*walker.position, *facing)
                walker.advance(ONCE)
            origin = walker.position


def test_a_path_shows_what_walking_every_tick_would_remember():
    rng = random.Random(6)
    for _ in range(60):
        nodes = [*motion.random_nodes(rng), motion.wait(0.05)]
        nodes.append(SpritePathNode(SpritePathMove.stay()))
        start, profile = motion.random_point(rng), motion.random_profile(rng)
        history = list(itertools.islice(live_through(nodes, start, profile), 90))
        path = SpritePath(nodes, start, profile=profile)
        for tick in rng.sample(range(90), 40):
            path.elapsed_ticks = tick
            index, flip_x, numbers = history[tick]
            assert (path.current_node_index, path.flip_x) == (index, flip_x)
            assert math.dist((*path.position, *path.facing), numbers) < 1e-7
