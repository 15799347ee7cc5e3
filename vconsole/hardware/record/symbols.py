"""The names that a program gives to a frame's hardware state, for the debugger."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import plain_data, read_only_data
from vconsole.hardware.record.code_line import CodeLine


@read_only_data
class LayerSource:
    """Where a layer was made, and the scroll that the game gave it. A register may hold only part of that."""

    source: CodeLine | None
    scroll_x: float
    scroll_y: float


@read_only_data
class TextSource:
    """Where a text was made, and its picture on the screen, in which 0 is a hole."""

    source: CodeLine | None
    text: str
    left: int
    top: int
    pixels: NDArray[np.uint8]


@read_only_data
class FrameSources:
    """The lines of the game that made a frame's parts. Sprites, batches and layers go by their keys."""

    sprites: Mapping[str, CodeLine | None]
    layers: Mapping[str, LayerSource]
    texts: Sequence[TextSource]


_NO_SOURCES = FrameSources({}, {}, ())


@plain_data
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
    sources: FrameSources = field(default_factory=lambda: _NO_SOURCES)
