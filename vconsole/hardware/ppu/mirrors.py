"""Decoded copies of a record's memories. Moving to another record decodes only the pages that differ."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.passes import MapSource
from vconsole.hardware.profiles.map_formats import (
    CELL_EMPTY,
    CELL_FLIP_X,
    CELL_FLIP_Y,
    CELL_PRIORITY,
    CELL_TILE,
    Cells,
)
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.record.maps import map_offsets, read_map
from vconsole.hardware.record.pages import COLOR, Pages, changed_pages

_MAPS_KEPT = 64
_SMALLEST_PAGE_BYTES = 256

Colors = NDArray[np.uint32]
PaletteRows = NDArray[np.int32]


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

    def load(self, pages: Pages) -> None:
        """Take on a snapshot of VRAM. Arrays of tiles are brought up to date in place."""
        if pages is self._pages:
            return
        page_bytes = len(pages[0])
        changed = changed_pages(self._pages or (bytes(page_bytes),) * len(pages), pages)
        self._pages = pages
        if not changed:
            return
        self._maps = {source: kept for source, kept in self._maps.items() if kept.pages.isdisjoint(changed)}
        data = np.frombuffer(b"".join([pages[index] for index in changed]), np.uint8)
        self._memory.reshape(-1, page_bytes)[changed] = data.reshape(-1, page_bytes)
        for tile_format, tiles in self._tiles.items():
            if tiles.base is not self._memory:
                tiles.reshape(len(pages), -1)[changed] = tile_format.decode(data).reshape(len(changed), -1)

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
            cells = _resolve(read_map(self._profile, self._memory, source.base, source.shape), source)
            has_priority = bool((cells & CELL_PRIORITY).any())
            decoded = self._maps[source] = DecodedMap(cells, has_priority, self._pages_of(source))
        return decoded

    def _pages_of(self, source: MapSource) -> frozenset[int]:
        offsets = map_offsets(self._profile, source.base, source.shape)
        step = _SMALLEST_PAGE_BYTES
        samples = np.concatenate([offsets[::step], offsets[step - 1 :: step]])
        return frozenset((samples // len(self._pages[0])).tolist())


def _resolve(cells: Cells, source: MapSource) -> Cells:
    """Apply the layer's registers to its stored cells, so that the kernels need not know them."""
    top = source.top % len(cells)
    cells = cells[top : top + source.rows] if source.rows else cells[top:]
    if source.blank >= 0:
        cells = cells | (cells & CELL_TILE == source.blank) * np.uint32(CELL_EMPTY)
    if not (source.big_cells or source.signed_tiles or source.first_tile):
        return np.ascontiguousarray(cells)
    if source.big_cells:
        cells = cells.repeat(2, 0).repeat(2, 1)
    tiles: NDArray[Any] = cells + (source.first_tile & CELL_TILE)
    if source.signed_tiles:
        tiles += np.uint32(256) * (cells & 128 == 0)
    if source.big_cells:
        lower_half, right_half = np.indices(cells.shape) & 1 != 0
        tiles += right_half ^ (cells & CELL_FLIP_X != 0)
        tiles += (lower_half ^ (cells & CELL_FLIP_Y != 0)) * np.uint32(16)
    renumbered: Cells = cells & ~np.uint32(CELL_TILE) | tiles & CELL_TILE
    return renumbered


class PaletteMirror:
    """Palette RAM as the kernels take it: rows of 256 pixels, those past a palette's end being holes."""

    def __init__(self, profile: Profile) -> None:
        self._size = profile.palette_size
        self._pages: Pages = (b"",) * profile.palette_count
        self._colors = np.zeros((profile.palette_count, 256), np.uint32)
        self._rows = np.arange(profile.palette_count, dtype=np.int32)[None]

    def _pixels(self, pages: list[bytes]) -> Colors:
        return np.frombuffer(b"".join(pages), COLOR)["pixel"].reshape(-1, self._size)

    def table(self, record: FrameRecord) -> tuple[Colors, PaletteRows]:
        """The colours, and each palette's row in them: once, or by line if palettes change mid-frame."""
        pages = record.latches[0].palettes
        if pages is self._pages and len(record.latches) == 1:
            return self._colors, self._rows
        if changed := changed_pages(self._pages, pages):
            self._colors = self._colors.copy()
            self._colors[changed, : self._size] = self._pixels([pages[index] for index in changed])
        self._pages = pages
        rows = self._rows
        later_palettes: list[bytes] = []
        for latch in record.latches[1:]:
            for palette in changed_pages(pages, latch.palettes):
                if rows is self._rows:
                    rows = rows.repeat(record.profile.height, axis=0)
                rows[latch.line :, palette] = len(pages) + len(later_palettes)
                later_palettes.append(latch.palettes[palette])
            pages = latch.palettes
        if not later_palettes:
            return self._colors, rows
        colors = np.vstack([self._colors, np.zeros((len(later_palettes), 256), np.uint32)])
        colors[len(pages) :, : self._size] = self._pixels(later_palettes)
        return colors, rows

    def regrouped(self, colors: Colors, rows: PaletteRows, bits: int) -> tuple[Colors, PaletteRows]:
        """The same for tiles of another depth, which read palette RAM in runs of `2 ** bits` colours."""
        starts_a_version = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
        versions = rows[starts_a_version]
        version_on_line = starts_a_version.cumsum() - 1
        runs = colors[versions][..., : self._size].reshape(len(versions), -1, 1 << bits)[:, :256]
        table = np.zeros((*runs.shape[:2], 256), np.uint32)
        table[..., : 1 << bits] = runs
        first_rows = version_on_line.reshape(-1, 1) * runs.shape[1]
        return table.reshape(-1, 256), (first_rows + np.arange(runs.shape[1])).astype(np.int32)
