"""Indexed sheets of art, their holes, and the grids that they are cut into."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry.primitives import (
    CELL,
    AssetDimensions,
    AssetSlot,
    IntRect,
    Size,
    check_frame_size,
    round_up,
)


@dataclass(frozen=True)
class TransparentIndices:
    """The palette indices that are holes in a sheet."""

    indices: frozenset[int] = frozenset()

    NONE: ClassVar[TransparentIndices]
    GAME_BOY: ClassVar[TransparentIndices]
    GAME_BOY_COLOR: ClassVar[TransparentIndices]

    @staticmethod
    def of(indices: Iterable[int]) -> TransparentIndices:
        """These indices, each 0..255, as holes."""
        try:
            given = list(indices)
        except TypeError:
            raise TypeError(f"transparent indices are a collection: write [{indices!r}]") from None
        for index in given:
            if not isinstance(index, int | np.integer) or not 0 <= index <= 255:
                raise ValueError(f"transparent index {index!r} must be a whole number in 0..255")
        return TransparentIndices(frozenset(map(int, given)))

    def __contains__(self, index: object) -> bool:
        return index in self.indices

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self.indices))

    def __len__(self) -> int:
        return len(self.indices)


TransparentIndices.NONE = TransparentIndices()
TransparentIndices.GAME_BOY = TransparentIndices.GAME_BOY_COLOR = TransparentIndices.of([0])


class ReadOrder(Enum):
    """The order in which `Atlas.slice` lists pieces. The first direction named runs fastest."""

    # (along rows, column step, row step)
    LEFT_RIGHT_THEN_DOWN = (True, 1, 1)
    LEFT_RIGHT_THEN_UP = (True, 1, -1)
    RIGHT_LEFT_THEN_DOWN = (True, -1, 1)
    RIGHT_LEFT_THEN_UP = (True, -1, -1)
    TOP_BOTTOM_THEN_RIGHT = (False, 1, 1)
    TOP_BOTTOM_THEN_LEFT = (False, -1, 1)
    BOTTOM_TOP_THEN_RIGHT = (False, 1, -1)
    BOTTOM_TOP_THEN_LEFT = (False, -1, -1)


def _checked_indices(indices: ArrayLike) -> NDArray[np.uint8]:
    try:
        array = np.asarray(indices)
    except ValueError:
        raise ValueError(
            "an atlas is a 2-D array of palette indices, but these rows differ in length"
        ) from None
    if array.ndim != 2:
        hint = "; for a picture in colour use video.load" if array.ndim == 3 else ""
        raise ValueError(
            f"an atlas is a 2-D array of palette indices [row, column], not {array.ndim}-D{hint}"
        )
    height, width = array.shape
    if not array.size or width % CELL or height % CELL:
        raise ValueError(f"an atlas of {width}x{height} must be a positive multiple of 8 each way: pad it")
    if array.dtype.kind not in "iu":
        raise ValueError(f"an atlas holds integers, not {array.dtype}: convert it with .astype('uint8')")
    if array.dtype != np.uint8 and (array.min() < 0 or array.max() > 255):
        raise ValueError(f"an atlas holds indices in 0..255, but this one spans {array.min()}..{array.max()}")
    copy = np.array(array, np.uint8, order="C")
    copy.flags.writeable = False
    return copy


class Atlas:
    """A handle on a sheet of palette indices. Get one from `Video.upload_atlas`."""

    __slots__ = (
        "__weakref__",
        "_crops",
        "_file_frames",
        "_frame_size",
        "_parent",
        "_store_token",
        "height",
        "indices",
        "name",
        "source",
        "transparent",
        "width",
    )

    def __init__(
        self,
        indices: ArrayLike,
        transparent: TransparentIndices | Iterable[int] = TransparentIndices.NONE,
        name: str = "",
    ) -> None:
        self.indices = _checked_indices(indices)
        self.transparent = TransparentIndices.of(transparent)
        self.height: int = self.indices.shape[0]
        self.width: int = self.indices.shape[1]
        self.name = name
        self.source = 0
        """Its number in the console's atlas store, for an OAM entry's `source`; 0 once released."""
        # This is for `SharedSheets` alone. It tells which console holds the atlas, and is None once released.
        self._store_token: object = None
        # If loading moved a picture's frames, this gives the tile for each one's rectangle in the file.
        self._file_frames: dict[IntRect, int] = {}
        self._frame_size: Size | None = None
        # These are for `crops` and `SharedSheets`.
        self._crops: dict[object, Atlas] = {}
        self._parent: Atlas | None = None

    def __repr__(self) -> str:
        return f"<Atlas {self.name + ' ' if self.name else ''}{self.width}x{self.height}>"

    def __deepcopy__(self, memo: object) -> Atlas:
        return self  # a handle: a copied sprite still shows the same sheet

    def slice(
        self, size: Size, order: ReadOrder = ReadOrder.LEFT_RIGHT_THEN_DOWN, count: int = 0
    ) -> list[AssetSlot]:
        """Cut the sheet into whole pieces of `size`. A positive `count` keeps at most that many."""
        piece = check_frame_size(size)
        # Loading pads a picture's frames to whole tiles, so they are listed by the room that each takes.
        room = AssetDimensions(*(map(round_up, piece) if piece == self._frame_size else piece))
        along_rows, column_step, row_step = order.value
        columns = [n * room.width // CELL for n in range(self.width // room.width)][::column_step]
        stride = room.height // CELL * (self.width // CELL)
        rows = [n * stride for n in range(self.height // room.height)][::row_step]
        slow, fast = (rows, columns) if along_rows else (columns, rows)
        slots = [AssetSlot(outer + inner, piece) for outer in slow for inner in fast]
        return slots[:count] if count > 0 else slots


class LiveAtlas(Atlas):
    """An atlas whose `indices` may be written at any time. `submit` reads them afresh for each frame."""

    __slots__ = ("serial", "tile_count")
    _serials = itertools.count()

    def __init__(self, indices: ArrayLike, transparent: Iterable[int], name: str) -> None:
        super().__init__(indices, transparent, name)
        self.indices.flags.writeable = True
        self.tile_count = self.indices.size // CELL**2
        self.serial = next(self._serials)
        """Tells this atlas from every other, even after it is gone."""

    def cut(self, tiles: ArrayLike) -> NDArray[np.uint8]:
        """A copy of some tiles' pixels, as [tile, row, column]."""
        rows, columns = np.divmod(np.asarray(tiles, np.intp), self.width // CELL)
        # Each row of a tile moves as one 64-bit word.
        words = self.indices.view(np.uint64).reshape(self.height // CELL, CELL, -1)
        return np.ascontiguousarray(words[rows, :, columns]).view(np.uint8).reshape(-1, CELL, CELL)

    def snapshot(self) -> Atlas:
        """A plain atlas with the pixels as they are now."""
        return Atlas(self.indices, self.transparent, self.name)
