"""Tile properties as arrays over a map, for collision and the like."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.assets.maps.stamps import relabel
from bios.assets.tiled.reader import MapLayer, TiledMap
from bios.assets.tiled.tilesets import MapTile


class PropertyGrid:
    """`values[row, column]` is the topmost value there that is not false, zero or empty."""

    def __init__(self, tiled: TiledMap, layers: list[MapLayer], name: str, default: Any) -> None:
        self._tilesets, self._layers, self._name = tiled.tilesets, layers, name
        described = list(tiled.tilesets.described())
        known = [value for tile in described if (value := self._of_tile(tile)) is not None]
        known += [layer.properties[name] for layer in tiled.layers if layer.properties.get(name) is not None]
        if not known and default is None:
            names = {key for tile in described for key in tile.properties}
            listed = ", ".join(map(repr, sorted((names | {tile.kind for tile in described}) - {""})))
            raise KeyError(
                f"no tile of {tiled.path.name} has the property or class {name!r} "
                f"(there are: {listed or 'none'}); set it in the tileset, or pass default="
            )
        types = {type(value) for value in known} | ({type(default)} - {type(None)})
        number = next((kind for kind in (float, int, bool) if kind in types), bool)
        numeric = types <= {bool, int, float}
        self._default = (
            default if default is not None else number() if numeric else "" if types == {str} else None
        )
        self.values: NDArray[Any] = np.empty(
            (tiled.cells.height, tiled.cells.width), number if numeric else object
        )
        self.values.fill(self._default)
        for layer in layers:
            assert layer.gids is not None
            gids, places = relabel(layer.gids)
            table, present = np.zeros(len(gids), self.values.dtype), np.zeros(len(gids), bool)
            for place, gid in enumerate(gids.tolist()):
                if value := self._of_gid(layer, gid):
                    table[place], present[place] = value, True
            np.copyto(self.values, table[places], where=present[places])

    def refresh(self, column: int, row: int) -> None:
        layers = reversed(self._layers)
        found = (
            self._of_gid(layer, layer.gids.item(row, column)) for layer in layers if layer.gids is not None
        )
        self.values[row, column] = next(filter(None, found), self._default)

    def _of_tile(self, tile: MapTile) -> Any:
        return tile.properties.get(self._name, tile.kind == self._name or None)

    def _of_gid(self, layer: MapLayer, gid: int) -> Any:
        if (tile := self._tilesets.get(gid)) is None:
            return None
        value = self._of_tile(tile)
        return layer.properties.get(self._name) if value is None else value
