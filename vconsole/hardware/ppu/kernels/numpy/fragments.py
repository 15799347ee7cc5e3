"""Breaks sprites into fragments, one for each pixel that they draw."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import FAINTEST_PIXEL, PLACEMENT, TIE_BIAS, Buffer
from vconsole.hardware.ppu.kernels.numpy.placement import Warp, place
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.sheet import DIRECT_COLOR, Sheet
from vconsole.hardware.record.sprite_art import art_point, quad_size, tile_at

Array = NDArray[Any]
Sheets = tuple[Sheet | None, ...]
Reader = Callable[[np.void, Array, Array], tuple[Array, Array]]

_BLOCK = np.dtype((np.void, ENTRY.itemsize))  # Opaque blocks copy many times faster than fields.
_SMALL_AREA = 64 * 64
_BATCH_AREA = 1 << 16

ART_FIELDS = ("source", "tile", "width", "height", "flip_x", "flip_y", "turn")
"""The fields of an OAM entry that decide which colour index lies where on its quad."""

_PLAIN, _PERSPECTIVE = 0, -1


class Fragments(NamedTuple):
    """Pixels of sprites: the entry, the place on the screen, and a colour index or a whole colour."""

    entry: Array
    x: Array
    y: Array
    value: Array


def read_art(
    entry: np.void, u: Array, v: Array, tiles: Array, sheets: Sheets, tile_order: int
) -> tuple[Array, Array]:
    """The art at whole points of an entry's quad, and where it is no hole. Direct colours exceed 255."""
    source = int(entry["source"])
    tile = int(entry["tile"])
    x, y = art_point(entry, u, v)
    if source == 0 and len(tiles):
        numbers = tile_at(entry, x.astype(np.int64), y.astype(np.int64), tile_order, len(tiles))
        values = tiles.take(numbers * 64 + (y & 7) * 8 + (x & 7), mode="clip")
        return values, (numbers < len(tiles)) & (values != 0)
    sheet = sheets[source] if 0 < source < len(sheets) else None
    if sheet is None:
        return np.zeros(u.shape, np.uint8), np.zeros(u.shape, bool)
    row, column = divmod(tile, sheet.width // 8)
    x, y = x + column * 8, y + np.int64(row * 8)
    values = sheet.array.take(y * sheet.width + x, mode="clip")
    solid = values >= FAINTEST_PIXEL if sheet.hole == DIRECT_COLOR else values.astype(np.int16) != sheet.hole
    return values, solid & (x < sheet.width) & (y < sheet.height)


def undo_warp(entry: np.void, warp: Warp, x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The quad pixel under each screen pixel, and whether there is one."""
    inverse = warp.inverse
    own = entry["transform"].tolist()
    width, height = quad_size(entry)
    with np.errstate(all="ignore"):
        u, v, w = (
            inverse[row] * (x + 0.5) + (inverse[row + 1] * (y + 0.5) + inverse[row + 2]) for row in (0, 3, 6)
        )
        inside = np.ones(u.shape, bool)
        if not warp.affine:
            u, v = u / w, v / w
            pivot_x, pivot_y = entry["pivot"].tolist()
            # A point behind both the sprite's horizon and the plane's would pass the test of w alone.
            inside = (w > 0) & (own[6] * (u - pivot_x) + own[7] * (v - pivot_y) + own[8] > 0)
        u, v = u + TIE_BIAS, v + TIE_BIAS
        inside &= (u >= 0) & (u < width) & (v >= 0) & (v < height)
    return u[inside].astype(np.int64), v[inside].astype(np.int64), inside


class Rasterizer:
    """Turns the sprites of one plane into fragments, in drawing order."""

    def __init__(
        self, oam: Buffer, placement: Buffer, shape: tuple[int, ...], first: int, end: int, number: int
    ) -> None:
        entries = np.frombuffer(oam, ENTRY)
        self.indices = (entries["plane"] == number).nonzero()[0][::-1]
        self.entries = entries.view(_BLOCK).take(self.indices).view(ENTRY)
        self.boxes, self.warps = place(self.entries, np.frombuffer(placement, PLACEMENT), shape[1], shape[0])
        self.corners = (0, first), (shape[1], end)
        self.seen = np.minimum(np.maximum(self.boxes, self.corners[0] * 2), self.corners[1] * 2)

    def batches(self, read: Reader) -> Iterator[Fragments]:
        """All the fragments, in drawing order, in batches of bounded size."""
        widths, heights = (self.seen[:, 2:] - self.seen[:, :2]).T
        visible = (widths * heights).nonzero()[0]
        if not len(visible):
            return
        # Sprites of one kind are rasterized together. An affine sprite's kind is its longer side in cells.
        kinds = np.full(len(self.entries), _PLAIN)
        kinds[list(self.warps)] = [1 if one.affine else _PERSPECTIVE for one in self.warps.values()]
        sides = np.maximum(widths, heights)
        kinds[kinds > 0] = sides[kinds > 0] + 7 >> 3
        quads = (self.entries["width"].astype(np.int64) * self.entries["height"]).take(visible)
        alone = (quads > _SMALL_AREA) | (kinds == _PERSPECTIVE).take(visible)
        batch = (quads + 64 * kinds.take(visible) ** 2).cumsum() // _BATCH_AREA
        cuts = (alone[1:] | alone[:-1] | (batch[1:] != batch[:-1])).nonzero()[0] + 1
        for start, stop in pairwise([0, *cuts.tolist(), len(visible)]):
            if stop - start == 1:
                yield self._one(int(visible[start]), read)
                continue
            chosen = visible[start:stop]
            shared = _SharedQuads(self.entries, chosen, read)
            kind_of = kinds.take(chosen)
            parts = []
            for kind in np.bincount(kind_of).nonzero()[0].tolist():
                alike = kind_of == kind
                rasterize = self._plain if kind == _PLAIN else self._affine
                parts.append(rasterize(chosen[alike], shared.numbers[alike], shared))
            if len(parts) > 1:
                columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
                order = columns[0].argsort(kind="stable")
                parts = [Fragments(*(column.take(order) for column in columns))]
            yield parts[0]

    def _one(self, index: int, read: Reader) -> Fragments:
        entry = self.entries[index]
        left, top, right, bottom = self.seen[index].tolist()
        y, x = np.divmod(np.arange((bottom - top) * (right - left)), right - left)
        x, y = x + left, y + top
        if index in self.warps:
            u, v, inside = undo_warp(entry, self.warps[index], x, y)
            x, y = x[inside], y[inside]
        else:
            u, v = x - self.boxes[index, 0], y - self.boxes[index, 1]
        values, solid = read(entry, u, v)
        return Fragments(np.full(np.count_nonzero(solid), index), x[solid], y[solid], values[solid])

    def _plain(self, chosen: Array, numbers: Array, shared: _SharedQuads) -> Fragments:
        """Small untransformed sprites: the solid pixels of each one's quad."""
        solid = shared.solid.nonzero()[0]
        firsts = solid.searchsorted(shared.starts)
        counts = np.diff(firsts).take(numbers)
        picks = (firsts[1:].take(numbers) - counts.cumsum()).repeat(counts)
        picks += np.arange(len(picks))
        x = shared.u.take(solid).take(picks) + self.boxes[chosen, 0].repeat(counts)
        y = shared.v.take(solid).take(picks) + self.boxes[chosen, 1].repeat(counts)
        fragments = Fragments(chosen.repeat(counts), x, y, shared.values.take(solid).take(picks))
        (left, top), (right, bottom) = self.corners
        inside = (x >= left) & (x < right) & (y >= top) & (y < bottom)
        return fragments if inside.all() else Fragments(*(column[inside] for column in fragments))

    def _affine(self, chosen: Array, numbers: Array, shared: _SharedQuads) -> Fragments:
        """Small sprites with boxes of much the same size: `undo_warp` on [sprite, line, column]."""
        left, top, right, bottom = self.seen[chosen].T[:, :, None, None]
        x = left + np.arange((right - left).max(), dtype=np.int32)
        y = top + np.arange((bottom - top).max(), dtype=np.int32)[:, None]
        inverse = np.array([self.warps[index].inverse for index in chosen.tolist()]).T[:, :, None, None]
        width, height = ((self.entries[side][chosen] & 0xFFF8)[:, None, None] for side in ("width", "height"))
        with np.errstate(all="ignore"):
            u, v = (
                inverse[row] * (x + 0.5) + (inverse[row + 1] * (y + 0.5) + inverse[row + 2]) + TIE_BIAS
                for row in (0, 3)
            )
            inside = (x < right) & (y < bottom) & (u >= 0) & (u < width) & (v >= 0) & (v < height)
            picks = (
                v.astype(np.int32) * width + u.astype(np.int32) + shared.starts.take(numbers)[:, None, None]
            )
        inside &= shared.solid.take(picks, mode="clip")
        found = inside.ravel().nonzero()[0]
        entry, x, y = (np.broadcast_to(one, u.shape).take(found) for one in (chosen[:, None, None], x, y))
        return Fragments(entry, x, y, shared.values.take(picks.take(found)))


class _SharedQuads:
    """The quads of some sprites, end to end. Those that look alike share one, and `numbers` says which."""

    def __init__(self, entries: NDArray[np.void], chosen: Array, read: Reader) -> None:
        fields = np.array([entries[name][chosen] for name in ART_FIELDS], np.int64)
        order = np.lexsort(fields)
        fresh = np.concatenate([[True], np.diff(fields[:, order]).any(axis=0)])
        self.numbers = np.empty(len(chosen), np.intp)
        self.numbers[order] = fresh.cumsum() - 1
        quads = []
        for index in chosen.take(order[fresh]).tolist():
            entry = entries[index]
            u, v = _quad_points(*quad_size(entry))
            quads.append((u, v, *read(entry, u, v)))
        self.starts = np.cumsum([0, *(len(quad[0]) for quad in quads)])
        u, v, self.values, self.solid = (np.concatenate(column) for column in zip(*quads, strict=True))
        self.u, self.v = u.astype(np.int32), v.astype(np.int32)


@lru_cache(32)
def _quad_points(width: int, height: int) -> tuple[Array, Array]:
    v, u = np.divmod(np.arange(width * height), width)
    return u, v
