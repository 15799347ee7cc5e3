"""The pixel programs that go in FX slots: lists of steps, run on a sprite, a layer or the scene."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bios.effects.stock import ColorFill, Custom, Transparency
from bios.submit.effects import displacement, light
from bios.submit.effects.holdings import holdings_of
from bios.submit.effects.movement import moving_steps
from bios.submit.effects.sources import Carrier, DeferredSource, Site, Source
from bios.submit.effects.steps import Step, kept_share, run_on_image, run_step
from vconsole.hardware.api import (
    WHOLE,
    BlendMode,
    Image,
    LensView,
    PixelBox,
    PixelProgram,
    Shaded,
    Weights,
    fx,
    kernels,
)


def _source_and_site(image: Image, carrier: Carrier, lens: LensView | None = None) -> tuple[Source, Site]:
    height, width = image.shape
    return Source(image, PixelBox(0, 0, width, height)), Site(carrier, width, height, lens)


def _names(steps: tuple[Step, ...]) -> str:
    return ", ".join(type(step.effect).__name__ for step in steps)


class _StockProgram(PixelProgram):
    steps: tuple[Step, ...]

    @cached_property
    def holdings(self) -> dict[int, int]:
        return holdings_of(self.steps)


@dataclass(frozen=True, eq=False, repr=False)
class ImageProgram(_StockProgram):
    """The steps of a layer or the frame. `own` work on the layer's image, and `below` on the scene."""

    own: tuple[Step, ...]
    below: tuple[Step, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes_layer", bool(self.own))
        object.__setattr__(self, "steps", self.own + self.below)

    def __repr__(self) -> str:
        return f"<effects {_names(self.steps)}>"

    def movement(self) -> ImageProgram | None:
        program = ImageProgram(moving_steps(self.own), moving_steps(self.below))
        return program if program.steps else None

    def run_on_layer(self, image: Image) -> None:
        for step in self.own:
            run_on_image(step, image, Carrier.LAYER)

    def run_on_scene(self, scene: Image, backdrop: Image) -> None:
        for step in self.below:
            run_on_image(step, scene, Carrier.SCENE)
            if not isinstance(step.effect, ColorFill) and scene.min() < 0xFF000000:
                # The step made holes, and the scene must stay opaque, so the backdrop fills them.
                pierced = scene.copy()
                scene[:] = backdrop
                kernels.active.combine(scene, pierced, None, WHOLE, int(BlendMode.NORMAL), fx.UNIT_GAIN)


@dataclass(frozen=True, eq=False, repr=False)
class ArtProgram(_StockProgram):
    """The steps of a sprite that shows its art."""

    steps: tuple[Step, ...]
    overhang: int

    def __post_init__(self) -> None:
        # A Custom function ought to be pure, but caching one that is not would freeze its picture.
        object.__setattr__(self, "cacheable", not any(isinstance(step.effect, Custom) for step in self.steps))

    def __repr__(self) -> str:
        return f"<effects {_names(self.steps)}>"

    def movement(self) -> ArtProgram | None:
        steps = moving_steps(self.steps)
        return ArtProgram(steps, self.overhang) if steps else None

    def shade(self, art: Image) -> Shaded:
        source, site = _source_and_site(art, Carrier.SPRITE)
        pixels = art
        box = source.bounds
        halos = []
        for step in self.steps:
            effect = step.effect
            source = Source(pixels, box)
            if step.in_chain and isinstance(effect, light.Radiant):
                if not light.is_dark(effect):
                    halos.append(light.halo_of(effect, pixels, box))
            elif step.in_chain and isinstance(effect, displacement.Displacement):
                box = displacement.enlarged(effect, box)
                pixels = displacement.displace(effect, source, box, site)
            else:
                pixels = run_step(step, source, box, site, in_place=pixels is not art)
        return Shaded(pixels, box, tuple(halos))


@dataclass(frozen=True, eq=False, repr=False)
class LensProgram(_StockProgram):
    """The steps of a sprite that works on the scene below it."""

    steps: tuple[Step, ...]
    is_lens = True

    def __repr__(self) -> str:
        return f"<lens {_names(self.steps)}>"

    def movement(self) -> LensProgram:
        return LensProgram(moving_steps(self.steps))

    def refract(self, view: LensView) -> tuple[Image, Weights | None]:
        source, site = _source_and_site(view.scene, Carrier.LENS, view)
        strength: Weights | None = None
        for step in self.steps:
            if isinstance(step.effect, Transparency):
                kept = kept_share(step, step.effect, view.box, site)
                strength = kept if strength is None else fx.multiply_weights(strength, kept)
            else:
                compute = partial(run_step, step, source, site=site, in_place=False)
                source = DeferredSource(compute, source.bounds, view.box)
        return np.asarray(source.crop(view.box)), strength
