"""`Canvas`: a bitmap to draw on, which reaches the screen as tiles or as a sprite."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import floor
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry import raster
from bios.geometry.primitives import CELL, Point, round_half_up, round_up
from bios.scene.atlas import LiveAtlas
from bios.scene.layers import TileLayer, TileLayerFields, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite, SpriteFields
from bios.scene.text.font import Font
from bios.scene.text.text import Text, stamp
from bios.video.video import Video
from vconsole.hardware.api import Color, HardwareLimitError

if TYPE_CHECKING:
    from bios.assets.art import Art

MAX_PIXELS = 1 << 26

_CACHED_SIDE = 128
_CACHED_LINE = 512
"""Ellipses and lines up to these sizes are worked out once, and then only copied."""


class Canvas:
    """A picture of colour indices to draw on. Index 0 is a hole, unless the canvas is `opaque`.

    Show it with `layer` or `sprite`, which follow all later drawing. Whatever falls outside is clipped.
    """

    def __init__(
        self, video: Video, width: int, height: int, colors: Palette | Iterable[Color], opaque: bool = False
    ) -> None:
        if not isinstance(video, Video):
            raise TypeError(
                f"a Canvas takes a Video first, as in Canvas(bios.Video(console), ...), not {video!r}"
            )
        if not all(isinstance(side, int | np.integer) and side > 0 for side in (width, height)):
            raise ValueError(f"a Canvas is a whole number of pixels each way, not {width!r} by {height!r}")
        self.width = int(width)
        self.height = int(height)
        if self.width * self.height > MAX_PIXELS:
            raise ValueError(f"a Canvas holds up to {MAX_PIXELS:,} pixels, not {width}x{height}; split it")
        self.palette = colors if isinstance(colors, Palette) else video.upload_palette(colors, name="canvas")
        profile = video.console.profile
        if len(self.palette) > profile.palette_size:
            remedy = "Use fewer, or set EXPANDED = True in the cartridge."
            raise HardwareLimitError(
                f"this Canvas has {len(self.palette)} colours, and a {profile.label} palette holds "
                f"{profile.palette_size}. {remedy}"
            )
        self._colors = frozenset(range(len(self.palette)))
        self._opaque = opaque

        # The sheet is padded to whole cells with holes. An opaque one needs a spare index for those.
        holes = [0] if not opaque else [len(self.palette)] * (len(self.palette) < profile.palette_size)
        sheet = np.full((round_up(height), round_up(width)), max(holes, default=0), np.uint8)
        self._atlas = LiveAtlas(sheet, holes, "canvas")
        self._pixels = self._atlas.indices[:height, :width]
        self._flat = self._atlas.indices.reshape(-1)
        self._stride = self._atlas.width
        self.clear()

    def __repr__(self) -> str:
        return f"<Canvas {self.width}x{self.height} of {len(self.palette)} colours>"

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The colour indices, `[y, x]`, to read and write. Assigning to it fills it in place."""
        return self._pixels

    @pixels.setter
    def pixels(self, indices: ArrayLike) -> None:
        self._pixels[:] = indices

    def layer(self, key: str = "canvas", z: float = 0, **fields: Unpack[TileLayerFields]) -> TileLayer:
        """The canvas as a tile layer that does not repeat. `fields` are those of `TileLayer`."""
        rows = self._atlas.height // CELL
        tiles = np.arange(rows * self._stride // CELL).reshape(rows, -1)
        defaults: TileLayerFields = {"atlas": self._atlas, "palette": self.palette, "wrap": TileWrap.BLANK}
        return TileLayer(key, tiles, z=z, **(defaults | fields))

    def sprite(self, key: str, **fields: Unpack[SpriteFields]) -> Sprite:
        """The canvas as one sprite, which suits a small one. `fields` are those of `Sprite`."""
        size = (self.width, self.height)
        defaults: SpriteFields = {"atlas": self._atlas, "palette": self.palette, "size": size}
        return Sprite(key, **(defaults | fields))

    def clear(self, color: int = 0) -> None:
        """Fill the whole canvas."""
        self._check(color)
        self._pixels[:] = color

    def pixel(self, x: Any, y: Any, color: Any) -> None:
        """Set a pixel. Any argument may be an array, to set many."""
        if type(x) is type(y) is type(color) is int and color in self._colors:
            if 0 <= x < self.width and 0 <= y < self.height:
                self._pixels[y, x] = color
        elif np.isscalar(x) and np.isscalar(y) and not isinstance(color, list | np.ndarray):
            self.rectangle(x, y, 1, 1, color)  # type: ignore[arg-type]
        else:
            x, y, colors = self._broadcast((x, y), color)
            self._scatter(x, y, colors)

    def line(self, x1: Any, y1: Any, x2: Any, y2: Any, color: Any) -> None:
        """Draw a line one pixel thick that includes both ends. Any argument may be an array, to draw many."""
        try:
            x = floor(x1 + 0.5)
            y = floor(y1 + 0.5)
            dx = floor(x2 + 0.5) - x
            dy = floor(y2 + 0.5) - y
            is_short = color in self._colors and abs(dx) + abs(dy) <= _CACHED_LINE
        except (TypeError, ValueError, OverflowError):
            is_short = False
        if not is_short:
            *ends, colors = self._broadcast((x1, y1, x2, y2), color)
            xs, ys, line = raster.line_pixels(np.array(ends), self.width, self.height)
            self._scatter(xs, ys, colors[line])
            return
        left = x + dx if dx < 0 else x
        top = y + dy if dy < 0 else y
        if 0 <= left < self.width - abs(dx) and 0 <= top < self.height - abs(dy):
            self._flat[top * self._stride + left :][_line_offsets(dx, dy, self._stride)] = color
        else:
            self._cover(left, top, _line_coverage(dx, dy), color)

    def rectangle(
        self, x: float, y: float, width: float, height: float, color: int, filled: bool = True
    ) -> None:
        """Draw a rectangle from its top-left corner. An outline lies just inside it."""
        if type(color) is not int or color not in self._colors:
            self._check(color)
        left = floor(x + 0.5)
        top = floor(y + 0.5)
        width = floor(width + 0.5)
        height = floor(height + 0.5)
        right = left + width
        bottom = top + height
        if not filled and 0 <= left < right <= self.width and 0 <= top < bottom <= self.height:
            self._flat[top * self._stride + left :][_outline_offsets(width, height, self._stride)] = color
            return
        if right <= 0 or bottom <= 0:
            return
        area = self._pixels[top if top > 0 else 0 : bottom, left if left > 0 else 0 : right]
        if filled or not area.size:
            area.fill(color)
            return
        if top >= 0:
            area[0] = color
        if bottom <= self.height:
            area[-1] = color
        if left >= 0:
            area[:, 0] = color
        if right <= self.width:
            area[:, -1] = color

    def circle(self, x: float, y: float, radius: float, color: int, filled: bool = True) -> None:
        """Draw a circle about a pixel. It is `2 * radius + 1` pixels across."""
        radius = floor(radius + 0.5)
        side = 2 * radius + 1
        self._ellipse(floor(x + 0.5) - radius, floor(y + 0.5) - radius, side, side, color, filled)

    def ellipse(
        self, x: float, y: float, width: float, height: float, color: int, filled: bool = True
    ) -> None:
        """Draw the ellipse that fits a rectangle."""
        left, top, width, height = map(round_half_up, (x, y, width, height))
        self._ellipse(left, top, width, height, color, filled)

    def _ellipse(self, left: int, top: int, width: int, height: int, color: int, filled: bool) -> None:
        if type(color) is not int or color not in self._colors:
            self._check(color)
        if 0 < width <= _CACHED_SIDE and 0 < height <= _CACHED_SIDE:
            if 0 <= left <= self.width - width and 0 <= top <= self.height - height:
                offsets = _ellipse_offsets(width, height, filled, self._stride)
                self._flat[top * self._stride + left :][offsets] = color
            else:
                self._cover(left, top, _whole_ellipse(width, height, filled), color)
            return
        columns = range(max(-left, 0), min(width, self.width - left))
        rows = range(max(-top, 0), min(height, self.height - top))
        if columns and rows:
            coverage = raster.ellipse_coverage(width, height, filled, columns, rows)
            self._cover(left + columns.start, top + rows.start, coverage, color)

    def polygon(self, points: Sequence[Point] | NDArray[Any], color: int, filled: bool = True) -> None:
        """Draw a triangle or any other polygon through `points`, its edges included."""
        self._check(color)
        corners = raster.whole_coordinates(points)
        if corners.ndim != 2 or corners.shape[1] != 2:
            raise ValueError(f"a polygon is a list of (x, y) points, not {points!r}")
        ends = np.concatenate([corners, np.roll(corners, -1, axis=0)], axis=1).T
        if filled:
            left, top = corners.min(axis=0).clip(0).tolist()
            right, bottom = np.minimum(corners.max(axis=0), (self.width, self.height)).tolist()
            within_box = ends - [[left], [top], [left], [top]]
            inside = raster.polygon_coverage(within_box, max(right - left, 0), max(bottom - top, 0))
            self._cover(left, top, inside, color)
        xs, ys, _ = raster.line_pixels(ends, self.width, self.height)
        self._scatter(xs, ys, np.full(len(xs), color))

    def fill(self, x: float, y: float, color: int) -> None:
        """Flood the area of one colour that holds the pixel (x, y)."""
        self._check(color)
        x = round_half_up(x)
        y = round_half_up(y)
        if 0 <= x < self.width and 0 <= y < self.height:
            self._pixels[raster.flood_coverage(self._pixels == self._pixels[y, x], x, y)] = color

    def text(self, x: float, y: float, text: object, color: int, font: Font | None = None) -> None:
        """Write in one colour, from a top-left corner."""
        self._check(color)
        written = stamp(Text(text, x, y, font=font))
        self._cover(written.left, written.top, written.picture.pixels > 0, color)

    def stamp(
        self,
        x: float,
        y: float,
        picture: Art | Canvas | ArrayLike,
        frame: int = 0,
        *,
        flip_x: bool = False,
        flip_y: bool = False,
    ) -> None:
        """Copy in a frame of art in the nearest colours, or another canvas or an array of indices as it is.

        Holes are left out. In an array, those are the zeros.
        """
        if isinstance(picture, Canvas):
            indices = picture.pixels.copy()
            coverage = (indices > 0) | picture._opaque
        elif hasattr(picture, "colors_of"):
            indices, coverage = self._nearest(picture.colors_of(frame))
        else:
            indices = np.array(picture, ndmin=2)
            coverage = indices != 0
        self._check_each(indices)
        flipped = np.s_[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
        rows, columns = np.nonzero(coverage[flipped])
        self._scatter(columns + round_half_up(x), rows + round_half_up(y), indices[flipped][rows, columns])

    def _nearest(self, rgba: NDArray[np.uint8]) -> tuple[NDArray[Any], raster.Coverage]:
        first = 0 if self._opaque or len(self.palette) == 1 else 1
        words, which = np.unique(rgba.view(np.uint32)[..., 0], return_inverse=True)
        wanted = words.view(np.uint8).reshape(-1, 1, 4).astype(np.int32)
        errors = ((wanted - np.array(self.palette.colors[first:]))[..., :3] ** 2).sum(axis=2)
        return (errors.argmin(axis=1) + first)[which].reshape(rgba.shape[:2]), rgba[..., 3] > 0

    def _cover(self, left: int, top: int, coverage: raster.Coverage, color: int) -> None:
        height, width = coverage.shape
        if left + width > 0 and top + height > 0:
            area = self._pixels[top if top > 0 else 0 : top + height, left if left > 0 else 0 : left + width]
            rows, columns = area.shape
            row = 0 if top > 0 else -top
            column = 0 if left > 0 else -left
            area[coverage[row : row + rows, column : column + columns]] = color

    def _scatter(self, x: raster.Coordinates, y: raster.Coordinates, colors: NDArray[Any]) -> None:
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        self._flat[(y * self._stride + x)[inside]] = colors[inside]

    def _broadcast(self, coordinates: tuple[Any, ...], color: Any) -> list[NDArray[Any]]:
        """The coordinates and then the colours, as flat arrays of one length."""
        self._check_each(np.asarray(color))
        arrays = np.broadcast_arrays(*map(raster.whole_coordinates, coordinates), color)
        return [array.ravel() for array in arrays]

    def _check_each(self, colors: NDArray[Any]) -> None:
        if colors.size:
            is_whole = colors.dtype.kind in "biu"
            for color in (colors.min(), colors.max()) if is_whole else colors.flat:
                self._check(color.item() if isinstance(color, np.generic) else color)

    def _check(self, color: Any) -> None:
        if not np.isscalar(color) or color not in self._colors:
            raise ValueError(
                f"a colour on this Canvas is an index into its palette, from 0 to {len(self.palette) - 1}, "
                f"not {color!r}"
            )


def _line_from_corner(dx: int, dy: int) -> tuple[raster.Coordinates, raster.Coordinates]:
    """A line's pixels, measured from the top-left corner of the box around it."""
    steps = max(abs(dx), abs(dy))
    step = np.arange(steps + 1)
    xs = raster.line_steps(dx, step, steps or 1)
    ys = raster.line_steps(dy, step, steps or 1)
    return xs - min(dx, 0), ys - min(dy, 0)


@lru_cache(maxsize=8192)
def _line_offsets(dx: int, dy: int, stride: int) -> raster.Coordinates:
    xs, ys = _line_from_corner(dx, dy)
    return ys * stride + xs


@lru_cache(maxsize=256)
def _line_coverage(dx: int, dy: int) -> raster.Coverage:
    xs, ys = _line_from_corner(dx, dy)
    coverage = np.zeros((abs(dy) + 1, abs(dx) + 1), np.bool_)
    coverage[ys, xs] = True
    return coverage


@lru_cache(maxsize=2048)
def _outline_offsets(width: int, height: int, stride: int) -> raster.Coordinates:
    across = np.arange(width)
    down = np.arange(height) * stride
    return np.concatenate([across, across + down[-1], down, down + across[-1]])


@lru_cache(maxsize=1024)
def _whole_ellipse(width: int, height: int, filled: bool) -> raster.Coverage:
    return raster.ellipse_coverage(width, height, filled, range(width), range(height))


@lru_cache(maxsize=512)
def _ellipse_offsets(width: int, height: int, filled: bool, stride: int) -> raster.Coordinates:
    rows, columns = _whole_ellipse(width, height, filled).nonzero()
    return rows * stride + columns
