"""Cuts a cell's art into a tile for VRAM, turned and flipped, with one index standing for every hole."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bios.geometry.orientation import mirror_images, orientation_of
from bios.scene.atlas import Atlas, LiveAtlas
from bios.scene.layers import TileCell
from bios.scene.palette import Palette
from bios.submit.palette_slots import PaletteUse
from vconsole.hardware.api import CELL_FLIP_X, CELL_FLIP_Y, HardwareLimitError, Orientation, Profile

_FLIPS = (0, CELL_FLIP_X, CELL_FLIP_Y, CELL_FLIP_X | CELL_FLIP_Y)
"""In the order of `mirror_images`."""


class TilePattern(NamedTuple):
    """The 64 colour indices of a tile, row by row."""

    pixels: bytes
    flip_key: bytes
    """The same for all of a tile's mirror images if the map can flip cells, so that VRAM holds just one."""
    flips: int
    """The cell word's flip bits that turn `flip_key` into `pixels`."""
    has_holes: bool
    draws_zero: bool


class _PatternKey(NamedTuple):
    """All that a pattern depends on, besides its atlas."""

    tile: int
    orientation: Orientation
    color_count: int
    hole: int


class _Holes(NamedTuple):
    """The indices that are holes, and the table for `bytes.translate` that gives them all one index."""

    indices: bytes
    table: bytes


@lru_cache(64)
def _holes(transparent: frozenset[int], color_count: int, hole: int) -> _Holes:
    indices = bytes(index for index in range(256) if index >= color_count or index in transparent)
    return _Holes(indices, bytes.maketrans(indices, bytes([hole]) * len(indices)))


def _make_pattern(art: bytes, holes: _Holes, can_flip: bool) -> TilePattern | None:
    visible = art.translate(None, holes.indices)
    if not visible:
        return None
    pixels = art.translate(holes.table)
    images = mirror_images(pixels) if can_flip else [pixels]
    flip_key = min(images)
    return TilePattern(
        pixels, flip_key, _FLIPS[images.index(flip_key)], len(visible) < len(art), 0 in visible
    )


class PatternCache:
    """Cuts the patterns of each atlas, and keeps them for as long as the atlas lives."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.pins_live_tiles = profile.expanded
        """Whether each tile of a live atlas keeps a tile of VRAM to itself."""
        self._by_atlas: WeakKeyDictionary[Atlas, dict[_PatternKey, TilePattern | None]] = WeakKeyDictionary()

    def pattern(self, cell: TileCell, atlas: Atlas, palette: Palette, hole: int = 0) -> TilePattern | None:
        """A cell's pattern, with the index `hole` in every hole. None if it has nothing but holes."""
        orientation = orientation_of(cell.rotation, cell.flip_x, cell.flip_y)
        key = _PatternKey(int(cell.tile), orientation, len(palette.colors), hole)
        known = self._by_atlas.setdefault(atlas, {})
        if key not in known:
            known[key] = self._cut(atlas, key)
        return known[key]

    def _cut(self, atlas: Atlas, key: _PatternKey) -> TilePattern | None:
        row, column = divmod(key.tile, atlas.width // 8)
        art = atlas.indices[8 * row : 8 * row + 8, 8 * column : 8 * column + 8]
        if not art.size:
            return None
        if isinstance(atlas, LiveAtlas):
            # The uploader fills in a pinned tile, so its pattern is only a name.
            name = f"{atlas.serial}:{key.tile}".encode()
            return TilePattern(bytes(64), name, 0, has_holes=False, draws_zero=0 not in atlas.transparent)
        pixels = key.orientation.apply(art).tobytes()
        can_flip = self._profile.map_format.flips
        return _make_pattern(pixels, _holes(atlas.transparent.indices, key.color_count, key.hole), can_flip)

    def with_solid_zero(
        self, cell: TileCell, atlas: Atlas, palette: Palette, owner: str
    ) -> tuple[TilePattern, PaletteUse]:
        """A visible cell's pattern and palette on a layer that draws colour 0.

        Such a layer has no transparent index, so holes take an index whose colour is clear.
        """
        size = self._profile.palette_size
        pattern = self.pattern(cell, atlas, palette)
        assert pattern is not None
        if len(palette) < size:
            # The slot's colours past the end of a short palette are clear already.
            hole: int | None = size - 1
            use = PaletteUse(palette)
        else:
            hole = next((index for index in atlas.transparent if index < size), None)
            if hole is None and pattern.has_holes:
                hole = self._unused_index(pattern, cell, owner)
            use = PaletteUse(palette, hole)
        if hole and pattern.has_holes:
            pattern = self.pattern(cell, atlas, palette, hole)
            assert pattern is not None
        return pattern, use

    def _unused_index(self, pattern: TilePattern, cell: TileCell, owner: str) -> int:
        if not pattern.draws_zero:
            return 0
        size = self._profile.palette_size
        for index in range(1, size):
            if index not in pattern.pixels:
                return index
        raise HardwareLimitError(
            f"{owner}: tile {cell.tile} has {size} colours and holes too, and a "
            f"{self._profile.label} tile has {size} indices in all. "
            "Drop a colour, or set EXPANDED = True in the cartridge."
        )
