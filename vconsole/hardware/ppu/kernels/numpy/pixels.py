"""Colour arithmetic: blending, filling and the final conversion."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import Image
from vconsole.hardware.record.blend import BlendMode

Numbers = int | NDArray[Any]


def scale_alpha(first: Numbers, second: Numbers) -> NDArray[np.int32]:
    """The product of two opacities in 0..255."""
    return (np.multiply(first, second, dtype=np.int32) + 127) // 255  # type: ignore[no-any-return]


def _channels(pixels: Image) -> Any:
    return np.ascontiguousarray(np.ascontiguousarray(pixels).view(np.uint8).reshape(-1, 4).T, np.int32)


def _mixed(under: NDArray[np.int32], color: NDArray[np.int32], mode: int) -> Any:
    """What a mode makes of two colours, in 1/510 of a level."""
    if mode == BlendMode.MULTIPLY:
        return 2 * under * color
    if mode == BlendMode.SCREEN:
        return (under + color) * 510 - 2 * under * color
    total = under + color if mode in (BlendMode.ADD, BlendMode.HALF) else under - color
    return total * (510 if mode in (BlendMode.ADD, BlendMode.SUBTRACT) else 255)


def blend_pixels(under: Image, colors: Image, alpha: Numbers, mode: int) -> Image:
    """1-D `colors`, with their own alpha times `alpha`, onto `under`. An unknown mode is NORMAL."""
    opacity = scale_alpha((colors >> 24).astype(np.int32), alpha)
    normal = not BlendMode.ADD <= mode <= BlendMode.HALF_SUBTRACT
    if normal and (opacity == 255).all():
        return colors
    result = _channels(under)
    source = _channels(colors)[:3]
    if normal:
        kept = result[3] * (255 - opacity)
        total = np.maximum(opacity * 255 + kept, 1)
        result[:3] = (source * (opacity * 255) + result[:3] * kept + total // 2) // total
        result[3] = (total + 127) // 255
    else:
        weighted = result[:3] * ((255 - opacity) * 510) + opacity * _mixed(result[:3], source, mode)
        result[:3] = np.clip((weighted + 65025) // 130050, 0, 255)
    packed = np.ascontiguousarray(result.T, np.uint8).view(np.uint32).ravel()
    return np.where(opacity == 0, under, packed)


def fill(image: Image, first: int, end: int, color: int) -> None:
    """Set lines `first` to `end - 1` to one pixel value."""
    image[first:end] = color


def to_screen(image: Image, screen: NDArray[np.uint8], first: int, end: int, brightness: int) -> None:
    """Write those lines as RGB bytes, faded towards black below 128 and towards white above."""
    channels = image[first:end].view(np.uint8)
    if brightness != 128:
        levels = np.arange(256)
        lighter = levels + ((255 - levels) * (brightness - 128) + 63) // 127
        channels = (
            (lighter if brightness > 128 else levels * brightness + 64 >> 7).astype(np.uint8).take(channels)
        )
    for channel in range(3):
        screen[first:end, :, channel] = channels[:, channel::4]
