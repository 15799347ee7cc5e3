"""Explains a pixel of a band that uses levels, masking windows, colour math or shadow."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Fate
from vconsole.debugger.pixel_route import Point, Visit
from vconsole.debugger.pixel_sources import layer_pixel
from vconsole.debugger.pixel_stack import PixelStack
from vconsole.hardware.ppu.kernels.interface import HIGHLIGHTS, LEVEL_BITS, LIGHT_BITS, MixStep, MixStyle
from vconsole.hardware.ppu.kernels.numpy import mix
from vconsole.hardware.ppu.mixer import attribute_colors, curves_of, entry_classes, marks_levels
from vconsole.hardware.ppu.mixing import Mixing
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass
from vconsole.hardware.ppu.renderer import Renderer


class _PassPixel(NamedTuple):
    """What a pass has on its own image."""

    value: int
    attributes: int
    parts: list[Contribution]


def _pass_pixel(painter: Painter, visit: Visit, mixing: Mixing, asked: Point) -> _PassPixel:
    band = visit.band
    draw_pass = visit.draw_pass
    stack = PixelStack(painter, asked, 0)
    stack.add(visit, unblended=True)
    attributes = 0
    if isinstance(draw_pass, LayerPass):
        pixel = layer_pixel(painter, band, draw_pass, visit.point)
        attributes = int(marks_levels(band, draw_pass) and pixel is not None and pixel.has_priority)
    elif drawn := [part for part in stack.parts if part.fate == "shown" and part.alpha]:
        palettes = draw_pass.style.palettes, draw_pass.mixing.math_palette, mixing.shadow_palette
        row = entry_classes(band.latch.entries, *palettes)[drawn[-1].entry]
        colors = attribute_colors(painter.profile.palette_size, mixing.shadow_palette is not None)
        attributes = int(colors[row, drawn[-1].index]) & 255
    return _PassPixel(stack.value, attributes, stack.parts)


def _fate(step: MixStep, attributes: int, region: int) -> Fate:
    if step.main & region:
        return "light" if attributes & LIGHT_BITS >= HIGHLIGHTS else "shown"
    return "sub" if step.sub & region else "cut"


def _ordered_parts(pixels: list[_PassPixel], mixing: Mixing, region: int) -> list[Contribution]:
    """From back to front. Passes that are on neither screen come first."""
    fates: dict[int, Fate] = {
        step.source: _fate(step, pixels[step.source].attributes, region)
        for step in mixing.steps
        if step.level < 0 or step.level == pixels[step.source].attributes & LEVEL_BITS
    }
    left_out = [source for source in range(len(pixels)) if source not in fates]
    return [
        replace(part, fate=fates.get(source, "cut")) if part.fate == "shown" else part
        for source in [*left_out, *fates]
        for part in pixels[source].parts
    ]


def _describe(screens: mix.Screens, regions: mix.Array, style: MixStyle) -> list[str]:
    steps = []
    if regions.item() & style.black:
        steps.append("MATH turns it black")
    if mix.takes_math(screens, regions, style).item():
        verb = "subtracts" if style.subtract else "adds"
        operand = "the sub screen" if screens.on_sub.item() else "FIXED_COLOR"
        text = f"colour math {verb} {decode.hex_color(decode.rgba_of(screens.sub.item()))}, from {operand}"
        steps.append(f"{text}, and halves" if mix.is_halved(screens, regions, style).item() else text)
    if style.shadow and (light := mix.light_of(screens).item()) != mix.IN_LIGHT:
        steps.append("it is in shadow" if light == mix.IN_SHADOW else "it is highlighted")
    return steps


def mix_pixel(renderer: Renderer, stack: PixelStack, point: Point, asked: Point) -> list[str]:
    """Mix a point's passes onto a stack that holds the backdrop. Returns the later steps, in words."""
    painter = renderer.painter
    x, y = point
    band = painter.plan.band_on(y)
    mixing = band.composition.mixing
    assert mixing
    pixels = [_pass_pixel(painter, Visit(band, draw_pass, point), mixing, asked) for draw_pass in band.passes]
    settings = renderer.mixer.line_settings()[y : y + 1]
    regions = mix.regions_of(settings, np.array([x]))
    screens = mix.lay_steps(
        np.array([[stack.value]], np.uint32),
        np.array([pixel.value for pixel in pixels], np.uint32).reshape(-1, 1, 1),
        np.array([pixel.attributes for pixel in pixels], np.uint8).reshape(-1, 1, 1),
        np.array(mixing.steps, np.int32),
        regions,
        settings[:, 4:],
        mixing.style,
    )
    stack.value = mix.finish(screens, regions, curves_of(painter.profile), mixing.style).item()
    stack.parts += _ordered_parts(pixels, mixing, regions.item())
    return _describe(screens, regions, mixing.style)
