"""Colour codes: each RGBA pixel as one number, so that NumPy can sort and compare pixels."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Pixels
from vconsole.hardware.api import Profile

Codes = NDArray[np.uint32]  # Red is the low byte.
ColorSet = frozenset[int]

# A transparent pixel of the art. It takes an entry in its palette.
HOLE = 0
# A transparent pixel that was only added to fill a tile. It takes no entry.
PADDING = 1


def to_codes(pixels: Pixels, profile: Profile) -> Codes:
    """Reduce RGBA pixels to the profile's colour depth. All transparent pixels become HOLE."""
    codes = np.ascontiguousarray(pixels).view("<u4")[..., 0]
    distinct = np.unique(codes)
    colors = to_pixels(distinct).copy()
    colors[:, :3] = profile.color.quantize(colors[:, :3])
    colors[colors[:, 3] == 0] = 0
    return colors.view("<u4")[:, 0][np.searchsorted(distinct, codes)]


def to_pixels(codes: Codes) -> Pixels:
    return np.ascontiguousarray(codes, "<u4")[..., None].view(np.uint8)


def to_rgba(code: int) -> tuple[int, int, int, int]:
    return code & 255, code >> 8 & 255, code >> 16 & 255, code >> 24


def in_palette_order(codes: Iterable[int]) -> list[int]:
    """The hole first, then dark to light. One shape in two colourings then tends to get the same indices."""

    def key(code: int) -> tuple[bool, int, int]:
        red, green, blue, _ = to_rgba(code)
        return code != HOLE, 299 * red + 587 * green + 114 * blue, code

    return sorted(codes, key=key)


def describe_colors(codes: Iterable[int], most: int = 20) -> str:
    """List colours for an error message."""
    names = [_color_name(code) for code in in_palette_order(codes)]
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed


def _color_name(code: int) -> str:
    if code == HOLE:
        return "transparent"
    return "#" + bytes(to_rgba(code)).removesuffix(b"\xff").hex()


def color_sets(blocks: Codes) -> list[ColorSet]:
    """The colours that each of a stack of pictures needs in its palette."""
    count, height, width = blocks.shape
    ordered = np.sort(blocks.reshape(count, height * width), axis=1)
    is_new = ordered != PADDING
    is_new[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    # Most blocks repeat another's colours, so equal sets are made only once.
    known: dict[bytes, ColorSet] = {}
    result = []
    for row, keep in zip(ordered, is_new, strict=True):
        colors = row[keep]
        key = colors.tobytes()
        if key not in known:
            known[key] = frozenset(colors.tolist())
        result.append(known[key])
    return result
