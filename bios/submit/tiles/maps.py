"""Streams a frame's tile layers into the hardware's maps."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.submit.checks import limit_error
from bios.submit.tiles.content import Art, Content, read_content
from bios.submit.tiles.layout import Piece, Unit
from bios.submit.tiles.patterns import Looks
from bios.submit.tiles.slots import PaletteSlots, TileSlots, blank_tile
from bios.submit.tiles.source import View
from bios.submit.tiles.view import (
    Reach,
    box_cells,
    eased_reach,
    line_cells,
    reach_of,
    spans_of,
    swayed_reach,
    whole_reach,
)
from vconsole.hardware.api import CELL_FLIP_X, CELL_PALETTE_SHIFT, CELL_TILE, HardwareLimitError, Profile

Words = NDArray[np.uint32]
_WHOLE_MAP_CELLS = 4096


class Residency(IntEnum):
    """How much of each layer is kept in VRAM. Less is tried when more does not fit."""

    WHOLE = 0
    """All of a small map, so that a cartridge's own scroll writes find it there."""
    BOTH_VIEWS = 1
    """This frame's view and the last one's, so that the scroll can be eased."""
    VIEW = 2


_WHOLE = Residency.WHOLE


class Stream(NamedTuple):
    """What a piece has in VRAM."""

    shape: tuple[object, ...]
    view: View
    spans: tuple[range, range] | None
    content: Content
    snaps: bool


def stream_key(piece: Piece) -> tuple[str, int]:
    """Names a piece from frame to frame."""
    return piece.source.key, piece.source.bands.index(piece.bands[0])


def stream(
    profile: Profile,
    piece: Piece,
    residency: Residency,
    looks: Looks,
    before: Stream | None,
    shown: View | None,
) -> Stream:
    """Choose the cells that a piece keeps in VRAM, and read them. It eases from the view `shown`."""
    source = piece.source
    height, width = source.shape
    shape = (source.shape, source.layer.wrap, piece.top, piece.rows, piece.columns)
    fits = height <= piece.rows and width <= piece.columns
    reach, snaps = None, False
    if shown and (shown.windowed or source.view.windowed):
        # The window's edges snap, so a tile layer that stands in for it must not slide within them.
        snaps = not profile.has_window and shown.scroll != source.scroll
        shown = None
    everything = range(height), range(width)
    if fits and (source.unbounded or (residency is _WHOLE and height * width <= _WHOLE_MAP_CELLS)):
        spans: tuple[range, range] | None = everything
    elif source.unbounded:
        spans = None
    else:
        reach = reach_of(piece, profile, source.view)
        spans = spans_of(piece, reach)
        if shown and (eased := eased_reach(piece, profile, reach, shown)) != reach:
            both = spans_of(piece, eased)
            snaps = both is None or (both != spans and residency is Residency.VIEW)
            spans = spans if snaps else both
        if source.swayed and residency is not Residency.VIEW:
            held = eased_reach(piece, profile, reach, shown) if shown and not snaps else reach
            spans = spans_of(piece, held.joined(swayed_reach(piece, profile, source.swayed))) or spans
        if spans and before and before.spans and before.shape == shape and residency is not Residency.VIEW:
            # A cell that has just left the view stays until another comes in, which halves the re-reading.
            spans = before.spans if all(map(_barely_holds, before.spans, spans)) else spans
    if spans is not None and before and (before.shape, before.spans) == (shape, spans):
        cells = before.content.cells
    elif spans is not None:
        cells = box_cells(piece, *spans)
    elif not source.unbounded and (sparse := line_cells(piece, profile)):
        cells, snaps = sparse, shown is not None
    else:
        raise _too_large(profile, piece, reach or whole_reach(piece))
    content = read_content(
        source.layer, cells, spans == everything, looks, before.content if before else None
    )
    return tuple.__new__(Stream, (shape, source.view, spans, content, snaps))


def _barely_holds(outer: range, inner: range) -> bool:
    return 0 <= inner.start - outer.start <= 1 and 0 <= outer.stop - inner.stop <= 1


def _too_large(profile: Profile, piece: Piece, reach: Reach) -> HardwareLimitError:
    remedy = "Make the map small enough to fit whole"
    return limit_error(
        profile,
        f"{reach.right - reach.left + 1}x{reach.bottom - reach.top + 1} cells of one map in VRAM at once",
        f"a map of {piece.columns}x{piece.rows} for it",
        [piece.source.owner],
        remedy
        + (", give it a transform_edge" if piece.source.unbounded else ", keep line_scroll's values closer"),
    )


def fill_map(
    profile: Profile,
    unit: Unit,
    streams: Mapping[tuple[str, int], Stream],
    tiles: TileSlots,
    palettes: PaletteSlots,
    before: Words | None,
) -> Words:
    """A hardware layer's cell words. Cells out of view are left as they were, which saves writing them."""
    columns, rows = profile.map_sizes[unit.size]
    blank = blank_tile(profile)
    words = before.copy() if before is not None and before.shape == (rows, columns) else None
    if words is None:
        words = np.zeros((rows, columns), np.uint32)
    for piece in unit.pieces:
        content = streams[stream_key(piece)].content
        table = np.array([_word(art, tiles, palettes) if art else blank for art in content.arts], np.uint32)
        down, across = content.cells.ring_rows + piece.top, content.cells.ring_columns
        placed = table.take(content.which).reshape((len(down), across.size) if down.ndim == 2 else -1)
        if profile.map_format.palette_block > 1:
            places = np.broadcast_arrays(down, across)
            _share_palettes(profile, piece, content, words, (places[0], places[1]), placed)
        else:
            words.put(down * columns + across, placed)
    return words


def _word(art: Art, tiles: TileSlots, palettes: PaletteSlots) -> int:
    look, use = art
    number, stored = tiles[look.family]
    return number | palettes[use] << CELL_PALETTE_SHIFT | (look.flips ^ stored.flips) * CELL_FLIP_X


def _share_palettes(
    profile: Profile,
    piece: Piece,
    content: Content,
    words: Words,
    places: tuple[NDArray[np.intp], NDArray[np.intp]],
    placed: Words,
) -> None:
    """Store cells in a map that has one palette for each block of them."""
    block, drawn = profile.map_format.palette_block, placed != blank_tile(profile)
    down, across, wanted = places[0][drawn], places[1][drawn], placed[drawn] >> CELL_PALETTE_SHIFT
    palettes = words[::block, ::block] >> CELL_PALETTE_SHIFT
    blocks = down // block * palettes.shape[1] + across // block
    palettes.put(blocks, wanted)
    if (clashes := palettes.take(blocks) != wanted).any():
        rows, columns = np.broadcast_arrays(content.cells.rows, content.cells.columns)
        x, y = (int(cells[drawn][clashes][0]) // block * block * 8 for cells in (columns, rows))
        raise limit_error(
            profile,
            f"two palettes in the {8 * block}x{8 * block} block at pixel ({x}, {y}) of a map",
            "one for each such block",
            [piece.source.owner],
            "Give the block's cells the same palette",
        )
    words.put(places[0] * words.shape[1] + places[1], placed)
    words &= CELL_TILE
    words |= (palettes << CELL_PALETTE_SHIFT).repeat(block, 1).repeat(block, 0)
