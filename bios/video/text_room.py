"""Find out what a frame's layers leave free: lines, palettes and sprites."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bios.video.geometry import IDENTITY
from bios.video.layers import SpriteLayer, TileCell, TileLayer
from bios.video.palette import Palette
from bios.video.sprite import Sprite

if TYPE_CHECKING:
    from vconsole.hardware import Profile

__all__ = ["SpriteLoad", "TilePalettes", "sprite_palettes"]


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
    found = dict.fromkeys(getattr(sprite, "palette", None) for layer in layers for sprite in layer.sprites)
    return {palette: None for palette in found if isinstance(palette, Palette)}


class SpriteLoad:
    """The sprites, and their pixels, that each line has to draw."""

    def __init__(self, profile: Profile, layers: Iterable[SpriteLayer] = ()) -> None:
        self._profile = profile
        self._boxes: list[tuple[float, float, float]] = []  # top, bottom, width
        for layer in layers:
            for sprite in layer.sprites:
                self._boxes += self._on_screen(sprite, layer)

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

    def _on_screen(self, sprite: Any, layer: SpriteLayer) -> list[tuple[float, float, float]]:
        width, height = sprite.size
        scroll_x, scroll_y = layer.scroll
        corners: list[Sequence[float]]
        if not isinstance(sprite, Sprite):
            shown: NDArray[np.bool_] = np.asarray(sprite.visible, bool)
            reach = np.abs(sprite.scale) * np.where(
                sprite.angle, math.hypot(width, height), max(width, height)
            )
            x, y = sprite.x + width / 2 - scroll_x, sprite.y + height / 2 - scroll_y
            corners = np.stack([x - reach / 2, y - reach / 2, x + reach / 2, y + reach / 2], 1)[
                shown
            ].tolist()
        elif sprite.transform is IDENTITY and layer.transform is IDENTITY:
            x, y = sprite.x - sprite.origin[0] - scroll_x, sprite.y - sprite.origin[1] - scroll_y
            corners = [(x, y, x + width, y + height)]
        else:
            placed = (sprite.to_layer(point) for point in ((0, 0), (width, 0), (0, height), (width, height)))
            xs, ys = zip(
                *(layer.transform.apply((x - scroll_x, y - scroll_y)) for x, y in placed), strict=True
            )
            corners = [(min(xs), min(ys), max(xs), max(ys))]
        return [
            (top - 0.5, bottom + 0.5, max(right - left, width))
            for left, top, right, bottom in corners
            if right > -1 and left < self._profile.width and bottom > -1 and top < self._profile.height
        ]
