"""Crops rasterised text to the screen, and cuts it into cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import round_up
from bios.scene.text.text import Stamp, TextPicture
from bios.submit.text.colors import ColorGroup
from vconsole.hardware.api import Profile, Rgba


class Cutout(NamedTuple):
    """The part of a text's picture that has pixels on screen."""

    picture: TextPicture
    crop: tuple[int, int, int, int]
    """Its left, top, right and bottom in the picture."""
    left: int
    top: int
    size: tuple[int, int]
    """The crop's width and height, padded to whole cells."""
    used_indices: tuple[int, ...]
    colors: ColorGroup
    """The colour of each of `used_indices`."""

    def pixels(self, new_indices: Sequence[int], dtype: type[np.integer]) -> NDArray[np.integer]:
        """The cropped pixels, with `new_indices` in place of `used_indices`."""
        lookup = np.zeros(256, dtype)
        lookup[list(self.used_indices)] = new_indices
        left, top, right, bottom = self.crop
        return lookup.take(self.picture.pixels[top:bottom, left:right])


@lru_cache(maxsize=256)
def cut_out(stamp: Stamp, screen_width: int, screen_height: int) -> Cutout | None:
    """The smallest part of a stamp that shows all its pixels on screen, or None if it has none there."""
    x = max(-stamp.left, 0)
    y = max(-stamp.top, 0)
    pixels = stamp.picture.pixels[
        y : max(screen_height - stamp.top, 0), x : max(screen_width - stamp.left, 0)
    ]
    rows = np.flatnonzero(pixels.any(axis=1))
    if not rows.size:
        return None
    columns = np.flatnonzero(pixels.any(axis=0))
    left = x + columns.item(0)
    right = x + columns.item(-1) + 1
    top = y + rows.item(0)
    bottom = y + rows.item(-1) + 1
    used = tuple(index for index in np.bincount(pixels.ravel()).nonzero()[0].tolist() if index)
    return Cutout(
        stamp.picture,
        crop=(left, top, right, bottom),
        left=stamp.left + left,
        top=stamp.top + top,
        size=(round_up(right - left), round_up(bottom - top)),
        used_indices=used,
        colors=tuple(stamp.picture.colors[index - 1] for index in used),
    )


@dataclass(frozen=True, slots=True, eq=False)
class TextCells:
    """Some cutouts drawn on one screen, as the 8x8 cells that are not empty."""

    tiles: NDArray[np.int32]
    """A map of the screen. It holds indices into `pixels`, and -1 where there is no text."""
    pixels: NDArray[np.uint16]
    """[cell, row, column]. 0 is a hole, and n is `colors[n - 1]`."""
    colors: list[Rgba]
    groups: list[list[int]]
    """The sets of colours that must share a palette, as indices into `colors`."""
    group_of_cell: NDArray[np.intp]


@lru_cache(maxsize=8)
def cut_into_cells(cutouts: tuple[Cutout, ...], profile: Profile) -> TextCells:
    """Draw the cutouts, with later ones on top."""
    block = profile.map_format.palette_block
    map_rows = round_up(profile.height, 8 * block) // 8
    map_columns = round_up(profile.width, 8 * block) // 8
    canvas = np.zeros((8 * map_rows, 8 * map_columns), np.uint16)
    numbers: dict[Rgba, int] = {}
    for cutout in cutouts:
        indices = [numbers.setdefault(color, len(numbers) + 1) for color in cutout.colors]
        pixels = cutout.pixels(indices, np.uint16)
        target = canvas[cutout.top :, cutout.left :][: len(pixels), : pixels.shape[1]]
        if any(color[3] < 255 for color in cutout.colors):
            _blend_into(pixels, target, numbers)
        np.copyto(target, pixels, where=pixels > 0)
    colors = list(numbers)

    is_drawn = canvas.reshape(map_rows, 8, -1).any(axis=1).reshape(map_rows, map_columns, 8).any(axis=2)
    rows, columns = np.nonzero(is_drawn)
    cells = canvas.reshape(map_rows, 8, map_columns, 8)[rows, :, columns]
    tiles = np.full(is_drawn.shape, -1, np.int32)
    tiles[rows, columns] = np.arange(len(rows))
    if len(colors) < profile.palette_size:
        return TextCells(tiles, cells, colors, [list(range(len(colors)))], np.zeros(len(rows), np.intp))

    # One palette cannot hold all the colours, so each palette block asks for just those that it has.
    _, block_of_cell = np.unique(rows // block * map_columns + columns // block, return_inverse=True)
    has_color = np.zeros((block_of_cell.max() + 1, len(colors) + 1), bool)
    has_color[block_of_cell[:, None, None], cells] = True
    color_sets, group_of_block = np.unique(has_color[:, 1:], axis=0, return_inverse=True)
    groups = [np.flatnonzero(color_set).tolist() for color_set in color_sets]
    return TextCells(tiles, cells, colors, groups, group_of_block.ravel()[block_of_cell])


def _blend_into(pixels: NDArray[np.integer], below: NDArray[np.uint16], numbers: dict[Rgba, int]) -> None:
    """Mix translucent pixels with the widgets below them, since a cell can show only one of the two."""
    colors = list(numbers)
    overlaps = (pixels > 0) & (below > 0)
    pairs, which = np.unique(
        np.stack([pixels[overlaps], below[overlaps]], axis=1), axis=0, return_inverse=True
    )
    mixed = [_over(colors[top - 1], colors[under - 1]) for top, under in pairs.tolist()]
    indices = [numbers.setdefault(color, len(numbers) + 1) for color in mixed]
    pixels[overlaps] = np.array(indices, np.uint16)[which.ravel()]


def _over(top: Rgba, under: Rgba) -> Rgba:
    under_share = under[3] * (255 - top[3]) / 255
    alpha = top[3] + under_share
    red, green, blue = (round((top[n] * top[3] + under[n] * under_share) / (alpha or 1)) for n in range(3))
    return red, green, blue, round(alpha)
