"""Fit the frames of a picture to a profile's palettes. Nothing here touches a console."""

from __future__ import annotations

import numpy as np

from bios.assets.colors import HOLE, PADDING, Codes, ColorSet, color_sets, to_rgba
from bios.assets.fit_errors import FitError, describe_need, too_many_colors, too_many_palettes
from bios.assets.fitting import PaletteFit, assign_palettes, beyond_most_used
from bios.assets.frame_layout import FrameLayout
from bios.assets.packing import pack
from bios.assets.reduction import reduce_colors
from bios.assets.tiling import Numbers, SharedTile, TileDeduplicator, join_grid, pad_grid, split_grid
from bios.files.images.picture import Pixels
from vconsole.hardware.api import Profile, plain_data

# Lossy fitting takes a single picture for a sprite if no side is longer than this.
_LARGEST_LOSSY_SPRITE = 32


@plain_data
class FittedSheet:
    """An atlas and its palettes, ready to upload."""

    indices: Pixels
    transparent: set[int]
    palettes: list[list[tuple[int, ...]]]
    tile_palettes: Numbers  # The palette of each 8x8 tile of `indices`.
    kept_indices: bool = False  # Whether these are the indices of the file itself.
    changed_pixels: int = 0  # How many pixels lossy fitting gave another colour.
    layer_error: FitError | None = None  # Why it suits only sprites, where a map's tiles share palettes.


def fit_sheet(layout: FrameLayout, profile: Profile, lossy: bool = False) -> FittedSheet:
    """Give each frame one palette, as a sprite needs. Failing that, give one to each map block or tile."""
    if kept := _with_own_indices(layout, profile.palette_size):
        return kept
    # Padding can take an index beyond the palette, unless the palette may fill all 256.
    padding = PADDING if profile.palette_size < 256 else HOLE
    slots = layout.color_slots(profile, padding)
    map_block = 8 * profile.map_format.palette_block
    errors = []
    for size in dict.fromkeys([layout.slot_size, (map_block, map_block), (8, 8)]):
        is_whole_frame = size == layout.slot_size
        blocks = slots if is_whole_frame else _cut_blocks(slots, size[0], padding)
        try:
            fit = _fit_blocks(layout, profile, blocks)
        except FitError as error:
            errors.append(error)
            continue
        sheet = _build_sheet(layout, profile, blocks, fit)
        if not is_whole_frame and size[0] < map_block:
            sheet.layer_error = errors[-1]
        return sheet
    if not lossy:
        raise errors[-1]
    if len(layout.frames) > 1 or max(layout.slot_size) <= _LARGEST_LOSSY_SPRITE:
        return _reduced_sheet(layout, profile, slots, profile.sprite_palettes)
    return fit_layer(layout, profile, lossy)


def suits_layers(sheet: FittedSheet, profile: Profile) -> bool:
    """Whether a tile layer can show the sheet as it is fitted.

    A layer has no index beyond its palette, so a tile that is partly padding needs a spare colour for it.
    """
    if sheet.layer_error:
        return False
    if sheet.kept_indices:
        return True
    is_full = np.array([len(palette) >= profile.palette_size for palette in sheet.palettes])
    is_padding = split_grid(sheet.indices[None], 8, 8)[0] >= profile.palette_size
    partly_padding = is_padding.any(axis=(2, 3)) & ~is_padding.all(axis=(2, 3))
    return not (is_full[sheet.tile_palettes] & partly_padding).any()


def fit_layer(layout: FrameLayout, profile: Profile, lossy: bool = False) -> FittedSheet:
    """Fit art for a tile layer: a palette to each map block, with an entry for any padding that shows."""
    map_block = 8 * profile.map_format.palette_block
    blocks = np.ascontiguousarray(_cut_blocks(layout.color_slots(profile, PADDING), map_block, PADDING))
    tiles = split_grid(blocks, 8, 8)
    is_drawn = (tiles > PADDING).any(axis=(3, 4), keepdims=True)
    tiles[is_drawn & (tiles == PADDING)] = HOLE
    try:
        return _build_sheet(layout, profile, blocks, _fit_blocks(layout, profile, blocks))
    except FitError:
        if not lossy:
            raise
    return _reduced_sheet(layout, profile, blocks, profile.tile_palettes)


def share_tiles(sheet: FittedSheet) -> list[SharedTile | None]:
    """For each tile of the atlas, the first that looks like it. An empty tile gets None."""
    is_visible = np.zeros((len(sheet.palettes), 256), bool)
    for row, palette in zip(is_visible, sheet.palettes, strict=True):
        row[: len(palette)] = [color[3] > 0 for color in palette]
    is_visible[:, list(sheet.transparent)] = False
    tiles = split_grid(sheet.indices[None], 8, 8).reshape(-1, 8, 8)
    is_drawn = np.ravel(is_visible[sheet.tile_palettes.reshape(-1, 1, 1), tiles].any(axis=(1, 2)))
    seen = TileDeduplicator()
    return [seen.share(tile, number) if is_drawn[number] else None for number, tile in enumerate(tiles)]


def _reduced_sheet(layout: FrameLayout, profile: Profile, blocks: Codes, limit: int) -> FittedSheet:
    reduced, fit = reduce_colors(blocks, profile, limit)
    sheet = _build_sheet(layout, profile, reduced, fit)
    sheet.changed_pixels = int((reduced != blocks).sum())
    return sheet


def _with_own_indices(layout: FrameLayout, palette_size: int) -> FittedSheet | None:
    """An indexed file keeps its own indices if they fit one palette, so that games can swap its colours."""
    picture = layout.picture
    if picture.indices is None or picture.colors is None:
        return None
    slots = layout.slots([page.astype(np.int16) for page in picture.indices], -1)
    used = np.flatnonzero(np.bincount(slots.ravel() + 1)[1:]).tolist()
    holes = {index for index, color in enumerate(picture.colors) if color[3] == 0}
    # A hole needs no colour, so its index may lie beyond the palette, where GIF writers tend to put it.
    if len(used) > palette_size or any(index >= palette_size and index not in holes for index in used):
        return None
    length = max((index for index in used if index < palette_size), default=0) + 1
    holes = {index for index in holes if index < length or index in used}
    padding_index = min(holes, default=length)
    indices = layout.assemble(slots, -1)
    if (indices < 0).any():
        if padding_index > 255:
            return None
        holes.add(padding_index)
    return FittedSheet(
        np.where(indices < 0, padding_index, indices).astype(np.uint8),
        transparent=holes,
        palettes=[[tuple(color) for color in picture.colors[:length].tolist()]],
        tile_palettes=np.zeros((indices.shape[0] // 8, indices.shape[1] // 8), np.intp),
        kept_indices=True,
    )


def _cut_blocks(slots: Codes, side: int, padding: int) -> Codes:
    """Cut each slot into square blocks, as [block, y, x]."""
    slots = pad_grid(slots, side, padding)
    if padding == PADDING:
        # An empty tile is never drawn, so its block's palette needs no hole for it.
        tiles = split_grid(slots, 8, 8)
        tiles[(tiles <= PADDING).all(axis=(3, 4))] = PADDING
    return split_grid(slots, side, side).reshape(-1, side, side)


def _fit_blocks(layout: FrameLayout, profile: Profile, blocks: Codes) -> PaletteFit:
    """Find palettes for the blocks without changing a colour, or raise a FitError."""
    path = layout.picture.path
    _, height, width = blocks.shape
    sets = color_sets(blocks)
    overfull = [block for block, colors in enumerate(sets) if len(colors) > profile.palette_size]
    if overfull:
        locations = [layout.locate(block, width, height) for block in overfull]
        raise too_many_colors(path, profile, sets[overfull[0]], locations)
    columns, rows = layout.block_grid(width, height)
    per_slot = columns * rows
    for first in range(0, len(sets), per_slot):
        # A frame that can be one sprite stays one, whatever the other frames need.
        frame_colors = ColorSet().union(*sets[first : first + per_slot])
        if len(frame_colors) <= profile.palette_size:
            sets[first : first + per_slot] = [frame_colors] * per_slot
    limit = max(profile.tile_palettes, profile.sprite_palettes)
    packing = pack(sets, profile.palette_size, limit)
    fit = assign_palettes(sets, packing, profile.palette_size)
    if len(fit.palettes) <= limit:
        return fit
    # A palette takes room in palette RAM only while it is shown, so the limit is on each frame.
    is_drawn = np.array([bool(colors) for colors in sets])
    for first in range(0, len(sets), per_slot):
        members = first + np.flatnonzero(is_drawn[first : first + per_slot])
        count = len(np.unique(fit.choices[members]))
        if count > limit:
            lost = members[beyond_most_used(fit.choices[members], limit)].tolist()
            need = describe_need(count, packing.proven and per_slot == len(sets))
            locations = [layout.locate(block, width, height) for block in lost]
            raise too_many_palettes(path, profile, need, limit, sets[lost[0]], locations)
    return fit


def _build_sheet(layout: FrameLayout, profile: Profile, blocks: Codes, fit: PaletteFit) -> FittedSheet:
    _, height, width = blocks.shape
    slot_width, slot_height = layout.slot_size
    columns, rows = layout.block_grid(width, height)
    all_have_holes = all(palette[0] == HOLE for palette in fit.palettes)
    padding_index = 0 if all_have_holes else min(profile.palette_size, 255)
    slots = join_grid(fit.indices(blocks, padding_index).reshape(-1, rows, columns, height, width))
    indices = layout.assemble(slots[:, :slot_height, :slot_width], padding_index)
    choices = fit.choices.reshape(-1, rows, columns).repeat(height // 8, axis=1).repeat(width // 8, axis=2)
    # If some palette has a colour at index 0, the atlas cannot make that index a hole. The holes of the
    # other palettes are then simply colours with no alpha.
    is_spare_index = padding_index >= max(map(len, fit.palettes))
    padding_is_hole = all_have_holes or (is_spare_index and (indices == padding_index).any())
    return FittedSheet(
        indices,
        transparent={padding_index} if padding_is_hole else set(),
        palettes=[[to_rgba(code) for code in codes] for codes in fit.palettes],
        tile_palettes=layout.assemble(choices[:, : slot_height // 8, : slot_width // 8], 0, scale=8),
    )
