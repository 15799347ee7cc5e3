"""Makes the atlases and palettes that text is drawn from, and keeps them while they are in use."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.layers import SpriteLayer, TileCell, TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.scene.text.text import TextPicture
from bios.submit.sheets import SharedSheets
from bios.submit.sprites.plane import SpritePlane
from bios.submit.text.colors import ColorGroup, PaletteBudget, fit_colors
from bios.submit.text.cutouts import Cutout, cut_into_cells
from bios.submit.tiles.source import TileSource, check_tile_layer
from vconsole.hardware.api import Profile

_SPARE_ATLASES = 4
"""This many are kept besides those on screen, so that text which blinks or alternates is not made again."""
_KEPT_PALETTES = 512


@dataclass(frozen=True, slots=True)
class TextSprites:
    """Text as a sprite layer, and what it was made from."""

    cutouts: tuple[Cutout, ...]
    budget: PaletteBudget
    plane: SpritePlane
    atlases: list[Atlas]


@dataclass(frozen=True, slots=True)
class TextTiles:
    """Text as a map of the whole screen, and what it was made from."""

    cutouts: tuple[Cutout, ...]
    budget: PaletteBudget
    background: TileSource
    window: TileSource
    """The same map twice, as a background layer and on the window."""
    atlas: Atlas
    palettes: list[Palette]


class _SpriteAtlasKey(NamedTuple):
    picture: TextPicture
    crop: tuple[int, int, int, int]
    indices: tuple[int, ...]


class _TileAtlasKey(NamedTuple):
    cutouts: tuple[Cutout, ...]
    indices: tuple[tuple[int, ...], ...]


class _FittedColors(NamedTuple):
    palette: Palette
    indices: tuple[int, ...]


class TextArt:
    """The atlases and palettes of one console's text. They are found again by their content."""

    def __init__(self, profile: Profile, sheets: SharedSheets) -> None:
        self._profile = profile
        self._sheets = sheets
        self._atlases: dict[_SpriteAtlasKey | _TileAtlasKey, Atlas] = {}
        """Oldest first."""
        self._palettes: dict[ColorGroup, Palette] = {}
        """Least recently used first."""
        self._has_warned = False

    @property
    def atlas_count(self) -> int:
        return len(self._atlases)

    def release_newest(self, keep: int) -> None:
        """Release the atlases that have been made since `atlas_count` was `keep`."""
        while len(self._atlases) > keep:
            _, atlas = self._atlases.popitem()
            self._sheets.release(atlas)

    def release_idle(self, in_use: Collection[Atlas]) -> None:
        """Release all the atlases that are not in use, except for the newest few."""
        idle = [key for key, atlas in self._atlases.items() if atlas not in in_use]
        for key in idle[:-_SPARE_ATLASES]:
            self._sheets.release(self._atlases.pop(key))

    def sprites(
        self, name: str, cutouts: tuple[Cutout, ...], budget: PaletteBudget, before: TextSprites | None
    ) -> TextSprites:
        """One sprite for each cutout, with later ones in front."""
        if before and before.cutouts == cutouts and before.budget == budget:
            return before
        sprites = []
        atlases = []
        fitted = self._fit([cutout.colors for cutout in cutouts], budget)
        for number, (cutout, (palette, indices)) in enumerate(zip(cutouts, fitted, strict=True)):
            key = _SpriteAtlasKey(cutout.picture, cutout.crop, indices)
            if key not in self._atlases:
                width, height = cutout.size
                cropped = cutout.pixels(indices, np.uint8)
                pixels = np.zeros((height, width), np.uint8)
                pixels[: len(cropped), : cropped.shape[1]] = cropped
                self._upload(key, pixels)
            atlas = self._atlases[key]
            atlases.append(atlas)
            # The key holds the position, so that interpolation never slides one text to another's place.
            sprite_key = f"<{name} #{number} at {cutout.left},{cutout.top}>"
            sprites.append(
                Sprite(sprite_key, cutout.left, cutout.top, size=cutout.size, atlas=atlas, palette=palette)
            )
        return TextSprites(cutouts, budget, SpritePlane(SpriteLayer(f"<{name} sprites>", sprites)), atlases)

    def tiles(
        self, name: str, cutouts: tuple[Cutout, ...], budget: PaletteBudget, before: TextTiles | None
    ) -> TextTiles:
        """One map with all the cutouts on it, with later ones on top."""
        if before and before.cutouts == cutouts and before.budget == budget:
            return before
        cells = cut_into_cells(cutouts, self._profile)
        fitted = self._fit([tuple(cells.colors[n] for n in group) for group in cells.groups], budget)
        key = _TileAtlasKey(cutouts, tuple(fit.indices for fit in fitted))
        if key not in self._atlases:
            lookups = np.zeros((len(cells.groups), len(cells.colors) + 1), np.uint8)
            for lookup, group, fit in zip(lookups, cells.groups, fitted, strict=True):
                lookup[1:][group] = fit.indices
            self._upload(key, lookups[cells.group_of_cell[:, None, None], cells.pixels].reshape(-1, 8))
        atlas = self._atlases[key]
        palettes = [fitted[group].palette for group in cells.group_of_cell.tolist()]
        tileset = tuple(map(_tile_cell, range(len(palettes)), palettes))

        def source(layer_key: str, window: tuple[int, int] | None) -> TileSource:
            layer = TileLayer(
                layer_key, cells.tiles, atlas, wrap=TileWrap.BLANK, window=window, tileset=tileset
            )
            return check_tile_layer(layer, self._profile)

        background = source(f"<{name}>", None)
        window = source(f"<{name} window>", (0, 0))
        return TextTiles(cutouts, budget, background, window, atlas, list(dict.fromkeys(palettes)))

    def _fit(self, groups: Sequence[ColorGroup], budget: PaletteBudget) -> list[_FittedColors]:
        """A palette for each group, and each colour's index in it. A group may repeat a colour."""
        distinct = [tuple(dict.fromkeys(group)) for group in groups]
        choices = fit_colors(distinct, self._profile.palette_size, budget)
        fitted = []
        for group, colors, choice in zip(groups, distinct, choices, strict=True):
            if not choice.is_faithful:
                self._warn(colors)
            palette = choice.palette if isinstance(choice.palette, Palette) else self._palette(choice.palette)
            indices = tuple(choice.indices[colors.index(color)] for color in group)
            fitted.append(_FittedColors(palette, indices))
        return fitted

    def _palette(self, colors: ColorGroup) -> Palette:
        palette = self._palettes.pop(colors, None) or Palette(colors, "text")
        self._palettes[colors] = palette
        if len(self._palettes) > _KEPT_PALETTES:
            del self._palettes[next(iter(self._palettes))]
        return palette

    def _upload(self, key: _SpriteAtlasKey | _TileAtlasKey, pixels: NDArray[np.uint8]) -> None:
        atlas = Atlas(pixels, TransparentIndices.GAME_BOY, "text")
        self._sheets.add(atlas)
        self._atlases[key] = atlas

    def _warn(self, colors: ColorGroup) -> None:
        if not self._has_warned:
            self._has_warned = True
            names = ", ".join("#" + bytes(color[:3]).hex() for color in colors)
            print(
                f"vconsole: no {self._profile.name} palette has room for text in {names}, so it is drawn in "
                "the nearest colours. Use fewer colours close together, or leave a palette free.",
                file=sys.stderr,
            )


@lru_cache(maxsize=2048)
def _tile_cell(tile: int, palette: Palette) -> TileCell:
    return TileCell(tile, palette=palette)
