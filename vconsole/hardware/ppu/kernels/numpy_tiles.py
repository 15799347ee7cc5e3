"""Tile layers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...map_formats import CELL_EMPTY, CELL_PALETTE_SHIFT, CELL_PRIORITY, CELL_TILE, Cells
from .interface import (
    COVER_HIGH,
    EDGE_BLANK,
    EDGE_STRETCH,
    FAR,
    PLACEMENT,
    TIE_BIAS,
    WRAP_CLAMP,
    WRAP_REPEAT,
    Buffer,
    Cover,
    Image,
    LayerStyle,
    Paint,
)
from .numpy_pixels import blend_pixels
from .numpy_placement import IDENTITY, adjugate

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


def _land(values: Array, size: int, edge: int) -> tuple[Array, Array]:
    inside = np.abs(values) < FAR
    pixels = np.floor(np.where(inside, values, 0)).astype(np.int64)
    if edge == EDGE_BLANK:
        inside &= (pixels >= 0) & (pixels < size)
    return (np.clip(pixels, 0, size - 1) if edge == EDGE_STRETCH else pixels), inside


def _undo_transform(x: Array, y: Array, matrices: Array, shape: tuple[int, ...], edge: int) -> list[Array]:
    with np.errstate(all="ignore"):
        cofactors, determinant, regular = adjugate(matrices.T[:, :, None])
        inverse = [value / determinant for value in cofactors]
        u, v, w = (
            inverse[row] * (x + 0.5) + (inverse[row + 1] * (y + 0.5) + inverse[row + 2]) for row in (0, 3, 6)
        )
        x, inside_x = _land(u / w + TIE_BIAS, shape[1], edge)
        y, inside_y = _land(v / w + TIE_BIAS, shape[0], edge)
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


def sample_tiles(
    shape: tuple[int, ...],
    lines: range,
    columns: range,
    paint: Paint,
    cells: Cells,
    placements: Buffer,
    style: LayerStyle,
) -> Samples:
    """What a layer has at some lines and columns of a screen of `shape`, before priority and blending."""
    placed = np.frombuffer(placements, PLACEMENT)
    placed = placed if len(placed) == 1 else placed[lines.start : lines.stop]
    x, y = np.arange(columns.start, columns.stop)[None], np.arange(lines.start, lines.stop)[:, None]
    rows = paint.rows if len(paint.rows) == 1 else paint.rows[lines.start : lines.stop]
    if style.mosaic > 1:
        x, y = x - x % style.mosaic, y - y % style.mosaic
    landed: Array | bool = True
    if (placed["matrix"] != IDENTITY).any():
        x, y, landed = _undo_transform(x, y, placed["matrix"], shape, style.edge)
    x, inside_x = _wrap(
        x + placed["x"].astype(np.int32)[:, None], style.wrap_columns, cells.shape[1], style.wrap
    )
    y, inside_y = _wrap(y + placed["y"].astype(np.int32)[:, None], style.wrap_rows, len(cells), style.wrap)

    cell = cells.view(np.int32).take((y >> 3) * cells.shape[1] + (x >> 3))
    tile, palette = cell & CELL_TILE, cell >> CELL_PALETTE_SHIFT & 255
    pixel = _ORIENTED.take((cell >> 18 & 7 << 6) | (y & 7) << 3 | x & 7)
    index = paint.tiles.take(tile << 6 | pixel, mode="clip")
    starts = np.repeat(rows[:, :1] << 8, 256, axis=1)  # A palette that does not exist reads palette 0.
    starts[:, : rows.shape[1]] = rows[:, :256] << 8
    if len(rows) > 1:
        palette = palette | np.arange(len(rows), dtype=np.int32)[:, None] << 8
    color = paint.colors.take(starts.take(palette) | index)
    shown = (cell & (CELL_EMPTY | CELL_TILE) < min(len(paint.tiles), CELL_EMPTY)) & (color >= 1 << 24)
    for condition in (landed, inside_x, inside_y, bool(style.solid_zero) or index != 0):
        if condition is not True:
            shown &= condition
    return Samples(x, y, cell, index, color, shown)


def draw_tiles(
    image: Image,
    cover: Cover | None,
    first: int,
    last: int,
    paint: Paint,
    cells: Cells,
    placements: Buffer,
    left: int,
    right: int,
    style: LayerStyle,
) -> None:
    """Draw a layer on lines `first` to `last - 1` and columns `left` to `right - 1`.

    `placements` holds one placement, or one for each line of the image.
    """
    if first >= last or left >= right or not len(paint.tiles):
        return
    samples = sample_tiles(
        image.shape, range(first, last), range(left, right), paint, cells, placements, style
    )
    shown, block = samples.shown, image[first:last, left:right]
    if cover is not None:
        marks, high = cover[first:last, left:right], samples.cell & CELL_PRIORITY != 0
        shown &= high | (marks != COVER_HIGH)
        np.copyto(marks, (high + np.uint8(1)) * (samples.color_index != 0), where=shown)
    if style.alpha == 255 and not style.blend and not (shown & (samples.color < 255 << 24)).any():
        np.copyto(block, samples.color, where=shown)
    else:
        block[shown] = blend_pixels(block[shown], samples.color[shown], style.alpha, style.blend)
