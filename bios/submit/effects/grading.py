"""Effects that recolour each pixel on its own."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.effects.stock import ColorFill, ColorSaturation, Gleam
from bios.submit.effects.sources import Carrier, Site, Source
from vconsole.hardware.api import Color, Image, PixelBox, parse_color

Channel = NDArray[np.floating[Any]]

ALPHA = np.uint32(0xFF000000)


@lru_cache(maxsize=256)
def packed_color(color: Color) -> int:
    """A colour as a pixel without alpha."""
    red, green, blue, _ = parse_color(color)
    return red | green << 8 | blue << 16


def fill(effect: ColorFill, source: Source, box: PixelBox, site: Site) -> Image:
    """`fill_intensity` is left to the blending, where it can take a colour past white."""
    pixels = source.crop(box)
    color = np.uint32(packed_color(effect.fill))
    return pixels & ALPHA | color if site.carrier is Carrier.SPRITE else np.full(pixels.shape, color | ALPHA)


def _regrade(pixels: Image, keep: Channel | float, grey: Callable[[Channel], Channel]) -> Image:
    """Each channel times `keep`, plus a grey that depends on the pixel's luma."""
    channels = [((pixels >> shift) & 255).view(np.int32).astype(np.float32) for shift in (0, 8, 16)]
    added = grey(0.299 * channels[0] + 0.587 * channels[1] + 0.114 * channels[2]) + 0.5
    result = pixels & ALPHA
    for shift, channel in zip((0, 8, 16), channels, strict=True):
        channel *= keep
        channel += added
        result |= np.clip(channel, 0, 255, out=channel).astype(np.int32).view(np.uint32) << shift
    return result


def saturate(effect: ColorSaturation, source: Source, box: PixelBox, site: Site) -> Image:
    share = float(effect.saturation) / 255
    return _regrade(source.crop(box), share, lambda luma: (1 - share) * luma)


def gleam(effect: Gleam, source: Source, box: PixelBox, site: Site) -> Image:
    x, y = box.centers()
    offset = np.abs(x / site.width + (effect.slant * y / site.height - effect.sweep))
    nearness = (np.maximum(effect.width - offset, 0) / effect.width).astype(np.float32)
    light = nearness * nearness * min(max(float(effect.gain), -1e9), 1e9)
    return _regrade(source.crop(box), 1 + light, lambda luma: 0.6 * light * luma)


def band_of(effect: Gleam, box: PixelBox, site: Site) -> PixelBox:
    """The part of `box` that a gleam crosses."""
    middles = [effect.sweep - effect.slant * y / site.height for y in (box.top, box.bottom)]
    left, right = (min(middles) - effect.width) * site.width, (max(middles) + effect.width) * site.width
    left, right = (min(max(edge, box.left), box.right) for edge in (left, right))
    return PixelBox(math.floor(left), box.top, math.ceil(right), box.bottom)
