"""The FX unit: the interface of its pixel programs, and the tools that they are written with."""

from vconsole.hardware.ppu.fx.blur import Blur, blur_of
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.pixels import gain_of, multiply_weights
from vconsole.hardware.ppu.fx.program import MAX_SPRITE_PIXELS, Halo, LensView, PixelProgram, Shaded, Weights
from vconsole.hardware.ppu.kernels.interface import (
    ADD_ALPHA,
    CROSS_FADE,
    KEEP_ALPHA,
    MAX_LIGHT,
    SCREEN_ALPHA,
    UNIT_GAIN,
    WHITE_LIGHT,
    WHOLE,
    Image,
    Light,
)

__all__ = [
    "ADD_ALPHA",
    "CROSS_FADE",
    "KEEP_ALPHA",
    "MAX_LIGHT",
    "MAX_SPRITE_PIXELS",
    "SCREEN_ALPHA",
    "UNIT_GAIN",
    "WHITE_LIGHT",
    "WHOLE",
    "Blur",
    "PixelBox",
    "Halo",
    "Image",
    "LensView",
    "Light",
    "PixelProgram",
    "Shaded",
    "Weights",
    "blur_of",
    "gain_of",
    "multiply_weights",
]
