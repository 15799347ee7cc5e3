"""Rounded, lit and dithered forms for the art scripts that compute their pictures."""

import numpy as np

_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16 + 1 / 32


def grid(width, height):
    """The x and y of every pixel's centre."""
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)


def dither(level, ramp, softness=1.0):
    """Indices from `ramp` for levels in 0..1. A softness of 0 gives hard bands."""
    rows, columns = np.indices(level.shape)
    step = level * (len(ramp) - 1) + 0.5 + softness * (_BAYER[rows % 4, columns % 4] - 0.5)
    return np.array(ramp, np.uint8)[np.clip(step, 0, len(ramp) - 1).astype(int)]


def lit(dx, dy):
    """Brightness, 0..1, on a unit ball lit from the upper left."""
    height = np.sqrt(np.maximum(1 - dx**2 - dy**2, 0))
    return np.clip(0.2 + 0.8 * (-0.45 * dx - 0.6 * dy + 0.66 * height), 0, 1)


def ball(pixels, center, radii, ramp, softness=0.5):
    """Paint a shaded ellipse, and return where it lies."""
    x, y = grid(*pixels.shape[::-1])
    dx, dy = (x - center[0]) / radii[0], (y - center[1]) / radii[1]
    inside = dx**2 + dy**2 <= 1
    pixels[inside] = dither(lit(dx, dy), ramp, softness)[inside]
    return inside


def outline(pixels, index):
    """Ring everything drawn with a line one pixel wide."""
    solid = np.pad(pixels > 0, 1)
    beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    pixels[beside & (pixels == 0)] = index
    return pixels
