"""From a carrier's effects and regions to the immutable program that goes in its FX slot."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import lru_cache

from bios.effects.region import Region
from bios.effects.stock import Scope, ScreenSpaceEffect
from bios.geometry.shapes import ShapePoints
from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.sprite import Sprite
from bios.submit.checks import blend_number
from bios.submit.effects.displacement import Displacement, enlarged
from bios.submit.effects.programs import ArtProgram, ImageProgram, LensProgram
from bios.submit.effects.steps import EFFECT_TYPES, Step
from vconsole.hardware.api import MAX_SPRITE_PIXELS, WHOLE, BlendMode, PixelBox, PixelProgram

MAX_STEPS = 256
MAX_LENS_STEPS = 64
MAX_GROWTH = 1024


def _checked_effects(effects: Iterable[ScreenSpaceEffect], owner: str) -> list[ScreenSpaceEffect]:
    if isinstance(effects, ScreenSpaceEffect):
        raise TypeError(f"{owner}: `effects` is a list; write effects=[{type(effects).__name__}(...)]")
    listed = list(effects or ())
    for effect in listed:
        if not isinstance(effect, EFFECT_TYPES):
            hint = (
                "a Region goes in `regions`"
                if isinstance(effect, Region)
                else "wrap a function in Custom(fn)"
            )
            raise TypeError(f"{owner}: {effect!r} is not an effect such as Glow(); {hint}")
    return listed


def _checked_blend(blend: BlendMode, owner: str) -> BlendMode:
    return blend if isinstance(blend, BlendMode) else BlendMode(blend_number(blend, owner))


def _region_steps(region: Region, owner: str) -> list[Step]:
    if not isinstance(region, Region):
        hint = "; unpack stencil(...) with *" if isinstance(region, list) else ""
        raise TypeError(f"{owner}: `regions` holds Regions, not {type(region).__name__}{hint}")
    if region.key is None or region.key == "":
        raise ValueError(f"{owner} has a region with an empty key; give it a name")
    owner = f"{owner}, region {region.key!r}"
    if not isinstance(region.shape, ShapePoints):
        raise TypeError(f"{owner}: the shape must be a ShapePoints, not {type(region.shape).__name__}")
    if region.alpha != region.alpha:
        raise ValueError(f"{owner}: alpha is NaN; give a number from 0 to 1")
    shape = region.shape if region.shape.points else None
    opacity = int(min(max(region.alpha, 0), 1) * WHOLE + 0.5)
    blend = _checked_blend(region.blend, owner)
    return [
        Step(effect, shape, opacity, blend, in_chain=False)
        for effect in _checked_effects(region.effects, owner)
    ]


def _steps(
    carrier: Sprite | SpriteLayer | TileLayer | Frame, owner: str, blend: BlendMode = BlendMode.NORMAL
) -> tuple[Step, ...]:
    steps = [Step(effect, None, WHOLE, blend) for effect in _checked_effects(carrier.effects, owner)]
    if isinstance(carrier.regions, Region):
        raise TypeError(f"{owner}: `regions` is a list; write regions=[Region(...)]")
    for region in carrier.regions or ():
        steps += _region_steps(region, owner)
    if len(steps) > MAX_STEPS:
        raise ValueError(f"{owner} has {len(steps)} effects, and the limit is {MAX_STEPS}; share them out")
    return tuple(steps)


def _in_scope(steps: tuple[Step, ...], scope: Scope) -> tuple[Step, ...]:
    return tuple([step for step in steps if step.effect.scope is scope])


@lru_cache(maxsize=512)
def _sprite_program(steps: tuple[Step, ...]) -> PixelProgram:
    """Equal steps give one program, so that sprites which look alike are shaded once."""
    if below := _in_scope(steps, Scope.BELOW):
        if len(below) > MAX_LENS_STEPS:
            raise ValueError(
                f"a lens has at most {MAX_LENS_STEPS} effects, not {len(below)}; use several lenses"
            )
        if ignored := _in_scope(steps, Scope.LAYER):
            names = ", ".join(sorted({type(step.effect).__name__ for step in ignored}))
            warnings.warn(
                f"a sprite with a BELOW effect is a lens and draws no art, so its {names} is ignored; "
                "give that scope=Scope.BELOW too, or put it on a second sprite",
                stacklevel=1,
            )
        return LensProgram(below)
    box = PixelBox(0, 0, 0, 0)
    for step in steps:
        if step.in_chain and isinstance(step.effect, Displacement):
            box = enlarged(step.effect, box)
    overhang = max(map(abs, box))
    if overhang > MAX_GROWTH:
        raise ValueError(
            f"its displacements reach {overhang} pixels, and the limit is {MAX_GROWTH}; "
            "reduce the amplitude or radius, or put the effect on the layer"
        )
    return ArtProgram(steps, overhang)


@lru_cache(maxsize=512)
def _chain_program(*effects: ScreenSpaceEffect) -> PixelProgram:
    return _sprite_program(tuple(Step(effect) for effect in _checked_effects(effects, "")))


def compile_sprite(sprite: Sprite) -> PixelProgram:
    width, height = sprite.size
    if width * height > MAX_SPRITE_PIXELS:
        raise ValueError(
            f"sprite {sprite.key!r} is {width}x{height}, and one with effects may have {MAX_SPRITE_PIXELS:,} "
            "pixels; put the effects on its layer"
        )
    if not sprite.regions and isinstance(sprite.effects, list | tuple) and len(sprite.effects) <= MAX_STEPS:
        try:
            return _chain_program(*sprite.effects)
        except (TypeError, ValueError):
            pass  # The uncached path below names the sprite, and copes with what cannot be hashed.
    owner = f"sprite {sprite.key!r}"
    steps = _steps(sprite, owner)
    try:
        try:
            return _sprite_program(steps)
        except TypeError:  # The function of a Custom cannot be hashed.
            return _sprite_program.__wrapped__(steps)
    except ValueError as error:
        raise ValueError(f"{owner}: {error}") from None


def compile_layer(layer: SpriteLayer | TileLayer) -> PixelProgram:
    steps = _steps(layer, f"layer {layer.key!r}")
    return ImageProgram(_in_scope(steps, Scope.LAYER), _in_scope(steps, Scope.BELOW))


def compile_frame(frame: Frame) -> PixelProgram:
    return ImageProgram((), _steps(frame, "the frame", _checked_blend(frame.blend, "the frame")))
