"""What a font file holds, whatever its format."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.files.limits import check_limit

MAX_FONT_SIZE = 256
MAX_GLYPH_SIDE = 1024
MAX_GLYPHS = 200_000


class GlyphBitmap(NamedTuple):
    """A glyph's ink. Its corner is `left` pixels after the pen and `top` pixels above the baseline."""

    ink: NDArray[np.bool_]
    left: int
    top: int
    advance: int


class Face(NamedTuple):
    """A font at one size. A line has `ascent` rows above the baseline and `descent` below it."""

    characters: Collection[str]
    ascent: int
    descent: int
    draw: Callable[[str], GlyphBitmap]


def check_glyph_size(path: Path, *distances: int) -> None:
    """Refuse a glyph or a line whose sides or offsets are beyond all reason."""
    longest = max(map(abs, distances))
    check_limit(path, longest, MAX_GLYPH_SIDE, "pixels across a glyph or a line", "use a smaller font")
