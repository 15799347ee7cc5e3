"""Fit the squares of a map to a profile's palettes, and name the place when they do not fit."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bios.assets import fitting
from bios.assets.colors import PADDING, Codes, color_sets, to_codes
from bios.assets.fitting import Fit, FitError, Numbers, Spot, cut
from bios.assets.maps.planes import Motifs, Plane
from bios.assets.packing import pack
from bios.assets.reduction import reduce_colors
from bios.assets.tiled.reader import TiledMap
from bios.files.images.picture import Pixels

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_MAX_SPOTS = 100_000


def to_units(pictures: Sequence[Pixels], profile: Profile) -> Codes:
    units = to_codes(np.stack(pictures), profile)
    tiles = cut(units, 8, 8)
    tiles[~tiles.any(axis=(3, 4))] = PADDING  # An empty cell asks no hole of its block's palette.
    return units


def fit_map(
    tiled: TiledMap, planes: list[Plane], motifs: Motifs, profile: Profile, lossy: bool
) -> tuple[Codes, Fit, int]:
    """The pictures of `motifs` in the profile's colours, their palettes, and how many pixels were changed."""
    units = to_units(motifs.pictures, profile)
    try:
        return units, _fit(tiled, planes, motifs, profile, units), 0
    except FitError:
        if not lossy:
            raise
    reduced, fit = reduce_colors(units, profile, profile.tile_palettes)
    return reduced, fit, int((reduced != units).sum())


def _fit(tiled: TiledMap, planes: list[Plane], motifs: Motifs, profile: Profile, units: Codes) -> Fit:
    sets, size, limit = color_sets(units), profile.palette_size, profile.tile_palettes

    def locate(pictures: Collection[int]) -> tuple[frozenset[int], list[Spot]]:
        guilty = [next((n for _, n in motif.pictures if n in pictures), -1) for motif in motifs.all]
        places = [
            (plane, column, row)
            for plane in planes
            for row, column in np.argwhere(np.array(guilty)[plane.squares] >= 0)[:_MAX_SPOTS].tolist()
        ]
        spots = [spot_at(*place, named=not number) for number, place in enumerate(places)]
        plane, column, row = places[0]
        return sets[guilty[plane.squares[row, column]]], spots

    if over := {number for number, colors in enumerate(sets) if len(colors) > size}:
        raise fitting.too_many_colors(tiled.path, profile, *locate(over))
    packing = pack(sets, size, limit)
    fit = fitting.assign(sets, packing, size)
    if len(fit.palettes) <= limit:
        return fit
    # A palette takes a slot only while it is shown, so a long level may have more than one screen can.
    uses = np.zeros((len(fit.palettes), len(motifs.all)), bool)
    for number, motif in enumerate(motifs.all[1:], 1):
        uses[[fit.choices[picture] for _, picture in motif.pictures if sets[picture]], number] = True
    for together in _scrolling_together(planes):
        counts = sum(in_view(together, used, profile).astype(np.int16) for used in uses)
        if np.max(counts) > limit:
            drawn = np.flatnonzero([bool(colors) for colors in sets])
            row, column = np.unravel_index(np.argmax(counts), np.shape(counts))
            seen = [in_view(together, used, profile)[row, column] for used in uses]
            drawn = drawn[np.array(seen)[fit.choices[drawn]]]
            lost = set(drawn[fitting.left_out(fit.choices[drawn], limit)].tolist())
            needs = (
                fitting.needs_palettes(len(fit.palettes), packing.proven)
                + f" ({np.max(counts)} on one screen)"
            )
            raise fitting.too_many_palettes(tiled.path, profile, needs, limit, *locate(lost))
    return fit


def _scrolling_together(planes: list[Plane]) -> list[list[Plane]]:
    groups: dict[object, list[Plane]] = {}
    for plane in planes:
        groups.setdefault((plane.parallax, plane.x, plane.y, plane.squares.shape), []).append(plane)
    return list(groups.values())


def in_view(planes: list[Plane], motifs: NDArray[np.bool_], profile: Profile) -> NDArray[np.bool_]:
    """For each place of the camera over planes of one shape, whether one of some motifs is on screen."""
    present = np.any([motifs[plane.squares] for plane in planes], axis=0)
    for pixels in profile.height, profile.width:
        span = min(-(-pixels // planes[0].motifs.side) + 1, len(present))
        sums: Numbers = np.pad(np.cumsum(present, axis=0, dtype=np.int32), ((1, 0), (0, 0)))
        present = (sums[span:] > sums[:-span]).T
    return np.asarray(present)


def spot_at(plane: Plane, column: int, row: int, named: bool = True) -> Spot:
    side = plane.motifs.side
    x, y = plane.x + column * side, plane.y + row * side
    if not named:
        return Spot(x, y, side, side, "")
    sources = []
    for layer in plane.layers:
        for across, down in layer.cells_near(x, y, side):
            if layer.layer.image is not None:
                sources.append(f"the picture of layer {layer.layer.name!r}")
            elif tile := layer.tiled.tilesets.get(layer.gids.item(down, across)):
                sources.append(f"tile {tile.id} of {tile.tileset!r} in layer {layer.layer.name!r}")
    listed = ", ".join(list(dict.fromkeys(sources))[:6]) + ", flattened" * (len(plane.layers) > 1)
    return Spot(x, y, side, side, f"the {side}x{side} {'block' if side > 8 else 'tile'} ({listed})")
