"""A colour that changes down the screen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vconsole.hardware.api import Color, Rgba, parse_color


@dataclass(frozen=True, init=False)
class Gradient:
    """Colours spread evenly from the top line to the bottom one, or over `lines`, which are (first, last).

    The first colour holds above them, and the last below. A colour for each line is kept exact.
    """

    colors: tuple[Rgba, ...]
    lines: tuple[int, int] | None

    def __init__(self, *colors: Color, lines: tuple[int, int] | None = None) -> None:
        if not colors:
            raise ValueError('a Gradient needs colours, as in Gradient("#000040", "#ff8000")')
        if lines is not None and (len(lines) != 2 or not lines[0] < lines[1]):
            raise ValueError(f"a Gradient's lines are (first, last) with first above last, not {lines!r}")
        object.__setattr__(self, "colors", tuple(map(parse_color, colors)))
        object.__setattr__(self, "lines", None if lines is None else tuple(lines))


@lru_cache(32)
def colors_by_line(gradient: Gradient, height: int) -> list[list[int]]:
    """A gradient's RGBA on each line of a screen."""
    first, last = gradient.lines or (0, height - 1)
    stops = np.linspace(first, last, len(gradient.colors))
    channels = [np.interp(np.arange(height), stops, levels) for levels in np.transpose(gradient.colors)]
    colors: list[list[int]] = np.rint(channels).astype(np.uint8).T.tolist()
    return colors
