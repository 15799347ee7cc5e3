"""Where the pixels of an OAM entry's art lie. The *quad* is the art as it is shown, turned and flipped."""

from __future__ import annotations

from typing import Any

import numpy as np

from vconsole.hardware.record.orientation import Coordinate, Orientation

TILE_ORDERS = ("rows", "columns", "grid")
"""How a sprite's tiles follow one another in VRAM. The kernels take an index into this."""
WRAPS = 4
"""Added to such an index, it makes tile numbers wrap at the end of VRAM and within their 16x16 grid."""

_GRID_COLUMNS = 16


def orientation_of(entry: np.void) -> Orientation:
    """How an entry's art is turned and flipped."""
    return Orientation.of(int(entry["turn"]), entry["flip_x"], entry["flip_y"])


def quad_size(entry: np.void) -> tuple[int, int]:
    """The width and height that an entry is drawn at, in whole tiles."""
    return int(entry["width"]) & ~7, int(entry["height"]) & ~7


def art_size(entry: np.void) -> tuple[int, int]:
    """The width and height of an entry's art, before it is turned."""
    width, height = quad_size(entry)
    return (height, width) if orientation_of(entry).transpose else (width, height)


def art_point(entry: np.void, u: Coordinate, v: Coordinate) -> tuple[Coordinate, Coordinate]:
    """The pixel of the art that pixel (u, v) of the quad shows."""
    return orientation_of(entry).to_art(u, v, *quad_size(entry))


def tile_steps(entry: np.void, tile_order: str) -> tuple[int, int]:
    """What the tile number gains for each tile across, and each tile down, the art of a VRAM sprite."""
    width, height = art_size(entry)
    if tile_order == "columns":
        return height // 8, 1
    return 1, _GRID_COLUMNS if tile_order == "grid" else width // 8


def tile_at(entry: np.void, x: Any, y: Any, tile_order: int, tile_count: int) -> Any:
    """The VRAM tile that holds pixel (x, y) of an entry's art. They may be arrays."""
    order = TILE_ORDERS[tile_order & ~WRAPS]
    first = int(entry["tile"])
    if tile_order & WRAPS and order == "grid":
        row = (first // _GRID_COLUMNS + (y >> 3)) % _GRID_COLUMNS
        column = (first + (x >> 3)) % _GRID_COLUMNS
        return (np.int64(first & ~255) + row * _GRID_COLUMNS + column) % tile_count
    across, down = tile_steps(entry, order)
    tile = first + (x >> 3) * across + (y >> 3) * down
    return tile % tile_count if tile_order & WRAPS else tile
