"""The data that the kernels work on. `c/kernels.h` lays out the same structures."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint32]
"""[line, column] of pixels whose bytes are R, G, B and straight alpha."""
PriorityBuffer = NDArray[np.uint8]
"""What the tile layers have left on each pixel, for priority: one of the COVER values."""
Buffer = bytes | memoryview | NDArray[Any]

TIE_BIAS = 2.0**-20
"""Added before a mapped point is floored, so that a point exactly on an edge falls as in real arithmetic."""
FAR = 2.0**30
"""Points this far out are not drawn."""

TILE_NONE, TILE_LOW, TILE_HIGH = range(3)
WRAP_REPEAT, WRAP_CLAMP, WRAP_BLANK = range(3)
EDGE_BLANK, EDGE_STRETCH, EDGE_OPEN = range(3)
TILE_ORDERS = ("rows", "columns", "grid")

PLACEMENT = np.dtype([("x", "<i8"), ("y", "<i8"), ("matrix", "<f8", 9)])
"""A layer's or plane's scroll and transform: its registers X, Y and M00 to M22, as stored."""


class Paint(NamedTuple):
    """VRAM's tiles as (n, 8, 8) indices; colours in rows of 256; each palette's row, once or per line."""

    tiles: NDArray[np.uint8]
    colors: NDArray[np.uint32]
    rows: NDArray[np.int32]


class LayerStyle(NamedTuple):
    """How a tile layer is drawn."""

    solid_zero: int
    wrap: int
    edge: int
    wrap_columns: int
    wrap_rows: int
    mosaic: int
    alpha: int
    blend: int


class PlaneStyle(NamedTuple):
    """Which entries are drawn, and how."""

    number: int
    alpha: int
    first_palette: int
    palettes: int
    tile_order: int


class LineLimits(NamedTuple):
    """What one line has room for."""

    sprites: int
    pixels: int
    counts_off_side: int
    drops_earlier: int


BatchArrays = tuple[NDArray[Any], ...]
"""By element: x and y (float64), tile (int64), flip_x (bool), alpha (float64) and generation (int64)."""
