"""Tells the debugger which line of the game made each part of a frame."""

from __future__ import annotations

from collections.abc import Sequence

from bios.scene.panels import Widget
from bios.scene.text.text import Stamp
from bios.submit.layer_stack import LayerStack
from vconsole.hardware.api import CodeLine, FrameSources, LayerSource, TextSource


def sources_of(stack: LayerStack, texts: Sequence[Widget], stamps: Sequence[Stamp]) -> FrameSources:
    """`stack` holds the game's own layers, and `stamps` has the picture of each text."""
    sprites: dict[str, CodeLine | None] = {}
    for plane in stack.planes:
        for run in plane.runs:
            for sprite in run if isinstance(run, list) else [run.batch]:
                sprites[sprite.key] = sprite.made_at
    layers = {layer.key: LayerSource(layer.made_at, *layer.scroll) for layer in stack.layers}
    placed_texts = [
        TextSource(text.made_at, stamp.picture.text, stamp.left, stamp.top, stamp.picture.pixels)
        for text, stamp in zip(texts, stamps, strict=True)
    ]
    return FrameSources(sprites, layers, placed_texts)
