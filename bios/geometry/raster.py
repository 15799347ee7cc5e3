"""Which pixels a line, an ellipse, a polygon or a flood fill covers.

Each function works only on the part of its shape that is in view, so a huge shape is no slower.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Coordinates = NDArray[np.int64]
Coverage = NDArray[np.bool_]

_FARTHEST = 1 << 29
"""The product of two distances within this range fits 64 bits."""
_ELLIPSE_INSET = 0.1
"""Without this, a circle of radius 1 would be a square."""


def whole_coordinates(values: ArrayLike) -> Coordinates:
    """Round numbers to pixels, with halves going up."""
    numbers = np.asarray(values, np.float64)
    if not np.isfinite(numbers).all():
        raise ValueError(f"coordinates must be finite numbers, not {values!r}")
    return np.asarray(np.floor(numbers.clip(-_FARTHEST, _FARTHEST) + 0.5), np.int64)


def line_steps(distance: int | Coordinates, step: Coordinates, steps: int | Coordinates) -> Coordinates:
    """How far along one axis a line has come at `step` of its `steps`."""
    return np.asarray((2 * distance * step + steps) // (2 * steps))


def line_pixels(ends: Coordinates, width: int, height: int) -> tuple[Coordinates, Coordinates, Coordinates]:
    """The x, y and line number of the pixels of many lines. `ends` has the rows x1, y1, x2 and y2.

    Lines are cut to the view along their longer axis only, so some pixels may lie outside it.
    """
    x, y, x2, y2 = ends
    dx = x2 - x
    dy = y2 - y
    is_steep = abs(dy) > abs(dx)
    start = np.where(is_steep, y, x)
    distance = np.where(is_steep, dy, dx)
    last_in_view = np.where(is_steep, height, width) - 1
    steps = abs(distance)
    first = np.maximum(np.where(distance < 0, start - last_in_view, -start), 0)
    last = np.minimum(np.where(distance < 0, start, last_in_view - start), steps)
    counts = np.maximum(last + 1 - first, 0)
    line = np.repeat(np.arange(len(counts)), counts.astype(np.intp))
    step = np.arange(len(line)) + (first + counts - counts.cumsum())[line]
    steps = np.maximum(steps, 1)[line]
    return x[line] + line_steps(dx[line], step, steps), y[line] + line_steps(dy[line], step, steps), line


def ellipse_coverage(width: int, height: int, filled: bool, columns: range, rows: range) -> Coverage:
    """Some columns and rows of the ellipse that touches each side of a box."""

    def squared_share(size: int, span: range) -> NDArray[np.float64]:
        from_middle = abs(np.arange(span.start - 1, span.stop + 1) - (size - 1) / 2)
        # Both middle rows of an even size count as the axis, so that a thin ellipse still reaches its ends.
        return (np.where(from_middle < 1, 0, from_middle) / (size / 2 - _ELLIPSE_INSET)) ** 2

    inside = squared_share(height, rows)[:, None] + squared_share(width, columns) <= 1
    if filled:
        return inside[1:-1, 1:-1]
    surrounded = inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:]
    return inside[1:-1, 1:-1] & ~surrounded


def polygon_coverage(ends: Coordinates, width: int, height: int) -> Coverage:
    """The inside of a polygon by the even-odd rule. `ends` holds its edges, as for `line_pixels`."""
    x1, y1, x2, y2 = ends
    rows = np.arange(height)[:, None]
    row, edge = np.nonzero((y1 <= rows) != (y2 <= rows))
    crossing = x1[edge] + (row - y1[edge]) * (x2 - x1)[edge] / (y2 - y1)[edge]
    crossings = np.zeros((height, width + 1), np.bool_)
    np.logical_xor.at(crossings, (row, np.ceil(crossing).clip(0, width).astype(np.intp)), True)
    return np.logical_xor.accumulate(crossings, axis=1)[:, :width]


def flood_coverage(is_open: Coverage, x: int, y: int) -> Coverage:
    """The open pixels that can be reached from (x, y) by steps up, down, left and right."""
    unreached = np.pad(is_open, 1)
    seeds = [(x + 1, y + 1)]
    while seeds:
        x, y = seeds.pop()
        row = unreached[y]
        if not row[x]:
            continue
        left = x + 1 - int(row[x::-1].argmin())
        right = x + int(row[x:].argmin())
        row[left:right] = False
        for next_y in (y - 1, y + 1):
            run_starts = unreached[next_y, left:right].copy()
            run_starts[1:] &= ~unreached[next_y, left : right - 1]
            seeds += [(left + start, next_y) for start in run_starts.nonzero()[0].tolist()]
    return is_open & ~unreached[1:-1, 1:-1]
