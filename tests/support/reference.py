"""Opaque drawing done the slow, obvious way, to hold `bios` and the PPU to."""

import math

import numpy as np

from bios import SpriteLayer, TileCell, TileWrap


def rounded(value):
    return math.floor(value + 0.5)


def art_block(atlas, palette, tile, size, rotation, flip_x, flip_y):
    """RGBA of a quad, with alpha 0 in holes."""
    width, height = size[::-1] if rotation % 2 else size
    row, column = divmod(tile, atlas.width // 8)
    indices = np.full((height, width), 256)
    part = atlas.indices[row * 8 : row * 8 + height, column * 8 : column * 8 + width]
    indices[: part.shape[0], : part.shape[1]] = part
    colors = np.zeros((257, 4), np.uint8)
    colors[: len(palette.colors)] = palette.colors
    colors[list(atlas.transparent)] = 0
    return colors[np.rot90(indices, -rotation)[:: -1 if flip_y else 1, :: -1 if flip_x else 1]]


def _map_picture(layer):
    blocks = {}
    for cell in {cell for row in layer.tiles for cell in row}:
        full = cell if isinstance(cell, TileCell) else TileCell(-1 if cell is None else int(cell))
        atlas, palette = full.atlas or layer.atlas, full.palette or layer.palette
        blocks[cell] = np.zeros((8, 8, 4), np.uint8)
        if full.tile >= 0:
            blocks[cell] = art_block(
                atlas, palette, full.tile, (8, 8), full.rotation, full.flip_x, full.flip_y
            )
    return np.vstack([np.hstack([blocks[cell] for cell in row]) for row in layer.tiles])


def _draw_tiles(screen, layer):
    picture = _map_picture(layer)
    y, x = np.indices(screen.shape[:2])
    shown = np.ones(x.shape, bool)
    if layer.lines is not None:
        shown = np.any(
            [(y >= first) & (y <= last) for first, last in np.reshape(layer.lines, (-1, 2))], axis=0
        )
    if layer.window is not None:
        x, y = x - layer.window[0], y - layer.window[1]
        shown &= (x >= 0) & (y >= 0)
    else:
        x, y = x + rounded(layer.scroll[0]), y + rounded(layer.scroll[1])
    if layer.line_scroll is not None:
        offsets = np.reshape(layer.line_scroll, (len(screen), -1))
        x, y = x + offsets[:, :1], y + offsets[:, 1:].sum(axis=1, keepdims=True)
    height, width = picture.shape[:2]
    if layer.wrap is TileWrap.BLANK:
        shown &= (x >= 0) & (x < width) & (y >= 0) & (y < height)
    if layer.wrap is TileWrap.CLAMP:
        x, y = x.clip(0, width - 1), y.clip(0, height - 1)
    pixels = picture[y % height, x % width]
    shown &= pixels[..., 3] > 0
    screen[shown] = pixels[shown][:, :3]


def _draw_sprites(screen, layer):
    for one in sorted(layer.sprites, key=lambda one: one.z):
        block = art_block(one.atlas, one.palette, one.tile, one.size, one.rotation, one.flip_x, one.flip_y)
        down, across = np.nonzero(block[..., 3])
        x = across + rounded(one.x) - rounded(layer.scroll[0])
        y = down + rounded(one.y) - rounded(layer.scroll[1])
        inside = (x >= 0) & (x < screen.shape[1]) & (y >= 0) & (y < len(screen))
        screen[y[inside], x[inside]] = block[down, across, :3][inside]


def expected(frame, profile):
    """The picture of a frame, in the profile's colours."""
    screen = np.full((profile.height, profile.width, 3), frame.backdrop, np.uint8)
    for layer in sorted(frame.layers, key=lambda layer: layer.z):
        (_draw_sprites if isinstance(layer, SpriteLayer) else _draw_tiles)(screen, layer)
    colors, which = np.unique(screen.reshape(-1, 3) @ [65536, 256, 1], return_inverse=True)
    return profile.color.quantize((colors[:, None] >> [16, 8, 0]).astype(np.uint8))[which].reshape(
        screen.shape
    )
