"""Shorthands and seeded random content for the motion tests."""

from fractions import Fraction
from types import SimpleNamespace

from bios.motion import (
    Animation,
    AnimationFrame,
    Curve,
    Easing,
    FacingPolicy,
    PathPacing,
    PlaybackMode,
    SpritePathMove,
    SpritePathNode,
    Tween,
)
from vconsole.hardware import PROFILES

LOOP = PlaybackMode.loop_indefinitely()
ONCE = PlaybackMode.single()
laps = PlaybackMode.loop_n_times
lasting = PlaybackMode.play_for_duration

#: One tick a second, so that expected values can be read off the content.
SLOW = SimpleNamespace(frame_period=Fraction(1))


def leg(x, y, speed=1, **fields):
    return SpritePathNode(SpritePathMove.to((x, y)), PathPacing.speed(speed), **fields)


def wait(seconds, **fields):
    return SpritePathNode(SpritePathMove.stay(), PathPacing.eased(seconds), **fields)


def ramp(start, to, seconds):
    return Tween.of(start, to, seconds, Easing.LINEAR)


def flipbook(*seconds, pivots=None):
    return Animation([AnimationFrame(duration, tile=tile) for tile, duration in enumerate(seconds)], pivots)


def random_profile(rng):
    return rng.choice(list(PROFILES.values()))


def random_seconds(rng):
    return rng.choice([0, 0.005, rng.uniform(0, 0.1), rng.uniform(0, 0.3), rng.uniform(0, 0.3)])


def random_mode(rng):
    return rng.choice([LOOP, LOOP, ONCE, laps(rng.randrange(4)), lasting(4 * random_seconds(rng))])


def random_point(rng):
    """Few distinct coordinates, so that zero-length and upright moves are common."""
    return rng.choice([0, 0, 10, 20.5, -7]), rng.choice([0, 0, 10, -13.25])


def random_tween(rng, low=-5, high=40):
    tween = Tween(rng.uniform(low, high))
    for _ in range(rng.randrange(4)):
        level = tween.segments[-1].to if tween.segments else tween.start
        target = rng.choice([level, rng.uniform(low, high), rng.uniform(low, high)])
        tween = tween.then(target, random_seconds(rng), rng.choice(list(Easing)))
    return tween


def random_animation(rng):
    return flipbook(*(random_seconds(rng) for _ in range(rng.randrange(5))))


def random_curve(rng):
    points = [random_point(rng) for _ in range(6)]
    if rng.random() < 0.4:
        return Curve.through_points(points[: rng.randint(1, 4)], closed=rng.random() < 0.5)
    return Curve.line(*points[:2]).quadratic_to(*points[2:4]).line_to(points[4]).line_to(points[5])


def random_pacing(rng):
    return rng.choice(
        [
            PathPacing.speed(0 if rng.random() < 0.12 else rng.uniform(60, 400)),
            PathPacing.eased(random_seconds(rng), rng.choice(list(Easing))),
            PathPacing.distance_tween(random_tween(rng)),
        ]
    )


def random_node(rng):
    a, b, c, d = (random_point(rng) for _ in range(4))
    origin = d if rng.random() < 0.15 else None
    move = rng.choice(
        [
            SpritePathMove.to(a, origin),
            SpritePathMove.to(a, origin),
            SpritePathMove.through([a, b, c][: rng.randint(1, 3)], origin),
            SpritePathMove.hermite(a, b, c, origin),
            SpritePathMove.on_curve(random_curve(rng)),
            SpritePathMove.stay(),
        ]
    )
    return SpritePathNode(
        move,
        random_pacing(rng),
        facing=rng.choice(list(FacingPolicy)),
        rotation_degrees=rng.choice([None, random_tween(rng)]),
        rotation_mode=random_mode(rng),
        scale=rng.choice([None, random_tween(rng, 0.5, 2)]),
        scale_mode=random_mode(rng),
        animation=rng.choice([None, random_animation(rng)]),
        animation_mode=random_mode(rng),
    )


def random_nodes(rng):
    return [random_node(rng) for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 4]))]
