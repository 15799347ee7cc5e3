"""Sprite planes. Sprites are broken into fragments, one for each pixel, which land in drawing order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .interface import (
    COVER_HIGH,
    COVER_LOW,
    DIRECT_COLOR,
    ENTRY,
    PLACEMENT,
    TIE_BIAS,
    TILE_ORDERS,
    Buffer,
    Cover,
    Image,
    Paint,
    PlaneStyle,
    Sheet,
)
from .numpy_pixels import blend_pixels, scale_alpha
from .numpy_placement import Warp, place

Array = NDArray[Any]
Sheets = tuple[Sheet | None, ...]

_SMALL_AREA = 64 * 64
_BATCH_AREA = 1 << 17
_LOOK = ("source", "tile", "width", "height", "flip_x", "flip_y", "turn")
_LOSES_TO = np.array([COVER_HIGH, COVER_LOW] + [256] * 254)


class Fragments(NamedTuple):
    """Pixels of sprites: the entry, the place on the screen, and a colour index or a whole colour."""

    entry: Array
    x: Array
    y: Array
    value: Array


def read_art(
    entry: np.void, u: Array, v: Array, tiles: Array, sheets: Sheets, tile_order: int
) -> tuple[Array, Array]:
    """The art at whole points of an entry's quad, and where it is no hole. Direct colours exceed 255."""
    source, tile, width, height, flip_x, flip_y, turn = (int(entry[name]) for name in _LOOK)
    width, height, turn = width & ~7, height & ~7, turn & 3
    x = width - 1 - u if bool(flip_x) != (turn in (1, 2)) else u
    y = height - 1 - v if bool(flip_y) != (turn >= 2) else v
    if turn & 1:
        x, y, width, height = y, x, height, width
    if source == 0 and len(tiles):
        steps = {"rows": (1, width // 8), "columns": (height // 8, 1), "grid": (1, 16)}[
            TILE_ORDERS[tile_order]
        ]
        numbers = tile + (x >> 3) * steps[0] + (y >> 3) * steps[1]
        values = tiles.take(numbers * 64 + (y & 7) * 8 + (x & 7), mode="clip")
        return values, (numbers < len(tiles)) & (values != 0)
    sheet = sheets[source] if 0 < source < len(sheets) else None
    if sheet is None:
        return np.zeros(u.shape, np.uint8), np.zeros(u.shape, bool)
    row, column = divmod(tile, sheet.width // 8)
    x, y = x + column * 8, y + row * 8
    values = sheet.array.take(y * sheet.width + x, mode="clip")
    solid = values >= 1 << 24 if sheet.hole == DIRECT_COLOR else values.astype(np.int16) != sheet.hole
    return values, solid & (x < sheet.width) & (y < sheet.height)


def undo_warp(entry: np.void, warp: Warp, x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The quad pixel under each screen pixel, and whether there is one."""
    inverse, own = warp.inverse, entry["transform"].tolist()
    with np.errstate(all="ignore"):
        u, v, w = (
            inverse[row] * (x + 0.5) + (inverse[row + 1] * (y + 0.5) + inverse[row + 2]) for row in (0, 3, 6)
        )
        inside = np.ones(u.shape, bool)
        if not warp.affine:
            u, v, (pivot_x, pivot_y) = u / w, v / w, entry["pivot"].tolist()
            # Two negative k, the sprite's and the plane's, would pass the test of w alone.
            inside = (w > 0) & (own[6] * (u - pivot_x) + own[7] * (v - pivot_y) + own[8] > 0)
        u, v = u + TIE_BIAS, v + TIE_BIAS
        inside &= (u >= 0) & (u < int(entry["width"]) & ~7) & (v >= 0) & (v < int(entry["height"]) & ~7)
    return u[inside].astype(np.int64), v[inside].astype(np.int64), inside


class _Plane:
    """One call's sprites, in drawing order."""

    def __init__(
        self, oam: Buffer, placement: Buffer, shape: tuple[int, ...], first: int, last: int, number: int
    ) -> None:
        entries = np.frombuffer(oam, ENTRY)
        self.indices = np.flatnonzero(entries["plane"] == number)[::-1]
        self.entries = entries.take(self.indices)
        planes = np.broadcast_to(np.frombuffer(placement, PLACEMENT), len(self.entries))
        self.boxes, self.warps = place(self.entries, planes, shape[1], shape[0])
        self.limits = (0, first), (shape[1], last)
        self.seen = np.clip(self.boxes.reshape(-1, 2, 2), *self.limits).reshape(-1, 4)

    def batches(self, tiles: Array, sheets: Sheets, order: int) -> Iterator[Fragments]:
        """All the fragments, in drawing order, in batches of bounded size."""
        visible = np.flatnonzero((self.seen[:, :2] < self.seen[:, 2:]).all(axis=1))
        areas = (self.boxes[visible, 2:].astype(np.int64) - self.boxes[visible, :2]).prod(axis=1)
        alone = (areas > _SMALL_AREA) | np.isin(visible, list(self.warps))
        batch = np.minimum(areas, _SMALL_AREA).cumsum() // _BATCH_AREA
        cuts = np.flatnonzero(alone[1:] | alone[:-1] | (batch[1:] != batch[:-1])) + 1
        for start, stop in pairwise([0, *cuts.tolist(), len(visible)] if len(visible) else []):
            if alone[start]:
                yield self._one(int(visible[start]), tiles, sheets, order)
            else:
                yield self._many(visible[start:stop], tiles, sheets, order)

    def _one(self, index: int, tiles: Array, sheets: Sheets, order: int) -> Fragments:
        entry, (left, top, right, bottom) = self.entries[index], self.seen[index].tolist()
        y, x = np.divmod(np.arange((bottom - top) * (right - left)), right - left)
        x, y = x + left, y + top
        if index in self.warps:
            u, v, inside = undo_warp(entry, self.warps[index], x, y)
            x, y = x[inside], y[inside]
        else:
            u, v = x - self.boxes[index, 0], y - self.boxes[index, 1]
        values, solid = read_art(entry, u, v, tiles, sheets, order)
        return Fragments(np.full(np.count_nonzero(solid), index), x[solid], y[solid], values[solid])

    def _many(self, chosen: Array, tiles: Array, sheets: Sheets, order: int) -> Fragments:
        """Small untransformed sprites. The art of those that look alike is read once."""
        looks: dict[tuple[int, ...], int] = {}
        fields = zip(*(self.entries[name][chosen].tolist() for name in _LOOK), strict=True)
        look_of = np.array([looks.setdefault(look, len(looks)) for look in fields])
        arts = []
        for index in chosen[np.unique(look_of, return_index=True)[1]]:
            width, height = self.boxes[index, 2:] - self.boxes[index, :2]
            v, u = np.divmod(np.arange(width * height), width)
            values, solid = read_art(self.entries[index], u, v, tiles, sheets, order)
            arts.append((u[solid], v[solid], values[solid]))
        lengths = np.array([len(art[0]) for art in arts])
        counts = lengths[look_of]
        picks = np.arange(counts.sum()) + np.repeat(lengths.cumsum()[look_of] - counts.cumsum(), counts)
        u, v, values = (np.concatenate(column).take(picks) for column in zip(*arts, strict=True))
        x, y = u + np.repeat(self.boxes[chosen, 0], counts), v + np.repeat(self.boxes[chosen, 1], counts)
        (left, top), (right, bottom) = self.limits
        inside = (x >= left) & (x < right) & (y >= top) & (y < bottom)
        return Fragments(np.repeat(chosen, counts)[inside], x[inside], y[inside], values[inside])


def _rounds(places: Array) -> Iterator[Array]:
    """Split fragments so that no round has a pixel twice, and each pixel's come in order."""
    order = np.argsort(places, kind="stable")
    while len(order):
        earliest = np.diff(places[order], prepend=-1) != 0
        yield order[earliest]
        order = order[~earliest]


def _land(pixels: Image, places: Array, colors: Image, alphas: Array, modes: Array) -> None:
    if not modes.any() and (alphas == 255).all() and (colors >= 255 << 24).all():
        pixels.put(places, colors)  # In order, so the last fragment on a pixel stays.
        return
    used = np.flatnonzero(np.bincount(modes)).tolist()
    for fragments in _rounds(places):
        for mode in used:
            chosen = fragments if len(used) == 1 else fragments[modes[fragments] == mode]
            at = places[chosen]
            pixels[at] = blend_pixels(pixels[at], colors[chosen], alphas[chosen], mode)


def draw_sprites(
    image: Image,
    cover: Cover | None,
    first: int,
    last: int,
    paint: Paint,
    oam: Buffer,
    sheets: Sheets,
    placement: Buffer,
    clips: Buffer | None,
    style: PlaneStyle,
) -> None:
    """Draw one plane's entries on lines `first` to `last - 1`, the lowest index on top.

    `clips` is what `limit_sprites` gave for the same entries.
    """
    height, width = image.shape
    plane = _Plane(oam, placement, image.shape, first, last, style.number)
    entries, pixels = plane.entries, image.reshape(-1)
    under = pixels if cover is None else pixels.copy()
    palettes = style.first_palette + entries["palette"].astype(np.int32) % style.palettes
    opacities = scale_alpha(entries["alpha"], style.alpha)
    for entry, x, y, values in plane.batches(paint.tiles, sheets, style.tile_order):
        if len(paint.rows) == 1:
            rows = paint.rows[0].take(palettes).take(entry)
        else:
            rows = paint.rows[y, palettes.take(entry)]
        colors = paint.colors.take(rows << 8 | values.astype(np.uint8))
        if values.dtype != np.uint8:
            colors = np.where(values > 255, values, colors)
        shown = colors >= 1 << 24
        if clips is not None:
            shown &= x < np.frombuffer(clips, np.int32).reshape(-1, height)[plane.indices[entry], y]
        places = y * width + x
        if not shown.all():
            entry, places, colors = entry[shown], places[shown], colors[shown]
        alphas, modes = opacities.take(entry), entries["blend"].take(entry)
        if cover is not None:
            # A sprite that loses to the background puts it back, and so still masks the sprites below.
            loses = cover.take(places) >= _LOSES_TO.take(entries["priority"]).take(entry)
            last_loss = np.full(len(pixels), -1)
            last_loss.put(places[loses], entry[loses])
            pixels[places[loses]] = under[places[loses]]
            later = entry > last_loss.take(places)
            places, colors, alphas, modes = places[later], colors[later], alphas[later], modes[later]
        _land(pixels, places, colors, alphas, modes)
