"""Bullet patterns. Each is a generator that is resumed once a frame, so `yield from range(n)` waits.

`gunner` is anything with a `position`.
"""

import math

import numpy as np

PINK_BALL, AMBER_BALL, VIOLET_BALL, PINK_BEAD, AMBER_BEAD, VIOLET_BEAD = range(6)


def ring(count):
    return np.arange(count) * 360 / count


def fan(count, step):
    return (np.arange(count) - (count - 1) / 2) * step


def silent(mission, gunner):
    yield


def snipe(mission, gunner):
    """One aimed bullet, or more in later stages."""
    yield from range(mission.console.rng.randrange(30, 70))
    speeds = 1.5 + 0.25 * np.arange(mission.number)
    mission.bullets.emit(gunner.position, mission.aim(gunner.position), speeds, frame=PINK_BALL)
    yield from range(70)


def spray(mission, gunner):
    """Aimed fans: a small step sideways dodges them."""
    yield from range(55)
    degrees = mission.aim(gunner.position) + fan(1 + 2 * mission.number, 18)
    for _ in range(4):
        mission.bullets.emit(gunner.position, degrees, 1.6, frame=AMBER_BALL)
        yield from range(5)
    yield from range(30)


def burst(mission, gunner):
    yield from range(70)
    degrees = mission.aim(gunner.position) + ring(6 + 4 * mission.number)
    mission.bullets.emit(gunner.position, degrees, [[1.0], [1.06], [1.12]], frame=VIOLET_BALL)
    yield from range(60)


def spiral(mission, gunner):
    """Dashed arms, with room to slip between the dashes."""
    yield from range(50)
    for turn in range(14):
        for bead in range(4):
            degrees = ring(4 + 2 * mission.number) + 17 * turn + 1.5 * bead
            mission.bullets.emit(gunner.position, degrees, 1.1, frame=PINK_BEAD)
            yield from range(2)
        yield from range(9)


def petals(mission, gunner):
    """Rings of pointed clusters, each turned half a step from the last."""
    count, spread = 7 + 2 * mission.number, fan(9, 1.2)
    speeds = 1.35 - 0.03 * abs(spread)
    for turn in range(8):
        degrees = ring(count)[:, None] + turn * 180 / count + 4 * turn + spread
        mission.bullets.emit(gunner.position, degrees, speeds, frame=(AMBER_BALL, VIOLET_BALL)[turn % 2])
        yield from range(38)


def lattice(mission, gunner):
    """Two spirals that turn against each other."""
    for turn in range(16):
        for side, frame in ((1, PINK_BALL), (-1, VIOLET_BALL)):
            degrees = ring(6 + 2 * mission.number) + side * 7 * turn
            mission.bullets.emit(gunner.position, degrees, [[1.0], [1.04], [1.08]], frame=frame)
        yield from range(22)


def tide(mission, gunner):
    """Thousands of bullets, with eight winding lanes left open."""
    walls = (ring(8)[:, None] + 22.5 + fan(26, 1.1)).ravel()
    gap = (30, 16, 9)[mission.number - 1]
    for turn in range(480 // gap):
        sway = 11 * math.sin(turn * gap / 55)
        mission.bullets.emit(gunner.position, walls + sway, 0.9, frame=PINK_BEAD + turn // 3 % 3)
        yield from range(gap)
    yield from range(170)


def forever(gun, mission, gunner):
    while True:
        yield from gun(mission, gunner)
