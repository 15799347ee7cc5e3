"""The look of a liquid-crystal screen. It touches only the window, never screenshots or replays."""

from functools import cache, lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray

from vconsole.cartridge.pictures import Picture

_GAMMA = 2.2
# How much of the red, green and blue signals (columns) each colour shows (rows), in linear light.
# It imitates the Game Boy Color's pale colours, and is not measured. Rows sum to one, so greys stay grey.
_COLOR_MATRIX = np.array([[0.80, 0.17, 0.03], [0.09, 0.69, 0.22], [0.11, 0.13, 0.76]])
_DARKEST = 0.008
_LIGHTEST = 0.88
_LEVELS = 8191
# At a small scale the gap between pixels takes a larger share of each, so it is drawn fainter.
_GAP_BRIGHTNESS = {2: 226, 3: 205}
_DEFAULT_GAP_BRIGHTNESS = 185


@cache
def _tables() -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Two lookup tables. The second converts linear light to sRGB.

    The first gives the light that each value of an input channel adds to red, green and blue. The three are
    packed into one integer, 16 bits each, so that one addition sums them all.
    """
    light = (np.arange(256) / 255) ** _GAMMA
    shares = (_COLOR_MATRIX.T[:, None, :] * light[None, :, None] * _LEVELS).astype(np.int64)
    to_srgb = (_DARKEST + (_LIGHTEST - _DARKEST) * np.arange(_LEVELS + 1) / _LEVELS) ** (1 / _GAMMA)
    return (shares << np.array([0, 16, 32])).sum(axis=2), np.rint(to_srgb * 255).astype(np.uint8)


def lcd_colors(picture: Picture) -> Picture:
    contributions, to_srgb = _tables()
    light = (
        contributions[0].take(picture[..., 0])
        + contributions[1].take(picture[..., 1])
        + contributions[2].take(picture[..., 2])
    )
    channels = light.astype("<i8", copy=False)[..., None].view("<u2")[..., :3]
    return np.asarray(to_srgb.take(channels))


@lru_cache(maxsize=1)
def _grid(size: tuple[int, int], scale: int) -> pygame.Surface:
    grid = pygame.Surface(size)
    grid.fill("white")
    light = (_GAP_BRIGHTNESS.get(scale, _DEFAULT_GAP_BRIGHTNESS),) * 3
    gap = max(1, scale // 6)
    for x in range(scale - gap, size[0], scale):
        grid.fill(light, (x, 0, gap, size[1]))
    for y in range(scale - gap, size[1], scale):
        grid.fill(light, (0, y, size[0], gap))
    return grid


def draw_grid(surface: pygame.Surface, rect: pygame.Rect, scale: int) -> None:
    """Darken the gaps between the pixels of the picture at `rect`. At 1x there is no room for any."""
    if scale > 1:
        surface.blit(_grid(rect.size, scale), rect, special_flags=pygame.BLEND_RGB_MULT)
