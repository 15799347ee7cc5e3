"""Circles, capsules and polygons, as signed distances."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import PLAIN_TYPES, Point, Vec2, plain_number
from bios.geometry.transform import IDENTITY, Transform, inverse_or_none, is_before_horizon
from vconsole.hardware.api import ON_OUTLINE

Floats: TypeAlias = NDArray[np.float64]


def check_not_negative(name: str, value: float) -> None:
    if not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def at_least_zero(name: str, length: float) -> float:
    """A length below 0 counts as 0, since a tween that overshoots dips there on its way."""
    if not math.isfinite(length):
        raise ValueError(f"{name} must be a finite number, not {length!r}")
    return max(plain_number(length), 0)


def _checked_points(given: Iterable[Point]) -> tuple[Vec2, ...]:
    points = tuple([point if type(point) is Vec2 else _as_vec2(point) for point in given])
    numbers = list(chain.from_iterable(points))
    if not PLAIN_TYPES.issuperset(map(type, numbers)):
        points = tuple([Vec2(plain_number(x), plain_number(y)) for x, y in points])
    if not all(map(math.isfinite, numbers)):
        raise ValueError(f"a shape's points must be finite, not {points}")
    return points


def _as_vec2(point: Point) -> Vec2:
    x, y = point
    return Vec2(x, y)


class Outlined(Protocol):
    """All that a shape needs of a `Curve`."""

    @property
    def closed(self) -> bool: ...

    def outline(self) -> tuple[Vec2, ...]: ...


@dataclass(frozen=True)
class ShapePoints:
    """Everything within `radius` of a point, a segment or a polygon; or a band along that outline."""

    points: Sequence[Point] = ()
    radius: float = 0
    stroke_width: float = 0
    invert: bool = False
    transform: Transform = IDENTITY

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", _checked_points(self.points))
        object.__setattr__(self, "radius", at_least_zero("radius", self.radius))
        object.__setattr__(self, "stroke_width", plain_number(self.stroke_width))
        check_not_negative("stroke_width", self.stroke_width)

    @staticmethod
    def circle(center: Point, radius: float) -> ShapePoints:
        """A disc."""
        return ShapePoints((center,), radius)

    @staticmethod
    def capsule(a: Point, b: Point, radius: float) -> ShapePoints:
        """Everything within `radius` of the segment from `a` to `b`."""
        return ShapePoints((a, b), radius)

    @staticmethod
    def triangle(a: Point, b: Point, c: Point) -> ShapePoints:
        """A filled triangle."""
        return ShapePoints((a, b, c))

    @staticmethod
    def polygon(points: Iterable[Point], radius: float = 0) -> ShapePoints:
        """A filled polygon, grown and rounded by `radius`."""
        return ShapePoints(tuple(points), radius)

    @staticmethod
    def rectangle(top_left: Point, w: float, h: float) -> ShapePoints:
        """An upright box of `w` by `h`."""
        x, y, w, h = map(plain_number, (*top_left, w, h))
        return ShapePoints(((x, y), (x + w, y), (x + w, y + h), (x, y + h)))

    @staticmethod
    def rounded_rectangle(top_left: Point, w: float, h: float, radius: float) -> ShapePoints:
        """Fits `w` by `h`, so the radius is at most half the shorter side."""
        x, y, w, h = map(plain_number, (*top_left, w, h))
        radius = min(at_least_zero("radius", radius), abs(w) / 2, abs(h) / 2)
        corner = (min(x, x + w) + radius, min(y, y + h) + radius)
        inner = ShapePoints.rectangle(corner, abs(w) - 2 * radius, abs(h) - 2 * radius)
        return ShapePoints(inner.points, radius)

    @staticmethod
    def regular_polygon(center: Point, radius: float, sides: int) -> ShapePoints:
        """Starts at the top and runs clockwise; `radius` is the distance to a vertex."""
        radius = at_least_zero("radius", radius)
        if sides < 3:
            raise ValueError(f"a regular polygon needs at least 3 sides, not {sides}")
        spokes = (Transform.rotation(360 * side / sides).apply((0, -radius)) for side in range(sides))
        return ShapePoints(tuple(spoke + center for spoke in spokes))

    @staticmethod
    def from_curve(curve: Outlined, radius: float = 0, stroke_width: float = 0) -> ShapePoints:
        """The area within a `Curve`, or with `stroke_width` a band along it. An open band has two ends."""
        if not hasattr(curve, "outline"):
            raise TypeError(f"from_curve takes a Curve, not {type(curve).__name__}; for points, use polygon")
        points = curve.outline()
        if points[0] == points[-1]:
            points = points[:-1]
        elif stroke_width and not curve.closed:
            points += points[-2:0:-1]  # Going back the same way leaves no side between the two ends.
        return ShapePoints(points, radius, stroke_width)

    def moved(self, offset: Point) -> ShapePoints:
        """The same shape somewhere else, such as a map's shape on the screen."""
        dx, dy = map(plain_number, offset)
        if self.transform is not IDENTITY:
            return replace(self, transform=self.transform.then(Transform.translation(dx, dy)))
        return replace(self, points=[Vec2(x + dx, y + dy) for x, y in self.points])

    def inverted(self) -> ShapePoints:
        """Everything outside this shape."""
        return replace(self, invert=not self.invert)

    def contains(self, point: Point) -> bool:
        """Whether a point is in the shape or on its outline. A shape with no points contains none."""
        if not self.points:
            return False
        x, y = map(plain_number, point)
        if self.transform is not IDENTITY:
            inverse = inverse_or_none(self.transform)
            if inverse is None or not is_before_horizon(inverse, x, y):
                return bool(self.invert)
            x, y = inverse.apply((x, y))
        distance = signed_distance(self.points, x, y) - self.radius
        if self.stroke_width:
            distance = abs(distance) - self.stroke_width / 2
        return bool(distance <= ON_OUTLINE) != bool(self.invert)


def signed_distance(points: Sequence[Point], x: float, y: float) -> float:
    """The distance from (x, y) to the outline. It is negative inside a polygon, by the even-odd rule."""
    nearest = math.inf
    inside = False
    start_x, start_y = points[-1]
    for end_x, end_y in points:
        run, rise = end_x - start_x, end_y - start_y
        dx, dy = x - start_x, y - start_y
        length_squared = run * run + rise * rise
        along = min(max((dx * run + dy * rise) / length_squared, 0.0), 1.0) if length_squared else 0.0
        nearest = min(nearest, math.hypot(dx - along * run, dy - along * rise))
        if (start_y > y) != (end_y > y) and dx < dy * run / rise:
            inside = not inside
        start_x, start_y = end_x, end_y
    return -nearest if inside and len(points) > 2 else nearest


def outer_box(shape: ShapePoints, margin: float = 0) -> tuple[float, float, float, float] | None:
    """The (left, top, right, bottom) around the shape and a margin. None if a perspective unbounds it."""
    reach = shape.radius + shape.stroke_width / 2 + margin
    xs, ys = zip(*shape.points, strict=True)
    left, right = min(xs) - reach, max(xs) + reach
    top, bottom = min(ys) - reach, max(ys) + reach
    if shape.transform is IDENTITY:
        return left, top, right, bottom
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    if not all(is_before_horizon(shape.transform, x, y) for x, y in corners):
        return None
    xs, ys = zip(*map(shape.transform.apply, corners), strict=True)
    if not all(map(math.isfinite, xs + ys)):
        return None
    return min(xs), min(ys), max(xs), max(ys)
