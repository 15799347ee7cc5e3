"""What can be seen from a point in a grid of solid cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import Vec2

Pair = tuple[float, float]

_ARC_STEP = math.radians(12)
# A ray just to each side of a corner finds both the corner and whatever lies past it.
_GRAZE = 1e-4


def field_of_view(
    solid: NDArray[Any], cell_size: Pair, eye: Sequence[float], reach: float, heading: float, spread: float
) -> list[Vec2]:
    """The outline of the lit fan, clockwise. Angles are in radians."""
    x, y = eye
    first = heading - spread / 2
    steps = math.ceil(spread / _ARC_STEP)
    turns = [spread * step / steps for step in range(steps + 1)]
    # The arc bulges past the ends of these rays by less than the margin.
    xs = [x, *(x + reach * math.cos(first + turn) for turn in turns)]
    ys = [y, *(y + reach * math.sin(first + turn) for turn in turns)]
    margin = reach / 100
    box = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
    for corner_x, corner_y in _corners(solid, cell_size, box):
        if math.hypot(corner_x - x, corner_y - y) >= reach:
            continue
        turn = (math.atan2(corner_y - y, corner_x - x) - first) % math.tau
        turns += [near for near in (turn - _GRAZE, turn + _GRAZE) if 0 < near < spread]
    outline = [Vec2(x, y)] if spread < math.tau else []
    for turn in sorted(turns):
        across, down = math.cos(first + turn), math.sin(first + turn)
        distance = _clear_distance(solid, cell_size, x, y, across, down, reach)
        point = Vec2(x + across * distance, y + down * distance)
        # A polygon costs by its vertices, and a straight wall needs only two.
        if len(outline) > 1 and _in_line(outline[-2], outline[-1], point):
            outline.pop()
        outline.append(point)
    return outline


def _corners(solid: NDArray[Any], cell_size: Pair, box: tuple[float, float, float, float]) -> list[Pair]:
    """The points at which the outline of the walls in a box turns."""
    rows, columns = solid.shape
    width, height = cell_size
    box_left, box_top, box_right, box_bottom = box
    left, right = max(int(box_left // width), 0), min(int(box_right // width) + 1, columns)
    top, bottom = max(int(box_top // height), 0), min(int(box_bottom // height) + 1, rows)
    if left >= right or top >= bottom:
        return []
    # The cells become the bytes of one number, with a clear one after each row. A shift then moves them all.
    stride = right - left + 1
    near = np.zeros((bottom - top + 1, stride), np.bool_)
    near[:-1, :-1] = solid[top:bottom, left:right]
    cells = int.from_bytes(near.tobytes(), "little")
    above = cells << 8 * stride
    # The four cells around a point make a corner when their two diagonals differ in sum.
    differences = (cells + (above << 8)) ^ (above + (cells << 8))
    places = compress(count(), differences.to_bytes(near.size, "little"))
    return [((left + place % stride) * width, (top + place // stride) * height) for place in places]


def _clear_distance(
    solid: NDArray[Any], cell_size: Pair, x: float, y: float, across: float, down: float, reach: float
) -> float:
    """How far a ray gets, crossing one cell at a time."""
    rows, columns = solid.shape
    width, height = cell_size
    column, row = math.floor(x / width), math.floor(y / height)
    next_x = ((column + (across > 0)) * width - x) / across if across else math.inf
    next_y = ((row + (down > 0)) * height - y) / down if down else math.inf
    column_length = width / abs(across) if across else math.inf
    row_length = height / abs(down) if down else math.inf
    column_step = 1 if across > 0 else -1
    row_step = 1 if down > 0 else -1
    distance = 0.0
    while distance < reach:
        if 0 <= row < rows and 0 <= column < columns:
            if solid.item(row, column):
                return distance
        elif _leaving(column, across, columns) or _leaving(row, down, rows):
            break
        if next_x < next_y:
            distance = next_x
            next_x += column_length
            column += column_step
        else:
            distance = next_y
            next_y += row_length
            row += row_step
    return reach


def _leaving(index: int, direction: float, cells: int) -> bool:
    return (index < 0 and direction <= 0) or (index >= cells and direction >= 0)


def _in_line(a: Vec2, b: Vec2, c: Vec2) -> bool:
    run = b[0] - a[0]
    rise = b[1] - a[1]
    next_run = c[0] - b[0]
    next_rise = c[1] - b[1]
    return abs(run * next_rise - rise * next_run) < 1e-7 and run * next_run + rise * next_rise >= 0
