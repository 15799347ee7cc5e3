"""Checks on the fields of sprites and layers. Each returns the value in the form that the hardware takes.

The argument `owner` names the sprite or layer in the error message.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Collection, Hashable
from typing import Any

from bios.geometry.primitives import check_frame_size, round_up
from bios.geometry.transform import Transform
from vconsole.hardware.api import BlendMode, HardwareLimitError, Profile

_MAX_SIDE = 65528
_MAX_HOLDERS = 12


def limit_error(
    profile: Profile,
    need: str,
    limit: str,
    holders: Collection[str],
    remedy: str,
    *,
    expanding_helps: bool = True,
) -> HardwareLimitError:
    """The error for running out of something: the need, the limit, who holds the space, and the ways out."""
    listed = [f"{name} x{count}" if count > 1 else name for name, count in Counter(holders).items()]
    named = ", ".join(listed[:_MAX_HOLDERS])
    if len(listed) > _MAX_HOLDERS:
        named += f" and {len(listed) - _MAX_HOLDERS} more"
    if expanding_helps and not profile.expanded:
        remedy += ", or set EXPANDED = True in the cartridge"
    return HardwareLimitError(
        f"this frame needs {need}, and the {profile.label} profile has {limit}. In use by: {named}. {remedy}."
    )


def check_unique(values: Collection[Hashable], what: str, remedy: str) -> None:
    """Refuse a value that appears twice."""
    if len(set(values)) != len(values):
        twice = next(value for value, count in Counter(values).items() if count > 1)
        raise ValueError(f"the {what} {twice!r} is used twice in this frame: {remedy}")


def check_keys(keys: Collection[str], what: str) -> None:
    """Refuse a key that is empty, or that is used twice."""
    if "" in keys or None in keys:
        raise ValueError(f"a {what} has an empty key: give it a name that stays the same from frame to frame")
    check_unique(keys, f"{what} key", f"give each {what} its own")


def finite(value: Any, owner: str, field: str) -> float:
    """A finite number."""
    try:
        if math.isfinite(value):
            return float(value)
    except (OverflowError, TypeError):
        pass
    raise ValueError(f"{owner}: {field} must be a finite number, not {value!r}")


def tile_number(tile: Any, owner: str) -> int:
    """A whole number, 0 or more."""
    try:
        if operator.index(tile) >= 0:
            return int(tile)
    except TypeError:
        pass
    hint = "; an AssetSlot's is its .tile" if isinstance(tile, tuple) else ""
    raise ValueError(f"{owner}: tile must be a whole number, 0 or more, not {tile!r}{hint}")


def quad_size(size: Any, owner: str) -> tuple[int, int]:
    """A size as an OAM entry holds it, rounded up to whole tiles."""
    try:
        width, height = check_frame_size(size)
    except ValueError:
        width = height = 0
    if not 0 < max(width, height) <= _MAX_SIDE:
        raise ValueError(f"{owner}: size must be two whole numbers, from 1 to {_MAX_SIDE}, not {size!r}")
    return round_up(width), round_up(height)


def whole_point(point: Any, owner: str, field: str) -> tuple[int, int]:
    """A pair of finite numbers, rounded."""
    try:
        x, y = point
        return math.floor(x + 0.5), math.floor(y + 0.5)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{owner}: {field} must be a pair of finite numbers, not {point!r}") from None


def opacity(alpha: float, owner: str) -> int:
    """An alpha, clamped, as 0..255."""
    try:
        if math.isnan(alpha):
            raise ValueError(f"{owner}: alpha is NaN; give a number from 0 to 1")
    except TypeError:
        raise TypeError(f"{owner}: alpha must be a number from 0 to 1, not {alpha!r}") from None
    return int(min(max(alpha, 0), 1) * 255 + 0.5)


def blend_number(blend: Any, owner: str) -> int:
    """A blend mode as its register's value."""
    if type(blend) is BlendMode:
        return int(blend)
    try:
        return int(BlendMode(blend))
    except ValueError:
        raise TypeError(f"{owner}: blend is a BlendMode, such as BlendMode.ADD, not {blend!r}") from None


def coefficients(transform: Any, owner: str) -> tuple[float, ...]:
    """A transform's nine numbers."""
    if not isinstance(transform, Transform):
        raise TypeError(
            f"{owner}: transform must be a Transform, such as Transform.rotation(45), not {transform!r}"
        )
    return transform.coefficients
