"""A tile layer's fields, checked and put in the hardware's terms."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.video.checks import coefficients, whole_point
from bios.video.geometry import IDENTITY
from bios.video.layers import Edge, TileLayer, TileWrap
from bios.video.line_sets import bands_of, lines_of
from vconsole.hardware import Profile

MAX_MAP_SIDE = 65535
_FAR = 1 << 29


class View(NamedTuple):
    """How a layer lies on the screen: all that easing into the next frame needs to know of it."""

    scroll: tuple[int, int]
    line_scroll: NDArray[np.int64] | None
    transformed: bool
    windowed: bool
    bands: list[tuple[int, int]]


class TileSource:
    """What placing a layer needs to know, without reading its cells."""

    def __init__(self, layer: TileLayer, profile: Profile) -> None:
        self.layer, self.owner = layer, f"layer {layer.key!r}"
        self.shape = self._shape(layer.tiles)
        if not isinstance(layer.wrap, TileWrap) or not isinstance(layer.transform_edge, Edge | None):
            raise TypeError(f"{self.owner}: wrap takes a TileWrap, and transform_edge an Edge or None")
        self.matrices = self._matrices(layer, profile.height)
        """Nine coefficients, once or for each line; None without a transform."""
        self.scroll = whole_point(layer.scroll, self.owner, "scroll")
        self.line_scroll: NDArray[np.int64] | None = None
        self.left = 0
        if layer.window is not None:
            if self.matrices is not None:
                raise ValueError(
                    f"{self.owner}: the window cannot be transformed; use `lines` in place of `window`"
                )
            x, y = whole_point(layer.window, self.owner, "window")
            self.scroll, self.left = (-x, -y), min(max(x, 0), profile.width)
        elif layer.line_scroll is not None:
            self.line_scroll = self._offsets(layer.line_scroll, profile.height)
        if max(map(abs, self.scroll)) > _FAR:
            self.scroll = (
                self._nearer(self.scroll[0], self.shape[1]),
                self._nearer(self.scroll[1], self.shape[0]),
            )
        self.lines = lines_of(layer, profile.height) if self.left < profile.width else 0
        self.bands = bands_of(self.lines)
        self.view = View(
            self.scroll, self.line_scroll, self.matrices is not None, layer.window is not None, self.bands
        )

    @property
    def unbounded(self) -> bool:
        """Whether any cell of the map might show."""
        return self.matrices is not None and self.layer.transform_edge is None

    def _nearer(self, scroll: int, cells: int) -> int:
        """A scroll that shows the same and fits the registers."""
        return scroll % (cells * 8) if self.layer.wrap is TileWrap.REPEAT else min(max(scroll, -_FAR), _FAR)

    def _shape(self, tiles: Any) -> tuple[int, int]:
        try:
            shape = tiles.shape if isinstance(tiles, np.ndarray) else (len(tiles), *set(map(len, tiles)))
        except TypeError:
            shape = ()
        if len(shape) != 2 or not all(shape):
            raise ValueError(
                f"{self.owner}: tiles must be [row][column], not empty, with rows all of one length"
            )
        if max(shape) > MAX_MAP_SIDE:
            raise ValueError(f"{self.owner}: a map has at most {MAX_MAP_SIDE} cells on a side; split it")
        return shape[0], shape[1]

    def _offsets(self, line_scroll: Any, height: int) -> NDArray[np.int64]:
        """[line, axis], with one axis if only dx was given."""
        try:
            offsets = np.asarray(line_scroll)
        except ValueError:  # Some lines give dx and others (dx, dy).
            offsets = np.array(
                [(item, 0) if np.ndim(item) == 0 else (*item, None)[:2] for item in line_scroll]
            )
        if offsets.shape in ((height,), (height, 2)) and offsets.dtype.kind in "iuf":
            if offsets.dtype.kind == "f":
                offsets = np.floor(offsets + np.float64(0.5))
            if offsets.min() >= -_FAR and offsets.max() <= _FAR:
                return offsets.astype(np.int64).reshape(height, -1)
        raise ValueError(
            f"{self.owner}: line_scroll needs a finite dx or (dx, dy) for each of the {height} lines; "
            f"this one has the shape {offsets.shape}"
        )

    def _matrices(self, layer: TileLayer, height: int) -> NDArray[np.float64] | None:
        table = layer.line_transform
        if table is None:
            own = None if layer.transform is IDENTITY else coefficients(layer.transform, self.owner)
            return None if own is None or own == IDENTITY.coefficients else np.array([own], np.float64)
        if not isinstance(table, np.ndarray) or table.dtype == object:
            table = np.array([(0,) * 9 if one is None else coefficients(one, self.owner) for one in table])
        if table.shape not in ((height, 9), (height, 3, 3)):
            raise ValueError(
                f"{self.owner}: line_transform needs a Transform for each of the screen's {height} lines, "
                f"not {len(table)}"
            )
        return table.astype(np.float64).reshape(height, 9)
