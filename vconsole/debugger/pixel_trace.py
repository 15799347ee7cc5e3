"""Follows one pixel through a record, by the PPU's own rules but apart from its kernels' loops."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Explanation, Fate
from vconsole.debugger.pixel_effects import effects_at
from vconsole.hardware import Console, FrameRecord
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.kernels.interface import (
    PLACEMENT,
    TILE_HIGH,
    TILE_LOW,
    TILE_NONE,
    LayerStyle,
    PlaneStyle,
)
from vconsole.hardware.ppu.kernels.numpy import fx as numpy_fx
from vconsole.hardware.ppu.kernels.numpy import pixels as numpy_pixels
from vconsole.hardware.ppu.kernels.numpy.fragments import read_art, undo_warp
from vconsole.hardware.ppu.kernels.numpy.placement import place
from vconsole.hardware.ppu.kernels.numpy.tiles import sample_tiles
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.plan import Unit
from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.profiles.colors import Rgb, pack_pixel
from vconsole.hardware.profiles.map_formats import CELL_PALETTE_SHIFT, CELL_PRIORITY, CELL_TILE

renderer_for = cache(Renderer)
"""The debugger's own renderers, so that its wandering does not disturb a console's decoded memories."""

_LOSES_TO = {0: TILE_HIGH, 1: TILE_LOW}


def explain(source: Console | FrameRecord, x: int, y: int, *, hidden: Iterable[str] = ()) -> Explanation:
    """Why a pixel of a console's last frame, or of a record, has its colour. It changes no state."""
    record = source.record if isinstance(source, Console) else source
    if not isinstance(record, FrameRecord):
        raise TypeError(f"explain takes a Console or its `record`, not {type(source).__name__}")
    x, y, profile = operator.index(x), operator.index(y), record.profile
    if not (0 <= x < profile.width and 0 <= y < profile.height):
        raise ValueError(
            f"the {profile.label} screen has x 0..{profile.width - 1} and y 0..{profile.height - 1}, "
            f"so no pixel ({x}, {y})"
        )
    units = frozenset([hidden] if isinstance(hidden, str) else hidden)
    red, green, blue = renderer_for(profile).render(record, units)[y, x].tolist()
    return trace(record, x, y, (red, green, blue), units, try_effects=True)


def trace(
    record: FrameRecord, x: int, y: int, color: Rgb, hidden: frozenset[str], *, try_effects: bool
) -> Explanation:
    """`try_effects` draws the frame again without each effect, to see which of them matter."""
    painter = Painter(renderer_for(record.profile), record, hidden)
    pixel = _Pixel(painter, x, y)
    if not pixel.band.plan.display_on:
        return Explanation(x, y, record.frame, color, (0, 0, 0), ())
    for unit in pixel.band.plan.units:
        (pixel.add_layer if unit.source else pixel.add_plane)(unit)
    brightness, screen = int(record.register("BRIGHTNESS", y)), np.empty((1, 1, 3), np.uint8)
    numpy_pixels.to_screen(np.array([[pixel.value]], np.uint32), screen, 0, 1, brightness)
    red, green, blue = screen[0, 0].tolist()
    recomputed = red, green, blue
    effects = effects_at(painter, pixel.band, x, y, color, color != recomputed, hidden, try_effects)
    return Explanation(x, y, record.frame, color, recomputed, _settled(pixel.parts), effects, brightness)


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


def _blended(under: int, color: int, alpha: int, mode: int) -> int:
    below, above = np.array([[under], [color]], np.uint32)
    return int(numpy_pixels.blend_pixels(below, above, alpha, mode)[0])


class _Pixel:
    """One pixel, as the units of its line land on it from the back."""

    def __init__(self, painter: Painter, x: int, y: int) -> None:
        self.painter, self.record, self.profile = painter, painter.record, painter.profile
        self.x, self.y = x, y
        self.band = next(band for band in painter.bands if y < band.last)
        self.value = pack_pixel(self.profile.color.decode(int(self.record.register("BACKDROP", y))))
        self.cover = TILE_NONE
        self.parts = [Contribution("backdrop", "shown", decode.rgba_of(self.value))]

    def add_layer(self, unit: Unit) -> None:
        painter, band, profile, source = self.painter, self.band, self.profile, unit.source
        assert source and unit.tile_format and isinstance(unit.style, LayerStyle)
        left, right = painter.columns(band, unit)
        if not left <= self.x < right:
            return
        paint = painter.paint(band, unit.tile_format)
        samples = sample_tiles(
            (profile.height, profile.width),
            range(self.y, self.y + 1),
            range(self.x, self.x + 1),
            paint,
            painter.renderer.vram.cells(source)[0],
            painter.placement(band, unit),
            unit.style,
        )
        map_x, map_y, word, index, color, shown = (int(np.ravel(values)[0]) for values in samples[:6])
        high = bool(word & CELL_PRIORITY)
        fate: Fate = "hole" if not shown else "behind" if self.cover == TILE_HIGH and not high else "shown"
        if fate == "shown":
            self.value = _blended(self.value, color, unit.alpha, unit.blend)
            if band.plan.priority:
                self.cover = TILE_NONE if not index else TILE_HIGH if high else TILE_LOW
        side = 16 if source.big_cells else 8
        cell = map_x // side, map_y // side + source.top % source.shape[0]
        # Tiles of another depth read palette RAM in runs of their own length.
        palette = word >> CELL_PALETTE_SHIFT & 255
        palette *= palette < paint.rows.shape[1]
        palette, slot = divmod((palette << unit.tile_format.bits) + index, profile.palette_size)
        self.parts.append(
            Contribution(
                "layer",
                fate,
                decode.rgba_of(color),
                unit.name,
                decode.layer_key(self.record, unit.name, self.y),
                cell=cell,
                cell_address=decode.cell_addresses(profile, source, *cell)[0],
                tile=word & CELL_TILE,
                tile_address=(word & CELL_TILE) * unit.tile_format.size,
                index=index,
                palette=palette,
                slot=slot,
                alpha=unit.alpha,
                blend=decode.blend_of(unit.blend),
            )
        )

    def add_plane(self, unit: Unit) -> None:
        assert isinstance(unit.style, PlaneStyle)
        entries, clips = self.band.latch.entries, self.painter.clips(self.band)
        left, top, right, bottom = self.painter.boxes(self.band).T
        here = (left <= self.x) & (self.x < right) & (top <= self.y) & (self.y < bottom)
        isolated, first = unit.blend != 0, len(self.parts)
        value = under = 0 if isolated else self.value
        for number in np.flatnonzero(here & (entries["plane"] == unit.style.number))[::-1].tolist():
            if (part := self._sprite(unit, number)) is None:
                continue
            if part.fate == "hole":
                pass
            elif clips is not None and self.x >= clips[number, self.y]:
                part = replace(part, fate="dropped")
            elif self.cover >= _LOSES_TO.get(int(entries["priority"][number]), 256):
                part, value = replace(part, fate="behind"), under
                self.parts[first:] = [
                    replace(lower, fate="masked") if lower.fate == "shown" else lower
                    for lower in self.parts[first:]
                ]
            else:
                alpha = int(numpy_pixels.scale_alpha(part.alpha, 255 if isolated else unit.alpha))
                value = _blended(value, pack_pixel(part.color[:3], part.color[3]), alpha, part.blend)
            self.parts.append(part)
        if isolated:
            scene, plane = np.array([[[self.value]], [[value]]], np.uint32)
            mode = int(decode.blend_of(unit.blend))
            numpy_fx.combine(scene, plane, None, opacity_of(unit.alpha), mode, numpy_fx.UNIT_GAIN)
            value = int(scene[0, 0])
        self.value = value

    def _sprite(self, unit: Unit, number: int) -> Contribution | None:
        """None if the pixel is inside the entry's box but outside its transformed quad."""
        painter, profile, latch = self.painter, self.profile, self.band.latch
        assert isinstance(unit.style, PlaneStyle)
        entry, plane = latch.entries[number], np.frombuffer(painter.placement(self.band, unit), PLACEMENT)
        boxes, warps = place(latch.entries[number : number + 1], plane, profile.width, profile.height)
        x, y = np.array([self.x]), np.array([self.y])
        u, v = undo_warp(entry, warps[0], x, y)[:2] if warps else (x - boxes[0, 0], y - boxes[0, 1])
        if not len(u):
            return None
        paint = painter.paint(self.band)
        values, solid = read_art(entry, u, v, paint.tiles, latch.sheets, unit.style.tile_order)
        index, palette = int(values[0]), decode.sprite_palette(profile, entry)
        color = decode.rgba_of(paint.colors[paint.rows[self.y % len(paint.rows), palette], index])
        part = Contribution(
            "sprite",
            "shown" if solid[0] and color[3] else "hole",
            color,
            unit.name,
            decode.layer_key(self.record, unit.name, self.y),
            decode.sprite_key(self.record, number),
            number,
            index=index,
            palette=palette,
            slot=index,
            alpha=int(entry["alpha"]),
            blend=decode.blend_of(int(entry["blend"])),
            plane_alpha=unit.alpha,
            plane_blend=decode.blend_of(unit.blend),
        )
        art_x, art_y = decode.art_point(entry, int(u[0]), int(v[0]))
        if not (source := int(entry["source"])):
            tile = decode.sprite_tile(profile, entry, art_x, art_y)
            return replace(part, tile=tile, tile_address=tile * profile.tile_formats[0].size)
        sheet = latch.sheets[source] if source < len(latch.sheets) else None
        row, column = divmod(int(entry["tile"]), sheet.width // 8) if sheet else (0, 0)
        return replace(part, sheet=source, sheet_point=(column * 8 + art_x, row * 8 + art_y))
