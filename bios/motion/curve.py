"""Runs of Bézier segments, and the table that finds a point on one by distance."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bios.geometry.primitives import Vec2
from bios.geometry.shapes import signed_distance
from bios.motion import bezier, checks
from bios.motion.checks import Point
from vconsole.hardware.api import ON_OUTLINE

Pair = tuple[float, float]

NOWHERE = (0.0, 0.0)

# How far, in pixels, the straight pieces of an outline may stray from the curve.
_OUTLINE_TOLERANCE = 0.05
_MAX_OUTLINE_PIECES = 256


class BezierSpan:
    """One segment, ready to evaluate."""

    __slots__ = ("end", "heading", "vertical", "x_terms", "xs", "y_terms", "ys")

    def __init__(self, controls: Sequence[Vec2]) -> None:
        self.xs, self.ys = zip(*controls, strict=True)
        self.x_terms = bezier.polynomial(self.xs)
        self.y_terms = bezier.polynomial(self.ys)
        self.end: Pair = (self.xs[-1], self.ys[-1])
        self.heading: Pair | None = None
        if len(controls) == 2:
            self.heading = self.tangent(0.0)
        #: No tangent has a part along x that is large enough to turn a sprite round.
        self.vertical = abs(self.heading[0]) <= bezier.SHORTEST if self.heading else len(set(self.xs)) == 1

    def outline(self) -> list[Vec2]:
        """The ends of straight pieces that follow the segment closely, without its start."""
        controls = list(map(Vec2, self.xs, self.ys))
        triples = zip(controls, controls[1:], controls[2:], strict=False)
        bend = max((math.dist(a - b, b - c) for a, b, c in triples), default=0)
        # This is Wang's bound on the pieces that a Bézier segment needs.
        degree = len(controls) - 1
        needed = math.sqrt(degree * (degree - 1) * bend / (8 * _OUTLINE_TOLERANCE))
        pieces = max(math.ceil(min(needed, _MAX_OUTLINE_PIECES)), 1)
        return [Vec2(*self.point(piece / pieces)) for piece in range(1, pieces + 1)]

    def point(self, u: float) -> Pair:
        if u >= 1:
            return self.end
        return bezier.value(self.x_terms, u), bezier.value(self.y_terms, u)

    def tangent(self, u: float) -> Pair:
        if self.heading is not None:
            return self.heading
        x, y = bezier.slope(self.xs, u), bezier.slope(self.ys, u)
        length = math.sqrt(x * x + y * y)
        return (x / length, y / length) if length > bezier.DEAD_SPOT else NOWHERE


@dataclass(frozen=True)
class Curve:
    """Connected segments, each a tuple of 2 to 4 control points. Build one with the named constructors."""

    segments: Sequence[Sequence[Vec2]] = ()
    closed: bool = False

    def __post_init__(self) -> None:
        listed = checks.items(self.segments, "segments")
        segments = tuple(
            checks.points(controls, f"segments[{index}]") for index, controls in enumerate(listed)
        )
        for index, controls in enumerate(segments):
            if not 2 <= len(controls) <= 4:
                raise ValueError(f"segment {index} has {len(controls)} control points, and needs 2, 3 or 4")
            if index and controls[0] != segments[index - 1][-1]:
                raise ValueError(
                    f"segment {index} must start where the one before ends, not at {controls[0]}"
                )
        checks.store(self, segments=segments, closed=bool(self.closed))

    @classmethod
    def line(cls, a: Point, b: Point) -> Curve:
        """A straight segment from `a` to `b`."""
        return cls([_named(a=a, b=b)])

    @classmethod
    def quadratic(cls, a: Point, c: Point, b: Point) -> Curve:
        """A Bézier segment from `a` to `b`, drawn towards `c`."""
        return cls([_named(a=a, c=c, b=b)])

    @classmethod
    def cubic(cls, a: Point, c0: Point, c1: Point, b: Point) -> Curve:
        """A Bézier segment from `a` to `b`, drawn towards `c0` and then `c1`."""
        return cls([_named(a=a, c0=c0, c1=c1, b=b)])

    @classmethod
    def hermite(cls, a: Point, tangent_a: Point, b: Point, tangent_b: Point) -> Curve:
        """The cubic that leaves `a` along one tangent and arrives at `b` along the other."""
        xs, ys = zip(*_named(a=a, tangent_a=tangent_a, b=b, tangent_b=tangent_b), strict=True)
        return from_axes([bezier.hermite(*xs)], [bezier.hermite(*ys)])

    @classmethod
    def through_points(cls, points: Iterable[Point], closed: bool = False) -> Curve:
        """A smooth (uniform Catmull-Rom) curve through the points, and back to the first if `closed`."""
        checked = checks.points(points, "points")
        if not checked:
            return cls()
        xs, ys = zip(*checked, strict=True)
        return from_axes(bezier.catmull_rom(xs, closed), bezier.catmull_rom(ys, closed), closed)

    def line_to(self, b: Point) -> Curve:
        """This curve with a straight segment added."""
        return self._extend(_named(b=b))

    def quadratic_to(self, c: Point, b: Point) -> Curve:
        """This curve with a quadratic segment added."""
        return self._extend(_named(c=c, b=b))

    def cubic_to(self, c0: Point, c1: Point, b: Point) -> Curve:
        """This curve with a cubic segment added."""
        return self._extend(_named(c0=c0, c1=c1, b=b))

    def at(self, t: float) -> Vec2:
        """The point at `t` in 0..1, of which each segment has an equal share."""
        span, u = self._locate(t)
        return Vec2(*span.point(u))

    def tangent(self, t: float) -> Vec2:
        """The unit direction at `t`, or (0, 0) where the curve stands still."""
        span, u = self._locate(t)
        return Vec2(*span.tangent(u))

    def arc_table(self) -> ArcLengthTable:
        """The curve's `ArcLengthTable`, which is measured once."""
        return self._table

    @property
    def length(self) -> float:
        """The length in pixels."""
        return self._table.length

    def at_distance(self, s: float) -> Vec2:
        """The point `s` pixels along."""
        return self._table.at_distance(s)

    def tangent_at_distance(self, s: float) -> Vec2:
        """The unit direction `s` pixels along."""
        return self._table.tangent_at_distance(s)

    def outline(self) -> tuple[Vec2, ...]:
        """The corners of straight pieces that follow the curve closely, from its start to its end."""
        return self._outline

    def signed_distance(self, point: Point) -> float:
        """How far a point is from the curve. It is negative inside a closed curve, or one that loops."""
        x, y = checks.point(point, "point")
        corners = self._outline
        if self._is_loop:
            return signed_distance(corners, x, y)
        return abs(signed_distance(corners + corners[-2:0:-1], x, y))

    def contains(self, point: Point) -> bool:
        """Whether a point is inside a closed curve, by the even-odd rule. An open curve has no inside."""
        return bool(self.segments) and self._is_loop and self.signed_distance(point) <= ON_OUTLINE

    @property
    def _is_loop(self) -> bool:
        return self.closed or self._outline[0] == self._outline[-1]

    @cached_property
    def _outline(self) -> tuple[Vec2, ...]:
        return (self.at(0), *(corner for span in self._spans for corner in span.outline()))

    @cached_property
    def _spans(self) -> list[BezierSpan]:
        return [BezierSpan(controls) for controls in self.segments or [(Vec2(0.0, 0.0), Vec2(0.0, 0.0))]]

    @cached_property
    def _table(self) -> ArcLengthTable:
        return ArcLengthTable(self)

    def _extend(self, controls: tuple[Vec2, ...]) -> Curve:
        end = self.segments[-1][-1] if self.segments else Vec2(0.0, 0.0)
        return Curve((*self.segments, (end, *controls)))

    def _locate(self, t: float) -> tuple[BezierSpan, float]:
        scaled = min(max(checks.finite(t, "t"), 0.0), 1.0) * len(self._spans)
        index = min(int(scaled), len(self._spans) - 1)
        return self._spans[index], scaled - index


def _named(**points: Point) -> tuple[Vec2, ...]:
    return tuple(checks.point(point, name) for name, point in points.items())


def from_axes(xs: Sequence[bezier.Axis], ys: Sequence[bezier.Axis], closed: bool = False) -> Curve:
    """A curve from each segment's controls, given one axis at a time."""
    return Curve([list(map(Vec2, x, y)) for x, y in zip(xs, ys, strict=True)], closed)


@dataclass(frozen=True)
class ArcLengthTable:
    """A curve measured in chords, so that it can be walked at a steady speed."""

    curve: Curve

    def __post_init__(self) -> None:
        checks.store(self, _chords=Chords(checks.instance(self.curve, Curve, "curve")._spans))

    @property
    def length(self) -> float:
        """The sum of the chords, in pixels."""
        return chords_of(self).length

    def at_distance(self, s: float) -> Vec2:
        """The point `s` pixels along; `s` is clamped to the curve."""
        span, u = self._locate(s)
        return Vec2(*span.point(u))

    def tangent_at_distance(self, s: float) -> Vec2:
        """The unit direction `s` pixels along, or (0, 0) where the curve has none."""
        span, u = self._locate(s)
        return Vec2(*span.tangent(u))

    def _locate(self, s: float) -> tuple[BezierSpan, float]:
        return chords_of(self).locate(min(max(checks.finite(s, "s"), 0.0), self.length))


def chords_of(table: ArcLengthTable) -> Chords:
    chords: Chords = vars(table)["_chords"]
    return chords


@dataclass(slots=True)
class Chord:
    """One of the straight `pieces` in which a segment is measured."""

    span: BezierSpan
    start_distance: float
    place: int
    pieces: int


class Chords:
    """The chords of a curve that have any length, with the distance at which each ends."""

    def __init__(self, spans: Sequence[BezierSpan]) -> None:
        self.ends: list[float] = []
        self._chords: list[Chord] = []
        self.length = 0.0
        for span in spans:
            lengths = [math.sqrt(square) for square in bezier.squared_chords(span.xs, span.ys)]
            for place, length in enumerate(lengths):
                end = self.length + length
                if not math.isfinite(end):
                    raise ValueError("the curve is too long to measure: bring its points closer together")
                if end > self.length:
                    self._chords.append(Chord(span, self.length, place, len(lengths)))
                    self.ends.append(end)
                    self.length = end
        if self.length < bezier.SHORTEST:
            first = Vec2(spans[0].xs[0], spans[0].ys[0])
            self.length = 0.0
            self.ends = [1.0]
            self._chords = [Chord(BezierSpan((first, first)), 0.0, 0, 1)]
        self.vertical = all(chord.span.vertical for chord in self._chords)

    def locate(self, distance: float) -> tuple[BezierSpan, float]:
        """The segment and its parameter at a distance in 0..length."""
        index = bisect_left(self.ends, distance)
        chord = self._chords[index]
        start = chord.start_distance
        return chord.span, (chord.place + (distance - start) / (self.ends[index] - start)) / chord.pieces
