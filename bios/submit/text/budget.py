"""Find out what a frame's layers leave free: lines, palettes and sprites."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bios.geometry.transform import IDENTITY
from bios.scene.batch import SpriteBatch
from bios.scene.layers import SpriteLayer, TileCell, TileLayer
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.submit.line_sets import bands_of, line_mask

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile


# A strip of scenery this thin beside a bar looks like a fault, so the bar takes it in.
SLIVER_LINES = 8


def spanned(lines: int, busy: int, height: int) -> int:
    """Join bands wherever no busy line lies between them: each band costs rows of the hardware's map."""
    for (_, last), (first, _) in pairwise(bands_of(lines)):
        gap = line_mask(last + 1, first - 1, height)
        if not gap & busy:
            lines |= gap
    return lines


def fewer_bands(lines: int, scenery: Sequence[int], profile: Profile) -> int:
    """Join the closest bars until they and the scenery between them surely fit in one hardware map."""
    block = profile.map_format.palette_block
    # A band that starts and ends inside cells takes up to two more rows of them than its height needs.
    most = (profile.map_sizes[0][1] // block - math.ceil(profile.height / 8 / block)) // 2
    gaps = sorted((first - last - 1, last + 1) for (_, last), (first, _) in pairwise(bands_of(lines)))
    for length, first in gaps:
        count = len(bands_of(lines)) + sum(len(bands_of(mask & ~lines)) for mask in scenery)
        if length > SLIVER_LINES and count <= most:
            break
        lines |= line_mask(first, first + length - 1, profile.height)
    return lines


class TilePalettes:
    """The palettes that tile layers can show. A map or tileset is searched once while it stays in use."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, dict[Palette | None, None]]] = {}

    def of(self, layers: Iterable[TileLayer]) -> dict[Palette, None]:
        known, self._known = self._known, {}
        palettes: dict[Palette, None] = {}
        for layer in layers:
            source = layer.tiles if layer.tileset is None else layer.tileset
            entry = self._known[id(source)] = known.get(id(source)) or (source, _cell_palettes(layer))
            for palette in entry[1]:
                if isinstance(shown := layer.palette if palette is None else palette, Palette):
                    palettes[shown] = None
        return palettes


def _cell_palettes(layer: TileLayer) -> dict[Palette | None, None]:
    cells: Iterable[Any]
    if layer.tileset is not None:
        cells = layer.tileset.values() if isinstance(layer.tileset, Mapping) else layer.tileset
    elif isinstance(layer.tiles, np.ndarray) and layer.tiles.dtype != object:
        cells = [0]
    else:
        cells = (cell for row in layer.tiles if isinstance(row, Iterable) for cell in row)
    return dict.fromkeys(
        cell.palette if isinstance(cell, TileCell) else None for cell in cells if cell is not None
    )


def sprite_palettes(layers: Iterable[SpriteLayer]) -> dict[Palette, None]:
    """The palettes of all sprites and batches, in a repeatable order."""
    return {sprite.palette: None for sprite, _ in _drawn(layers) if isinstance(sprite.palette, Palette)}


def _drawn(layers: Iterable[SpriteLayer]) -> list[tuple[Sprite | SpriteBatch, SpriteLayer]]:
    # Whatever is not a list of sprites is left for `submit` to explain.
    return [
        (sprite, layer)
        for layer in layers
        if isinstance(layer.sprites, Sequence)
        for sprite in layer.sprites
        if isinstance(sprite, (Sprite, SpriteBatch)) and sprite.atlas is not None
    ]


class SpriteLoad:
    """The sprites, and their pixels, that each line has to draw."""

    def __init__(self, profile: Profile, layers: Iterable[SpriteLayer] = ()) -> None:
        self._profile = profile
        self._boxes: list[tuple[float, float, float]] = []  # top, bottom, width
        for sprite, layer in _drawn(layers):
            self._boxes += self._boxes_of(sprite, layer)

    def has_room(self, boxes: Sequence[tuple[int, int, int]]) -> bool:
        """Whether more sprites, each (top, bottom, width), fit with none dropped from their lines."""
        profile = self._profile
        if len(self._boxes) + len(boxes) > profile.oam_entries:
            return False
        most_sprites = profile.sprites_per_line or math.inf
        most_pixels = profile.sprite_pixels_per_line or math.inf
        first, end = min(box[0] for box in boxes), max(box[1] for box in boxes)
        near = [*boxes, *(box for box in self._boxes if box[0] < end and box[1] > first)]
        # The load only rises where a sprite starts.
        for line in {max(box[0], first) for box in near}:
            widths = [width for top, bottom, width in near if top <= line < bottom]
            if len(widths) > most_sprites or sum(widths) > most_pixels:
                return False
        return True

    def add(self, boxes: Sequence[tuple[int, int, int]]) -> None:
        self._boxes += boxes

    def _boxes_of(self, sprite: Sprite | SpriteBatch, layer: SpriteLayer) -> list[tuple[float, float, float]]:
        width, height = sprite.size
        scroll_x, scroll_y = layer.scroll
        corners: list[Sequence[float]]
        if not isinstance(sprite, Sprite):
            shown: NDArray[np.bool_] = np.asarray(sprite.visible, bool)
            reach = np.abs(sprite.scale) * np.where(
                sprite.angle, math.hypot(width, height), max(width, height)
            )
            middles = np.stack([sprite.x + width / 2 - scroll_x, sprite.y + height / 2 - scroll_y], axis=1)
            corners = np.hstack([middles - reach[:, None] / 2, middles + reach[:, None] / 2])[shown].tolist()
        elif sprite.transform is IDENTITY and layer.transform is IDENTITY:
            x, y = sprite.x - sprite.origin[0] - scroll_x, sprite.y - sprite.origin[1] - scroll_y
            corners = [(x, y, x + width, y + height)]
        else:
            placed = (sprite.to_layer(point) for point in ((0, 0), (width, 0), (0, height), (width, height)))
            xs, ys = zip(
                *(layer.transform.apply((x - scroll_x, y - scroll_y)) for x, y in placed), strict=True
            )
            corners = [(min(xs), min(ys), max(xs), max(ys))]
        # A sprite beside the screen takes an OAM entry, and on some machines its share of the line too.
        anywhere = self._profile.counts_off_side
        return [
            ((top + 0.5) // 1, (bottom + 0.5) // 1, max(right - left, width))
            if anywhere or (right > 0 and left < self._profile.width)
            else (-1, -1, 0)
            for left, top, right, bottom in corners
        ]
