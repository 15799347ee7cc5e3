"""Reads the cells that a piece needs from the game's map, and finds their art."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.video.atlas import Atlas
from bios.video.layers import TileCell, TileLayer
from bios.video.palette import Palette
from bios.video.tile_looks import Look, Looks, PaletteUse
from bios.video.tile_view import Cells


class Content(NamedTuple):
    """A snapshot of some cells: the distinct values, and which of them each cell has."""

    cells: Cells
    snapshot: object
    values: list[Any]
    which: NDArray[np.intp]
    meanings: list[Any]
    """The layer's atlas and palette, then what its tileset makes of each value."""
    arts: list[tuple[Look, PaletteUse] | None]
    solid_zero: bool


def _read(tiles: Any, cells: Cells, whole: bool) -> NDArray[Any] | list[Any]:
    if isinstance(tiles, np.ndarray):
        found: NDArray[Any] = (tiles if whole else tiles[cells.rows, cells.columns]).ravel()
        return found if found.dtype.kind in "biu" else list(found.tolist())
    values: list[Any] = []
    if whole:
        for row in tiles:
            values.extend(row)
    elif cells.rows.ndim == 1:
        values = [
            tiles[row][column]
            for row, column in zip(cells.rows.tolist(), cells.columns.tolist(), strict=True)
        ]
    else:
        columns = cells.columns.ravel().tolist()
        for row in cells.rows.ravel().tolist():
            values.extend(map(tiles[row].__getitem__, columns))
    return values


def _meanings(layer: TileLayer, values: list[Any]) -> list[Any]:
    meanings: list[Any] = [layer.atlas, layer.palette]
    if layer.tileset is None:
        return meanings
    for value in values:
        if (
            value is None
            or isinstance(value, TileCell)
            or (isinstance(value, int | np.integer) and value < 0)
        ):
            meanings.append(value)
            continue
        try:
            meanings.append(layer.tileset[value])
        except (LookupError, TypeError):
            raise ValueError(
                f"layer {layer.key!r}: its tiles hold {value!r}, which its tileset lacks"
            ) from None
    return meanings


def _complete(value: Any, layer: TileLayer) -> TileCell | None:
    """A cell with its atlas and palette filled in, or None if it draws nothing."""
    if value is None:
        return None
    try:
        cell = value if isinstance(value, TileCell) else TileCell(value)
        tile = operator.index(cell.tile)
    except TypeError:
        raise ValueError(
            f"layer {layer.key!r}: a cell is a whole tile number, a TileCell or None, not {value!r}"
        ) from None
    atlas = layer.atlas if cell.atlas is None else cell.atlas
    palette = layer.palette if cell.palette is None else cell.palette
    if not isinstance(atlas, Atlas | None) or not isinstance(palette, Palette | None):
        raise TypeError(f"layer {layer.key!r}: its atlas and palette must come from `video`, in that order")
    if tile < 0 or atlas is None or palette is None:
        return None
    return TileCell(tile, atlas, palette, cell.flip_x, cell.flip_y, cell.rotation)


def read_content(
    layer: TileLayer, cells: Cells, whole: bool, looks: Looks, before: Content | None
) -> Content:
    """The content of `cells`. If nothing has changed since `before`, that very object."""
    found = _read(layer.tiles, cells, whole)
    snapshot = (found.dtype, found.tobytes()) if isinstance(found, np.ndarray) else found
    if before and before.cells is cells and before.snapshot == snapshot:
        values, which = before.values, before.which
    elif isinstance(found, np.ndarray):
        distinct, which = np.unique(found, return_inverse=True)
        values = distinct.tolist()
    else:
        numbers: dict[Any, int] = {}
        try:
            which = np.array([numbers.setdefault(value, len(numbers)) for value in found], np.intp)
        except TypeError:
            raise ValueError(
                f"layer {layer.key!r}: tiles must be [row][column], but its cells are lists"
            ) from None
        values = list(numbers)
    meanings = _meanings(layer, values)
    if before and before.meanings == meanings and before.values == values:
        return (
            before if which is before.which else before._replace(cells=cells, snapshot=snapshot, which=which)
        )
    complete = [_complete(value, layer) for value in (values if layer.tileset is None else meanings[2:])]
    uses: list[tuple[Look | None, Any]] = [
        (looks.of(cell), (cell.palette, None)) if cell else (None, None) for cell in complete
    ]
    if solid := any(look and look.draws_zero for look, _ in uses):
        uses = [
            looks.with_solid_zero(cell, f"layer {layer.key!r}") if cell else (None, None) for cell in complete
        ]
    arts = [(look, palette) if look else None for look, palette in uses]
    return Content(cells, snapshot, values, which, meanings, arts, solid)
