"""The port through which a program tells the debugger what its bytes mean."""

from __future__ import annotations

import itertools
import reprlib
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.record.annotations import NO_ANNOTATIONS, WatchedValue, WorldBox
from vconsole.hardware.record.code_line import CodeLine, calling_line
from vconsole.hardware.record.symbols import Symbols

Point = tuple[float, float]

MAX_BOXES = 1000
_MAX_WATCHED_LETTERS = 200


class RouteLeg(NamedTuple):
    """One node of a route, as a polyline in its layer's space."""

    label: str
    points: tuple[Point, ...]
    current: bool = False


class RouteView(NamedTuple):
    """A live route. `levels` is the interrupt stack, base first; `notes` has a line about each level."""

    position: Point
    levels: tuple[tuple[RouteLeg, ...], ...]
    notes: tuple[str, ...] = ()
    sprite_key: str | None = None
    """The sprite that it was last applied to, whose layer gives the scroll."""


class MarkerView(NamedTuple):
    """A named point in a layer's space: an anchor, a pivot, an actor."""

    label: str
    position: Point
    kind: str = "pivot"
    linked_to: Point | None = None
    sprite_key: str | None = None


class WallsView(NamedTuple):
    """A collision grid. `cells` has a mask, as [row, column], for each kind of cell, such as "solid"."""

    cells: Mapping[str, NDArray[np.bool_]]
    cell_size: Point
    source: CodeLine | None
    origin: Point = (0, 0)
    """The world pixel at the top left corner of the first cell."""


class Watched(Protocol):
    """Something that can show itself in the debugger."""

    def debug_view(self) -> RouteView | Sequence[MarkerView]:
        """Describe the present state, changing nothing."""


class DebugPort:
    """`console.debug`: what a game tells the debugger. It takes no cycles and draws nothing on the screen."""

    def __init__(self) -> None:
        self.symbols = Symbols()
        """Stored with each frame's record."""
        self.report_drops = True
        """Whether the next sprite dropped from a line is reported on stderr."""
        self.annotations = NO_ANNOTATIONS
        """Stored with each frame's record."""
        self.on_checkpoint: Callable[[tuple[Any, ...]], tuple[Any, ...]] | None = None
        """A host that can reload sets this. It is given a checkpoint's values, and gives those to use."""
        self._watched: weakref.WeakValueDictionary[int, Watched] = weakref.WeakValueDictionary()
        self._watch_numbers = itertools.count()

    def watch(self, thing: Watched | None = None, /, **values: object) -> None:
        """Show named values in the `state` panel, as in `watch(hp=hp)`. Each stays until it is given again.

        `thing` is for `bios`, whose paths and actors are shown for as long as something else keeps them.
        """
        if thing is not None:
            if not hasattr(thing, "debug_view"):
                raise TypeError(f"watch needs a name for {reprlib.repr(thing)}: write watch(name=value)")
            self._watched[next(self._watch_numbers)] = thing
        if values:
            source = calling_line()
            watched = dict(self.annotations.watched)
            for name, value in values.items():
                watched[name] = WatchedValue(_frozen(value), source)
            self.annotations = self.annotations._replace(watched=watched)

    def box(self, body: Any, label: str = "") -> None:
        """Have the overlay outline a `Body`, or an (x, y, width, height) in world pixels, for this step."""
        try:
            sides = (body.x, body.y, body.width, body.height) if hasattr(body, "width") else body
            x, y, width, height = map(float, sides)
        except (AttributeError, TypeError, ValueError):
            raise TypeError(f"box takes a Body or (x, y, width, height), not {reprlib.repr(body)}") from None
        boxes = self.annotations.boxes
        if len(boxes) < MAX_BOXES:
            box = WorldBox(x, y, width, height, str(label), calling_line())
            self.annotations = self.annotations._replace(boxes=(*boxes, box))

    def checkpoint(self, *values: Any) -> Any:
        """Mark a place from which reloading can start: `room, hp = console.debug.checkpoint(room, hp)`.

        It returns its arguments. After a reload it returns the ones that it was last given instead.
        """
        if self.on_checkpoint is not None:
            values = self.on_checkpoint(values)
        return values[0] if len(values) == 1 else values

    def clear_boxes(self) -> None:
        """Forget the boxes of a step that has ended."""
        if self.annotations.boxes:
            self.annotations = self.annotations._replace(boxes=())

    def views(self) -> list[RouteView | MarkerView]:
        """What every watched thing looks like now."""
        views: list[RouteView | MarkerView] = []
        for thing in list(self._watched.values()):
            view = thing.debug_view()
            views.extend([view] if isinstance(view, RouteView) else view)
        return views


def _frozen(value: object) -> float | str:
    """A watched value in a form that later changes to it cannot reach."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (bool, int, float):
        assert isinstance(value, int | float)
        return value
    return value[:_MAX_WATCHED_LETTERS] if type(value) is str else reprlib.repr(value)
