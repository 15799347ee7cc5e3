"""One step: an effect, confined to a shape and laid down by an alpha and a blend mode."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bios.effects import stock
from bios.effects.stock import ColorFill, Gleam, ScreenSpaceEffect, StencilMode, Swirl, Transparency
from bios.geometry.shapes import ShapePoints
from bios.geometry.transform import IDENTITY
from bios.submit.effects import displacement, grading, light
from bios.submit.effects.coverage import outline_of, weights_at, weights_over
from bios.submit.effects.sources import Carrier, Site, Source
from vconsole.hardware.api import WHOLE, BlendMode, Image, PixelBox, Weights, fx, kernels

# A renderer returns its effect's output over a box, in a new array. `run_step` applies shape and blending.
Renderer = Callable[[Any, Source, PixelBox, Site], Image]

RENDERERS: dict[type[ScreenSpaceEffect], Renderer] = {
    stock.Bloom: light.radiate,
    stock.ColorFill: grading.fill,
    stock.ColorSaturation: grading.saturate,
    stock.Custom: displacement.run_custom,
    stock.Gleam: grading.gleam,
    stock.Glow: light.radiate,
    stock.Ripple: displacement.displace,
    stock.RowDisplacement: displacement.displace,
    stock.Swirl: displacement.displace,
}
# Transparency has no renderer, because it changes only the alpha of what is there.
EFFECT_TYPES = (*RENDERERS, Transparency)


class Step(NamedTuple):
    """`in_chain` is true for the carrier's own `effects`, which may spill past a sprite's edge."""

    effect: ScreenSpaceEffect
    shape: ShapePoints | None = None
    opacity: int = WHOLE
    blend: BlendMode = BlendMode.NORMAL
    in_chain: bool = True


def _coverage(step: Step, box: PixelBox, site: Site, feather: float = 0) -> tuple[PixelBox, Weights | None]:
    """The part of `box` that the step's shape may cover, and how much. None stands for all of it."""
    if step.shape is None:
        return box, None
    if site.lens is not None:
        return box, weights_at(step.shape, *site.lens.quad_points(box), feather)
    return weights_over(step.shape, box, feather)


def kept_share(step: Step, effect: Transparency, box: PixelBox, site: Site) -> Weights:
    """What a Transparency leaves of each pixel's alpha, 0..WHOLE."""
    near, weights = _coverage(step, box, site, effect.feather)
    removed = np.zeros(box.shape, np.int32)
    if not near.is_empty:
        removed[near.within(box)] = WHOLE if weights is None else weights
    if effect.stencil is StencilMode.TRANSPARENT_OUTSIDE:
        removed = WHOLE - removed
    return (WHOLE - ((removed * step.opacity + WHOLE // 2) >> 10)).astype(np.uint16)


def _erases_inside(step: Step, effect: Transparency) -> bool:
    return effect.stencil is StencilMode.TRANSPARENT_INSIDE and step.opacity == WHOLE


def _apply_stencil(step: Step, effect: Transparency, pixels: Image, box: PixelBox, site: Site) -> None:
    if _erases_inside(step, effect):
        # The usual stencil changes nothing outside its shape's box, so only that box is visited.
        near, removed = _coverage(step, box, site, effect.feather)
        if near.is_empty:
            return
        pixels = pixels[near.within(box)]
        kept = 0 if removed is None else WHOLE - removed
    else:
        kept = kept_share(step, effect, box, site)
    alpha = ((pixels >> 24) * kept + WHOLE // 2) >> 10
    pixels &= 0xFFFFFF
    pixels |= alpha << 24


def _renderer_of(kind: type) -> Renderer:
    """A game's subclass of an effect is drawn as that effect."""
    return RENDERERS.get(kind) or next(RENDERERS[base] for base in kind.__mro__ if base in RENDERERS)


def _changed_part(step: Step, box: PixelBox, site: Site) -> PixelBox:
    """The part of `box` that is worth rendering."""
    # Any other blend mode also changes the pixels that the effect leaves alone.
    if step.blend is BlendMode.NORMAL:
        if isinstance(step.effect, Swirl):
            return box.clipped(displacement.disc_of(step.effect))
        if isinstance(step.effect, Gleam):
            return grading.band_of(step.effect, box, site)
    return box


def run_step(step: Step, source: Source, box: PixelBox, site: Site, *, in_place: bool) -> Image:
    """`box` of the source after the step: in the source's own memory, or in a copy."""
    effect = step.effect
    if isinstance(effect, Transparency):
        pixels = source.crop(box) if in_place else source.crop(box).copy()
        _apply_stencil(step, effect, pixels, box, site)
        return pixels
    part = _changed_part(step, box, site)
    weights = None
    if not part.is_empty:
        part, weights = _coverage(step, part, site)
    # The effect reads first, so that a deferred source computes everything needed in one go.
    render = _renderer_of(type(effect))
    output = render(effect, source, part, site) if step.opacity and not part.is_empty else None
    pixels = source.crop(box) if in_place else source.crop(box).copy()
    if output is None:
        return pixels
    target = pixels[part.within(box)]
    if site.carrier is Carrier.SPRITE:
        weights = (target >= 1 << 24) * (np.uint16(WHOLE) if weights is None else weights)
    gain = fx.gain_of(effect.fill_intensity) if isinstance(effect, ColorFill) else fx.UNIT_GAIN
    if step.blend is not BlendMode.NORMAL:
        kernels.active.combine(target, output, weights, step.opacity, int(step.blend), gain)
    elif step.opacity < WHOLE or gain != fx.UNIT_GAIN:
        kernels.active.combine(target, output, weights, step.opacity, fx.CROSS_FADE, gain)
    else:
        np.copyto(target, output, where=True if weights is None else weights > 0)
    return pixels


def run_on_image(step: Step, image: Image, carrier: Carrier) -> None:
    """Change a whole layer or the scene in place. The usual fill or stencil is one call to a kernel."""
    effect, shape, opacity, blend, _ = step
    if shape is None or shape.transform is IDENTITY:
        if isinstance(effect, ColorFill):
            color = grading.packed_color(effect.fill)
            gain = fx.gain_of(effect.fill_intensity)
            kernels.active.fill_shape(image, outline_of(shape), color, opacity, blend, gain)
            return
        if isinstance(effect, Transparency) and _erases_inside(step, effect):
            kernels.active.erase_shape(image, outline_of(shape, effect.feather))
            return
    bounds = PixelBox.of(image)
    run_step(step, Source(image, bounds), bounds, Site(carrier, bounds.right, bounds.bottom), in_place=True)
