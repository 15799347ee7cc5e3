"""Tile encodings: between VRAM's bytes and 8x8 arrays of colour indices."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.checks import check_whole, refuse

TileLayout = Literal["pairs", "planes", "packed"]


@dataclass(frozen=True)
class TileFormat:
    """How a tile's pixels, of `bits` bits each, lie in VRAM.

    "planes" stores one whole bit plane after another, "pairs" interleaves two planes row by row, and "packed"
    keeps each pixel's bits together.
    """

    bits: int
    layout: TileLayout

    def __post_init__(self) -> None:
        check_whole(self, "bits", 1, 8)
        if self.layout not in get_args(TileLayout):
            refuse(self, "layout", f"one of {list(get_args(TileLayout))}")
        if self.layout == "pairs" and self.bits % 2:
            refuse(self, "bits", 'even in the "pairs" layout')
        if self.layout == "packed" and 8 % self.bits:
            refuse(self, "bits", '1, 2, 4 or 8 in the "packed" layout')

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
        if self.layout == "packed" and self.bits == 8:
            return indices.astype(np.uint8, copy=False).tobytes()
        if self.layout == "packed":
            shifts = np.arange(8 - self.bits, -1, -self.bits, dtype=np.uint8)
            return bytes((indices.reshape(-1, len(shifts)) << shifts).sum(axis=1, dtype=np.uint8).tobytes())
        shifts = np.arange(self.bits, dtype=np.uint8)[:, None]
        planes = np.packbits(indices.reshape(-1, 1, 64) >> shifts & 1, axis=2)
        if self.layout == "pairs":
            planes = planes.reshape(-1, 2, 8).transpose(0, 2, 1)
        return planes.tobytes()


@dataclass(frozen=True)
class _OddBytes(TileFormat):
    """A pixel in each odd byte. The even bytes between them hold a map."""

    @property
    def size(self) -> int:
        return 128

    def decode(self, data: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return data[1::2].reshape(-1, 8, 8).copy()


MODE_7_TILES = _OddBytes(8, "packed")


def cut_tiles(indices: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Cut a picture on the 8 px grid into (tiles, 8, 8), row by row."""
    height, width = indices.shape
    return indices.reshape(height // 8, 8, width // 8, 8).transpose(0, 2, 1, 3).reshape(-1, 8, 8)
