"""From a part of a picture to the line of the game that made it."""

from __future__ import annotations

from dataclasses import replace

from vconsole.debugger.explanation import Contribution
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.record.symbols import FrameSources, TextSource


def with_source(part: Contribution, sources: FrameSources, point: tuple[int, int]) -> Contribution:
    """A sprite's or a layer's part of the pixel at `point`, with its `source` and `text` filled in."""
    if part.layer_key is None:
        return part
    if part.layer_key not in sources.layers:  # The only layers that bios adds are those that hold text.
        text = text_at(sources, *point)
        return replace(part, source=text.source, text=text.text) if text else part
    if part.kind == "sprite":
        return replace(part, source=sprite_source(sources, part.key))
    return replace(part, source=sources.layers[part.layer_key].source)


def sprite_source(sources: FrameSources, key: str | None) -> CodeLine | None:
    """Where a sprite was made. An element of a batch, such as `sparks[3]`, was made with its batch."""
    if key is None:
        return None
    return sources.sprites.get(key) or sources.sprites.get(key.rpartition("[")[0])


def text_at(sources: FrameSources, x: int, y: int) -> TextSource | None:
    """The frontmost text that has a pixel at a point, or else one whose rectangle holds the point."""
    holding = []
    for text in reversed(sources.texts):
        height, width = text.pixels.shape
        if 0 <= x - text.left < width and 0 <= y - text.top < height:
            holding.append(text)
    inked = [text for text in holding if text.pixels[y - text.top, x - text.left]]
    return next(iter(inked or holding), None)
