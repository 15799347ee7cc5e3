"""Bullet patterns. Each is a script (see timing.py) that takes the mission and the enemy that fires.

`Particles.emit` broadcasts arrays, so a list of angles fires a bullet at each, and a column of speeds, such
as `[[1.0], [1.1]]`, fires that whole list once at each speed.
"""

import math

import numpy as np
from timing import wait

# These are the frames of bullets.png.
PINK_BALL, AMBER_BALL, VIOLET_BALL, PINK_BEAD, AMBER_BEAD, VIOLET_BEAD = range(6)
# Multiples of this angle spread evenly around a circle, however many of them there are.
SCATTER_DEGREES = 137


def ring(count):
    """Return angles that are spread evenly around a circle."""
    return np.arange(count) * 360 / count


def fan(count, step):
    """Return numbers that are `step` apart and centred on zero."""
    return (np.arange(count) - (count - 1) / 2) * step


def silent(mission, gunner):
    yield


def snipe(mission, gunner):
    """Fire one aimed bullet, or more in later stages."""
    yield from wait(mission.console.rng.randrange(30, 70))
    speeds = 1.5 + 0.25 * np.arange(mission.number)
    mission.bullets.emit(gunner.position, mission.aim(gunner.position), speeds, frame=PINK_BALL)
    yield from wait(70)


def spray(mission, gunner):
    """Fire aimed fans, which a small step sideways will dodge."""
    yield from wait(55)
    degrees = mission.aim(gunner.position) + fan(1 + 2 * mission.number, 18)
    for _ in range(4):
        mission.bullets.emit(gunner.position, degrees, 1.6, frame=AMBER_BALL)
        yield from wait(5)
    yield from wait(30)


def burst(mission, gunner):
    """Fire three rings at once, each a little faster than the last."""
    yield from wait(70)
    degrees = mission.aim(gunner.position) + ring(6 + 4 * mission.number)
    mission.bullets.emit(gunner.position, degrees, [[1.0], [1.06], [1.12]], frame=VIOLET_BALL)
    yield from wait(60)


def spiral(mission, gunner):
    """Fire spiral arms that are broken into dashes, with room to slip between them."""
    yield from wait(50)
    for volley in range(14):
        for bead in range(4):
            degrees = ring(4 + 2 * mission.number) + 17 * volley + 1.5 * bead
            mission.bullets.emit(gunner.position, degrees, 1.1, frame=PINK_BEAD)
            yield from wait(2)
        yield from wait(9)


def petals(mission, gunner):
    """Fire rings of pointed clusters. Each ring aims at the gaps in the one before."""
    count = 7 + 2 * mission.number
    cluster = fan(9, 1.2)
    speeds = 1.35 - 0.03 * abs(cluster)
    for volley in range(8):
        degrees = ring(count)[:, None] + volley * 180 / count + 4 * volley + cluster
        frame = VIOLET_BALL if volley % 2 else AMBER_BALL
        mission.bullets.emit(gunner.position, degrees, speeds, frame=frame)
        yield from wait(38)


def lattice(mission, gunner):
    """Fire two spirals that turn in opposite directions."""
    for volley in range(16):
        for direction, frame in ((1, PINK_BALL), (-1, VIOLET_BALL)):
            degrees = ring(6 + 2 * mission.number) + direction * 7 * volley
            mission.bullets.emit(gunner.position, degrees, [[1.0], [1.04], [1.08]], frame=frame)
        yield from wait(22)


def tide(mission, gunner):
    """Fire thousands of bullets, and leave eight winding lanes open."""
    walls = (ring(8)[:, None] + 22.5 + fan(26, 1.1)).ravel()
    ticks_between_volleys = (30, 16, 9)[mission.number - 1]
    for volley in range(480 // ticks_between_volleys):
        sway = 11 * math.sin(volley * ticks_between_volleys / 55)
        mission.bullets.emit(gunner.position, walls + sway, 0.9, frame=PINK_BEAD + volley // 3 % 3)
        yield from wait(ticks_between_volleys)
    yield from wait(170)


def forever(gun, mission, gunner):
    while True:
        yield from gun(mission, gunner)
