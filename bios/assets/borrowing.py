"""Fit a picture to palettes that already exist, so that it takes no slot of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bios.assets.colors import HOLE, PADDING, color_sets, describe, to_codes, to_rgba
from bios.assets.fitting import cut, join
from bios.assets.sheet import Layout, Sheet
from bios.files.reading import AssetError
from bios.scene.palette import Palette

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_BEYOND = 255  # A hole, in a palette that has no entry for one.


def borrow_palettes(layout: Layout, profile: Profile, palettes: Sequence[Palette]) -> Sheet:
    """One of `palettes` to each frame if that can be done; else one to each block of the profile's maps."""
    if not palettes or not all(isinstance(palette, Palette) for palette in palettes):
        raise TypeError(f"palettes is a list of one or more, such as level.palettes, not {palettes!r}")
    codes = [to_codes(np.array([palette.colors], np.uint8), profile)[0].tolist() for palette in palettes]
    offered = [frozenset(colors) | ({HOLE} if len(colors) <= _BEYOND else set()) for colors in codes]

    def choose(colors: frozenset[int]) -> int | None:
        fitting = [number for number, there in enumerate(offered) if colors <= there]
        # A layer can show a hole only where the palette has an entry for it.
        return min(fitting, key=lambda number: not colors <= set(codes[number]), default=None)

    slots = layout.slots([to_codes(frame, profile) for frame in layout.picture.frames], PADDING)
    side, (width, height) = 8 * profile.map_format.palette_block, layout.size
    slots = np.pad(slots, ((0, 0), (0, -height % side), (0, -width % side)), constant_values=PADDING)
    blocks = cut(slots, side, side)
    units, per_frame = blocks.reshape(-1, side, side), blocks.shape[1] * blocks.shape[2]
    whole = [choose(colors) for colors in color_sets(slots)]
    choices = np.zeros(len(units), np.intp)
    for unit, colors in enumerate(color_sets(units)):
        if (choice := whole[unit // per_frame]) is None and (choice := choose(colors)) is None:
            spot = layout.spot(unit, side, side)
            listed = "; ".join(describe(each, 8) for each in codes[:8])
            raise AssetError(
                layout.picture.path,
                f"{spot.name} at pixel ({spot.x}, {spot.y}) has the colours {describe(colors)}, "
                f"and none of the palettes given has them all ({listed})",
                "repaint it in the colours of one of them, or leave out palettes=",
            )
        choices[unit] = choice

    indices = np.full(units.shape, _BEYOND, np.uint8)
    for number in np.unique(choices):
        chosen = choices[:, None, None] == number
        for index, code in reversed(list(enumerate(codes[number]))):
            indices[chosen & (units <= PADDING if code == HOLE else units == code)] = index
    used = [codes[number] for number in np.unique(choices)]
    transparent = {0} if all(colors[0] == HOLE for colors in used) else set()
    per_tile = choices.reshape(blocks.shape[:3]).repeat(side // 8, axis=1).repeat(side // 8, axis=2)
    return Sheet(
        layout.assemble(join(indices.reshape(blocks.shape))[:, :height, :width], _BEYOND),
        transparent,
        [[to_rgba(code) for code in colors] for colors in codes],
        layout.assemble(per_tile[:, : height // 8, : width // 8], 0, 8),
    )
