"""Turns a frame's gradients into HDMA tables for the backdrop and for palette RAM."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.scene.gradient import Gradient, colors_by_line
from bios.scene.palette import Palette
from bios.submit.palette_slots import PalettePlan
from vconsole.hardware.api import Profile, Rgba, parse_color

LineColors = Mapping[tuple[int, int], Gradient]
"""By (slot, index) in palette RAM."""


@lru_cache(8)
def backdrop_table(gradient: Gradient, profile: Profile) -> NDArray[np.int64]:
    """The BACKDROP register on each line."""
    return np.array(
        [profile.color.encode(color) for color in colors_by_line(gradient, profile.height)], np.int64
    )


def place_line_colors(wanted: Mapping[Any, Gradient], plan: PalettePlan, profile: Profile) -> LineColors:
    """Find each colour in palette RAM. It may be in several slots, or in none if nothing shows it."""
    placed = {}
    for key, gradient in wanted.items():
        if not isinstance(gradient, Gradient):
            raise TypeError(f"line_colors takes a Gradient for {key!r}, not {gradient!r}")
        for slot, use in plan.stored.items():
            for index in _indices(key, use.palette, profile):
                if index != use.hole:
                    placed[slot, index] = gradient
    return placed


def _indices(key: Any, palette: Palette, profile: Profile) -> tuple[int, ...]:
    match key:
        case (Palette() as named, index):
            if index not in range(len(named)):
                raise ValueError(f"line_colors names colour {index!r} of {named!r}, which has no such index")
            return (index,) if named is palette else ()
    return _indices_of_color(parse_color(key), palette.colors, profile)


@lru_cache(256)
def _indices_of_color(color: Rgba, colors: tuple[Rgba, ...], profile: Profile) -> tuple[int, ...]:
    """Colours are compared as the machine stores them, since loading art rounds them to that."""
    wanted = profile.color.encode(color)
    return tuple(index for index, own in enumerate(colors) if own[3] and profile.color.encode(own) == wanted)
