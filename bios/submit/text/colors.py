"""Fit the colours of text into the palettes that a frame leaves free."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bios.scene.palette import Palette
from vconsole.hardware.api import Rgba

HOLE: Rgba = (0, 0, 0, 0)

# A stand-in colour this close in every channel is not worth a warning.
_UNNOTICED = 48


class Room(NamedTuple):
    """How many palettes may be made, and the game's own, to borrow when that is too few."""

    free: int
    lent: tuple[Palette, ...]


class Choice(NamedTuple):
    """A palette (the game's, or the colours for a new one) and where each wanted colour is in it."""

    palette: Palette | tuple[Rgba, ...]
    indices: tuple[int, ...]
    faithful: bool


def fit_colors(groups: Sequence[tuple[Rgba, ...]], palette_size: int, room: Room) -> list[Choice]:
    """Choose a palette for each group of colours. Index 0 stays the hole."""
    made: list[list[Rgba]] = []
    for group in sorted(dict.fromkeys(groups), key=len, reverse=True):
        wanted = group[: palette_size - 1]
        missing = [[color for color in wanted if color not in palette] for palette in made]
        fitting = [n for n, palette in enumerate(made) if len(palette) + len(missing[n]) <= palette_size]
        if fitting:
            best = min(fitting, key=lambda n: len(missing[n]))
            made[best] += missing[best]
        elif len(made) < room.free or not (made or room.lent):
            made.append([HOLE, *wanted])
    options: list[Palette | tuple[Rgba, ...]] = [*map(tuple, made), *room.lent]
    choices = {group: _closest(group, options) for group in dict.fromkeys(groups)}
    return [choices[group] for group in groups]


def _closest(group: tuple[Rgba, ...], options: list[Palette | tuple[Rgba, ...]]) -> Choice:
    for option in options:
        if isinstance(option, tuple) and all(color in option for color in group):
            return Choice(option, tuple(map(option.index, group)), True)
    ranked = []
    for option in options:
        colors = (option.colors if isinstance(option, Palette) else option)[1:]
        errors = np.abs(np.array(group)[:, None] - np.array(colors))
        costs = (errors**2).sum(axis=2)
        # Letters that share an index with their background vanish, so each colour gets its own if it can.
        picks: list[int] = []
        for row in costs:
            order = np.argsort(row, kind="stable").tolist()
            picks.append(next((index for index in order if index not in picks), order[0]))
        rows = np.arange(len(group))
        choice = Choice(option, tuple(n + 1 for n in picks), bool(errors[rows, picks].max() <= _UNNOTICED))
        ranked.append((-len(set(picks)), int(costs[rows, picks].sum()), choice))
    return min(ranked, key=lambda entry: entry[:2])[2]
