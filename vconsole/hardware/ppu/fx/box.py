"""Rectangles of pixels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class PixelBox(NamedTuple):
    """The pixels from `left` and `top` up to, but not including, `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def of(image: NDArray[Any]) -> PixelBox:
        """The box that a whole image covers."""
        return PixelBox(0, 0, image.shape[1], image.shape[0])

    @staticmethod
    def around(boxes: Sequence[PixelBox]) -> PixelBox:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return PixelBox(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def shape(self) -> tuple[int, int]:
        return (self.bottom - self.top, self.right - self.left)

    @property
    def is_empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def grown(self, dx: int, dy: int) -> PixelBox:
        return PixelBox(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def moved(self, dx: int, dy: int) -> PixelBox:
        left, top, right, bottom = self
        return PixelBox(left + dx, top + dy, right + dx, bottom + dy)

    def clipped(self, other: PixelBox) -> PixelBox:
        """The part that both boxes hold. Effects call this often, and `max` would take twice as long."""
        left, top, right, bottom = other
        return PixelBox(
            self.left if self.left > left else left,
            self.top if self.top > top else top,
            self.right if self.right < right else right,
            self.bottom if self.bottom < bottom else bottom,
        )

    def joined(self, other: PixelBox) -> PixelBox:
        return PixelBox.around([self, other])

    def holds(self, other: PixelBox) -> bool:
        left, top, right, bottom = other
        return self.left <= left and self.top <= top and self.right >= right and self.bottom >= bottom

    def comes_within(self, distance: int, other: PixelBox) -> bool:
        """Whether this box would overlap the other if it grew by `distance` on every side."""
        left, top, right, bottom = self
        overlaps_across = left - distance < other.right and other.left < right + distance
        return overlaps_across and top - distance < other.bottom and other.top < bottom + distance

    def within(self, outer: PixelBox) -> tuple[slice, slice]:
        """The index of this box in an image that covers `outer`."""
        left, top = outer.left, outer.top
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)

    def centers(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The pixel centres: a row of x and a column of y."""
        x = np.arange(self.left + 0.5, self.right)
        y = np.arange(self.top + 0.5, self.bottom)
        return x[None, :], y[:, None]
