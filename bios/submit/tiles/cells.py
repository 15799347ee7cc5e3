"""Which cells of a layer can show, and where in the hardware's map each of them goes.

On an axis where the layer fits the hardware's map, cells keep their own coordinates and the hardware wraps
them. On any other axis the hardware's map is a ring, through which the cells in view are streamed.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.layers import TileWrap
from bios.submit.line_sets import Bands, bands_of
from bios.submit.tiles.layout import MapRing, MapSlice
from bios.submit.tiles.source import TileSource
from vconsole.hardware.api import COLUMN_WIDTH, Profile, read_only_data, scroll_columns

CellIndices = NDArray[np.intp]


class CellBox(NamedTuple):
    """The first and last cells that show on each axis, before the layer's `wrap` is applied."""

    left: int
    right: int
    top: int
    bottom: int

    def joined(self, other: CellBox) -> CellBox:
        """The smallest box around both."""
        return CellBox(
            min(self.left, other.left),
            max(self.right, other.right),
            min(self.top, other.top),
            max(self.bottom, other.bottom),
        )

    def grown(self) -> CellBox:
        """The box with one more cell on each side."""
        return CellBox(self.left - 1, self.right + 1, self.top - 1, self.bottom + 1)


class CellSpans(NamedTuple):
    """A rectangle of cells that fits a ring. On a map that repeats, it may run past the edges."""

    rows: range
    columns: range


@read_only_data
class CellSelection:
    """The cells of a layer that a slice holds."""

    ring: MapRing
    spans: CellSpans | None
    """None if the cells are scattered."""
    rows: CellIndices
    columns: CellIndices
    """For a rectangle, `rows` has the shape (n, 1) and `columns` the shape (m,)."""
    places: CellIndices
    """Each cell's index in the flattened hardware map."""
    array_index: Any
    """Picks the cells out of an array. It is a pair of slices where that will do, since those are quicker."""


def visible_box(part: MapSlice, source: TileSource, profile: Profile, is_transformed: bool) -> CellBox:
    """The cells that a slice's lines can show at the scroll of `source`, which may be an earlier frame's."""
    if source.line_scroll is not None:
        left, right, top, bottom = _line_boxes(part, source, profile, is_transformed)
        return CellBox(int(left.min()), int(right.max()), int(top.min()), int(bottom.max()))
    x, y = source.scroll
    highest, lowest = _column_reach(source, profile)
    # A transform can bring any line of the screen to the slice's lines.
    first_line = 0 if is_transformed else part.bands[0][0]
    last_line = profile.height - 1 if is_transformed else part.bands[-1][1]
    return CellBox(
        (x + part.geometry.left) >> 3,
        (x + profile.width - 1) >> 3,
        (y + first_line + highest) >> 3,
        (y + last_line + lowest) >> 3,
    )


def _column_reach(source: TileSource, profile: Profile) -> tuple[int, int]:
    """The least and the greatest that column scroll adds to the columns in view."""
    offsets = source.column_scroll
    if offsets is None:
        return 0, 0
    if source.line_scroll is None:
        first = source.scroll[0] // COLUMN_WIDTH
        offsets = offsets[(np.arange(first - 1, first + scroll_columns(profile) + 1)) % len(offsets)]
    return int(offsets.min()), int(offsets.max())


def _line_numbers(bands: Bands) -> CellIndices:
    return np.concatenate([np.arange(first, last + 1) for first, last in bands])


def _line_boxes(
    part: MapSlice, source: TileSource, profile: Profile, is_transformed: bool
) -> tuple[CellIndices, CellIndices, CellIndices, CellIndices]:
    """The four fields of a `CellBox`, each with a value for every line of a slice that has `line_scroll`."""
    assert source.line_scroll is not None
    lines = _line_numbers(part.bands)
    scrolled_like = lines
    if source.geometry.lines != part.geometry.lines:
        # A line that the earlier frame did not draw eases from the next one that it did draw.
        drawn = _line_numbers(bands_of(source.geometry.lines))
        scrolled_like = drawn[np.minimum(np.searchsorted(drawn, lines), len(drawn) - 1)]
    offsets = source.line_scroll[scrolled_like]
    x = offsets[:, 0] + source.scroll[0]
    y = offsets[:, 1:].sum(axis=1) + source.scroll[1]
    top = y if is_transformed else y + lines
    bottom = y + profile.height - 1 if is_transformed else top
    highest, lowest = _column_reach(source, profile)
    return x >> 3, (x + profile.width - 1) >> 3, (top + highest) >> 3, (bottom + lowest) >> 3


def whole_box(ring: MapRing) -> CellBox:
    """All of the layer."""
    return CellBox(0, ring.layer_columns - 1, 0, ring.layer_rows - 1)


@lru_cache(256)  # A slice asks about the same box until its layer has scrolled by a whole cell.
def spans_of(ring: MapRing, box: CellBox) -> CellSpans | None:
    """The rows and columns to hold for a box, or None if the ring is too small for them."""
    rows = _span(box.top, box.bottom, ring.layer_rows, ring.rows, ring.wrap)
    columns = _span(box.left, box.right, ring.layer_columns, ring.columns, ring.wrap)
    return CellSpans(rows, columns) if len(rows) <= ring.rows and len(columns) <= ring.columns else None


def _span(first: int, last: int, extent: int, ring_size: int, wrap: TileWrap) -> range:
    if wrap is TileWrap.REPEAT:
        return range(extent) if extent <= min(ring_size, last - first + 1) else range(first, last + 1)
    if wrap is TileWrap.CLAMP:
        return range(min(max(first, 0), extent - 1), min(max(last, 0), extent - 1) + 1)
    return range(max(first, 0), min(last + 1, extent))


def select_spans(ring: MapRing, spans: CellSpans) -> CellSelection:
    """Select every cell of a rectangle."""
    rows = np.arange(spans.rows.start, spans.rows.stop)[:, None]
    columns = np.arange(spans.columns.start, spans.columns.stop)
    ring_rows = rows % min(ring.layer_rows, ring.rows) + ring.top
    ring_columns = columns % min(ring.layer_columns, ring.columns)
    places = (ring_rows * ring.columns + ring_columns).ravel()
    row_slice = _as_slice(spans.rows, ring.layer_rows)
    column_slice = _as_slice(spans.columns, ring.layer_columns)
    if row_slice and column_slice:
        return CellSelection(ring, spans, rows, columns, places, (row_slice, column_slice))
    rows %= ring.layer_rows
    columns %= ring.layer_columns
    return CellSelection(ring, spans, rows, columns, places, (rows, columns))


def _as_slice(span: range, extent: int) -> slice | None:
    """A span as a slice of the map, or None if it runs past an edge."""
    return slice(span.start, span.stop) if 0 <= span.start <= span.stop <= extent else None


def select_by_line(part: MapSlice, source: TileSource, profile: Profile) -> CellSelection | None:
    """Select just the cells that each line shows, for lines that are scrolled far apart.

    This gives None if two of those cells need the same place in the ring.
    """
    if source.line_scroll is None:
        return None
    ring = part.ring
    edges = [edge.tolist() for edge in _line_boxes(part, source, profile, part.geometry.is_transformed)]
    selections = []
    for box in dict.fromkeys(map(CellBox, *edges)):
        spans = spans_of(ring, box)
        if spans is None:
            return None
        selections.append(select_spans(ring, spans))
    places = np.concatenate([line.places for line in selections])
    cells = np.concatenate([(line.rows * ring.layer_columns + line.columns).ravel() for line in selections])
    places, first_use, place_of_cell = np.unique(places, return_index=True, return_inverse=True)
    held = cells[first_use]
    if (held[place_of_cell] != cells).any():
        return None
    rows, columns = np.divmod(held, ring.layer_columns)
    return CellSelection(ring, None, rows, columns, places, (rows, columns))
