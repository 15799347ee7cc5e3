"""Tells the debugger which line of the game made each part of a frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from bios.scene.panels import Widget
from bios.scene.text.text import Stamp
from bios.submit.layer_stack import LayerStack
from bios.submit.sprites.plane import SpritePlane
from vconsole.hardware.api import CodeLine, FrameSources, LayerSource, TextSource


class _SpriteSources(Mapping[str, CodeLine | None]):
    """The line that made each sprite and batch. The dict is built only when the debugger asks."""

    def __init__(self, planes: Sequence[SpritePlane]) -> None:
        self._keys: list[str] = []
        self._lines: list[CodeLine | None] = []
        for plane in planes:
            self._keys += plane.keys
            self._lines += plane.made_at

    @cached_property
    def _by_key(self) -> dict[str, CodeLine | None]:
        return dict(zip(self._keys, self._lines, strict=True))

    def __getitem__(self, key: str) -> CodeLine | None:
        return self._by_key[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def sources_of(stack: LayerStack, texts: Sequence[Widget], stamps: Sequence[Stamp]) -> FrameSources:
    """`stack` holds the game's own layers, and `stamps` has the picture of each text."""
    layers = {layer.key: LayerSource(layer.made_at, *layer.scroll) for layer in stack.layers}
    placed_texts = [
        TextSource(text.made_at, stamp.picture.text, stamp.left, stamp.top, stamp.picture.pixels)
        for text, stamp in zip(texts, stamps, strict=True)
    ]
    return FrameSources(_SpriteSources(stack.planes), layers, placed_texts)
