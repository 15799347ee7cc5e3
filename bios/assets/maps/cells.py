"""Where a tile layer's own cells lie among the columns and rows of its map."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.tiles import Gids
from bios.geometry.primitives import Vec2, round_half_up


class LayerCells:
    """A layer may have an offset or a grid of its own. A map's cell has the tile drawn at its middle."""

    def __init__(self, data: MapData, layer: MapLayer) -> None:
        assert layer.gids is not None
        self.layer = layer
        self.gids = layer.gids
        self.cell_size = layer.cell_size or data.tile_size
        offset_x, offset_y = map(round_half_up, layer.offset)
        self.corner = Vec2(data.bounds.x + offset_x, data.bounds.y + offset_y)
        width, height = data.tile_size
        self._columns = own_cells(data.cells.width, width, offset_x, self.cell_size[0])
        self._rows = own_cells(data.cells.height, height, offset_y, self.cell_size[1])
        # What is left of the offset after whole cells: how far the tiles lie from the cells that have them.
        self.misfit = Vec2(_misfit(offset_x, width), _misfit(offset_y, height))

    def own_cell(self, column: int, row: int) -> tuple[int, int] | None:
        """The (row, column) in `gids` for a cell of the map. None if the layer does not reach it."""
        own_column, own_row = self._columns.item(column), self._rows.item(row)
        return (own_row, own_column) if self.has_cell(own_column, own_row) else None

    def has_cell(self, own_column: int, own_row: int) -> bool:
        height, width = self.gids.shape
        return bool(0 <= own_column < width and 0 <= own_row < height)

    def gid_at(self, column: int, row: int) -> int:
        cell = self.own_cell(column, row)
        return self.gids.item(cell) if cell else 0

    def map_cells(self, own_row: int, own_column: int) -> list[tuple[int, int]]:
        """The (column, row) of each cell of the map that has one of the layer's own."""
        columns = np.flatnonzero(self._columns == own_column).tolist()
        return [(column, row) for row in np.flatnonzero(self._rows == own_row).tolist() for column in columns]

    def on_map(self) -> Gids:
        """The gid in each cell of the map, as [row, column]."""
        return resample(self.gids, self._columns, self._rows)


def own_cells(count: int, size: int, offset: float, own_size: int) -> NDArray[np.int64]:
    """Along one axis, the layer's cell at the middle of each of `count` cells of another grid."""
    return (((np.arange(count) + 0.5) * size - offset) // own_size).astype(np.int64)


def resample(cells: NDArray[Any], columns: NDArray[np.int64], rows: NDArray[np.int64]) -> NDArray[Any]:
    """The cells at some columns and rows, with 0 for those that are outside."""
    height, width = cells.shape
    picked: NDArray[Any] = np.pad(cells, 1)[np.ix_(rows.clip(-1, height) + 1, columns.clip(-1, width) + 1)]
    return picked


def _misfit(offset: int, size: int) -> int:
    remainder = offset % size
    return remainder - size if remainder > size / 2 else remainder
