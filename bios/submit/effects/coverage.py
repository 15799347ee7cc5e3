"""How much of each pixel a region's shape covers."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import cast

import numpy as np

from bios.geometry.primitives import Vec2
from bios.geometry.shapes import Floats, ShapePoints, outer_box
from bios.geometry.transform import IDENTITY, inverse_or_none
from vconsole.hardware.api import WHOLE, Outline, PixelBox, Weights, kernels

_EVERYWHERE = Outline((), inverted=True)
_HAIRLINE_NUDGE = 1e-4


def outline_of(shape: ShapePoints | None, feather: float = 0) -> Outline:
    """A shape as the kernels take it, without its transform. None stands for everywhere."""
    if shape is None:
        return _EVERYWHERE
    # A line one pixel thick that runs between two rows of pixel centres would touch both.
    is_hairline = not feather and (shape.stroke_width or 2 * shape.radius) == 1
    points = cast("tuple[Vec2, ...]", shape.points)
    nudge = _HAIRLINE_NUDGE if is_hairline else 0
    return Outline(points, shape.radius, shape.stroke_width, feather, shape.invert, nudge)


def weights_at(shape: ShapePoints, x: Floats, y: Floats, feather: float) -> Weights:
    """Coverage, 0..WHOLE, at points that broadcast. The shape has at least one point."""
    size = np.broadcast(x, y).shape
    outline = outline_of(shape, feather)
    if shape.transform is IDENTITY:
        x, y = np.full(size, x), np.full(size, y)
    elif (inverse := inverse_or_none(shape.transform)) is None:
        return np.full(size, WHOLE if shape.invert else 0, np.uint16)
    else:
        if outline.nudge:  # It is a distance on the screen, so it comes before the transform.
            x, y = x - outline.nudge, y - 2 * outline.nudge
            outline = outline._replace(nudge=0)
        with np.errstate(all="ignore"):
            depth = inverse.m20 * x + inverse.m21 * y + inverse.m22
            depth[depth <= 0] = np.nan  # A point past the horizon is far from any outline.
            across = inverse.m00 * x + inverse.m01 * y + inverse.m02
            down = inverse.m10 * x + inverse.m11 * y + inverse.m12
            x, y = across / depth, down / depth
    weights = np.empty(size, np.uint16)
    kernels.active.cover_points(weights, x, y, outline)
    return weights


def _clip_to_shape(shape: ShapePoints, box: PixelBox, feather: float) -> PixelBox:
    around = outer_box(shape, feather / 2)
    if around is None:
        return box
    left, top, right, bottom = [min(max(value, -1e9), 1e9) for value in around]
    return box.clipped(PixelBox(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)))


def _weights_in(shape: ShapePoints, box: PixelBox, feather: float) -> Weights:
    if shape.transform is not IDENTITY:
        return weights_at(shape, *box.centers(), feather)
    weights = np.empty(box.shape, np.uint16)
    kernels.active.cover_box(weights, box.left, box.top, outline_of(shape, feather))
    return weights


@lru_cache(maxsize=48)
def weights_over(shape: ShapePoints, box: PixelBox, feather: float) -> tuple[PixelBox, Weights]:
    """The part of `box` that the shape may cover, and the coverage of its pixels. Do not change the array."""
    near = _clip_to_shape(shape, box, feather)
    if not shape.invert:
        return near, np.zeros((0, 0), np.uint16) if near.is_empty else _weights_in(shape, near, feather)
    weights = np.full(box.shape, WHOLE, np.uint16)
    if not near.is_empty:
        weights[near.within(box)] = _weights_in(shape, near, feather)
    return box, weights
