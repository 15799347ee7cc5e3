"""Rectangles of pixels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Box(NamedTuple):
    """The pixels from `left` and `top` up to, but not including, `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(boxes: Sequence[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def shape(self) -> tuple[int, int]:
        return (self.bottom - self.top, self.right - self.left)

    @property
    def is_empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def grown(self, dx: int, dy: int) -> Box:
        return Box(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def clipped(self, other: Box) -> Box:
        (a, b, c, d), (e, f, g, h) = self, other
        return Box(a if a > e else e, b if b > f else f, c if c < g else g, d if d < h else h)

    def joined(self, other: Box) -> Box:
        (a, b, c, d), (e, f, g, h) = self, other
        return Box(a if a < e else e, b if b < f else f, c if c > g else g, d if d > h else h)

    def holds(self, other: Box) -> bool:
        (a, b, c, d), (e, f, g, h) = self, other
        return a <= e and b <= f and c >= g and d >= h

    def within(self, outer: Box) -> tuple[slice, slice]:
        """The index of this box in an image that covers `outer`."""
        left, top = outer.left, outer.top
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)

    def centers(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The pixel centres: a row of x and a column of y."""
        return np.arange(self.left + 0.5, self.right)[None, :], np.arange(self.top + 0.5, self.bottom)[
            :, None
        ]
