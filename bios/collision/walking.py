"""Move a body across ground that is not level: up slopes and small steps, and down them without leaving."""

from __future__ import annotations

from bios.collision.obstacles import Obstacles
from bios.collision.trapezoids import TOUCH
from bios.geometry.body import Body

# The steepest slope that can be walked, as its rise for each pixel across. This is 65 degrees.
MAX_GRADIENT = 2.15
# Shapes that are drawn by hand seldom meet exactly, so a step of this many pixels is never in the way.
_LIP = 1.0
_STRIDE = 1.0
_MAX_RISE = _LIP + MAX_GRADIENT * _STRIDE


def walk(obstacles: Obstacles, body: Body, dx: float, drop: bool, cling: bool) -> bool:
    """Move a body across, and return whether it was stopped. With `cling`, it follows the ground down."""
    if not (dx and obstacles.shapes and _passes_shapes(obstacles, body, dx)):
        return obstacles.sweep_x(body, dx)
    if abs(dx) > min(_STRIDE, max(body.width, 0.1)):
        return walk(obstacles, body, dx / 2, drop, cling) or walk(obstacles, body, dx / 2, drop, cling)
    reach = _LIP + MAX_GRADIENT * abs(dx)
    start_x = body.x
    was_on_ground = obstacles.is_supported(body, drop)
    hit = obstacles.sweep_x(body, dx)
    if hit:
        hit = _step_up(obstacles, body, start_x + dx - body.x, reach, drop)
    if not drop:
        _mount_one_way(obstacles, body, start_x, reach, _LIP if was_on_ground else TOUCH)
    if cling and was_on_ground:
        y = body.y
        if not obstacles.sweep_y(body, reach, drop):
            body.y = y
    return hit


def lift_out(obstacles: Obstacles, body: Body) -> None:
    """Stand a body on a slope that its feet are in. Placing it by its middle leaves it so."""
    if obstacles.shapes and (shapes := obstacles.shapes_in(body)):
        y = body.y
        body.y = min(shape.top_over(body.x, body.right) for shape in shapes) - body.height
        if y - body.y > max(body.height, body.width * MAX_GRADIENT) or obstacles.overlaps(body):
            body.y = y


def _passes_shapes(obstacles: Obstacles, body: Body, dx: float) -> bool:
    left, right = body.x + min(dx, 0), body.right + max(dx, 0)
    return obstacles.has_shapes_near(left, body.y, right, body.bottom + _MAX_RISE)


def _step_up(obstacles: Obstacles, body: Body, dx: float, reach: float, drop: bool) -> bool:
    """Try the rest of a blocked stride from higher up. Return whether the body is still stopped."""
    x, y = body.x, body.y
    obstacles.sweep_y(body, -reach, drop)
    hit = obstacles.sweep_x(body, dx)
    obstacles.sweep_y(body, y - body.y, drop)
    if body.x != x and (body.y >= y - TOUCH or _has_footing(obstacles, body, drop)):
        return hit
    body.x, body.y = x, y
    return True


def _has_footing(obstacles: Obstacles, body: Body, drop: bool) -> bool:
    """Whether a body stands on something that is not too steep, or is at the very top of it."""
    return obstacles.cells_support(body, drop) or any(
        shape.gradient <= MAX_GRADIENT or body.bottom - shape.top <= _LIP
        for shape in obstacles.shapes_under(body, drop)
    )


def _mount_one_way(obstacles: Obstacles, body: Body, start_x: float, reach: float, lip: float) -> None:
    """A one-way slope does not block a stride, but it lifts feet that were above it."""
    start_right = start_x + body.width
    near = obstacles.shapes_near(body.x, body.bottom - reach, body.right, body.bottom)
    slopes = [shape for shape in near if shape.one_way and shape.spans(body.x, body.right)]
    # Going from the lowest up lets one slope hand the body on to the next within a stride.
    for shape in sorted(slopes, key=lambda shape: -shape.top_over(start_x, start_right)):
        rise = body.bottom - shape.top_over(body.x, body.right)
        if 0 < rise <= reach and body.bottom <= shape.top_over(start_x, start_right) + lip:
            obstacles.sweep_y(body, -rise, False)
