"""Group a map's layers into planes, and find the metatile of each block of a plane.

A plane is one hardware layer. It holds several of the map's layers if those have to be flattened.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from bios.assets.fit_errors import ArtLocation, profile_label
from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.labels import combine_labels, relabel
from bios.assets.maps.layer_tiles import LayerTiles
from bios.assets.maps.metatiles import MAX_METATILES, BlockTiles, MetatileTable
from bios.files.limits import MAX_CELLS, check_limit
from bios.files.reading import AssetError
from vconsole.hardware.api import BlendMode, Profile

# How many cells of 8x8 pixels all the planes of a map may have.
MAX_PLANE_CELLS = 2 * MAX_CELLS


class MapPlane:
    """A grid of `rows` by `columns` blocks, whose top-left is at the map pixel (`x`, `y`)."""

    def __init__(self, data: MapData, layers: list[MapLayer], profile: Profile, table: MetatileTable) -> None:
        self._data = data
        self._table = table
        self.side = table.side
        screen = profile.width, profile.height
        bottom = layers[0]
        bake_opacity = len(layers) > 1
        self.layers = [LayerTiles(data, layer, screen, bake_opacity) for layer in layers]
        if not bake_opacity and bottom.opacity < 1 and self.layers[0].has_overhang:
            # An editor fades each tile by itself, so where tiles overlap, one shows through another.
            bake_opacity = True
            self.layers = [LayerTiles(data, bottom, screen, bake_opacity)]
        self.name = "+".join(layer.name for layer in layers)
        self.alpha = 1.0 if bake_opacity else bottom.opacity
        self.blend = bottom.blend
        self.parallax = bottom.parallax
        self._shift_x = data.parallax_shift(0, self.parallax[0], profile.width)
        self._shift_y = data.parallax_shift(1, self.parallax[1], profile.height)
        # The grid of blocks follows the lowest tile layer, so that its tiles are not cut up.
        anchor = next((tiles for tiles in self.layers if tiles.layer.gids is not None), self.layers[0])
        areas = [tiles.area() for tiles in self.layers]
        self.x = anchor.x + (min(area.x for area in areas) - anchor.x) // self.side * self.side
        self.y = anchor.y + (min(area.y for area in areas) - anchor.y) // self.side * self.side
        self.columns = math.ceil((max(area.x + area.width for area in areas) - self.x) / self.side)
        self.rows = math.ceil((max(area.y + area.height for area in areas) - self.y) / self.side)
        self.blocks = np.zeros((0, 0), np.int32)  # `paint` fills this with each block's metatile.

    def scroll(self, x: float, y: float) -> tuple[float, float]:
        """The layer's scroll for a camera at a map pixel."""
        return x * self.parallax[0] + self._shift_x - self.x, y * self.parallax[1] + self._shift_y - self.y

    def paint(self) -> None:
        """Fill `blocks`. Labels tell which blocks are alike, so that only one of each kind is painted."""
        xs = self.x + self.side * np.arange(self.columns)
        ys = self.y + self.side * np.arange(self.rows)
        labels = None
        for tiles in self.layers:
            labels = combine_labels(labels, tiles.block_labels(xs, ys, self.side))
        assert labels is not None
        kinds, labels = relabel(labels)
        check_limit(self._data.path, len(kinds), MAX_METATILES, "different squares")
        # The last write to an element wins, so writing backwards finds the first block of each kind.
        examples = np.zeros(len(kinds), np.int64)
        examples[labels.ravel()[::-1]] = np.arange(labels.size)[::-1]
        contents = [
            self._tiles_on(block % self.columns, block // self.columns) for block in examples.tolist()
        ]
        self.blocks = np.array(self._table.add_all(contents), np.int32)[labels]

    def repaint(self, tiles: LayerTiles, column: int, row: int) -> dict[tuple[int, int], int]:
        """After a layer's cell has changed: the metatile for the (column, row) of each block near it."""
        area = tiles.area(column, row, (1, 1))
        x, y = area.x - self.x, area.y - self.y
        columns = range(max(x // self.side, 0), min((x + area.width - 1) // self.side + 1, self.columns))
        rows = range(max(y // self.side, 0), min((y + area.height - 1) // self.side + 1, self.rows))
        return {(c, r): self._table.add(self._tiles_on(c, r)) for r in rows for c in columns}

    def locate(self, column: int, row: int, named: bool = True) -> ArtLocation:
        """Where a block is in the map. Its name, which is slow to make, lists the tiles that paint it."""
        side = self.side
        x, y = self.x + column * side, self.y + row * side
        if not named:
            return ArtLocation(x, y, side, side, "")
        sources = []
        for tiles in self.layers:
            for cell_column, cell_row in tiles.cells_near(x, y, side):
                if tiles.layer.image is not None:
                    sources.append(f"the picture of layer {tiles.layer.name!r}")
                elif tile := self._data.tiles.get(tiles.gids.item(cell_row, cell_column)):
                    sources.append(f"tile {tile.id} of {tile.tileset!r} in layer {tiles.layer.name!r}")
        listed = ", ".join(list(dict.fromkeys(sources))[:6])
        if len(self.layers) > 1:
            listed += ", flattened"
        noun = "block" if side > 8 else "tile"
        return ArtLocation(x, y, side, side, f"the {side}x{side} {noun} ({listed})")

    def _tiles_on(self, column: int, row: int) -> BlockTiles:
        x, y = self.x + column * self.side, self.y + row * self.side
        return tuple(tile for tiles in self.layers for tile in tiles.tiles_on(x, y, self.side))


def build_planes(
    data: MapData, profile: Profile, max_planes: int | None = None, hide: Sequence[str] = ()
) -> tuple[list[MapPlane], MetatileTable]:
    drawn = [
        layer
        for layer in data.layers
        if layer.visible and not layer.holds_objects and not any(map(layer.is_named, hide))
    ]
    table = MetatileTable(data.path, 8 * profile.map_format.palette_block)
    groups = _group_layers(data, drawn, profile, max_planes)
    planes = [MapPlane(data, layers, profile, table) for layers in groups]
    cells = sum(plane.rows * plane.columns for plane in planes) * (table.side // 8) ** 2
    check_limit(data.path, cells, MAX_PLANE_CELLS, "cells of 8x8 pixels to draw")
    for plane in planes:
        plane.paint()
    return planes, table


def _group_layers(
    data: MapData, layers: list[MapLayer], profile: Profile, max_planes: int | None
) -> list[list[MapLayer]]:
    limit = min(max_planes or profile.tile_layers, profile.tile_layers)
    groups = _flatten(layers, limit)
    if len(groups) > limit:
        # An empty layer is kept for the game to fill, but only if there is room for it.
        groups = _flatten([layer for layer in layers if layer.gids is None or layer.gids.any()], limit)
    if len(groups) <= limit:
        return groups
    listed = "; ".join(map(_describe_group, groups))
    if limit < profile.tile_layers:
        allowed = f"layers={max_planes} allows {limit}"
    else:
        allowed = f"the {profile_label(profile)} has {limit}"
    cause = f"it needs {len(groups)} tile layers that scroll or blend apart ({listed}), and {allowed}"
    remedy = "give neighbours the same parallax, or leave some out with hide=[...], or set EXPANDED = True"
    raise AssetError(data.path, cause, remedy)


def _flatten(layers: list[MapLayer], limit: int) -> list[list[MapLayer]]:
    """Merge no more layers than the limit demands. The bottom ones go first, to spare a foreground."""
    groups: list[list[MapLayer]] = []
    excess = len(layers) - limit
    for layer in layers:
        if excess > 0 and groups and _can_merge(groups[-1][-1], layer):
            groups[-1].append(layer)
            excess -= 1
        else:
            groups.append([layer])
    return groups


def _can_merge(below: MapLayer, above: MapLayer) -> bool:
    return below.parallax == above.parallax and below.blend == above.blend == BlendMode.NORMAL


def _describe_group(group: list[MapLayer]) -> str:
    names = " + ".join(repr(layer.name) for layer in group)
    parallax_x, parallax_y = group[0].parallax
    text = f"{names} at parallax {parallax_x:g}, {parallax_y:g}"
    if group[0].blend != BlendMode.NORMAL:
        text += f" blended by {group[0].blend.name}"
    return text
