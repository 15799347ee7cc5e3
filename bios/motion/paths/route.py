"""A list of nodes chained into legs: a pure function from a tick to what shows."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

from bios.motion import bezier
from bios.motion.animation import AnimationFrame
from bios.motion.curve import NOWHERE, Pair
from bios.motion.paths.leg import Leg
from bios.motion.paths.nodes import SpritePathNode
from bios.motion.timing import UNSTARTED, PlaybackMode, cut_off, to_ticks

#: A sample as a bare tuple, since one is made on every tick: position (without drift), facing, rotation,
#: scale, flip_x, frame, distance, finished, and the index of the node.
Pose = tuple[Pair, Pair, float, Pair, bool, AnimationFrame | None, float, bool, int]
#: A facing and a mirror state.
Held = tuple[Pair, bool]

UNIT_SCALE = (1.0, 1.0)
NOTHING_HELD: Held = (NOWHERE, False)


def angle_of(facing: Pair) -> float:
    degrees = math.degrees(math.atan2(facing[1], facing[0]))
    return 180.0 if degrees == -180.0 else degrees


class Route:
    """`held` is the facing and mirror that show until the route's own travel gives others."""

    def __init__(self, nodes: Sequence[SpritePathNode], start: Pair, period: Fraction, held: Held) -> None:
        self.start = start
        self.period = period
        self.held = held
        self.legs: list[Leg] = []
        for node in nodes:
            self.legs.append(Leg(node, self.legs[-1].end if self.legs else start, period))
        self.mirrors = any(leg.mirrors for leg in self.legs)
        self.transforms = any(leg.transforms for leg in self.legs)
        #: The tick at which each leg is entered. It stops at a sentinel, which makes `total` None.
        self.entries: list[int] = []
        self.total: int | None = 0
        for leg in self.legs:
            if self.total is not None:
                self.entries.append(self.total)
                self.total = None if leg.ticks is None else self.total + leg.ticks
        self._held_on_entry = self._trace_holds()

    def _trace_holds(self) -> list[list[Held]]:
        """What is held on entering each leg: in the first lap, and in every later one."""
        legs = self.legs[: len(self.entries)]
        exits = [
            (leg.any_heading.latest(leg.last_tick), leg.sideways_heading.latest(leg.last_tick))
            for leg in legs
        ]
        laps: list[list[Held]] = [[], []]
        facing, flip_x = self.held
        for lap in laps:
            for heading, sideways in exits:
                lap.append((facing, flip_x))
                facing = heading or facing
                flip_x = flip_x if sideways is None else sideways[0] < 0
        return laps

    def finishing_tick(self, mode: PlaybackMode) -> int | None:
        """The first tick at which the route is finished, if it ever is."""
        if mode.duration is not None:
            return to_ticks(mode.duration, self.period)
        if mode.laps == 0:
            return 0
        return None if mode.laps is None or self.total is None else mode.laps * self.total

    def pose(self, elapsed: int, mode: PlaybackMode) -> Pose:
        total, laps, finished = self.total, mode.laps, False
        if mode.duration is not None:
            elapsed, finished = cut_off(mode.duration, elapsed, self.period)
        if not self.legs:
            facing, flip_x = self.held
            return self.start, facing, 0.0, UNIT_SCALE, flip_x, None, 0.0, finished or laps is not None, 0

        if laps == 0:
            index, tick, clock, lapped, finished = 0, UNSTARTED, 0, False, True
        elif total is not None and (total == 0 or (laps is not None and elapsed >= laps * total)):
            # At rest on the last node, whose tracks play on.
            index = len(self.legs) - 1
            tick = self.legs[index].last_tick
            clock = tick + elapsed - (laps or 0) * total
            lapped, finished = False, finished or laps is not None
        else:
            lapped = False
            if total is not None and elapsed >= total:
                lapped, elapsed = True, elapsed % total
            index = bisect_right(self.entries, elapsed) - 1
            tick = clock = elapsed - self.entries[index]

        leg = self.legs[index]
        position, heading, distance = leg.travel(tick)
        facing, flip_x = self._held_on_entry[lapped][index]
        facing = heading if heading[0] or heading[1] else leg.any_heading.latest(tick) or facing
        if leg.mirrors:
            sideways = heading if abs(heading[0]) > bezier.SHORTEST else leg.sideways_heading.latest(tick)
            if sideways is not None:
                flip_x = sideways[0] < 0

        node = leg.node
        rotation, scale = 0.0, UNIT_SCALE
        if leg.transforms:
            if leg.rotation is not None:
                rotation = leg.rotation.sample(clock, node.rotation_mode)[0]
            if leg.aims:
                rotation += angle_of(facing)
            if leg.scale is not None:
                value = leg.scale.sample(clock, node.scale_mode)[0]
                scale = (value, value) if type(value) is float else value
        frame = None if leg.animation is None else leg.animation.frame_after(clock, node.animation_mode)
        return position, facing, rotation, scale, flip_x, frame, distance, finished, index
