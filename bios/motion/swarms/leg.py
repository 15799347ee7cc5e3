"""A leg whose shape differs for each member of a swarm, because each leaves from its own place.

This is `Leg` and `Chords` again over arrays, step for step, so that the two agree to the last bit.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bios.motion import bezier
from bios.motion.pacing import SLACK, EasedPace, SpeedPace, make_pace
from bios.motion.paths.nodes import FacingPolicy, SpritePathNode
from bios.motion.swarms.tables import ENDLESS, Floats, Ticks, TickTable


class PerMemberLeg:
    """`members` is always an array of member numbers, and `tick` their local ticks."""

    def __init__(
        self,
        node: SpritePathNode,
        xs: Sequence[bezier.Axis],
        ys: Sequence[bezier.Axis],
        count: int,
        period: Fraction,
    ) -> None:
        self.count = count
        self.mirrors = node.facing is FacingPolicy.FLIP_X
        # These are indexed by axis, then by control point or term, then by segment * count + member.
        self.controls = np.array([self._pack(xs), self._pack(ys)])
        self.terms = np.array([self._pack([bezier.polynomial(span) for span in axis]) for axis in (xs, ys)])
        self._measure(xs, ys)
        self._lay_out(node, period)
        self.last_tick = np.where(self.ticks == ENDLESS, 0, self.ticks)
        self.end = self.position(np.arange(count), self.last_tick)
        level = np.all([np.broadcast_to(x == xs[0][0], count) for span in xs for x in span], axis=0)
        # Both are indexed by `sideways`: who never has such a heading, and the last search with its answer.
        self.never = (self.length == 0, (self.length == 0) | level)
        self.known = [(np.full(count, -1, np.int64), np.full(count, np.nan)) for _ in self.never]

    def _pack(self, spans: Sequence[bezier.Axis]) -> list[Floats]:
        return [
            np.concatenate([np.broadcast_to(part, self.count) for part in row])
            for row in zip(*spans, strict=True)
        ]

    def _measure(self, xs: Sequence[bezier.Axis], ys: Sequence[bezier.Axis]) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            squares = [square for x, y in zip(xs, ys, strict=True) for square in bezier.squared_chords(x, y)]
        self.chords = len(squares)
        self.chords_per_span = self.chords // len(xs)
        # Each member's row is 0, the distance at each chord's end, and then padding for the binary search.
        self.stride = 2 ** (self.chords - 1).bit_length() + 1
        ends = np.full((self.count, self.stride), np.inf)
        ends[:, 0] = 0
        for chord, square in enumerate(squares):
            ends[:, chord + 1] = ends[:, chord] + np.sqrt(square)
        self.length = ends[:, self.chords].copy()
        if not np.isfinite(self.length).all():
            raise ValueError("the curve is too long to measure: bring its points closer together")
        still = self.length < bezier.SHORTEST
        self.length[still] = 0.0
        ends[still, 1:] = 1.0
        self.ends = ends.ravel()

    def _lay_out(self, node: SpritePathNode, period: Fraction) -> None:
        # Each member's leg has its own length, so one pace is made that fits them all. An eased pace is
        # laid over one pixel and scaled later. A tween is laid over no limit and clamped later.
        self.pace = pace = make_pace(node.pacing, 1.0 if node.pacing.tween is None else np.inf, period)
        if isinstance(pace, SpeedPace):
            with np.errstate(all="ignore"):
                ticks = np.minimum(np.ceil(self.length / pace.step - SLACK), ENDLESS)
            self.ticks = np.where(self.length == 0, 0, ticks).astype(np.int64)
        else:
            self.ticks = np.full(self.count, min(pace.ticks or 0, ENDLESS), np.int64)
        self.distances = TickTable(pace.distance, pace.ticks or 0)
        self.directions = TickTable(lambda tick: -1 if pace.backwards(tick) else 1, pace.ticks or 0)

    def _locate(self, members: Ticks, tick: Ticks) -> tuple[Ticks, Floats]:
        length = self.length.take(members)
        if isinstance(self.pace, SpeedPace):
            distance = np.where(
                tick >= self.ticks.take(members), length, self.pace.step * np.maximum(tick, 0)
            )
        else:
            distance = self.distances(tick) * (length if isinstance(self.pace, EasedPace) else 1.0)
        distance = np.minimum(distance, length)
        first = members * self.stride
        if self.chords == 1:
            return members, distance / self.ends.take(first + 1)
        # Asking for a hair more than 0 passes over leading chords of no length.
        wanted = np.maximum(distance, np.finfo(float).tiny)
        at = first
        jump = self.stride // 2
        while jump:
            at = at + (self.ends.take(at + jump) < wanted) * jump
            jump //= 2
        start = self.ends.take(at)
        chord = at - first
        span = chord // self.chords_per_span
        along = chord - span * self.chords_per_span + (distance - start) / (self.ends.take(at + 1) - start)
        return span * self.count + members, along / self.chords_per_span

    def position(self, members: Ticks, tick: Ticks) -> tuple[Floats, Floats]:
        rows, u = self._locate(members, tick)
        arrived = np.flatnonzero(u >= 1)
        x, y = (bezier.value([term.take(rows) for term in axis], u) for axis in self.terms)
        x[arrived], y[arrived] = self.controls[:, -1, rows[arrived]]
        return x, y

    def latest(self, members: Ticks, tick: Ticks, sideways: bool) -> Floats:
        """The latest heading's angle or, if `sideways`, 1 for left and 0 for right. NaN for none."""
        result = np.full(len(members), np.nan)
        if sideways and not self.mirrors:
            return result
        known_tick, known_value = self.known[sideways]
        pending = np.flatnonzero(~self.never[sideways].take(members))
        probe = tick.take(pending)
        while len(pending):
            searching = members.take(pending)
            found = self._heading(searching, probe, sideways)
            result[pending] = found
            unusable = np.flatnonzero(np.isnan(found) & (probe > 0))
            pending = pending[unusable]
            probe = probe[unusable] - 1
            searching = searching[unusable]
            remembered = probe <= known_tick[searching]
            remembered &= tick[pending] >= known_tick[searching]
            result[pending[remembered]] = known_value[searching[remembered]]
            pending = pending[~remembered]
            probe = probe[~remembered]
        known_tick[members] = tick
        known_value[members] = result
        return result

    def _heading(self, members: Ticks, tick: Ticks, sideways: bool) -> Floats:
        rows, u = self._locate(members, tick)
        x, y = (bezier.slope([control.take(rows) for control in axis], u) for axis in self.controls)
        if not isinstance(self.pace, SpeedPace | EasedPace):
            direction = self.directions(tick)
            x, y = x * direction, y * direction + 0.0
        length = np.sqrt(x * x + y * y)
        alive = length > bezier.DEAD_SPOT
        if sideways:
            return np.where(alive & (np.abs(x) > bezier.SHORTEST * length), x < 0, np.nan)
        degrees = np.degrees(np.arctan2(y, x))
        degrees[degrees == -180.0] = 180.0
        return np.where(alive, degrees, np.nan)
