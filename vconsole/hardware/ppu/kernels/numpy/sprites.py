"""Sprite planes. Sprites are broken into fragments, one for each pixel, which land in drawing order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from vconsole.hardware.ppu.kernels.interface import (
    FAINTEST_PIXEL,
    OPAQUE_ALPHA,
    TILE_HIGH,
    TILE_LOW,
    Buffer,
    Image,
    Paint,
    PlaneStyle,
    PriorityBuffer,
)
from vconsole.hardware.ppu.kernels.numpy.fragments import Array, Rasterizer, Sheets, read_art
from vconsole.hardware.ppu.kernels.numpy.pixels import blend_pixels, scale_alpha
from vconsole.hardware.record.blend import BlendMode

LOSES_TO = np.array([TILE_HIGH, TILE_LOW] + [256] * 254)
"""By an entry's `priority`, the least value in the priority buffer that hides it."""


def _rounds(places: Array) -> Iterator[Array]:
    """Split fragments so that no round has a pixel twice, and each pixel's come in order."""
    keys = np.sort(places.astype(np.int64) << 32 | np.arange(len(places)))
    while len(keys):
        earliest = np.diff(keys >> 32, prepend=-1) != 0
        yield keys[earliest] & 0xFFFF_FFFF
        keys = keys[~earliest]


def _add_all(pixels: Image, places: Array, colors: Image, alphas: Array) -> None:
    """Sums that stop at 255 come out the same in any order, so added fragments need no rounds."""
    first = int(places.min())
    opacity = scale_alpha((colors >> 24).astype(np.int32), alphas)
    for channel in range(3):
        sums = np.bincount(places - first, scale_alpha(colors.view(np.uint8)[channel::4], opacity))
        levels = pixels.view(np.uint8)[channel::4][first : first + len(sums)]
        levels[:] = np.minimum(sums + levels, 255)


def _blit(pixels: Image, places: Array, colors: Image, alphas: Array, modes: Array) -> None:
    if not modes.any() and (alphas == 255).all() and (colors >= OPAQUE_ALPHA).all():
        pixels.put(places, colors)  # In order, so the last fragment on a pixel stays.
        return
    used = np.bincount(modes).nonzero()[0].tolist()
    if used == [BlendMode.ADD] and len(places) > len(pixels) // 8:
        _add_all(pixels, places, colors, alphas)
        return
    for fragments in _rounds(places):
        for mode in used:
            chosen = fragments if len(used) == 1 else fragments[modes[fragments] == mode]
            at = places[chosen]
            pixels[at] = blend_pixels(pixels[at], colors[chosen], alphas[chosen], mode)


def draw_sprites(
    image: Image,
    priorities: PriorityBuffer | None,
    first: int,
    end: int,
    paint: Paint,
    oam: Buffer,
    sheets: Sheets,
    placement: Buffer,
    clips: Buffer | None,
    style: PlaneStyle,
) -> None:
    """Draw one plane's entries on lines `first` to `end - 1`, the lowest index on top.

    `clips` is what `limit_sprites` gave for the same entries.
    """
    height, width = image.shape
    plane = Rasterizer(oam, placement, image.shape, first, end, style.number)
    entries = plane.entries
    pixels = image.reshape(-1)
    under = pixels if priorities is None else pixels.copy()
    palettes = style.first_palette + entries["palette"].astype(np.int32) % style.palettes
    opacities = scale_alpha(entries["alpha"], style.alpha).astype(np.uint8)
    for entry, x, y, values in plane.batches(
        partial(read_art, tiles=paint.tiles, sheets=sheets, tile_order=style.tile_order)
    ):
        if len(paint.palette_rows) == 1:
            rows = paint.palette_rows[0].take(palettes).take(entry)
        else:
            rows = paint.palette_rows[y, palettes.take(entry)]
        colors = paint.colors.take(rows << 8 | values.astype(np.uint8))
        if values.dtype != np.uint8:
            colors = np.where(values > 255, values, colors)
        shown = (colors >= FAINTEST_PIXEL) & (x >= style.left)
        if clips is not None:
            shown &= x < np.frombuffer(clips, np.int32).reshape(-1, height)[plane.indices[entry], y]
        places = y * width + x
        if not shown.all():
            entry, places, colors = entry[shown], places[shown], colors[shown]
        alphas = opacities.take(entry)
        modes = entries["blend"].take(entry)
        if priorities is not None:
            # A sprite that loses to the background puts it back, and so still masks the sprites below.
            loses = priorities.take(places) >= LOSES_TO.take(entries["priority"]).take(entry)
            last_loss = np.full(len(pixels), -1)
            last_loss.put(places[loses], entry[loses])
            pixels[places[loses]] = under[places[loses]]
            later = entry > last_loss.take(places)
            places, colors, alphas, modes = places[later], colors[later], alphas[later], modes[later]
        _blit(pixels, places, colors, alphas, modes)
