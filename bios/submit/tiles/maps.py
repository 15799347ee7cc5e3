"""Turns a slice's content into the cell words of a hardware map."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bios.submit.checks import limit_error
from bios.submit.palette_slots import PaletteUse
from bios.submit.tiles.slots import TileSlots, blank_tile
from bios.submit.tiles.streaming import MapStream
from vconsole.hardware.api import CELL_PALETTE_SHIFT, CELL_TILE, HardwareLimitError, Profile

MapWords = NDArray[np.uint32]
"""A hardware map's cell words, [row, column]."""


def fill_slice(
    profile: Profile,
    words: MapWords,
    stream: MapStream,
    tiles: TileSlots,
    palette_slots: Mapping[PaletteUse, int],
) -> None:
    """Put a slice's cells into `words`. Cells out of view are left as they were, which saves writing them."""
    content = stream.content
    blank = blank_tile(profile)
    word_of_value = []
    for art in content.art.by_value:
        if art is None:
            word_of_value.append(blank)
            continue
        pattern, use = art
        number, stored = tiles[pattern.flip_key]
        word_of_value.append(number | palette_slots[use] << CELL_PALETTE_SHIFT | pattern.flips ^ stored.flips)
    cell_words = np.array(word_of_value, np.uint32).take(content.values.which)
    if profile.map_format.palette_block > 1:
        _fill_by_block(profile, words, stream, cell_words)
    else:
        words.put(content.cells.places, cell_words)


@cache
def _block_numbers(rows: int, columns: int, block: int) -> NDArray[np.intp]:
    """For each cell of a map, the number of the palette block that it lies in."""
    return np.arange(rows)[:, None] // block * (columns // block) + np.arange(columns) // block


def _fill_by_block(profile: Profile, words: MapWords, stream: MapStream, cell_words: MapWords) -> None:
    """Fill a map that has one palette for each square block of cells, as the NES has."""
    block = profile.map_format.palette_block
    block_numbers = _block_numbers(len(words), words.shape[1], block)
    places = stream.content.cells.places
    drawn = (cell_words != blank_tile(profile)).nonzero()[0]
    blocks = block_numbers.take(places.take(drawn))
    wanted = cell_words.take(drawn) >> CELL_PALETTE_SHIFT
    palettes = words[::block, ::block] >> CELL_PALETTE_SHIFT
    palettes.put(blocks, wanted)
    clashes = (palettes.take(blocks) != wanted).nonzero()[0]
    if len(clashes):
        raise _palette_clash(profile, stream, int(drawn[clashes[0]]))
    words.put(places, cell_words)
    words &= CELL_TILE
    words |= (palettes << CELL_PALETTE_SHIFT).take(block_numbers)


def _palette_clash(profile: Profile, stream: MapStream, cell: int) -> HardwareLimitError:
    side = 8 * profile.map_format.palette_block
    rows, columns = np.broadcast_arrays(stream.content.cells.rows, stream.content.cells.columns)
    x = columns.item(cell) * 8 // side * side
    y = rows.item(cell) * 8 // side * side
    return limit_error(
        profile,
        f"two palettes in the {side}x{side} block at pixel ({x}, {y}) of a map",
        "one for each such block",
        [stream.part.geometry.owner],
        "Give the block's cells the same palette",
    )
