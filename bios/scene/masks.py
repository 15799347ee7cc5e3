"""Which pixels of a sprite are visible: for picking and for collisions."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry.orientation import check_rotation, check_space, orient_pixels
from bios.geometry.primitives import CELL, AssetDimensions, IntRect, Point, Rotation, Space, round_half_up
from bios.geometry.transform import IDENTITY, Transform, inverse_or_none
from bios.scene.palette import Palette, alpha_bytes
from vconsole.hardware.api import TIE_BIAS

if TYPE_CHECKING:
    from bios.scene.atlas import Atlas
    from bios.scene.sprite import Sprite


EMPTY = IntRect(0, 0, 0, 0)
# A perspective can throw part of a sprite to infinity; bounds stop this far from the layer's origin.
FAR = 1 << 20
_BAND_PIXELS = 1 << 16
_WIDEST_OVERLAP = 8192


class Coverage:
    """The set pixels of oriented art. Immutable, and shared by every sprite that shows that art."""

    __slots__ = ("box", "pixels")

    def __init__(self, pixels: NDArray[np.bool_]) -> None:
        self.pixels = np.ascontiguousarray(pixels)
        rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
        self.box = EMPTY
        if len(rows):
            left, top = int(columns[0]), int(rows[0])
            self.box = IntRect(left, top, int(columns[-1]) + 1 - left, int(rows[-1]) + 1 - top)


_NOTHING = Coverage(np.zeros((0, 0), np.bool_))


def _shows(atlas: Atlas, palette: Palette | None, index: int) -> bool:
    if index in atlas.transparent:
        return False
    return palette is None or (index < len(palette.colors) and palette.colors[index][3] > 0)


@lru_cache(maxsize=512)
def _cut_coverage(
    atlas: Atlas,
    alphas: bytes,
    tile: int,
    size: tuple[int, int],
    rotation: Rotation,
    flip_x: bool,
    flip_y: bool,
) -> Coverage:
    width, height = AssetDimensions(*size)
    if rotation % 2:
        width, height = height, width
    shown = np.frombuffer(alphas.ljust(256, b"\0"), np.uint8) > 0
    shown[list(atlas.transparent)] = False
    row, column = divmod(tile, atlas.width // CELL)
    block = atlas.indices[row * CELL : row * CELL + height, column * CELL : column * CELL + width]
    art = np.zeros((height, width), np.bool_)
    art[: block.shape[0], : block.shape[1]] = shown[block]
    return Coverage(orient_pixels(art, rotation, flip_x, flip_y))


def coverage_of(sprite: Sprite) -> Coverage:
    if sprite.atlas is None or sprite.tile < 0:
        return _NOTHING
    alphas = b"\xff" * 256 if sprite.palette is None else alpha_bytes(sprite.palette)
    width, height = sprite.size
    rotation = check_rotation(sprite.rotation)
    return _cut_coverage(
        sprite.atlas,
        alphas,
        int(sprite.tile),
        (width, height),
        rotation,
        bool(sprite.flip_x),
        bool(sprite.flip_y),
    )


class Placement(NamedTuple):
    """Quad point p lies at `corner + pivot + transform(p - pivot)`."""

    left: float
    top: float
    pivot_x: float = 0
    pivot_y: float = 0
    transform: Transform = IDENTITY
    undo: Transform | None = IDENTITY

    def to_quad(self, x: float, y: float) -> tuple[float, float]:
        """NaNs where nothing of the quad can appear."""
        undo = self.undo
        if undo is IDENTITY:
            return x - self.left, y - self.top
        x, y = x - self.left - self.pivot_x, y - self.top - self.pivot_y
        if undo is None or not undo.m20 * x + undo.m21 * y + undo.m22 > 0:
            return math.nan, math.nan
        x, y = undo.apply((x, y))
        return x + self.pivot_x, y + self.pivot_y

    def to_layer(self, polygon: list[tuple[float, float]]) -> list[tuple[float, float]]:
        """Map a polygon of the quad, after cutting off what lies beyond a perspective's horizon."""
        left, top, pivot_x, pivot_y, transform, _ = self
        if transform is IDENTITY:
            return [(x + left, y + top) for x, y in polygon]
        a, b, c, d, e, f, g, h, i = transform.coefficients
        left, top = left + pivot_x, top + pivot_y
        polygon = [(x - pivot_x, y - pivot_y) for x, y in polygon]
        return [
            (left + (a * x + b * y + c) / (k := g * x + h * y + i), top + (d * x + e * y + f) / k)
            for x, y in (_in_front(polygon, transform) if g or h or i <= 0 else polygon)
        ]

    def bounds(self, box: IntRect) -> IntRect:
        if not box.width or self.undo is None:
            return EMPTY
        x, y, width, height = box
        if not (corners := self.to_layer([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])):
            return EMPTY
        xs, ys = zip(*corners, strict=True)
        if self.transform.m20 or self.transform.m21:
            xs, ys = (tuple(min(max(value, -FAR), FAR) for value in values) for values in (xs, ys))
        left, top = math.floor(min(xs) + 1e-9), math.floor(min(ys) + 1e-9)
        return IntRect(left, top, math.ceil(max(xs) - 1e-9) - left, math.ceil(max(ys) - 1e-9) - top)


def _in_front(polygon: list[tuple[float, float]], transform: Transform) -> list[tuple[float, float]]:
    """The part of a polygon that a transform draws: where its divisor is positive."""
    depths = [transform.m20 * x + transform.m21 * y + transform.m22 for x, y in polygon]
    if min(depths) > 0:
        return polygon
    near = max(depths) * 1e-9
    kept: list[tuple[float, float]] = []
    if near > 0:
        for index, (x, y) in enumerate(polygon):
            (last_x, last_y), last, depth = polygon[index - 1], depths[index - 1], depths[index]
            if (last > near) != (depth > near):
                share = (near - last) / (depth - last)
                kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
            if depth > near:
                kept.append((x, y))
    return kept


_UNPLACED = Placement(0, 0)


def placement_of(sprite: Sprite, space: Space) -> Placement:
    if space is Space.QUAD:
        return _UNPLACED
    (origin_x, origin_y), (pivot_x, pivot_y) = sprite.origin, sprite.pivot
    left, top = round_half_up(sprite.x) - origin_x, round_half_up(sprite.y) - origin_y
    if sprite.transform is IDENTITY:
        return Placement(left, top)
    return Placement(left, top, pivot_x, pivot_y, sprite.transform, inverse_or_none(sprite.transform))


def _sample(coverage: Coverage, placement: Placement, area: IntRect) -> NDArray[np.bool_]:
    """`contains` at the centre of every pixel of an area that lies within the mask's bounds."""
    if placement.undo is IDENTITY and placement.left % 1 == 0 and placement.top % 1 == 0:
        left, top = area.x - int(placement.left), area.y - int(placement.top)
        return coverage.pixels[top : top + area.height, left : left + area.width]
    x = np.arange(area.x + 0.5, area.x + area.width)[None, :]
    y = np.arange(area.y + 0.5, area.y + area.height)[:, None]
    return _sample_points(coverage, placement, x, y)


def _sample_points(
    coverage: Coverage, placement: Placement, x: NDArray[np.float64], y: NDArray[np.float64]
) -> NDArray[np.bool_]:
    height, width = coverage.pixels.shape
    undo = placement.undo
    if undo is None:
        return np.zeros(np.broadcast(x, y).shape, np.bool_)
    x, y = x - placement.left - placement.pivot_x, y - placement.top - placement.pivot_y
    depth = undo.m20 * x + undo.m21 * y + undo.m22
    with np.errstate(all="ignore"):
        u = (undo.m00 * x + undo.m01 * y + undo.m02) / depth + placement.pivot_x + TIE_BIAS
        v = (undo.m10 * x + undo.m11 * y + undo.m12) / depth + placement.pivot_y + TIE_BIAS
    hit: NDArray[np.bool_] = (depth > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height)
    hit[hit] = coverage.pixels[v[hit].astype(np.intp), u[hit].astype(np.intp)]
    return hit


class _Mask:
    __slots__ = ()

    def _state(self) -> tuple[Coverage, Placement]:
        raise NotImplementedError

    def contains(self, point: Point) -> bool:
        """Whether the pixel of art under `point` is set."""
        coverage, placement = self._state()
        x, y = placement.to_quad(*point)
        x, y = x + TIE_BIAS, y + TIE_BIAS
        height, width = coverage.pixels.shape
        return bool(0 <= x < width and 0 <= y < height and coverage.pixels[int(y), int(x)])

    def contains_each(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.bool_]:
        """`contains` for arrays of coordinates, which broadcast."""
        xs, ys = (np.array(values, float, ndmin=1) for values in (x, y))
        return _sample_points(*self._state(), xs, ys)

    def bounds(self) -> IntRect:
        """The box around the set pixels; all zeros for an empty mask."""
        coverage, placement = self._state()
        return placement.bounds(coverage.box)

    def overlaps(self, other: SpriteMask | FrozenSpriteMask) -> bool:
        """Whether both masks contain the centre of some pixel: whether both sprites would draw on it."""
        if not isinstance(other, _Mask):
            raise TypeError(f"overlaps takes a mask, such as sprite.mask(Space.LAYER), not {type(other)}")
        mine, theirs = self._state(), other._state()
        a, b = mine[1].bounds(mine[0].box), theirs[1].bounds(theirs[0].box)
        left, top = max(a.x, b.x), max(a.y, b.y)
        width, height = min(a.x + a.width, b.x + b.width) - left, min(a.y + a.height, b.y + b.height) - top
        if width <= 0 or height <= 0:
            return False
        if width * height > _WIDEST_OVERLAP**2:
            raise ValueError(
                f"these masks share a box of {width}x{height} pixels, more than overlaps can search "
                f"({_WIDEST_OVERLAP} squared): scale the sprites down, or keep them off the horizon"
            )
        rows = max(1, _BAND_PIXELS // width)
        for row in range(top, top + height, rows):
            band = IntRect(left, row, width, min(rows, top + height - row))
            if (_sample(*mine, band) & _sample(*theirs, band)).any():
                return True
        return False


class SpriteMask(_Mask):
    """A live view of a sprite's visible pixels. Get one from `Sprite.mask`."""

    __slots__ = ("_space", "_sprite")

    def __init__(self, sprite: Sprite, space: Space) -> None:
        self._sprite, self._space = sprite, check_space(space)

    def _state(self) -> tuple[Coverage, Placement]:
        return coverage_of(self._sprite), placement_of(self._sprite, self._space)

    def contains(self, point: Point) -> bool:
        """Whether the pixel of art under `point` is set. Reads that one pixel, whatever the sprite's size."""
        sprite = self._sprite
        atlas, (width, height) = sprite.atlas, sprite.size
        u, v = placement_of(sprite, self._space).to_quad(*point)
        u, v = u + TIE_BIAS, v + TIE_BIAS
        if atlas is None or sprite.tile < 0 or not (0 <= u < width and 0 <= v < height):
            return False
        last_x, last_y = int(width) - 1, int(height) - 1
        x, y = last_x - int(u) if sprite.flip_x else int(u), last_y - int(v) if sprite.flip_y else int(v)
        x, y = ((x, y), (y, last_x - x), (last_x - x, last_y - y), (last_y - y, x))[
            check_rotation(sprite.rotation)
        ]
        row, column = divmod(int(sprite.tile), atlas.width // CELL)
        x, y = x + column * CELL, y + row * CELL
        return (
            x < atlas.width and y < atlas.height and _shows(atlas, sprite.palette, int(atlas.indices[y, x]))
        )


class FrozenSpriteMask(_Mask):
    """A sprite's visible pixels and placement at one moment. Get one from `Sprite.freeze_mask`."""

    __slots__ = ("_frozen",)

    def __init__(self, sprite: Sprite, space: Space) -> None:
        self._frozen = coverage_of(sprite), placement_of(sprite, check_space(space))

    def _state(self) -> tuple[Coverage, Placement]:
        return self._frozen
