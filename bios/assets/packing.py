"""Group sets of colours into as few palettes as can be found.

The problem is NP-hard. A greedy pass gives a first answer; an exhaustive search then improves it or proves it
best, and a local search takes over where that runs out of steps. Budgets count steps, so results repeat.
"""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

Colors = frozenset[int]

_MAX_SEARCHED_SETS = 2500
_MAX_SEARCHED_COLORS = 1024
_MAX_SEARCHED_PALETTES = 32
_EXHAUSTIVE_STEPS = 30_000
_LOCAL_STEPS = 150
_EFFORT_OVER_LIMIT = 20


class Packing(NamedTuple):
    palettes: list[Colors]
    proven: bool  # that fewer cannot do


class _OutOfStepsError(Exception):
    pass


def pack(color_sets: Iterable[Colors], size: int, limit: int) -> Packing:
    """Palettes of at most `size` colours, one holding each set. Tries hardest to get within `limit`."""
    sets = sorted(set(color_sets), key=lambda colors: (-len(colors), sorted(colors)))
    everything = Colors().union(*sets)
    if len(everything) <= size:
        return Packing([everything], True)
    fewest = -(-len(everything) // size)
    if len(everything) > _MAX_SEARCHED_COLORS:
        palettes = _greedy(sets, size)
        return Packing(palettes, len(palettes) == fewest)
    sets = _without_subsets(sets)
    palettes = _greedy(sets, size)
    if len(sets) > _MAX_SEARCHED_SETS:
        return Packing(palettes, len(palettes) == fewest)

    def improve(count: int, effort: int) -> bool:
        nonlocal palettes, fewest
        if not fewest <= count < len(palettes) or count > _MAX_SEARCHED_PALETTES:
            return False
        try:
            found = _exhaustive(sets, size, count, _EXHAUSTIVE_STEPS * effort)
            fewest = fewest if found else count + 1
        except _OutOfStepsError:
            found = _local(sets, size, palettes[:count], _LOCAL_STEPS * effort)
        palettes = found or palettes
        return bool(found)

    improve(limit, _EFFORT_OVER_LIMIT)
    while improve(len(palettes) - 1, 1):
        pass
    return Packing(palettes, len(palettes) == fewest)


def _without_subsets(sets: list[Colors]) -> list[Colors]:
    kept: list[Colors] = []
    holders: dict[int, int] = {}  # for each colour, a bit for each kept set that has it
    for colors in sets:
        common = (1 << len(kept)) - 1
        for color in colors:
            common &= holders.get(color, 0)
        if not common:
            for color in colors:
                holders[color] = holders.get(color, 0) | 1 << len(kept)
            kept.append(colors)
    return kept


def _greedy(sets: list[Colors], size: int) -> list[Colors]:
    palettes: list[set[int]] = []
    for colors in sets:
        # Looking only at recent palettes keeps photographs linear.
        options = [(len(colors - palette), palette) for palette in palettes[-64:]]
        options = [(added, palette) for added, palette in options if len(palette) + added <= size]
        if options:
            min(options, key=lambda option: option[0])[1].update(colors)
        else:
            palettes.append(set(colors))
    return [Colors(palette) for palette in palettes]


def _exhaustive(sets: list[Colors], size: int, count: int, steps: int) -> list[Colors] | None:
    """Depth first, always placing the set with the fewest places left. None proves that there is no way."""
    names = sorted(Colors().union(*sets))
    bit = {color: 1 << place for place, color in enumerate(names)}

    def search(waiting: list[int], palettes: list[int]) -> list[int] | None:
        nonlocal steps
        steps -= len(waiting) * (len(palettes) + 1) // 4 + 1
        if steps < 0:
            raise _OutOfStepsError
        waiting = [mask for mask in waiting if all(mask & ~palette for palette in palettes)]
        if not waiting:
            return palettes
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
    return (
        None if masks is None else [Colors(color for color in names if mask & bit[color]) for mask in masks]
    )


def _local(sets: list[Colors], size: int, start: list[Colors], steps: int) -> list[Colors] | None:
    """Swap one colour of one palette at a time. Sets that stay homeless weigh more and more."""
    names = sorted(Colors().union(*sets))
    uses = np.array([[color in colors for color in names] for colors in sets], np.int64)
    held = np.array([[color in colors for color in names] for colors in start])
    for palette in held:
        palette[np.flatnonzero(~palette)[: size - palette.sum()]] = True
    missing = uses @ ~held.T
    weights = np.ones(len(sets), np.int64)
    rng = random.Random(0)
    for _ in range(steps):
        ranked = np.sort(missing, axis=1)
        homeless = np.flatnonzero(ranked[:, 0])
        if not len(homeless):
            homes = missing.argmin(axis=1)
            return [
                Colors().union(*(sets[n] for n in np.flatnonzero(homes == home))) for home in np.unique(homes)
            ]
        wanted = uses[homeless[rng.randrange(len(homeless))]] > 0
        moves = []
        for number, palette in enumerate(held):
            near = np.flatnonzero(missing[:, number] == ranked[:, 0])  # the sets that this palette suits best
            tied = ranked[near, 0] == ranked[near, 1]
            adds, drops = np.flatnonzero(wanted & ~palette), np.flatnonzero(palette & ~wanted)
            added, dropped = uses[near[:, None], adds], uses[near[:, None], drops]
            gain, loss = weights[near] @ added, (weights[near] * ~tied) @ dropped
            change = loss - gain[:, None] + (added.T * (weights[near] * tied)) @ dropped
            add, drop = divmod(int(change.argmin()), len(drops))
            moves.append((change[add, drop], rng.random(), number, adds[add], drops[drop]))
        best, _, number, add, drop = min(moves)
        if best >= 0:
            weights[homeless] += 1
        held[number, add], held[number, drop] = True, False
        missing[:, number] += uses[:, drop] - uses[:, add]
    return None
