"""Palette RAM: colours in the profile's encoding, each with an alpha beside it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from vconsole.hardware.profiles.colors import ChannelColors, Color, ColorFormat, Rgba, parse_color
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.video_state import PALETTE_ENTRY, VideoState, palette_entry

_ENCODED_COLORS_KEPT = 4096


@cache
def _channel_words(color_format: ColorFormat) -> list[dict[int, int]]:
    """If a format stores its channels apart: for each, the bits that every level puts in a colour's entry."""
    if not isinstance(color_format, ChannelColors):
        return []
    raws = [color_format.encode((level, level, level)) for level in range(256)]
    masks = [len(color_format.levels) - 1 << shift for shift in color_format.shifts]
    words = {raw & mask: palette_entry(color_format, raw & mask, 255) for raw in set(raws) for mask in masks}
    return [
        {level: int.from_bytes(words[raw & mask], "little") for level, raw in enumerate(raws)}
        for mask in masks
    ]


class PaletteRam:
    """`console.palette_ram[palette]` and `[palette, index]`. Sprite palettes follow the tile palettes."""

    def __init__(self, profile: Profile, state: VideoState, arbiter: Arbiter) -> None:
        self._profile = profile
        self._format = color_format = profile.color
        self._palette_count = profile.palette_count
        self._memory = state.palettes
        self._state = state
        self._arbiter = arbiter

        @lru_cache(_ENCODED_COLORS_KEPT)
        def nearest_entry(rgba: Rgba) -> bytes:
            return palette_entry(color_format, color_format.encode(rgba), alpha=rgba[3])

        self._nearest_entry = nearest_entry

    @cached_property
    def _channel_words(self) -> list[dict[int, int]]:
        return _channel_words(self._format)

    def __len__(self) -> int:
        return self._palette_count

    def __getitem__(self, where: int | tuple[int, int]) -> Any:
        if isinstance(where, tuple):
            palette, index = where
            return self._rgba(self._color_number(palette, index, count=1))
        first = self._color_number(where, 0, count=1)
        return tuple(self._rgba(first + index) for index in range(self._profile.palette_size))

    def __setitem__(self, where: int | tuple[int, int], value: Any) -> None:
        if isinstance(where, tuple):
            palette, index = where
            if self._state.translator:  # A port adapter may copy this colour to the backdrop.
                self.write(palette, [value], first=index)
            else:
                entry = self._word_of(value)
                self._arbiter.write_color(
                    self._color_number(palette, index, 1), entry, self._format.size, self._memory
                )
        else:
            self.write(where, value)

    def write(
        self, palette: int, colors: Iterable[Color | int], *, first: int = 0, timed: bool = True
    ) -> None:
        """Store colours from index `first` on, each as the nearest that the profile has.

        A whole number is a colour in the machine's own encoding, such as 0x21 on the NES.
        """
        entries = [self.entry_of(color) for color in colors]
        first_number = self._color_number(palette, first, len(entries))
        size = self._format.size

        def store(start: int, stop: int) -> None:
            burst = b"".join(entries[start // size : stop // size])
            self._memory.write((first_number + start // size) * PALETTE_ENTRY.size, burst)

        self._arbiter.copy("palette", first_number * size, len(entries) * size, size, store, timed)

    def entry_of(self, color: Color | int) -> bytes:
        """Internal: a colour as palette RAM stores it."""
        if not isinstance(color, int | np.integer):
            return self._nearest_entry(parse_color(color))
        if not 0 <= color < 256**self._format.size:
            largest = 256**self._format.size - 1
            raise ValueError(f"a {self._profile.label} colour number is 0..{largest:#x}, not {color:#x}")
        return palette_entry(self._format, int(color), alpha=255)

    def _word_of(self, color: Any) -> int:
        """`entry_of` as a number. A handler may give a new colour on every line, so no cache is used."""
        if self._channel_words and type(color) is tuple and len(color) == 3:
            reds, greens, blues = self._channel_words
            try:
                return reds[color[0]] | greens[color[1]] | blues[color[2]]
            except (KeyError, TypeError):
                pass
        return int.from_bytes(self.entry_of(color), "little")

    def number_of(self, palette: int, index: int) -> int:
        """Internal: a colour's place, counted from the start of palette RAM."""
        return self._color_number(palette, index, count=1)

    def read_byte(self, offset: int) -> int:
        """A byte of the colours, as the profile encodes them."""
        number, byte = divmod(offset, self._format.size)
        raw, _ = self._raw_and_alpha(number)
        return raw.to_bytes(self._format.size, self._format.byte_order)[byte]

    def write_byte(self, offset: int, value: int, timed: bool) -> None:
        """Store a byte of the colours, as the profile encodes them."""
        number, byte = divmod(offset, self._format.size)
        shift = 8 * (byte if self._format.byte_order == "little" else self._format.size - 1 - byte)

        def store(start: int, stop: int) -> None:
            raw, alpha = self._raw_and_alpha(number)
            self._store_color(number, raw & ~(0xFF << shift) | value << shift, alpha)

        self._arbiter.copy("palette", offset, 1, 1, store, timed)

    def read_alpha(self, number: int) -> int:
        """The opacity of a colour, counted from the start of palette RAM."""
        _, alpha = self._raw_and_alpha(number)
        return alpha

    def write_alpha(self, number: int, alpha: int, timed: bool) -> None:
        """Set the opacity of a colour, counted from the start of palette RAM."""

        def store(start: int, stop: int) -> None:
            raw, _ = self._raw_and_alpha(number)
            self._store_color(number, raw, alpha)

        self._arbiter.copy("palette", number * self._format.size, 1, 1, store, timed)

    def _color_number(self, palette: int, first: int, count: int) -> int:
        """The number in palette RAM of a palette's colour `first`. The `count` from there must all fit."""
        size = self._profile.palette_size
        if not 0 <= palette < self._palette_count or not 0 <= first <= size - count:
            raise IndexError(
                f"{self._profile.label} palette RAM has palettes 0..{len(self) - 1} of {size} colours: "
                f"it has no colours {first}..{first + count - 1} in palette {palette}"
            )
        return int(palette * size + first)

    def _rgba(self, number: int) -> Rgba:
        pixel, _ = PALETTE_ENTRY.unpack_from(self._memory.array.data, number * PALETTE_ENTRY.size)
        red, green, blue, alpha = pixel.to_bytes(4, "little")
        return red, green, blue, alpha

    def _raw_and_alpha(self, number: int) -> tuple[int, int]:
        pixel, raw = PALETTE_ENTRY.unpack_from(self._memory.array.data, number * PALETTE_ENTRY.size)
        return raw, pixel >> 24

    def _store_color(self, number: int, raw: int, alpha: int) -> None:
        self._memory.write(number * PALETTE_ENTRY.size, palette_entry(self._format, raw, alpha))
