"""The first point at which a straight line meets a solid cell or shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from bios.collision.obstacles import Obstacles, is_set
from bios.geometry.primitives import Vec2


def cast_ray(obstacles: Obstacles, start: Sequence[float], end: Sequence[float]) -> Vec2 | None:
    x, y = start
    dx = end[0] - x
    dy = end[1] - y
    # These are the shares of the way at which the ray passes from one cell to the next.
    times = {0.0, 1.0}
    for position, delta, axis in (x, dx, obstacles.columns), (y, dy, obstacles.rows):
        if delta:
            low, high = sorted((position - axis.origin, position - axis.origin + delta))
            last = min(math.floor(high / axis.size), axis.length)
            lines = range(max(math.ceil(low / axis.size), 0), last + 1)
            times.update((axis.edge(line) - position) / delta for line in lines)
    solid = obstacles.solid
    previous: tuple[int, int] | None = None
    for enter, leave in pairwise(sorted(times)):
        middle = (enter + leave) / 2
        column = obstacles.columns.cell(x + dx * middle)
        row = obstacles.rows.cell(y + dy * middle)
        # Two cells that meet only at a corner leave no gap to see through.
        pinched = previous and is_set(solid, previous[0], row) and is_set(solid, column, previous[1])
        if pinched or is_set(solid, column, row):
            return Vec2(x + dx * enter, y + dy * enter)
        if shapes := obstacles.shapes.get((row, column)):
            entries = [shape.entry((x, y), (x + dx, y + dy)) for shape in shapes if not shape.one_way]
            time = min((entry for entry in entries if entry is not None), default=math.inf)
            if time <= leave:
                return Vec2(x + dx * time, y + dy * time)
        previous = column, row
    return None
