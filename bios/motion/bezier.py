"""Bézier arithmetic on one axis at a time.

Nothing here branches on a value, so floats and NumPy arrays take the same steps and get the same bits.
That is what keeps a swarm exactly where its SpritePaths would be.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

Axis = Sequence[Any]

CHORDS = 16
#: Anything shorter has no length.
SHORTEST = 1e-9
#: A derivative no longer than this has no direction.
DEAD_SPOT = 1e-6


def hermite(a: Any, tangent_a: Any, b: Any, tangent_b: Any) -> Axis:
    return (a, a + tangent_a / 3, b - tangent_b / 3, b)


def catmull_rom(values: Axis, closed: bool) -> list[Axis]:
    """The controls of each span of a uniform spline through one value or more."""
    if len(values) == 1:
        return [(values[0], values[0])]
    if closed:
        run = [values[-1], *values, values[0], values[1]]
    else:
        run = [2 * values[0] - values[1], *values, 2 * values[-1] - values[-2]]
    spans = zip(run, run[1:], run[2:], run[3:], strict=False)
    return [(p1, p1 + (p2 - p0) / 6, p2 - (p3 - p1) / 6, p2) for p0, p1, p2, p3 in spans]


def polynomial(controls: Axis) -> Axis:
    """The coefficients of 1, u, u² and u³. Made from differences, so a level axis stays level."""
    first = controls[1] - controls[0]
    if len(controls) == 2:
        return (controls[0], first, 0.0, 0.0)
    second = controls[2] - controls[1]
    if len(controls) == 3:
        return (controls[0], 2 * first, second - first, 0.0)
    third = controls[3] - controls[2]
    return (controls[0], 3 * first, 3 * (second - first), (third - second) - (second - first))


def value(terms: Axis, u: Any) -> Any:
    return terms[0] + u * (terms[1] + u * (terms[2] + u * terms[3]))


def slope(controls: Axis, u: Any) -> Any:
    """The derivative, in a form that is exact at both ends."""
    first = controls[1] - controls[0]
    if len(controls) == 2:
        return first
    second = controls[2] - controls[1]
    v = 1 - u
    if len(controls) == 3:
        return 2 * (v * first + u * second)
    return 3 * (v * v * first + 2 * u * v * second + u * u * (controls[3] - controls[2]))


def squared_chords(xs: Axis, ys: Axis) -> list[Any]:
    """The squared length of each chord: one for a line, `CHORDS` at equal steps for anything else."""
    steps = 1 if len(xs) == 2 else CHORDS
    x_terms = polynomial(xs)
    y_terms = polynomial(ys)
    x, y = xs[0], ys[0]
    squares = []
    for step in range(1, steps + 1):
        u = step / steps
        next_x, next_y = (xs[-1], ys[-1]) if step == steps else (value(x_terms, u), value(y_terms, u))
        squares.append((next_x - x) * (next_x - x) + (next_y - y) * (next_y - y))
        x, y = next_x, next_y
    return squares
