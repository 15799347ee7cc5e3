"""Lenses: sprites that show the scene below their plane, changed by their program."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx.box import Box
from vconsole.hardware.ppu.fx.pixels import multiply_weights, opacity_of
from vconsole.hardware.ppu.fx.program import LensView, Points
from vconsole.hardware.ppu.fx.sprites import Actor, Cast
from vconsole.hardware.ppu.kernels.interface import TIE_BIAS, Image
from vconsole.hardware.ppu.kernels.numpy.fx import UNIT_GAIN, WHOLE
from vconsole.hardware.record.blend import BlendMode

_WEIGHTS = ((np.arange(256) * WHOLE + 127) // 255).astype(np.uint16)


def _quad_points(cast: Cast, actor: Actor, box: Box) -> Points:
    if (warp := cast.warp_of(actor)) is None:
        return np.full(box.shape, np.nan), np.full(box.shape, np.nan)
    (x, y), inverse = box.centers(), warp.inverse
    u, v, w = (inverse[row] * x + (inverse[row + 1] * y + inverse[row + 2]) for row in (0, 3, 6))
    if not warp.affine:
        w[w <= 0] = np.nan
        u, v = u / w, v / w
    return np.floor(u + TIE_BIAS) + 0.5, np.floor(v + TIE_BIAS) + 0.5


def apply_lenses(scene: Image, casts: list[Cast]) -> None:
    lenses = [
        (cast, actor, landing)
        for cast in casts
        for actor in cast.actors
        if actor.program.is_lens and (landing := cast.land(actor, actor.look.shaded.box))
    ]
    if not lenses:
        return
    everything = Box.around([landing.box for _, _, landing in lenses])
    shared: dict[Hashable, Any] = {}
    before = scene.view()
    before.flags.writeable = False
    # Every lens looks before any is laid down, which spares a copy of the scene.
    layers = []
    for cast, actor, landing in lenses:
        view = LensView(before, landing.box, partial(_quad_points, cast, actor), everything, shared)
        pixels, strength = actor.program.refract(view)
        weights = _WEIGHTS.take(landing.of(actor.look.art) >> 24)
        if strength is not None:
            weights = multiply_weights(weights, strength)
        layers.append((landing.box, pixels.copy(), weights, opacity_of(actor.alpha, cast.unit.alpha)))
    for (left, top, right, bottom), pixels, weights, opacity in layers:
        kernels.active.combine(
            scene[top:bottom, left:right], pixels, weights, opacity, BlendMode.NORMAL, UNIT_GAIN
        )
