"""Any shape that is not a whole cell is cut into trapezoids with upright sides, which are easy to sweep."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bios.geometry.primitives import Point

# Edges closer than this are touching; it absorbs the rounding of fractional sizes.
TOUCH = 1e-6


class Trapezoid(NamedTuple):
    """The area from `left` to `right`, between a straight top edge and a straight bottom edge."""

    left: float
    right: float
    top_left: float
    top_right: float
    bottom_left: float
    bottom_right: float
    one_way: bool = False

    @classmethod
    def box(cls, x: float, y: float, width: float, height: float) -> Trapezoid:
        return cls(x, x + width, y, y, y + height, y + height)

    @property
    def top(self) -> float:
        return min(self.top_left, self.top_right)

    @property
    def bottom(self) -> float:
        return max(self.bottom_left, self.bottom_right)

    @property
    def gradient(self) -> float:
        """How steep the top edge is, whichever way it leans."""
        return abs(self.top_right - self.top_left) / (self.right - self.left)

    def top_at(self, x: float) -> float:
        return self._between(self.top_left, self.top_right, x)

    def bottom_at(self, x: float) -> float:
        return self._between(self.bottom_left, self.bottom_right, x)

    def top_over(self, left: float, right: float) -> float:
        """The highest point between two values of x, which is where a box of that width rests."""
        return self.top_at(left if self.top_left < self.top_right else right)

    def bottom_over(self, left: float, right: float) -> float:
        return self.bottom_at(left if self.bottom_left > self.bottom_right else right)

    def spans(self, left: float, right: float) -> bool:
        return min(right, self.right) - max(left, self.left) > TOUCH

    def overlaps(self, left: float, top: float, right: float, bottom: float) -> bool:
        return (
            self.spans(left, right)
            and self.top_over(left, right) < bottom - TOUCH
            and self.bottom_over(left, right) > top + TOUCH
        )

    def extent(self, top: float, bottom: float) -> tuple[float, float]:
        """The least and greatest x that it reaches between two heights. It must reach between them."""
        # Each edge rules out the part of the width where it lies beyond the band.
        low, high = _narrowed(0, 1, bottom - self.top_left, bottom - self.top_right)
        low, high = _narrowed(low, high, self.bottom_left - top, self.bottom_right - top)
        width = self.right - self.left
        return self.left + low * width, self.right - (1 - high) * width

    def entry(self, start: Point, end: Point) -> float | None:
        """How far along a segment, from 0 to 1, it first meets this shape. None if it never does."""
        low, high = 0.0, 1.0
        for at_start, at_end in zip(self._depths(*start), self._depths(*end), strict=True):
            low, high = _narrowed(low, high, at_start, at_end)
        return low if low <= high else None

    def cut(self, left: float, right: float) -> Trapezoid:
        """The part between two values of x."""
        left, right = max(left, self.left), min(right, self.right)
        tops = self.top_at(left), self.top_at(right)
        return Trapezoid(left, right, *tops, self.bottom_at(left), self.bottom_at(right), self.one_way)

    def moved(self, dx: float, dy: float) -> Trapezoid:
        tops = self.top_left + dy, self.top_right + dy
        bottoms = self.bottom_left + dy, self.bottom_right + dy
        return Trapezoid(self.left + dx, self.right + dx, *tops, *bottoms, self.one_way)

    def _between(self, at_left: float, at_right: float, x: float) -> float:
        if x <= self.left:
            return at_left
        if x >= self.right:
            return at_right
        return at_left + (at_right - at_left) * (x - self.left) / (self.right - self.left)

    def _depths(self, x: float, y: float) -> tuple[float, ...]:
        """How far a point is on the inner side of each edge's line."""
        share = (x - self.left) / (self.right - self.left)
        top = self.top_left + (self.top_right - self.top_left) * share
        bottom = self.bottom_left + (self.bottom_right - self.bottom_left) * share
        return x - self.left, self.right - x, y - top, bottom - y


def _narrowed(low: float, high: float, at_0: float, at_1: float) -> tuple[float, float]:
    """Narrow a part of 0..1 to where a straight line with these two values is not negative."""
    if at_0 < 0 and at_1 < 0:
        return 1, 0
    if at_0 < 0:
        return max(low, at_0 / (at_0 - at_1)), high
    if at_1 < 0:
        return low, min(high, at_0 / (at_0 - at_1))
    return low, high


def cut_polygon(corners: Sequence[Point]) -> Iterator[Trapezoid]:
    """Cut a polygon, convex or not, at the x of each corner."""
    edges = [sorted(((a[0], a[1]), (b[0], b[1]))) for a, b in pairwise([*corners, *corners[:1]])]
    for left, right in pairwise(sorted({x for x, _ in corners})):
        if right - left <= TOUCH:
            continue
        crossings = [
            (y0 + (y1 - y0) * (left - x0) / (x1 - x0), y0 + (y1 - y0) * (right - x0) / (x1 - x0))
            for (x0, y0), (x1, y1) in edges
            if x0 <= left and right <= x1
        ]
        crossings.sort(key=sum)
        for top, bottom in zip(crossings[::2], crossings[1::2], strict=True):
            yield Trapezoid(left, right, *top, *bottom)


def cut_line(start: Point, end: Point) -> Trapezoid:
    """A line, made a pixel thick below it. An upright one is a pixel wide."""
    (left, left_y), (right, right_y) = sorted(((start[0], start[1]), (end[0], end[1])))
    if right - left < 0.01:
        return Trapezoid.box(left - 0.5, min(left_y, right_y), 1, abs(right_y - left_y))
    return Trapezoid(left, right, left_y, right_y, left_y + 1, right_y + 1)
