"""Lays one list of layers and widgets over another, whatever depths each was given."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from typing import Any

from bios.scene.panels import Widget


def stack_over(under: Iterable[Any], over: Iterable[Any]) -> list[Any]:
    """Both lists in one, with the depths changed on copies so that `over` is in front."""
    under = list(under)
    over = list(over)
    floor = max(_depths(under), default=0)
    if any(isinstance(item, Widget) and item.z is not None for item in over):
        # Widgets that have no z would otherwise stay in front of these.
        under = [_at(item, floor + 0.5) if item.z is None else item for item in under]
    lift = floor + 1 - min(_depths(over), default=0)
    return under + [item if item.z is None else _at(item, item.z + lift) for item in over]


def _depths(items: list[Any]) -> list[float]:
    return [item.z for item in items if item.z is not None]


def _at(item: Any, z: float) -> Any:
    moved = copy(item)
    moved.z = z
    return moved
