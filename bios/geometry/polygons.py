"""Making a polygon do with fewer vertices. Polygons run clockwise on screen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

import numpy as np

Vertex: TypeAlias = tuple[float, float]
Polygon: TypeAlias = list[Vertex]

_DUST = 1e-9


def _turn(a: Vertex, b: Vertex, c: Vertex) -> float:
    """Twice the triangle's area: positive where b is a convex corner."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def area(polygon: Polygon) -> float:
    return sum(_turn((0, 0), polygon[index - 1], vertex) for index, vertex in enumerate(polygon)) / 2


def convex_hull(points: Polygon) -> Polygon:
    ordered = sorted(set(points))
    hull: Polygon = []
    for side in (ordered, ordered[::-1]):
        chain: Polygon = []
        for point in side:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull


def enclose(outline: Polygon, budget: int) -> Polygon:
    """The tightest of three enclosures: the outline grown, its hull grown, and its bounding box."""
    xs, ys = zip(*outline, strict=True)
    box = [(min(xs), min(ys)), (max(xs), min(ys)), (max(xs), max(ys)), (min(xs), max(ys))]
    grown = (_grow(start, budget) for start in (outline, convex_hull(outline)))
    return min([box, *(polygon for polygon in grown if len(polygon) <= budget)], key=area)


def _growths(polygon: Polygon) -> Iterator[tuple[float, int, int, Polygon]]:
    """Each way to lose a vertex outwards: (area added, first vertex replaced, how many, added triangle)."""
    count = len(polygon)
    for index in range(count):
        a, b, c, d = (polygon[(index + step) % count] for step in (-1, 0, 1, 2))
        at_b, at_c = _turn(a, b, c), _turn(b, c, d)
        if at_b <= _DUST:  # bridge a dent
            yield -at_b, index, 1, [a, b, c]
        elif at_c > _DUST:  # drop the edge b-c, by extending its neighbours until they meet
            meeting = (b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0])
            if meeting > _DUST:
                along = at_c / meeting
                tip = (b[0] + along * (b[0] - a[0]), b[1] + along * (b[1] - a[1]))
                yield _turn(b, tip, c), index, 2, [b, c, tip]


def _is_clear(triangle: Polygon, polygon: Polygon) -> bool:
    """Whether adding the triangle keeps the outline from crossing itself."""
    a, b, c = triangle
    if abs(_turn(a, b, c)) <= _DUST:
        return True
    (left, *_, right), (top, *_, bottom) = map(sorted, zip(*triangle, strict=True))
    for index, point in enumerate(polygon):
        x, y = point
        last_x, last_y = last = polygon[index - 1]
        if max(x, last_x) < left or min(x, last_x) > right or max(y, last_y) < top or min(y, last_y) > bottom:
            continue
        if point not in triangle and max(_turn(a, b, point), _turn(b, c, point), _turn(c, a, point)) <= _DUST:
            return False
        for start, end in ((a, b), (b, c), (c, a)):
            if (
                _turn(start, end, last) * _turn(start, end, point) < -_DUST
                and _turn(last, point, start) * _turn(last, point, end) < -_DUST
            ):
                return False
    return True


def _grow(polygon: Polygon, budget: int) -> Polygon:
    """Take the cheapest growths until within budget, or until none is left."""
    while len(polygon) > budget:
        # A long outline takes several far-apart growths a round; one at a time would be quadratic.
        wanted = max(1, (len(polygon) - budget) // 16)
        slots: list[Vertex | None] = list(polygon)
        touched: set[int] = set()
        current = polygon
        for _, index, replaced, triangle in sorted(_growths(polygon)):
            near = {(index + step) % len(polygon) for step in range(-1, replaced + 1)}
            if near & touched or not _is_clear(triangle, current):
                continue
            touched |= near
            slots[index] = None
            if replaced == 2:
                slots[(index + 1) % len(polygon)] = triangle[2]
            current = [vertex for vertex in slots if vertex is not None]
            wanted -= 1
            if not wanted:
                break
        if current is polygon:
            break
        polygon = current
    return polygon


def pick_vertices(outline: Polygon, budget: int) -> Polygon:
    """Keep the vertices that leave the smallest worst gap between the outline and the result."""
    points = np.array(outline + outline, float)
    count = len(outline)

    @cache
    def worst(start: int, end: int) -> tuple[float, int]:
        """The vertex between two kept ones that strays furthest from their chord."""
        end += count if end <= start else 0
        offsets, chord = points[start + 1 : end] - points[start], points[end] - points[start]
        if not len(offsets):
            return 0.0, start
        along = np.clip((offsets * chord).sum(axis=1) / max((chord * chord).sum(), _DUST), 0, 1)
        gaps = ((offsets - along[:, None] * chord) ** 2).sum(axis=1)
        return math.sqrt(gaps.max()), (start + 1 + int(gaps.argmax())) % count

    def split_from(first: int) -> tuple[float, list[int]]:
        spans = {(first, first): worst(first, first)}
        while len(spans) < budget:
            start, end = max(spans, key=lambda span: (spans[span][0], (span[1] - span[0]) % count))
            _, middle = spans.pop((start, end))
            spans[start, middle], spans[middle, end] = worst(start, middle), worst(middle, end)
        return max(gap for gap, _ in spans.values()), sorted(start for start, _ in spans)

    # The result depends on where the splitting starts, so try the hull's corners, which matter most.
    hull = convex_hull(outline)
    _, kept = min(split_from(outline.index(corner)) for corner in hull[:: max(1, len(hull) // 8)])
    # Splitting never goes back on a choice; sliding each vertex between its neighbours mends the early ones.
    for slot in list(range(budget)) * 2:
        start, end = kept[slot - 1], kept[(slot + 1) % budget]
        span = (end - start) % count
        places = [kept[slot], *((start + step) % count for step in range(1, span, 1 + span // 32))]
        kept[slot] = min(places, key=lambda place: max(worst(start, place)[0], worst(place, end)[0]))
    return [outline[index] for index in sorted(kept)]
