"""Bloom and Glow."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bios.effects.stock import Bloom, Glow
from bios.submit.effects.sources import Carrier, Site, Source
from vconsole.hardware.api import Halo, Image, LensView, Light, PixelBox, fx, kernels, parse_color

Radiant: TypeAlias = Bloom | Glow

_LUMA_STEPS = 255 * 64


class _BlurredLight(NamedTuple):
    """`light` covers `bounds`, but is exact only within `valid`, because a blur reads around itself."""

    light: Light
    bounds: PixelBox
    valid: PixelBox


class _BlurKey(NamedTuple):
    """What a blur depends on. Tint and intensity are applied afterwards."""

    is_glow: bool
    radius: float
    threshold: float


@lru_cache(maxsize=16)
def _strengths(threshold: float | None) -> NDArray[np.uint16]:
    """How much of a pixel is emitted, by its luma; without a threshold, all of it."""
    if threshold is None:
        return np.full(_LUMA_STEPS + 1, fx.WHITE_LIGHT, np.uint16)
    share = (np.arange(_LUMA_STEPS + 1) / 64 - threshold) / max(255 - threshold, 1)
    return (np.clip(share, 0, 1) * fx.WHITE_LIGHT + 0.5).astype(np.uint16)


def _emission(effect: Radiant, pixels: Image, opaque: bool) -> Light:
    """The light that pixels give off, before intensity and tint. A glow needs only one plane."""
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


def halo_of(effect: Radiant, pixels: Image, box: PixelBox) -> Halo:
    gains = np.array(_gains(effect), np.int64)[:, None, None]
    light = (_emission(effect, pixels, opaque=False) * gains + fx.UNIT_GAIN // 2) // fx.UNIT_GAIN
    return Halo(np.minimum(light, fx.MAX_LIGHT).astype(np.int32), box, effect.radius, _alpha_rule(effect))


def _blurred_light(effect: Radiant, source: Source, box: PixelBox, opaque: bool) -> _BlurredLight:
    blur = fx.blur_of(effect.radius)
    around = box.grown(blur.reach, blur.reach).clipped(source.bounds)
    light = _emission(effect, source.crop(around), opaque)
    blur.apply(light)
    return _BlurredLight(light, around, valid=box)


def _light_under_lens(effect: Radiant, lens: LensView, bounds: PixelBox, box: PixelBox) -> _BlurredLight:
    """The lenses of a layer share one blur of the scene."""
    key = _BlurKey(isinstance(effect, Glow), effect.radius, effect.threshold)
    blurred: _BlurredLight | None = lens.shared.get(key)
    if blurred is None or not blurred.valid.holds(box):
        wanted = box.joined(lens.all_lenses if blurred is None else blurred.valid)
        blurred = _blurred_light(effect, Source(lens.scene, bounds), wanted, opaque=True)
        lens.shared[key] = blurred
    return blurred


def radiate(effect: Radiant, source: Source, box: PixelBox, site: Site) -> Image:
    """`box` of the source with its light added."""
    if is_dark(effect):
        return source.crop(box).copy()
    if site.lens is None:
        blurred = _blurred_light(effect, source, box, site.carrier is Carrier.SCENE)
    else:
        blurred = _light_under_lens(effect, site.lens, source.bounds, box)
    rows, columns = box.within(blurred.bounds)
    pixels = source.crop(box).copy()
    rule = fx.KEEP_ALPHA if site.carrier is Carrier.SPRITE else _alpha_rule(effect)
    kernels.active.add_light(pixels, blurred.light[:, rows, columns], _gains(effect), rule)
    return pixels
