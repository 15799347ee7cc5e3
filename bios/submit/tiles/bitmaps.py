"""Looks up the cells of a live atlas, which is what a `Canvas` draws on, by their pixels.

Equal cells then share a tile, so a canvas that is mostly plain fits even the NES.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.scene.atlas import Atlas, LiveAtlas
from bios.scene.layers import TileCell


def cells_by_content(atlas: LiveAtlas, tiles: Sequence[Any]) -> list[Any]:
    """For each tile number, a cell that shows what the atlas now holds there. Other values are kept."""
    drawn = [tile for tile in tiles if type(tile) is int and 0 <= tile < atlas.tile_count]
    cells = dict(zip(drawn, cells_showing(atlas.cut(drawn), atlas.transparent.indices), strict=True))
    return list(map(cells.get, tiles, tiles))


def cells_showing(blocks: NDArray[np.uint8], holes: frozenset[int]) -> list[TileCell]:
    """A cell for each 8x8 block of colour indices. Equal blocks give the same cell."""
    return [_cell_showing(block, holes) for block in blocks.reshape(-1, 64).view("V64").ravel().tolist()]


@lru_cache(maxsize=4096)
def _cell_showing(pixels: bytes, holes: frozenset[int]) -> TileCell:
    return TileCell(0, Atlas(np.frombuffer(pixels, np.uint8).reshape(8, 8), holes))
