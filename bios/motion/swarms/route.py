"""`Route` for many members at once.

A leg that is the same for everyone is a table by tick. Only the legs that depend on a member's own start
are evaluated as curves.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.motion.paths.leg import Leg
from bios.motion.paths.nodes import SpritePathNode, controls_of
from bios.motion.paths.route import angle_of
from bios.motion.swarms.leg import PerMemberLeg
from bios.motion.swarms.tables import ENDLESS, Floats, Ticks, TickTable, wrap
from bios.motion.timing import UNSTARTED, PlaybackMode, to_ticks


class Places(NamedTuple):
    """Where in the route each member is."""

    node: Ticks
    tick: Ticks
    """The local tick of the movement, which stops at its end."""
    clock: Ticks
    """The local tick of the tracks, which does not."""
    lapped: NDArray[np.bool_]
    finished: NDArray[np.bool_]


class SwarmRoute:
    def __init__(self, nodes: Sequence[SpritePathNode], start: Floats, period: Fraction) -> None:
        self.period = period
        self.count = len(start)
        self.members = np.arange(self.count)
        self.legs: list[Leg | PerMemberLeg] = []
        x, y = _collapse(start[:, 0]), _collapse(start[:, 1])
        for node in nodes:
            xs, ys = controls_of(node.move, 0, x), controls_of(node.move, 1, y)
            if np.ndim(xs[0][0]) or np.ndim(ys[0][0]):
                own = PerMemberLeg(node, xs, ys, self.count, period)
                x, y = _collapse(own.end[0]), _collapse(own.end[1])
                self.legs.append(own)
            else:
                shared = Leg(node, (x, y), period)
                x, y = shared.end
                self.legs.append(shared)
        self.own = [(index, leg) for index, leg in enumerate(self.legs) if isinstance(leg, PerMemberLeg)]

        # By node and member: the tick at which each leg is entered, and the last tick of its movement.
        entries = np.zeros((len(nodes) + 1, self.count), np.int64)
        self.last_ticks = np.zeros((len(nodes), self.count), np.int64)
        for index, leg in enumerate(self.legs):
            ticks: Ticks | int
            if isinstance(leg, PerMemberLeg):
                ticks = leg.ticks
                self.last_ticks[index] = leg.last_tick
            else:
                ticks = ENDLESS if leg.ticks is None else min(leg.ticks, ENDLESS)
                self.last_ticks[index] = min(leg.last_tick, ENDLESS)
            entries[index + 1] = np.minimum(entries[index] + ticks, ENDLESS)
        self.entries = entries[:-1]
        self.total = entries[-1]
        self.divisor = _collapse(np.maximum(self.total, 1))
        self.instant = self.total == 0

        # The shared legs lie end to end in one table, each with a row for UNSTARTED in front.
        sizes = [
            min(leg.last_tick, ENDLESS // len(nodes)) + 2 if isinstance(leg, Leg) else 2 for leg in self.legs
        ]
        self.first_rows = [0, *accumulate(sizes)]
        self.tick_zero_rows = np.array(self.first_rows[:-1], np.int64) + 1
        self.is_shared = np.array([isinstance(leg, Leg) for leg in self.legs], np.int64)
        self.points = TickTable(self._point, self.first_rows[-1] - 1)
        self.headings = [
            TickTable(lambda row: self._heading(row, False), self.points.last),
            TickTable(lambda row: self._heading(row, True), self.points.last),
        ]

    def places(self, elapsed: Ticks, mode: PlaybackMode) -> Places:
        finished = nobody = np.zeros(self.count, bool)
        if mode.laps == 0:
            zeros = np.zeros(self.count, np.int64)
            return Places(zeros, zeros + UNSTARTED, zeros, nobody, ~nobody)
        if mode.duration is not None:
            limit = min(to_ticks(mode.duration, self.period), ENDLESS)
            finished = elapsed >= limit
            elapsed = np.minimum(elapsed, max(limit - 1, 0))
        resting = self.instant
        laps = min(mode.laps or 0, ENDLESS)
        if laps:
            finished = resting = resting | (elapsed // self.divisor >= laps)

        in_lap = wrap(elapsed, self.divisor)
        # Counting the legs that were entered is quickest in the narrowest type.
        entered = np.zeros(self.count, np.min_scalar_type(len(self.legs)))
        for entry in self.entries[1:]:
            entered += in_lap >= entry
        node = entered.astype(np.int64)
        cell = node * self.count + self.members
        clock = in_lap - self.entries.take(cell)
        tick = np.minimum(clock, self.last_ticks.take(cell))
        if resting.any():
            node[resting] = len(self.legs) - 1
            tick[resting] = self.last_ticks[-1, resting]
            clock[resting] = tick[resting] + elapsed[resting] - laps * self.total[resting]
        return Places(node, tick, clock, (elapsed >= self.total) & ~resting, finished)

    def positions(self, places: Places) -> Floats:
        positions = self.points(self._rows(places))
        for index, leg in self.own:
            chosen = np.flatnonzero(places.node == index)
            if len(chosen):
                positions[:, 0][chosen], positions[:, 1][chosen] = leg.position(
                    chosen, places.tick.take(chosen)
                )
        return positions

    def bearings(self, places: Places, sideways: bool) -> Floats:
        """Each member's angle of facing or, if `sideways`, its mirror state as 0 or 1."""
        values = self.headings[sideways](self._rows(places))
        for index, leg in self.own:
            chosen = np.flatnonzero(places.node == index)
            if len(chosen):
                values[chosen] = leg.latest(chosen, places.tick.take(chosen), sideways)
        chosen = np.flatnonzero(np.isnan(values))
        earlier = self._mirror_on_entry if sideways else self._angle_on_entry
        values[chosen] = earlier.take(
            (places.lapped[chosen] * len(self.legs) + places.node[chosen]) * self.count + chosen
        )
        return values

    @cached_property
    def _angle_on_entry(self) -> Floats:
        return self._trace_bearings(False)

    @cached_property
    def _mirror_on_entry(self) -> Floats:
        return self._trace_bearings(True)

    def _trace_bearings(self, sideways: bool) -> Floats:
        """By lap (first or later), node and member: the bearing on entering."""
        exits = [
            leg.latest(self.members, leg.last_tick, sideways)
            if isinstance(leg, PerMemberLeg)
            else self._heading(self.first_rows[index + 1] - 1, sideways)
            for index, leg in enumerate(self.legs)
        ]
        bearings = [np.zeros(self.count)]
        for value in (exits * 2)[:-1]:
            bearings.append(np.where(np.isnan(value), bearings[-1], value))
        return np.array(bearings)

    def _rows(self, places: Places) -> Ticks:
        tick = places.tick * self.is_shared.take(places.node) if self.own else places.tick
        rows: Ticks = self.tick_zero_rows.take(places.node) + tick
        return rows

    def _leg_at(self, row: int) -> tuple[Leg | PerMemberLeg, int]:
        index = bisect_right(self.first_rows, max(row, 0)) - 1
        return self.legs[index], max(row, 0) - self.first_rows[index] - 1

    def _point(self, row: int) -> tuple[float, float]:
        leg, tick = self._leg_at(row)
        return leg.travel(tick)[0] if isinstance(leg, Leg) else (0.0, 0.0)

    def _heading(self, row: int, sideways: bool) -> float:
        leg, tick = self._leg_at(row)
        if isinstance(leg, PerMemberLeg):
            return math.nan
        heading = (leg.sideways_heading if sideways else leg.any_heading).latest(tick)
        if heading is None:
            return math.nan
        return float(heading[0] < 0) if sideways else angle_of(heading)


def _collapse(values: NDArray[Any]) -> Any:
    """One plain number if all the members agree on it."""
    return values[0].item() if len(values) and (values == values[0]).all() else np.ascontiguousarray(values)
