"""How much of each pixel a shape covers. `c/fx_shapes.c` does the same arithmetic, bit for bit."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import ON_OUTLINE, OPAQUE_ALPHA, UNIT_GAIN, WHOLE, Image, Outline
from vconsole.hardware.ppu.kernels.numpy.fx import combine
from vconsole.hardware.record.blend import BlendMode

Floats = NDArray[np.float64]
Weights = NDArray[np.uint16]

_LARGEST_KEPT_DISC = 80
_MODEST = 1e6


def _signed_distances(points: tuple[tuple[float, float], ...], x: Floats, y: Floats) -> Floats:
    """Each (x, y)'s distance to a point, a segment or a closed outline; negative inside, by even-odd."""
    corners = [(float(across), float(down)) for across, down in points]
    nearest = np.full(np.broadcast(x, y).shape, np.inf)
    inside = np.zeros(nearest.shape, np.bool_)
    edges = list(zip(corners[-1:] + corners[:-1], corners, strict=True))
    if len(corners) <= 2:
        del edges[1:]
    for (start_x, start_y), (end_x, end_y) in edges:
        run, rise = end_x - start_x, end_y - start_y
        dx, dy = x - start_x, y - start_y
        if len(corners) > 2 and rise != 0:
            inside ^= ((y < start_y) != (y < end_y)) & (dx < dy * (run / rise))
        length = run * run + rise * rise
        if length > 0:
            along = np.clip(dx * (run / length) + dy * (rise / length), 0, 1)
            dx, dy = dx - along * run, dy - along * rise
        np.fmin(nearest, dx * dx + dy * dy, out=nearest)
    distances: Floats = np.sqrt(nearest, out=nearest)
    return np.negative(distances, out=distances, where=inside)


def cover_points(weights: Weights, x: Floats, y: Floats, shape: Outline) -> None:
    """Fill `weights` with the coverage, 0..WHOLE, at each (x, y). A NaN is far from the shape."""
    with np.errstate(all="ignore"):
        distance = _signed_distances(shape.points, x - shape.nudge, y - 2 * shape.nudge) - shape.radius
        if shape.stroke_width:
            distance = np.abs(distance) - shape.stroke_width / 2
        if shape.feather:
            share = np.clip(shape.feather / 2 - distance, 0, shape.feather) / shape.feather
            weights[...] = share * WHOLE + 0.5
        else:
            weights[...] = (distance <= ON_OUTLINE) * np.uint16(WHOLE)
    if shape.inverted:
        np.subtract(WHOLE, weights, out=weights)


def _measure(shape: Outline, columns: range, rows: range) -> Weights:
    weights = np.empty((len(rows), len(columns)), np.uint16)
    x = np.arange(columns.start + 0.5, columns.stop, dtype=np.float64)
    y = np.arange(rows.start + 0.5, rows.stop, dtype=np.float64)
    cover_points(weights, x[None, :], y[:, None], shape)
    return weights


_measure_disc = lru_cache(maxsize=48)(_measure)


class _Patch(NamedTuple):
    """Weights, and their index in the box that was asked for."""

    where: tuple[slice, slice]
    weights: Weights


def _within_reach(values: list[float], reach: float, limits: range) -> range:
    first = min(max(math.floor(min(values) - reach), limits.start), limits.stop)
    return range(first, max(min(math.ceil(max(values) + reach), limits.stop), first))


def _moved(span: range, offset: int) -> range:
    return range(span.start + offset, span.stop + offset)


def _patch(shape: Outline, columns: range, rows: range) -> _Patch:
    """The part of a box that the shape may cover. Do not change its weights."""
    reach = shape.radius + (shape.stroke_width + shape.feather) / 2
    xs = [x for x, _ in shape.points]
    ys = [y for _, y in shape.points]
    if shape.inverted or not xs or not max(reach, *map(abs, xs + ys)) < _MODEST:
        return _Patch(np.s_[:, :], _measure(shape, columns, rows))
    near_columns = _within_reach(xs, reach, columns)
    near_rows = _within_reach(ys, reach, rows)
    where = np.s_[
        near_rows.start - rows.start : near_rows.stop - rows.start,
        near_columns.start - columns.start : near_columns.stop - columns.start,
    ]
    if len(xs) > 1 or shape.nudge or reach > _LARGEST_KEPT_DISC:
        return _Patch(where, _measure(shape, near_columns, near_rows))
    # A disc that moves by whole pixels, as a light does when the view scrolls, keeps its coverage.
    part_x, x = math.modf(xs[0])
    part_y, y = math.modf(ys[0])
    disc = shape._replace(points=((part_x, part_y),))
    return _Patch(where, _measure_disc(disc, _moved(near_columns, -int(x)), _moved(near_rows, -int(y))))


def cover_box(weights: Weights, left: int, top: int, shape: Outline) -> None:
    """Fill `weights` with the coverage at the centres of the pixels from (left, top) on."""
    height, width = weights.shape
    patch = _patch(shape._replace(inverted=False), range(left, left + width), range(top, top + height))
    weights[...] = WHOLE if shape.inverted else 0
    weights[patch.where] = WHOLE - patch.weights if shape.inverted else patch.weights


def fill_shape(image: Image, shape: Outline, color: int, opacity: int, mode: int, gain: int) -> None:
    """Lay an opaque colour on what the shape covers, as `combine` does."""
    weights = None
    if shape.points or not shape.inverted:
        patch = _patch(shape, range(image.shape[1]), range(image.shape[0]))
        image = image[patch.where]
        weights = patch.weights
    pixel = np.uint32(color | OPAQUE_ALPHA)
    if mode == BlendMode.NORMAL and opacity == WHOLE and gain == UNIT_GAIN and not shape.feather:
        np.copyto(image, pixel, where=True if weights is None else weights > 0)
    else:
        combine(image, np.full(image.shape, pixel), weights, opacity, mode, gain)


def erase_shape(image: Image, shape: Outline) -> None:
    """Take from each pixel's alpha the share that the shape covers."""
    patch = _patch(shape, range(image.shape[1]), range(image.shape[0]))
    pixels = image[patch.where]
    alpha = ((pixels >> 24) * (WHOLE - patch.weights) + WHOLE // 2) >> 10
    pixels &= 0xFFFFFF
    pixels |= alpha << 24
