"""A tile layer's fields, checked and put in the hardware's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import Edge
from bios.geometry.transform import IDENTITY
from bios.scene.layers import TileLayer, TileWrap
from bios.submit.checks import coefficients, whole_point
from bios.submit.line_sets import bands_of, lines_of
from vconsole.hardware.api import LineTable, Profile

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
        self.layer, self.key, self.owner = layer, layer.key, f"layer {layer.key!r}"
        self.shape = self._shape(layer.tiles)
        wrap, edge, height = layer.wrap, layer.transform_edge, profile.height
        if type(wrap) is not TileWrap or (type(edge) is not Edge and edge is not None):
            raise TypeError(f"{self.owner}: wrap takes a TileWrap, and transform_edge an Edge or None")
        transformed = layer.transform is not IDENTITY or layer.line_transform is not None
        self.matrices = self._matrices(layer, height) if transformed else None
        """Nine coefficients, once or for each line; None without a transform."""
        transformed, windowed = self.matrices is not None, layer.window is not None
        self.unbounded = transformed and edge is None
        """Whether any cell of the map might show."""
        x, y = whole_point(layer.scroll, self.owner, "scroll")
        self.line_scroll: NDArray[np.int64] | None = None
        self.left = 0
        if windowed:
            if transformed:
                raise ValueError(
                    f"{self.owner}: the window cannot be transformed; use `lines` in place of `window`"
                )
            x, y = whole_point(layer.window, self.owner, "window")
            x, y, self.left = -x, -y, min(max(x, 0), profile.width)
        elif layer.line_scroll is not None:
            self.line_scroll = self._offsets(layer.line_scroll, height)
        if not (-_FAR <= x <= _FAR and -_FAR <= y <= _FAR):
            x, y = self._nearer(x, self.shape[1]), self._nearer(y, self.shape[0])
        self.scroll = x, y
        if windowed or layer.lines is not None:
            self.lines = lines_of(layer, height) if self.left < profile.width else 0
            self.bands = bands_of(self.lines)
        else:
            self.lines, self.bands = (1 << height) - 1, [(0, height - 1)]
        self.view = tuple.__new__(View, (self.scroll, self.line_scroll, transformed, windowed, self.bands))
        self.form = self.shape, self.lines, wrap, edge, transformed, windowed and self.scroll
        """All that the layer's place in the hardware depends on. Scrolling and turning leave it alone."""
        self.swayed: View | None = None
        """The view under the cartridge's own HDMA, if that scrolls the layer."""

    def sway(self, tables: Sequence[LineTable | None], height: int) -> None:
        """Note the cartridge's tables for X and Y, which stand in for the scroll on their lines."""
        offsets = np.zeros((height, 2), np.int64)
        if self.line_scroll is not None:
            offsets[:, : self.line_scroll.shape[1]] = self.line_scroll
        for axis, table in enumerate(tables):
            if table:
                lines = slice(table.first, table.first + len(table.values))
                offsets[lines, axis] = table.values - self.scroll[axis]
        self.swayed = self.view._replace(line_scroll=offsets)

    def _nearer(self, scroll: int, cells: int) -> int:
        """A scroll that shows the same and fits the registers."""
        return scroll % (cells * 8) if self.layer.wrap is TileWrap.REPEAT else min(max(scroll, -_FAR), _FAR)

    def _shape(self, tiles: Any) -> tuple[int, int]:
        try:
            shape = tiles.shape if isinstance(tiles, np.ndarray) else (len(tiles), *set(map(len, tiles)))
        except TypeError:
            shape = ()
        if len(shape) != 2 or 0 in shape:
            raise ValueError(
                f"{self.owner}: tiles must be [row][column], not empty, with rows all of one length"
            )
        if shape[0] > MAX_MAP_SIDE or shape[1] > MAX_MAP_SIDE:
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
            # Finding where the extremes lie takes NumPy a fifth as long as finding them.
            if offsets.item(offsets.argmin()) >= -_FAR and offsets.item(offsets.argmax()) <= _FAR:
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
