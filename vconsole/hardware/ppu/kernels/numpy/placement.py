"""Where sprites land on the screen, and which of them a line has room for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import FAR, PLACEMENT, TIE_BIAS, Buffer
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.sprite_art import quad_size

Matrix = Sequence[float]
IDENTITY = np.eye(3).ravel()
_EDGE_SLACK = 2.0**-10
_CORNERS = np.array([[0.0, 1, 0, 1], [0, 0, 1, 1]])[:, :, None]
_AFFINE = IDENTITY[6:, None]
_FEW = 10
"""Up to this many sprites are warped more quickly one by one."""


class Warp(NamedTuple):
    """A transformed sprite's box, and the map from the screen to its quad."""

    box: tuple[int, int, int, int]
    inverse: Matrix
    affine: bool


def adjugate(m: Any) -> tuple[list[Any], Any, Any]:
    """The adjugate and determinant of nine numbers or arrays, and whether there is an inverse."""
    cofactors = [
        *(m[4] * m[8] - m[5] * m[7], m[2] * m[7] - m[1] * m[8], m[1] * m[5] - m[2] * m[4]),
        *(m[5] * m[6] - m[3] * m[8], m[0] * m[8] - m[2] * m[6], m[2] * m[3] - m[0] * m[5]),
        *(m[3] * m[7] - m[4] * m[6], m[1] * m[6] - m[0] * m[7], m[0] * m[4] - m[1] * m[3]),
    ]
    determinant = m[0] * cofactors[0] + m[1] * cofactors[3] + m[2] * cofactors[6]
    # Turning a flattened plane leaves a rounding error as its determinant, but it is still singular.
    terms = (
        abs(m[0]) * (abs(m[4] * m[8]) + abs(m[5] * m[7]))
        + abs(m[1]) * (abs(m[5] * m[6]) + abs(m[3] * m[8]))
        + abs(m[2]) * (abs(m[3] * m[7]) + abs(m[4] * m[6]))
    )
    return cofactors, determinant, abs(determinant) > 1e-14 * terms


def _invert(matrix: Matrix) -> Matrix | None:
    cofactors, determinant, regular = adjugate(matrix)
    return [value / determinant for value in cofactors] if regular else None


def _multiply(a: Matrix, b: Matrix) -> Matrix:
    return [
        a[row] * b[column] + a[row + 1] * b[column + 3] + a[row + 2] * b[column + 6]
        for row in (0, 3, 6)
        for column in (0, 1, 2)
    ]


def _shift(x: float, y: float) -> Matrix:
    return (1.0, 0.0, x, 0.0, 1.0, y, 0.0, 0.0, 1.0)


def _box(forward: Matrix, quad: tuple[int, int], width: int, height: int) -> tuple[int, int, int, int] | None:
    corners = [
        (
            (forward[0] * u + forward[1] * v + forward[2]) / k,
            (forward[3] * u + forward[4] * v + forward[5]) / k,
        )
        for v in (0, quad[1])
        for u in (0, quad[0])
        if (k := forward[6] * u + forward[7] * v + forward[8]) > 0
    ]
    if not corners or not all(math.isfinite(x) and math.isfinite(y) for x, y in corners):
        return None
    if len(corners) < 4:  # It crosses the horizon, so its corners do not bound it.
        return 0, 0, width, height
    xs, ys = zip(*corners, strict=True)
    edges = [math.ceil(min(values) - 0.5 - _EDGE_SLACK) for values in (xs, ys)]
    edges += [math.floor(max(values) + 0.5 + _EDGE_SLACK) for values in (xs, ys)]
    left, top, right, bottom = (int(min(max(edge, -FAR), FAR)) for edge in edges)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _compose(own: Any, back: Any, outer: Any, outer_back: Any, pivot: Any, place: Any) -> tuple[Any, Any]:
    """The maps from the screen to the quad and back, from numbers or from arrays of them."""
    pivot_x, pivot_y = pivot
    x, y = place
    inverse = _multiply(_multiply(_multiply(_shift(pivot_x, pivot_y), back), _shift(-x, -y)), outer_back)
    return inverse, _multiply(outer, _multiply(_shift(x, y), _multiply(own, _shift(-pivot_x, -pivot_y))))


def warp(entry: np.void, plane: np.void, width: int, height: int) -> Warp | None:
    """Place a sprite that has a transform, or whose plane has one. None if nothing of it can show."""
    own, outer = entry["transform"].tolist(), plane["matrix"].tolist()
    # Each matrix is inverted alone: in their product, rounding can hide that one is singular.
    back, outer_back = _invert(own), _invert(outer)
    if back is None or outer_back is None:
        return None
    pivot = entry["pivot"].tolist()
    origin_x, origin_y = entry["origin"].tolist()
    x = float(entry["x"]) - int(plane["x"].astype(np.int32)) + pivot[0] - origin_x
    y = float(entry["y"]) - int(plane["y"].astype(np.int32)) + pivot[1] - origin_y
    inverse, forward = _compose(own, back, outer, outer_back, pivot, (x, y))
    box = _box(forward, quad_size(entry), width, height)
    return box and Warp(box, inverse, own[6:] == outer[6:] == [0, 0, 1])


def _warp_all(
    entries: NDArray[np.void], planes: NDArray[np.void], width: int, height: int
) -> list[Warp | None]:
    """`warp` for each entry, in the same operations on arrays."""
    own, outer = entries["transform"].T, planes["matrix"].T
    pivot = entries["pivot"].T.astype(float)
    corner = np.array([entries[axis].astype(float) - planes[axis].astype(np.int32) for axis in "xy"])
    u, v = (_CORNERS[axis] * (entries[side] & 0xFFF8) for axis, side in enumerate(("width", "height")))
    cofactors, determinant, regular = adjugate(np.stack([own, outer], axis=1))
    back, outer_back = (np.array(cofactors) / determinant).swapaxes(0, 1)
    inverse, m = _compose(own, back, outer, outer_back, pivot, corner + pivot - entries["origin"].T)
    k = m[6] * u + m[7] * v + m[8]
    points = np.array([m[row] * u + m[row + 1] * v + m[row + 2] for row in (0, 3)]) / k
    in_front = k > 0
    drawn = regular.all(axis=0) & in_front.any(axis=0) & (np.isfinite(points) | ~in_front).all(axis=(0, 1))
    edges = np.ceil(points.min(axis=1) - 0.5 - _EDGE_SLACK), np.floor(points.max(axis=1) + 0.5 + _EDGE_SLACK)
    boxes = np.where(in_front.all(axis=0), np.vstack(edges).clip(-FAR, FAR), [[0], [0], [width], [height]])
    drawn &= (boxes[:2] < boxes[2:]).all(axis=0)
    affine = ((own[6:] == _AFFINE) & (outer[6:] == _AFFINE)).all(axis=0)
    columns = map(tuple, boxes.T.astype(int).tolist()), np.array(inverse).T.tolist(), affine.tolist()
    warps = map(Warp._make, zip(*columns, strict=True))
    return [one if shown else None for one, shown in zip(warps, drawn.tolist(), strict=True)]


def place(
    entries: NDArray[np.void], planes: NDArray[np.void], width: int, height: int
) -> tuple[NDArray[np.int32], dict[int, Warp]]:
    """Each entry's (left, top, right, bottom), all zero if it is not drawn, and the transformed ones' warps.

    `planes` holds each entry's plane, or one for them all.
    """
    edges = np.empty((4, len(entries)))
    edges[2], edges[3] = entries["width"] & 0xFFF8, entries["height"] & 0xFFF8
    drawn = (entries["enabled"] != 0) & (edges[2] * edges[3] != 0)
    plain = _are_identity(entries["transform"]) & _are_identity(planes["matrix"])
    with np.errstate(all="ignore"):
        edges[0], edges[1] = entries["x"], entries["y"]
        edges[0] -= planes["x"].astype(np.int32)
        edges[1] -= planes["y"].astype(np.int32)
        edges[:2] -= np.floor(entries["origin"].T.astype(float) + 0.5 + TIE_BIAS)
        edges[2:] += edges[:2]
        chosen = drawn & plain & (np.abs(edges[0]) < FAR) & (np.abs(edges[1]) < FAR)
        boxes = np.where(chosen, edges, 0).T.astype(np.int32, order="C")
        warped = (drawn & ~plain).nonzero()[0]
        pairs = entries.take(warped), planes.take(warped, mode="clip")
        if len(warped) > _FEW:
            found = _warp_all(*pairs, width, height)
        else:
            found = [warp(pairs[0][at], pairs[1][at], width, height) for at in range(len(warped))]
    warps = {index: one for index, one in zip(warped.tolist(), found, strict=True) if one}
    if warps:
        boxes[list(warps)] = [one.box for one in warps.values()]
    return boxes, warps


def _are_identity(matrices: NDArray[np.float64]) -> NDArray[np.bool_]:
    same: NDArray[np.bool_] = (matrices.T.copy() == IDENTITY[:, None]).all(axis=0)
    return same


def sprite_boxes(oam: Buffer, planes: Buffer, enabled: int, width: int, height: int) -> bytes:
    """Every entry's box as four int32. `planes` is 16 placements, and `enabled` a bit for each."""
    entries = np.frombuffer(oam, ENTRY)
    numbers = np.minimum(entries["plane"], 16).astype(np.int32)
    boxes, _ = place(entries, np.frombuffer(planes, PLACEMENT).take(numbers % 16), width, height)
    boxes[(enabled & 0xFFFF) >> numbers & 1 == 0] = 0
    return boxes.tobytes()


def _most_on_a_line(boxes: NDArray[np.int32], amounts: NDArray[np.float64], height: int) -> float:
    """The greatest sum of `amounts` over the boxes that touch one line."""
    ends = np.minimum(np.maximum(boxes[:, 1::2], 0), height).ravel()
    return float(np.bincount(ends, np.outer(amounts, (1, -1)).ravel(), 1).cumsum().max())


def limit_sprites(
    entry_boxes: Buffer,
    width: int,
    height: int,
    first_entry: int,
    max_sprites: int,
    max_pixels: int,
    counts_off_side: bool,
    drops_earlier: bool,
) -> bytes | None:
    """The column at which each entry stops on each line, as int32 [entry, line]. None if nothing is lost."""
    boxes = np.frombuffer(entry_boxes, np.int32).reshape(-1, 4)
    sprites_fit = _most_on_a_line(boxes, np.ones(len(boxes)), height) <= max_sprites
    if sprites_fit and _most_on_a_line(boxes, boxes[:, 2].astype(float) - boxes[:, 0], height) <= max_pixels:
        return None
    left, top, right, bottom = np.roll(boxes, -first_entry, axis=0).astype(np.int64).T[:, :, None]
    lines = np.arange(height)
    found = (top <= lines) & (lines < bottom)
    if not counts_off_side:
        found &= (right > 0) & (left < width)
    # Whole tiles off the side are free, where the machine skips them or the sprite is wider than the screen.
    trimmed = (right - left > width) | (not counts_off_side)
    left = left + trimmed * (np.maximum(-left, 0) // 8 * 8)
    right = right - trimmed * (np.maximum(right - width, 0) // 8 * 8)
    kept = found & (found.cumsum(axis=0) <= max_sprites)
    pixels = kept * (right - left)
    spent = pixels.sum(axis=0) - pixels.cumsum(axis=0) if drops_earlier else pixels.cumsum(axis=0) - pixels
    cut = np.maximum(left + kept * np.maximum(max_pixels - spent, 0), 0)
    lost = found & (cut < np.minimum(right, width))
    if not lost.any():
        return None
    return np.roll(np.where(lost, cut, width), first_entry, axis=0).astype(np.int32).tobytes()
