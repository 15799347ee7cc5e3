"""Which tiles of a map's layer fall on a block, for one block or for all of them at once."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bios.assets.maps.data import NO_TINT, MapData, MapLayer
from bios.assets.maps.labels import Labels, combine_labels, relabel
from bios.assets.maps.tiles import Gids, orientation_of_gid
from bios.files.images.picture import Pixels
from bios.files.limits import MAX_CELLS, check_limit
from bios.geometry.primitives import IntRect, round_half_up

# The time at which each frame of an animation ends, in milliseconds. It is empty for a still tile.
Timeline = tuple[int, ...]

# How many cells the tiles of one layer may spread over.
MAX_OVERLAP = 1024


class TileImage:
    """A tile as one layer paints it: flipped and tinted. `x` and `y` count from its cell's top-left."""

    def __init__(self, frames: list[Pixels], timeline: Timeline, x: int, y: int) -> None:
        self.frames = frames
        self.timeline = timeline
        self.x = x
        self.y = y
        self.height, self.width = frames[0].shape[:2]


class PlacedTile(NamedTuple):
    """A tile's image, and where its top-left lies in a block."""

    image: TileImage
    x: int
    y: int


class _Overhang(NamedTuple):
    """How many cells an oversized or shifted tile reaches beyond its own."""

    left: int = 0
    up: int = 0
    right: int = 0
    down: int = 0

    def covers(self, dx: int, dy: int) -> bool:
        return -self.left <= dx <= self.right and -self.up <= dy <= self.down


class LayerTiles:
    """The tiles of one layer, in map pixels. An image layer counts as one large tile, perhaps repeated."""

    def __init__(self, data: MapData, layer: MapLayer, screen: tuple[int, int], bake_opacity: bool) -> None:
        self._data = data
        self.layer = layer
        red, green, blue, alpha = layer.tint
        self._tint = (red, green, blue, alpha * layer.opacity if bake_opacity else alpha)
        self._images: dict[int, TileImage] = {}
        self._overhang = _Overhang()  # The farthest that any of its tiles reaches.
        self.x = round_half_up(layer.offset[0])
        self.y = round_half_up(layer.offset[1])
        self.gids: Gids
        if layer.image is not None:
            self._images[1] = TileImage([self._tinted(layer.image)], (), 0, 0)
            self._cell_height, self._cell_width = layer.image.shape[:2]
            self.x, columns = self._repeats(0, self.x, self._cell_width, screen[0])
            self.y, rows = self._repeats(1, self.y, self._cell_height, screen[1])
            what = f"repeats of the picture in layer {layer.name!r}"
            check_limit(data.path, rows * columns, MAX_CELLS, what)
            self.gids = np.ones((rows, columns), np.uint32)
        else:
            assert layer.gids is not None
            self.gids = layer.gids
            self._cell_width, self._cell_height = layer.cell_size or data.tile_size
            self.x += data.bounds.x
            self.y += data.bounds.y
        for gid in np.unique(self.gids).tolist():
            if gid:
                self.image_of(gid)

    @property
    def has_overhang(self) -> bool:
        return any(self._overhang)

    def image_of(self, gid: int) -> TileImage:
        """A tile's image. The first call for a gid also takes note of how far the tile overhangs."""
        if gid not in self._images:
            image = self._make_image(gid)
            overhang = _Overhang(*map(max, self._overhang, self._overhang_of(image)))
            cells = (overhang.left + 1 + overhang.right) * (overhang.up + 1 + overhang.down)
            what = f"cells under the oversized or shifted tiles of layer {self.layer.name!r}"
            check_limit(self._data.path, cells, MAX_OVERLAP, what, "use smaller tiles")
            self._images[gid] = image
            self._overhang = overhang
        return self._images[gid]

    def area(self, column: int = 0, row: int = 0, size: tuple[int, int] | None = None) -> IntRect:
        """The map pixels that some cells may paint. By default, those are all the cells."""
        left, up, right, down = self._overhang
        columns, rows = size or self.gids.shape[::-1]
        return IntRect(
            self.x + (column - left) * self._cell_width,
            self.y + (row - up) * self._cell_height,
            (columns + left + right) * self._cell_width,
            (rows + up + down) * self._cell_height,
        )

    def cells_near(self, x: int, y: int, side: int) -> Iterator[tuple[int, int]]:
        """The (column, row) of each cell that may paint the block at a map pixel, in painting order."""
        left, up, right, down = self._overhang
        width, height = self._cell_width, self._cell_height
        x, y = x - self.x, y - self.y
        row_count, column_count = self.gids.shape
        columns = range(max(x // width - right, 0), min((x + side - 1) // width + left + 1, column_count))
        rows = range(max(y // height - down, 0), min((y + side - 1) // height + up + 1, row_count))
        column_step, row_step = self._data.paint_order
        return ((column, row) for row in rows[::row_step] for column in columns[::column_step])

    def tiles_on(self, x: int, y: int, side: int) -> Iterator[PlacedTile]:
        """The tiles that paint the block at a map pixel, in painting order."""
        for column, row in self.cells_near(x, y, side):
            if gid := self.gids.item(row, column):
                image = self.image_of(gid)
                left = self.x + column * self._cell_width + image.x - x
                top = self.y + row * self._cell_height + image.y - y
                if -image.width < left < side and -image.height < top < side:
                    yield PlacedTile(image, left, top)

    def block_labels(self, xs: Labels, ys: Labels, side: int) -> Labels:
        """A label for the block at each (y, x). Blocks with equal labels get the same from `tiles_on`."""
        area = self.area()
        # The border of zeros stands for everything outside the layer.
        cells = np.pad(self._cell_labels() + 1, 1)
        columns, column_phases = _cells_under(xs - area.x, side, self._cell_width, cells.shape[1])
        rows, row_phases = _cells_under(ys - area.y, side, self._cell_height, cells.shape[0])
        labels = None
        for row in rows:
            for column in columns:
                labels = combine_labels(labels, cells[row][:, column])
        assert labels is not None
        phases = row_phases[:, None] * (int(column_phases.max()) + 1) + column_phases
        return combine_labels(labels, phases) if phases.any() else labels

    def _cell_labels(self) -> Labels:
        """A label for each cell of `area()`, which stands for the tiles that reach onto it."""
        gids, tile_labels = relabel(self.gids)
        if not self.has_overhang:
            return tile_labels
        left, up, right, down = self._overhang
        overhangs = [self._overhang_of(self.image_of(gid)) if gid else None for gid in gids.tolist()]
        labels = None
        for dy in range(-up, down + 1):
            for dx in range(-left, right + 1):
                reaches = [overhang is not None and overhang.covers(dx, dy) for overhang in overhangs]
                if any(reaches):
                    reaching = (np.arange(1, len(gids) + 1) * reaches)[tile_labels]
                    shifted = np.pad(reaching, ((up + dy, down - dy), (left + dx, right - dx)))
                    labels = combine_labels(labels, shifted)
        return np.pad(tile_labels, ((up, down), (left, right))) if labels is None else labels

    def _repeats(self, axis: int, start: int, size: int, screen: int) -> tuple[int, int]:
        """Where the first copy of an image starts along an axis, and how many copies there are.

        There are enough for a camera anywhere from one screen before the map to one screen after it.
        """
        if not self.layer.repeats[axis]:
            return start, 1
        bounds = self._data.bounds
        map_start, map_length = (bounds.y, bounds.height) if axis else (bounds.x, bounds.width)
        factor = self.layer.parallax[axis]
        shift = self._data.parallax_shift(axis, factor, screen)
        scrolls = [
            camera * factor + shift for camera in (map_start - screen, map_start + map_length + screen)
        ]
        first = math.floor((min(scrolls) - start) / size)
        end = math.ceil((max(scrolls) + screen - start) / size)
        return start + first * size, end - first

    def _tinted(self, pixels: Pixels) -> Pixels:
        return pixels if self._tint == NO_TINT else (pixels * np.array(self._tint) + 0.5).astype(np.uint8)

    def _make_image(self, gid: int) -> TileImage:
        tiles = self._data.tiles
        user = f"layer {self.layer.name!r}"
        tile = tiles.require(gid, user)
        animation = tile.animation or ((tile.gid, 0),)
        orientation = orientation_of_gid(gid)
        frames = [
            self._tinted(orientation.apply(tiles.require(shown, user).pixels)) for shown, _ in animation
        ]
        timeline = tuple(itertools.accumulate(milliseconds for _, milliseconds in animation))
        if len(frames) == 1 or not timeline[-1]:
            timeline = ()
        # A tile of another size than the grid stands on the bottom-left corner of its cell.
        x, y = tile.offset
        return TileImage(frames, timeline, x, y + self._cell_height - frames[0].shape[0])

    def _overhang_of(self, image: TileImage) -> _Overhang:
        return _Overhang(
            left=-(image.x // self._cell_width),
            up=-(image.y // self._cell_height),
            right=(image.x + image.width - 1) // self._cell_width,
            down=(image.y + image.height - 1) // self._cell_height,
        )


def _cells_under(starts: Labels, side: int, cell_size: int, count: int) -> tuple[list[Labels], Labels]:
    """Along one axis: the first, second and later cells under each block, and a label for its phase.

    The cells are counted in a grid that has a border of one. The phase is the block's offset in its cell.
    """
    first = starts // cell_size
    last = (starts + side - 1) // cell_size
    steps = range((last - first).max() + 1)
    cells = [(np.minimum(first + step, last) + 1).clip(0, count - 1) for step in steps]
    _, phases = relabel(starts % cell_size)
    return cells, phases
