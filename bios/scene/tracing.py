"""From a mask to a polygon."""

from __future__ import annotations

import operator
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bios.geometry.orientation import check_space
from bios.geometry.polygons import Polygon, convex_hull, enclose, pick_vertices
from bios.geometry.primitives import Space
from bios.geometry.shapes import ShapePoints
from bios.scene.masks import Coverage, coverage_of, placement_of

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite


class ShapeTrace(Enum):
    """How an outline gives up vertices: only ever outwards, or staying as close as it can on both sides."""

    CONSERVATIVE = 0
    BALANCED = 1


def trace_mask(sprite: Sprite, budget: int, space: Space, trace: ShapeTrace) -> ShapePoints:
    if operator.index(budget) < 3:
        raise ValueError(f"a traced mask needs at least 3 vertices, not n={budget}")
    if not isinstance(trace, ShapeTrace):
        raise TypeError(f"trace must be ShapeTrace.CONSERVATIVE or ShapeTrace.BALANCED, not {trace!r}")
    coverage, placement = coverage_of(sprite), placement_of(sprite, check_space(space))
    if not coverage.box.width or placement.undo is None:
        return ShapePoints()
    return ShapePoints(placement.to_layer(_simplified(coverage, budget, trace)))


@lru_cache(maxsize=256)
def _simplified(coverage: Coverage, budget: int, trace: ShapeTrace) -> Polygon:
    """Cached in quad space, so tracing a sprite that only moves or turns costs one mapping a vertex."""
    outline = _outline(coverage.pixels)
    if len(outline) <= budget:
        return outline
    return (
        pick_vertices(outline, budget) if trace is ShapeTrace.BALANCED else enclose(outline, max(budget, 4))
    )


def _outline(pixels: NDArray[np.bool_]) -> Polygon:
    """Clockwise on screen. The first blob's outer edge, or the hull of all if any pixel lies outside that."""
    outline = _follow_edge(pixels)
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
    solid = _fill_gaps(np.pad(pixels, 1)).tolist()
    top, left = divmod(int(pixels.argmax()), pixels.shape[1])
    outline: Polygon = [(left, top)]
    x, y, dx, dy = left + 1, top, 1, 0
    while (x, y) != (left, top):
        # The art is on the right hand. Turning right whenever possible keeps diagonal neighbours apart.
        ahead_right = solid[y + (1 + dy + dx) // 2][x + (1 + dx - dy) // 2]
        ahead_left = solid[y + (1 + dy - dx) // 2][x + (1 + dx + dy) // 2]
        if not ahead_right or ahead_left:
            dx, dy = (dy, -dx) if ahead_right else (-dy, dx)
            outline.append((x, y))
        x, y = x + dx, y + dy
    return outline


def _fill_gaps(padded: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Set every pixel that cannot be reached from the border, moving along rows and columns."""
    width = padded.shape[1]
    unreached = bytearray((~padded).tobytes())
    pending = [0]
    unreached[0] = 0
    while pending:
        here = pending.pop()
        # Wrapping from one row's end to the next row's start is harmless: both are border.
        for neighbour in (here - 1, here + 1, here - width, here + width):
            if 0 <= neighbour < len(unreached) and unreached[neighbour]:
                unreached[neighbour] = 0
                pending.append(neighbour)
    return padded | np.frombuffer(unreached, np.bool_).reshape(padded.shape)
