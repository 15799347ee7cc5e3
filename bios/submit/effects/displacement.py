"""Effects that give each pixel the value of another."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.effects.stock import Axis, Custom, Ripple, RowDisplacement, Swirl
from bios.geometry.primitives import Edge
from bios.geometry.shapes import Floats
from bios.submit.effects.sources import Carrier, Site, Source
from vconsole.hardware.api import TIE_BIAS, Image, PixelBox

Displacement: TypeAlias = RowDisplacement | Ripple | Swirl

_FAR = 2.0**29


def _pixel(coordinates: Floats) -> NDArray[np.int32]:
    """The pixel that holds each coordinate. NaN counts as far off the image."""
    values = np.asarray(coordinates + TIE_BIAS)
    if values.size and not (values.min() >= -_FAR and values.max() <= _FAR):
        values = np.asarray(np.fmin(np.fmax(values, -_FAR), _FAR))
    return np.floor(values, out=values).astype(np.int32)


def _stretches(effect: Displacement | Custom, site: Site) -> bool:
    return effect.edge is Edge.STRETCH or site.carrier is Carrier.LENS


def disc_of(effect: Swirl) -> PixelBox:
    x, y = effect.center
    radius = effect.radius
    return PixelBox(
        math.floor(x - radius), math.floor(y - radius), math.ceil(x + radius), math.ceil(y + radius)
    )


def enlarged(effect: Displacement, box: PixelBox) -> PixelBox:
    """A sprite's working image after a displacement in its chain."""
    if isinstance(effect, Swirl):
        return box.joined(disc_of(effect)) if effect.radius else box
    reach = math.ceil(abs(effect.amplitude))
    if isinstance(effect, Ripple):
        return box.grown(reach, reach)
    return box.grown(reach, 0) if effect.axis is Axis.HORIZONTAL else box.grown(0, reach)


@lru_cache(maxsize=4)
def _rings(
    center: tuple[float, float], box: PixelBox, height: int, frequency: float, decay: float
) -> list[Floats]:
    """What a ripple keeps while only its phase and amplitude move: sin, cos and the damped direction."""
    x, y = box.centers()
    x, y = x - center[0], y - center[1]
    distance = np.sqrt(x * x + y * y)
    angle = distance * (math.tau * frequency / height)
    damping = (np.exp(distance * (-decay / height)) if decay else 1) / np.maximum(distance, 1e-300)
    return [np.sin(angle), np.cos(angle), x * damping, y * damping]


def _read_points(effect: Displacement, box: PixelBox, site: Site) -> tuple[Floats, Floats]:
    # From a pixel's centre, adding an offset and taking the pixel is the same as adding the rounded offset.
    x, y = box.centers()
    if isinstance(effect, RowDisplacement):
        across, length = (y, site.height) if effect.axis is Axis.HORIZONTAL else (x, site.width)
        offset = effect.amplitude * np.sin(math.tau * (effect.frequency * across / length + effect.phase))
        return (x + offset, y) if effect.axis is Axis.HORIZONTAL else (x, y + offset)
    center_x, center_y = effect.center
    if isinstance(effect, Ripple):
        sine, cosine, out_x, out_y = _rings(
            (center_x, center_y), box, site.height, effect.frequency, effect.decay
        )
        phase = math.tau * (effect.phase % 1)
        offset = sine * (effect.amplitude * math.cos(phase)) - cosine * (effect.amplitude * math.sin(phase))
        return x + offset * out_x, y + offset * out_y
    if not effect.radius:
        return x, y
    x, y = x - center_x, y - center_y
    nearness = np.fmax(1 - (x / effect.radius) ** 2 - (y / effect.radius) ** 2, 0)
    angle = math.radians(effect.amplitude + effect.phase) * nearness * nearness
    sine, cosine = np.sin(angle), np.cos(angle)
    return center_x + x * cosine + y * sine, center_y + y * cosine - x * sine


def displace(effect: Displacement, source: Source, box: PixelBox, site: Site) -> Image:
    with np.errstate(all="ignore"):
        x, y = _read_points(effect, box, site)
    return source.gather(_pixel(x), _pixel(y), _stretches(effect, site))


def run_custom(effect: Custom, source: Source, box: PixelBox, site: Site) -> Image:
    def sample(xs: ArrayLike, ys: ArrayLike) -> NDArray[Any]:
        columns, rows = _pixel(np.asarray(xs, np.float64)), _pixel(np.asarray(ys, np.float64))
        pixels = source.gather(columns, rows, _stretches(effect, site))
        pixels *= pixels >= 1 << 24
        return pixels.reshape(-1).view(np.uint8).reshape(*pixels.shape, 4) / 255

    x, y = (np.broadcast_to(values, box.shape).copy() for values in box.centers())
    result = np.asarray(effect.fn(sample, x, y))
    if result.shape != (*box.shape, 4) or result.dtype.kind not in "fiub":
        name = getattr(effect.fn, "__name__", repr(effect.fn))
        found = f"shape {result.shape}" if result.dtype.kind in "fiub" else "no array of numbers"
        raise ValueError(
            f"the Custom effect {name} returned {found}; it must return RGBA in 0..1, "
            f"of shape x.shape + (4,) = {(*box.shape, 4)}, as sample(x, y) does"
        )
    with np.errstate(all="ignore"):
        levels = result.astype(np.float32, order="C")
        levels *= 255
        levels += 0.5
        np.clip(levels, 0, 255, out=levels)
        if np.isnan(levels.max()):
            levels[np.isnan(levels)] = 0
    pixels: Image = levels.astype(np.uint8).view(np.uint32)[..., 0]
    return pixels | np.uint32(0xFF000000) if site.carrier is Carrier.LENS else pixels
