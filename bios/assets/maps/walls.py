"""Build a level's `Walls` from its tiles and objects, and keep them up to date as tiles change."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from bios.assets.maps.cells import LayerCells, own_cells, resample
from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.labels import relabel
from bios.assets.maps.layer_tiles import MAX_OVERLAP
from bios.assets.maps.wall_parts import PartReader, Role, WallPart, labels_of
from bios.collision.obstacles import GridAxis, as_slice, common
from bios.collision.trapezoids import Trapezoid
from bios.collision.walls import Edges, Walls
from bios.files.limits import MAX_CELLS, check_limit


class LevelWalls(Walls):
    """The grid has the level's tile size. It lines up with the lowest layer that gives it anything."""

    def __init__(
        self, data: MapData, layers: list[MapLayer], names: dict[Role, Sequence[str]], edges: Edges
    ) -> None:
        self._data = data
        self._reader = PartReader(data, names)
        self._layers = [LayerCells(data, layer) for layer in layers if layer.gids is not None]
        self._parts: dict[tuple[MapLayer, int], list[WallPart]] = {}
        self._overhang = 0.0  # How many pixels any tile's parts reach beyond its cell.
        object_layers = {layer.name: layer for layer in layers if layer.holds_objects}
        self._object_parts = [
            part
            for item in data.objects
            if item.layer in object_layers
            for part in self._reader.of_object(item, object_layers[item.layer])
        ]
        used = []
        for cells in self._layers:
            parts = [self._parts_of(cells, gid) for gid in np.unique(cells.gids).tolist()]
            if any(parts):
                used.append(cells)
        if not used and not self._object_parts:
            self._check_names(layers, names)
        left, columns = self._extent(0, used)
        top, rows = self._extent(1, used)
        what = f"cells between the edges of its layers ({columns}x{rows})"
        check_limit(data.path, rows * columns, MAX_CELLS, what, "bring their offsets closer together")
        solid = np.zeros((rows, columns), bool)
        self._ladders = np.zeros_like(solid)
        super().__init__(solid, data.tile_size, edges=edges, ladders=self._ladders, origin=(left, top))
        self._fill(range(columns), range(rows))

    def refresh(self, layer: MapLayer, own_column: int, own_row: int, old_gid: int) -> None:
        """Internal: follow a change to one of a layer's cells."""
        for cells in self._layers:
            if cells.layer is not layer:
                continue
            if self._parts_of(cells, cells.gids.item(own_row, own_column)) == self._parts_of(cells, old_gid):
                return
            columns = self._reached_from(cells, 0, own_column)
            rows = self._reached_from(cells, 1, own_row)
            self._obstacles.clear(columns, rows)
            self._fill(columns, rows)

    def _check_names(self, layers: list[MapLayer], names: dict[Role, Sequence[str]]) -> None:
        """A level may have no walls, but a map in which nothing could be one is surely misnamed."""
        tiles = list(self._data.tiles.described())
        labels = [*map(labels_of, tiles), *map(labels_of, layers)]
        if not any(map(self._reader.role_of, labels)) and not any(tile.shapes for tile in tiles):
            wanted = " or ".join(map(repr, names[Role.SOLID]))
            listed = ", ".join(map(repr, sorted(set().union(*labels)))) or "none"
            raise KeyError(
                f"nothing in {self._data.path.name} has a collision shape, or the class, property or name "
                f"{wanted} (there are: {listed}); set it in the editor, or pass solid="
            )

    def _extent(self, axis: int, used: list[LayerCells]) -> tuple[float, int]:
        """Where the grid starts along an axis, and how many cells cover the map and its layers."""
        bounds, size = self._data.bounds, self._data.tile_size[axis]
        map_start, map_length = (bounds.y, bounds.height) if axis else (bounds.x, bounds.width)
        starts = [cells.corner[axis] for cells in used]
        ends = [cells.corner[axis] + cells.gids.shape[1 - axis] * cells.cell_size[axis] for cells in used]
        anchor = starts[0] if used else map_start
        start = anchor + (min([map_start, *starts]) - anchor) // size * size
        return start, math.ceil((max([map_start + map_length, *ends]) - start) / size)

    def _parts_of(self, cells: LayerCells, gid: int) -> list[WallPart]:
        key = cells.layer, gid
        if key not in self._parts:
            self._parts[key] = self._reader.of_tile(gid, cells.layer) if gid else []
            width, height = cells.cell_size
            for _, shape in self._parts[key]:
                beyond = max(-shape.left, -shape.top, shape.right - width, shape.bottom - height)
                self._overhang = max(self._overhang, beyond)
            reach = math.ceil(self._overhang / min(self._data.tile_size))
            what = "cells under one tile's collision shapes"
            check_limit(self._data.path, reach**2, MAX_OVERLAP, what, "make them smaller")
        return self._parts[key]

    def _axis(self, axis: int) -> GridAxis:
        return self._obstacles.rows if axis else self._obstacles.columns

    def _reached_from(self, cells: LayerCells, axis: int, own_cell: int) -> range:
        """Along an axis, the cells of the walls that one of a layer's cells may reach."""
        start = cells.corner[axis] + own_cell * cells.cell_size[axis]
        return self._axis(axis).around(start - self._overhang, start + cells.cell_size[axis] + self._overhang)

    def _reaching(self, cells: LayerCells, axis: int, window: range) -> range:
        """Along an axis, the cells of a layer that may reach some cells of the walls."""
        own = GridAxis(cells.corner[axis], cells.cell_size[axis], cells.gids.shape[1 - axis], closed=False)
        grid = self._axis(axis)
        return own.around(grid.edge(window.start) - self._overhang, grid.edge(window.stop) + self._overhang)

    def _fill(self, columns: range, rows: range) -> None:
        for cells in self._layers:
            own_columns, own_rows = self._reaching(cells, 0, columns), self._reaching(cells, 1, rows)
            if columns and rows and own_columns and own_rows:
                self._fill_from(cells, own_columns, own_rows, columns, rows)
        for part in self._object_parts:
            self._add(part, columns, rows)

    def _fill_from(
        self, cells: LayerCells, own_columns: range, own_rows: range, columns: range, rows: range
    ) -> None:
        gids, labels = relabel(cells.gids[as_slice(own_rows), as_slice(own_columns)])
        parts = [self._parts_of(cells, gid) for gid in gids.tolist()]
        width, height = cells.cell_size
        tile_width, tile_height = self._data.tile_size
        left, top = cells.corner + (own_columns.start * width, own_rows.start * height)
        offset_x = left - self._obstacles.columns.edge(columns.start)
        offset_y = top - self._obstacles.rows.edge(rows.start)
        is_left = np.array([bool(each) for each in parts])
        # Most tiles are plain blocks that line up with the grid, and NumPy places all of those at once.
        if not (
            offset_x % tile_width or offset_y % tile_height or width % tile_width or height % tile_height
        ):
            block = [WallPart(Role.SOLID, Trapezoid.box(0, 0, width, height))]
            is_block = np.array([each == block for each in parts])
            picked_columns = own_cells(len(columns), tile_width, offset_x, width)
            picked_rows = own_cells(len(rows), tile_height, offset_y, height)
            blocks = resample(is_block[labels], picked_columns, picked_rows)
            self._obstacles.solid[as_slice(rows), as_slice(columns)] |= blocks
            is_left &= ~is_block
        for row, column in np.argwhere(is_left[labels]).tolist():
            for role, shape in parts[labels[row, column]]:
                self._add(
                    WallPart(role, shape.moved(left + column * width, top + row * height)), columns, rows
                )

    def _add(self, part: WallPart, columns: range, rows: range) -> None:
        role, shape = part
        if role is not Role.LADDER:
            self._obstacles.add(shape._replace(one_way=role is Role.ONE_WAY), columns, rows)
            return
        columns = common(_nearest_cells(self._obstacles.columns, shape.left, shape.right), columns)
        rows = common(_nearest_cells(self._obstacles.rows, shape.top, shape.bottom), rows)
        self._ladders[as_slice(rows), as_slice(columns)] = True


def _nearest_cells(axis: GridAxis, low: float, high: float) -> range:
    """The cells whose middles are in a span, or else the one that holds the span's own middle."""
    middle = axis.cell((low + high) / 2)
    return range(axis.cell(low + axis.size / 2), axis.cell(high + axis.size / 2)) or range(middle, middle + 1)
