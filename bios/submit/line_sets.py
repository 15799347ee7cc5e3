"""Sets of screen lines. A set is an integer in which bit n stands for line n."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

Bands = list[tuple[int, int]]
"""Runs of lines from the top down, each as its first and last line."""


def line_mask(first: int, last: int, height: int) -> int:
    """The lines from `first` to `last` that are on screen."""
    if first < 0:
        first = 0
    if last >= height:
        last = height - 1
    return (1 << last + 1) - (1 << first) if first <= last else 0


def bands_of(lines: int) -> Bands:
    """Split a set into its runs of consecutive lines."""
    bands = []
    while lines:
        first = _lowest_bit(lines)
        # Adding a run's lowest bit carries through the run, and sets the bit just past its end.
        carried = lines + (1 << first)
        bands.append((first, _lowest_bit(carried) - 1))
        lines &= carried
    return bands


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def parse_lines(bands: Any, height: int, owner: str) -> int:
    """The set that a layer's `lines` field describes: one (first, last) pair, or a list of them."""
    lines = 0
    try:
        if type(bands) is tuple and len(bands) == 2 and type(bands[0]) is type(bands[1]) is int:
            return line_mask(bands[0], bands[1], height)
        for first, last in np.array(bands).reshape(-1, 2).tolist():
            lines |= line_mask(first, last, height)
    except (TypeError, ValueError):
        raise ValueError(f"{owner}: lines must be (first, last), or a list of such pairs") from None
    return lines


def disjoint_groups(line_sets: Sequence[int]) -> list[list[int]]:
    """Group the indices of sets that have no line in common. The group that holds index 0 comes first."""
    indices = range(len(line_sets))
    groups = _first_fit(line_sets, indices)
    if 2 < len(groups) < len(line_sets):
        # Single bands need the fewest groups when they are taken from the top of the screen down.
        top_down = sorted(indices, key=lambda index: _lowest_bit(line_sets[index]))
        groups = min(groups, _first_fit(line_sets, top_down), key=len)
        groups.sort(key=min)
    return groups


def _first_fit(line_sets: Sequence[int], order: Sequence[int]) -> list[list[int]]:
    groups: list[list[int]] = []
    for index in order:
        for group in groups:
            if not any(line_sets[member] & line_sets[index] for member in group):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups
