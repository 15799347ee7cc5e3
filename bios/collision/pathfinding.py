"""The shortest path between two cells of a grid."""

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

    costs = {start: 0.0}
    came_from: dict[Cell, Cell] = {}
    # The heap holds (estimated total cost, cost so far, cell).
    frontier = [(0.0, 0.0, start)]
    while frontier:
        _, cost, here = heapq.heappop(frontier)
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
            costs[there] = cost + length
            came_from[there] = here
            heapq.heappush(frontier, (cost + length + math.dist(there, goal), cost + length, there))
    path = [goal if goal in costs else min(costs, key=lambda cell: (math.dist(cell, goal), costs[cell]))]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
