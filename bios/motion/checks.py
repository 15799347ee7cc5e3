"""Argument checks shared by the motion library: TypeError for a wrong kind, ValueError for a wrong value."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

from bios.geometry.primitives import Vec2

T = TypeVar("T")

Point = Iterable[float]
Number = float | Fraction


def describe(value: object) -> str:
    """A value as an error message shows it."""
    text = repr(value)
    return text if len(text) <= 60 else f"a {type(value).__name__}"


def finite(value: Any, name: str) -> float:
    if type(value) is not float and (isinstance(value, bool) or not isinstance(value, Real)):
        raise TypeError(f"{name} must be a number, not {describe(value)}")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, not {result}")
    return result


def amount(value: Any, name: str) -> Number:
    """A duration, speed or rate. Whole numbers and fractions stay exact."""
    result = finite(value, name)
    if result < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    return value if isinstance(value, int | Fraction) else result


def whole(value: Any, name: str) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise TypeError(f"{name} must be a whole number, not {describe(value)}")
    return int(value)


def count(value: Any, name: str) -> int:
    result = whole(value, name)
    if result < 0:
        raise ValueError(f"{name} must not be negative, but is {result}")
    return result


def instance(value: object, kind: type[T], name: str, example: str = "") -> T:
    if not isinstance(value, kind):
        article = "an" if kind.__name__[0] in "AEIOU" else "a"
        hint = f", such as {example}" if example else ""
        raise TypeError(f"{name} must be {article} {kind.__name__}{hint}, not {describe(value)}")
    return value


def items(value: Any, name: str, wanted: str = "a list") -> tuple[Any, ...]:
    """The members of an ordered collection."""
    if not isinstance(value, str | Mapping | Set):
        try:
            members = iter(value)
        except TypeError:
            pass
        else:
            return tuple(members)
    raise TypeError(f"{name} must be {wanted}, not {describe(value)}")


def instances(value: Any, kind: type[T], name: str) -> tuple[T, ...]:
    if isinstance(value, kind):
        raise TypeError(f"{name} must be a list: put the {kind.__name__} in [brackets]")
    members = items(value, name, f"a list of {kind.__name__}")
    return tuple(instance(member, kind, f"{name}[{index}]") for index, member in enumerate(members))


def fixed(value: Any, length: int, name: str, wanted: str) -> tuple[Any, ...]:
    members = items(value, name, wanted)
    if len(members) != length:
        raise TypeError(f"{name} must be {wanted}, not {describe(value)}")
    return members


def point(value: Any, name: str) -> Vec2:
    x, y = fixed(value, 2, name, "an (x, y) pair")
    return Vec2(finite(x, f"the x of {name}"), finite(y, f"the y of {name}"))


def points(value: Any, name: str) -> tuple[Vec2, ...]:
    members = items(value, name, "a list of (x, y) pairs")
    return tuple(point(member, f"{name}[{index}]") for index, member in enumerate(members))


def size(value: Any, name: str) -> tuple[int, int]:
    width, height = (whole(side, f"each side of {name}") for side in fixed(value, 2, name, "a (w, h) pair"))
    if width <= 0 or height <= 0:
        raise ValueError(f"{name} must be positive each way, not {width}x{height}")
    return width, height


def store(target: object, **fields: object) -> None:
    """Set the checked fields of a frozen dataclass."""
    for name, value in fields.items():
        object.__setattr__(target, name, value)
