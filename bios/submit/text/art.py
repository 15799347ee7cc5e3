"""Turn rasterised text into tiles and sprites, and keep them while they are in use."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import round_up
from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.layers import TileCell
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.scene.text.font import Pixels
from bios.scene.text.text import Picture, Stamp
from bios.submit.text.colors import Room, fit_colors
from vconsole.hardware.api import Rgba

if TYPE_CHECKING:
    from bios.video.video import Video


# Sheets kept beyond those on screen, so that text which blinks or alternates is not made again.
_SPARE_SHEETS = 4
_KEPT_PALETTES = 512


class Cutout(NamedTuple):
    """What a stamp draws on screen, padded to whole cells, and the indices that it uses."""

    picture: Picture
    crop: tuple[int, int, int, int]
    left: int
    top: int
    width: int
    height: int
    used: tuple[int, ...]


class TileArt(NamedTuple):
    """A map of the whole screen, with -1 where there is no text."""

    tiles: NDArray[np.int32]
    atlas: Atlas
    tileset: tuple[TileCell, ...]


@lru_cache(maxsize=256)
def cut_out(stamp: Stamp, screen_width: int, screen_height: int) -> Cutout | None:
    """The smallest sprite that shows a stamp, or None if it has no pixel on screen."""
    x, y = max(-stamp.left, 0), max(-stamp.top, 0)
    pixels = stamp.picture.pixels[
        y : max(screen_height - stamp.top, 0), x : max(screen_width - stamp.left, 0)
    ]
    rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
    if not rows.size:
        return None
    left, right, top, bottom = (
        x + int(columns[0]),
        x + int(columns[-1]) + 1,
        y + int(rows[0]),
        y + int(rows[-1]) + 1,
    )
    used = tuple((np.flatnonzero(np.bincount(pixels.ravel())[1:]) + 1).tolist())
    width, height = round_up(right - left, 8), round_up(bottom - top, 8)
    crop = left, top, right, bottom
    return Cutout(stamp.picture, crop, stamp.left + left, stamp.top + top, width, height, used)


class TextArt:
    """The sheets and palettes of one `Video`'s text, found again by content."""

    def __init__(self, video: Video) -> None:
        self._video = video
        self._profile = video.console.profile
        self._sheets: dict[Hashable, Atlas] = {}
        self._maps: dict[Hashable, TileArt] = {}
        self._palettes: dict[tuple[Rgba, ...], Palette] = {}
        self._shown: set[Hashable] = set()
        self._wanted: set[Hashable] = set()
        self._warned = False

    def commit(self) -> None:
        """A frame is on screen: release the sheets that were not asked for since the one before last."""
        if len(self._sheets) > _SPARE_SHEETS:
            idle = [key for key in self._sheets if key not in self._wanted and key not in self._shown]
            for key in idle[:-_SPARE_SHEETS]:
                self._video.release_atlas(self._sheets.pop(key))
                self._maps.pop(key, None)
        self._shown, self._wanted = self._wanted, set()

    def sprites(self, cutouts: Sequence[Cutout], room: Room) -> list[Sprite]:
        """One sprite for each cutout."""
        groups = [tuple(cutout.picture.colors[index - 1] for index in cutout.used) for cutout in cutouts]
        sprites = []
        for number, (cutout, (palette, indices)) in enumerate(
            zip(cutouts, self._fit(groups, room), strict=True)
        ):
            key = cutout.picture, cutout.crop, indices
            if key not in self._sheets:
                left, top, right, bottom = cutout.crop
                lookup = np.zeros(256, np.uint8)
                lookup[list(cutout.used)] = indices
                pixels = np.zeros((cutout.height, cutout.width), np.uint8)
                pixels[: bottom - top, : right - left] = lookup[cutout.picture.pixels[top:bottom, left:right]]
                self._upload(key, pixels)
            self._wanted.add(key)
            # The key holds the position, so that interpolation never slides one text to another's place.
            name = f"<text {number} at {cutout.left},{cutout.top}>"
            size = cutout.width, cutout.height
            sprites.append(Sprite(name, cutout.left, cutout.top, number, size, self._sheets[key], 0, palette))
        return sprites

    def tiles(self, cutouts: tuple[Cutout, ...], room: Room) -> TileArt:
        """One map with all the cutouts on it, later ones on top."""
        key = cutouts, room
        if key not in self._maps:
            self._maps[key] = self._make_map(key, cutouts, room)
        self._wanted.add(key)
        return self._maps[key]

    def _make_map(self, key: Hashable, cutouts: tuple[Cutout, ...], room: Room) -> TileArt:
        block = self._profile.map_format.palette_block * 8
        width, height = round_up(self._profile.width, block), round_up(self._profile.height, block)
        canvas = np.zeros((height, width), np.uint16)
        numbers: dict[Rgba, int] = {}
        for cutout in cutouts:
            left, top, right, bottom = cutout.crop
            lookup = np.zeros(256, np.uint16)
            for index in cutout.used:
                lookup[index] = numbers.setdefault(cutout.picture.colors[index - 1], len(numbers) + 1)
            pixels = lookup.take(cutout.picture.pixels[top:bottom, left:right])
            target = canvas[cutout.top :, cutout.left :][: bottom - top, : right - left]
            np.copyto(target, pixels, where=pixels > 0)
        colors = list(numbers)

        drawn = canvas.reshape(height // 8, 8, width).any(axis=1).reshape(height // 8, -1, 8).any(axis=2)
        rows, columns = np.nonzero(drawn)
        cells = canvas.reshape(height // 8, 8, width // 8, 8)[rows, :, columns]
        if len(colors) < self._profile.palette_size:
            groups, group_of = [list(range(len(colors)))], np.zeros(len(rows), np.intp)
        else:
            blocks = np.unique(rows * 8 // block * width + columns * 8 // block, return_inverse=True)[1]
            present = np.zeros((blocks.max() + 1, len(colors) + 1), bool)
            present[blocks[:, None, None], cells] = True
            distinct, inverse = np.unique(present[:, 1:], axis=0, return_inverse=True)
            groups, group_of = [np.flatnonzero(row).tolist() for row in distinct], inverse.ravel()[blocks]
        fitted = self._fit([tuple(colors[n] for n in group) for group in groups], room)
        lookups = np.zeros((len(groups), len(colors) + 1), np.uint8)
        for row, group, (_, indices) in zip(lookups, groups, fitted, strict=True):
            row[1:][group] = indices

        atlas = self._upload(key, lookups[group_of[:, None, None], cells].reshape(-1, 8))
        tiles = np.full(drawn.shape, -1, np.int32)
        tiles[rows, columns] = np.arange(len(rows))
        tileset = tuple(_cell(tile, fitted[group][0]) for tile, group in enumerate(group_of.tolist()))
        return TileArt(tiles, atlas, tileset)

    def _fit(self, groups: list[tuple[Rgba, ...]], room: Room) -> list[tuple[Palette, tuple[int, ...]]]:
        distinct = [tuple(dict.fromkeys(group)) for group in groups]
        fitted = []
        choices = fit_colors(distinct, self._profile.palette_size, room)
        for group, colors, choice in zip(groups, distinct, choices, strict=True):
            if not choice.faithful:
                self._warn(colors)
            indices = tuple(choice.indices[colors.index(color)] for color in group)
            palette = choice.palette if isinstance(choice.palette, Palette) else self._palette(choice.palette)
            fitted.append((palette, indices))
        return fitted

    def _palette(self, colors: tuple[Rgba, ...]) -> Palette:
        palette = self._palettes.pop(colors, None)
        if palette is None:
            palette = self._video.upload_palette(colors, name="text")
        self._palettes[colors] = palette
        if len(self._palettes) > _KEPT_PALETTES:
            del self._palettes[next(iter(self._palettes))]
        return palette

    def _upload(self, key: Hashable, pixels: Pixels) -> Atlas:
        atlas = self._sheets[key] = self._video.upload_atlas(pixels, TransparentIndices.GAME_BOY, name="text")
        return atlas

    def _warn(self, colors: tuple[Rgba, ...]) -> None:
        if not self._warned:
            self._warned = True
            names = ", ".join("#" + bytes(color[:3]).hex() for color in colors)
            print(
                f"vconsole: no {self._profile.name} palette has room for text in {names}, so it is drawn in "
                "the nearest colours. Use fewer colours close together, or leave a palette free.",
                file=sys.stderr,
            )


@lru_cache(maxsize=2048)
def _cell(tile: int, palette: Palette) -> TileCell:
    return TileCell(tile, palette=palette)
