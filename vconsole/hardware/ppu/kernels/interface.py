"""The data that the kernels work on. `c/kernels.h` lays out the same structures."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint32]
"""[line, column] of pixels whose bytes are R, G, B and straight alpha."""
Cover = NDArray[np.uint8]
"""What the tile layers have left on each pixel, for priority: one of the COVER values."""
Buffer = bytes | memoryview | NDArray[Any]

TIE_BIAS = 2.0**-20
"""Added before a mapped point is floored, so that a point exactly on an edge falls as in real arithmetic."""
FAR = 2.0**30
"""Points this far out are not drawn."""

COVER_NONE, COVER_LOW, COVER_HIGH = range(3)
WRAP_REPEAT, WRAP_CLAMP, WRAP_BLANK = range(3)
EDGE_BLANK, EDGE_STRETCH, EDGE_OPEN = range(3)
TILE_ORDERS = ("rows", "columns", "grid")
NO_HOLE = -1
DIRECT_COLOR = -2

PLACEMENT = np.dtype([("x", "<i8"), ("y", "<i8"), ("matrix", "<f8", 9)])
"""A layer's or plane's scroll and transform: its registers X, Y and M00 to M22, as stored."""

ENTRY = np.dtype(
    [
        ("x", "<i4"),
        ("y", "<i4"),
        ("width", "<u2"),
        ("height", "<u2"),
        ("tile", "<u4"),
        ("source", "<u2"),
        ("palette", "u1"),
        ("enabled", "u1"),
        ("flip_x", "u1"),
        ("flip_y", "u1"),
        ("turn", "u1"),
        ("plane", "u1"),
        ("priority", "u1"),
        ("alpha", "u1"),
        ("blend", "u1"),
        ("unused", "u1"),
        ("effect", "<u4"),
        ("tag", "<i8"),
        ("pivot", "<f4", 2),
        ("origin", "<f4", 2),
        ("transform", "<f8", 9),
    ]
)
"""One OAM entry."""


class Sheet(NamedTuple):
    """A byte per pixel, with one index for all holes or NO_HOLE; or, as DIRECT_COLOR, whole pixels."""

    pixels: bytes
    width: int
    height: int
    hole: int

    @property
    def array(self) -> NDArray[Any]:
        """The pixels as [row, column]."""
        dtype = "<u4" if self.hole == DIRECT_COLOR else "u1"
        return np.frombuffer(self.pixels, dtype).reshape(self.height, self.width)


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
