"""Checks a frame's list of layers, and puts them in order from back to front."""

from __future__ import annotations

import math
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.text.text import Text
from bios.submit.checks import check_unique
from bios.submit.sprites.plane import SpritePlane
from bios.submit.tiles.source import TileSource, check_tile_layer
from vconsole.hardware.api import Profile

_Z = attrgetter("z")


@dataclass(slots=True)
class LayerStack:
    """A frame's layers from back to front, all together and by kind."""

    layers: list[SpriteLayer | TileLayer]
    planes: list[SpritePlane]
    sources: list[TileSource]


def read_frame(frame: Frame, profile: Profile) -> tuple[LayerStack, list[Text]]:
    """A frame's layers, and its texts."""
    if not isinstance(frame, Frame):
        raise TypeError(
            f"submit takes a Frame, not a {type(frame).__name__}: write video.submit(bios.Frame([...]))"
        )
    if isinstance(frame.layers, (SpriteLayer, TileLayer, Text)):
        raise TypeError("a Frame takes a list of layers: write bios.Frame([layer])")
    layers = []
    texts = []
    for item in frame.layers:
        if isinstance(item, (SpriteLayer, TileLayer)):
            layers.append(item)
        elif isinstance(item, Text):
            texts.append(item)
        else:
            hint = "unpack it with *" if isinstance(item, list | tuple) else "sprites go in a SpriteLayer"
            raise TypeError(
                f"a Frame holds SpriteLayers, TileLayers and Texts, not a {type(item).__name__}: {hint}"
            )
    _check_depths(layers)
    layers.sort(key=_Z)
    planes = []
    sources = []
    for layer in layers:
        if isinstance(layer, SpriteLayer):
            planes.append(SpritePlane(layer))
        else:
            sources.append(check_tile_layer(layer, profile))
    return LayerStack(layers, planes, sources), texts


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
