"""A tile layer's fields, checked and put in the hardware's terms. Its cells are not read here."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import Edge, round_up
from bios.geometry.transform import IDENTITY
from bios.scene.layers import TileLayer, TileWrap
from bios.submit.checks import coefficients, whole_point
from bios.submit.line_sets import line_mask, parse_lines
from vconsole.hardware.api import LineTable, Profile, read_only_data

MAX_MAP_SIDE = 65535
_MAX_SCROLL = 1 << 29
"""A scroll and a line's offset of this size still fit a register when they are added."""


class TileGeometry(NamedTuple):
    """All that decides a tile layer's place in the hardware. Scrolling and turning do not change it."""

    key: str
    rows: int
    columns: int
    lines: int
    """The set of screen lines that it is drawn on."""
    wrap: TileWrap
    edge: Edge | None
    is_transformed: bool
    window_scroll: tuple[int, int] | None
    """For a layer that has a `window`, the scroll that puts the map's corner there."""
    left: int
    """The first screen column that it is drawn on."""
    has_column_scroll: bool = False

    @property
    def owner(self) -> str:
        """The layer's name in error messages and in the debugger."""
        return f"layer {self.key!r}"

    @property
    def is_unbounded(self) -> bool:
        """Whether a transform might bring any cell of the map on screen."""
        return self.is_transformed and self.edge is None


@read_only_data
class TileSource:
    """A tile layer as one frame shows it. All but `layer` is a snapshot, which later frames can rely on."""

    layer: TileLayer
    geometry: TileGeometry
    scroll: tuple[int, int]
    line_scroll: NDArray[np.int64] | None
    """[line, axis]. It has one axis if the game gave only dx."""
    matrices: NDArray[np.float64] | None
    """One row of nine coefficients, or a row for each line."""
    column_scroll: NDArray[np.int64] | None = None
    """A dy for each 16 pixels across the map, repeating."""

    def on_lines(self, lines: int) -> TileSource:
        """The same layer, drawn on another set of lines."""
        geometry = self.geometry._replace(lines=lines)
        return TileSource(
            self.layer, geometry, self.scroll, self.line_scroll, self.matrices, self.column_scroll
        )

    def apply_user_hdma(self, tables: list[LineTable | None], height: int) -> TileSource:
        """The layer as the cartridge's own HDMA tables for X and Y scroll it."""
        offsets = np.zeros((height, 2), np.int64)
        if self.line_scroll is not None:
            offsets[:, : self.line_scroll.shape[1]] = self.line_scroll
        for axis, table in enumerate(tables):
            if table:
                lines = slice(table.first, table.first + len(table.values))
                offsets[lines, axis] = table.values - self.scroll[axis]
        return replace(self, line_scroll=offsets)


def check_tile_layer(layer: TileLayer, profile: Profile) -> TileSource:
    """Check a layer's fields, and take a snapshot of them."""
    owner = f"layer {layer.key!r}"
    height = profile.height
    rows, columns = _map_shape(layer.tiles, owner)
    if layer.frame_table:
        frame_width, frame_height = layer.frame_table.size
        rows = round_up(rows * frame_height) // 8
        columns = round_up(columns * frame_width) // 8
    if rows > MAX_MAP_SIDE or columns > MAX_MAP_SIDE:
        raise ValueError(f"{owner}: a map has at most {MAX_MAP_SIDE} cells on a side; split it")
    wrap = layer.wrap
    edge = layer.transform_edge
    if type(wrap) is not TileWrap or (type(edge) is not Edge and edge is not None):
        raise TypeError(f"{owner}: wrap takes a TileWrap, and transform_edge an Edge or None")
    matrices = None
    if layer.transform is not IDENTITY or layer.line_transform is not None:
        matrices = _matrices(layer, height, owner)

    x, y = whole_point(layer.scroll, owner, "scroll")
    lines = (1 << height) - 1 if layer.lines is None else parse_lines(layer.lines, height, owner)
    left = 0
    line_scroll = None
    if layer.window is not None:
        if matrices is not None:
            raise ValueError(f"{owner}: the window cannot be transformed; use `lines` in place of `window`")
        window_x, window_y = whole_point(layer.window, owner, "window")
        lines &= line_mask(window_y, height, height)
        left = min(max(window_x, 0), profile.width)
        x, y = -window_x, -window_y
    elif layer.line_scroll is not None:
        line_scroll = _line_offsets(layer.line_scroll, height, owner)
    column_scroll = None
    if layer.column_scroll is not None and layer.window is None:
        column_scroll = _column_offsets(layer.column_scroll, owner)
    if abs(x) > _MAX_SCROLL or abs(y) > _MAX_SCROLL:
        x = _equivalent_scroll(x, columns, wrap)
        y = _equivalent_scroll(y, rows, wrap)

    window_scroll = None if layer.window is None else (x, y)
    is_transformed = matrices is not None
    geometry = TileGeometry(
        layer.key,
        rows,
        columns,
        lines,
        wrap,
        edge,
        is_transformed,
        window_scroll,
        left,
        column_scroll is not None,
    )
    return TileSource(layer, geometry, (x, y), line_scroll, matrices, column_scroll)


def _equivalent_scroll(scroll: int, cells: int, wrap: TileWrap) -> int:
    """A scroll that shows the same picture and fits the registers."""
    if wrap is TileWrap.REPEAT:
        return scroll % (cells * 8)
    return min(max(scroll, -_MAX_SCROLL), _MAX_SCROLL)


def _map_shape(tiles: Any, owner: str) -> tuple[int, ...]:
    shape: tuple[int, ...]
    try:
        # Rows of several lengths give a shape of more than two numbers, which is refused below.
        shape = tiles.shape if isinstance(tiles, np.ndarray) else (len(tiles), *set(map(len, tiles)))
    except TypeError:
        shape = ()
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"{owner}: tiles must be [row][column], not empty, with rows all of one length")
    return shape


def _line_offsets(line_scroll: Any, height: int, owner: str) -> NDArray[np.int64]:
    try:
        offsets = np.asarray(line_scroll)
    except ValueError:
        # Some lines give dx and others (dx, dy). A line that gives less gets a None, which is refused below.
        offsets = np.array([(item, 0) if np.ndim(item) == 0 else (*item, None)[:2] for item in line_scroll])
    if offsets.shape in ((height,), (height, 2)) and offsets.dtype.kind in "iuf":
        if offsets.dtype.kind == "f":
            offsets = np.floor(offsets + np.float64(0.5))
        # On a short array, argmin and argmax take a fifth of the time that min and max take.
        least = offsets.item(offsets.argmin())
        most = offsets.item(offsets.argmax())
        if least >= -_MAX_SCROLL and most <= _MAX_SCROLL:
            return offsets.astype(np.int64).reshape(height, -1)
    raise ValueError(
        f"{owner}: line_scroll needs a finite dx or (dx, dy) for each of the {height} lines; "
        f"this one has the shape {offsets.shape}"
    )


def _column_offsets(column_scroll: Any, owner: str) -> NDArray[np.int64]:
    offsets = np.asarray(column_scroll)
    if offsets.ndim == 1 and len(offsets) and offsets.dtype.kind in "iuf":
        rounded: NDArray[np.float64] = np.floor(offsets + np.float64(0.5))
        if np.abs(rounded).max() <= _MAX_SCROLL:
            return rounded.astype(np.int64)
    raise ValueError(
        f"{owner}: column_scroll needs a flat list with a finite dy for each 16 pixels of the map"
    )


def _matrices(layer: TileLayer, height: int, owner: str) -> NDArray[np.float64] | None:
    table = layer.line_transform
    if table is None:
        matrix = coefficients(layer.transform, owner)
        return None if matrix == IDENTITY.coefficients else np.array([matrix], np.float64)
    if not isinstance(table, np.ndarray) or table.dtype == object:
        table = np.array([(0,) * 9 if line is None else coefficients(line, owner) for line in table])
    if table.shape not in ((height, 9), (height, 3, 3)):
        raise ValueError(
            f"{owner}: line_transform needs a Transform for each of the screen's {height} lines, "
            f"not {len(table)}"
        )
    return table.astype(np.float64).reshape(height, 9)
