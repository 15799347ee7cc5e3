"""Where a step runs, and the image that it reads."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.api import Box, Image, LensView


class Carrier(Enum):
    SPRITE = auto()  # its own art
    LAYER = auto()  # an isolated layer's image
    SCENE = auto()
    LENS = auto()  # a copy of the scene


class Site(NamedTuple):
    """`width` and `height` are the formulas' W and H: the quad's or the screen's."""

    carrier: Carrier
    width: int
    height: int
    lens: LensView | None = None


class Source:
    """An image over `bounds` that is all in memory."""

    def __init__(self, pixels: Image, bounds: Box) -> None:
        self.bounds = bounds
        self._pixels, self._held = pixels, bounds

    def crop(self, box: Box) -> Image:
        return self._pixels[box.within(self._held)]

    def gather(self, columns: NDArray[Any], rows: NDArray[Any], stretch: bool) -> Image:
        """The pixels at whole coordinates, which broadcast. Off the image: the nearest, or nothing."""
        left, top, right, bottom = self.bounds
        near_columns, near_rows = np.clip(columns, left, right - 1), np.clip(rows, top, bottom - 1)
        if not near_columns.size or not near_rows.size:
            return np.zeros(np.broadcast_shapes(columns.shape, rows.shape), np.uint32)
        self._prepare(near_columns, near_rows)
        held = self._held
        index = (near_rows - held.top) * (held.right - held.left) + (near_columns - held.left)
        pixels: Image = np.asarray(self._pixels.take(index))
        if not stretch:
            for near, wanted in ((near_columns, columns), (near_rows, rows)):
                if not (found := near == wanted).all():
                    pixels *= found
        return pixels

    def _prepare(self, columns: NDArray[Any], rows: NDArray[Any]) -> None:
        """Make sure that these pixels are held."""


class DeferredSource(Source):
    """An image computed only where it is read, so that a lens's chain costs its footprint."""

    def __init__(self, compute: Callable[[Box], Image], bounds: Box, likely: Box) -> None:
        self.bounds = bounds
        self._compute = compute
        self._held = likely
        self._computed = False

    def crop(self, box: Box) -> Image:
        self._hold(box)
        return super().crop(box)

    def _prepare(self, columns: NDArray[Any], rows: NDArray[Any]) -> None:
        self._hold(Box(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1))

    def _hold(self, box: Box) -> None:
        if not self._computed or not self._held.holds(box):
            self._held = self._held.joined(box)
            self._pixels, self._computed = self._compute(self._held), True
