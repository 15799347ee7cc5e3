"""Effects and regions as a game describes them. `bios.submit.effects` turns them into pixel programs."""

from bios.effects.region import Region, stencil
from bios.effects.stock import (
    Axis,
    Bloom,
    ColorFill,
    ColorSaturation,
    Custom,
    Gleam,
    Glow,
    Ripple,
    RowDisplacement,
    Scope,
    ScreenSpaceEffect,
    StencilMode,
    Swirl,
    Transparency,
)

__all__ = [
    "Axis",
    "Bloom",
    "ColorFill",
    "ColorSaturation",
    "Custom",
    "Gleam",
    "Glow",
    "Region",
    "Ripple",
    "RowDisplacement",
    "Scope",
    "ScreenSpaceEffect",
    "StencilMode",
    "Swirl",
    "Transparency",
    "stencil",
]
