"""The port through which a program tells the debugger what its bytes mean."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from vconsole.hardware.record.symbols import Symbols

Point = tuple[float, float]


@dataclass(frozen=True)
class RouteLeg:
    """One node of a route, as a polyline in its layer's space."""

    label: str
    points: tuple[Point, ...]
    current: bool = False


@dataclass(frozen=True)
class RouteView:
    """A live route. `levels` is the interrupt stack, base first; `notes` has a line about each level."""

    position: Point
    levels: tuple[tuple[RouteLeg, ...], ...]
    notes: tuple[str, ...] = ()
    sprite_key: str | None = None
    """The sprite that it was last applied to, whose layer gives the scroll."""


@dataclass(frozen=True)
class MarkerView:
    """A named point in a layer's space: an anchor, a pivot, an actor."""

    label: str
    position: Point
    kind: str = "pivot"
    linked_to: Point | None = None
    sprite_key: str | None = None


class Watched(Protocol):
    """Something that can show itself in the debugger."""

    def debug_view(self) -> RouteView | Sequence[MarkerView]:
        """Describe the present state, changing nothing."""


class DebugPort:
    """`console.debug`. Nothing here affects the picture or the clock."""

    def __init__(self) -> None:
        self.symbols = Symbols()
        """Stored with each frame's record."""
        self.report_drops = True
        """Whether the next sprite dropped from a line is reported on stderr."""
        self._watched: weakref.WeakValueDictionary[int, Watched] = weakref.WeakValueDictionary()
        self._watch_numbers = itertools.count()

    def watch(self, thing: Watched) -> None:
        """Show `thing` in the debugger for as long as something else keeps it alive. Call it once."""
        self._watched[next(self._watch_numbers)] = thing

    def views(self) -> list[RouteView | MarkerView]:
        """What every watched thing looks like now."""
        views: list[RouteView | MarkerView] = []
        for thing in list(self._watched.values()):
            view = thing.debug_view()
            views.extend([view] if isinstance(view, RouteView) else view)
        return views
