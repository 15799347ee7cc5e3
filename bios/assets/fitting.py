"""Give each block of a picture one of a set of palettes.

A *block* is an area that must take all its colours from one palette. It is a sprite's frame, a tile, or, on
a profile such as the NES, a square of several tiles.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import HOLE, PADDING, Codes, ColorSet, in_palette_order
from bios.assets.packing import Packing
from bios.assets.tiling import Numbers
from bios.files.images.picture import Pixels
from vconsole.hardware.api import plain_data


@plain_data
class PaletteFit:
    palettes: list[list[int]]
    choices: Numbers  # The number of each block's palette.

    def indices(self, blocks: Codes, padding_index: int) -> Pixels:
        """Each block in the indices of its palette. Padding gets the hole, or else `padding_index`."""
        result = np.zeros(blocks.shape, np.uint8)
        for number in np.unique(self.choices):
            palette = self.palettes[number]
            codes = np.array([*palette, PADDING], np.uint32)
            indices = np.array([*range(len(palette)), 0 if HOLE in palette else padding_index], np.uint8)
            order = np.argsort(codes)
            chosen = self.choices == number
            result[chosen] = indices[order][np.searchsorted(codes[order], blocks[chosen])]
        return result


def assign_palettes(sets: Sequence[ColorSet], packing: Packing, palette_size: int) -> PaletteFit:
    """Choose a palette for each set. If any has a hole, index 0 is a hole in every palette that has room."""
    palettes = packing.palettes
    if any(HOLE in palette for palette in palettes):
        palettes = [palette | {HOLE} if len(palette) < palette_size else palette for palette in palettes]
    palettes_with: dict[int, list[int]] = {}
    for number, palette in enumerate(palettes):
        for color in palette:
            palettes_with.setdefault(color, []).append(number)
    choice = {}
    for colors in set(sets):
        # Only the palettes that have the set's rarest colour need to be tried.
        candidates = min((palettes_with[color] for color in colors), key=len, default=[0])
        choice[colors] = next(number for number in candidates if colors <= palettes[number])
    ordered = [in_palette_order(palette) or [HOLE] for palette in palettes]
    return PaletteFit(ordered, np.array([choice[colors] for colors in sets], np.intp))


def beyond_most_used(choices: Numbers, limit: int) -> NDArray[np.bool_]:
    """Which blocks would lose their palette if only the `limit` most used palettes were kept."""
    most_used = np.argsort(-np.bincount(choices), kind="stable")[:limit]
    return ~np.isin(choices, most_used)
