"""Move boxes through a map of solid and one-way cells."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry.body import Body
from bios.geometry.primitives import Vec2
from bios.geometry.shapes import ShapePoints
from bios.world.pathfinding import cells_towards
from bios.world.sight import field_of_view
from vconsole.hardware.api import WallsView, calling_line

# Edges closer than this are touching; it absorbs the rounding of fractional sizes.
_TOUCH = 1e-6
# Near a wall, a diagonal move is taken in steps no longer than this, one axis at a time.
_STEP_PIXELS = 1.0


class Walls:
    """Non-zero cells of `solid` block every way; those of `one_way` only stop a fall.

    NumPy arrays are kept, not copied, so changing a cell opens a door.
    """

    def __init__(
        self,
        solid: ArrayLike,
        tile_size: float | Sequence[float] = 8,
        *,
        one_way: ArrayLike | None = None,
        edges: Literal["solid", "sides", "open"] = "solid",
    ) -> None:
        self.solid = _grid("solid", solid)
        self.one_way = np.zeros(self.solid.shape, bool) if one_way is None else _grid("one_way", one_way)
        if self.one_way.shape != self.solid.shape:
            raise ValueError(f"one_way is {self.one_way.shape} and solid {self.solid.shape}; make them match")
        size = np.asarray(tile_size, float)
        if size.shape not in ((), (2,)) or not (np.isfinite(size) & (size > 0)).all():
            raise ValueError(f"tile_size must be a positive number or a (width, height), not {tile_size!r}")
        if edges not in ("solid", "sides", "open"):
            raise ValueError(f"edges is {edges!r}; use 'solid', 'sides' or 'open'")
        self._tile_width: float = np.broadcast_to(size, 2).item(0)
        self._tile_height: float = np.broadcast_to(size, 2).item(1)
        self._closed_x = edges != "open"
        self._closed_y = edges == "solid"
        self._made_at = calling_line()

    def debug_view(self) -> WallsView:
        """Internal: the cells as they are now, for the debugger to draw over the picture."""
        cells = {"solid": self.solid != 0, "one way": self.one_way != 0}
        return WallsView(cells, (self._tile_width, self._tile_height), self._made_at)

    def move(
        self,
        body: Body,
        dx: float | None = None,
        dy: float | None = None,
        *,
        platforms: Iterable[Body] = (),
        drop: bool = False,
        slip: float = 0,
    ) -> bool:
        """Move a body by its velocity, or by `dx` and `dy`, sliding along walls. Return whether it hit any.

        A blocked axis loses its velocity. `platforms` are one-way boxes that carry whoever stands on
        them. `drop` falls through those and through one-way cells. A body that goes straight at a corner
        and clips it by no more than `slip` pixels is eased round it.
        """
        dx, dy = body.vx if dx is None else dx, body.vy if dy is None else dy
        if not abs(body.x) + abs(body.y) + abs(dx) + abs(dy) < 1e15:
            raise ValueError(f"cannot move from ({body.x}, {body.y}) by ({dx}, {dy}); give finite numbers")
        before = body._platforms
        body._platforms = {platform: (platform.x, platform.y) for platform in platforms}
        ride = body.riding
        if ride in body._platforms and ride in before and _stands(body, *before[ride], ride.width):
            self._slide(body, ride.x - before[ride][0], ride.y - before[ride][1], False)
            before = before | {ride: (ride.x, ride.y)}  # A copy of the body may share the old dict.

        start_x = body.x
        start_bottom = body.bottom
        hit_x, hit_y = self._slide(body, dx, dy, drop)
        if slip and (hit_x or hit_y) and not (dx and dy):
            self._slip(body, dx, dy, slip)
        body.riding = None if drop else _landing(body, start_x, start_bottom, before)
        if body.riding is not None:
            if self._move_y(body, body.riding.y - body.bottom, False):
                body.riding = None  # It hit a ceiling, so the platform goes on without it.
            else:
                hit_y = hit_y or dy > 0
        body.on_wall = (1 if dx > 0 else -1) if hit_x else 0
        body.on_ceiling = hit_y and dy < 0
        body.on_ground = dy >= 0 and (body.riding is not None or self._supported(body, drop))
        if hit_x:
            body.vx = 0.0
        if hit_y:
            body.vy = 0.0
        return hit_x or hit_y

    def solid_at(self, x: float, y: float) -> bool:
        """Whether a map pixel is in a solid cell, or beyond a closed edge."""
        column, row = math.floor(x / self._tile_width), math.floor(y / self._tile_height)
        return self._blocked(range(column, column + 1), range(row, row + 1))

    def overlaps(self, body: Body) -> bool:
        """Whether any part of a body is in a solid cell, or beyond a closed edge."""
        return self._blocked(self._columns(body.x, body.right), self._rows(body.y, body.bottom))

    def raycast(self, start: Sequence[float], end: Sequence[float]) -> Vec2 | None:
        """The first point of a segment that is in a solid cell of the map, or None for a clear line."""
        x, y = start
        dx = end[0] - start[0]
        dy = end[1] - start[1]
        if not math.isfinite(dx + dy):
            raise ValueError(f"cannot cast a ray from {start} to {end}; give finite numbers")
        rows, columns = self.solid.shape
        times = {0.0, 1.0}
        for origin, delta, size, count in (
            (x, dx, self._tile_width, columns),
            (y, dy, self._tile_height, rows),
        ):
            if delta:
                low, high = sorted((origin / size, (origin + delta) / size))
                lines = range(max(math.ceil(low), 0), min(math.floor(high), count) + 1)
                times.update((line * size - origin) / delta for line in lines)
        ordered = sorted(times)
        previous: tuple[int, int] | None = None
        for enter, leave in pairwise(ordered):
            middle = (enter + leave) / 2
            column = math.floor((x + dx * middle) / self._tile_width)
            row = math.floor((y + dy * middle) / self._tile_height)
            # Two cells that meet only at a corner leave no gap to see through.
            pinched = previous and self._cell(previous[0], row) and self._cell(column, previous[1])
            if pinched or self._cell(column, row):
                return Vec2(x + dx * enter, y + dy * enter)
            previous = column, row
        return None

    def field_of_view(
        self, eye: Sequence[float], reach: float, heading: float = 0, spread: float = 360
    ) -> ShapePoints:
        """What `eye` can see within `reach` pixels, in a fan `spread` degrees wide about `heading`."""
        if not (math.isfinite(eye[0] + eye[1] + heading) and 0 < reach < math.inf and 0 < spread <= 360):
            raise ValueError(
                f"cannot look from {eye} with reach {reach}, heading {heading} and spread {spread}; "
                "give finite numbers, a reach above 0, and a spread above 0 and up to 360"
            )
        cell = self._tile_width, self._tile_height
        angles = math.radians(heading), math.radians(spread)
        return ShapePoints(field_of_view(self.solid, cell, eye, reach, *angles))

    def find_path(
        self, start: Sequence[float], goal: Sequence[float], *, radius: float = 0, nearest: bool = False
    ) -> list[Vec2] | None:
        """The turning points of a short way round the walls, ending with `goal`; None if there is no way.

        The way keeps `radius` pixels clear, up to half a cell. With `nearest`, a goal that cannot be
        reached gives the way to the middle of the closest cell that can.
        """
        width, height = self._tile_width, self._tile_height
        if not math.isfinite(start[0] + start[1] + goal[0] + goal[1]):
            raise ValueError(f"cannot find a path from {start} to {goal}; give finite numbers")
        if not 0 <= radius <= min(width, height) / 2:
            raise ValueError(f"radius is {radius}; give 0 to {min(width, height) / 2}, which is half a cell")
        first, last = ((math.floor(x / width), math.floor(y / height)) for x, y in (start, goal))
        cells = cells_towards(self.solid, first, last)
        points = [Vec2((column + 0.5) * width, (row + 0.5) * height) for column, row in cells]
        if cells[-1] == last and not self._cell(*last):
            points.append(Vec2(*goal))
        elif not nearest:
            return None
        reach = max(radius - _TOUCH, _TOUCH)
        corners = [(x, y) for x in (-reach, reach) for y in (-reach, reach)]
        way = [Vec2(*start)]
        for point, following in pairwise(points):
            if any(self.raycast(way[-1] + corner, following + corner) for corner in corners):
                way.append(point)
        way.append(points[-1])
        return [point for before, point in pairwise(way) if point != before] or way[-1:]

    def _slip(self, body: Body, dx: float, dy: float, slip: float) -> None:
        """Step sideways, no faster than the body was going, if a gap lies within `slip`."""
        if dx:
            low = body.y
            high = body.bottom
            size = self._tile_height
        else:
            low = body.x
            high = body.right
            size = self._tile_width
        ahead = math.copysign(2 * _TOUCH, dx + dy)
        for shift in sorted((-low % size, -(high % size)), key=abs):
            x, y = (ahead, shift) if dx else (shift, ahead)
            probe = Body(body.x + x, body.y + y, body.width, body.height)
            if 0 < abs(shift) <= slip and not self.overlaps(probe):
                step = math.copysign(min(abs(shift), abs(dx + dy)), shift)
                self._slide(body, 0 if dx else step, step if dx else 0, False)
                return

    def _slide(self, body: Body, dx: float, dy: float, drop: bool) -> tuple[bool, bool]:
        if dx and dy and max(abs(dx), abs(dy)) > _STEP_PIXELS and self._in_reach(body, dx, dy):
            # Halving follows the true line near walls, and crosses open ground in one stride.
            hit_x, hit_y = self._slide(body, dx / 2, dy / 2, drop)
            then_x, then_y = self._slide(body, 0 if hit_x else dx / 2, 0 if hit_y else dy / 2, drop)
            return hit_x or then_x, hit_y or then_y
        return self._move_x(body, dx), self._move_y(body, dy, drop)

    def _in_reach(self, body: Body, dx: float, dy: float) -> bool:
        columns = self._columns(body.x + min(dx, 0), body.right + max(dx, 0))
        rows = self._rows(body.y + min(dy, 0), body.bottom + max(dy, 0))
        return self._blocked(columns, rows) or _any(self.one_way, columns, rows)

    def _move_x(self, body: Body, dx: float) -> bool:
        size = self._tile_width
        for column in _entered(body.x, body.right, dx, size, self.solid.shape[1]):
            if self._blocked(range(column, column + 1), self._rows(body.y, body.bottom)):
                body.x = column * size - body.width if dx > 0 else (column + 1) * size
                return True
        body.x += dx
        return False

    def _move_y(self, body: Body, dy: float, drop: bool) -> bool:
        size = self._tile_height
        for row in _entered(body.y, body.bottom, dy, size, self.solid.shape[0]):
            if self._stops(body, row, dy > 0 and not drop):
                body.y = row * size - body.height if dy > 0 else (row + 1) * size
                return True
        body.y += dy
        return False

    def _supported(self, body: Body, drop: bool) -> bool:
        row = round(body.bottom / self._tile_height)
        return abs(row * self._tile_height - body.bottom) <= _TOUCH and self._stops(body, row, not drop)

    def _stops(self, body: Body, row: int, one_way: bool) -> bool:
        columns, rows = self._columns(body.x, body.right), range(row, row + 1)
        return self._blocked(columns, rows) or (one_way and _any(self.one_way, columns, rows))

    def _blocked(self, columns: range, rows: range) -> bool:
        height, width = self.solid.shape
        if self._closed_x and (columns.start < 0 or columns.stop > width):
            return True
        if self._closed_y and (rows.start < 0 or rows.stop > height):
            return True
        return _any(self.solid, columns, rows)

    def _cell(self, column: int, row: int) -> bool:
        height, width = self.solid.shape
        return 0 <= row < height and 0 <= column < width and bool(self.solid[row, column])

    def _columns(self, left: float, right: float) -> range:
        return _covered(left, right, self._tile_width)

    def _rows(self, top: float, bottom: float) -> range:
        return _covered(top, bottom, self._tile_height)


def _grid(name: str, cells: ArrayLike) -> NDArray[Any]:
    try:
        grid = np.asarray(cells)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; make them equal") from None
    if grid.ndim != 2 or not grid.size or grid.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a 2-D array of booleans or numbers, indexed [row][column]")
    return grid


def _any(grid: NDArray[Any], columns: range, rows: range) -> bool:
    cells = grid[max(rows.start, 0) : max(rows.stop, 0), max(columns.start, 0) : max(columns.stop, 0)]
    return bool(np.count_nonzero(cells))


def _covered(low: float, high: float, size: float) -> range:
    return range(math.floor((low + _TOUCH) / size), math.ceil((high - _TOUCH) / size))


def _entered(low: float, high: float, delta: float, size: float, count: int) -> range:
    """The cells that a span newly reaches, nearest first, up to one beyond each end of the map."""
    now = _covered(low, high, size)
    later = _covered(low + delta, high + delta, size)
    if delta > 0:
        return range(max(now.stop, -1), min(later.stop, max(count, now.stop) + 1))
    return range(min(now.start - 1, count), max(later.start - 1, min(now.start, 0) - 2), -1)


def _stands(body: Body, x: float, y: float, width: float) -> bool:
    # This is false once the game has put the body somewhere else, as on a respawn.
    return abs(body.bottom - y) <= _TOUCH and body.x < x + width and x < body.right


def _landing(
    body: Body, start_x: float, start_bottom: float, before: dict[Body, tuple[float, float]]
) -> Body | None:
    """The highest platform whose top the body's feet crossed, seen from the platform."""
    found = None
    for platform in body._platforms:
        old_x, old_y = before.get(platform, (platform.x, platform.y))
        above = old_y - start_bottom
        below = body.bottom - platform.y
        if platform is body or above < -_TOUCH or below < -_TOUCH:
            continue
        # Feet that began on the platform stay on it only if they are still over it at the end.
        time = above / (above + below) if above > _TOUCH and below > 0 else 1.0
        offset = (start_x - old_x) * (1 - time) + (body.x - platform.x) * time
        if -body.width < offset < platform.width and (found is None or platform.y < found.y):
            found = platform
    return found
