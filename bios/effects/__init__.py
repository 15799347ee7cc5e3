"""Effects and regions, and their translation into programs for the PPU's FX unit."""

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
