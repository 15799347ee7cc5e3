"""The SNES's Mode 7 in its own integer arithmetic, as a matrix for each line."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import PLACEMENT

REGISTER_COUNT = 8
"""M7_A to M7_D, the centre and the scroll, which follow one another in a snapshot."""
_LAST_PIXEL = 255
_DROPPED_BITS = 63


class Mode7(NamedTuple):
    """The settings that hold for a whole band."""

    flip_x: bool
    flip_y: bool
    mosaic: int


def _signed(values: NDArray[Any], bits: int) -> NDArray[Any]:
    sign = 1 << bits - 1
    extended: NDArray[Any] = ((values & 2 * sign - 1) ^ sign) - sign
    return extended


def mode_7_placements(mode: Mode7, registers: NDArray[np.int64], height: int) -> NDArray[np.void]:
    """Each line's matrix from the screen to the map. `registers` is [line, register], or one line for all.

    Every value is a whole number of 512ths, so the kernels' doubles hold it exactly.
    """
    a, b, c, d = _signed(registers[:, :4], 16).T
    center_x, center_y, scroll_x, scroll_y = _signed(registers[:, 4:], 13).T
    dx, dy = (
        np.where(offset & 0x2000, offset | ~1023, offset & 1023)
        for offset in (scroll_x - center_x, scroll_y - center_y)
    )
    lines = np.arange(height)
    # The SNES calls the first line of the picture line 1.
    y = lines - lines % max(mode.mosaic, 1) + 1
    if mode.flip_y:
        y = _LAST_PIXEL - y
    placements = np.zeros(height, PLACEMENT)
    matrix = placements["matrix"]
    for row, across, down, center in ((0, a, b, center_x), (3, c, d, center_y)):
        start = (across * dx & ~_DROPPED_BITS) + (down * dy & ~_DROPPED_BITS) + (down * y & ~_DROPPED_BITS)
        start += 256 * center
        step = across
        if mode.flip_x:
            start += across * _LAST_PIXEL
            step = -across
        matrix[:, row] = step / 256
        # The kernels map a pixel's centre, and the SNES its corner.
        matrix[:, row + 2] = (start - step / 2) / 256
    matrix[:, 8] = 1
    return placements
