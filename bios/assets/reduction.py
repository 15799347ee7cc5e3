"""Lossy fitting. K-means chooses which blocks share a palette, and again the colours of each palette."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import HOLE, PADDING, Codes, color_sets, in_palette_order, to_codes, to_pixels
from bios.assets.fitting import PaletteFit
from bios.assets.tiling import Numbers
from vconsole.hardware.api import Profile

# Colours are points in RGBA space. They are whole numbers, so that every machine gets the same result.
_Points = NDArray[np.int64]
_Costs = NDArray[np.int64]

_ROUNDS = 5
_MAX_PALETTES = 8
_MAX_SAMPLED_COLORS = 4096
_CHANNEL_WEIGHTS = np.array([3, 4, 2, 6])
# Filling a hole, or making one, costs more than any change of colour.
_HOLE_COST = 2**24


class _Nearest(NamedTuple):
    """For each of some points, the number of the nearest centre and its weighted squared distance."""

    center: Numbers
    cost: _Costs


def reduce_colors(blocks: Codes, profile: Profile, limit: int) -> tuple[Codes, PaletteFit]:
    """Change as little as can be found so that `blocks` fit `limit` palettes. Holes stay holes."""
    flat = blocks.reshape(len(blocks), -1)
    # The work is done once for each distinct colour. `pixels` holds each pixel's place in `codes`.
    codes, pixels = np.unique(flat, return_inverse=True)
    pixels = pixels.reshape(flat.shape)
    points = _to_points(codes)
    is_solid = codes > PADDING
    has_hole = (flat == HOLE).any(axis=1)

    def palette_for(members: NDArray[np.bool_]) -> Codes:
        weights = np.bincount(pixels[members].ravel(), minlength=len(codes)) * is_solid
        hole = [HOLE] if has_hole[members].any() or not weights.any() else []
        centers = _k_means(points[weights > 0], weights[weights > 0], profile.palette_size - len(hole))
        colors = {*hole, *to_codes(centers.astype(np.uint8), profile).tolist()}
        return np.array(in_palette_order(colors), np.uint32)

    def recolor(palette: Codes) -> tuple[Codes, _Costs]:
        """What each of `codes` becomes in a palette, and what that costs."""
        colors = palette[palette != HOLE] if len(palette) > 1 else palette
        nearest = _nearest(points, _to_points(colors))
        replacements = colors[nearest.center]
        costs = nearest.cost + _HOLE_COST * (replacements == HOLE)
        return np.where(is_solid, replacements, codes), np.where(is_solid, costs, 0)

    def block_costs(palette: Codes) -> _Costs:
        _, color_costs = recolor(palette)
        costs: _Costs = color_costs[pixels].sum(axis=1)
        if HOLE not in palette:
            costs += has_hole * (_HOLE_COST * flat.shape[1])
        return costs

    palettes = [palette_for(np.ones(len(blocks), bool))]
    cost_table = [block_costs(palettes[0])]
    # Each new palette is made for the block that the others serve worst.
    while len(palettes) < min(limit, _MAX_PALETTES):
        least_costs = np.min(cost_table, axis=0)
        if not least_costs.any():
            break
        palettes.append(palette_for(np.arange(len(blocks)) == least_costs.argmax()))
        cost_table.append(block_costs(palettes[-1]))
    for _ in range(_ROUNDS):
        choices = np.argmin(cost_table, axis=0)
        for number in np.unique(choices):
            members = choices == number
            candidate = palette_for(members)
            costs = block_costs(candidate)
            if costs[members].sum() <= cost_table[number][members].sum():
                palettes[number] = candidate
                cost_table[number] = costs

    used, choices = np.unique(np.argmin(cost_table, axis=0), return_inverse=True)
    reduced = np.empty(blocks.shape, blocks.dtype)
    kept_palettes = []
    for choice, number in enumerate(used):
        members = choices == choice
        replacements, _ = recolor(palettes[number])
        reduced[members] = replacements[pixels[members]].reshape(-1, *blocks.shape[1:])
        shown = set[int]().union(*color_sets(reduced[members]))
        kept_palettes.append(in_palette_order(shown) or [HOLE])
    return reduced, PaletteFit(kept_palettes, choices)


def nearest_palette(block: Codes, palettes: list[list[int]]) -> tuple[int, Codes] | None:
    """The palette that suits a block best, and the block in its colours. None if none can show its holes."""
    is_solid = block > PADDING
    has_hole = (block == HOLE).any()
    best = None
    least_cost = math.inf
    for number, palette in enumerate(palettes):
        colors = np.array([code for code in palette if code != HOLE], np.uint32)
        if not len(colors) or (has_hole and HOLE not in palette):
            continue
        nearest = _nearest(_to_points(block[is_solid]), _to_points(colors))
        cost = int(nearest.cost.sum())
        if cost < least_cost:
            recolored = block.copy()
            recolored[is_solid] = colors[nearest.center]
            best = number, recolored
            least_cost = cost
    return best


def _to_points(codes: Codes) -> _Points:
    return to_pixels(codes).astype(np.int64)


def _nearest(points: _Points, centers: _Points) -> _Nearest:
    nearest = np.zeros(len(points), np.intp)
    least_costs = np.full(len(points), 2**62)
    for number, center in enumerate(centers):
        costs = (points - center) ** 2 @ _CHANNEL_WEIGHTS
        nearest[costs < least_costs] = number
        least_costs = np.minimum(least_costs, costs)
    return _Nearest(nearest, least_costs)


def _k_means(points: _Points, weights: _Costs, count: int) -> _Points:
    """At most `count` centres for weighted points."""
    if len(points) <= count:
        return points
    stride = math.ceil(len(points) / _MAX_SAMPLED_COLORS)
    points = points[::stride]
    weights = weights[::stride]
    # Start from the heaviest point, and keep adding the one that the centres so far serve worst.
    centers = points[[weights.argmax()]]
    least_costs = _nearest(points, centers).cost
    while len(centers) < count:
        centers = np.vstack([centers, points[(least_costs * weights).argmax()]])
        least_costs = np.minimum(least_costs, _nearest(points, centers[-1:]).cost)
    for _ in range(_ROUNDS):
        nearest = _nearest(points, centers).center
        for number in np.unique(nearest):
            members = nearest == number
            total = weights[members].sum()
            centers[number] = (weights[members] @ points[members] + total // 2) // total
    return centers
