"""Simplify a polygon to a given number of vertices. Polygons run clockwise on screen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

Vertex: TypeAlias = tuple[float, float]
Polygon: TypeAlias = list[Vertex]

_EPSILON = 1e-9


def _turn(a: Vertex, b: Vertex, c: Vertex) -> float:
    """Twice the triangle's signed area. It is positive if b is a convex corner."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def area(polygon: Polygon) -> float:
    return sum(_turn((0, 0), polygon[index - 1], vertex) for index, vertex in enumerate(polygon)) / 2


def convex_hull(points: Polygon) -> Polygon:
    """The hull, by Andrew's monotone chain."""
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


def enclose(outline: Polygon, max_vertices: int) -> Polygon:
    """A polygon that contains the outline: the smallest of its box, itself grown, and its hull grown."""
    xs, ys = zip(*outline, strict=True)
    box = [(min(xs), min(ys)), (max(xs), min(ys)), (max(xs), max(ys)), (min(xs), max(ys))]
    grown = (_grow(start, max_vertices) for start in (outline, convex_hull(outline)))
    return min([box, *(polygon for polygon in grown if len(polygon) <= max_vertices)], key=area)


class _Growth(NamedTuple):
    """A triangle that can be added to a polygon so that it has one vertex fewer."""

    double_area: float
    first_vertex: int
    vertices_replaced: int
    triangle: Polygon


def _growths(polygon: Polygon) -> Iterator[_Growth]:
    count = len(polygon)
    for index in range(count):
        a, b, c, d = [polygon[(index + step) % count] for step in (-1, 0, 1, 2)]
        turn_at_b = _turn(a, b, c)
        turn_at_c = _turn(b, c, d)
        if turn_at_b <= _EPSILON:
            # The corner b is concave, so an edge from a to c can cover it.
            yield _Growth(-turn_at_b, index, 1, [a, b, c])
        elif turn_at_c > _EPSILON:
            # The edges on either side of b-c can replace it, if they meet when they are extended.
            convergence = (b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0])
            if convergence > _EPSILON:
                along = turn_at_c / convergence
                tip = (b[0] + along * (b[0] - a[0]), b[1] + along * (b[1] - a[1]))
                yield _Growth(_turn(b, tip, c), index, 2, [b, c, tip])


def _is_clear(triangle: Polygon, polygon: Polygon) -> bool:
    """Whether the triangle can be added without the outline crossing itself."""
    a, b, c = triangle
    if abs(_turn(a, b, c)) <= _EPSILON:
        return True
    left, _, right = sorted((a[0], b[0], c[0]))
    top, _, bottom = sorted((a[1], b[1], c[1]))
    for index, point in enumerate(polygon):
        last = polygon[index - 1]
        x, y = point
        last_x, last_y = last
        if max(x, last_x) < left or min(x, last_x) > right or max(y, last_y) < top or min(y, last_y) > bottom:
            continue
        is_inside = max(_turn(a, b, point), _turn(b, c, point), _turn(c, a, point)) <= _EPSILON
        if is_inside and point not in triangle:
            return False
        for start, end in ((a, b), (b, c), (c, a)):
            if (
                _turn(start, end, last) * _turn(start, end, point) < -_EPSILON
                and _turn(last, point, start) * _turn(last, point, end) < -_EPSILON
            ):
                return False
    return True


def _grow(polygon: Polygon, max_vertices: int) -> Polygon:
    """Add the smallest triangles until few enough vertices are left, or no more can be added."""
    while len(polygon) > max_vertices:
        # A long outline gets several triangles in a round, since one at a time would take quadratic time.
        wanted = max(1, (len(polygon) - max_vertices) // 16)
        slots: list[Vertex | None] = list(polygon)
        touched: set[int] = set()
        current = polygon
        for _, index, replaced, triangle in sorted(_growths(polygon)):
            neighbours = {(index + step) % len(polygon) for step in range(-1, replaced + 1)}
            if neighbours & touched or not _is_clear(triangle, current):
                continue
            touched |= neighbours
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


class _Deviation(NamedTuple):
    """The vertex that lies farthest from the chord between two others."""

    distance: float
    vertex: int


def pick_vertices(outline: Polygon, max_vertices: int) -> Polygon:
    """Keep the vertices that stay closest to the outline, in the manner of Douglas and Peucker."""
    points = np.array(outline + outline, float)
    count = len(outline)

    @cache
    def deviation(start: int, end: int) -> _Deviation:
        if end <= start:
            end += count
        offsets = points[start + 1 : end] - points[start]
        if not len(offsets):
            return _Deviation(0.0, start)
        chord = points[end] - points[start]
        along = np.clip((offsets * chord).sum(axis=1) / max((chord * chord).sum(), _EPSILON), 0, 1)
        squares = ((offsets - along[:, None] * chord) ** 2).sum(axis=1)
        return _Deviation(math.sqrt(squares.max()), (start + 1 + int(squares.argmax())) % count)

    def split_from(first: int) -> tuple[float, list[int]]:
        """Split the worst chord again and again. Returns the worst distance left, and the vertices kept."""
        chords = {(first, first): deviation(first, first)}
        while len(chords) < max_vertices:
            start, end = max(chords, key=lambda ends: (chords[ends].distance, (ends[1] - ends[0]) % count))
            middle = chords.pop((start, end)).vertex
            chords[start, middle] = deviation(start, middle)
            chords[middle, end] = deviation(middle, end)
        return max(worst.distance for worst in chords.values()), sorted(start for start, _ in chords)

    # The result depends on where the splitting starts, so several corners of the hull are tried.
    hull = convex_hull(outline)
    _, kept = min(split_from(outline.index(corner)) for corner in hull[:: max(1, len(hull) // 8)])
    # An early split may turn out to be a poor one, so each vertex is then slid between its neighbours.
    for slot in list(range(max_vertices)) * 2:
        start = kept[slot - 1]
        end = kept[(slot + 1) % max_vertices]
        span = (end - start) % count
        places = [kept[slot], *((start + step) % count for step in range(1, span, 1 + span // 32))]
        kept[slot] = min(
            places, key=lambda place: max(deviation(start, place).distance, deviation(place, end).distance)
        )
    return [outline[index] for index in sorted(kept)]
