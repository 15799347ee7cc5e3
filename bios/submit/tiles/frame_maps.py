"""Reads the 8x8 cells of a layer whose map holds frames of art, as `Art.tilemap` makes."""

from __future__ import annotations

import sys
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import round_up
from bios.scene.atlas import Atlas
from bios.scene.layers import FrameTable, TileCell, TileLayer
from bios.submit.tiles.bitmaps import cells_showing
from bios.submit.tiles.cells import CellSelection

_warned_of: WeakSet[Atlas] = WeakSet()


def read_frame_map(layer: TileLayer, table: FrameTable, cells: CellSelection) -> NDArray[Any] | list[Any]:
    """Each cell's tile number, or its `TileCell` if the frames are not whole cells."""
    width, height = table.size
    rows, columns = (axis.ravel() for axis in np.broadcast_arrays(cells.rows, cells.columns))
    if table.holes is None:
        frame_rows, rows = np.divmod(rows, height // 8)
        frame_columns, columns = np.divmod(columns, width // 8)
        return np.asarray(table.parts[_frames_at(layer, table, frame_rows, frame_columns), rows, columns])
    # Frames straddle the cells, so each cell is put together pixel by pixel.
    frame_rows, y = np.divmod(8 * rows[:, None, None] + np.arange(8)[:, None], height)
    frame_columns, x = np.divmod(8 * columns[:, None, None] + np.arange(8), width)
    return cells_showing(table.parts[_frames_at(layer, table, frame_rows, frame_columns), y, x], table.holes)


def _frames_at(
    layer: TileLayer, table: FrameTable, rows: NDArray[Any], columns: NDArray[Any]
) -> NDArray[Any]:
    """The frames at some places in the map. An empty place, or one just past an edge, gives -1."""
    if not rows.size:
        return rows
    top = int(rows.min())
    left = int(columns.min())
    bottom = int(rows.max()) + 1
    right = int(columns.max()) + 1
    if isinstance(layer.tiles, np.ndarray) and layer.tiles.dtype != object:
        part = layer.tiles[top:bottom, left:right]
    else:
        lists = [row[left:right] for row in layer.tiles[top:bottom]]
        part = np.array([[-1 if frame is None else frame for frame in row] for row in lists])
    count = len(table.parts) - 1
    if part.dtype.kind not in "biu":
        raise ValueError(f"layer {layer.key!r}: its map must hold frame numbers, or None or -1 for nothing")
    if part.max() >= count:
        raise ValueError(f"layer {layer.key!r}: its art has frames 0 to {count - 1}, not {part.max()}")
    frames = np.full((bottom - top, right - left), -1)
    frames[: part.shape[0], : part.shape[1]] = part
    return np.asarray(np.maximum(frames, -1)[rows - top, columns - left])


def warn_of_frame_numbers(layer: TileLayer, values: list[Any], meanings: list[Any]) -> None:
    """Say so, once, if a map of 8x8 tiles seems to hold the numbers of larger frames instead."""
    atlas = next((cell.atlas for cell in meanings if isinstance(cell, TileCell)), layer.atlas)
    if layer.frame_table or not isinstance(atlas, Atlas) or not atlas._frame_size or atlas in _warned_of:
        return
    width, height = map(round_up, atlas._frame_size)
    frame_count = (atlas.width // width) * (atlas.height // height)
    numbers = {value for value in values if type(value) is int and value >= 0}
    if not numbers or max(numbers) >= frame_count or frame_count == 1:
        return
    # A map that really holds the tiles of a frame has a tile's neighbours in the sheet too.
    neighbours = [1] * (width > 8) + [atlas.width // 8] * (height > 8)
    if not any(all(number + step in numbers for step in neighbours) for number in numbers):
        _warned_of.add(atlas)
        print(
            f"vconsole: layer {layer.key!r} counts 8x8 tiles, but {atlas.name} has frames of "
            f"{width}x{height}, so it shows only pieces. For a map of frame numbers, use art.tilemap(rows).",
            file=sys.stderr,
        )
