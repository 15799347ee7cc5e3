"""Sets of screen lines, as integers with bit n for line n, and the layers that can share them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from bios.geometry.primitives import round_half_up
from bios.scene.layers import TileLayer


def line_mask(first: int, last: int, height: int) -> int:
    """The lines from `first` to `last` that are on screen."""
    first, last = first if first > 0 else 0, last if last < height else height - 1
    return (1 << last + 1) - (1 << first) if first <= last else 0


def bands_of(mask: int) -> list[tuple[int, int]]:
    """A set of lines as (first, last) pairs."""
    bands = []
    while mask:
        first = (mask & -mask).bit_length() - 1
        carried = mask + (1 << first)
        bands.append((first, (carried & -carried).bit_length() - 2))
        mask &= carried
    return bands


def lines_of(layer: TileLayer, height: int) -> int:
    """The lines on which a tile layer is drawn."""
    mask = line_mask(0 if layer.window is None else round_half_up(layer.window[1]), height, height)
    if layer.lines is None:
        return mask
    chosen = 0
    try:
        for first, last in np.array(layer.lines).reshape(-1, 2).tolist():
            chosen |= line_mask(first, last, height)
    except (TypeError, ValueError):
        raise ValueError(
            f"layer {layer.key!r}: lines must be (first, last), or a list of such pairs"
        ) from None
    return mask & chosen


def hardware_layers(layers: Iterable[TileLayer], height: int) -> list[tuple[int, list[TileLayer]]]:
    """Group layers that can share a hardware layer, backmost first; each group comes with its lines."""
    masked = [(lines_of(layer, height), layer) for layer in sorted(layers, key=lambda layer: layer.z)]
    groups = _first_fit(masked)
    if 2 < len(groups) < len(masked):  # From the top of the screen down, bands pack as tightly as they can.
        groups = min(groups, _first_fit(sorted(masked, key=lambda item: item[0] & -item[0])), key=len)
        groups.sort(key=lambda group: min(layer.z for layer in group[1]))
    return groups


def _first_fit(masked: Iterable[tuple[int, TileLayer]]) -> list[tuple[int, list[TileLayer]]]:
    groups: list[tuple[int, list[TileLayer]]] = []
    for mask, layer in masked:
        for number, (taken, members) in enumerate(groups):
            if not taken & mask:
                groups[number] = taken | mask, [*members, layer]
                break
        else:
            groups.append((mask, [layer]))
    return groups
