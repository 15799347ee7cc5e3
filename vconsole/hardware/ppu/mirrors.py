"""Decoded copies of a record's memories. Moving to another record decodes only the pages that differ."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.plan import MapSource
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
from vconsole.hardware.record.maps import read_map
from vconsole.hardware.record.pages import COLOR, Pages, changed_pages

_MAPS_KEPT = 64


class VramMirror:
    """Tiles as indices and maps as cell words. What it returns is good until the next `show`."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._memory = np.zeros(profile.vram_bytes, np.uint8)
        self._pages: Pages = ()
        self._tiles: dict[int, NDArray[np.uint8]] = {}
        self._maps: dict[MapSource, tuple[Cells, bool, frozenset[int]]] = {}

    def show(self, pages: Pages) -> None:
        """Take on a snapshot of VRAM."""
        if pages is self._pages:
            return
        size = len(pages[0])
        changed = changed_pages(self._pages or (bytes(size),) * len(pages), pages)
        self._pages = pages
        self._maps = {source: kept for source, kept in self._maps.items() if kept[2].isdisjoint(changed)}
        data = np.frombuffer(b"".join([pages[index] for index in changed]), np.uint8)
        self._memory.reshape(-1, size)[changed] = data.reshape(-1, size)
        for tile_format in self._profile.tile_formats:
            tiles = self._tiles.get(tile_format.bits)
            if changed and tiles is not None and tiles.base is not self._memory:
                tiles.reshape(len(pages), -1)[changed] = tile_format.decode(data).reshape(len(changed), -1)

    def tiles(self, tile_format: TileFormat) -> NDArray[np.uint8]:
        """All of VRAM read as tiles of one format."""
        if (tiles := self._tiles.get(tile_format.bits)) is None:
            ready = tile_format == TileFormat(8, "packed")
            tiles = self._memory.reshape(-1, 8, 8)[:65536] if ready else tile_format.decode(self._memory)
            self._tiles[tile_format.bits] = tiles
        return tiles

    def cells(self, source: MapSource) -> tuple[Cells, bool]:
        """A layer's 8x8 cells, with tiles counted from the start of VRAM, and whether any has priority."""
        if (kept := self._maps.get(source)) is None:
            cells = _resolve(read_map(self._profile, self._memory, source.base, source.shape), source)
            offsets = self._profile.map_format.offsets(*source.shape[::-1])
            ends = (np.concatenate([offsets[::256], offsets[255::256]]) + source.base) % len(self._memory)
            pages = frozenset((ends // len(self._pages[0])).tolist())
            if len(self._maps) >= _MAPS_KEPT:
                self._maps.clear()
            kept = self._maps[source] = cells, bool((cells & CELL_PRIORITY).any()), pages
        return kept[0], kept[1]


def _resolve(cells: Cells, source: MapSource) -> Cells:
    top = source.top % len(cells)
    cells = cells[top : top + source.rows] if source.rows else cells[top:]
    if source.blank >= 0:
        cells = cells | (cells & CELL_TILE == source.blank) * np.uint32(CELL_EMPTY)
    if source.big_cells or source.signed_tiles or source.tile_base:
        steps: NDArray[Any] = np.uint32(256) * (cells & 128 == 0) * source.signed_tiles
        if source.big_cells:
            cells, steps = cells.repeat(2, 0).repeat(2, 1), steps.repeat(2, 0).repeat(2, 1)
            down, across = np.indices(cells.shape) & 1 != 0
            steps += (across ^ (cells & CELL_FLIP_X != 0)) + (down ^ (cells & CELL_FLIP_Y != 0)) * np.uint32(
                16
            )
        cells = cells & ~np.uint32(CELL_TILE) | cells + steps + (source.tile_base & CELL_TILE) & CELL_TILE
    return np.ascontiguousarray(cells)


class PaletteMirror:
    """Palette RAM as the kernels take it: rows of 256 pixels, those past a palette's end being holes."""

    def __init__(self, profile: Profile) -> None:
        self._size = profile.palette_size
        self._pages: Pages = (b"",) * profile.palette_count
        self._colors = np.zeros((profile.palette_count, 256), np.uint32)
        self._rows = np.arange(profile.palette_count, dtype=np.int32)[None]

    def _pixels(self, pages: list[bytes]) -> NDArray[np.uint32]:
        return np.frombuffer(b"".join(pages), COLOR)["pixel"].reshape(-1, self._size)

    def table(self, record: FrameRecord) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
        """The colours, and each palette's row in them: once, or by line if palettes change mid-frame."""
        pages = record.latches[0].palettes
        if pages is self._pages and len(record.latches) == 1:
            return self._colors, self._rows
        if changed := changed_pages(self._pages, pages):
            self._colors = self._colors.copy()
            self._colors[changed, : self._size] = self._pixels([pages[index] for index in changed])
        self._pages = pages
        rows = self._rows
        later: list[bytes] = []
        for latch in record.latches[1:]:
            for palette in changed_pages(pages, latch.palettes):
                if rows is self._rows:
                    rows = rows.repeat(record.profile.height, axis=0)
                rows[latch.line :, palette] = len(pages) + len(later)
                later.append(latch.palettes[palette])
            pages = latch.palettes
        if not later:
            return self._colors, rows
        colors = np.vstack([self._colors, np.zeros((len(later), 256), np.uint32)])
        colors[len(pages) :, : self._size] = self._pixels(later)
        return colors, rows

    def regrouped(
        self, colors: NDArray[np.uint32], rows: NDArray[np.int32], bits: int
    ) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
        """The same for tiles of another depth, which read palette RAM in runs of `2 ** bits` colours."""
        starts = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
        versions, version_on_line = rows[starts], starts.cumsum() - 1
        runs = colors[versions][..., : self._size].reshape(len(versions), -1, 1 << bits)[:, :256]
        table = np.zeros((*runs.shape[:2], 256), np.uint32)
        table[..., : 1 << bits] = runs
        first_rows = version_on_line.reshape(-1, 1) * runs.shape[1]
        return table.reshape(-1, 256), (first_rows + np.arange(runs.shape[1])).astype(np.int32)
