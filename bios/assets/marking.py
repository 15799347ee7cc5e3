"""Draw the picture in which `vconsole art` marks the places that do not fit a profile."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bios.assets.fit_errors import ArtLocation
from bios.assets.maps.metatiles import MetatileTable
from bios.assets.maps.planes import MapPlane
from bios.files.images.aseprite.blend import blend
from bios.files.images.picture import Pixels
from bios.geometry.primitives import IntRect

_MAX_MAP_SIDE = 4096
_MAX_PAGES = 16
_ENLARGED_SIDE = 1536
_RED = (255, 0, 0)


def mark_map(
    bounds: IntRect, planes: list[MapPlane], table: MetatileTable, locations: Sequence[ArtLocation]
) -> Pixels:
    """Mark a map. Of a very large one, only the part around the first location is drawn."""
    width = min(bounds.width, _MAX_MAP_SIDE)
    height = min(bounds.height, _MAX_MAP_SIDE)
    x = min(max(locations[0].x - width // 2, bounds.x), bounds.x + bounds.width - width)
    y = min(max(locations[0].y - height // 2, bounds.y), bounds.y + bounds.height - height)
    canvas = np.zeros((height, width, 4), np.uint8)
    pictures = np.stack([table.pictures[number] for number in table.first_pictures()]).view("<u4")[..., 0]
    for plane in planes:
        rows, inner_y = np.divmod(np.arange(y, y + height)[:, None] - plane.y, plane.side)
        columns, inner_x = np.divmod(np.arange(x, x + width) - plane.x, plane.side)
        # A border of empty blocks stands for everything outside the plane.
        bordered = np.pad(plane.blocks, 1)
        metatiles = bordered[rows.clip(-1, plane.rows) + 1, columns.clip(-1, plane.columns) + 1]
        canvas = blend(canvas, pictures[metatiles, inner_y, inner_x][..., None].view(np.uint8))
    return mark_pages([canvas], [place._replace(x=place.x - x, y=place.y - y) for place in locations])


def mark_pages(pages: Sequence[Pixels], locations: Sequence[ArtLocation]) -> Pixels:
    """The pages with faults, side by side and enlarged. Each location is outlined, and the rest is dimmed."""
    shown = sorted({place.frame for place in locations})[:_MAX_PAGES]
    pixels = np.hstack([pages[number] for number in shown])
    scale = min(max(_ENLARGED_SIDE // max(pixels.shape[:2]), 1), 8)
    bright = blend(_checkerboard(pixels), pixels)[..., :3].repeat(scale, axis=0).repeat(scale, axis=1)
    marked = bright // 3 + 16
    edge = max(scale // 3, 1)
    inside = np.s_[edge:-edge, edge:-edge]
    for place in locations:
        if place.frame not in shown:
            continue
        x = place.x + shown.index(place.frame) * pages[0].shape[1]
        rows = slice(max(place.y * scale, 0), max((place.y + place.height) * scale, 0))
        columns = slice(max(x * scale, 0), max((x + place.width) * scale, 0))
        marked[rows, columns] = _RED
        marked[rows, columns][inside] = bright[rows, columns][inside]
    return marked


def _checkerboard(like: Pixels) -> Pixels:
    rows = np.arange(like.shape[0])[:, None]
    columns = np.arange(like.shape[1])
    board = np.full_like(like, 255)
    board[..., :3] = np.where((rows // 4 + columns // 4) % 2, 150, 110)[..., None]
    return board
