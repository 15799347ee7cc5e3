"""A sprite layer's fields, checked, and the sprites and palettes that it shows."""

from __future__ import annotations

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from bios.geometry.transform import IDENTITY
from bios.scene.batch import SpriteBatch
from bios.scene.layers import SpriteLayer
from bios.scene.palette import Palette
from bios.scene.panels import Widget
from bios.scene.sprite import Sprite
from bios.submit.checks import coefficients, quad_size, whole_point
from bios.submit.palette_slots import PaletteUse
from bios.submit.sprites.batches import Elements
from bios.submit.sprites.entries import check_position
from vconsole.hardware.api import CodeLine

_MAX_SCROLL = 1 << 30


class VisibleBatch(NamedTuple):
    """A batch and its visible elements, last first."""

    batch: SpriteBatch
    elements: Elements


class SpritePlane:
    """A sprite layer as one frame shows it. It takes one of the hardware's planes."""

    def __init__(self, layer: SpriteLayer) -> None:
        owner = f"layer {layer.key!r}"
        self.layer = layer
        x, y = whole_point(layer.scroll, owner, "scroll")
        if abs(x) > _MAX_SCROLL or abs(y) > _MAX_SCROLL:
            x = min(max(x, -_MAX_SCROLL), _MAX_SCROLL)
            y = min(max(y, -_MAX_SCROLL), _MAX_SCROLL)
        self.scroll = (x, y)
        self.matrix = None if layer.transform is IDENTITY else coefficients(layer.transform, owner)
        self.keys: list[str] = []
        """The keys of all its sprites and batches, drawn or not."""
        self.made_at: list[CodeLine | None] = []
        """The line of the game that made each of those."""
        self.runs: list[list[Sprite] | VisibleBatch] = []
        """What it draws, in the layer's order: batches, and the sprites between them."""
        self.count = 0
        """The OAM entries that it takes."""
        self.palette_users: dict[Palette, str] = {}
        """The palettes that it draws with, each with the name of its first user."""
        self.idle_palettes: list[Palette] = []
        """The palettes of batches that have nothing visible just now."""

        if isinstance(layer.sprites, (Sprite, SpriteBatch)):
            raise TypeError(f"{owner}: sprites is a list; write SpriteLayer({layer.key!r}, [sprite])")
        for kind, items in groupby(layer.sprites, type):
            if issubclass(kind, Sprite):
                self._add_sprites(list(items))
            elif issubclass(kind, SpriteBatch):
                for batch in items:
                    self._add_batch(batch)
            else:
                hint = f": a {kind.__name__} goes in the Frame's list" if issubclass(kind, Widget) else ""
                raise TypeError(f"{owner} holds a {kind.__name__}, not a Sprite or SpriteBatch{hint}")

    def _add_sprites(self, sprites: list[Sprite]) -> None:
        keys = self.keys
        made_at = self.made_at
        all_drawn = True
        palette = None
        for sprite in sprites:
            keys.append(sprite.key)
            made_at.append(sprite.made_at)
            if sprite.atlas is None or sprite.palette is None or not sprite.visible:
                # It takes no entry, but its faults are reported all the same.
                quad_size(sprite.size, f"sprite {sprite.key!r}")
                check_position(sprite)
                all_drawn = False
            elif sprite.palette is not palette:
                palette = sprite.palette
                if type(palette) is not Palette or palette not in self.palette_users:
                    self._add_palette(palette, f"sprite {sprite.key!r}")
        if not all_drawn:
            sprites = [one for one in sprites if one.visible and None not in (one.atlas, one.palette)]
        if sprites:
            self.runs.append(sprites)
            self.count += len(sprites)

    def _add_batch(self, batch: SpriteBatch) -> None:
        self.keys.append(batch.key)
        self.made_at.append(batch.made_at)
        if batch.atlas is None or batch.palette is None:
            return
        elements = batch.visible.nonzero()[0]
        if len(elements):
            self._add_palette(batch.palette, f"batch {batch.key!r}")
            self.runs.append(VisibleBatch(batch, elements[::-1].astype(np.int64)))
            self.count += len(elements)
        elif isinstance(batch.palette, Palette):
            self.idle_palettes.append(batch.palette)

    def _add_palette(self, palette: Any, owner: str) -> None:
        if not isinstance(palette, Palette):
            raise TypeError(
                f"{owner}: palette must come from video.upload_palette or video.load, not {palette!r}"
            )
        self.palette_users.setdefault(palette, owner)

    def skips(self, use: PaletteUse) -> bool:
        """Whether the index `use.hole` is transparent in the atlas of every sprite that has this palette."""
        for run in self.runs:
            items = run if isinstance(run, list) else [run.batch]
            for item in items:
                if item.palette is use.palette and use.hole not in getattr(item.atlas, "transparent", ()):
                    return False
        return True
