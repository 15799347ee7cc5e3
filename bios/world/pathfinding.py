"""The shortest way between two cells of a grid."""

from __future__ import annotations

import heapq
import math
from typing import Any

from numpy.typing import NDArray

Cell = tuple[int, int]

_STEPS = [(across, down, math.hypot(across, down)) for across in (-1, 0, 1) for down in (-1, 0, 1)]


def cells_towards(solid: NDArray[Any], start: Cell, goal: Cell) -> list[Cell]:
    """A* from `start` to `goal`, or else to the open cell nearest to it. Cells are (column, row)."""
    rows, columns = solid.shape

    def is_open(column: int, row: int) -> bool:
        return 0 <= column < columns and 0 <= row < rows and not solid.item(row, column)

    costs, came_from = {start: 0.0}, dict[Cell, Cell]()
    waiting = [(0.0, 0.0, start)]
    while waiting:
        _, cost, here = heapq.heappop(waiting)
        if here == goal:
            break
        if cost > costs[here]:
            continue
        column, row = here
        for across, down, length in _STEPS:
            there = column + across, row + down
            if cost + length >= costs.get(there, math.inf) or not is_open(*there):
                continue
            if across and down and not (is_open(column + across, row) and is_open(column, row + down)):
                continue
            costs[there], came_from[there] = cost + length, here
            heapq.heappush(waiting, (cost + length + math.dist(there, goal), cost + length, there))
    way = [goal if goal in costs else min(costs, key=lambda cell: (math.dist(cell, goal), costs[cell]))]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[::-1]
