"""Scale and repeat pictures as LDtk does for entities, backgrounds and distant layers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from bios.assets.ldtk.tiles import LdtkTiles
from bios.assets.maps.images import MapImages
from bios.assets.maps.tiles import Gids, orientation_of_gid
from bios.files.document import DocumentNode
from bios.files.images.picture import Pixels
from bios.geometry.primitives import IntRect, Vec2, round_half_up

# For each pixel along one side of a new picture, the pixel of the old one that it shows.
Picks = NDArray[np.int64]

RENDER_MODES = (
    "Cover",
    "FitInside",
    "Repeat",
    "Stretch",
    "FullSizeCropped",
    "FullSizeUncropped",
    "NineSlice",
)


def scaled(start: float, length: float, count: int) -> Picks:
    """Spread `length` pixels from `start` over `count`."""
    return (start + (np.arange(count) + 0.5) * length / count).astype(np.int64)


def pick(pixels: Pixels, columns: Picks, rows: Picks) -> Pixels:
    return pixels.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")


def picture_box(mode: str, art: Vec2, box: IntRect, pivot: Vec2) -> IntRect:
    """Where an entity's tile, of size `art`, is drawn. It hangs on the same pivot as the entity's box."""
    size = Vec2(box.width, box.height)
    if mode == "FitInside":
        size = art * min(box.width / art.x, box.height / art.y)
    elif mode == "FullSizeCropped":
        size = Vec2(min(art.x, box.width), min(art.y, box.height))
    elif mode == "FullSizeUncropped":
        size = art
    width, height = (max(round_half_up(side), 1) for side in size)
    x = box.x + round_half_up((box.width - width) * pivot.x)
    y = box.y + round_half_up((box.height - height) * pivot.y)
    return IntRect(x, y, width, height)


def render_entity(
    art: Pixels, mode: str, size: tuple[int, int], pivot: Vec2, borders: tuple[int, ...]
) -> Pixels:
    """An entity's tile at the size of its `picture_box`. `borders` are the top, right, bottom and left."""
    art_height, art_width = art.shape[:2]
    width, height = size
    if mode == "Repeat":
        return pick(art, np.arange(width) % art_width, np.arange(height) % art_height)
    if mode == "NineSlice":
        top, right, bottom, left = borders
        return pick(art, _sliced(art_width, left, right, width), _sliced(art_height, top, bottom, height))
    shown = Vec2(art_width, art_height)
    if mode == "Cover":
        shown = Vec2(width, height) * min(art_width / width, art_height / height)
    elif mode == "FullSizeCropped":
        shown = Vec2(width, height)
    left_cut, top_cut = (art_width - shown.x) * pivot.x, (art_height - shown.y) * pivot.y
    return pick(art, scaled(left_cut, shown.x, width), scaled(top_cut, shown.y, height))


def _sliced(length: int, first: int, last: int, count: int) -> Picks:
    """Keep a border at each end, and repeat what is between them."""
    places = np.arange(count)
    middle = first + (places - first) % max(length - first - last, 1)
    return np.where(places < first, places, np.where(places >= count - last, places + length - count, middle))


def render_background(level: DocumentNode, picture: Pixels, images: MapImages) -> tuple[Pixels, Vec2]:
    """A level's background picture as it is shown, and its top-left corner."""
    level_size = level.integer("pxWid"), level.integer("pxHei")
    picture_height, picture_width = picture.shape[:2]
    if level.choice("bgPos", ("Unscaled", "Contain", "Cover", "CoverDirty", "Repeat")) == "Repeat":
        width, height = level_size
        images.count_made(width, height)
        left = round_half_up((width - picture_width) * level.number("bgPivotX", 0))
        top = round_half_up((height - picture_height) * level.number("bgPivotY", 0))
        columns, rows = (np.arange(width) - left) % picture_width, (np.arange(height) - top) % picture_height
        return pick(picture, columns, rows), Vec2(0, 0)
    if "__bgPos" not in level:
        return picture, Vec2(0, 0)
    placement = level.child("__bgPos")
    x, y, crop_width, crop_height = placement.numbers("cropRect", 4)
    scale_x, scale_y = placement.numbers("scale", 2)
    width, height = round_half_up(crop_width * scale_x), round_half_up(crop_height * scale_y)
    images.count_made(width, height)
    shown = pick(picture, scaled(x, crop_width, width), scaled(y, crop_height, height))
    return shown, Vec2(*placement.numbers("topLeftPx", 2))


def render_scaled_layer(gids: Gids, side: int, scale: float, tiles: LdtkTiles) -> Pixels:
    """A tile layer as one picture, at a scale."""
    full_height, full_width = (side * count for count in gids.shape)
    width, height = max(round_half_up(full_width * scale), 1), max(round_half_up(full_height * scale), 1)
    tiles.images.count_made(width, height)
    used, labels = np.unique(gids, return_inverse=True)
    stack = np.zeros((len(used), side, side, 4), np.uint8)
    for label, gid in enumerate(used.tolist()):
        if gid:
            stack[label] = orientation_of_gid(gid).apply(tiles.require(gid, "a layer").pixels)
    columns, xs = np.divmod(scaled(0, full_width, width), side)
    rows, ys = np.divmod(scaled(0, full_height, height)[:, None], side)
    picture: Pixels = stack[labels.reshape(gids.shape)[rows, columns], ys, xs]
    return picture
