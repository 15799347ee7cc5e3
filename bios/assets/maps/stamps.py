"""Which tiles of a map layer fall on a square of pixels, for one square or for all of them at once."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.assets.tiled.cells import Gids
from bios.assets.tiled.reader import WHITE, MapLayer, TiledMap
from bios.assets.tiled.tilesets import oriented
from bios.files.images.picture import Pixels
from bios.files.limits import MAX_CELLS, check_limit
from bios.geometry.primitives import IntRect, round_half_up

Labels = NDArray[np.int64]
Clock = tuple[int, ...]  # when each frame of an animation ends, in milliseconds

MAX_OVERLAP = 1024  # cells that the tiles of one layer may spread over
_MAX_TABLE = 2**24


class Stamp:
    """A tile as one layer paints it: flipped, tinted, and placed from the top-left of its cell."""

    def __init__(self, frames: list[Pixels], clock: Clock, x: int, y: int) -> None:
        self.frames, self.clock, self.x, self.y = frames, clock, x, y
        self.height, self.width = frames[0].shape[:2]


class Piece(NamedTuple):
    """A stamp, and where its top-left lies in a square."""

    stamp: Stamp
    x: int
    y: int


def relabel(keys: NDArray[np.integer]) -> tuple[Labels, Labels]:
    """The distinct keys, and each key's place among them. Without sorting, where the keys are small."""
    if (top := int(keys.max())) >= min(_MAX_TABLE, 64 * keys.size):
        distinct = np.unique(keys)
        return distinct.astype(np.int64), np.searchsorted(distinct, keys)
    present = np.zeros(top + 1, bool)
    present[keys] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def combine(labels: Labels | None, more: Labels) -> Labels:
    """Labels that are equal only where both of these are."""
    return more if labels is None else relabel(labels * (int(more.max()) + 1) + more)[1]


class StampedLayer:
    """A tile layer, or an image layer seen as one large tile."""

    def __init__(self, tiled: TiledMap, layer: MapLayer, screen: tuple[int, int], bake_opacity: bool) -> None:
        self.tiled, self.layer = tiled, layer
        self._tint = (*layer.tint[:3], layer.tint[3] * (layer.opacity if bake_opacity else 1))
        self._stamps: dict[int, Stamp] = {}
        self._reach = (0, 0, 0, 0)  # how many cells stamps spread left, up, right and down
        self.x, self.y = (round_half_up(value) for value in layer.offset)
        self.gids: Gids
        if layer.image is not None:
            self._stamps[1] = stamp = Stamp([self._tinted(layer.image)], (), 0, 0)
            self.width, self.height = stamp.width, stamp.height
            self.x, columns = self._repeat(0, self.x, self.width, screen[0])
            self.y, rows = self._repeat(1, self.y, self.height, screen[1])
            check_limit(
                tiled.path, rows * columns, MAX_CELLS, f"repeats of the picture in layer {layer.name!r}"
            )
            self.gids = np.ones((rows, columns), np.uint32)
        else:
            assert layer.gids is not None
            self.gids, (self.width, self.height) = layer.gids, tiled.tile_size
            self.x, self.y = self.x + tiled.bounds.x, self.y + tiled.bounds.y
        for gid in np.unique(self.gids).tolist():
            if gid:
                self.stamp(gid)

    def _repeat(self, axis: int, start: int, size: int, screen: int) -> tuple[int, int]:
        """The start and count of the copies that a camera sees from a screen before the map to one after."""
        if not self.layer.repeats[axis]:
            return start, 1
        low, factor = self.tiled.bounds[axis] - screen, self.layer.parallax[axis]
        shift = parallax_shift(self.tiled, axis, factor, screen)
        ends = [camera * factor + shift for camera in (low, low + self.tiled.bounds[axis + 2] + 2 * screen)]
        first, last = math.floor((min(ends) - start) / size), math.ceil((max(ends) + screen - start) / size)
        return start + first * size, last - first

    def _tinted(self, pixels: Pixels) -> Pixels:
        return pixels if self._tint == WHITE else (pixels * np.array(self._tint) + 0.5).astype(np.uint8)

    def stamp(self, gid: int) -> Stamp:
        if gid not in self._stamps:
            tilesets, user = self.tiled.tilesets, f"layer {self.layer.name!r}"
            tile = tilesets.require(gid, user)
            shown, clock = [], [0]
            for frame, milliseconds in tile.animation or ((tile.gid, 0),):
                shown.append(self._tinted(oriented(tilesets.require(frame, user).pixels, gid)))
                clock.append(clock[-1] + milliseconds)
            moves = len(shown) > 1 and clock[-1] > 0
            # A tile of another size than the grid stands on the bottom-left corner of its cell.
            x, y = tile.offset[0], tile.offset[1] + self.height - shown[0].shape[0]
            stamp = Stamp(shown, tuple(clock[1:]) if moves else (), x, y)
            left, up, right, down = map(max, self._reach, self._spread(stamp))
            what = f"cells under the oversized or shifted tiles of {user}"
            check_limit(
                self.tiled.path, (left + right + 1) * (up + down + 1), MAX_OVERLAP, what, "use smaller tiles"
            )
            self._stamps[gid], self._reach = stamp, (left, up, right, down)
        return self._stamps[gid]

    @property
    def overlaps(self) -> bool:
        return any(self._reach)

    def _spread(self, stamp: Stamp) -> tuple[int, int, int, int]:
        right, down = (stamp.x + stamp.width - 1) // self.width, (stamp.y + stamp.height - 1) // self.height
        return -(stamp.x // self.width), -(stamp.y // self.height), right, down

    def area(self, column: int = 0, row: int = 0, size: tuple[int, int] | None = None) -> IntRect:
        """The map pixels that some cells may paint: by default, all cells."""
        left, up, right, down = self._reach
        columns, rows = size or self.gids.shape[::-1]
        x, y = self.x + (column - left) * self.width, self.y + (row - up) * self.height
        return IntRect(x, y, (columns + left + right) * self.width, (rows + up + down) * self.height)

    def cells_near(self, x: int, y: int, side: int) -> Iterator[tuple[int, int]]:
        """The cells that may paint the square at a map pixel, in painting order."""
        left, up, right, down = self._reach
        x, y = x - self.x, y - self.y
        tall, wide = self.gids.shape
        columns = range(max(x // self.width - right, 0), min((x + side - 1) // self.width + left + 1, wide))
        rows = range(max(y // self.height - down, 0), min((y + side - 1) // self.height + up + 1, tall))
        across, downward = self.tiled.order
        return ((column, row) for row in rows[::downward] for column in columns[::across])

    def pieces(self, x: int, y: int, side: int) -> Iterator[Piece]:
        for column, row in self.cells_near(x, y, side):
            if gid := self.gids.item(row, column):
                stamp = self.stamp(gid)
                left = self.x + column * self.width + stamp.x - x
                top = self.y + row * self.height + stamp.y - y
                if -stamp.width < left < side and -stamp.height < top < side:
                    yield Piece(stamp, left, top)

    def labels(self, xs: Labels, ys: Labels, side: int) -> Labels:
        """A label for the square at each (y, x). Squares with equal labels have equal `pieces`."""
        area, cells = self.area(), np.pad(self._cell_labels() + 1, 1)
        columns, column_phases = _cells_under(xs - area.x, side, self.width, cells.shape[1])
        rows, row_phases = _cells_under(ys - area.y, side, self.height, cells.shape[0])
        labels = None
        for row in rows:
            for column in columns:
                labels = combine(labels, cells[row][:, column])
        assert labels is not None
        phases = row_phases[:, None] * (int(column_phases.max()) + 1) + column_phases
        return combine(labels, phases) if phases.any() else labels

    def _cell_labels(self) -> Labels:
        """A label for each cell of `area()`, by the tiles that spread onto it."""
        left, up, right, down = self._reach
        gids, places = relabel(self.gids)
        if not self.overlaps:
            return places
        spreads = [self._spread(self.stamp(gid)) if gid else (-1, -1, -1, -1) for gid in gids.tolist()]
        labels = None
        for dy in range(-up, down + 1):
            for dx in range(-left, right + 1):
                covers = [-a <= dx <= c and -b <= dy <= d for a, b, c, d in spreads]
                if any(covers):
                    shifted = (np.arange(1, len(gids) + 1) * covers)[places]
                    labels = combine(labels, np.pad(shifted, ((up + dy, down - dy), (left + dx, right - dx))))
        return np.pad(places, ((up, down), (left, right))) if labels is None else labels


def _cells_under(starts: Labels, side: int, size: int, count: int) -> tuple[list[Labels], Labels]:
    """On one axis: the cells under each square, in a grid padded by one, and a label for its phase."""
    first, last = starts // size, (starts + side - 1) // size
    cells = [
        (np.minimum(first + step, last) + 1).clip(0, count - 1) for step in range((last - first).max() + 1)
    ]
    return cells, relabel(starts % size)[1]


def parallax_shift(tiled: TiledMap, axis: int, factor: float, screen: int) -> float:
    """Tiled lines layers up when the parallax origin is mid-view. With none set, they do at (0, 0)."""
    return (1 - factor) * (tiled.parallax_origin[axis] - screen / 2) if any(tiled.parallax_origin) else 0
