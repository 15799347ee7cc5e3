"""Explains one pixel from a frame's plan."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Explanation, Fate
from vconsole.debugger.pixel_effects import effects_on, trial_of
from vconsole.debugger.pixel_mixing import mix_pixel
from vconsole.debugger.pixel_route import PixelRoute, Point, route_of
from vconsole.debugger.pixel_stack import PixelStack
from vconsole.hardware import Console, FrameRecord
from vconsole.hardware.ppu.kernels.numpy import pixels as numpy_pixels
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.renderer import shared_renderer
from vconsole.hardware.profiles.colors import Rgb
from vconsole.hardware.register_map.features import TINT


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
    stack = _backdrop(renderer.painter, route, (x, y))
    processing = []
    if route.start and plan.band_on(route.start[1]).composition.mixing:
        processing = mix_pixel(renderer, stack, route.start, (x, y))
    for visit in route.visits:
        stack.add(visit)
    brightness = int(record.register("BRIGHTNESS", y))
    recomputed = _on_screen(stack.value, brightness)
    if tints := [field.name for field in TINT if field.read(band.composition.tint)]:
        processing.append(f"TINT has changed every colour: {', '.join(tints)}")
    if not band.composition.border <= x < record.profile.width - band.composition.border:
        processing.append("BORDER makes it black")
        recomputed = (0, 0, 0)
    moved = route.moved or any(visit.moved_art for visit in route.visits)
    trial = trial_of(record, (x, y), hidden) if try_effects and (moved or color != recomputed) else None
    effects = effects_on(record, band, (x, y), color, trial)
    parts = _settled(stack.parts)
    return Explanation(x, y, record.frame, color, recomputed, parts, effects, brightness, tuple(processing))


def _backdrop(painter: Painter, route: PixelRoute, point: Point) -> PixelStack:
    raw = int(painter.plan.record.register("BACKDROP", route.backdrop_line))
    tint = painter.plan.band_on(route.backdrop_line).composition.tint
    stack = PixelStack(painter, point, painter.pixel_of(raw, tint))
    stack.parts.append(Contribution("backdrop", "shown", decode.rgba_of(stack.value)))
    return stack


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
