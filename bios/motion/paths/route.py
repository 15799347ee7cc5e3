"""A list of nodes chained into legs: a pure function from a tick to what shows."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from bios.motion import bezier
from bios.motion.animation import AnimationFrame
from bios.motion.curve import NOWHERE, Pair
from bios.motion.paths.leg import Leg
from bios.motion.paths.nodes import SpritePathNode
from bios.motion.timing import UNSTARTED, PlaybackMode, cut_off, to_ticks

UNIT_SCALE = (1.0, 1.0)


class Bearing(NamedTuple):
    """Which way a sprite faces. It lasts for as long as the sprite stands still."""

    facing: Pair
    flip_x: bool


NO_BEARING = Bearing(NOWHERE, False)


@dataclass(slots=True)
class Pose:
    """What a route shows on one tick. It is rewritten in place, since every path needs one on every tick."""

    position: Pair = NOWHERE
    facing: Pair = NOWHERE
    rotation: float = 0.0
    scale: Pair = UNIT_SCALE
    flip_x: bool = False
    frame: AnimationFrame | None = None
    distance: float = 0.0
    finished: bool = False
    node_index: int = 0


def angle_of(facing: Pair) -> float:
    degrees = math.degrees(math.atan2(facing[1], facing[0]))
    return 180.0 if degrees == -180.0 else degrees


class Route:
    """`bearing` is how the sprite faces until the route's own travel turns it."""

    def __init__(
        self, nodes: Sequence[SpritePathNode], start: Pair, period: Fraction, bearing: Bearing
    ) -> None:
        self.start = start
        self.period = period
        self.bearing = bearing
        self.legs: list[Leg] = []
        for node in nodes:
            self.legs.append(Leg(node, self.legs[-1].end if self.legs else start, period))
        self.mirrors = any(leg.mirrors for leg in self.legs)
        self.transforms = any(leg.transforms for leg in self.legs)
        #: The tick at which each leg is entered. A leg that never ends is the last, and makes `total` None.
        self.entries: list[int] = []
        self.total: int | None = 0
        for leg in self.legs:
            if self.total is not None:
                self.entries.append(self.total)
                self.total = None if leg.ticks is None else self.total + leg.ticks
        self._bearing_on_entry = self._trace_bearings()

    def _trace_bearings(self) -> list[list[Bearing]]:
        """The bearing on entering each leg: in the first lap, and in every later one."""
        legs = self.legs[: len(self.entries)]
        exits = [
            (leg.any_heading.latest(leg.last_tick), leg.sideways_heading.latest(leg.last_tick))
            for leg in legs
        ]
        laps: list[list[Bearing]] = [[], []]
        facing, flip_x = self.bearing
        for lap in laps:
            for heading, sideways in exits:
                lap.append(Bearing(facing, flip_x))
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

    def write_pose(self, pose: Pose, elapsed: int, mode: PlaybackMode) -> None:
        """Bring a pose of this route to the tick `elapsed`."""
        total = self.total
        laps = mode.laps
        finished = False
        if mode.duration is not None:
            elapsed, finished = cut_off(mode.duration, elapsed, self.period)
        if not self.legs:
            pose.position = self.start
            pose.facing, pose.flip_x = self.bearing
            pose.finished = finished or laps is not None
            return

        # `tick` times the leg's movement and stops at its end. `clock` times its tracks, and runs on.
        lapped = False
        if laps == 0:
            index = clock = 0
            tick = UNSTARTED
            finished = True
        elif total is not None and (total == 0 or (laps is not None and elapsed >= laps * total)):
            # The sprite is at rest on the last node.
            index = len(self.legs) - 1
            tick = self.legs[index].last_tick
            clock = tick + elapsed - (laps or 0) * total
            finished = finished or laps is not None
        else:
            if total is not None and elapsed >= total:
                lapped = True
                elapsed %= total
            index = bisect_right(self.entries, elapsed) - 1
            tick = clock = elapsed - self.entries[index]
        pose.finished = finished
        pose.node_index = index

        leg = self.legs[index]
        pose.position, heading, pose.distance = leg.travel(tick)
        on_entry = self._bearing_on_entry[lapped][index]
        is_moving = heading[0] or heading[1]
        pose.facing = heading if is_moving else leg.any_heading.latest(tick) or on_entry.facing
        sideways = None
        if leg.mirrors:
            sideways = heading if abs(heading[0]) > bezier.SHORTEST else leg.sideways_heading.latest(tick)
        pose.flip_x = on_entry.flip_x if sideways is None else sideways[0] < 0

        node = leg.node
        pose.rotation = 0.0
        pose.scale = UNIT_SCALE
        if leg.transforms:
            if leg.rotation is not None:
                pose.rotation, _ = leg.rotation.sample(clock, node.rotation_mode)
            if leg.aims:
                pose.rotation += angle_of(pose.facing)
            if leg.scale is not None:
                scale, _ = leg.scale.sample(clock, node.scale_mode)
                pose.scale = (scale, scale) if type(scale) is float else scale
        pose.frame = None if leg.animation is None else leg.animation.frame_after(clock, node.animation_mode)
