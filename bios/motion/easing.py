"""The 31 easing curves."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum, auto

from bios.motion import checks

Shape = Callable[[float], float]


class Easing(Enum):
    """IN starts slowly, OUT ends slowly, and IN_OUT does both."""

    LINEAR = auto()
    IN_QUAD = auto()
    OUT_QUAD = auto()
    IN_OUT_QUAD = auto()
    IN_CUBIC = auto()
    OUT_CUBIC = auto()
    IN_OUT_CUBIC = auto()
    IN_QUART = auto()
    OUT_QUART = auto()
    IN_OUT_QUART = auto()
    IN_QUINT = auto()
    OUT_QUINT = auto()
    IN_OUT_QUINT = auto()
    IN_SINE = auto()
    OUT_SINE = auto()
    IN_OUT_SINE = auto()
    IN_EXPO = auto()
    OUT_EXPO = auto()
    IN_OUT_EXPO = auto()
    IN_CIRC = auto()
    OUT_CIRC = auto()
    IN_OUT_CIRC = auto()
    IN_BACK = auto()
    OUT_BACK = auto()
    IN_OUT_BACK = auto()
    IN_ELASTIC = auto()
    OUT_ELASTIC = auto()
    IN_OUT_ELASTIC = auto()
    IN_BOUNCE = auto()
    OUT_BOUNCE = auto()
    IN_OUT_BOUNCE = auto()


EASE = Easing.IN_OUT_QUAD
_OVERSHOOT = 1.70158
#: Each arc of a bounce: where it ends, where it peaks, and how high the ball is there.
_ARCS = ((1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (math.inf, 2.625, 0.984375))


def _back(k: float) -> Shape:
    return lambda t: (k + 1) * t**3 - k * t**2


def _elastic(period: float) -> Shape:
    return lambda t: math.pow(2, 10 * t - 10) * math.cos(math.tau * (10 * t - 10) / period)


def _bounce(t: float) -> float:
    along = 2.75 * (1 - t)
    _, middle, height = next(arc for arc in _ARCS if along < arc[0])
    return 1 - ((along - middle) ** 2 + height)


_FAMILIES: dict[str, Shape] = {
    "QUAD": lambda t: t**2,
    "CUBIC": lambda t: t**3,
    "QUART": lambda t: t**4,
    "QUINT": lambda t: t**5,
    "SINE": lambda t: 1 - math.cos(math.pi * t / 2),
    "EXPO": lambda t: math.pow(2, 10 * t - 10),
    "CIRC": lambda t: 1 - math.sqrt(1 - t * t),
    "BACK": _back(_OVERSHOOT),
    "ELASTIC": _elastic(3),
    "BOUNCE": _bounce,
}
_IN_OUT_FAMILIES = _FAMILIES | {"BACK": _back(_OVERSHOOT * 1.525), "ELASTIC": _elastic(4.5)}


def _shape(easing: Easing) -> Shape:
    if easing is Easing.LINEAR:
        return lambda t: t
    direction, _, family = easing.name.rpartition("_")
    if direction == "IN_OUT":
        half = _IN_OUT_FAMILIES[family]
        return lambda t: half(2 * t) / 2 if t < 0.5 else 1 - half(2 - 2 * t) / 2
    rise = _FAMILIES[family]
    return rise if direction == "IN" else lambda t: 1 - rise(1 - t)


#: Valid for 0 < t < 1 only: several formulas miss 0 and 1 slightly at the ends.
SHAPES = {easing: _shape(easing) for easing in Easing}


def check_easing(easing: object) -> Easing:
    return checks.instance(easing, Easing, "easing", "Easing.OUT_CUBIC")


def ease(easing: Easing, t: float) -> float:
    """The progress at time `t`, which is clamped to 0..1. BACK and ELASTIC overshoot in between."""
    shape = SHAPES[check_easing(easing)]
    t = checks.finite(t, "t")
    return 0.0 if t <= 0 else 1.0 if t >= 1 else shape(t)
