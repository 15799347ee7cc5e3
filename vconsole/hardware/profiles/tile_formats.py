"""Tile encodings: between VRAM's bytes and 8x8 arrays of colour indices."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class TileFormat:
    """`pairs` interleaves two planes row by row, `planes` stores each whole, `packed` stores pixels."""

    bits: int
    layout: Literal["pairs", "planes", "packed"]

    @property
    def size(self) -> int:
        """Bytes in one tile."""
        return 8 * self.bits

    def decode(self, data: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Bytes to indices of shape (tiles, 8, 8)."""
        if self.layout == "packed":
            shifts = np.arange(8 - self.bits, -1, -self.bits, dtype=np.uint8)
            return (data[:, None] >> shifts & np.uint8((1 << self.bits) - 1)).reshape(-1, 8, 8)
        if self.layout == "pairs":
            data = data.reshape(-1, 8, 2).transpose(0, 2, 1)
        planes = np.unpackbits(data.reshape(-1, self.bits, 8), axis=2)
        indices = planes[:, 0].copy()
        for plane in range(1, self.bits):
            indices |= planes[:, plane] << plane
        return indices.reshape(-1, 8, 8)

    def encode(self, indices: NDArray[np.uint8]) -> bytes:
        """Indices of shape (tiles, 8, 8), each below `2 ** bits`, to bytes."""
        if self.layout == "packed":
            shifts = np.arange(8 - self.bits, -1, -self.bits, dtype=np.uint8)
            return bytes((indices.reshape(-1, len(shifts)) << shifts).sum(axis=1, dtype=np.uint8).tobytes())
        shifts = np.arange(self.bits, dtype=np.uint8)[:, None]
        planes = np.packbits(indices.reshape(-1, 1, 64) >> shifts & 1, axis=2)
        if self.layout == "pairs":
            planes = planes.reshape(-1, 2, 8).transpose(0, 2, 1)
        return planes.tobytes()


def cut_tiles(indices: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Cut a picture on the 8 px grid into (tiles, 8, 8), row by row."""
    height, width = indices.shape
    return indices.reshape(height // 8, 8, width // 8, 8).transpose(0, 2, 1, 3).reshape(-1, 8, 8)
