"""A decoded copy of a record's VRAM. Moving to another record decodes only the pages that differ."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.passes import MapSource
from vconsole.hardware.profiles.map_formats import (
    CELL_EMPTY,
    CELL_FLIP_X,
    CELL_FLIP_Y,
    CELL_PALETTE_SHIFT,
    CELL_PRIORITY,
    CELL_TILE,
    Cells,
    MapFormat,
)
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.maps import map_offsets, read_map
from vconsole.hardware.record.pages import Pages, changed_pages

_CELL_PALETTE = np.uint32(255 << CELL_PALETTE_SHIFT)
_MAPS_KEPT = 64
_SMALLEST_PAGE_BYTES = 256
_BIG_CELL_WRAP = 1024


class DecodedMap(NamedTuple):
    """A layer's map as 8x8 cell words, whose tiles count from the start of VRAM."""

    cells: Cells
    has_priority: bool
    pages: frozenset[int]
    """The pages of VRAM that it was read from."""


class VramMirror:
    """Tiles as indices and maps as cell words. What it returns is valid until the next `load`."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._memory = np.zeros(profile.vram_bytes, np.uint8)
        self._pages: Pages = ()
        self._tiles: dict[TileFormat, NDArray[np.uint8]] = {}
        self._maps: dict[MapSource, DecodedMap] = {}
        self._stored: dict[tuple[int, tuple[int, int], MapFormat | None], Cells] = {}
        """The maps that have been read since VRAM last changed. Several bands may show rows of one."""
        self._pages_of = lru_cache(_MAPS_KEPT)(partial(_pages_of, profile))

    def load(self, pages: Pages) -> None:
        """Take on a snapshot of VRAM. Arrays of tiles are brought up to date in place."""
        if pages is self._pages:
            return
        page_bytes = len(pages[0])
        changed = changed_pages(self._pages or (bytes(page_bytes),) * len(pages), pages)
        self._pages = pages
        if not changed:
            return
        self._stored = {}
        self._maps = {source: kept for source, kept in self._maps.items() if kept.pages.isdisjoint(changed)}
        data = np.frombuffer(b"".join([pages[index] for index in changed]), np.uint8)
        places = np.array(changed)
        self._memory.reshape(-1, page_bytes)[places] = data.reshape(-1, page_bytes)
        for tile_format, tiles in self._tiles.items():
            if tiles.base is not self._memory:
                tiles.reshape(len(pages), -1)[places] = tile_format.decode(data).reshape(len(changed), -1)

    def tiles(self, tile_format: TileFormat) -> NDArray[np.uint8]:
        """All of VRAM read as tiles of one format."""
        if tile_format not in self._tiles:
            if tile_format == TileFormat(8, "packed"):
                # These bytes are indices already, so a view of the memory serves.
                self._tiles[tile_format] = self._memory.reshape(-1, 8, 8)[: CELL_TILE + 1]
            else:
                self._tiles[tile_format] = tile_format.decode(self._memory)
        return self._tiles[tile_format]

    def map(self, source: MapSource) -> DecodedMap:
        """The map that a layer's registers name."""
        decoded = self._maps.get(source)
        if decoded is None:
            if len(self._maps) >= _MAPS_KEPT:
                self._maps.clear()
                self._stored.clear()
            place = source.base, source.shape, source.map_format
            if place not in self._stored:
                self._stored[place] = read_map(self._profile, self._memory, *place)
            cells = _resolve(self._stored[place], source)
            has_priority = bool(np.bitwise_or.reduce(cells, axis=None) & CELL_PRIORITY)
            decoded = self._maps[source] = DecodedMap(cells, has_priority, self._pages_of(source))
        return decoded


def _pages_of(profile: Profile, source: MapSource) -> frozenset[int]:
    offsets = map_offsets(profile, source.base, source.shape, source.map_format)
    step = _SMALLEST_PAGE_BYTES
    samples = np.concatenate([offsets[::step], offsets[step - 1 :: step]])
    return frozenset((samples // profile.vram_page_bytes).tolist())


def _resolve(cells: Cells, source: MapSource) -> Cells:
    """Apply the layer's registers to its stored cells, so that the kernels need not know them."""
    top = source.top % len(cells)
    cells = cells[top : top + source.rows] if source.rows else cells[top:]
    if source.blank >= 0:
        cells = cells | (cells & CELL_TILE == source.blank) * np.uint32(CELL_EMPTY)
    if source.first_palette:
        cells = cells & ~_CELL_PALETTE | cells + (source.first_palette << CELL_PALETTE_SHIFT) & _CELL_PALETTE
    if not (source.big_cells or source.signed_tiles or source.first_tile):
        return np.ascontiguousarray(cells)
    if source.big_cells:
        cells = cells.repeat(2, 0).repeat(2, 1)
    tiles: NDArray[Any] = cells & CELL_TILE
    if source.signed_tiles:
        tiles += np.uint32(256) * (cells & 128 == 0)
    if source.big_cells:
        lower_half, right_half = np.indices(cells.shape) & 1 != 0
        tiles += right_half ^ (cells & CELL_FLIP_X != 0)
        tiles += (lower_half ^ (cells & CELL_FLIP_Y != 0)) * np.uint32(16)
        if source.tile_count:
            tiles = cells & (CELL_TILE & -_BIG_CELL_WRAP) | tiles % _BIG_CELL_WRAP
    tiles += source.first_tile & CELL_TILE
    if source.tile_count:
        tiles %= source.tile_count
    renumbered: Cells = cells & ~np.uint32(CELL_TILE) | tiles & CELL_TILE
    return renumbered
