"""The cells and shapes that stop a body, and the sweep of a box along one axis."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.collision.trapezoids import TOUCH, Trapezoid
from bios.geometry.body import Body

Cells = NDArray[Any]

_NO_CELLS = range(0)
_SMALL_BOX = 6
"""If a box's columns and rows add up to no more than this, reading each cell is quicker than slicing."""


class GridAxis(NamedTuple):
    """The columns, or the rows, of a grid."""

    origin: float
    size: float
    length: int
    closed: bool  # Whether everything beyond its two ends is solid.

    def cell(self, position: float) -> int:
        return math.floor((position - self.origin) / self.size)

    def edge(self, cell: float) -> float:
        """Where a cell starts."""
        return self.origin + cell * self.size

    def covered(self, low: float, high: float) -> range:
        """The cells that a span is in, leaving out those that it only touches."""
        origin, size, _, _ = self
        return range(math.floor((low - origin + TOUCH) / size), math.ceil((high - origin - TOUCH) / size))

    def around(self, low: float, high: float) -> range:
        """The cells of the grid that a span is in or touches."""
        return range(max(self.cell(low - 2 * TOUCH), 0), min(self.cell(high + 2 * TOUCH) + 1, self.length))

    def nearest(self, low: float, high: float) -> range:
        """Like `around`, but a span beyond either end gets the cell at that end."""
        return self.around(low, high) or (
            range(1) if low < self.origin else range(self.length - 1, self.length)
        )

    def entered(self, low: float, high: float, delta: float) -> range:
        """The cells that a span newly reaches, nearest first, up to one beyond each end of the grid."""
        origin, size, length, _ = self
        if delta > 0:
            now = math.ceil((high - origin - TOUCH) / size)
            later = math.ceil((high + delta - origin - TOUCH) / size)
            if later == now:
                return _NO_CELLS
            return range(max(now, -1), min(later, max(length, now) + 1))
        now = math.floor((low - origin + TOUCH) / size)
        later = math.floor((low + delta - origin + TOUCH) / size)
        if later == now:
            return _NO_CELLS
        return range(min(now - 1, length), max(later - 1, min(now, 0) - 2), -1)

    def is_shut(self, cells: range) -> bool:
        return self.closed and (cells.start < 0 or cells.stop > self.length)


class Obstacles:
    """Whole cells are kept in arrays. Each other shape is listed in every cell that it is in.

    A shape never reaches beyond the grid's sides, but one in the top or bottom row may stick out of it.
    """

    def __init__(
        self, solid: Cells, one_way: Cells, ladders: Cells | None, columns: GridAxis, rows: GridAxis
    ) -> None:
        self.solid = solid
        self.one_way = one_way
        self.ladders = ladders
        self.columns = columns
        self.rows = rows
        self.shapes: dict[tuple[int, int], list[Trapezoid]] = {}  # The key is (row, column).
        self.has_shape = np.zeros(solid.shape, bool)
        self.has_solid_shape = np.zeros(solid.shape, bool)

    def add(self, shape: Trapezoid, columns: range, rows: range) -> None:
        """Add the part of a shape that is within some cells. A cell that it fills becomes a plain one."""
        for column in common(self.columns.covered(shape.left, shape.right), columns):
            left, right = self.columns.edge(column), self.columns.edge(column + 1)
            part = shape.cut(left, right)
            lowest_top = max(part.top_left, part.top_right)
            is_full_width = part.left <= left + TOUCH and part.right >= right - TOUCH
            first = math.ceil((lowest_top - TOUCH - self.rows.origin) / self.rows.size)
            if shape.one_way:
                if is_full_width and self.rows.edge(first) <= part.top + TOUCH:
                    self.one_way[as_slice(common(range(first, first + 1), rows)), column] = True
                else:
                    self._list(part, column, common(self.rows.around(part.top, lowest_top), rows))
                continue
            touched = common(self.rows.covered(part.top, part.bottom), rows)
            filled = common(
                range(first, self.rows.cell(min(part.bottom_left, part.bottom_right) + TOUCH)), rows
            )
            if is_full_width and filled:
                self.solid[as_slice(filled), column] = True
                self._list(part, column, range(touched.start, filled.start))
                self._list(part, column, range(filled.stop, touched.stop))
            else:
                self._list(part, column, touched)

    def add_slope(self, column: int, row: int, left_height: float, right_height: float) -> None:
        """The heights are shares of the cell, from its bottom."""
        sides = self.columns.edge(column), self.columns.edge(column + 1)
        tops = self.rows.edge(row + 1 - left_height), self.rows.edge(row + 1 - right_height)
        floor = self.rows.edge(row + 1)
        self._list(Trapezoid(*sides, *tops, floor, floor), column, range(row, row + 1))

    def replace_solid(self, solid: Cells) -> None:
        """A grid of another size leaves nothing of the slopes."""
        if solid.shape != self.solid.shape:
            self.rows = self.rows._replace(length=solid.shape[0])
            self.columns = self.columns._replace(length=solid.shape[1])
            self.shapes.clear()
        self.solid = solid

    def clear(self, columns: range, rows: range) -> None:
        for row, column in np.argwhere(self.has_shape[as_slice(rows), as_slice(columns)]).tolist():
            del self.shapes[rows.start + row, columns.start + column]
        for cells in self.solid, self.one_way, self.ladders, self.has_shape, self.has_solid_shape:
            if cells is not None:
                cells[as_slice(rows), as_slice(columns)] = 0

    def is_solid(self, columns: range, rows: range) -> bool:
        """Whether any of these cells is solid, or beyond a closed edge."""
        return self.columns.is_shut(columns) or self.rows.is_shut(rows) or any_set(self.solid, columns, rows)

    def shapes_near(self, left: float, top: float, right: float, bottom: float) -> list[Trapezoid]:
        if not self.shapes:
            return []
        columns, rows = self.columns.around(left, right), self.rows.nearest(top, bottom)
        found_rows, found_columns = self.has_shape[as_slice(rows), as_slice(columns)].nonzero()
        cells = zip(found_rows.tolist(), found_columns.tolist(), strict=True)
        return [
            shape for row, column in cells for shape in self.shapes[rows.start + row, columns.start + column]
        ]

    def has_shapes_near(self, left: float, top: float, right: float, bottom: float) -> bool:
        if not self.shapes:
            return False
        return any_set(self.has_shape, self.columns.around(left, right), self.rows.nearest(top, bottom))

    def shapes_in(self, body: Body) -> list[Trapezoid]:
        """The solid shapes that a body overlaps."""
        box = body.x, body.y, body.right, body.bottom
        return [shape for shape in self.shapes_near(*box) if not shape.one_way and shape.overlaps(*box)]

    def overlaps(self, body: Body) -> bool:
        columns, rows = self.columns.covered(body.x, body.right), self.rows.covered(body.y, body.bottom)
        return self.is_solid(columns, rows) or bool(self.shapes_in(body))

    def is_in_reach(self, body: Body, dx: float, dy: float) -> bool:
        """Whether anything lies in the box around a move."""
        left, right = body.x + min(dx, 0), body.right + max(dx, 0)
        top, bottom = body.y + min(dy, 0), body.bottom + max(dy, 0)
        columns, rows = self.columns.covered(left, right), self.rows.covered(top, bottom)
        return (
            self.is_solid(columns, rows)
            or any_set(self.one_way, columns, rows)
            or (self.ladders is not None and any_set(self.ladders, columns, rows))
            or self.has_shapes_near(left, top, right, bottom)
        )

    def sweep_x(self, body: Body, dx: float) -> bool:
        """Move a body across, as far as it can go. Return whether it was stopped."""
        stop = None
        for column in self.columns.entered(body.x, body.right, dx):
            if self.is_solid(range(column, column + 1), self.rows.covered(body.y, body.bottom)):
                stop = self.columns.edge(column) - body.width if dx > 0 else self.columns.edge(column + 1)
                break
        if self.shapes and (stops := self._stops_across(body, body.x + dx if stop is None else stop)):
            stop = min(stops) if dx > 0 else max(stops)
        body.x = body.x + dx if stop is None else stop
        return stop is not None

    def sweep_y(self, body: Body, dy: float, drop: bool) -> bool:
        """Move a body up or down, as far as it can go. With `drop`, it falls through what is one-way."""
        stop = None
        for row in self.rows.entered(body.y, body.bottom, dy):
            if self._row_stops(body, row, one_way=dy > 0 and not drop):
                stop = self.rows.edge(row) - body.height if dy > 0 else self.rows.edge(row + 1)
                break
        if self.shapes and (stops := self._stops_down(body, body.y + dy if stop is None else stop, dy, drop)):
            stop = min(stops) if dy > 0 else max(stops)
        body.y = body.y + dy if stop is None else stop
        return stop is not None

    def is_supported(self, body: Body, drop: bool) -> bool:
        return self.cells_support(body, drop) or bool(self.shapes and self.shapes_under(body, drop))

    def cells_support(self, body: Body, drop: bool) -> bool:
        row = round((body.bottom - self.rows.origin) / self.rows.size)
        return abs(self.rows.edge(row) - body.bottom) <= TOUCH and self._row_stops(body, row, not drop)

    def shapes_under(self, body: Body, drop: bool) -> list[Trapezoid]:
        """The shapes that a body rests on."""
        left, right, feet = body.x, body.right, body.bottom
        return [
            shape
            for shape in self.shapes_near(left, feet, right, feet)
            if shape.spans(left, right)
            and abs(shape.top_over(left, right) - feet) <= TOUCH
            and not (drop and shape.one_way)
        ]

    def _row_stops(self, body: Body, row: int, one_way: bool) -> bool:
        columns, rows = self.columns.covered(body.x, body.right), range(row, row + 1)
        if self.is_solid(columns, rows):
            return True
        return one_way and (any_set(self.one_way, columns, rows) or self._has_ladder_top(columns, row))

    def _has_ladder_top(self, columns: range, row: int) -> bool:
        ladders = self.ladders
        return ladders is not None and any(
            is_set(ladders, column, row) and not is_set(ladders, column, row - 1)
            for column in common(columns, range(self.columns.length))
        )

    def _stops_across(self, body: Body, x: float) -> list[float]:
        """Where each shape on the way to `x` would stop a body."""
        box = body.x, body.y, body.right, body.bottom
        swept = min(body.x, x), body.y, max(body.x, x) + body.width, body.bottom
        stops = []
        for shape in self.shapes_near(*swept):
            # A body that the game has put inside a shape may leave it, as it may leave a cell.
            if not shape.one_way and shape.overlaps(*swept) and not shape.overlaps(*box):
                low, high = shape.extent(body.y, body.bottom)
                stops.append(max(low - body.width, body.x) if x > body.x else min(high, body.x))
        return stops

    def _stops_down(self, body: Body, y: float, dy: float, drop: bool) -> list[float]:
        """Where each shape on the way to `y` would stop a body that moves by `dy`."""
        left, right = body.x, body.right
        stops = []
        for shape in self.shapes_near(left, min(body.y, y), right, max(body.y, y) + body.height):
            if not shape.spans(left, right) or (shape.one_way and (drop or dy < 0)):
                continue
            if dy > 0 and body.bottom - TOUCH <= (top := shape.top_over(left, right)) < y + body.height:
                stops.append(top - body.height)
            elif dy < 0 and y < (bottom := shape.bottom_over(left, right)) <= body.y + TOUCH:
                stops.append(bottom)
        return stops

    def _list(self, shape: Trapezoid, column: int, rows: range) -> None:
        for row in rows:
            self.shapes.setdefault((row, column), []).append(shape)
            self.has_shape[row, column] = True
            self.has_solid_shape[row, column] |= not shape.one_way


def common(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def as_slice(cells: range) -> slice:
    """A slice that leaves out negative cells, which NumPy would count from the other end."""
    return slice(max(cells.start, 0), max(cells.stop, 0))


def any_set(grid: Cells, columns: range, rows: range) -> bool:
    if columns.stop - columns.start + rows.stop - rows.start > _SMALL_BOX:
        return bool(np.count_nonzero(grid[as_slice(rows), as_slice(columns)]))
    height, width = grid.shape
    for row in rows:
        for column in columns:
            if 0 <= row < height and 0 <= column < width and grid.item(row, column):
                return True
    return False


def is_set(grid: Cells, column: int, row: int) -> bool:
    height, width = grid.shape
    return 0 <= row < height and 0 <= column < width and bool(grid[row, column])
