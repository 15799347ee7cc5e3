"""Fits the colours of text into the palettes that a frame leaves free."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from bios.scene.palette import Palette
from bios.submit.palette_slots import CLEAR
from vconsole.hardware.api import Rgba

ColorGroup = tuple[Rgba, ...]
"""Colours that must all come from one palette."""

_MAX_PALETTES_PER_TEXT = 8
_UNNOTICED_ERROR = 48
"""A stand-in colour that is this close in every channel is not worth a warning."""


class PaletteBudget(NamedTuple):
    """How many palettes text may make, and the game's own, to borrow from when those are too few."""

    free: int
    borrowable: dict[Palette, ColorGroup]
    """Each with the colours that it had when the budget was made."""


def palette_budget(in_use: Collection[Palette], free: int, text_count: int) -> PaletteBudget:
    """The budget for some texts, given the game's palettes and the number of free slots."""
    plenty = _MAX_PALETTES_PER_TEXT * text_count
    if free >= plenty:
        # This budget does not change with the game's palettes, so the text is not fitted again when they do.
        return PaletteBudget(plenty, {})
    return PaletteBudget(free, {palette: palette.colors for palette in in_use if len(palette.colors) > 1})


class PaletteChoice(NamedTuple):
    """The palette for a group of colours, and each colour's index in it."""

    palette: Palette | ColorGroup
    """One of the game's, or the colours for a new one."""
    indices: tuple[int, ...]
    is_faithful: bool


def fit_colors(groups: Sequence[ColorGroup], palette_size: int, budget: PaletteBudget) -> list[PaletteChoice]:
    """Choose a palette for each group of different colours. Index 0 stays transparent."""
    distinct = list(dict.fromkeys(groups))
    made: list[list[Rgba]] = []
    for group in sorted(distinct, key=len, reverse=True):
        wanted = group[: palette_size - 1]
        missing = [[color for color in wanted if color not in palette] for palette in made]
        with_room = [n for n, palette in enumerate(made) if len(palette) + len(missing[n]) <= palette_size]
        if with_room:
            best = min(with_room, key=lambda n: len(missing[n]))
            made[best] += missing[best]
        elif len(made) < budget.free or not (made or budget.borrowable):
            made.append([CLEAR, *wanted])
    new_palettes = [tuple(palette) for palette in made]
    choices = {group: _choose(group, new_palettes, budget) for group in distinct}
    return [choices[group] for group in groups]


def _choose(group: ColorGroup, new_palettes: list[ColorGroup], budget: PaletteBudget) -> PaletteChoice:
    for colors in new_palettes:
        if all(color in colors for color in group):
            return PaletteChoice(colors, tuple(map(colors.index, group)), is_faithful=True)
    matches = [_nearest(group, colors, colors) for colors in new_palettes]
    matches += [_nearest(group, palette, colors) for palette, colors in budget.borrowable.items()]
    return min(matches, key=lambda match: (match.merged_colors, match.squared_error)).choice


class _ColorMatch(NamedTuple):
    choice: PaletteChoice
    merged_colors: int
    """How many colours had to share an index with another."""
    squared_error: int


def _nearest(group: ColorGroup, palette: Palette | ColorGroup, colors: ColorGroup) -> _ColorMatch:
    errors = np.abs(np.array(group)[:, None] - np.array(colors[1:]))
    squared_errors = (errors**2).sum(axis=2)
    # Letters that share an index with their background vanish, so each colour gets its own if it can.
    picks: list[int] = []
    for row in squared_errors:
        nearest_first = np.argsort(row, kind="stable").tolist()
        picks.append(next((index for index in nearest_first if index not in picks), nearest_first[0]))
    rows = np.arange(len(group))
    is_faithful = bool(errors[rows, picks].max() <= _UNNOTICED_ERROR)
    choice = PaletteChoice(palette, tuple(pick + 1 for pick in picks), is_faithful)
    return _ColorMatch(choice, len(picks) - len(set(picks)), int(squared_errors[rows, picks].sum()))
