"""Pixels as single numbers, so that NumPy can sort and compare them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Pixels

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

Codes = NDArray[np.uint32]  # RGBA, red in the low byte

HOLE = 0
PADDING = 1  # A hole that is not part of the art, and so costs it no colour.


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
    """The hole, then dark to light, so that one shape in two colourings tends to share its tile."""

    def key(code: int) -> tuple[bool, int, int]:
        red, green, blue, _ = to_rgba(code)
        return code != HOLE, 299 * red + 587 * green + 114 * blue, code

    return sorted(codes, key=key)


def describe(codes: Iterable[int], most: int = 20) -> str:
    names = [
        "transparent" if code == HOLE else "#" + bytes(to_rgba(code)[: 3 if code >> 24 == 255 else 4]).hex()
        for code in in_palette_order(codes)
    ]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def color_sets(units: Codes) -> list[frozenset[int]]:
    """The colours of each of a stack of pictures."""
    known: dict[bytes, frozenset[int]] = {}
    ordered = np.sort(units.reshape(len(units), units.shape[1] * units.shape[2]), axis=1)
    first = ordered != PADDING
    first[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    result = []
    for row, keep in zip(ordered, first, strict=True):
        colors = row[keep]
        if (key := colors.tobytes()) not in known:
            known[key] = frozenset(colors.tolist())
        result.append(known[key])
    return result
