"""Turn a tile, auto or IntGrid layer into one gid for each cell.

LDtk may stack tiles in a cell, and place them off the grid. All that falls in such a cell, with its IntGrid
value, becomes one new tile.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.assets.ldtk.tiles import LdtkTiles
from bios.assets.maps.tiles import FLIP_X, FLIP_Y, Gids, MapTile, orientation_of_gid
from bios.files.document import DocumentNode
from bios.files.images.aseprite.blend import blend
from bios.files.limits import check_limit, damaged
from bios.geometry.primitives import round_half_up
from vconsole.hardware.api import Rgba

# How many tiles a level may place. One that is larger than its layer's grid counts once for each cell.
MAX_PLACED_TILES = 2**20


class _Piece(NamedTuple):
    """A tile, and where its top-left lies in a cell."""

    gid: int
    x: int = 0
    y: int = 0
    alpha: float = 1.0


class _IntGridValue(NamedTuple):
    layer: str
    number: int
    name: str = ""
    group: str = ""
    color: Rgba | None = None  # This is given where the value is to be drawn as a plain square.


class CellReader:
    def __init__(self, tiles: LdtkTiles) -> None:
        self._tiles = tiles
        self._placed_count = 0

    def read(self, layer: DocumentNode, definition: DocumentNode, in_colors: bool) -> Gids:
        """A layer's gids. With `in_colors`, each IntGrid value is drawn in its colour."""
        side = layer.integer("__gridSize", least=1)
        shape = layer.integer("__cHei", least=1), layer.integer("__cWid", least=1)
        numbers = _int_grid(layer, shape)
        used, labels = np.unique(numbers, return_inverse=True)
        values = _int_grid_values(layer, definition, used.tolist(), in_colors)
        gids = np.zeros(shape, np.uint32)
        for (row, column), pieces in self._pieces_by_cell(layer, definition, side, shape).items():
            gids[row, column] = self._gid_of(tuple(pieces), values.get(numbers.item(row, column)), side)
        # These come last, so that `set_tile` finds a value's name on a tile that has a picture, if any does.
        bare = {number: self._gid_of((), value, side) for number, value in values.items()}
        by_label = np.array([bare.get(number, 0) for number in used.tolist()], np.uint32)
        gids = np.where(gids, gids, by_label[labels].reshape(shape))
        for gid in np.unique(gids[gids > 0]).tolist():
            self._tiles.require(gid, layer.where)
        return gids

    def _pieces_by_cell(
        self, layer: DocumentNode, definition: DocumentNode, side: int, shape: tuple[int, int]
    ) -> dict[tuple[int, int], list[_Piece]]:
        """What falls in each (row, column), from the bottom up."""
        is_by_hand = layer.text("__type") == "Tiles"
        nodes = layer.children("gridTiles" if is_by_hand else "autoLayerTiles", f"{layer.where}, tile")
        if not nodes:
            return {}
        if "__tilesetDefUid" not in layer:
            raise layer.refuse("has tiles, but no tileset", "give it one in LDtk")
        tileset = self._tiles.tileset_of(layer, "__tilesetDefUid")
        self._placed_count += len(nodes) * math.ceil(tileset.side / side) ** 2
        check_limit(layer.path, self._placed_count, MAX_PLACED_TILES, "tiles or more in one level")
        # A tile of another size than the grid is placed by the layer's pivot, and flips about its cell.
        spare = side - tileset.side
        pivot_x = definition.number("tilePivotX", 0) if is_by_hand else 0
        pivot_y = definition.number("tilePivotY", 0) if is_by_hand else 0
        cells: dict[tuple[int, int], list[_Piece]] = {}
        for node in nodes:
            flips = node.integer("f", 0)
            if flips > 3:
                raise node.wrong("f", "a number from 0 to 3")
            gid = tileset.gid_at(node, "src") | (FLIP_X if flips & 1 else 0) | (FLIP_Y if flips & 2 else 0)
            x, y = node.numbers("px", 2)
            left = round_half_up(x + spare * (1 - pivot_x if flips & 1 else pivot_x))
            top = round_half_up(y + spare * (1 - pivot_y if flips & 2 else pivot_y))
            alpha = min(max(node.number("a", 1), 0), 1)
            for row in _cells_under(top, tileset.side, side, shape[0]):
                for column in _cells_under(left, tileset.side, side, shape[1]):
                    piece = _Piece(gid, left - column * side, top - row * side, alpha)
                    cells.setdefault((row, column), []).append(piece)
        return cells

    def _gid_of(self, pieces: tuple[_Piece, ...], value: _IntGridValue | None, side: int) -> int:
        if not value:
            gid = pieces[0].gid
            if pieces == (_Piece(gid),) and len(self._tiles.require(gid, "a layer").pixels) == side:
                return gid
        make = partial(self._combine, pieces, value, side)
        return self._tiles.add((pieces, value, side), make, for_cells=True)

    def _combine(
        self, pieces: tuple[_Piece, ...], value: _IntGridValue | None, side: int, gid: int
    ) -> MapTile:
        """The IntGrid value names the new tile, or else the topmost tile over the middle of the cell does."""
        self._tiles.images.count(side * side * max(len(pieces), 1))
        canvas = np.zeros((side, side, 4), np.uint8)
        if value and value.color:
            canvas[:] = value.color
        kind = ""
        properties: dict[str, Any] = {}
        for piece_gid, x, y, alpha in pieces:
            tile = self._tiles.require(piece_gid, "a layer")
            pixels = orientation_of_gid(piece_gid).apply(tile.pixels)
            part = pixels[max(-y, 0) : side - y, max(-x, 0) : side - x].copy()
            part[..., 3] = part[..., 3] * alpha + 0.5
            target = canvas[max(y, 0) : y + len(pixels), max(x, 0) : x + len(pixels)]
            target[...] = blend(target, part)
            if len(pixels) < side or (x <= side / 2 < x + len(pixels) and y <= side / 2 < y + len(pixels)):
                kind = tile.kind or kind
                properties |= tile.properties
        if not value:
            return MapTile(gid, tile.id, tile.tileset, canvas, kind, properties)
        properties |= {name: True for name in (value.group, value.name) if name} | {value.layer: value.number}
        return MapTile(gid, value.number, value.layer, canvas, value.name or kind, properties)


def _cells_under(start: int, length: int, side: int, count: int) -> range:
    return range(max(start // side, 0), min((start + length - 1) // side + 1, count))


def _int_grid(layer: DocumentNode, shape: tuple[int, int]) -> NDArray[np.int64]:
    """The layer's values. 0 is an empty cell."""
    numbers = np.zeros(shape, np.int64)
    if layer.text("__type") != "IntGrid":
        return numbers
    if "intGridCsv" in layer or "intGrid" not in layer:
        listed = layer.integers("intGridCsv")
        if len(listed) != numbers.size:
            size = f"{shape[1]}x{shape[0]}"
            cause = f"{layer.where} has {len(listed):,} cells where its {size} need {numbers.size:,}"
            raise damaged(layer.path, cause)
        return listed.reshape(shape)
    # Before LDtk 0.8, only the cells in use were listed, and their values counted from 0.
    for cell in layer.children("intGrid", f"{layer.where}, cell"):
        if cell.integer("coordId") >= numbers.size:
            raise cell.wrong("coordId", "within the layer")
        numbers.flat[cell.integer("coordId")] = cell.integer("v", least=-1) + 1
    return numbers


def _int_grid_values(
    layer: DocumentNode, definition: DocumentNode, used: list[int], in_colors: bool
) -> dict[int, _IntGridValue]:
    """Each value that the layer defines or uses."""
    if layer.text("__type") != "IntGrid":
        return {}
    name = layer.text("__identifier")
    groups = {
        group.integer("uid"): group.text("identifier")
        for group in definition.children("intGridValuesGroups", "group of values")
    }
    values = {number: _IntGridValue(name, number) for number in used if number}
    for place, node in enumerate(definition.children("intGridValues", "value"), 1):
        number = node.integer("value", place, least=1)
        group = groups.get(node.integer("groupUid", 0), "")
        color = node.color("color") if in_colors else None
        values[number] = _IntGridValue(name, number, node.text("identifier"), group, color)
    return values
