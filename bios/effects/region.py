"""Effects confined to a shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bios.effects.stock import Scope, ScreenSpaceEffect, StencilMode, Transparency
from bios.geometry.shapes import ShapePoints
from vconsole.hardware.api import BlendMode

EVERYWHERE = ShapePoints()


@dataclass
class Region:
    """Runs `effects` inside `shape` (everywhere, without one) and lays each down by `alpha` and `blend`."""

    key: str
    shape: ShapePoints = EVERYWHERE
    effects: Sequence[ScreenSpaceEffect] = ()
    alpha: float = 1.0
    blend: BlendMode = BlendMode.NORMAL


def _on_the_scene(effects: Iterable[ScreenSpaceEffect]) -> tuple[ScreenSpaceEffect, ...]:
    return tuple([replace(effect, scope=Scope.BELOW) for effect in effects])


def stencil(
    shape: ShapePoints,
    mode: StencilMode = StencilMode.TRANSPARENT_INSIDE,
    feather: float = 0,
    scope: Scope = Scope.LAYER,
    inside: Iterable[ScreenSpaceEffect] = (),
    outside: Iterable[ScreenSpaceEffect] = (),
) -> list[Region]:
    """Regions that cut a hole, then run `inside` and `outside` on the scene on each side of its outline."""
    regions = [Region("stencil", shape, (Transparency(mode, feather, scope=scope),))]
    if effects := _on_the_scene(inside):
        regions.append(Region("stencil inside", shape, effects))
    if effects := _on_the_scene(outside):
        regions.append(Region("stencil outside", shape.inverted(), effects))
    return regions
