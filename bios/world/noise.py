"""Seeded two-dimensional simplex noise, over whole arrays."""

from __future__ import annotations

import hashlib
import math
import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MAX_SAMPLES = 4097 * 4097

_SKEW = (math.sqrt(3) - 1) / 2
_UNSKEW = (3 - math.sqrt(3)) / 6
# Twelve unit gradients, none along an axis. Literals, since sin and cos differ between maths libraries.
_QUARTER = [(0.96592583, 0.25881905), (0.70710678, 0.70710678), (0.25881905, 0.96592583)]
_GRADIENTS = np.array([(x * a, y * b) for x, y in _QUARTER for a in (1, -1) for b in (1, -1)], np.float32)
# One octave peaks at 0.01008; this brings it just inside -1..1.
_GAIN = 99.0
_BLOCK_SAMPLES = 16384


def simplex_noise(
    size: Sequence[int],
    seed: int = 0,
    *,
    scale: float = 64.0,
    octaves: int = 4,
    roughness: float = 0.5,
    origin: Sequence[float] = (0, 0),
) -> NDArray[np.float32]:
    """Smooth noise in 0..1, indexed [row, column], for a `size` of (width, height).

    `scale` is about the width of the largest hills, in samples. Each further octave has half the scale
    and `roughness` times the height. Pieces with the same seed join up according to their `origin`.
    """
    width, height = checked_size(size)
    if not (0 < scale < math.inf and 1 <= octaves <= 16 and 0 <= roughness <= 1):
        raise ValueError(
            f"noise needs a scale above 0, 1 to 16 octaves and a roughness in 0..1, "
            f"not {scale}, {octaves} and {roughness}"
        )
    total = np.zeros((height, width), np.float32)
    xs, ys = np.arange(width) + float(origin[0]), (np.arange(height) + float(origin[1]))[:, None]
    rows = max(_BLOCK_SAMPLES // width, 1)  # Blocks keep the temporaries in cache.
    weight = 1.0
    weights = 0.0
    for octave in range(octaves):
        # The shift keeps the octaves' lattices, where noise is zero, from lining up at the origin.
        key, shift_x, shift_y = seed_words(seed, octave)
        frequency = 2**octave / scale
        x, y = xs * frequency + shift_x / 2**24, ys * frequency + shift_y / 2**24
        for top in range(0, height, rows):
            total[top : top + rows] += _octave(x, y[top : top + rows], key) * np.float32(weight)
        weights += weight
        weight *= roughness
    return np.clip(total * np.float32(_GAIN / 2 / weights) + np.float32(0.5), 0, 1)


def checked_size(size: Sequence[int]) -> tuple[int, int]:
    """A (width, height) that is whole, positive and not absurd."""
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise TypeError(f"size must be a (width, height) of whole numbers, not {size!r}") from None
    if width < 1 or height < 1 or width * height > MAX_SAMPLES:
        raise ValueError(f"a size of {width}x{height} is outside the limits: at least 1x1, at most 4096x4096")
    return width, height


def seed_words(seed: int, stream: int) -> list[int]:
    """Three 32-bit numbers that are the same for a seed on every system and NumPy version."""
    digest = hashlib.sha256(f"{operator.index(seed)} {stream}".encode()).digest()
    return [int.from_bytes(digest[start : start + 4], "little") for start in (0, 4, 8)]


def scramble(columns: NDArray[np.uint32], rows: NDArray[np.uint32], key: int) -> NDArray[np.uint32]:
    """A well-mixed number for each lattice point."""
    mixed: NDArray[np.uint32] = (columns * np.uint32(0x9E3779B1)) ^ (
        rows * np.uint32(0x85EBCA77) + np.uint32(key)
    )
    mixed = (mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x2C1B3C6D)
    mixed = (mixed ^ (mixed >> np.uint32(13))) * np.uint32(0x297A2D39)
    mixed >>= np.uint32(16)
    return mixed


def _octave(x: NDArray[np.float64], y: NDArray[np.float64], key: int) -> NDArray[np.float32]:
    skew = (x + y) * _SKEW
    i, j = np.floor(x + skew), np.floor(y + skew)
    unskew = (i + j) * _UNSKEW
    dx, dy = (x - i + unskew).astype(np.float32), (y - j + unskew).astype(np.float32)
    columns, rows = i.astype(np.int64).astype(np.uint32), j.astype(np.int64).astype(np.uint32)
    upper = dx > dy
    total: NDArray[np.float32] = np.zeros_like(dx)
    for corner, (across, down) in enumerate(((np.False_, np.False_), (upper, ~upper), (np.True_, np.True_))):
        shift = np.float32(corner * _UNSKEW)
        u, v = dx - across + shift, dy - down + shift
        pick = scramble(columns + across, rows + down, key) * np.uint32(12) >> np.uint32(16)
        falloff = np.maximum(np.float32(0.5) - u * u - v * v, 0)
        falloff *= falloff
        total += falloff * falloff * (_GRADIENTS[:, 0].take(pick) * u + _GRADIENTS[:, 1].take(pick) * v)
    return total
