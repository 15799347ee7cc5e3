"""The bodies and walls among a game's variables, which the overlay draws over the picture."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from vconsole.debugger import values
from vconsole.hardware.debug_port import WallsView
from vconsole.hardware.record.annotations import WorldBox


@lru_cache(512)
def _library_classes(kind: type) -> dict[str, type]:
    """The debugger lies beneath `bios` and cannot import it, so it knows its classes by name."""
    return {base.__name__: base for base in kind.__mro__ if str(base.__module__).startswith("bios.")}


def is_shape(kind: type) -> bool:
    return not _library_classes(kind).keys().isdisjoint(("Body", "Walls"))


@dataclass
class WorldShapes:
    bodies: list[WorldBox] = field(default_factory=list)
    walls: dict[str, WallsView] = field(default_factory=dict)

    def add(self, name: str, value: Any) -> None:
        """Keep the shape of a value that is a `Body` or a `Walls`."""
        kind: type = type(value)
        library_classes = _library_classes(kind)
        if walls := library_classes.get("Walls"):
            self.walls[name] = vars(walls)["debug_view"](value)
        elif "Body" in library_classes:
            self._add_body(name, values.attributes(value))

    def _add_body(self, name: str, stored: dict[str, Any]) -> None:
        sides = [values.number(stored.get(side)) for side in ("x", "y", "width", "height")]
        match sides:
            case [float(x), float(y), float(width), float(height)]:
                self.bodies.append(WorldBox(x, y, width, height, name, None))
