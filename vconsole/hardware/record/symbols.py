"""The names that a program gives to a frame's hardware state, for the debugger."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Symbols:
    """Names for one frame's hardware state. Never changed once published."""

    sprite_keys: Sequence[str] = ()
    """By OAM index."""
    layer_keys: Mapping[int, str] = field(default_factory=dict)
    """By the value of a layer's or plane's TAG register."""
    palette_owners: Mapping[int, str] = field(default_factory=dict)
    """By index in palette RAM."""
    vram_owners: Sequence[tuple[int, int, str]] = ()
    """(start, end, owner), in bytes."""
    anchors: Mapping[int, Sequence[tuple[str, float, float]]] = field(default_factory=dict)
    """(label, x, y) in art space, by OAM index."""
