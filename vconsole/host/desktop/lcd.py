"""The look of a liquid-crystal screen. It touches only the window, never screenshots or replays."""

from functools import cache, lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray

from vconsole.cartridge.pictures import Picture

_GAMMA = 2.2
# How much of the red, green and blue signals (columns) each colour shows (rows), in linear light.
# Chosen by eye after the Game Boy Color's pale, mixed colours. Each row sums to one, so greys stay grey.
_BLEED = np.array([[0.80, 0.17, 0.03], [0.09, 0.69, 0.22], [0.11, 0.13, 0.76]])
_DARKEST, _LIGHTEST = 0.008, 0.88
_LEVELS = 8191
_GAP_LIGHT = {2: 226, 3: 205}  # A gap is a larger share of a small pixel, so it is fainter there.
_USUAL_GAP_LIGHT = 185


@cache
def _tables() -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The light that each signal adds, with three 16-bit sums to an integer; and from light to sRGB."""
    light = (np.arange(256) / 255) ** _GAMMA
    shares = (_BLEED.T[:, None, :] * light[None, :, None] * _LEVELS).astype(np.int64)
    shown = (_DARKEST + (_LIGHTEST - _DARKEST) * np.arange(_LEVELS + 1) / _LEVELS) ** (1 / _GAMMA)
    return (shares << np.array([0, 16, 32])).sum(axis=2), np.rint(shown * 255).astype(np.uint8)


def lcd_colors(picture: Picture) -> Picture:
    adds, shown = _tables()
    light = adds[0].take(picture[..., 0]) + adds[1].take(picture[..., 1]) + adds[2].take(picture[..., 2])
    channels = light.astype("<i8", copy=False)[..., None].view("<u2")[..., :3]
    return np.asarray(shown.take(channels))


@lru_cache(maxsize=1)
def _grid(size: tuple[int, int], scale: int) -> pygame.Surface:
    grid = pygame.Surface(size)
    grid.fill("white")
    light, gap = (_GAP_LIGHT.get(scale, _USUAL_GAP_LIGHT),) * 3, max(1, scale // 6)
    for x in range(scale - gap, size[0], scale):
        grid.fill(light, (x, 0, gap, size[1]))
    for y in range(scale - gap, size[1], scale):
        grid.fill(light, (0, y, size[0], gap))
    return grid


def draw_grid(surface: pygame.Surface, place: pygame.Rect, scale: int) -> None:
    """Darken the gaps between the pixels of the picture at `place`. At 1x there is no room for any."""
    if scale > 1:
        surface.blit(_grid(place.size, scale), place, special_flags=pygame.BLEND_RGB_MULT)
