"""Where a sprite's quad, its own rectangle, lies in its layer."""

from __future__ import annotations

import math
from typing import NamedTuple, Protocol

from bios.geometry.polygons import Polygon
from bios.geometry.primitives import IntRect, Point, Size, Space, round_half_up
from bios.geometry.transform import IDENTITY, Transform, inverse_or_none, is_before_horizon

EMPTY = IntRect(0, 0, 0, 0)
# A perspective can throw part of a sprite to infinity, so bounds stop this far from the layer's origin.
_FARTHEST = 1 << 20


class Placeable(Protocol):
    """The fields of a `Sprite` that say where it is."""

    x: float
    y: float
    origin: Point
    pivot: Point
    transform: Transform
    size: Size
    angle: float


class Placement(NamedTuple):
    """The point p of the quad lies at `(left, top) + pivot + transform(p - pivot)` in the layer."""

    left: float
    top: float
    pivot_x: float = 0
    pivot_y: float = 0
    transform: Transform = IDENTITY
    inverse: Transform | None = IDENTITY  # None if the transform is singular, so that nothing shows.

    def to_quad(self, x: float, y: float) -> tuple[float, float]:
        """Map a point of the layer onto the quad. It gives NaNs where no part of the quad can appear."""
        inverse = self.inverse
        if inverse is IDENTITY:
            return x - self.left, y - self.top
        x = x - self.left - self.pivot_x
        y = y - self.top - self.pivot_y
        if inverse is None or not is_before_horizon(inverse, x, y):
            return math.nan, math.nan
        x, y = inverse.apply((x, y))
        return x + self.pivot_x, y + self.pivot_y

    def to_layer(self, polygon: Polygon) -> Polygon:
        """Map a polygon of the quad, after cutting off what lies beyond a perspective's horizon."""
        left, top, pivot_x, pivot_y, transform, _ = self
        if transform is IDENTITY:
            return [(x + left, y + top) for x, y in polygon]
        a, b, c, d, e, f, g, h, i = transform.coefficients
        left += pivot_x
        top += pivot_y
        polygon = [(x - pivot_x, y - pivot_y) for x, y in polygon]
        if g or h or i <= 0:
            polygon = _clip_to_horizon(polygon, transform)
        mapped = []
        for x, y in polygon:
            w = g * x + h * y + i
            mapped.append((left + (a * x + b * y + c) / w, top + (d * x + e * y + f) / w))
        return mapped

    def bounds(self, box: IntRect) -> IntRect:
        """The pixels of the layer that a box of the quad may touch."""
        if not box.width or self.inverse is None:
            return EMPTY
        x, y, width, height = box
        corners = self.to_layer([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        if not corners:
            return EMPTY
        if self.transform.m20 or self.transform.m21:
            corners = [(_within_reach(x), _within_reach(y)) for x, y in corners]
        xs, ys = zip(*corners, strict=True)
        left, top = math.floor(min(xs) + 1e-9), math.floor(min(ys) + 1e-9)
        return IntRect(left, top, math.ceil(max(xs) - 1e-9) - left, math.ceil(max(ys) - 1e-9) - top)


_UNPLACED = Placement(0, 0)


def transform_of(sprite: Placeable) -> Transform:
    """A sprite's `angle` and then its `transform`, as one transform about its pivot."""
    if not sprite.angle:
        return sprite.transform
    has_pivot = any(sprite.pivot)
    center = (0, 0) if has_pivot else (sprite.size[0] / 2, sprite.size[1] / 2)
    turn = Transform.rotation(sprite.angle, center)
    return turn if sprite.transform is IDENTITY else turn.then(sprite.transform)


def placement_of(sprite: Placeable, space: Space) -> Placement:
    if space is Space.QUAD:
        return _UNPLACED
    origin_x, origin_y = sprite.origin
    left = round_half_up(sprite.x) - origin_x
    top = round_half_up(sprite.y) - origin_y
    transform = transform_of(sprite)
    if transform is IDENTITY:
        return Placement(left, top)
    pivot_x, pivot_y = sprite.pivot
    return Placement(left, top, pivot_x, pivot_y, transform, inverse_or_none(transform))


def _within_reach(coordinate: float) -> float:
    return min(max(coordinate, -_FARTHEST), _FARTHEST)


def _clip_to_horizon(polygon: Polygon, transform: Transform) -> Polygon:
    """The part of a polygon that a perspective draws, which is where its divisor is positive."""
    depths = [transform.m20 * x + transform.m21 * y + transform.m22 for x, y in polygon]
    if min(depths) > 0:
        return polygon
    near = max(depths) * 1e-9
    kept: Polygon = []
    if near > 0:
        for index, (x, y) in enumerate(polygon):
            last_x, last_y = polygon[index - 1]
            last_depth = depths[index - 1]
            depth = depths[index]
            if (last_depth > near) != (depth > near):
                share = (near - last_depth) / (depth - last_depth)
                kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
            if depth > near:
                kept.append((x, y))
    return kept
