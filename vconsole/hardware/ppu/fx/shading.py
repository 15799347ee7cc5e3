"""Sprites' art after their programs, kept between frames so that equal sprites are shaded once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.entries import ArtFields
from vconsole.hardware.ppu.fx.program import PixelProgram, Shaded
from vconsole.hardware.ppu.kernels.interface import Image
from vconsole.hardware.record.pages import Pages
from vconsole.hardware.record.sheet import DIRECT_COLOR, Sheet

_KEPT_BYTES = 8 << 20
_BOOKKEEPING_BYTES = 2000


class ArtKey(NamedTuple):
    """All that a sprite's coloured quad depends on."""

    memory: Pages | Sheet | None
    colors: bytes
    fields: ArtFields


def sheet_of(pixels: Image) -> Sheet:
    """An image as the sprite kernel reads it, padded to whole cells."""
    height, width = pixels.shape
    padded = np.zeros((height + 7 & ~7, width + 7 & ~7), np.uint32)
    padded[:height, :width] = pixels
    return Sheet(padded.tobytes(), padded.shape[1], padded.shape[0], DIRECT_COLOR)


class ShadedArt:
    """One piece of art under one program. A lens leaves its art as it is, to serve as its shape."""

    def __init__(self, art: Image, program: PixelProgram) -> None:
        self.art = art
        self.shaded = Shaded(art, PixelBox.of(art)) if program.is_lens else program.shade(art)
        pixels, box, halos = self.shaded
        if pixels.shape != box.shape:
            raise ValueError(f"{program!r} shaded pixels of shape {pixels.shape} for {box}")
        self.halos = [halo._replace(light=np.ascontiguousarray(halo.light, np.int32)) for halo in halos]
        self.size_bytes = 3 * pixels.nbytes + sum(halo.light.nbytes for halo in halos)

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(self.shaded.pixels)


class ShadingCache:
    """It only saves time, and is emptied when it grows too large."""

    def __init__(self) -> None:
        self._art: dict[ArtKey, Image] = {}
        self._shaded: dict[tuple[ArtKey, Callable[[Image], Shaded]], ShadedArt] = {}
        self._size_bytes = 0

    def shade(self, key: ArtKey, program: PixelProgram, read_art: Callable[[], Image]) -> ShadedArt:
        """`read_art` is called if the art is not known yet."""
        # The bound method stands for the program, since a program need not be hashable.
        shading = key, program.shade
        if program.cacheable and (known := self._shaded.get(shading)):
            return known
        art = self._art.get(key)
        if art is None:
            art = read_art()
            art.flags.writeable = False
            self._make_room(art.nbytes)
            self._art[key] = art
        shaded = ShadedArt(art, program)
        if program.cacheable:
            self._make_room(shaded.size_bytes)
            self._shaded[shading] = shaded
        return shaded

    def _make_room(self, size_bytes: int) -> None:
        size_bytes += _BOOKKEEPING_BYTES
        if self._size_bytes + size_bytes > _KEPT_BYTES:
            self._art.clear()
            self._shaded.clear()
            self._size_bytes = 0
        self._size_bytes += size_bytes
