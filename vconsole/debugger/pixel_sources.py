"""What a tile layer or a sprite holds at a point of the screen, read by the NumPy kernels' own functions."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution
from vconsole.debugger.pixel_route import Point
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.kernels.interface import PLACEMENT
from vconsole.hardware.ppu.kernels.numpy.fragments import read_art, undo_warp
from vconsole.hardware.ppu.kernels.numpy.placement import place
from vconsole.hardware.ppu.kernels.numpy.tiles import sample_tiles
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.profiles.map_formats import CELL_PALETTE_SHIFT, CELL_TILE
from vconsole.hardware.record.blend import blend_mode
from vconsole.hardware.record.sprite_art import art_point, tile_at


class LayerPixel(NamedTuple):
    """A layer's pixel, whose fate is "shown" or "hole" so far."""

    part: Contribution
    has_priority: bool
    color_index: int


def layer_pixel(painter: Painter, band: Band, layer: LayerPass, point: Point) -> LayerPixel | None:
    """None if the point lies outside the layer's columns."""
    x, y = point
    if not layer.left <= x < layer.right:
        return None
    profile = painter.profile
    source = layer.source
    paint = painter.layer_paint(band, layer)
    samples = sample_tiles(
        (profile.height, profile.width),
        range(y, y + 1),
        range(x, x + 1),
        paint,
        painter.cells(band, layer),
        painter.placement(band, layer),
        layer.style,
        painter.column_scrolls(layer),
    )
    map_x, map_y, word, index, color, shown, has_priority = (int(np.ravel(values)[0]) for values in samples)
    cell = map_x // source.cell_side, map_y // source.cell_side + source.top % source.shape[0]
    palette = word >> CELL_PALETTE_SHIFT & 255
    if palette >= paint.palette_rows.shape[1]:
        palette = 0
    # Tiles of another depth read palette RAM in runs of their own length.
    palette, slot = divmod((palette << layer.tile_format.bits) + index, profile.palette_size)
    part = Contribution(
        "layer",
        "shown" if shown else "hole",
        decode.rgba_of(color),
        layer.name,
        decode.layer_key(painter.plan.record, layer.name, y),
        cell=cell,
        cell_address=decode.cell_addresses(profile, source, *cell)[0],
        tile=word & CELL_TILE,
        tile_address=(word & CELL_TILE) * layer.tile_format.size,
        index=index,
        palette=palette,
        slot=slot,
        alpha=layer.alpha,
        blend=blend_mode(layer.blend),
    )
    return LayerPixel(part, bool(has_priority), index)


def quad_point(painter: Painter, band: Band, plane: PlanePass, number: int, point: Point) -> Point | None:
    """The pixel of an entry's quad at a point of its box. None where a transformed quad does not reach."""
    entries = band.latch.entries[number : number + 1]
    placement = np.frombuffer(painter.placement(band, plane), PLACEMENT)
    boxes, warps = place(entries, placement, painter.profile.width, painter.profile.height)
    x, y = point
    if not warps:
        return x - int(boxes[0, 0]), y - int(boxes[0, 1])
    u, v, _ = undo_warp(entries[0], warps[0], np.array([x]), np.array([y]))
    return (int(u[0]), int(v[0])) if len(u) else None


def sprite_pixel(
    painter: Painter, band: Band, plane: PlanePass, number: int, in_quad: Point, line: int
) -> Contribution:
    """A pixel of an entry's quad in a line's colours. Its fate is "shown" or "hole" so far."""
    record = painter.plan.record
    profile = record.profile
    entry = band.latch.entries[number]
    paint = painter.paint(band)
    u, v = np.array(in_quad)[:, None]
    values, solid = read_art(entry, u, v, paint.tiles, band.latch.sheets, plane.style.tile_order)
    index = int(values[0])
    palette = plane.style.palette_of(int(entry["palette"]))
    color = decode.rgba_of(paint.palette_on(line, palette)[index])
    part = Contribution(
        "sprite",
        "shown" if solid[0] and color[3] else "hole",
        color,
        plane.name,
        decode.layer_key(record, plane.name, line),
        decode.sprite_key(record, number),
        number,
        index=index,
        palette=palette,
        slot=index,
        alpha=int(entry["alpha"]),
        blend=blend_mode(int(entry["blend"])),
        plane_alpha=plane.alpha,
        plane_blend=blend_mode(plane.blend),
    )
    art_x, art_y = art_point(entry, *in_quad)
    source = int(entry["source"])
    if not source:
        tile = int(tile_at(entry, art_x, art_y, plane.style.tile_order, len(paint.tiles)))
        return replace(part, tile=tile, tile_address=tile * profile.tile_formats[0].size)
    sheet = band.latch.sheet(source)
    row, column = divmod(int(entry["tile"]), sheet.width // 8) if sheet else (0, 0)
    return replace(part, sheet=source, sheet_point=(column * 8 + art_x, row * 8 + art_y))
