"""Composes one pixel from a frame's plan, and keeps what became of each layer and sprite on the way."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Explanation, Fate
from vconsole.debugger.pixel_code import with_source
from vconsole.debugger.pixel_effects import effects_on, trial_of
from vconsole.debugger.pixel_route import PixelRoute, Point, Visit, route_of
from vconsole.debugger.pixel_sources import LayerPixel, layer_pixel, quad_point, sprite_pixel
from vconsole.hardware import Console, FrameRecord
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.kernels.interface import TILE_HIGH, TILE_LOW, TILE_NONE, UNIT_GAIN
from vconsole.hardware.ppu.kernels.numpy import fx as numpy_fx
from vconsole.hardware.ppu.kernels.numpy import pixels as numpy_pixels
from vconsole.hardware.ppu.kernels.numpy.sprites import LOSES_TO
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.ppu.renderer import shared_renderer
from vconsole.hardware.profiles.colors import Rgb, pack_pixel
from vconsole.hardware.record.blend import BlendMode, blend_mode


def explain(source: Console | FrameRecord, x: int, y: int, *, hidden: Iterable[str] = ()) -> Explanation:
    """Why a pixel of a console's last frame, or of a record, has its colour. It changes no state."""
    record = source.record if isinstance(source, Console) else source
    if not isinstance(record, FrameRecord):
        raise TypeError(f"explain takes a Console or its `record`, not {type(source).__name__}")
    x, y = operator.index(x), operator.index(y)
    profile = record.profile
    if not (0 <= x < profile.width and 0 <= y < profile.height):
        raise ValueError(
            f"the {profile.label} screen has x 0..{profile.width - 1} and y 0..{profile.height - 1}, "
            f"so no pixel ({x}, {y})"
        )
    names = frozenset([hidden] if isinstance(hidden, str) else hidden)
    red, green, blue = shared_renderer(profile).render(record, names)[y, x].tolist()
    return trace(record, x, y, (red, green, blue), names, try_effects=True)


def trace(
    record: FrameRecord, x: int, y: int, color: Rgb, hidden: frozenset[str], *, try_effects: bool
) -> Explanation:
    """`try_effects` draws the frame again without each effect, to see which of them matter."""
    renderer = shared_renderer(record.profile)
    plan = renderer.planner.plan(record, hidden)
    band = plan.band_on(y)
    if not band.composition.display_on:
        return Explanation(x, y, record.frame, color, (0, 0, 0), ())
    renderer.painter.load(plan)
    route = route_of(renderer, (x, y))
    pixel = _Pixel(renderer.painter, route, (x, y))
    brightness = int(record.register("BRIGHTNESS", y))
    recomputed = _on_screen(pixel.value, brightness)
    moved = route.moved or any(visit.moved_art for visit in route.visits)
    trial = trial_of(record, (x, y), hidden) if try_effects and (moved or color != recomputed) else None
    effects = effects_on(record, band, (x, y), color, trial)
    return Explanation(x, y, record.frame, color, recomputed, _settled(pixel.parts), effects, brightness)


def _on_screen(pixel: int, brightness: int) -> Rgb:
    screen = np.empty((1, 1, 3), np.uint8)
    numpy_pixels.to_screen(np.array([[pixel]], np.uint32), screen, 0, 1, brightness)
    red, green, blue = screen[0, 0].tolist()
    return red, green, blue


def _settled(back_to_front: list[Contribution]) -> tuple[Contribution, ...]:
    """Of those that were drawn, the first is shown, and the rest show through until one is opaque."""
    fate: Fate = "shown"
    parts = []
    for part in reversed(back_to_front):
        if part.fate != "shown":
            parts.append(part)
        elif not (part.alpha and part.plane_alpha):
            parts.append(replace(part, fate="hole"))
        else:
            parts.append(replace(part, fate=fate))
            fate = "blended" if part.mixing and fate != "covered" else "covered"
    return tuple(parts)


def _blended(under: int, part: Contribution, alpha: int) -> int:
    below, above = np.array([[under], [pack_pixel(part.color[:3], part.color[3])]], np.uint32)
    return int(numpy_pixels.blend_pixels(below, above, alpha, part.blend)[0])


def _is_behind(pixel: LayerPixel, priority: int) -> bool:
    return pixel.part.fate == "shown" and priority == TILE_HIGH and not pixel.has_priority


class _Pixel:
    """One pixel, as the passes of its route are drawn on it from the back."""

    def __init__(self, painter: Painter, route: PixelRoute, point: Point) -> None:
        self._painter = painter
        self._point = point
        backdrop = int(painter.plan.record.register("BACKDROP", route.backdrop_line))
        self.value = pack_pixel(painter.profile.color.decode(backdrop))
        self.parts = [Contribution("backdrop", "shown", decode.rgba_of(self.value))]
        for visit in route.visits:
            if isinstance(visit.draw_pass, LayerPass):
                self._add_layer(visit, visit.draw_pass)
            else:
                self._add_plane(visit, visit.draw_pass)

    def _keep(self, part: Contribution, visit: Visit) -> None:
        part = with_source(part, self._painter.plan.record.symbols.sources, visit.point)
        self.parts.append(part if visit.point == self._point else replace(part, moved_from=visit.point))

    def _priority_under(self, visit: Visit) -> int:
        """What the layers behind a pass have left in the priority buffer at its point."""
        priority = TILE_NONE
        if not visit.band.composition.uses_priority:
            return priority
        for layer in visit.band.passes:
            if isinstance(layer, LayerPass) and layer.order < visit.draw_pass.order:
                pixel = layer_pixel(self._painter, visit.band, layer, visit.point)
                if pixel and pixel.part.fate == "shown" and not _is_behind(pixel, priority):
                    level = TILE_HIGH if pixel.has_priority else TILE_LOW
                    priority = level if pixel.color_index else TILE_NONE
        return priority

    def _add_layer(self, visit: Visit, layer: LayerPass) -> None:
        pixel = layer_pixel(self._painter, visit.band, layer, visit.point)
        if pixel is None:
            return
        part = pixel.part
        if _is_behind(pixel, self._priority_under(visit)):
            part = replace(part, fate="behind")
        elif part.fate == "shown":
            self.value = _blended(self.value, part, layer.alpha)
        self._keep(part, visit)

    def _add_plane(self, visit: Visit, plane: PlanePass) -> None:
        numbers = _entries_at(visit, plane)
        if not numbers:
            return
        isolated = plane.blend != BlendMode.NORMAL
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
        if isolated:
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
