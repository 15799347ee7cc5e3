"""Move boxes through a map of solid cells, one-way cells, slopes and ladders."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.collision.ladders import ladder_at, update_hold
from bios.collision.obstacles import GridAxis, Obstacles, is_set
from bios.collision.pathfinding import cells_towards
from bios.collision.rays import cast_ray
from bios.collision.sight import field_of_view
from bios.collision.trapezoids import TOUCH
from bios.collision.walking import lift_out, walk
from bios.geometry.body import Body
from bios.geometry.primitives import Vec2, plain_number
from bios.geometry.shapes import ShapePoints
from vconsole.hardware.api import WallsView, calling_line

Edges = Literal["solid", "sides", "open"]

# Near a wall, a diagonal move is taken in steps no longer than this, one axis at a time.
_STEP_PIXELS = 1.0
_FARTHEST = 1e15


class Walls:
    """Non-zero cells of `solid` block every way; those of `one_way` only stop a fall; `ladders` are climbed.

    Those NumPy arrays are kept, not copied, so changing a cell opens a door. `slopes[row][column]` is the
    height of the floor at a cell's (left, right) edges, from 0 to 1. `origin` is the grid's top-left pixel.
    """

    def __init__(
        self,
        solid: ArrayLike,
        tile_size: float | Sequence[float] = 8,
        *,
        one_way: ArrayLike | None = None,
        edges: Edges = "solid",
        slopes: ArrayLike | None = None,
        ladders: ArrayLike | None = None,
        origin: Sequence[float] = (0, 0),
    ) -> None:
        cells = _grid("solid", solid)
        size = np.asarray(tile_size, float)
        if size.shape not in ((), (2,)) or not (np.isfinite(size) & (size > 0)).all():
            raise ValueError(f"tile_size must be a positive number or a (width, height), not {tile_size!r}")
        if edges not in ("solid", "sides", "open"):
            raise ValueError(f"edges is {edges!r}; use 'solid', 'sides' or 'open'")
        if len(origin) != 2 or not math.isfinite(origin[0] + origin[1]):
            raise ValueError(f"origin must be an (x, y) of finite numbers, not {origin!r}")
        width, height = np.broadcast_to(size, 2).tolist()
        columns = GridAxis(float(origin[0]), width, cells.shape[1], closed=edges != "open")
        rows = GridAxis(float(origin[1]), height, cells.shape[0], closed=edges == "solid")
        one_way = np.zeros(cells.shape, bool) if one_way is None else _matching("one_way", one_way, cells)
        ladders = None if ladders is None else _matching("ladders", ladders, cells)
        self._obstacles = Obstacles(cells, one_way, ladders, columns, rows)
        if slopes is not None:
            self._add_slopes(slopes)
        self._made_at = calling_line()

    @property
    def solid(self) -> NDArray[Any]:
        """The cells that are wholly solid, as [row, column]."""
        return self._obstacles.solid

    @solid.setter
    def solid(self, cells: ArrayLike) -> None:
        self._obstacles.replace_solid(_grid("solid", cells))

    @property
    def one_way(self) -> NDArray[Any]:
        """The cells whose top edge stops a fall."""
        return self._obstacles.one_way

    @one_way.setter
    def one_way(self, cells: ArrayLike) -> None:
        self._obstacles.one_way = _grid("one_way", cells)

    @property
    def ladders(self) -> NDArray[Any] | None:
        """The cells that can be climbed, if any were given."""
        return self._obstacles.ladders

    @property
    def origin(self) -> Vec2:
        """The map pixel at the top-left of the first cell."""
        return Vec2(self._obstacles.columns.origin, self._obstacles.rows.origin)

    def debug_view(self) -> WallsView:
        """Internal: the cells as they are now, for the debugger to draw over the picture."""
        cells = {"solid": self.solid != 0, "one way": self.one_way != 0}
        if self._obstacles.shapes:
            cells["slope"] = self._obstacles.has_shape.copy()
        if self.ladders is not None:
            cells["ladder"] = self.ladders != 0
        return WallsView(
            cells, (self._obstacles.columns.size, self._obstacles.rows.size), self._made_at, self.origin
        )

    def move(
        self,
        body: Body,
        dx: float | None = None,
        dy: float | None = None,
        *,
        platforms: Iterable[Body] = (),
        drop: bool = False,
        slip: float = 0,
        climb: float = 0,
        cling: bool = True,
    ) -> bool:
        """Move a body by its velocity, or by `dx` and `dy`, sliding along walls. Return whether it hit any.

        A blocked axis loses its velocity. `platforms` are one-way boxes that carry whoever stands on
        them. `drop` falls through those and through one-way cells. A body that goes straight at a corner
        and clips it by no more than `slip` pixels is eased round it. On a ladder, it goes `climb` pixels
        down instead of falling. Without `cling`, it does not follow a slope down.
        """
        dx = plain_number(body.vx if dx is None else dx)
        dy = plain_number(body.vy if dy is None else dy)
        if not abs(body.x) + abs(body.y) + abs(dx) + abs(dy) < _FARTHEST:
            raise ValueError(f"cannot move from ({body.x}, {body.y}) by ({dx}, {dy}); give finite numbers")
        if not abs(climb) + body.width + body.height < _FARTHEST:
            raise ValueError(f"cannot move {body} with climb={climb}; give finite numbers")
        obstacles = self._obstacles
        lift_out(obstacles, body)
        # A body that is on its way up has jumped, and lets go.
        ladder = ladder_at(obstacles, body) if dy >= 0 and (climb or body.climbing) else None
        body.climbing = ladder is not None and ladder.is_held(body, climb)
        falls_through = drop
        if ladder and body.climbing:
            dy = ladder.limit(body, climb)
            falls_through = ladder.goes_on_below(body)
            slip = max(slip, body.width / 2) if dy else slip
            body.vy = 0.0

        before = body._platforms
        body._platforms = {platform: (platform.x, platform.y) for platform in platforms}
        for x, y in body._platforms.values():
            if not abs(x) + abs(y) < _FARTHEST:
                raise ValueError(f"a platform is at ({x}, {y}); give finite numbers")
        ride = body.riding
        if ride in body._platforms and ride in before and _stands(body, *before[ride], ride.width):
            self._slide(body, ride.x - before[ride][0], ride.y - before[ride][1])
            before = before | {ride: (ride.x, ride.y)}  # A copy of the body may share the old dict.

        start_x = body.x
        start_bottom = body.bottom
        hit_x, hit_y = self._slide(body, dx, dy, falls_through, cling and dy >= 0 and not body.climbing)
        if slip and (hit_x or hit_y) and not (dx and dy):
            self._slip(body, dx, dy, slip)
        body.riding = None if drop else _landing(body, start_x, start_bottom, before)
        if body.riding is not None:
            if obstacles.sweep_y(body, body.riding.y - body.bottom, False):
                body.riding = None  # It hit a ceiling, so the platform goes on without it.
            else:
                hit_y = hit_y or dy > 0
        body.on_wall = (1 if dx > 0 else -1) if hit_x else 0
        body.on_ceiling = hit_y and dy < 0
        is_down = dy >= 0 or body.climbing
        body.on_ground = is_down and (body.riding is not None or obstacles.is_supported(body, drop))
        update_hold(obstacles, body)
        if hit_x:
            body.vx = 0.0
        if hit_y:
            body.vy = 0.0
        return hit_x or hit_y

    def solid_at(self, x: float, y: float) -> bool:
        """Whether a map pixel is in a solid cell or a slope, or beyond a closed edge."""
        if not math.isfinite(x + y):
            raise ValueError(f"there is no cell at ({x}, {y}); give finite numbers")
        column, row = self._obstacles.columns.cell(x), self._obstacles.rows.cell(y)
        return self._obstacles.is_solid(range(column, column + 1), range(row, row + 1)) or any(
            not shape.one_way and shape.left <= x < shape.right and shape.top_at(x) <= y < shape.bottom_at(x)
            for shape in self._obstacles.shapes.get((row, column), ())
        )

    def overlaps(self, body: Body) -> bool:
        """Whether any part of a body is in a solid cell or a slope, or beyond a closed edge."""
        if not math.isfinite(body.right + body.bottom):
            raise ValueError(f"cannot find the cells under {body}; give it finite numbers")
        return self._obstacles.overlaps(body)

    def raycast(self, start: Sequence[float], end: Sequence[float]) -> Vec2 | None:
        """The first point of a segment that is in a solid cell or a slope, or None for a clear line."""
        if not math.isfinite((end[0] - start[0]) + (end[1] - start[1])):
            raise ValueError(f"cannot cast a ray from {start} to {end}; give finite numbers")
        return cast_ray(self._obstacles, start, end)

    def field_of_view(
        self, eye: Sequence[float], reach: float, heading: float = 0, spread: float = 360
    ) -> ShapePoints:
        """What `eye` can see within `reach` pixels, in a fan `spread` degrees wide about `heading`."""
        if not (math.isfinite(eye[0] + eye[1] + heading) and 0 < reach < math.inf and 0 < spread <= 360):
            raise ValueError(
                f"cannot look from {eye} with reach {reach}, heading {heading} and spread {spread}; "
                "give finite numbers, a reach above 0, and a spread above 0 and up to 360"
            )
        cell = self._obstacles.columns.size, self._obstacles.rows.size
        angles = math.radians(heading), math.radians(spread)
        origin = self.origin
        fan = field_of_view(self._blocked_cells(eye), cell, Vec2(eye[0], eye[1]) - origin, reach, *angles)
        return ShapePoints([point + origin for point in fan] if any(origin) else fan)

    def find_path(
        self, start: Sequence[float], goal: Sequence[float], *, radius: float = 0, nearest: bool = False
    ) -> list[Vec2] | None:
        """The turning points of a short way round the walls, ending with `goal`; None if there is no way.

        The way keeps `radius` pixels clear, up to half a cell. With `nearest`, a goal that cannot be
        reached gives the way to the middle of the closest cell that can.
        """
        columns, rows = self._obstacles.columns, self._obstacles.rows
        if not math.isfinite(start[0] + start[1] + goal[0] + goal[1]):
            raise ValueError(f"cannot find a path from {start} to {goal}; give finite numbers")
        half_cell = min(columns.size, rows.size) / 2
        if not 0 <= radius <= half_cell:
            raise ValueError(f"radius is {radius}; give 0 to {half_cell}, which is half a cell")
        first, last = ((columns.cell(x), rows.cell(y)) for x, y in (start, goal))
        blocked = self._blocked_cells(goal)
        cells = cells_towards(blocked, first, last)
        points = [Vec2(columns.edge(column + 0.5), rows.edge(row + 0.5)) for column, row in cells]
        if self._obstacles.shapes:
            # The middle of the first or the last cell may be inside a shape.
            points = [point for point in points if not self.solid_at(*point)] or [Vec2(*start)]
        if cells[-1] == last and not is_set(blocked, *last):
            points.append(Vec2(*goal))
        elif not nearest:
            return None
        reach = max(radius - TOUCH, TOUCH)
        corners = [(x, y) for x in (-reach, reach) for y in (-reach, reach)]
        way = [Vec2(*start)]
        for point, following in pairwise(points):
            if any(self.raycast(way[-1] + corner, following + corner) for corner in corners):
                way.append(point)
        way.append(points[-1])
        return [point for before, point in pairwise(way) if point != before] or way[-1:]

    def _add_slopes(self, slopes: ArrayLike) -> None:
        wanted = (
            f"slopes must have a (left, right) for each cell, in an array of shape {(*self.solid.shape, 2)}"
        )
        try:
            heights = np.asarray(slopes, float)
        except (TypeError, ValueError):
            raise ValueError(wanted) from None
        if heights.shape != (*self.solid.shape, 2):
            raise ValueError(f"{wanted}, not {heights.shape}")
        if not ((heights >= 0) & (heights <= 1)).all():
            raise ValueError("the heights in slopes are shares of a cell; give numbers from 0 to 1")
        for row, column in np.argwhere(heights.any(axis=2)).tolist():
            self._obstacles.add_slope(column, row, *heights[row, column].tolist())

    def _blocked_cells(self, spared: Sequence[float]) -> NDArray[Any]:
        """For sight and paths, a cell with a shape is solid, unless the point `spared` is free in it."""
        if not self._obstacles.shapes:
            return self.solid
        blocked: NDArray[Any] = (self.solid != 0) | self._obstacles.has_solid_shape
        column, row = self._obstacles.columns.cell(spared[0]), self._obstacles.rows.cell(spared[1])
        if is_set(blocked, column, row) and not self.solid_at(spared[0], spared[1]):
            blocked[row, column] = False
        return blocked

    def _slip(self, body: Body, dx: float, dy: float, slip: float) -> None:
        """Step sideways, no faster than the body was going, if a gap lies within `slip`."""
        axis = self._obstacles.rows if dx else self._obstacles.columns
        low = (body.y if dx else body.x) - axis.origin
        high = (body.bottom if dx else body.right) - axis.origin
        ahead = math.copysign(2 * TOUCH, dx + dy)
        for shift in sorted((-low % axis.size, -(high % axis.size)), key=abs):
            x, y = (ahead, shift) if dx else (shift, ahead)
            probe = Body(body.x + x, body.y + y, body.width, body.height)
            if 0 < abs(shift) <= slip and not self._obstacles.overlaps(probe):
                step = math.copysign(min(abs(shift), abs(dx + dy)), shift)
                self._slide(body, 0 if dx else step, step if dx else 0)
                return

    def _slide(
        self, body: Body, dx: float, dy: float, drop: bool = False, cling: bool = False
    ) -> tuple[bool, bool]:
        obstacles = self._obstacles
        if dx and dy and max(abs(dx), abs(dy)) > _STEP_PIXELS and obstacles.is_in_reach(body, dx, dy):
            # Halving follows the true line near walls, and crosses open ground in one stride.
            hit_x, hit_y = self._slide(body, dx / 2, dy / 2, drop, cling)
            then_x, then_y = self._slide(body, 0 if hit_x else dx / 2, 0 if hit_y else dy / 2, drop, cling)
            return hit_x or then_x, hit_y or then_y
        return walk(obstacles, body, dx, drop, cling), obstacles.sweep_y(body, dy, drop)


def _grid(name: str, cells: ArrayLike) -> NDArray[Any]:
    try:
        grid = np.asarray(cells)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; make them equal") from None
    if grid.ndim != 2 or not grid.size or grid.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a 2-D array of booleans or numbers, indexed [row][column]")
    return grid


def _matching(name: str, cells: ArrayLike, solid: NDArray[Any]) -> NDArray[Any]:
    grid = _grid(name, cells)
    if grid.shape != solid.shape:
        raise ValueError(f"{name} is {grid.shape} and solid {solid.shape}; make them match")
    return grid


def _stands(body: Body, x: float, y: float, width: float) -> bool:
    # This is false once the game has put the body somewhere else, as on a respawn.
    return abs(body.bottom - y) <= TOUCH and body.x < x + width and x < body.right


def _landing(
    body: Body, start_x: float, start_bottom: float, before: dict[Body, tuple[float, float]]
) -> Body | None:
    """The highest platform whose top the body's feet crossed, seen from the platform."""
    found = None
    for platform in body._platforms:
        old_x, old_y = before.get(platform, (platform.x, platform.y))
        above = old_y - start_bottom
        below = body.bottom - platform.y
        if platform is body or above < -TOUCH or below < -TOUCH:
            continue
        # Feet that began on the platform stay on it only if they are still over it at the end.
        time = above / (above + below) if above > TOUCH and below > 0 else 1.0
        offset = (start_x - old_x) * (1 - time) + (body.x - platform.x) * time
        if -body.width < offset < platform.width and (found is None or platform.y < found.y):
            found = platform
    return found
