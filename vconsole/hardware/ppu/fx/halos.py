"""Halos: the light of a whole plane's sprites is gathered, and blurred once for each kind and radius."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx.blur import Blur, blur_of
from vconsole.hardware.ppu.fx.box import Box
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.fx.program import Halo
from vconsole.hardware.ppu.fx.sprites import Actor, Cast
from vconsole.hardware.ppu.kernels.interface import Image
from vconsole.hardware.ppu.kernels.numpy.fx import KEEP_ALPHA, UNIT_GAIN, WHOLE, Light

_UNCHANGED = (UNIT_GAIN,) * 4


def _scale(cast: Cast, actor: Actor) -> float:
    own, outer = cast.entries["transform"][actor.number].tolist(), cast.plane["matrix"].tolist()
    a, b, c, d = (
        sum(outer[row + n] * own[3 * n + column] for n in range(3)) for row in (0, 3) for column in (0, 1)
    )
    return math.sqrt(abs(a * d - b * c))


def _on_screen(cast: Cast, actor: Actor, halo: Halo, planes: int) -> tuple[Box, Light] | None:
    if actor.plain and not cast.is_cut(actor):
        (left, top, right, bottom), x, y = halo.box, actor.box.left, actor.box.top
        whole = Box(left + x, top + y, right + x, bottom + y)
        if cast.lines.holds(whole):
            return whole, halo.light[:planes]
        seen = whole.clipped(cast.lines)
        return None if seen.is_empty else (seen, halo.light[(slice(planes), *seen.within(whole))])
    if (landing := cast.land(actor, halo.box)) is None:
        return None
    return landing.box, landing.of(halo.light[:planes])


def add_halos(image: Image, casts: list[Cast], isolated: bool) -> None:
    """On the opaque scene alpha plays no part, so there even the two kinds share a blur."""
    planes = 4 if isolated else 3
    fields: dict[tuple[Blur, int], list[tuple[Box, Light]]] = defaultdict(list)
    for cast in casts:
        for actor in cast.actors:
            for halo in actor.look.shaded.halos:
                radius = halo.radius if actor.plain else halo.radius * _scale(cast, actor)
                if not math.isfinite(radius) or (placed := _on_screen(cast, actor, halo, planes)) is None:
                    continue
                opacity = opacity_of(actor.alpha, 255 if isolated else cast.unit.alpha)
                if opacity < WHOLE:
                    placed = placed[0], (placed[1] * opacity + WHOLE // 2) >> 10
                fields[blur_of(radius), halo.alpha_rule if isolated else KEEP_ALPHA].append(placed)
    screen = Box(0, 0, image.shape[1], image.shape[0])
    for (blur, alpha_rule), sources in fields.items():
        around = Box.around([box for box, _ in sources]).grown(blur.reach, blur.reach).clipped(screen)
        field = np.zeros((planes, *around.shape), np.int32)
        x, y, _, _ = around
        for (left, top, right, bottom), light in sources:
            part = field[:, top - y : bottom - y, left - x : right - x]
            part += light
        blur.apply(field)
        kernels.active.add_light(image[around.within(screen)], field, _UNCHANGED, alpha_rule)
