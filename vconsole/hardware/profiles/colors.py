"""Colour encodings: how a profile stores a colour, and the RGB that it shows."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Rgb = tuple[int, int, int]
Rgba = tuple[int, int, int, int]
Color = str | Sequence[int]

_HEX = re.compile(r"#[0-9a-fA-F]{6}")


def parse_color(color: Color) -> Rgba:
    """Turn (r, g, b), (r, g, b, a) or "#rrggbb" into four plain integers."""
    if isinstance(color, str):
        if _HEX.fullmatch(color):
            red, green, blue = bytes.fromhex(color[1:])
            return (red, green, blue, 255)
    else:
        try:
            given = list(color)
            whole = [int(channel) for channel in given]
        except (TypeError, ValueError, OverflowError):
            pass
        else:
            if len(whole) in (3, 4) and whole == given and min(whole) >= 0 and max(whole) <= 255:
                return (whole[0], whole[1], whole[2], whole[3] if len(whole) == 4 else 255)
    raise ValueError(
        f'{color!r} is not a colour: write (r, g, b) or (r, g, b, a) in whole numbers 0..255, or "#rrggbb"'
    )


def pack_pixel(rgb: Rgb, alpha: int = 255) -> int:
    """The PPU's pixel: the bytes R, G, B, A read as one little-endian word."""
    return rgb[0] | rgb[1] << 8 | rgb[2] << 16 | alpha << 24


@dataclass(frozen=True)
class ColorFormat(ABC):
    """A colour encoding of `size` bytes. A new profile can borrow one, such as `SNES.color`."""

    name: str
    size: int
    byte_order: Literal["little", "big"]

    @abstractmethod
    def encode(self, color: Color) -> int:
        """The raw value of the nearest colour that the format has."""

    @abstractmethod
    def decode(self, raw: int) -> Rgb:
        """The RGB that a raw value shows. Unused bits are ignored."""

    @abstractmethod
    def quantize(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Move each RGB triple of an array to the nearest colour that the format has."""

    @property
    def channel_levels(self) -> tuple[int, ...]:
        """Internal: the values that one channel can show, which are the steps of colour math."""
        return tuple(range(256))

    def shadow_and_highlight(self) -> tuple[Sequence[int], Sequence[int]]:
        """Internal: each of `channel_levels` in shadow, and in highlight."""
        shadowed = [level // 2 for level in self.channel_levels]
        return shadowed, [128 + level for level in shadowed]

    def grey(self, raw: int) -> Rgb:
        """Internal: what a raw value shows in greyscale."""
        red, green, blue = self.decode(raw)
        luma = (77 * red + 150 * green + 29 * blue) >> 8
        return self.decode(self.encode((luma, luma, luma)))


@dataclass(frozen=True)
class ChannelColors(ColorFormat):
    """A colour with a bit field for each of red, green and blue, at `shifts`. Each picks one of `levels`."""

    shifts: tuple[int, int, int]
    levels: tuple[int, ...]
    half_levels: tuple[int, ...] = ()
    """If shadow has levels of its own: `levels` with another between each pair."""

    @property
    def channel_levels(self) -> tuple[int, ...]:
        return self.levels

    def shadow_and_highlight(self) -> tuple[Sequence[int], Sequence[int]]:
        if not self.half_levels:
            return super().shadow_and_highlight()
        return self.half_levels[: len(self.levels)], self.half_levels[-len(self.levels) :]

    @cached_property
    def _nearest(self) -> list[int]:
        distances = np.abs(np.arange(256)[:, None] - np.array(self.levels))
        return [int(level) for level in distances.argmin(axis=1)]

    def encode(self, color: Color) -> int:
        channels = parse_color(color)
        return sum(self._nearest[channels[index]] << shift for index, shift in enumerate(self.shifts))

    def decode(self, raw: int) -> Rgb:
        levels = self.levels
        mask = len(levels) - 1
        red, green, blue = self.shifts
        return levels[raw >> red & mask], levels[raw >> green & mask], levels[raw >> blue & mask]

    def quantize(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.array(self.levels, np.uint8)[self._nearest][pixels]


@dataclass(frozen=True)
class TableColors(ColorFormat):
    """A colour that is an index into a fixed table, as on the NES."""

    table: tuple[Rgb, ...]

    def _nearest(self, pixels: NDArray[np.uint8]) -> NDArray[np.intp]:
        nearest = np.zeros(pixels.shape[:-1], np.intp)
        best = np.full(pixels.shape[:-1], 1 << 30)
        wide = pixels.astype(np.int32)
        for index, entry in enumerate(self.table):
            distance = ((wide - entry) ** 2).sum(axis=-1)
            nearest[distance < best] = index
            best = np.minimum(best, distance)
        return nearest

    def encode(self, color: Color) -> int:
        distances = ((np.array(self.table) - parse_color(color)[:3]) ** 2).sum(axis=1)
        return int(distances.argmin())

    def decode(self, raw: int) -> Rgb:
        return self.table[raw % len(self.table)]

    def grey(self, raw: int) -> Rgb:
        """The table has rows of 16, each of which starts with its grey."""
        return self.decode(raw & ~15)

    def quantize(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.array(self.table, np.uint8)[self._nearest(pixels)]


# Computed from the NTSC signal model in ares (ISC licence, (c) ares team, Near et al), saturation 1.5.
_NES_RGB = bytes.fromhex("""
666666 002A84 1614A2 3B029F 5A007B 6A003F 680900 541E00 333400 0D4600 005000 004D09 003F4C 000000 000000
000000 AEAEAE 1860D7 4442FF 7529FB 9F1ECA B5217B B23322 974F00 6B6D00 398500 109100 008D33 007B8C 000000
000000 000000 FFFFFF 66AFFF 9391FF C578FF EF6CFF FF70CB FF8271 E79E26 BABC00 88D501 5EE132 48DE82 4BCBDC
4E4E4E 000000 000000 FFFFFF C0DEFF D3D2FF E7C8FF F8C3FF FFC4EA FFCCC5 F5D7A5 E3E495 CEEE97 BDF3AB B4F1CC
B5EAF1 B6B6B6 000000 000000
""")

BGR555 = ChannelColors(
    "15-bit", 2, "little", (0, 5, 10), tuple(level << 3 | level >> 2 for level in range(32))
)
_GENESIS_LEVELS = (0, 29, 52, 70, 87, 101, 116, 130, 144, 158, 172, 187, 206, 228, 255)
BGR333 = ChannelColors("9-bit", 2, "big", (1, 5, 9), _GENESIS_LEVELS[::2], _GENESIS_LEVELS)
RGB888 = ChannelColors("24-bit", 3, "little", (16, 8, 0), tuple(range(256)))
NES_COLORS = TableColors(
    "64 fixed", 1, "little", tuple(zip(_NES_RGB[0::3], _NES_RGB[1::3], _NES_RGB[2::3], strict=True))
)
