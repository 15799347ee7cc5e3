"""Blur kernels whose cost does not grow with their radius."""

from __future__ import annotations

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import Light

_EXACT_UP_TO = 4
# Beyond this the sums would pass 32 bits. A wider blur keeps this shape and dims as the true one does.
_WIDEST = 360


@read_only_data
class Blur:
    """One blur. Radii that give the same kernel give the same object, which lets halos share a pass."""

    taps: NDArray[np.int32]
    scale: int
    reach: int

    def apply(self, light: Light) -> None:
        kernels.active.blur(light, self.taps, self.scale)


def _gaussian(radius: float) -> list[float]:
    """The weights from the middle outwards."""
    sigma = max(radius, 0.5) / 2
    return [math.exp(-0.5 * (offset / sigma) ** 2) for offset in range(math.ceil(radius) + 1)]


def _three_slopes(radius: float) -> list[int]:
    """A flat top, a steep side and a shallow tail, with corners placed to spread as the Gaussian does."""
    bell = _gaussian(radius)
    variance = 2 * sum(weight * offset**2 for offset, weight in enumerate(bell)) / (2 * sum(bell) - 1)

    def mismatch(corners: tuple[int, ...]) -> float:
        top, knee, foot = (corner**2 for corner in corners)
        return abs((foot**2 + knee**2 - 2 * top**2) / (foot + knee - 2 * top) - 1 - 6 * variance)

    near = [(math.floor(share * radius), math.floor(share * radius) + 1) for share in (0.15, 0.72, 1.2)]
    top, knee, foot = min(itertools.product(*near), key=mismatch)
    return [foot - offset + max(knee - offset, 0) - 2 * max(top - offset, 0) for offset in range(foot)]


@lru_cache(maxsize=256)
def _from_weights(weights: tuple[int, ...], dimming: float) -> Blur:
    padded = [weights[1] if len(weights) > 1 else 0, *weights, 0, 0]
    bends = [
        padded[offset] - 2 * padded[offset + 1] + padded[offset + 2] for offset in range(len(weights) + 1)
    ]
    bends[0] //= 2  # Every tap is used on both sides, even the middle one.
    taps = np.array([(offset, bend) for offset, bend in enumerate(bends) if bend], np.int32)
    return Blur(taps, round(dimming * 2**32 / (2 * sum(weights) - weights[0])), len(weights) - 1)


@lru_cache(maxsize=256)
def blur_of(radius: float) -> Blur:
    """The blur for a radius above 0: the Gaussian itself when narrow, and a close cheap shape when wide."""
    radius = max(round(radius, 6), 1e-6)  # A rotation's scale is 1 only to within rounding.
    if radius <= _EXACT_UP_TO:
        return _from_weights(tuple(round(weight * 8192) for weight in _gaussian(radius)), 1.0)
    return _from_weights(tuple(_three_slopes(min(radius, _WIDEST))), min(1.0, _WIDEST / radius))
