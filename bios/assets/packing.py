"""Group sets of colours into as few palettes as can be found.

The problem is NP-hard. A greedy pass gives a first answer; an exhaustive search then improves it or proves it
best, and a local search takes over where that runs out of steps. Budgets count steps, so results repeat.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bios.assets.colors import ColorSet

_MAX_SEARCHED_SETS = 2500
_MAX_SEARCHED_COLORS = 1024
_MAX_SEARCHED_PALETTES = 32
_EXHAUSTIVE_STEPS = 30_000
_LOCAL_STEPS = 150
# How many times more steps the search gets while its answer is still over the limit.
_EFFORT_OVER_LIMIT = 20
# The greedy pass looks only at this many of its latest palettes, so that a photograph takes linear time.
_RECENT_PALETTES = 64


class Packing(NamedTuple):
    palettes: list[ColorSet]
    proven: bool  # Whether fewer palettes are known to be impossible.


class _OutOfStepsError(Exception):
    pass


def pack(color_sets: Iterable[ColorSet], size: int, limit: int) -> Packing:
    """Palettes of at most `size` colours, such that each set lies within one. It tries hard for `limit`."""
    sets = sorted(set(color_sets), key=lambda colors: (-len(colors), sorted(colors)))
    all_colors = ColorSet().union(*sets)
    if len(all_colors) <= size:
        return Packing([all_colors], True)
    lower_bound = math.ceil(len(all_colors) / size)
    if len(all_colors) > _MAX_SEARCHED_COLORS:
        palettes = _greedy(sets, size)
        return Packing(palettes, len(palettes) == lower_bound)
    sets = _without_subsets(sets)
    palettes = _greedy(sets, size)
    if len(sets) > _MAX_SEARCHED_SETS:
        return Packing(palettes, len(palettes) == lower_bound)

    def try_with(count: int, effort: int) -> bool:
        """Look for a packing into `count` palettes, and keep it if there is one."""
        nonlocal palettes, lower_bound
        if not lower_bound <= count < len(palettes) or count > _MAX_SEARCHED_PALETTES:
            return False
        try:
            found = _exhaustive_search(sets, size, count, _EXHAUSTIVE_STEPS * effort)
            if not found:
                lower_bound = count + 1
        except _OutOfStepsError:
            found = _local_search(sets, size, palettes[:count], _LOCAL_STEPS * effort)
        if found:
            palettes = found
        return bool(found)

    try_with(limit, _EFFORT_OVER_LIMIT)
    while try_with(len(palettes) - 1, 1):
        pass
    return Packing(palettes, len(palettes) == lower_bound)


def _without_subsets(sets: list[ColorSet]) -> list[ColorSet]:
    """Drop each set that lies within an earlier one, since it can share that one's palette."""
    kept: list[ColorSet] = []
    # For each colour, a mask with a bit for each kept set that has it.
    holders: dict[int, int] = {}
    for colors in sets:
        supersets = (1 << len(kept)) - 1
        for color in colors:
            supersets &= holders.get(color, 0)
        if not supersets:
            for color in colors:
                holders[color] = holders.get(color, 0) | 1 << len(kept)
            kept.append(colors)
    return kept


def _greedy(sets: list[ColorSet], size: int) -> list[ColorSet]:
    """Add each set to the palette that it enlarges least, or else start a new palette."""
    palettes: list[set[int]] = []
    for colors in sets:
        best = None
        fewest_added = size + 1
        for palette in palettes[-_RECENT_PALETTES:]:
            added = len(colors - palette)
            if added < fewest_added and len(palette) + added <= size:
                best = palette
                fewest_added = added
        if best is None:
            palettes.append(set(colors))
        else:
            best.update(colors)
    return [ColorSet(palette) for palette in palettes]


def _exhaustive_search(sets: list[ColorSet], size: int, count: int, steps: int) -> list[ColorSet] | None:
    """Search depth first, always placing the set with the fewest choices. None proves that there is no way.

    For speed, the sets and the palettes are masks with a bit for each colour.
    """
    all_colors = sorted(ColorSet().union(*sets))
    bit = {color: 1 << place for place, color in enumerate(all_colors)}

    def search(waiting: list[int], palettes: list[int]) -> list[int] | None:
        nonlocal steps
        steps -= len(waiting) * (len(palettes) + 1) // 4 + 1
        if steps < 0:
            raise _OutOfStepsError
        waiting = [mask for mask in waiting if all(mask & ~palette for palette in palettes)]
        if not waiting:
            return palettes
        # A new, empty palette is one of the choices until there are `count` of them.
        places = [*palettes, 0][:count]

        def room_for(mask: int) -> list[int]:
            return [place for place, palette in enumerate(places) if (palette | mask).bit_count() <= size]

        chosen = min(waiting, key=lambda mask: len(room_for(mask)))
        for place in sorted(room_for(chosen), key=lambda place: (chosen & ~places[place]).bit_count()):
            grown = [*palettes[:place], places[place] | chosen, *palettes[place + 1 :]]
            if (found := search(waiting, grown)) is not None:
                return found
        return None

    masks = search([sum(bit[color] for color in colors) for colors in sets], [])
    if masks is None:
        return None
    return [ColorSet(color for color in all_colors if mask & bit[color]) for mask in masks]


class _Swap(NamedTuple):
    """One colour of one palette exchanged for another. The cheapest swap sorts first."""

    cost: int
    tie_break: float
    palette: int
    added: int
    dropped: int


def _local_search(
    sets: list[ColorSet], size: int, start: list[ColorSet], steps: int
) -> list[ColorSet] | None:
    """Swap one colour of one palette at a time, until every set lies within a palette.

    When no swap helps, the sets that are still unplaced gain weight, which leads out of a local minimum.
    """
    all_colors = sorted(ColorSet().union(*sets))
    needs = np.array([[color in colors for color in all_colors] for colors in sets], np.int64)
    palettes = np.array([[color in colors for color in all_colors] for colors in start])
    for palette in palettes:
        # A swap needs something to drop, so every palette starts full.
        palette[np.flatnonzero(~palette)[: size - palette.sum()]] = True
    missing = needs @ ~palettes.T  # How many of its colours each set lacks in each palette.
    weights = np.ones(len(sets), np.int64)
    rng = random.Random(0)
    for _ in range(steps):
        ranked = np.sort(missing, axis=1)
        unplaced = np.flatnonzero(ranked[:, 0])
        if not len(unplaced):
            choices = missing.argmin(axis=1)
            groups = [np.flatnonzero(choices == number) for number in np.unique(choices)]
            return [ColorSet().union(*(sets[member] for member in group)) for group in groups]
        wanted = needs[unplaced[rng.randrange(len(unplaced))]] > 0
        swaps = []
        for number, palette in enumerate(palettes):
            # Only the sets that this palette suits best are affected. One that has an equally good second
            # palette loses nothing by a drop, though the drop can cancel what it gains by the addition.
            affected = np.flatnonzero(missing[:, number] == ranked[:, 0])
            has_second = ranked[affected, 0] == ranked[affected, 1]
            addable = np.flatnonzero(wanted & ~palette)
            droppable = np.flatnonzero(palette & ~wanted)
            needs_added = needs[affected[:, None], addable]
            needs_dropped = needs[affected[:, None], droppable]
            gain = weights[affected] @ needs_added
            loss = (weights[affected] * ~has_second) @ needs_dropped
            cancelled = (needs_added.T * (weights[affected] * has_second)) @ needs_dropped
            costs = loss - gain[:, None] + cancelled
            add, drop = divmod(int(costs.argmin()), len(droppable))
            swaps.append(_Swap(costs[add, drop], rng.random(), number, addable[add], droppable[drop]))
        best = min(swaps)
        if best.cost >= 0:
            weights[unplaced] += 1
        palettes[best.palette, best.added] = True
        palettes[best.palette, best.dropped] = False
        missing[:, best.palette] += needs[:, best.dropped] - needs[:, best.added]
    return None
