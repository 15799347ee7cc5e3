"""Fit the metatiles of a map to a profile's palettes, and name the place where they do not fit."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import PADDING, Codes, ColorSet, color_sets, to_codes
from bios.assets.fit_errors import ArtLocation, FitError, describe_need, too_many_colors, too_many_palettes
from bios.assets.fitting import PaletteFit, assign_palettes, beyond_most_used
from bios.assets.maps.metatiles import MetatileTable
from bios.assets.maps.planes import MapPlane
from bios.assets.packing import pack
from bios.assets.reduction import reduce_colors
from bios.assets.tiling import Numbers, split_grid
from bios.files.images.picture import Pixels
from vconsole.hardware.api import Profile

_MAX_LOCATIONS = 100_000


class FittedMap(NamedTuple):
    blocks: Codes  # The pictures of the metatiles, in the profile's colours.
    fit: PaletteFit
    changed_pixels: int = 0


def to_blocks(pictures: Sequence[Pixels], profile: Profile) -> Codes:
    blocks = to_codes(np.stack(pictures), profile)
    # An empty tile is never drawn, so its block's palette needs no hole for it.
    tiles = split_grid(blocks, 8, 8)
    tiles[~tiles.any(axis=(3, 4))] = PADDING
    return blocks


def fit_map(
    path: Path, planes: list[MapPlane], table: MetatileTable, profile: Profile, lossy: bool
) -> FittedMap:
    blocks = to_blocks(table.pictures, profile)
    try:
        return FittedMap(blocks, _fit_exactly(path, planes, table, profile, blocks))
    except FitError:
        if not lossy:
            raise
    reduced, fit = reduce_colors(blocks, profile, profile.tile_palettes)
    return FittedMap(reduced, fit, int((reduced != blocks).sum()))


def _fit_exactly(
    path: Path, planes: list[MapPlane], table: MetatileTable, profile: Profile, blocks: Codes
) -> PaletteFit:
    sets = color_sets(blocks)
    limit = profile.tile_palettes
    overfull = {picture for picture, colors in enumerate(sets) if len(colors) > profile.palette_size}
    if overfull:
        first, locations = _find_pictures(overfull, planes, table)
        raise too_many_colors(path, profile, sets[first], locations)
    packing = pack(sets, profile.palette_size, limit)
    fit = assign_palettes(sets, packing, profile.palette_size)
    if len(fit.palettes) <= limit:
        return fit
    # A palette takes room in palette RAM only while it is shown, so the limit is on each screen.
    users_by_palette = _users_by_palette(table, fit, sets)
    for group in _scrolling_together(planes):
        counts = sum(_in_view(group, users, profile).astype(np.int16) for users in users_by_palette)
        if np.max(counts) > limit:
            worst = np.unravel_index(np.argmax(counts), np.shape(counts))
            is_seen = np.array([_in_view(group, users, profile)[worst] for users in users_by_palette])
            pictures = np.flatnonzero([bool(colors) for colors in sets])
            pictures = pictures[is_seen[fit.choices[pictures]]]
            lost = set(pictures[beyond_most_used(fit.choices[pictures], limit)].tolist())
            need = f"{describe_need(len(fit.palettes), packing.proven)} ({np.max(counts)} on one screen)"
            first, locations = _find_pictures(lost, planes, table)
            raise too_many_palettes(path, profile, need, limit, sets[first], locations)
    return fit


def _users_by_palette(table: MetatileTable, fit: PaletteFit, sets: list[ColorSet]) -> NDArray[np.bool_]:
    """Whether a metatile ever shows a palette, as [palette, metatile]."""
    users = np.zeros((len(fit.palettes), len(table.metatiles)), bool)
    for number, metatile in enumerate(table.metatiles[1:], 1):
        users[[fit.choices[picture] for picture in metatile.pictures if sets[picture]], number] = True
    return users


def _find_pictures(
    pictures: Collection[int], planes: list[MapPlane], table: MetatileTable
) -> tuple[int, list[ArtLocation]]:
    """Which of some pictures comes first in the map, and the places where any of them shows."""
    shown = np.array([next((n for n in each.pictures if n in pictures), -1) for each in table.metatiles])
    first = -1
    locations: list[ArtLocation] = []
    for plane in planes:
        for row, column in np.argwhere(shown[plane.blocks] >= 0)[:_MAX_LOCATIONS].tolist():
            if not locations:
                first = shown.item(plane.blocks[row, column])
            locations.append(plane.locate(column, row, named=not locations))
    return first, locations


def _scrolling_together(planes: list[MapPlane]) -> list[list[MapPlane]]:
    groups: dict[object, list[MapPlane]] = {}
    for plane in planes:
        groups.setdefault((plane.parallax, plane.x, plane.y, plane.blocks.shape), []).append(plane)
    return list(groups.values())


def _in_view(planes: list[MapPlane], metatiles: NDArray[np.bool_], profile: Profile) -> NDArray[np.bool_]:
    """For each place of the camera over planes of one shape, whether any chosen metatile is on screen."""
    present = np.any([metatiles[plane.blocks] for plane in planes], axis=0)
    # Running sums slide a screen-sized window down the rows. Transposing then does the same for the columns.
    for pixels in profile.height, profile.width:
        span = min(math.ceil(pixels / planes[0].side) + 1, len(present))
        sums: Numbers = np.pad(np.cumsum(present, axis=0, dtype=np.int32), ((1, 0), (0, 0)))
        present = (sums[span:] > sums[:-span]).T
    return np.asarray(present)
