"""Lenses: sprites that show the scene below their plane, changed by their program."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.pixels import multiply_weights, opacity_of
from vconsole.hardware.ppu.fx.program import LensView, PixelProgram, Points, Weights
from vconsole.hardware.ppu.fx.sprites import FxPlane, FxSprite, ScreenMapping
from vconsole.hardware.ppu.kernels.interface import TIE_BIAS, UNIT_GAIN, WHOLE, Image
from vconsole.hardware.record.blend import BlendMode

_WEIGHT_OF_ALPHA = ((np.arange(256) * WHOLE + 127) // 255).astype(np.uint16)


class Lens(NamedTuple):
    """A lens sprite that reaches the screen."""

    plane: FxPlane
    sprite: FxSprite
    mapping: ScreenMapping

    @property
    def opacity(self) -> int:
        return opacity_of(self.sprite.alpha, self.plane.draw_pass.alpha)

    def refract(
        self, program: PixelProgram, scene: Image, all_lenses: PixelBox, shared: dict[Hashable, Any]
    ) -> tuple[Image, Weights]:
        """What a program shows over the mapping's box, and how strongly. The art's alpha is the shape."""
        view = LensView(scene, self.mapping.box, partial(_quad_points, self), all_lenses, shared)
        pixels, strength = program.refract(view)
        weights = _WEIGHT_OF_ALPHA.take(self.mapping.apply(self.sprite.art.art) >> 24)
        return pixels.copy(), weights if strength is None else multiply_weights(weights, strength)


def _quad_points(lens: Lens, box: PixelBox) -> Points:
    warp = lens.plane.warp_of(lens.sprite)
    if warp is None:
        return np.full(box.shape, np.nan), np.full(box.shape, np.nan)
    x, y = box.centers()
    inverse = warp.inverse
    u, v, w = (inverse[row] * x + (inverse[row + 1] * y + inverse[row + 2]) for row in (0, 3, 6))
    if not warp.affine:
        w[w <= 0] = np.nan
        u, v = u / w, v / w
    return np.floor(u + TIE_BIAS) + 0.5, np.floor(v + TIE_BIAS) + 0.5


def lenses_of(planes: list[FxPlane]) -> list[Lens]:
    """Back to front."""
    return [
        Lens(plane, sprite, mapping)
        for plane in planes
        for sprite in plane.sprites
        if sprite.program.is_lens and (mapping := plane.map_to_screen(sprite, sprite.art.shaded.box))
    ]


def apply_lenses(scene: Image, planes: list[FxPlane]) -> None:
    lenses = lenses_of(planes)
    if not lenses:
        return
    all_lenses = PixelBox.around([lens.mapping.box for lens in lenses])
    shared: dict[Hashable, Any] = {}
    before = scene.view()
    before.flags.writeable = False
    # Every lens reads the scene before any is drawn, which spares a copy of it.
    views = [lens.refract(lens.sprite.program, before, all_lenses, shared) for lens in lenses]
    for lens, (pixels, weights) in zip(lenses, views, strict=True):
        left, top, right, bottom = lens.mapping.box
        target = scene[top:bottom, left:right]
        kernels.active.combine(target, pixels, weights, lens.opacity, BlendMode.NORMAL, UNIT_GAIN)
