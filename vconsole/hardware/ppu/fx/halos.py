"""Halos: the light of a whole plane's sprites is gathered, and blurred once for each kind and radius."""

from __future__ import annotations

import math
from collections import defaultdict

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx.blur import Blur, blur_of
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.fx.program import Halo
from vconsole.hardware.ppu.fx.sprites import FxPlane, FxSprite
from vconsole.hardware.ppu.kernels.interface import KEEP_ALPHA, Image, PlacedLight


def _scale_of(plane: FxPlane, sprite: FxSprite) -> float:
    """How much the sprite's transform and its plane's together enlarge lengths."""
    own = sprite.transform
    outer = plane.matrix
    a, b, c, d = (
        sum(outer[row + n] * own[3 * n + column] for n in range(3)) for row in (0, 3) for column in (0, 1)
    )
    return math.sqrt(abs(a * d - b * c))


def _on_screen(plane: FxPlane, sprite: FxSprite, halo: Halo, opacity: int) -> PlacedLight | None:
    """A halo's light as it lies on the screen, before the blur."""
    area = plane.area
    if plane.is_plain(sprite):
        left = sprite.box.left + halo.box.left
        top = sprite.box.top + halo.box.top
        return PlacedLight(halo.light, left, top, area.top, area.bottom, opacity)
    mapping = plane.map_to_screen(sprite, halo.box)
    if mapping is None:
        return None
    box = mapping.box
    return PlacedLight(mapping.apply(halo.light), box.left, box.top, area.top, area.bottom, opacity)


def add_halos(image: Image, planes: list[FxPlane], isolated: bool) -> None:
    """On the opaque scene alpha plays no part, so there even halos with different rules share a blur."""
    groups: dict[tuple[Blur, int], list[PlacedLight]] = defaultdict(list)
    for plane in planes:
        plane_alpha = 255 if isolated else plane.draw_pass.alpha
        for sprite in plane.sprites:
            opacity = opacity_of(sprite.alpha, plane_alpha)
            for halo in sprite.art.halos:
                radius = halo.radius if sprite.untransformed else halo.radius * _scale_of(plane, sprite)
                if math.isfinite(radius) and (placed := _on_screen(plane, sprite, halo, opacity)):
                    groups[blur_of(radius), halo.alpha_rule if isolated else KEEP_ALPHA].append(placed)
    channels = 4 if isolated else 3
    for (blur, alpha_rule), halos in groups.items():
        kernels.active.add_halos(image, tuple(halos), channels, blur.taps, blur.scale, alpha_rule)
