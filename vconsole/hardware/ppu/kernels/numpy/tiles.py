"""Tile layers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import (
    EDGE_BLANK,
    EDGE_STRETCH,
    FAINTEST_PIXEL,
    FAR,
    PLACEMENT,
    TIE_BIAS,
    TILE_HIGH,
    WRAP_CLAMP,
    WRAP_REPEAT,
    WRAP_TILE_ZERO,
    Buffer,
    Image,
    LayerStyle,
    Paint,
    PriorityBuffer,
)
from vconsole.hardware.ppu.kernels.numpy.pixels import blend_pixels
from vconsole.hardware.ppu.kernels.numpy.placement import IDENTITY, adjugate
from vconsole.hardware.profiles.map_formats import (
    CELL_EMPTY,
    CELL_FLIP_X,
    CELL_FLIP_Y,
    CELL_PALETTE_SHIFT,
    CELL_PRIORITY,
    CELL_TILE,
    CELL_TRANSPOSE,
    Cells,
)

Array = NDArray[Any]


def _orientations() -> Any:
    """For a cell's flip x, flip y and transpose bits and a pixel of the cell, the tile's pixel."""
    bits, down, across = np.indices((8, 8, 8), np.int32)
    across, down = across ^ (bits & 1) * 7, down ^ (bits >> 1 & 1) * 7
    return np.where(bits & 4, across * 8 + down, down * 8 + across).ravel()


_ORIENTED = _orientations()


class Samples(NamedTuple):
    """For each pixel of a block of the screen: the map pixel, its cell word, colour index and colour."""

    map_x: Array
    map_y: Array
    cell: Array
    color_index: Array
    color: Array
    shown: Array
    has_priority: Array


def _apply_edge(values: Array, size: int, edge: int) -> tuple[Array, Array]:
    inside = np.abs(values) < FAR
    pixels = np.floor(np.where(inside, values, 0)).astype(np.int64)
    if edge == EDGE_BLANK:
        inside &= (pixels >= 0) & (pixels < size)
    return (np.clip(pixels, 0, size - 1) if edge == EDGE_STRETCH else pixels), inside


def _undo_transform(
    x: Array, y: Array, matrices: Array, shape: tuple[int, ...], style: LayerStyle
) -> list[Array]:
    edge = style.edge
    with np.errstate(all="ignore"):
        cofactors, determinant, regular = adjugate(matrices.T[:, :, None])
        inverse = [value / determinant for value in cofactors]
        if style.is_inverse:
            inverse = list(matrices.T[:, :, None])
            regular = np.True_
        u, v, w = (
            inverse[row] * (x + 0.5) + (inverse[row + 1] * (y + 0.5) + inverse[row + 2]) for row in (0, 3, 6)
        )
        x, inside_x = _apply_edge(u / w + TIE_BIAS, shape[1], edge)
        y, inside_y = _apply_edge(v / w + TIE_BIAS, shape[0], edge)
        return [x, y, inside_x & inside_y & (w > 0) & regular]


def _modulo(values: Array, period: int) -> Array:
    return values % period if period & period - 1 else values & period - 1


def _wrap(values: Array, wrap_cells: int, map_cells: int, mode: int) -> tuple[Array, Array | bool]:
    extent = wrap_cells * 8
    inside: Array | bool = True
    if extent and mode == WRAP_REPEAT:
        values = _modulo(values, extent)
    elif extent and mode == WRAP_CLAMP:
        values = np.clip(values, 0, extent - 1)
    elif extent:
        inside = (values >= 0) & (values < extent)
    return _modulo(values, map_cells * 8).astype(np.int32), inside


def _column_scroll(scrolls: Array, x: Array, scroll_x: Array) -> Array:
    """Columns move with the low bits of the scroll. The part column at the left has no scroll of its own."""
    column = x - (-scroll_x & 15)[:, None] >> 4
    chosen = scrolls.astype(np.int32)[np.arange(len(scrolls))[:, None], column % scrolls.shape[1]]
    return np.where(column < 0, 0, chosen)


def sample_tiles(
    shape: tuple[int, ...],
    lines: range,
    columns: range,
    paint: Paint,
    cells: Cells,
    placements: Buffer,
    style: LayerStyle,
    column_scrolls: Array | None = None,
) -> Samples:
    """What a layer has at some lines and columns of a screen of `shape`, before priority and blending."""
    placed = np.frombuffer(placements, PLACEMENT)
    placed = placed if len(placed) == 1 else placed[lines.start : lines.stop]
    x, y = np.arange(columns.start, columns.stop)[None], np.arange(lines.start, lines.stop)[:, None]
    rows = (
        paint.palette_rows if len(paint.palette_rows) == 1 else paint.palette_rows[lines.start : lines.stop]
    )
    if style.mosaic > 1:
        x, y = x - x % style.mosaic, y - y % style.mosaic
    on_screen: Array | bool = True
    scroll_y = placed["y"].astype(np.int32).astype(np.int64)[:, None]
    if column_scrolls is not None:
        scrolls = column_scrolls if len(column_scrolls) == 1 else column_scrolls[lines.start : lines.stop]
        scroll_y = scroll_y + _column_scroll(scrolls, x - style.column_origin, placed["x"])
    if (placed["matrix"] != IDENTITY).any():
        x, y, on_screen = _undo_transform(x, y, placed["matrix"], shape, style)
    x, inside_x = _wrap(
        x + placed["x"].astype(np.int32)[:, None], style.wrap_columns, cells.shape[1], style.wrap
    )
    y, inside_y = _wrap(y + scroll_y, style.wrap_rows, len(cells), style.wrap)

    cell = cells.view(np.int32).take((y >> 3) * cells.shape[1] + (x >> 3))
    if style.wrap == WRAP_TILE_ZERO:
        cell = cell * (inside_x & inside_y)
        inside_x = inside_y = True
    tile = cell & CELL_TILE
    palette = cell >> CELL_PALETTE_SHIFT & 255
    pixel = _ORIENTED.take((cell >> 18 & 7 << 6) | (y & 7) << 3 | x & 7)
    index = paint.tiles.take(tile << 6 | pixel, mode="clip")
    starts = np.repeat(rows[:, :1] << 8, 256, axis=1)  # A palette that does not exist reads palette 0.
    starts[:, : rows.shape[1]] = rows[:, :256] << 8
    if len(rows) > 1:
        palette = palette | np.arange(len(rows), dtype=np.int32)[:, None] << 8
    color = paint.colors.take(starts.take(palette) | index)
    present = (cell & (CELL_EMPTY | CELL_TILE) < min(len(paint.tiles), CELL_EMPTY)) & on_screen
    present &= inside_x & inside_y
    shown = present & (color >= FAINTEST_PIXEL) & (bool(style.solid_zero) or index != 0)
    return Samples(x, y, cell, index, color, shown, present & (cell & CELL_PRIORITY != 0))


def _sample_runs(
    lines: range,
    columns: range,
    paint: Paint,
    cells: Cells,
    placed: Array,
    style: LayerStyle,
    with_priority: bool,
) -> tuple[Array, Any, Any]:
    """The same for an untransformed layer, eight pixels at a time.

    Gives the colours, in which holes are clear, and on request the colour indices and the priorities.
    """
    start = placed["x"].astype(np.int32).astype(np.int64) + columns.start
    y = np.arange(lines.start, lines.stop, dtype=np.int64) + placed["y"].astype(np.int32)
    x = (start & ~7)[:, None] + np.arange(0, len(columns) + 7, 8)
    x, inside_x = _wrap(x, style.wrap_columns, cells.shape[1], style.wrap)
    y, inside_y = _wrap(y[:, None], style.wrap_rows, len(cells), style.wrap)
    cell = cells.view(np.int32).take((y >> 3) * cells.shape[1] + (x >> 3))
    used = int(np.bitwise_or.reduce(cell, axis=None))
    down = y & 7 ^ (cell & CELL_FLIP_Y != 0) * np.int32(7) if used & CELL_FLIP_Y else y & 7
    runs = paint.tiles.reshape(-1).view("<u8").take((cell & CELL_TILE) << 3 | down, mode="clip")
    if used & CELL_TRANSPOSE:
        turned = cell & CELL_TRANSPOSE != 0
        firsts = ((cell & CELL_TILE) << 6 | down)[turned]
        runs[turned] = paint.tiles.take(firsts[:, None] + np.arange(0, 64, 8), mode="clip").view("<u8")[:, 0]
    if used & CELL_FLIP_X:
        runs = np.where(cell & CELL_FLIP_X, runs.byteswap(), runs)

    # A table of just the palettes in use, with holes made clear, and a last row for cells that draw nothing.
    rows = (
        paint.palette_rows if len(paint.palette_rows) == 1 else paint.palette_rows[lines.start : lines.stop]
    )
    palette = cell >> CELL_PALETTE_SHIFT & 255
    palette *= palette < rows.shape[1]
    row = rows.take(palette if len(rows) == 1 else palette + np.arange(0, rows.size, rows.shape[1])[:, None])
    least, most = int(row.min()), int(row.max())
    table = np.zeros((most - least + 2, 256), np.uint32)
    table[:-1] = paint.colors[least : most + 1]
    table[:, 0] *= bool(style.solid_zero)
    drawn = (cell & (CELL_EMPTY | CELL_TILE) < min(len(paint.tiles), CELL_EMPTY)) & inside_x & inside_y
    indices = runs.view(np.uint8)
    places = (np.where(drawn, row - least, len(table) - 1).astype(np.intp) << 8).repeat(8, axis=1)
    places |= indices

    def seen(pixels: Array) -> Array:
        if len(start) == 1:
            return pixels[:, start[0] & 7 :][:, : len(columns)]
        windows: Array = sliding_window_view(pixels, len(columns), axis=1)[np.arange(len(lines)), start & 7]
        return windows

    colors = seen(table.take(places))
    if not with_priority:
        return colors, None, None
    return colors, seen(indices), seen((drawn & (cell & CELL_PRIORITY != 0)).repeat(8, 1))


def draw_tiles(
    image: Image,
    priorities: PriorityBuffer | None,
    first: int,
    end: int,
    paint: Paint,
    cells: Cells,
    placements: Buffer,
    left: int,
    right: int,
    style: LayerStyle,
    column_scrolls: Array | None = None,
) -> None:
    """Draw a layer on lines `first` to `end - 1` and columns `left` to `right - 1`.

    `placements` holds one placement, or one for each line of the image. `column_scrolls` likewise holds one
    row of vertical scrolls for columns of 16 pixels, or a row for each line.
    """
    if first >= end or left >= right or not len(paint.tiles):
        return
    lines = range(first, end)
    columns = range(left, right)
    placed = np.frombuffer(placements, PLACEMENT)
    placed = placed if len(placed) == 1 else placed[first:end]
    clamps = style.wrap == WRAP_CLAMP and style.wrap_columns
    by_pixel = style.mosaic > 1 or column_scrolls is not None or style.wrap == WRAP_TILE_ZERO
    if by_pixel or clamps or (placed["matrix"] != IDENTITY).any():
        samples = sample_tiles(image.shape, lines, columns, paint, cells, placements, style, column_scrolls)
        colors = samples.color * samples.shown
        indices = samples.color_index
        high = samples.has_priority
    else:
        colors, indices, high = _sample_runs(
            lines, columns, paint, cells, placed, style, priorities is not None
        )
    block = image[first:end, left:right]
    if priorities is not None and style.marks_levels:
        priorities[first:end, left:right] = high
    elif priorities is not None:
        marks = priorities[first:end, left:right]
        shown = (colors >= FAINTEST_PIXEL) & (high | (marks != TILE_HIGH))
        np.copyto(marks, (high + np.uint8(1)) * (indices != 0), where=shown)
        colors = colors * shown
    opaque = (colors.view(np.int32) >> 31).view(np.uint32)
    if style.alpha == 255 and not style.blend and (colors ^ opaque).max() < FAINTEST_PIXEL:
        block ^= (block ^ colors) & opaque
    else:
        shown = colors >= FAINTEST_PIXEL
        block[shown] = blend_pixels(block[shown], colors[shown], style.alpha, style.blend)
