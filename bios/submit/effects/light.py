"""Bloom and Glow."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bios.effects.stock import Bloom, Glow
from bios.submit.effects.sources import Carrier, Site, Source
from vconsole.hardware.api import Box, Halo, Image, Light, fx, kernels, parse_color

Radiant: TypeAlias = Bloom | Glow

_LUMA_STEPS = 255 * 64


@lru_cache(maxsize=16)
def _strengths(threshold: float | None) -> NDArray[np.uint16]:
    """How much of a pixel is emitted, by its luma; without a threshold, all of it."""
    if threshold is None:
        return np.full(_LUMA_STEPS + 1, fx.WHITE_LIGHT, np.uint16)
    share = (np.arange(_LUMA_STEPS + 1) / 64 - threshold) / max(255 - threshold, 1)
    return (np.clip(share, 0, 1) * fx.WHITE_LIGHT + 0.5).astype(np.uint16)


def _emission(effect: Radiant, pixels: Image, opaque: bool) -> Light:
    """Before intensity and tint. A glow has one colour, so it needs only one plane."""
    glows = isinstance(effect, Glow)
    light = np.empty((1 if glows else 3 if opaque else 4, *pixels.shape), np.int32)
    kernels.active.emit(
        light, pixels, _strengths(None if glows and not effect.threshold else effect.threshold)
    )
    return light


def _gains(effect: Radiant) -> list[int]:
    shares = [1.0] * 4
    if isinstance(effect, Glow):
        shares[:3] = [channel / 255 * effect.fill_intensity for channel in parse_color(effect.fill)[:3]]
    return [fx.gain_of(share * effect.intensity / 255) for share in shares]


def _alpha_rule(effect: Radiant) -> int:
    return fx.ADD_ALPHA if isinstance(effect, Glow) else fx.SCREEN_ALPHA


def is_dark(effect: Radiant) -> bool:
    return not effect.radius or not effect.intensity


def halo_of(effect: Radiant, pixels: Image, box: Box) -> Halo:
    gains = np.array(_gains(effect), np.int64)[:, None, None]
    light = (_emission(effect, pixels, opaque=False) * gains + fx.UNIT_GAIN // 2) // fx.UNIT_GAIN
    return Halo(np.minimum(light, fx.MAX_LIGHT).astype(np.int32), box, effect.radius, _alpha_rule(effect))


def _field(effect: Radiant, source: Source, box: Box, opaque: bool) -> tuple[Light, Box]:
    """Blurred light over a box around `box`, and right within `box`."""
    blur = fx.blur_of(effect.radius)
    around = box.grown(blur.reach, blur.reach).clipped(source.bounds)
    light = _emission(effect, source.crop(around), opaque)
    blur.apply(light)
    return light, around


def radiate(effect: Radiant, source: Source, box: Box, site: Site) -> Image:
    """`box` of the source with its light added."""
    if is_dark(effect):
        return source.crop(box).copy()
    lens = site.lens
    if lens is None:
        light, around = _field(effect, source, box, site.carrier is Carrier.SCENE)
    else:
        # Tint and intensity come after the blur, so lenses that differ only in those share it too.
        key = (isinstance(effect, Glow), effect.radius, effect.threshold)
        if key not in lens.shared or not lens.shared[key][0].holds(box):
            wanted = box.joined(lens.shared[key][0] if key in lens.shared else lens.all_lenses)
            lens.shared[key] = (
                wanted,
                *_field(effect, Source(lens.scene, source.bounds), wanted, opaque=True),
            )
        _, light, around = lens.shared[key]
    pixels = source.crop(box).copy()
    rule = fx.KEEP_ALPHA if site.carrier is Carrier.SPRITE else _alpha_rule(effect)
    kernels.active.add_light(pixels, light[(slice(None), *box.within(around))], _gains(effect), rule)
    return pixels
