"""A node with its origin known and its seconds turned into ticks."""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction

from bios.motion import bezier
from bios.motion.animation import AnimationTrack
from bios.motion.curve import Pair, chords_of, from_axes
from bios.motion.pacing import SpeedPace, make_pace
from bios.motion.paths.nodes import FacingPolicy, SpritePathNode, controls_of
from bios.motion.timing import UNSTARTED
from bios.motion.tween import TweenTrack


class Tracks:
    """What a node does besides travel."""

    def __init__(self, node: SpritePathNode, period: Fraction) -> None:
        self.rotation = None if node.rotation_degrees is None else TweenTrack(node.rotation_degrees, period)
        self.scale = None if node.scale is None else TweenTrack(node.scale, period)
        self.animation = AnimationTrack(node.animation, period) if node.animation else None
        self.mirrors = node.facing is FacingPolicy.FLIP_X
        self.aims = node.facing is FacingPolicy.ROTATE_TO_FACING
        self.transforms = self.aims or self.rotation is not None or self.scale is not None


class Leg(Tracks):
    """One node of a route, ready to play."""

    def __init__(self, node: SpritePathNode, origin: Pair, period: Fraction) -> None:
        super().__init__(node, period)
        self.node = node
        move = node.move
        self.curve = move.curve or from_axes(controls_of(move, 0, origin[0]), controls_of(move, 1, origin[1]))
        self.chords = chords_of(self.curve.arc_table())
        self.pace = make_pace(node.pacing, self.chords.length, period)
        self.ticks = self.pace.ticks
        #: The last tick that differs from the one before. A leg that never ends stays on its first.
        self.last_tick = self.ticks or 0
        self.end = self.travel(self.last_tick)[0]
        self.any_heading = HeadingSearch(self, sideways=False)
        self.sideways_heading = HeadingSearch(self, sideways=True)

    def travel(self, tick: int) -> tuple[Pair, Pair, float]:
        """The position, heading and distance at a local tick."""
        distance = self.pace.distance(tick)
        span, u = self.chords.locate(distance)
        heading = span.tangent(u)
        if self.pace.backwards(tick):
            heading = (0.0 - heading[0], 0.0 - heading[1])
        return span.point(u), heading, distance


class HeadingSearch:
    """Finds a leg's latest heading that is not zero or, if `sideways`, that has a part along x."""

    def __init__(self, leg: Leg, sideways: bool) -> None:
        self.leg = leg
        self.sideways = sideways
        self.never = (not leg.mirrors or leg.chords.vertical) if sideways else leg.chords.length == 0
        # The last question and its answer, so that a long standstill is not searched on every tick.
        self._known_tick = -1
        self._known_heading: Pair | None = None

    def latest(self, tick: int) -> Pair | None:
        if self.never:
            return None
        if tick == UNSTARTED:
            return self._usable(tick)
        tick = min(tick, self.leg.last_tick)
        floor, found = (self._known_tick, self._known_heading) if self._known_tick <= tick else (-1, None)
        probe = tick
        while probe > floor:
            heading = self._usable(probe)
            if heading is not None:
                found = heading
                break
            probe = self._unusable_since(probe) - 1
        self._known_tick = tick
        self._known_heading = found
        return found

    def _usable(self, tick: int) -> Pair | None:
        x, y = heading = self.leg.travel(tick)[1]
        return heading if (abs(x) > bezier.SHORTEST if self.sideways else x or y) else None

    def _unusable_since(self, tick: int) -> int:
        """The earliest tick known to have no usable heading from then until `tick`."""
        pace = self.leg.pace
        chords = self.leg.chords
        if self.sideways and isinstance(pace, SpeedPace) and tick < 2**62:
            span = chords.locate(pace.distance(tick))[0]
            if span.vertical:
                return bisect_left(
                    range(tick), True, key=lambda k: chords.locate(pace.distance(k))[0] is span
                )
        return pace.still_since(tick)
