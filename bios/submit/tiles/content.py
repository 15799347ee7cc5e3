"""Reads the cells that a piece needs from the game's map, and finds their art."""

from __future__ import annotations

import operator
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.atlas import Atlas
from bios.scene.layers import TileCell, TileLayer
from bios.scene.palette import Palette
from bios.submit.tiles.patterns import Look, Looks, PaletteUse
from bios.submit.tiles.view import Cells

Art = tuple[Look, PaletteUse]
_WHOLE = (int, np.integer)
_COUNTED = 1 << 14
_UNKNOWN = object()


@dataclass(slots=True)
class _Drawn:
    """A cell that draws something. It is kept while its value stays in view."""

    cell: TileCell
    art: Art
    solid_art: Art | None = None
    """For a layer that draws colour 0, once one has asked."""


class Content(NamedTuple):
    """A snapshot of some cells: the distinct values, and which of them each cell has."""

    cells: Cells
    snapshot: object
    values: list[Any]
    which: NDArray[np.intp]
    handles: tuple[Atlas | None, Palette | None]
    tileset: object
    meanings: list[Any]
    """What the layer's tileset makes of each value."""
    drawn: list[_Drawn | None]
    arts: list[Art | None]
    solid_zero: bool
    families: dict[bytes, Look]
    """The first look of each family among `arts`."""
    uses: list[PaletteUse]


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


def _meanings(layer: TileLayer, values: list[Any], ascending: bool) -> list[Any]:
    """What the tileset makes of each value. `ascending` says that they are sorted whole numbers."""
    tileset = layer.tileset
    if tileset is None:
        return values
    if ascending:
        empty = bisect_left(values, 0)
        try:
            return [*values[:empty], *[tileset[value] for value in values[empty:]]]
        except (LookupError, TypeError):
            pass
    meanings = []
    for value in values:
        direct = value is None or isinstance(value, TileCell) or (isinstance(value, _WHOLE) and value < 0)
        try:
            meanings.append(value if direct else tileset[value])
        except (LookupError, TypeError):
            raise ValueError(
                f"layer {layer.key!r}: its tiles hold {value!r}, which its tileset lacks"
            ) from None
    return meanings


def _copied(tileset: Any) -> object:
    """Something equal to a tileset for as long as that does not change. Comparing is quicker than reading."""
    if tileset is None or type(tileset) is tuple:
        return tileset
    return tileset.copy() if type(tileset) is list and len(tileset) <= _COUNTED else _UNKNOWN


def _still_equal(copied: object, tileset: Any) -> bool:
    return copied is tileset or (type(tileset) is list and copied == tileset)


def _distinct(found: NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """As `np.unique`, which sorts; tile numbers mostly lie close enough together to be counted instead."""
    if len(found) and found.dtype.kind == "i" and found.max() < _COUNTED and (least := found.min()) >= -1:
        places = found.astype(np.intp) - int(least)
        present = np.bincount(places).nonzero()[0]
        ranks = np.empty(present[-1] + 1, np.intp)
        ranks[present] = np.arange(len(present))
        return (present + int(least)).tolist(), ranks.take(places)
    distinct, which = np.unique(found, return_inverse=True)
    return distinct.tolist(), which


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
    if tile is cell.tile and atlas is cell.atlas and palette is cell.palette:
        return cell
    return TileCell(tile, atlas, palette, cell.flip_x, cell.flip_y, cell.rotation)


def read_content(
    layer: TileLayer, cells: Cells, whole: bool, looks: Looks, before: Content | None
) -> Content:
    """The content of `cells`. If nothing has changed since `before`, that very object."""
    found = _read(layer.tiles, cells, whole)
    snapshot = (found.dtype, found.tobytes()) if isinstance(found, np.ndarray) else found
    handles = layer.atlas, layer.palette
    if before and before.cells is cells and before.snapshot == snapshot:
        if before.handles == handles and _still_equal(before.tileset, layer.tileset):
            return before
        values, which = before.values, before.which
    elif isinstance(found, np.ndarray):
        values, which = _distinct(found)
    else:
        numbers: dict[Any, int] = {}
        try:
            which = np.array([numbers.setdefault(value, len(numbers)) for value in found], np.intp)
        except TypeError:
            raise ValueError(
                f"layer {layer.key!r}: tiles must be [row][column], but its cells are lists"
            ) from None
        values = list(numbers)
    meanings, tileset = _meanings(layer, values, isinstance(found, np.ndarray)), _copied(layer.tileset)
    known = {}
    if before and before.handles == handles:
        if before.meanings == meanings and before.values == values:
            same = which is before.which
            return (
                before
                if same
                else before._replace(cells=cells, snapshot=snapshot, which=which, tileset=tileset)
            )
        known = dict(zip(before.values, zip(before.meanings, before.drawn, strict=True), strict=True))
    drawn: list[_Drawn | None] = []
    for value, meaning in zip(values, meanings, strict=True):
        if (earlier := known.get(value)) and (earlier[0] is meaning or earlier[0] == meaning):
            drawn.append(earlier[1])
        else:
            cell = _complete(meaning, layer)
            look = cell and looks.of(cell)
            drawn.append(
                _Drawn(cell, (look, (cell.palette, None))) if cell and cell.palette and look else None
            )
    if solid := any(one.art[0].draws_zero for one in drawn if one):
        for one in drawn:
            if one and not one.solid_art:
                look, use = looks.with_solid_zero(one.cell, f"layer {layer.key!r}")
                one.solid_art = (look, use) if look else None
    arts = [(one.solid_art if solid else one.art) if one else None for one in drawn]
    families = {art[0].family: art[0] for art in reversed(arts) if art}
    used = list({art[1]: None for art in arts if art})
    return Content(
        cells, snapshot, values, which, handles, tileset, meanings, drawn, arts, solid, families, used
    )
