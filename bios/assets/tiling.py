"""Cut pictures into a grid of pieces, and find the 8x8 tiles that repeat."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Pixels
from bios.geometry.orientation import mirror_images

_Item = TypeVar("_Item", bound=np.generic)
Numbers = NDArray[np.signedinteger[Any]]

_FLIPS = [(flip_x, flip_y) for flip_y in (False, True) for flip_x in (False, True)]
"""In the order of `mirror_images`."""


def pad_grid(pictures: NDArray[_Item], side: int, padding: int) -> NDArray[_Item]:
    """A copy of a stack of pictures, padded on the right and below to a multiple of `side`."""
    count, height, width = pictures.shape
    padded = np.full((count, height + -height % side, width + -width % side), padding, pictures.dtype)
    padded[:, :height, :width] = pictures
    return padded


def split_grid(pictures: NDArray[_Item], width: int, height: int) -> NDArray[_Item]:
    """Cut each of a stack of pictures into pieces, as [picture, row, column, y, x]."""
    count, full_height, full_width = pictures.shape
    return pictures.reshape(count, full_height // height, height, full_width // width, width).swapaxes(2, 3)


def join_grid(pieces: NDArray[_Item]) -> NDArray[_Item]:
    """The reverse of `split_grid`."""
    count, rows, columns, height, width = pieces.shape
    return pieces.swapaxes(2, 3).reshape(count, rows * height, columns * width)


class SharedTile(NamedTuple):
    """The tile that can stand in for another, and the flips with which it does."""

    number: int
    flip_x: bool
    flip_y: bool


class TileDeduplicator:
    """Remembers each tile that it is shown, in all four mirrorings."""

    def __init__(self) -> None:
        self._known: dict[bytes, tuple[int, tuple[bool, bool]]] = {}

    def share(self, tile: Pixels, number: int) -> SharedTile:
        """An earlier tile that looks the same. If there is none, this one is remembered as `number`."""
        key = tile.tobytes()
        if key not in self._known:
            for image, flips in zip(mirror_images(key), _FLIPS, strict=True):
                self._known.setdefault(image, (number, flips))
        first_number, flips = self._known[key]
        return SharedTile(first_number, *flips)
