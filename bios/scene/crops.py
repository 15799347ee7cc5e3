"""Art of any size, on hardware that draws whole tiles.

A *crop* is a rectangle of an atlas, copied into a small atlas of its own and padded with holes. It goes into
the console's store when it is first drawn, and leaves it with its parent.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import CELL, IntRect, round_up
from bios.scene.atlas import Atlas, LiveAtlas

_OUTSIDE = -1


class TileSource(NamedTuple):
    """A sprite's `atlas` and `tile`."""

    atlas: Atlas
    tile: int


def source_of_rect(atlas: Atlas, rect: IntRect) -> TileSource:
    """What shows a rectangle of the picture that an atlas was loaded from, or else of the atlas itself."""
    if rect in atlas._file_frames:
        return TileSource(atlas, atlas._file_frames[rect])
    if not atlas._file_frames and rect.x % CELL == 0 and rect.y % CELL == 0:
        return TileSource(atlas, rect.y // CELL * (atlas.width // CELL) + rect.x // CELL)
    if rect not in atlas._crops:
        frames = atlas._file_frames or {IntRect(0, 0, atlas.width, atlas.height): 0}
        atlas._crops[rect] = _make_crop(atlas, _gather(atlas, frames, rect), 0, 0)
    return TileSource(atlas._crops[rect], 0)


def padded_source(atlas: Atlas, tile: int, size: tuple[int, int], left: int, top: int) -> TileSource:
    """What shows art of `size` among holes that fill its tiles, with `left` and `top` of them before it."""
    key = (tile, size, left, top)
    found = atlas._crops.get(key)
    if found is None:
        width, height = size
        tiles = _tile_pixels(atlas, tile, round_up(width), round_up(height))
        is_hole = np.isin(tiles, [_OUTSIDE, *atlas.transparent])
        is_ready = not left and not top and is_hole[height:].all() and is_hole[:, width:].all()
        found = atlas if is_ready else _make_crop(atlas, tiles[:height, :width], left, top)
        if not isinstance(atlas, LiveAtlas):
            atlas._crops[key] = found
    return TileSource(found, tile if found is atlas else 0)


def _tile_pixels(atlas: Atlas, tile: int, width: int, height: int) -> NDArray[np.int16]:
    row, column = divmod(tile, atlas.width // CELL)
    inside = atlas.indices[row * CELL : row * CELL + height, column * CELL : column * CELL + width]
    pixels = np.full((height, width), _OUTSIDE, np.int16)
    pixels[: inside.shape[0], : inside.shape[1]] = inside
    return pixels


def _gather(atlas: Atlas, frames: Mapping[IntRect, int], rect: IntRect) -> NDArray[np.int16]:
    """The pixels of a rectangle, from the frames that it touches. Each frame is given with its first tile."""
    pixels = np.full((rect.height, rect.width), _OUTSIDE, np.int16)
    for frame, tile in frames.items():
        left = max(frame.x, rect.x)
        top = max(frame.y, rect.y)
        width = min(frame.x + frame.width, rect.x + rect.width) - left
        height = min(frame.y + frame.height, rect.y + rect.height) - top
        if width > 0 and height > 0:
            row, column = divmod(tile, atlas.width // CELL)
            art = atlas.indices[row * CELL + top - frame.y :, column * CELL + left - frame.x :]
            pixels[top - rect.y :, left - rect.x :][:height, :width] = art[:height, :width]
    return pixels


def _make_crop(parent: Atlas, pixels: NDArray[np.int16], left: int, top: int) -> Atlas:
    height, width = pixels.shape
    padded = np.full((round_up(height), round_up(width)), _OUTSIDE, np.int16)
    padded[top : top + height, left : left + width] = pixels
    holes = list(parent.transparent)
    if (padded == _OUTSIDE).any():
        holes = holes or np.setdiff1d(np.arange(256), pixels)[-1:].tolist()
        if not holes:
            raise ValueError(
                f"a {width}x{height} piece of {parent!r} uses all 256 indices, and needs one for a hole: "
                "give it sides that are multiples of 8, or fewer colours"
            )
        padded[padded == _OUTSIDE] = holes[0]
    if isinstance(parent, LiveAtlas):
        return LiveAtlas(padded, holes, parent.name)  # The store keeps it only while it is on screen.
    crop = Atlas(padded, holes, parent.name)
    crop._parent = parent
    return crop
