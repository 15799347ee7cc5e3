"""Palette RAM: colours in the profile's encoding, each with an alpha beside it."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from vconsole.hardware.memory.paged import PagedMemory
from vconsole.hardware.profiles.colors import Color, ColorFormat, Rgba, pack_pixel, parse_color
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.pages import COLOR
from vconsole.hardware.timing.arbiter import Arbiter

_COLOR = struct.Struct("<II")


def _entry(color_format: ColorFormat, raw: int, alpha: int) -> bytes:
    return _COLOR.pack(pack_pixel(color_format.decode(raw), alpha), raw)


class PaletteRam:
    """`console.palette_ram[palette]` and `[palette, index]`. Sprite palettes follow the tile palettes."""

    def __init__(self, profile: Profile, arbiter: Arbiter) -> None:
        self._profile, self._arbiter = profile, arbiter
        self._encoded = lru_cache(4096)(
            lambda rgba: _entry(profile.color, profile.color.encode(rgba), rgba[3])
        )
        black: bytes = self._encoded((0, 0, 0, 255))
        self.memory = PagedMemory(black * profile.palette_size, profile.palette_count)
        self._colors = self.memory.array.view(COLOR)

    def __len__(self) -> int:
        return self._profile.palette_count

    def __getitem__(self, where: int | tuple[int, int]) -> Any:
        if isinstance(where, tuple):
            return self._rgba(self._number(*where, 1))
        first = self._number(where, 0, 1)
        return tuple(self._rgba(first + index) for index in range(self._profile.palette_size))

    def __setitem__(self, where: int | tuple[int, int], value: Any) -> None:
        if isinstance(where, tuple):
            self.write(where[0], [value], first=where[1])
        else:
            self.write(where, value)

    def _rgba(self, number: int) -> Rgba:
        red, green, blue, alpha = int(self._colors["pixel"][number]).to_bytes(4, "little")
        return red, green, blue, alpha

    def _number(self, palette: int, first: int, count: int) -> int:
        size = self._profile.palette_size
        if not 0 <= palette < len(self) or not 0 <= first <= size - count:
            raise IndexError(
                f"{self._profile.label} palette RAM has palettes 0..{len(self) - 1} of {size} colours: "
                f"it has no colours {first}..{first + count - 1} in palette {palette}"
            )
        return int(palette * size + first)

    def write(self, palette: int, colors: Iterable[Color], *, first: int = 0, timed: bool = True) -> None:
        """Store colours from index `first` on, each as the nearest that the profile has."""
        entries = [self._encoded(parse_color(color)) for color in colors]
        number, size = self._number(palette, first, len(entries)), self._profile.color.size

        def move(start: int, stop: int) -> None:
            self.memory.write((number + start // size) * 8, b"".join(entries[start // size : stop // size]))

        self._arbiter.copy("palette", number * size, len(entries) * size, size, move, timed)

    def read_byte(self, offset: int, *, alpha: bool = False) -> int:
        """A byte of the stored colours, or of the alphas."""
        if alpha:
            return self._rgba(offset)[3]
        color = self._profile.color
        number, byte = divmod(offset, color.size)
        return int(self._colors["raw"][number]).to_bytes(color.size, color.byte_order)[byte]

    def write_byte(self, offset: int, value: int, timed: bool, *, alpha: bool = False) -> None:
        """Store a byte of the colours, or of the alphas."""
        color = self._profile.color
        number, byte = (offset, 0) if alpha else divmod(offset, color.size)

        def move(start: int, stop: int) -> None:
            pixel, raw = _COLOR.unpack_from(self.memory.array.data, number * 8)
            if not alpha:
                shift = 8 * (byte if color.byte_order == "little" else color.size - 1 - byte)
                raw = raw & ~(255 << shift) | value << shift
            self.memory.write(number * 8, _entry(color, raw, value if alpha else pixel >> 24))

        self._arbiter.copy("palette", number * color.size + byte, 1, 1, move, timed)
