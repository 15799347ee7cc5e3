"""Arrays of sprite fields as OAM entries."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import FAR, BatchArrays
from vconsole.hardware.record.oam_entry import ENTRY


def pack_batch(
    model: bytes, order: NDArray[np.int64], arrays: BatchArrays, turns: NDArray[np.float64] | None
) -> bytes | None:
    """A copy of the entry `model` for each element in `order`. None if a value cannot be drawn.

    `turns` has a row of scaled cosines and one of sines, by entry. Tags gain the generation and element.
    """
    x, y, tile, flip_x, alpha, generation = (array.take(order) for array in arrays)
    if not np.isfinite([x, y, alpha]).all() or (tile < 0).any():
        return None
    table = bytearray(model) * len(order)
    entries = np.frombuffer(table, ENTRY)
    entries["x"], entries["y"] = np.floor(np.clip([x, y], -FAR, FAR) + 0.5)
    entries["tile"] = np.minimum(tile, 0xFFFF_FFFF)
    entries["flip_x"] = flip_x
    entries["alpha"] = np.clip(alpha, 0, 1) * 255 + 0.5
    entries["tag"] |= (generation & 0xFFFF) << 24 | order
    if turns is not None:
        cosine, sine = turns
        matrices = entries["transform"]
        matrices[:, 0], matrices[:, 1] = cosine, -sine
        matrices[:, 3], matrices[:, 4] = sine, cosine
    return bytes(table)
