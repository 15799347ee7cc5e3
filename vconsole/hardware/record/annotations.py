"""What a game has told the debugger about one frame: its watched values and its boxes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from vconsole.hardware.record.code_line import CodeLine


class WatchedValue(NamedTuple):
    """A number, or any other value as text, so that it cannot change afterwards."""

    value: float | str
    source: CodeLine | None


class WorldBox(NamedTuple):
    """A rectangle in world pixels."""

    x: float
    y: float
    width: float
    height: float
    label: str
    source: CodeLine | None


class Annotations(NamedTuple):
    """Records share one of these until the game changes it."""

    watched: Mapping[str, WatchedValue]
    boxes: tuple[WorldBox, ...]


NO_ANNOTATIONS = Annotations({}, ())
