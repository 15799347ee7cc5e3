"""Draws passes on one pixel, and keeps what became of each layer and sprite on the way."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vconsole.debugger.explanation import Contribution
from vconsole.debugger.pixel_code import with_source
from vconsole.debugger.pixel_route import Point, Visit
from vconsole.debugger.pixel_sources import LayerPixel, layer_pixel, quad_point, sprite_pixel
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.kernels.interface import TILE_HIGH, TILE_LOW, TILE_NONE, UNIT_GAIN
from vconsole.hardware.ppu.kernels.numpy import fx as numpy_fx
from vconsole.hardware.ppu.kernels.numpy import pixels as numpy_pixels
from vconsole.hardware.ppu.kernels.numpy.sprites import LOSES_TO
from vconsole.hardware.ppu.mixer import marks_levels
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.record.blend import BlendMode, blend_mode


def _pixel_of(part: Contribution) -> int:
    return pack_pixel(part.color[:3], part.color[3])


def _blended(under: int, part: Contribution, alpha: int) -> int:
    below, above = np.array([[under], [_pixel_of(part)]], np.uint32)
    return int(numpy_pixels.blend_pixels(below, above, alpha, part.blend)[0])


def is_drawn(band: Band, draw_pass: LayerPass | PlanePass) -> bool:
    """A mixed band leaves out the passes that are on neither screen."""
    mixing = band.composition.mixing
    return mixing is None or any(band.passes[step.source] is draw_pass for step in mixing.steps)


def _is_behind(pixel: LayerPixel, priority: int) -> bool:
    return pixel.part.fate == "shown" and priority == TILE_HIGH and not pixel.has_priority


class PixelStack:
    """The pixel's `value` so far, and its `parts` from the back. `point` is the pixel asked about."""

    def __init__(self, painter: Painter, point: Point, value: int) -> None:
        self._painter = painter
        self._point = point
        self.value = value
        self.parts: list[Contribution] = []

    def add(self, visit: Visit, unblended: bool = False) -> None:
        """`unblended` leaves out the pass's own alpha and blend mode."""
        if isinstance(visit.draw_pass, LayerPass):
            self._add_layer(visit, visit.draw_pass, unblended)
        else:
            self._add_plane(visit, visit.draw_pass, unblended)

    def _keep(self, part: Contribution, visit: Visit) -> None:
        part = with_source(part, self._painter.plan.record.symbols.sources, visit.point)
        self.parts.append(part if visit.point == self._point else replace(part, moved_from=visit.point))

    def _priority_under(self, visit: Visit) -> int:
        """What the layers behind a pass have left in the priority buffer at its point."""
        priority = TILE_NONE
        own = visit.draw_pass
        has_levels = marks_levels(visit.band, own) if isinstance(own, LayerPass) else own.mixing.level_depths
        if has_levels or not visit.band.composition.uses_priority:
            return priority
        for layer in visit.band.passes:
            if (
                isinstance(layer, LayerPass)
                and layer.order < own.order
                and is_drawn(visit.band, layer)
                and not marks_levels(visit.band, layer)
            ):
                pixel = layer_pixel(self._painter, visit.band, layer, visit.point)
                if pixel and pixel.part.fate == "shown" and not _is_behind(pixel, priority):
                    level = TILE_HIGH if pixel.has_priority else TILE_LOW
                    priority = level if pixel.color_index else TILE_NONE
        return priority

    def _add_layer(self, visit: Visit, layer: LayerPass, unblended: bool) -> None:
        pixel = layer_pixel(self._painter, visit.band, layer, visit.point)
        if pixel is None:
            return
        part = pixel.part
        if _is_behind(pixel, self._priority_under(visit)):
            part = replace(part, fate="behind")
        elif part.fate == "shown":
            self.value = _pixel_of(part) if unblended else _blended(self.value, part, layer.alpha)
        self._keep(part, visit)

    def _add_plane(self, visit: Visit, plane: PlanePass, unblended: bool) -> None:
        numbers = _entries_at(visit, plane)
        if not numbers:
            return
        isolated = unblended or plane.blend != BlendMode.NORMAL
        priority = self._priority_under(visit)
        first_part = len(self.parts)
        value = under = 0 if isolated else self.value
        for number in reversed(numbers):
            part = self._sprite(visit, plane, number)
            if part is None:
                continue
            if part.fate == "shown" and priority >= LOSES_TO[visit.band.latch.entries["priority"][number]]:
                part = replace(part, fate="behind")
                value = under
                self.parts[first_part:] = [
                    replace(lower, fate="masked") if lower.fate == "shown" else lower
                    for lower in self.parts[first_part:]
                ]
            elif part.fate == "shown":
                alpha = int(numpy_pixels.scale_alpha(part.alpha, 255 if isolated else plane.alpha))
                value = _blended(value, part, alpha)
            self._keep(part, visit)
        if isolated and not unblended:
            scene, image = np.array([[[self.value]], [[value]]], np.uint32)
            numpy_fx.combine(scene, image, None, opacity_of(plane.alpha), blend_mode(plane.blend), UNIT_GAIN)
            value = int(scene[0, 0])
        self.value = value

    def _sprite(self, visit: Visit, plane: PlanePass, number: int) -> Contribution | None:
        """An entry's pixel, before priority. None if its quad does not reach the point."""
        x, y = visit.point
        moved = visit.moved_art.get(number)
        in_quad = moved or quad_point(self._painter, visit.band, plane, number, visit.point)
        if in_quad is None:
            return None
        part = sprite_pixel(self._painter, visit.band, plane, number, in_quad, y)
        clips = visit.band.sprites.clips
        if part.fate == "hole":
            return part
        if not moved and clips is not None and x >= clips[number, y]:
            return replace(part, fate="dropped")
        if x < plane.style.left:
            return replace(part, fate="cut")
        if number in visit.lenses:
            return replace(part, fate="lens")
        return replace(part, fate="hole") if number in visit.moved_art and not moved else part


def _entries_at(visit: Visit, plane: PlanePass) -> list[int]:
    """The plane's entries whose box holds the point, or whose effects bring a pixel to it."""
    x, y = visit.point
    left, top, right, bottom = visit.band.sprites.boxes.T
    in_box = (left <= x) & (x < right) & (top <= y) & (y < bottom)
    numbers = np.flatnonzero(in_box & (visit.band.latch.entries["plane"] == plane.style.number)).tolist()
    return sorted({*numbers, *(number for number, point in visit.moved_art.items() if point)})
