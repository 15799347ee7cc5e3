"""Reads the cells that a slice holds from the game's map, and finds their art.

A game may edit its map or tileset in place, so the cells are read on every frame and compared with the last
reading. Everything else here runs only when they differ.
"""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.atlas import Atlas, LiveAtlas
from bios.scene.layers import TileCell, TileLayer
from bios.scene.palette import Palette
from bios.submit.palette_slots import PaletteUse
from bios.submit.tiles.bitmaps import cells_by_content
from bios.submit.tiles.cells import CellSelection
from bios.submit.tiles.frame_maps import read_frame_map, warn_of_frame_numbers
from bios.submit.tiles.patterns import PatternCache, TilePattern
from vconsole.hardware.api import plain_data, read_only_data

_MAX_COUNTED = 1 << 14
"""Tile numbers below this are told apart by counting them, which is quicker than sorting."""
_MAX_COPIED = 1 << 14
"""Comparing a tileset with a copy is quicker than looking cells up in it, unless it is longer than this."""


class CellArt(NamedTuple):
    """What one kind of cell needs in VRAM and in palette RAM."""

    pattern: TilePattern
    use: PaletteUse


@plain_data
class _CellKind:
    """What one value of a map draws. It is kept while that value stays in view and means the same."""

    meaning: Any
    """The value itself, or the tileset's entry for it."""
    art: CellArt | None
    solid_art: CellArt | None = None
    """The art for a layer that draws colour 0. It is made when first needed."""


@read_only_data
class _CellValues:
    """A reading of some cells of a map."""

    snapshot: bytes | list[Any]
    dtype: np.dtype[Any] | None
    """The type of the numbers in a snapshot of bytes."""
    distinct: list[Any]
    first_index: int | None
    """If `distinct` holds ascending numbers, where the negative ones end. The rest can index a tileset."""
    which: NDArray[np.intp]
    """For each cell, its value's index in `distinct`."""


@read_only_data
class SliceArt:
    """The art of the distinct values in a slice."""

    atlas: Atlas | None
    palette: Palette | None
    meanings: list[Any]
    kinds: dict[Any, _CellKind]
    by_value: list[CellArt | None]
    """In the order of the distinct values. None draws nothing."""
    solid_zero: bool
    """Whether some tile shows colour 0, so that the hardware layer must draw it."""
    patterns: dict[bytes, TilePattern]
    """One pattern for each `flip_key`."""
    uses: list[PaletteUse]


@read_only_data
class SliceContent:
    """A snapshot of what a slice shows."""

    cells: CellSelection
    values: _CellValues
    art: SliceArt
    tileset: Sequence[Any] | None
    """A copy of the layer's tileset, if it has one that is quick to compare."""


def read_content(
    layer: TileLayer, cells: CellSelection, patterns: PatternCache, before: SliceContent | None
) -> SliceContent:
    """The content of some cells. If nothing has changed since `before`, this returns that very object."""
    values = _read_values(layer, cells, before.values if before else None)
    if before and (before.art.atlas is not layer.atlas or before.art.palette is not layer.palette):
        before = None
    if isinstance(layer.atlas, LiveAtlas) and not patterns.pins_live_tiles:
        meanings = cells_by_content(layer.atlas, values.distinct)
    elif before and values is before.values and _is_copy(before.tileset, layer.tileset):
        meanings = before.art.meanings
    else:
        meanings = values.distinct if layer.tileset is None else _look_up(layer, values)

    if before and (meanings is before.art.meanings or meanings == before.art.meanings):
        if values is before.values and cells is before.cells:
            return before
        art = before.art
    else:
        if before is None:
            warn_of_frame_numbers(layer, values.distinct, meanings)
        art = _find_art(layer, values.distinct, meanings, patterns, before.art.kinds if before else {})
    return SliceContent(cells, values, art, _copy_tileset(layer.tileset))


def _copy_tileset(tileset: Any) -> Sequence[Any] | None:
    if type(tileset) is tuple:
        return tileset
    return tileset.copy() if type(tileset) is list and len(tileset) <= _MAX_COPIED else None


def _is_copy(copy: Sequence[Any] | None, tileset: Any) -> bool:
    return copy is not None and type(tileset) is type(copy) and (tileset is copy or tileset == copy)


def _read_values(layer: TileLayer, cells: CellSelection, before: _CellValues | None) -> _CellValues:
    if layer.frame_table:
        held = read_frame_map(layer, layer.frame_table, cells)
    elif isinstance(layer.tiles, np.ndarray):
        held = layer.tiles[cells.array_index]
    else:
        held = _read_rows(layer.tiles, cells)
    if isinstance(held, list):
        objects = held
    elif held.dtype.kind not in "biu":
        objects = held.ravel().tolist()
    else:
        numbers = held
        snapshot = numbers.tobytes()
        if before and before.snapshot == snapshot and before.dtype == numbers.dtype:
            return before
        distinct, which = _distinct_numbers(numbers.ravel())
        return _CellValues(snapshot, numbers.dtype, distinct, bisect_left(distinct, 0), which)
    if before and before.snapshot == objects:
        return before
    return _distinct_objects(layer, objects)


def _read_rows(tiles: Any, cells: CellSelection) -> list[Any]:
    """Read cells from a map that is a sequence of rows."""
    columns = cells.columns.tolist()
    rows = [tiles[row] for row in cells.rows.ravel().tolist()]
    if cells.spans is None:
        return list(map(operator.getitem, rows, columns))
    column_index = cells.array_index[1]
    is_slice = isinstance(column_index, slice)
    objects: list[Any] = []
    for row in rows:
        # Not every sequence can be sliced.
        if is_slice and isinstance(row, (list, tuple)):
            objects += row[column_index]
        else:
            objects += map(row.__getitem__, columns)
    return objects


def _distinct_numbers(numbers: NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct numbers in ascending order, and each cell's index among them."""
    if len(numbers) and numbers.dtype.kind == "i":
        least = numbers.item(numbers.argmin())
        most = numbers.item(numbers.argmax())
        if least >= -1 and most < _MAX_COUNTED:
            offsets = np.subtract(numbers, least, dtype=np.intp)
            present = np.bincount(offsets).nonzero()[0]
            ranks = np.empty(most - least + 1, np.intp)
            ranks[present] = np.arange(len(present))
            return (present + least).tolist(), ranks.take(offsets)
    distinct, which = np.unique(numbers, return_inverse=True)
    return distinct.tolist(), which


def _distinct_objects(layer: TileLayer, objects: list[Any]) -> _CellValues:
    indices: dict[Any, int] = {}
    try:
        which = np.array([indices.setdefault(value, len(indices)) for value in objects], np.intp)
    except TypeError:
        raise ValueError(
            f"layer {layer.key!r}: tiles must be [row][column], but its cells are lists"
        ) from None
    return _CellValues(objects, None, list(indices), None, which)


def _look_up(layer: TileLayer, values: _CellValues) -> list[Any]:
    """What the layer's tileset makes of each distinct value. Empty cells and `TileCell`s stay as they are."""
    tileset: Any = layer.tileset
    if values.first_index is not None:
        try:
            found = [tileset[number] for number in values.distinct[values.first_index :]]
            return values.distinct[: values.first_index] + found
        except (LookupError, TypeError):
            pass  # The loop below names the value.
    meanings = []
    for value in values.distinct:
        is_negative = isinstance(value, (int, np.integer)) and value < 0
        if is_negative or value is None or isinstance(value, TileCell):
            meanings.append(value)
            continue
        try:
            meanings.append(tileset[value])
        except (LookupError, TypeError):
            raise ValueError(
                f"layer {layer.key!r}: its tiles hold {value!r}, which its tileset lacks"
            ) from None
    return meanings


def _find_art(
    layer: TileLayer,
    values: list[Any],
    meanings: list[Any],
    patterns: PatternCache,
    known: dict[Any, _CellKind],
) -> SliceArt:
    kinds = {}
    solid_zero = False
    for value, meaning in zip(values, meanings, strict=True):
        kind = known.get(value)
        if kind is None or (kind.meaning is not meaning and kind.meaning != meaning):
            kind = _CellKind(meaning, _cell_art(layer, meaning, patterns))
        kinds[value] = kind
        if kind.art and kind.art.pattern.draws_zero:
            solid_zero = True
    if solid_zero:
        by_value = [kind.solid_art or _solid_art(layer, kind, patterns) for kind in kinds.values()]
    else:
        by_value = [kind.art for kind in kinds.values()]
    drawn = list(filter(None, by_value))
    by_flip_key = {art.pattern.flip_key: art.pattern for art in reversed(drawn)}
    uses = list({art.use: None for art in drawn})
    return SliceArt(layer.atlas, layer.palette, meanings, kinds, by_value, solid_zero, by_flip_key, uses)


def _cell_art(layer: TileLayer, meaning: Any, patterns: PatternCache) -> CellArt | None:
    resolved = _resolve(layer, meaning)
    if resolved is None:
        return None
    cell, atlas, palette = resolved
    pattern = patterns.pattern(cell, atlas, palette)
    return CellArt(pattern, PaletteUse(palette)) if pattern else None


def _solid_art(layer: TileLayer, kind: _CellKind, patterns: PatternCache) -> CellArt | None:
    if kind.art and (resolved := _resolve(layer, kind.meaning)):
        kind.solid_art = CellArt(*patterns.with_solid_zero(*resolved, f"layer {layer.key!r}"))
    return kind.solid_art


def _resolve(layer: TileLayer, meaning: Any) -> tuple[TileCell, Atlas, Palette] | None:
    """A cell with the atlas and palette that it is drawn from, or None if it is empty."""
    if meaning is None:
        return None
    cell = meaning if isinstance(meaning, TileCell) else TileCell(meaning)
    try:
        tile = operator.index(cell.tile)
    except TypeError:
        raise ValueError(
            f"layer {layer.key!r}: a cell is a whole tile number, a TileCell or None, not {meaning!r}"
        ) from None
    atlas = layer.atlas if cell.atlas is None else cell.atlas
    palette = layer.palette if cell.palette is None else cell.palette
    if isinstance(atlas, Atlas) and isinstance(palette, Palette):
        return (cell, atlas, palette) if tile >= 0 else None
    if isinstance(atlas, Atlas | None) and isinstance(palette, Palette | None):
        return None
    raise TypeError(f"layer {layer.key!r}: its atlas and palette must come from `video`, in that order")
