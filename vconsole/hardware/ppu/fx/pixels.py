"""The FX unit's fixed-point numbers."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.ppu.fx.program import Weights
from vconsole.hardware.ppu.kernels.interface import MAX_GAIN, UNIT_GAIN, WHOLE


def gain_of(factor: float) -> int:
    """A multiplier of colour. It stops at 256, where the faintest colour has become white."""
    return int(min(factor * UNIT_GAIN + 0.5, MAX_GAIN))


def opacity_of(alpha: int, other_alpha: int = 255) -> int:
    """The product of two alphas of 0..255, as a share of WHOLE."""
    return (alpha * other_alpha * WHOLE + 32512) // 65025


def multiply_weights(first: Weights, second: Weights) -> Weights:
    return ((first.astype(np.int32) * second + WHOLE // 2) >> 10).astype(np.uint16)
