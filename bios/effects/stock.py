"""The effects that a sprite, a layer or a frame can carry.

They are only values. `RENDERERS` in `bios.submit.effects.steps` names the function that draws each.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import ArrayLike, NDArray

from bios.geometry.primitives import Edge, Point, Vec2, plain_number
from bios.geometry.shapes import check_not_negative
from vconsole.hardware.api import Color, parse_color

Sampler: TypeAlias = Callable[[ArrayLike, ArrayLike], NDArray[Any]]


class Scope(Enum):
    """What an effect works on: its carrier's own pixels, or the scene below."""

    LAYER = 0
    BELOW = 1


class Axis(Enum):
    """The way in which a `RowDisplacement` slides pixels."""

    HORIZONTAL = 0
    VERTICAL = 1


class StencilMode(Enum):
    """Which side of a shape's outline is cut away."""

    TRANSPARENT_INSIDE = 0
    TRANSPARENT_OUTSIDE = 1


def _check_finite(name: str, value: float) -> None:
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")


def _check_byte(name: str, value: float) -> None:
    if not 0 <= value <= 255:
        raise ValueError(f"{name} runs from 0 to 255, not {value!r}")


def _check_positive(name: str, value: float) -> None:
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


# These count as 0 when they are negative, since a tween that overshoots dips there on its way.
_LENGTHS = ("radius", "feather")
# A parameter is checked by its name, which means the same on every effect that has it.
_NUMBERS: dict[str, Callable[[str, float], None]] = {
    **dict.fromkeys(("decay", "fill_intensity"), check_not_negative),
    **dict.fromkeys(("saturation", "threshold", "intensity"), _check_byte),
    **dict.fromkeys(("sweep", "gain", "slant", "amplitude", "frequency", "phase"), _check_finite),
    **dict.fromkeys(_LENGTHS, _check_finite),
    "width": _check_positive,
}
_CHOICES: dict[str, type[Enum]] = {"scope": Scope, "axis": Axis, "edge": Edge, "stencil": StencilMode}


@dataclass(frozen=True)
class ScreenSpaceEffect:
    """The base of all effects. To write your own, use `Custom`."""

    scope: Scope = field(default=Scope.LAYER, kw_only=True)

    def __post_init__(self) -> None:
        values = vars(self)
        for name, value in values.items():
            if name in _NUMBERS:
                values[name] = plain_number(value)
                try:
                    _NUMBERS[name](name, value)
                except TypeError:
                    raise TypeError(f"{type(self).__name__}: {name} is a number, not {value!r}") from None
            elif name in _CHOICES and not isinstance(value, _CHOICES[name]):
                choices = " or ".join(map(str, _CHOICES[name]))
                raise TypeError(f"{type(self).__name__}: {name} is {choices}, not {value!r}")
        for name in _LENGTHS:
            if values.get(name, 0) < 0:
                values[name] = 0
        # Stored as tuples, so that an effect is immutable all the way down and can key a cache.
        if "fill" in values:
            color = parse_color(values["fill"])
            values["fill"] = color[:3] if len(values["fill"]) != 4 else color
        if "center" in values:
            values["center"] = Vec2(*map(plain_number, values["center"]))
            for coordinate in values["center"]:
                _check_finite("center", coordinate)


@dataclass(frozen=True)
class ColorFill(ScreenSpaceEffect):
    """Paint one colour. An intensity above 1 lets MULTIPLY brighten."""

    fill: Color = (0, 0, 0)
    fill_intensity: float = 1.0


@dataclass(frozen=True)
class Gleam(ScreenSpaceEffect):
    """A slanted band of light; `sweep` and `width` are fractions of the image's width."""

    sweep: float = 0
    width: float = 0.1
    gain: float = 0
    slant: float = 0.35


@dataclass(frozen=True)
class ColorSaturation(ScreenSpaceEffect):
    """From grey (0) to unchanged (255)."""

    saturation: float = 255


@dataclass(frozen=True)
class Bloom(ScreenSpaceEffect):
    """Pixels brighter than `threshold` spill their own colour."""

    radius: float = 4
    threshold: float = 0
    intensity: float = 255


@dataclass(frozen=True)
class Glow(ScreenSpaceEffect):
    """Pixels brighter than `threshold` (all of them, at 0) spill the colour `fill`."""

    fill: Color = (255, 255, 255)
    fill_intensity: float = 1.0
    radius: float = 4
    threshold: float = 0
    intensity: float = 255


@dataclass(frozen=True)
class Transparency(ScreenSpaceEffect):
    """Cut away one side of the region's shape, fading over `feather` pixels."""

    stencil: StencilMode = StencilMode.TRANSPARENT_INSIDE
    feather: float = 0


@dataclass(frozen=True)
class RowDisplacement(ScreenSpaceEffect):
    """Slide rows (or columns) along a sine wave: `frequency` waves across the image, `phase` in turns."""

    amplitude: float = 0
    frequency: float = 0
    phase: float = 0
    axis: Axis = Axis.HORIZONTAL
    edge: Edge = Edge.BLANK


@dataclass(frozen=True)
class Ripple(ScreenSpaceEffect):
    """Rings around `center`: `frequency` of them in the image's height, moving out as `phase` rises."""

    amplitude: float = 0
    frequency: float = 0
    phase: float = 0
    center: Point = (0, 0)
    decay: float = 0
    edge: Edge = Edge.BLANK


@dataclass(frozen=True)
class Swirl(ScreenSpaceEffect):
    """Twist a disc clockwise: by `amplitude + phase` degrees at its centre, by none at its rim."""

    amplitude: float = 0
    phase: float = 0
    center: Point = (0, 0)
    radius: float = 0
    edge: Edge = Edge.BLANK


@dataclass(frozen=True)
class Custom(ScreenSpaceEffect):
    """Your own pixels: `fn(sample, x, y)` returns RGBA floats in 0..1. It must not read changing state."""

    fn: Callable[[Sampler, NDArray[Any], NDArray[Any]], ArrayLike]
    edge: Edge = Edge.BLANK

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.fn):
            raise TypeError(f"Custom takes a function fn(sample, x, y), not {self.fn!r}")
