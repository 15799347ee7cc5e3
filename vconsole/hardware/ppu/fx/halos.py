"""Halos: the light of a whole plane's sprites is gathered, and blurred once for each kind and radius."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx.blur import Blur, blur_of
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.fx.program import Halo
from vconsole.hardware.ppu.fx.sprites import FxPlane, FxSprite
from vconsole.hardware.ppu.kernels.interface import KEEP_ALPHA, UNIT_GAIN, WHOLE, Image, Light

_UNIT_GAINS = (UNIT_GAIN,) * 4


def _scale_of(plane: FxPlane, sprite: FxSprite) -> float:
    """How much the sprite's transform and its plane's together enlarge lengths."""
    own = plane.entries["transform"][sprite.number].tolist()
    outer = plane.placement["matrix"].tolist()
    a, b, c, d = (
        sum(outer[row + n] * own[3 * n + column] for n in range(3)) for row in (0, 3) for column in (0, 1)
    )
    return math.sqrt(abs(a * d - b * c))


def _on_screen(plane: FxPlane, sprite: FxSprite, halo: Halo, channels: int) -> tuple[PixelBox, Light] | None:
    """A halo's light as it lies on the screen, before the blur."""
    light = halo.light[:channels]
    if not plane.is_plain(sprite):
        mapping = plane.map_to_screen(sprite, halo.box)
        return None if mapping is None else (mapping.box, mapping.apply(light))
    whole = halo.box.moved(sprite.box.left, sprite.box.top)
    if plane.area.holds(whole):
        return whole, light
    seen = whole.clipped(plane.area)
    return None if seen.is_empty else (seen, light[:, *seen.within(whole)])


def add_halos(image: Image, planes: list[FxPlane], isolated: bool) -> None:
    """On the opaque scene alpha plays no part, so there even halos with different rules share a blur."""
    channels = 4 if isolated else 3
    groups: dict[tuple[Blur, int], list[tuple[PixelBox, Light]]] = defaultdict(list)
    for plane in planes:
        for sprite in plane.sprites:
            for halo in sprite.art.shaded.halos:
                radius = halo.radius if sprite.untransformed else halo.radius * _scale_of(plane, sprite)
                placed = _on_screen(plane, sprite, halo, channels) if math.isfinite(radius) else None
                if placed is None:
                    continue
                box, light = placed
                opacity = opacity_of(sprite.alpha, 255 if isolated else plane.draw_pass.alpha)
                if opacity < WHOLE:
                    light = (light * opacity + WHOLE // 2) >> 10
                groups[blur_of(radius), halo.alpha_rule if isolated else KEEP_ALPHA].append((box, light))
    for (blur, alpha_rule), sources in groups.items():
        _add_blurred(image, sources, channels, blur, alpha_rule)


def _add_blurred(
    image: Image, sources: list[tuple[PixelBox, Light]], channels: int, blur: Blur, alpha_rule: int
) -> None:
    screen = PixelBox.of(image)
    around = PixelBox.around([box for box, _ in sources]).grown(blur.reach, blur.reach).clipped(screen)
    total = np.zeros((channels, *around.shape), np.int32)
    x, y = around.left, around.top
    for (left, top, right, bottom), light in sources:
        part = total[:, top - y : bottom - y, left - x : right - x]
        part += light
    blur.apply(total)
    kernels.active.add_light(image[around.within(screen)], total, _UNIT_GAINS, alpha_rule)
