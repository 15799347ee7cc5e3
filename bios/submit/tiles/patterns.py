"""A cell's art as a VRAM tile: oriented where the map cannot do it, with its holes made drawable."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bios.scene.atlas import Atlas
from bios.scene.layers import TileCell
from bios.scene.palette import Palette
from vconsole.hardware.api import HardwareLimitError, Profile

PaletteUse = tuple[Palette, int | None]
"""A palette, and an index that its slot makes transparent."""


class Look(NamedTuple):
    """8x8 indices. Mirror images share a `family`, and `flips` turns the family into this one."""

    pixels: bytes
    family: bytes
    flips: int
    has_holes: bool
    draws_zero: bool


@lru_cache(2048)  # Changing text keeps bringing the same tiles, each time in a new atlas.
def _look_of(drawn: bytes, transparent: frozenset[int], colors: int, hole: int, flips: bool) -> Look | None:
    holes = bytes(index for index in set(drawn) if index >= colors or index in transparent)
    if not drawn.translate(None, holes):
        return None
    pixels = drawn.translate(bytes.maketrans(holes, bytes([hole]) * len(holes)))
    mirrors = [pixels]
    if flips:
        flipped = np.frombuffer(pixels, np.uint64)[::-1].tobytes()
        mirrors += [flipped[::-1], flipped, pixels[::-1]]
    family = min(mirrors)
    return Look(pixels, family, mirrors.index(family), bool(holes), 0 in drawn and 0 not in holes)


class Looks:
    """Cuts and remembers the looks of each atlas, for as long as the atlas lives."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._known: WeakKeyDictionary[Atlas, dict[tuple[int, ...], Look | None]] = WeakKeyDictionary()

    def of(self, cell: TileCell, hole: int = 0) -> Look | None:
        """The look of a cell that has art, with every hole as index `hole`. None if it is all holes."""
        assert cell.atlas is not None and cell.palette is not None
        key = (cell.tile, cell.rotation, bool(cell.flip_x), bool(cell.flip_y), len(cell.palette), hole)
        known = self._known.get(cell.atlas) or self._known.setdefault(cell.atlas, {})
        if key not in known:
            known[key] = self._cut(cell.atlas, *key)
        return known[key]

    def _cut(
        self, atlas: Atlas, tile: int, turn: int, flip_x: int, flip_y: int, colors: int, hole: int
    ) -> Look | None:
        row, column = divmod(tile, atlas.width // 8)
        art = atlas.indices[8 * row : 8 * row + 8, 8 * column : 8 * column + 8]
        if not art.size:
            return None
        if turn or flip_x or flip_y:
            art = np.rot90(art, -turn)[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
        return _look_of(
            art.tobytes(), atlas.transparent.indices, colors, hole, self._profile.map_format.flips
        )

    def with_solid_zero(self, cell: TileCell, owner: str) -> tuple[Look | None, PaletteUse]:
        """The look for a layer that draws colour 0, where a hole needs a transparent colour in the slot."""
        assert cell.atlas is not None and cell.palette is not None
        palette, size, look = cell.palette, self._profile.palette_size, self.of(cell)
        if len(palette) < size:
            return self.of(cell, size - 1) if look and look.has_holes else look, (palette, None)
        hole = next((index for index in cell.atlas.transparent if index < size), None)
        if hole is None and look and look.has_holes:
            unused = (index for index in range(1, size) if index not in look.pixels)
            hole = next(unused, None) if look.draws_zero else 0
            if hole is None:
                raise HardwareLimitError(
                    f"{owner}: tile {cell.tile} has {size} colours and holes too, and a "
                    f"{self._profile.label} tile has {size} indices in all. "
                    "Drop a colour, or set EXPANDED = True in the cartridge."
                )
        return self.of(cell, hole or 0) if look and look.has_holes else look, (palette, hole)
