"""Where a step runs, and the image that it reads."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.api import Image, LensView, PixelBox


class Carrier(Enum):
    """The kind of image that a step works on."""

    SPRITE = auto()  # A sprite's own art.
    LAYER = auto()  # A layer, drawn on its own.
    SCENE = auto()  # Everything that is drawn so far.
    LENS = auto()  # A copy of the scene, which shows only through a sprite.


class Site(NamedTuple):
    """Where a step runs. The size is that of the sprite's art, or else of the screen."""

    carrier: Carrier
    width: int
    height: int
    lens: LensView | None = None


class Source:
    """An image over `bounds` that is all in memory."""

    def __init__(self, pixels: Image, bounds: PixelBox) -> None:
        self.bounds = bounds
        self._pixels = pixels
        self._held = bounds

    def crop(self, box: PixelBox) -> Image:
        """A view of the pixels in a box, which must lie within `bounds`."""
        return self._pixels[box.within(self._held)]

    def gather(self, columns: NDArray[Any], rows: NDArray[Any], stretch: bool) -> Image:
        """The pixels at whole coordinates. Off the image they are clear, or the nearest if `stretch`."""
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

    def __init__(self, compute: Callable[[PixelBox], Image], bounds: PixelBox, likely: PixelBox) -> None:
        self.bounds = bounds
        self._compute = compute
        self._held = likely
        self._computed = False

    def crop(self, box: PixelBox) -> Image:
        self._hold(box)
        return super().crop(box)

    def _prepare(self, columns: NDArray[Any], rows: NDArray[Any]) -> None:
        self._hold(PixelBox(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1))

    def _hold(self, box: PixelBox) -> None:
        if not self._computed or not self._held.holds(box):
            self._held = self._held.joined(box)
            self._pixels = self._compute(self._held)
            self._computed = True
