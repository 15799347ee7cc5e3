"""Which pixels of a sprite are visible: for picking and for collisions."""

from __future__ import annotations

from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry.orientation import orientation_of
from bios.geometry.primitives import (
    CELL,
    IntRect,
    Point,
    Rotation,
    Space,
    check_frame_size,
    check_space,
)
from bios.geometry.transform import IDENTITY
from bios.scene.atlas import Atlas, LiveAtlas
from bios.scene.palette import Palette, alpha_bytes
from bios.scene.placement import EMPTY, Placeable, Placement, placement_of
from vconsole.hardware.api import TIE_BIAS, Orientation

_ALL_OPAQUE = b"\xff" * 256
# `overlaps` compares this many pixels at a time, so that it can stop early and needs little memory.
_STRIP_PIXELS = 1 << 16
_MAX_OVERLAP_SIDE = 8192


class Maskable(Placeable, Protocol):
    """The fields of a `Sprite` that decide which of its pixels show."""

    atlas: Atlas | None
    tile: int
    palette: Palette | None
    flip_x: bool
    flip_y: bool
    rotation: Rotation


class Silhouette:
    """The visible pixels of art as it lies on a quad. Sprites that show the same art share one."""

    __slots__ = ("box", "pixels")

    def __init__(self, pixels: NDArray[np.bool_]) -> None:
        self.pixels = np.ascontiguousarray(pixels)
        rows = np.flatnonzero(pixels.any(axis=1))
        columns = np.flatnonzero(pixels.any(axis=0))
        self.box = EMPTY
        if len(rows):
            left, top = int(columns[0]), int(rows[0])
            self.box = IntRect(left, top, int(columns[-1]) + 1 - left, int(rows[-1]) + 1 - top)


_NOTHING = Silhouette(np.zeros((0, 0), np.bool_))


def silhouette_of(sprite: Maskable) -> Silhouette:
    if sprite.atlas is None or sprite.tile < 0:
        return _NOTHING
    alphas = _ALL_OPAQUE if sprite.palette is None else alpha_bytes(sprite.palette)
    width, height = sprite.size
    orientation = orientation_of(sprite.rotation, sprite.flip_x, sprite.flip_y)
    cut = _cut_silhouette.__wrapped__ if isinstance(sprite.atlas, LiveAtlas) else _cut_silhouette
    return cut(sprite.atlas, alphas, int(sprite.tile), (width, height), orientation)


@lru_cache(maxsize=512)
def _cut_silhouette(
    atlas: Atlas, alphas: bytes, tile: int, size: tuple[int, int], orientation: Orientation
) -> Silhouette:
    width, height = check_frame_size(size)
    if orientation.transpose:
        width, height = height, width
    is_visible = np.frombuffer(alphas.ljust(256, b"\0"), np.uint8) > 0
    is_visible[list(atlas.transparent)] = False
    row, column = divmod(tile, atlas.width // CELL)
    indices = atlas.indices[row * CELL : row * CELL + height, column * CELL : column * CELL + width]
    art = np.zeros((height, width), np.bool_)
    art[: indices.shape[0], : indices.shape[1]] = is_visible[indices]
    return Silhouette(orientation.apply(art))


def _is_visible(atlas: Atlas, palette: Palette | None, index: int) -> bool:
    if index in atlas.transparent:
        return False
    return palette is None or (index < len(palette.colors) and palette.colors[index][3] > 0)


def _sample_area(silhouette: Silhouette, placement: Placement, area: IntRect) -> NDArray[np.bool_]:
    """Whether the mask contains the centre of each pixel of `area`, which must lie within its bounds."""
    if placement.inverse is IDENTITY and placement.left % 1 == 0 and placement.top % 1 == 0:
        left, top = area.x - int(placement.left), area.y - int(placement.top)
        return silhouette.pixels[top : top + area.height, left : left + area.width]
    x = np.arange(area.x + 0.5, area.x + area.width)[None, :]
    y = np.arange(area.y + 0.5, area.y + area.height)[:, None]
    return _sample_points(silhouette, placement, x, y)


def _sample_points(
    silhouette: Silhouette, placement: Placement, x: NDArray[np.float64], y: NDArray[np.float64]
) -> NDArray[np.bool_]:
    height, width = silhouette.pixels.shape
    inverse = placement.inverse
    if inverse is None:
        return np.zeros(np.broadcast(x, y).shape, np.bool_)
    x = x - placement.left - placement.pivot_x
    y = y - placement.top - placement.pivot_y
    depth = inverse.m20 * x + inverse.m21 * y + inverse.m22
    with np.errstate(all="ignore"):
        u = (inverse.m00 * x + inverse.m01 * y + inverse.m02) / depth + placement.pivot_x + TIE_BIAS
        v = (inverse.m10 * x + inverse.m11 * y + inverse.m12) / depth + placement.pivot_y + TIE_BIAS
    hit: NDArray[np.bool_] = (depth > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height)
    hit[hit] = silhouette.pixels[v[hit].astype(np.intp), u[hit].astype(np.intp)]
    return hit


class _Mask:
    """What live and frozen masks have in common."""

    __slots__ = ()

    def _state(self) -> tuple[Silhouette, Placement]:
        raise NotImplementedError

    def contains(self, point: Point) -> bool:
        """Whether the pixel of art under `point` is set."""
        silhouette, placement = self._state()
        u, v = placement.to_quad(*point)
        u, v = u + TIE_BIAS, v + TIE_BIAS
        height, width = silhouette.pixels.shape
        return bool(0 <= u < width and 0 <= v < height and silhouette.pixels[int(v), int(u)])

    def contains_each(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.bool_]:
        """`contains` for arrays of coordinates, which broadcast."""
        return _sample_points(*self._state(), np.array(x, float, ndmin=1), np.array(y, float, ndmin=1))

    def bounds(self) -> IntRect:
        """The box around the set pixels; all zeros for an empty mask."""
        silhouette, placement = self._state()
        return placement.bounds(silhouette.box)

    def overlaps(self, other: SpriteMask | FrozenSpriteMask) -> bool:
        """Whether both masks contain the centre of some pixel: whether both sprites would draw on it."""
        if not isinstance(other, _Mask):
            raise TypeError(f"overlaps takes a mask, such as sprite.mask(Space.LAYER), not {type(other)}")
        silhouette, placement = self._state()
        other_silhouette, other_placement = other._state()
        a = placement.bounds(silhouette.box)
        b = other_placement.bounds(other_silhouette.box)
        left, top = max(a.x, b.x), max(a.y, b.y)
        width = min(a.x + a.width, b.x + b.width) - left
        height = min(a.y + a.height, b.y + b.height) - top
        if width <= 0 or height <= 0:
            return False
        if width * height > _MAX_OVERLAP_SIDE**2:
            raise ValueError(
                f"these masks share a box of {width}x{height} pixels, more than overlaps can search "
                f"({_MAX_OVERLAP_SIDE} squared): scale the sprites down, or keep them off the horizon"
            )
        rows = max(1, _STRIP_PIXELS // width)
        for row in range(top, top + height, rows):
            strip = IntRect(left, row, width, min(rows, top + height - row))
            mine = _sample_area(silhouette, placement, strip)
            theirs = _sample_area(other_silhouette, other_placement, strip)
            if (mine & theirs).any():
                return True
        return False


class SpriteMask(_Mask):
    """A live view of a sprite's visible pixels. Get one from `Sprite.mask`."""

    __slots__ = ("_space", "_sprite")

    def __init__(self, sprite: Maskable, space: Space) -> None:
        self._sprite = sprite
        self._space = check_space(space)

    def _state(self) -> tuple[Silhouette, Placement]:
        return silhouette_of(self._sprite), placement_of(self._sprite, self._space)

    def contains(self, point: Point) -> bool:
        """Whether the pixel of art under `point` is set. Reads that one pixel, whatever the sprite's size."""
        sprite = self._sprite
        atlas = sprite.atlas
        width, height = sprite.size
        u, v = placement_of(sprite, self._space).to_quad(*point)
        u, v = u + TIE_BIAS, v + TIE_BIAS
        if atlas is None or sprite.tile < 0 or not (0 <= u < width and 0 <= v < height):
            return False
        orientation = orientation_of(sprite.rotation, sprite.flip_x, sprite.flip_y)
        x, y = orientation.to_art(int(u), int(v), int(width), int(height))
        row, column = divmod(int(sprite.tile), atlas.width // CELL)
        x += column * CELL
        y += row * CELL
        if x >= atlas.width or y >= atlas.height:
            return False
        return _is_visible(atlas, sprite.palette, atlas.indices.item(y, x))


class FrozenSpriteMask(_Mask):
    """A sprite's visible pixels and placement at one moment. Get one from `Sprite.freeze_mask`."""

    __slots__ = ("_placement", "_silhouette")

    def __init__(self, sprite: Maskable, space: Space) -> None:
        self._silhouette = silhouette_of(sprite)
        self._placement = placement_of(sprite, check_space(space))

    def _state(self) -> tuple[Silhouette, Placement]:
        return self._silhouette, self._placement
