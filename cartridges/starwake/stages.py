"""The design of the stages, as data: kinds of raider, their routes, the waves and the bosses."""

from collections.abc import Callable
from typing import NamedTuple

import guns

from bios import Easing, PathPacing
from bios import SpritePathMove as Move


class RaiderKind(NamedTuple):
    sheet: str
    size: tuple[int, int]
    radius: int
    health: int
    points: int
    gun: Callable


SCOUT = RaiderKind("dart", (16, 16), 8, 1, 100, guns.silent)
DART = RaiderKind("dart", (16, 16), 8, 3, 150, guns.snipe)
WHIRL = RaiderKind("whirl", (24, 24), 10, 10, 300, guns.burst)
GUNSHIP = RaiderKind("gunship", (32, 32), 14, 34, 800, guns.spray)
CARRIER = RaiderKind("carrier", (56, 48), 22, 110, 3000, guns.spiral)


# Each route returns a list of (move, pacing) for a raider that enters from the right at height y.
def swoop(y):
    return [(Move.through([(250, y), (170, 112), (90, 224 - y), (-20, 224 - y)]), PathPacing.speed(115))]


def loop(y):
    points = [(200, y), (130, 112), (180, 224 - y), (235, 112), (170, y), (-20, y)]
    return [(Move.through(points), PathPacing.speed(135))]


def weave(y):
    points = [(280 - 60 * turn, y + 22 * (-1) ** turn) for turn in range(6)]
    return [(Move.through(points), PathPacing.speed(85))]


def hook(y):
    return [(Move.through([(210, y), (160, 112), (210, 224 - y), (345, 224 - y)]), PathPacing.speed(75))]


def hover(y):
    return [
        (Move.to((262, y)), PathPacing.eased(1.2, Easing.OUT_CUBIC)),
        (Move.to((250, (y + 112) / 2)), PathPacing.eased(5)),
        (Move.to((360, y)), PathPacing.eased(1.5, Easing.IN_QUAD)),
    ]


class Wave(NamedTuple):
    """`count` raiders enter at each of `heights`, `gap` ticks apart. The next wave waits `rest` ticks."""

    kind: RaiderKind
    route: Callable
    heights: list[int]
    count: int = 1
    gap: int = 14
    rest: int = 80


class Stage(NamedTuple):
    name: str
    waves: list[Wave]
    boss_name: str
    boss_health: int
    # Each pair of arms has a number of links, and an angle at the shoulder in degrees from straight ahead.
    boss_arms: list[tuple[int, int]]
    boss_attacks: list[Callable]


DUSK = [
    Wave(SCOUT, weave, [80], 6),
    Wave(SCOUT, weave, [150], 6),
    Wave(SCOUT, swoop, [45], 8, rest=60),
    Wave(DART, swoop, [180], 6),
    Wave(GUNSHIP, hover, [112], rest=170),
    Wave(SCOUT, loop, [50], 10, rest=130),
    Wave(CARRIER, hover, [112], rest=220),
    Wave(SCOUT, weave, [50, 174], 6),
    Wave(WHIRL, hook, [50], 4, gap=36),
    Wave(DART, swoop, [45, 180], 6, rest=130),
    Wave(GUNSHIP, hover, [60, 164], rest=200),
    Wave(DART, loop, [175], 8),
    Wave(CARRIER, hover, [80], rest=150),
    Wave(SCOUT, weave, [170], 8),
    Wave(SCOUT, loop, [45, 180], 8),
]
NIGHT = [
    Wave(DART, loop, [50], 8, rest=60),
    Wave(SCOUT, weave, [60, 112, 164], 6),
    Wave(WHIRL, hook, [180], 5, gap=36),
    Wave(CARRIER, hover, [150], rest=120),
    Wave(SCOUT, swoop, [40], 10, rest=160),
    Wave(GUNSHIP, hover, [50, 174], rest=130),
    Wave(GUNSHIP, hover, [112], rest=170),
    Wave(SCOUT, loop, [45, 180], 8),
    Wave(WHIRL, weave, [70, 154], 3, gap=50, rest=160),
    Wave(DART, swoop, [185], 8, rest=60),
    Wave(CARRIER, hover, [70], rest=130),
    Wave(GUNSHIP, hover, [180], rest=200),
    Wave(DART, hook, [40], 8),
    Wave(SCOUT, swoop, [40, 184], 9),
]
ECLIPSE = [
    Wave(SCOUT, swoop, [40, 184], 10, rest=50),
    Wave(GUNSHIP, hover, [45, 112, 180], rest=240),
    Wave(DART, loop, [175], 8),
    Wave(CARRIER, hover, [112], rest=110),
    Wave(SCOUT, weave, [50, 174], 8, rest=170),
    Wave(WHIRL, hook, [45, 180], 3, gap=45, rest=170),
    Wave(DART, weave, [70, 154], 5),
    Wave(GUNSHIP, hover, [60, 164], rest=120),
    Wave(SCOUT, loop, [45, 180], 9, rest=150),
    Wave(CARRIER, hover, [50, 174], rest=420),
    Wave(DART, swoop, [40, 184], 6),
]
STAGES = [
    Stage("THE EMBER SEA", DUSK, "NAUTILUS", 800, [(6, 85)], [guns.petals, guns.tide, guns.spiral]),
    Stage("AURORA SOUND", NIGHT, "NIGHT MANTA", 1100, [(7, 80)], [guns.lattice, guns.tide, guns.petals]),
    Stage(
        "THE EATEN SUN",
        ECLIPSE,
        "SUN EATER",
        1700,
        [(4, 50), (6, 105)],
        [guns.petals, guns.tide, guns.lattice, guns.spiral],
    ),
]
