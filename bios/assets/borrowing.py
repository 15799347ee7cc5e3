"""Fit a picture to palettes that already exist, so that it takes no more room in palette RAM."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bios.assets.colors import HOLE, PADDING, ColorSet, color_sets, describe_colors, to_codes, to_rgba
from bios.assets.frame_layout import FrameLayout
from bios.assets.sheet import FittedSheet
from bios.assets.tiling import join_grid, pad_grid, split_grid
from bios.files.reading import AssetError
from bios.scene.palette import Palette
from vconsole.hardware.api import Profile

# A sprite shows nothing for an index beyond its palette, so this is a hole where the palette has none.
_SPARE_INDEX = 255


def borrow_palettes(layout: FrameLayout, profile: Profile, palettes: Sequence[Palette]) -> FittedSheet:
    """Give each frame one of `palettes`. Where none has all of a frame's colours, give one to each block."""
    if not palettes or not all(isinstance(palette, Palette) for palette in palettes):
        raise TypeError(f"palettes is a list of one or more, such as level.palettes, not {palettes!r}")
    palette_codes = [to_codes(np.array(palette.colors, np.uint8), profile).tolist() for palette in palettes]
    offered = [ColorSet(codes) | ({HOLE} if len(codes) <= _SPARE_INDEX else set()) for codes in palette_codes]

    def choose(colors: ColorSet) -> int | None:
        suitable = [number for number, available in enumerate(offered) if colors <= available]
        # A layer can show a hole only if the palette has an entry for it, so such a palette is preferred.
        return min(suitable, key=lambda number: not colors <= set(palette_codes[number]), default=None)

    side = 8 * profile.map_format.palette_block
    width, height = layout.slot_size
    slots = layout.color_slots(profile, PADDING)
    slots = pad_grid(slots, side, PADDING)
    grid = split_grid(slots, side, side)
    _, rows, columns, _, _ = grid.shape
    blocks = grid.reshape(-1, side, side)
    frame_choices = [choose(colors) for colors in color_sets(slots)]
    choices = np.zeros(len(blocks), np.intp)
    for block, colors in enumerate(color_sets(blocks)):
        choice = frame_choices[block // (rows * columns)]
        if choice is None:
            choice = choose(colors)
        if choice is None:
            listed = "; ".join(describe_colors(codes, 8) for codes in palette_codes[:8])
            raise AssetError(
                layout.picture.path,
                f"{layout.locate(block, side, side)} has the colours {describe_colors(colors)}, "
                f"and none of the palettes given has them all ({listed})",
                "repaint it in the colours of one of them, or leave out palettes=",
            )
        choices[block] = choice

    used = np.unique(choices).tolist()
    indices = np.full(blocks.shape, _SPARE_INDEX, np.uint8)
    for number in used:
        chosen = choices[:, None, None] == number
        # Going backwards lets the first index win where a palette lists a colour twice.
        for index, code in reversed(list(enumerate(palette_codes[number]))):
            has_color = blocks <= PADDING if code == HOLE else blocks == code
            indices[chosen & has_color] = index
    tile_choices = choices.reshape(-1, rows, columns).repeat(side // 8, axis=1).repeat(side // 8, axis=2)
    return FittedSheet(
        layout.assemble(join_grid(indices.reshape(grid.shape))[:, :height, :width], _SPARE_INDEX),
        transparent={0} if all(palette_codes[number][0] == HOLE for number in used) else set(),
        palettes=[[to_rgba(code) for code in codes] for codes in palette_codes],
        tile_palettes=layout.assemble(tile_choices[:, : height // 8, : width // 8], 0, scale=8),
    )
