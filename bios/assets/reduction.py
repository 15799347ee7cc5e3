"""Lossy fitting: k-means twice over, for which units share a palette and for the colours in each."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import HOLE, PADDING, Codes, color_sets, in_palette_order, to_codes, to_pixels
from bios.assets.fitting import Fit, Numbers

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_Points = NDArray[np.int64]  # Whole numbers give the same result on every machine.

_ROUNDS = 5
_MAX_PALETTES = 8
_MAX_SAMPLED_COLORS = 4096
_CHANNEL_WEIGHTS = np.array([3, 4, 2, 6])
_LOST_HOLE = 2**24  # dearer than any change of colour


def reduce_colors(units: Codes, profile: Profile, limit: int) -> tuple[Codes, Fit]:
    """Change as little as can be found so that `units` fit `limit` palettes. Holes stay holes."""
    flat = units.reshape(len(units), -1)
    codes, pixels = np.unique(flat, return_inverse=True)
    pixels = pixels.reshape(flat.shape)
    points, solid = to_pixels(codes).astype(np.int64), codes > PADDING
    has_hole = (flat == HOLE).any(axis=1)

    def palette_for(members: NDArray[np.bool_]) -> Codes:
        weights = np.bincount(pixels[members].ravel(), minlength=len(codes)) * solid
        hole = [HOLE] if has_hole[members].any() or not weights.any() else []
        centres = _cluster(points[weights > 0], weights[weights > 0], profile.palette_size - len(hole))
        colors = {*hole, *to_codes(centres.astype(np.uint8), profile).tolist()}
        return np.array(in_palette_order(colors), np.uint32)

    def nearest(palette: Codes) -> tuple[Codes, _Points]:
        colors = palette[palette != HOLE] if len(palette) > 1 else palette
        choice, cost = _nearest(points, to_pixels(colors).astype(np.int64))
        cost = np.where(solid, cost + _LOST_HOLE * (colors[choice] == HOLE), 0)
        return np.where(solid, colors[choice], codes), cost

    def costs(palette: Codes) -> _Points:
        lost = has_hole * (_LOST_HOLE * flat.shape[1] * (HOLE not in palette))
        return np.asarray(nearest(palette)[1][pixels].sum(axis=1) + lost)

    palettes = [palette_for(np.ones(len(units), bool))]
    table = [costs(palettes[0])]
    # Each new palette is made for the unit that the others serve worst.
    while len(palettes) < min(limit, _MAX_PALETTES) and (least := np.min(table, axis=0)).any():
        palettes.append(palette_for(np.arange(len(units)) == least.argmax()))
        table.append(costs(palettes[-1]))
    for _ in range(_ROUNDS):
        choices = np.argmin(table, axis=0)
        for number in np.unique(choices):
            members = choices == number
            cost = costs(candidate := palette_for(members))
            if cost[members].sum() <= table[number][members].sum():
                palettes[number], table[number] = candidate, cost

    used, choices = np.unique(np.argmin(table, axis=0), return_inverse=True)
    reduced = np.empty_like(flat)
    for place, number in enumerate(used):
        reduced[choices == place] = nearest(palettes[number])[0][pixels[choices == place]]
    result = reduced.reshape(units.shape)
    sets = color_sets(result)
    kept = [set().union(*(sets[n] for n in np.flatnonzero(choices == place))) for place in range(len(used))]
    return result, Fit([in_palette_order(colors) or [HOLE] for colors in kept], choices)


def nearest_colors(unit: Codes, palettes: list[list[int]]) -> tuple[int, Codes] | None:
    """The palette that suits a unit best, and the unit in its colours. None if none has its hole."""
    solid, options = unit > PADDING, []
    for number, palette in enumerate(palettes):
        colors = np.array([code for code in palette if code != HOLE], np.uint32)
        if len(colors) and (HOLE in palette or not (unit == HOLE).any()):
            choice, cost = _nearest(
                to_pixels(unit[solid]).astype(np.int64), to_pixels(colors).astype(np.int64)
            )
            options.append((int(cost.sum()), number, colors[choice]))
    if not options:
        return None
    _, number, colors = min(options, key=lambda option: option[:2])
    result = unit.copy()
    result[solid] = colors
    return number, result


def _nearest(points: _Points, centres: _Points) -> tuple[Numbers, _Points]:
    choice, least = np.zeros(len(points), np.intp), np.full(len(points), 2**62)
    for number, centre in enumerate(centres):
        distance = (points - centre) ** 2 @ _CHANNEL_WEIGHTS
        choice[distance < least] = number
        least = np.minimum(least, distance)
    return choice, least


def _cluster(points: _Points, weights: _Points, count: int) -> _Points:
    if len(points) <= count:
        return points
    stride = -(-len(points) // _MAX_SAMPLED_COLORS)
    points, weights = points[::stride], weights[::stride]
    centres = points[[weights.argmax()]]
    least = _nearest(points, centres)[1]
    while len(centres) < count:
        centres = np.vstack([centres, points[(least * weights).argmax()]])
        least = np.minimum(least, _nearest(points, centres[-1:])[1])
    for _ in range(_ROUNDS):
        choice = _nearest(points, centres)[0]
        for number in np.unique(choice):
            members = choice == number
            total = weights[members].sum()
            centres[number] = (weights[members] @ points[members] + total // 2) // total
    return centres
