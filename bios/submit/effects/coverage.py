"""How much of each pixel a region's shape covers."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from bios.geometry.shapes import ON_OUTLINE, Floats, ShapePoints, outer_box
from bios.geometry.transform import IDENTITY, inverse_or_none
from vconsole.hardware.api import WHOLE, PixelBox, Weights, kernels

_DISC_BOUNDS = PixelBox(-80, -80, 80, 80)

_HAIRLINE_BIAS = 1e-4


def weights_at(shape: ShapePoints, x: Floats, y: Floats, feather: float) -> Weights:
    """Coverage, 0..WHOLE, at points that broadcast. The shape has at least one point."""
    distance = np.full(np.broadcast(x, y).shape, np.inf)
    if not feather and (shape.stroke_width or 2 * shape.radius) == 1:
        # A line one pixel thick that runs between two rows of pixel centres would touch both.
        x = x - _HAIRLINE_BIAS
        y = y - 2 * _HAIRLINE_BIAS
    inverse = IDENTITY if shape.transform is IDENTITY else inverse_or_none(shape.transform)
    if inverse is not None:
        if inverse is IDENTITY:
            x, y = np.full_like(distance, x), np.full_like(distance, y)
        else:
            with np.errstate(all="ignore"):
                depth = inverse.m20 * x + inverse.m21 * y + inverse.m22
                depth[depth <= 0] = np.nan  # A point past the horizon is far from any outline.
                across, down = (
                    inverse.m00 * x + inverse.m01 * y + inverse.m02,
                    inverse.m10 * x + inverse.m11 * y + inverse.m12,
                )
                x, y = across / depth, down / depth
        kernels.active.outline_distance(distance, x, y, np.array(shape.points, np.float64))
        distance -= shape.radius
        if shape.stroke_width:
            distance = np.abs(distance) - shape.stroke_width / 2
    if feather:
        share = np.clip(feather / 2 - distance, 0, feather) / feather
        weights: Weights = (share * WHOLE + 0.5).astype(np.uint16)
    else:
        weights = (distance <= ON_OUTLINE) * np.uint16(WHOLE)
    return WHOLE - weights if shape.invert else weights


def _clip_to_shape(shape: ShapePoints, box: PixelBox, feather: float) -> PixelBox:
    around = outer_box(shape, feather / 2)
    if around is None:
        return box
    left, top, right, bottom = [min(max(value, -1e9), 1e9) for value in around]
    return box.clipped(PixelBox(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)))


@lru_cache(maxsize=48)
def _disc(x: float, y: float, radius: float, stroke_width: float, feather: float) -> tuple[PixelBox, Weights]:
    shape = ShapePoints(((x, y),), radius, stroke_width)
    near = _clip_to_shape(shape, _DISC_BOUNDS, feather)
    return near, weights_at(shape, *near.centers(), feather)


def _moved_disc(shape: ShapePoints, box: PixelBox, feather: float) -> tuple[PixelBox, Weights]:
    """A circle that moves by whole pixels, as a light does when the view scrolls, keeps its coverage."""
    (part_x, x), (part_y, y) = map(math.modf, shape.points[0])
    (left, top, right, bottom), weights = _disc(part_x, part_y, shape.radius, shape.stroke_width, feather)
    whole = PixelBox(left + int(x), top + int(y), right + int(x), bottom + int(y))
    near = box.clipped(whole)
    return near, weights[:0, :0] if near.is_empty else weights[near.within(whole)]


@lru_cache(maxsize=48)
def weights_over(shape: ShapePoints, box: PixelBox, feather: float) -> tuple[PixelBox, Weights]:
    """The part of `box` that the shape may cover, and the coverage of its pixels. Do not change the array."""
    is_circle = len(shape.points) == 1 and shape.transform is IDENTITY and not shape.invert
    if is_circle and 1 <= shape.radius + (shape.stroke_width + feather) / 2 < _DISC_BOUNDS.right - 1:
        return _moved_disc(shape, box, feather)
    near = _clip_to_shape(shape, box, feather)
    if not shape.invert:
        if near.is_empty:
            return near, np.zeros((0, 0), np.uint16)
        return near, weights_at(shape, *near.centers(), feather)
    weights = np.full(box.shape, WHOLE, np.uint16)
    if not near.is_empty:
        weights[near.within(box)] = weights_at(shape, *near.centers(), feather)
    return box, weights
