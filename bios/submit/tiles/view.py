"""Which cells of a layer must be in VRAM, and where in the hardware's map each goes.

An axis on which the layer fits keeps its own coordinates, and the hardware wraps it. On any other axis the
hardware's map is a ring that the cells in view are streamed through.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.layers import TileWrap
from bios.submit.tiles.layout import Piece
from bios.submit.tiles.source import View
from vconsole.hardware.api import Profile

Indices = NDArray[np.intp]


class Reach(NamedTuple):
    """The first and last cells that show on each axis, before wrapping."""

    left: int
    right: int
    top: int
    bottom: int

    def joined(self, other: Reach) -> Reach:
        """The box around both."""
        return Reach(
            min(self.left, other.left),
            max(self.right, other.right),
            min(self.top, other.top),
            max(self.bottom, other.bottom),
        )


class Cells(NamedTuple):
    """Cells of the layer, and their places in the piece's rows of the map. All four arrays broadcast."""

    rows: Indices
    columns: Indices
    ring_rows: Indices
    ring_columns: Indices


def _lines(bands: list[tuple[int, int]]) -> Indices:
    return np.concatenate([np.arange(first, last + 1) for first, last in bands])


def _line_edges(piece: Piece, profile: Profile, view: View) -> tuple[Indices, Indices, Indices, Indices]:
    """A `Reach` for each line of a piece, under a view that has `line_scroll`."""
    assert view.line_scroll is not None
    lines = own = _lines(piece.bands)
    if view.bands != piece.source.bands:  # A line that the view lacks eases from one at its edge.
        had = _lines(view.bands)
        own = had[np.minimum(np.searchsorted(had, lines), len(had) - 1)]
    offsets = view.line_scroll[own]
    x, y = offsets[:, 0] + view.scroll[0], offsets[:, 1:].sum(axis=1) + view.scroll[1]
    top, bottom = (y, y + profile.height - 1) if view.transformed else (y + lines, y + lines)
    return x >> 3, x + profile.width - 1 >> 3, top >> 3, bottom >> 3


def reach_of(piece: Piece, profile: Profile, view: View) -> Reach:
    """The cells that a piece's lines can show under a view, which may be an earlier frame's."""
    if view.line_scroll is not None:
        left, right, top, bottom = _line_edges(piece, profile, view)
        return Reach(int(left.min()), int(right.max()), int(top.min()), int(bottom.max()))
    x, y = view.scroll
    first, last = (0, profile.height - 1) if view.transformed else (piece.bands[0][0], piece.bands[-1][1])
    return Reach(x + piece.source.left >> 3, x + profile.width - 1 >> 3, y + first >> 3, y + last >> 3)


def eased_reach(piece: Piece, profile: Profile, reach: Reach, earlier: View) -> Reach:
    """The cells that can show at any moment between an earlier view and this frame's `reach`."""
    now = piece.source.view
    if now.transformed != earlier.transformed:  # It is transformed at every moment in between.
        if piece.source.layer.transform_edge is None:
            return whole_reach(piece)
        reach = reach_of(piece, profile, now._replace(transformed=True))
        earlier = earlier._replace(transformed=True)
    return reach.joined(reach_of(piece, profile, earlier))


def swayed_reach(piece: Piece, profile: Profile, swayed: View) -> Reach:
    """The cells under the cartridge's own HDMA, and one more each way for a table renewed later."""
    left, right, top, bottom = reach_of(piece, profile, swayed)
    return Reach(left - 1, right + 1, top - 1, bottom + 1)


def whole_reach(piece: Piece) -> Reach:
    """All of the layer."""
    return Reach(0, piece.source.shape[1] - 1, 0, piece.source.shape[0] - 1)


def _span(first: int, last: int, extent: int, ring: int, wrap: TileWrap) -> range:
    if wrap is TileWrap.REPEAT:
        return range(extent) if extent <= min(ring, last - first + 1) else range(first, last + 1)
    if wrap is TileWrap.CLAMP:
        return range(min(max(first, 0), extent - 1), min(max(last, 0), extent - 1) + 1)
    return range(max(first, 0), min(last + 1, extent))


def _placed(cells: Indices, extent: int, ring: int) -> tuple[Indices, Indices]:
    return cells % extent, cells % (extent if extent <= ring else ring)


def spans_of(piece: Piece, reach: Reach) -> tuple[range, range] | None:
    """The rows and columns to hold for a reach, or None if the ring is too small for them."""
    (height, width), wrap = piece.source.shape, piece.source.layer.wrap
    rows = _span(reach.top, reach.bottom, height, piece.rows, wrap)
    columns = _span(reach.left, reach.right, width, piece.columns, wrap)
    return (rows, columns) if len(rows) <= piece.rows and len(columns) <= piece.columns else None


def box_cells(piece: Piece, rows: range, columns: range) -> Cells:
    """Every cell of a box."""
    height, width = piece.source.shape
    down = _placed(np.arange(rows.start, rows.stop)[:, None], height, piece.rows)
    across = _placed(np.arange(columns.start, columns.stop)[None], width, piece.columns)
    return Cells(down[0], across[0], down[1], across[1])


def line_cells(piece: Piece, profile: Profile) -> Cells | None:
    """Just the cells that each line shows, for lines scrolled far apart. None if two need one place."""
    if piece.source.line_scroll is None:
        return None
    parts = []
    by_line = _line_edges(piece, profile, piece.source.view)
    for edges in dict.fromkeys(zip(*(edge.tolist() for edge in by_line), strict=True)):
        if (spans := spans_of(piece, Reach(*edges))) is None:
            return None
        parts.append(np.stack(np.broadcast_arrays(*box_cells(piece, *spans))).reshape(4, -1))
    rows, columns, ring_rows, ring_columns = np.hstack(parts)
    places, wanted = ring_rows * piece.columns + ring_columns, rows * piece.source.shape[1] + columns
    held = np.zeros(piece.rows * piece.columns, np.intp)
    held[places] = wanted
    if (held[places] != wanted).any():
        return None
    once = np.unique(places, return_index=True)[1]
    return Cells(rows[once], columns[once], ring_rows[once], ring_columns[once])
