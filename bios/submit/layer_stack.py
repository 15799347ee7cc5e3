"""Checks a frame's list of layers, and puts them in order from back to front."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.panels import Widget
from bios.submit.checks import check_unique, finite
from bios.submit.sprites.plane import SpritePlane
from bios.submit.tiles.source import TileSource, check_tile_layer
from vconsole.hardware.api import Profile, read_only_data

_Z = attrgetter("z")
_FRAME_ITEMS = SpriteLayer | TileLayer | Widget


@read_only_data
class LayerStack:
    """A frame's layers from back to front, all together and by kind."""

    layers: list[SpriteLayer | TileLayer]
    planes: list[SpritePlane]
    sources: list[TileSource]

    def with_inserted(self, index: int, parts: Sequence[SpritePlane | TileSource]) -> LayerStack:
        """A new stack that has more layers, in front of the first `index` of these."""
        planes_behind = len(self.planes)
        for layer in self.layers[index:]:
            planes_behind -= isinstance(layer, SpriteLayer)
        sources_behind = index - planes_behind
        stack = LayerStack(self.layers.copy(), self.planes.copy(), self.sources.copy())
        for part in reversed(parts):
            stack.layers.insert(index, part.layer)
            if isinstance(part, SpritePlane):
                stack.planes.insert(planes_behind, part)
            else:
                stack.sources.insert(sources_behind, part)
        return stack


def read_frame(frame: Frame, profile: Profile) -> tuple[LayerStack, list[Widget]]:
    """A frame's layers and its widgets, each from back to front."""
    if not isinstance(frame, Frame):
        raise TypeError(
            f"submit takes a Frame, not a {type(frame).__name__}: write video.submit(bios.Frame([...]))"
        )
    if isinstance(frame.layers, _FRAME_ITEMS):
        raise TypeError("a Frame takes a list of layers: write bios.Frame([layer])")
    layers = []
    widgets = []
    for item in frame.layers:
        if isinstance(item, (SpriteLayer, TileLayer)):
            layers.append(item)
        elif isinstance(item, Widget):
            widgets.append(item)
        else:
            hint = "unpack it with *" if isinstance(item, list | tuple) else "sprites go in a SpriteLayer"
            if hasattr(item, "view") or hasattr(item, "layer"):
                hint = "pass the items of its view()" if hasattr(item, "view") else "pass its layer()"
            raise TypeError(
                f"a Frame holds layers, Texts, Boxes and Bars, not a {type(item).__name__}: {hint}"
            )
    _check_depths(layers)
    layers.sort(key=_Z)
    widgets.sort(key=_widget_depth)
    planes = []
    sources = []
    for layer in layers:
        if isinstance(layer, SpriteLayer):
            planes.append(SpritePlane(layer))
        else:
            sources.append(check_tile_layer(layer, profile))
    return LayerStack(layers, planes, sources), widgets


def _widget_depth(widget: Widget) -> float:
    if widget.z is None:
        return math.inf
    return finite(widget.z, f"a {type(widget).__name__}", "z")


def _check_depths(layers: list[Any]) -> None:
    depths = []
    for layer in layers:
        try:
            if math.isnan(layer.z):
                raise ValueError(f"layer {layer.key!r}: z is NaN; give a number")
        except TypeError:
            raise TypeError(f"layer {layer.key!r}: z must be a number, not {layer.z!r}") from None
        depths.append(layer.z)
    check_unique(depths, "layer z", "give each layer its own, higher for those in front")
