"""Tile properties as arrays over a map, for collision and the like."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.assets.maps.cells import LayerCells
from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.labels import relabel
from bios.assets.maps.tiles import MapTile
from bios.geometry.body import Body
from bios.geometry.primitives import IntRect, Vec2

_NO_MISFIT = Vec2(0, 0)


class PropertyGrid:
    """`values[row, column]` is the topmost value in that cell that is not false, zero or empty."""

    def __init__(self, data: MapData, layers: list[LayerCells], name: str, default: Any) -> None:
        self._data = data
        self._tiles = data.tiles
        self._layers = layers
        self._name = name
        self._is_aligned = not any(any(cells.misfit) for cells in layers)
        described = list(data.tiles.described())
        candidates = [
            *map(self._value_of_tile, described),
            *(each.properties.get(name) for each in data.layers),
        ]
        types = {type(value) for value in [*candidates, default] if value is not None}
        if not types:
            names = {key for tile in described for key in tile.properties} | {tile.kind for tile in described}
            listed = ", ".join(map(repr, sorted(names - {""})))
            raise KeyError(
                f"no tile of {data.path.name} has the property or class {name!r} "
                f"(there are: {listed or 'none'}); set it in the tileset, or pass default="
            )
        dtype, empty_value = _storage_for(types)
        self._default = empty_value if default is None else default
        self.values: NDArray[Any] = np.empty((data.cells.height, data.cells.width), dtype)
        self.values.fill(self._default)
        for cells in layers:
            self._overlay(cells)

    def refresh(self, column: int, row: int) -> None:
        """Work one cell out again, after its tile has changed."""
        for cells in reversed(self._layers):
            if value := self._value_of_gid(cells.layer, cells.gid_at(column, row)):
                self.values[row, column] = value
                return
        self.values[row, column] = self._default

    def touching(self, box: Body | IntRect) -> list[tuple[int, int]]:
        """The (column, row) of each cell with a value whose tile is drawn under a box, in reading order."""
        if self._is_aligned:
            return [(c, r) for r, c in self._cells_under(box, _NO_MISFIT) if self.values.item(r, c)]
        touched = {
            (row, column)
            for cells in self._layers
            for row, column in self._cells_under(box, cells.misfit)
            if self._value_of_gid(cells.layer, cells.gid_at(column, row))
        }
        return [(column, row) for row, column in sorted(touched)]

    def _cells_under(self, box: Body | IntRect, misfit: Vec2) -> Iterator[tuple[int, int]]:
        """The (row, column) of each."""
        width, height = self._data.tile_size
        first_column, first_row, column_count, row_count = self._data.cells
        x = box.x - first_column * width - misfit.x
        y = box.y - first_row * height - misfit.y
        columns = range(max(int(x // width), 0), min(math.ceil((x + box.width) / width), column_count))
        rows = range(max(int(y // height), 0), min(math.ceil((y + box.height) / height), row_count))
        return product(rows, columns)

    def _overlay(self, cells: LayerCells) -> None:
        gids, labels = relabel(cells.on_map())
        values = np.zeros(len(gids), self.values.dtype)
        has_value = np.zeros(len(gids), bool)
        for label, gid in enumerate(gids.tolist()):
            if value := self._value_of_gid(cells.layer, gid):
                values[label] = value
                has_value[label] = True
        np.copyto(self.values, values[labels], where=has_value[labels])

    def _value_of_tile(self, tile: MapTile) -> Any:
        """The tile's property. A class of that name counts as a property that is true."""
        return tile.properties.get(self._name, True if tile.kind == self._name else None)

    def _value_of_gid(self, layer: MapLayer, gid: int) -> Any:
        """A tile that has no value of its own takes its layer's."""
        tile = self._tiles.get(gid)
        if tile is None:
            return None
        value = self._value_of_tile(tile)
        return layer.properties.get(self._name) if value is None else value


def _storage_for(types: set[type]) -> tuple[type, Any]:
    """The narrowest dtype that holds values of these types, and the value for a cell that has none."""
    if types <= {bool, int, float}:
        dtype = next(widest for widest in (float, int, bool) if widest in types)
        return dtype, dtype()
    return object, "" if types == {str} else None
