"""Sorts widgets into *levels*: runs of widgets that have none of the game's layers between them.

Each level takes hardware of its own, so a widget joins the level beneath it wherever that cannot be seen.
A label therefore shares its box's tiles, even with a layer of icons between the two.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from bios.geometry.primitives import IntRect, Space
from bios.scene.layers import SpriteLayer
from bios.scene.panels import Widget
from bios.scene.placement import placement_of
from bios.scene.text.text import Stamp
from bios.submit.layer_stack import LayerStack
from bios.submit.line_sets import line_mask
from bios.submit.sprites.plane import SpritePlane


class WidgetLevel(NamedTuple):
    """Widgets from back to front, and how many of the game's layers are behind them."""

    layers_behind: int
    stamps: list[Stamp]


def split_into_levels(
    stack: LayerStack, widgets: Sequence[Widget], stamps: list[Stamp], screen_height: int
) -> list[WidgetLevel]:
    """The levels from back to front. `widgets` are in that order too, and `stamps` has their pictures."""
    if widgets[0].z is None:
        return [WidgetLevel(len(stack.layers), stamps)]
    depths = [layer.z for layer in stack.layers]
    levels: list[WidgetLevel] = []
    for widget, stamp in zip(widgets, stamps, strict=True):
        behind = bisect_right(depths, math.inf if widget.z is None else widget.z)
        area = _area(stamp)
        lines = line_mask(area.y, area.y + area.height - 1, screen_height)
        home = levels[-1] if levels and levels[-1].layers_behind == behind else None
        passed = behind
        for level in reversed(levels):
            if any(_covers(stack, index, area, lines) for index in range(level.layers_behind, passed)):
                break
            passed = level.layers_behind
            neighbours = [other for other in map(_area, level.stamps) if _share_lines(other, area)]
            if neighbours:
                home = level
            if any(_overlap(other, area) for other in neighbours):
                break
        if home:
            home.stamps.append(stamp)
        else:
            levels.append(WidgetLevel(behind, [stamp]))
    return levels


def _area(stamp: Stamp) -> IntRect:
    height, width = stamp.picture.pixels.shape
    return IntRect(stamp.left, stamp.top, width, height)


def _share_lines(a: IntRect, b: IntRect) -> bool:
    return a.y < b.y + b.height and b.y < a.y + a.height


def _overlap(a: IntRect, b: IntRect) -> bool:
    return _share_lines(a, b) and a.x < b.x + b.width and b.x < a.x + a.width


def _covers(stack: LayerStack, index: int, area: IntRect, lines: int) -> bool:
    """Whether a layer might draw in an area of the screen, which lies on `lines`."""
    layer = stack.layers[index]
    if layer.effects or layer.regions:
        return True
    if isinstance(layer, SpriteLayer):
        return any(_sprites_cover(plane, area) for plane in stack.planes if plane.layer is layer)
    return any(source.geometry.lines & lines for source in stack.sources if source.layer is layer)


def _sprites_cover(plane: SpritePlane, area: IntRect) -> bool:
    scroll_x, scroll_y = plane.scroll
    in_layer = area._replace(x=area.x + scroll_x, y=area.y + scroll_y)
    for run in plane.runs:
        if plane.matrix or not isinstance(run, list):
            return True
        for sprite in run:
            box = placement_of(sprite, Space.LAYER).bounds(IntRect(0, 0, *sprite.size))
            if sprite.effects or sprite.regions or _overlap(box, in_layer):
                return True
    return False
