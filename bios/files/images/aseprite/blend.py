"""Layer blending in Aseprite's 8-bit arithmetic. The modes are those of W3C Compositing, plus three."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Pixels

Channels = NDArray[np.int32]
_Fractions = NDArray[np.float64]  # Channels that run from 0 to 1.


def multiply(a: Channels, b: Channels | int) -> Channels:
    """a * b / 255, rounded."""
    product: Channels = a * b + 128
    return (product + (product >> 8)) >> 8


def blend(below: Pixels, above: Pixels, opacity: int = 255, mode: int = 0) -> Pixels:
    """Lay `above` on `below`, both straight RGBA of one shape."""
    alpha = above[..., 3:]
    if mode == 0 and opacity == 255 and not ((alpha > 0) & (alpha < 255)).any():
        return np.where(alpha > 0, above, below)
    back, source = below.astype(np.int32), above.astype(np.int32)
    back_alpha = back[..., 3:]
    source_alpha = multiply(source[..., 3:], opacity)
    total = back_alpha + source_alpha - multiply(back_alpha, source_alpha)

    def over(color: Channels) -> Channels:
        change = np.trunc((color - back[..., :3]) * source_alpha / np.maximum(total, 1))
        return back[..., :3] + change.astype(np.int32)

    color = over(source[..., :3])
    if mode:
        # The mode counts only as far as there is something below to blend with.
        mixed = over(_MODES[mode - 1](back[..., :3], source[..., :3]))
        color += multiply(mixed - color, back_alpha)
        color += multiply(mixed - color, multiply(back_alpha, source_alpha))
    return np.concatenate([color, total], axis=-1).astype(np.uint8)


def _screen(back: Channels, source: Channels) -> Channels:
    return back + source - multiply(back, source)


def _hard_light(back: Channels, source: Channels) -> Channels:
    return np.where(source < 128, multiply(back, 2 * source), _screen(back, 2 * source - 255))


def _divide(back: Channels, source: Channels) -> Channels:
    quotient = (back * 255 + source // 2) // np.maximum(source, 1)
    return np.where(back == 0, 0, np.where(back >= source, 255, quotient)).astype(np.int32)


def _soft_light(back: Channels, source: Channels) -> Channels:
    b, s = back / 255, source / 255
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    result = b + (2 * s - 1) * np.where(s <= 0.5, b * (1 - b), lifted - b)
    return np.asarray(result * 255 + 0.5).astype(np.int32)


def _luminosity(color: _Fractions) -> _Fractions:
    return 0.3 * color[..., :1] + 0.59 * color[..., 1:2] + 0.11 * color[..., 2:]


def _saturate(color: _Fractions, saturation: _Fractions) -> _Fractions:
    """Stretch a colour's channels to run from 0 to `saturation`.

    Where two channels are equal, Aseprite can take one of them for both the middle and an end, and so leaves
    the other as it was. That is not what W3C describes, but it is what the artist saw and exported.
    """
    red, green, blue = np.split(color, 3, axis=-1)
    lowest = np.select([red < np.minimum(green, blue), green < blue], [0, 1], 2)
    highest = np.select([red > np.maximum(green, blue), green > blue], [0, 1], 2)
    middle = np.select(
        [(red > green) == (green > blue), (red > green) & (red > blue), (green > blue) & (blue > red)],
        [1, 2, 2],
        0,
    )
    low = color.min(axis=-1, keepdims=True)
    span = np.ptp(color, axis=-1, keepdims=True)
    stretched: _Fractions = (color - low) * saturation / np.maximum(span, 1e-9)
    channel = np.arange(3)
    return np.where((channel == lowest) | (channel == middle) | (channel == highest), stretched, color)


def _recolor(hue: Channels, saturation: Channels | None, luminosity: Channels) -> Channels:
    """A colour with the hue, saturation and luminosity of three others."""
    color = hue / 255
    if saturation is not None:
        color = _saturate(color, np.ptp(saturation, axis=-1, keepdims=True) / 255)
    level = _luminosity(luminosity / 255)
    spread = color - _luminosity(color)
    # Where a channel would leave 0..1, draw all three towards the grey of the same luminosity.
    room_below = level / np.maximum(-spread.min(axis=-1, keepdims=True), 1e-9)
    room_above = (1 - level) / np.maximum(spread.max(axis=-1, keepdims=True), 1e-9)
    color = level + spread * np.minimum(1, np.minimum(room_below, room_above))
    return np.asarray(color * 255 + 1e-6).astype(np.int32).clip(0, 255)


# These are in the order of the file's mode numbers, from 1. Mode 0 is normal blending.
_MODES: tuple[Callable[[Channels, Channels], Channels], ...] = (
    multiply,
    _screen,
    lambda back, source: _hard_light(source, back),  # overlay
    np.minimum,  # darken
    np.maximum,  # lighten
    lambda back, source: _divide(back, 255 - source),  # colour dodge
    lambda back, source: 255 - _divide(255 - back, source),  # colour burn
    _hard_light,
    _soft_light,
    lambda back, source: np.abs(back - source),  # difference
    lambda back, source: back + source - 2 * multiply(back, source),  # exclusion
    lambda back, source: _recolor(source, back, back),  # hue
    lambda back, source: _recolor(back, source, back),  # saturation
    lambda back, source: _recolor(source, None, back),  # colour
    lambda back, source: _recolor(back, None, source),  # luminosity
    lambda back, source: np.minimum(back + source, 255),  # addition
    lambda back, source: np.maximum(back - source, 0),  # subtract
    _divide,
)
MODE_COUNT = 1 + len(_MODES)
COLOR_MODES = range(12, 16)  # hue, saturation, colour and luminosity
