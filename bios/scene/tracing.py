"""Trace the outline of a sprite's mask as a polygon."""

from __future__ import annotations

import operator
from enum import Enum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bios.geometry.polygons import Polygon, convex_hull, enclose, pick_vertices
from bios.geometry.primitives import Space, check_space
from bios.geometry.shapes import ShapePoints
from bios.scene.masks import Maskable, Silhouette, silhouette_of
from bios.scene.placement import placement_of


class ShapeTrace(Enum):
    """How an outline gives up vertices: only ever outwards, or staying as close as it can on both sides."""

    CONSERVATIVE = 0
    BALANCED = 1


def trace_mask(sprite: Maskable, max_vertices: int, space: Space, trace: ShapeTrace) -> ShapePoints:
    if operator.index(max_vertices) < 3:
        raise ValueError(f"a traced mask needs at least 3 vertices, not n={max_vertices}")
    if not isinstance(trace, ShapeTrace):
        raise TypeError(f"trace must be ShapeTrace.CONSERVATIVE or ShapeTrace.BALANCED, not {trace!r}")
    silhouette = silhouette_of(sprite)
    placement = placement_of(sprite, check_space(space))
    if not silhouette.box.width or placement.inverse is None:
        return ShapePoints()
    return ShapePoints(placement.to_layer(_simplified_outline(silhouette, max_vertices, trace)))


@lru_cache(maxsize=256)
def _simplified_outline(silhouette: Silhouette, max_vertices: int, trace: ShapeTrace) -> Polygon:
    """The outline on the quad. It is cached there, so a sprite that moves or turns is not traced again."""
    outline = _outline(silhouette.pixels)
    if len(outline) <= max_vertices:
        return outline
    if trace is ShapeTrace.BALANCED:
        return pick_vertices(outline, max_vertices)
    return enclose(outline, max(max_vertices, 4))


def _outline(pixels: NDArray[np.bool_]) -> Polygon:
    """The outer edge of the pixels, clockwise. If they form separate islands, the hull around them all."""
    outline = _follow_edge(pixels)
    # Fill the outline by the even-odd rule, to see whether it has missed any pixel.
    crossings = np.zeros((pixels.shape[0], pixels.shape[1] + 1), np.bool_)
    for (x, y), (_, last_y) in zip(outline, outline[-1:] + outline[:-1], strict=True):
        crossings[int(min(y, last_y)) : int(max(y, last_y)), int(x)] ^= True
    enclosed = np.logical_xor.accumulate(crossings, axis=1)[:, :-1]
    if not (pixels & ~enclosed).any():
        return outline
    corners: Polygon = []
    for y in np.flatnonzero(pixels.any(axis=1)).tolist():
        columns = np.flatnonzero(pixels[y]).tolist()
        corners += [(x, row) for x in (columns[0], columns[-1] + 1) for row in (y, y + 1)]
    return convex_hull(corners)


def _follow_edge(pixels: NDArray[np.bool_]) -> Polygon:
    """Walk once around the topmost island, keeping it on the right, and list the corners."""
    solid = _fill_holes(np.pad(pixels, 1)).tolist()
    top, left = divmod(int(pixels.argmax()), pixels.shape[1])
    outline: Polygon = [(left, top)]
    x, y = left + 1, top
    dx, dy = 1, 0
    while (x, y) != (left, top):
        # Turning right whenever possible treats pixels that touch only at a corner as separate.
        ahead_right = solid[y + (1 + dy + dx) // 2][x + (1 + dx - dy) // 2]
        ahead_left = solid[y + (1 + dy - dx) // 2][x + (1 + dx + dy) // 2]
        if not ahead_right or ahead_left:
            dx, dy = (dy, -dx) if ahead_right else (-dy, dx)
            outline.append((x, y))
        x, y = x + dx, y + dy
    return outline


def _fill_holes(padded: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Set every pixel that cannot be reached from the border, moving along rows and columns."""
    width = padded.shape[1]
    unreached = bytearray((~padded).tobytes())
    pending = [0]
    unreached[0] = 0
    while pending:
        here = pending.pop()
        # A step from one row's end wraps to the next row's start. That is harmless, since both are border.
        for neighbour in (here - 1, here + 1, here - width, here + width):
            if 0 <= neighbour < len(unreached) and unreached[neighbour]:
                unreached[neighbour] = 0
                pending.append(neighbour)
    return padded | np.frombuffer(unreached, np.bool_).reshape(padded.shape)
