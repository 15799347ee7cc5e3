"""Map encodings: between VRAM's bytes and the one cell word that the PPU draws from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.uint32]
Bytes = NDArray[np.uint8]

# The cell word, which is also the expanded profiles' own encoding. The flips act on the screen's axes;
# TRANSPOSE then swaps them, which gives all eight orientations.
CELL_TILE = 0xFFFF
CELL_PALETTE_SHIFT = 16
CELL_FLIP_X = 1 << 24
CELL_FLIP_Y = 1 << 25
CELL_TRANSPOSE = 1 << 26
CELL_PRIORITY = 1 << 27
CELL_EMPTY = 1 << 28


@dataclass(frozen=True)
class MapFormat(ABC):
    """How a map lies in VRAM. A new profile can borrow one, such as `SNES.map_format`."""

    flips: bool
    turns: bool
    palette_block: int
    """Cells on each side of the square that shares one palette."""

    @property
    @abstractmethod
    def size_unit(self) -> tuple[int, int]:
        """A map's columns and rows must be multiples of these."""

    @abstractmethod
    def runs(self, columns: int, rows: int) -> tuple[tuple[int, int], ...]:
        """A map's bytes as (offset from its base, length), in the order that `decode` and `encode` use."""

    def offsets(self, columns: int, rows: int) -> NDArray[np.intp]:
        """The offset from a map's base of each byte in `runs`."""
        return _offsets(self.runs(columns, rows))

    @abstractmethod
    def cell_offsets(self, columns: int, rows: int, column: int, row: int) -> list[int]:
        """The offsets of the bytes that describe one cell."""

    @abstractmethod
    def decode(self, data: Bytes, columns: int, rows: int) -> Cells:
        """A map's bytes to cell words, `[row, column]`."""

    @abstractmethod
    def encode(self, cells: Cells) -> Bytes:
        """Cell words to a map's bytes. What the format cannot store is left out."""


@cache
def _offsets(runs: tuple[tuple[int, int], ...]) -> NDArray[np.intp]:
    return np.concatenate([np.arange(start, start + length) for start, length in runs])


def _from_screens(entries: Cells, columns: int, rows: int, screen: tuple[int, int]) -> Cells:
    width, height = screen
    return (
        entries.reshape(rows // height, columns // width, height, width).swapaxes(1, 2).reshape(rows, columns)
    )


def _cell_number(columns: int, column: int, row: int, screen: tuple[int, int]) -> int:
    """A cell's place in a map that is stored screen by screen."""
    width, height = screen
    screens_before = row // height * (columns // width) + column // width
    return (screens_before * height + row % height) * width + column % width


def _to_screens(cells: Cells, screen: tuple[int, int]) -> Cells:
    width, height = screen
    rows, columns = cells.shape
    return (
        cells.reshape(rows // height, height, columns // width, width)
        .swapaxes(1, 2)
        .reshape(-1, height, width)
    )


class MapField(NamedTuple):
    """Bits that a machine's map word and the cell word have in common."""

    word_bit: int
    cell_bit: int
    width: int


@dataclass(frozen=True)
class WordMap(MapFormat):
    """A map that has one word for each cell."""

    word: str
    """The word's NumPy type, which gives its size and byte order."""
    fields: tuple[MapField, ...]
    screen: tuple[int, int] | None = None
    """Larger maps are whole screens of this size, one after another."""
    high_byte_offset: int = 0
    """If set, the words' high bytes lie this far after their low bytes."""

    @property
    def size_unit(self) -> tuple[int, int]:
        return self.screen or (1, 1)

    def runs(self, columns: int, rows: int) -> tuple[tuple[int, int], ...]:
        if self.high_byte_offset:
            return (0, columns * rows), (self.high_byte_offset, columns * rows)
        return ((0, columns * rows * np.dtype(self.word).itemsize),)

    def cell_offsets(self, columns: int, rows: int, column: int, row: int) -> list[int]:
        number = _cell_number(columns, column, row, self.screen or (columns, rows))
        if self.high_byte_offset:
            return [number, number + self.high_byte_offset]
        size = np.dtype(self.word).itemsize
        return list(range(number * size, (number + 1) * size))

    @cached_property
    def _cell_bits(self) -> list[Cells]:
        """For each byte of a word, the bits that each of its values puts in the cell word."""
        size = np.dtype(self.word).itemsize
        one_byte_set = np.eye(size, dtype=np.uint8)[:, None] * np.arange(256, dtype=np.uint8)[:, None]
        words = one_byte_set.view(self.word)[..., 0].astype(np.uint32)
        cells = np.zeros_like(words)
        for word_bit, cell_bit, width in self.fields:
            cells |= (words >> word_bit & (1 << width) - 1) << cell_bit
        return list(cells)

    def decode(self, data: Bytes, columns: int, rows: int) -> Cells:
        size = np.dtype(self.word).itemsize
        first, *others = data.reshape(size, -1) if self.high_byte_offset else data.reshape(-1, size).T
        cells = self._cell_bits[0].take(first)
        for bits, values in zip(self._cell_bits[1:], others, strict=True):
            cells |= bits.take(values)
        return _from_screens(cells, columns, rows, self.screen or (columns, rows))

    def encode(self, cells: Cells) -> Bytes:
        cells = (_to_screens(cells, self.screen) if self.screen else cells).ravel()
        words = np.zeros_like(cells)
        for word_bit, cell_bit, width in self.fields:
            words |= (cells >> cell_bit & (1 << width) - 1) << word_bit
        data = words.astype(self.word).view(np.uint8)
        return data.reshape(-1, 2).T.ravel() if self.high_byte_offset else data


@dataclass(frozen=True)
class NameTables(MapFormat):
    """Screens of 32x30 tile bytes, each followed by 64 bytes with two palette bits per 2x2 cells."""

    screen_rows: int = 30
    """With 32, the attribute bytes are read as two more rows of tiles. Such a map is never encoded."""

    @property
    def size_unit(self) -> tuple[int, int]:
        return 32, self.screen_rows

    def runs(self, columns: int, rows: int) -> tuple[tuple[int, int], ...]:
        return ((0, columns // 32 * (rows // self.screen_rows) * 1024),)

    def cell_offsets(self, columns: int, rows: int, column: int, row: int) -> list[int]:
        screen, cell = divmod(_cell_number(columns, column, row, self.size_unit), 32 * self.screen_rows)
        return [screen * 1024 + cell, screen * 1024 + int(_ATTRIBUTE_BYTE[cell])]

    def decode(self, data: Bytes, columns: int, rows: int) -> Cells:
        screens = data.reshape(-1, 1024)
        palettes = (screens.take(_ATTRIBUTE_BYTE, axis=1) >> _ATTRIBUTE_SHIFT & 3).astype(np.uint32)
        cells = palettes << CELL_PALETTE_SHIFT | screens
        return _from_screens(cells[:, : 32 * self.screen_rows], columns, rows, self.size_unit)

    def encode(self, cells: Cells) -> Bytes:
        screens = _to_screens(cells, (32, 30))
        blocks = np.zeros((len(screens), 16, 16), np.uint8)
        blocks[:, :15] = screens[:, ::2, ::2] >> CELL_PALETTE_SHIFT & 3
        top = blocks[:, ::2]
        bottom = blocks[:, 1::2]
        attributes = top[..., ::2] | top[..., 1::2] << 2 | bottom[..., ::2] << 4 | bottom[..., 1::2] << 6
        return np.hstack([screens.reshape(-1, 960).astype(np.uint8), attributes.reshape(-1, 64)]).ravel()


# For each of a name table's cells: the attribute byte that holds its palette, and where in that byte.
_ROW, _COLUMN = np.divmod(np.arange(1024), 32)
_ATTRIBUTE_BYTE = 960 + _ROW // 4 * 8 + _COLUMN // 4
_ATTRIBUTE_SHIFT = ((_ROW & 2) * 2 + (_COLUMN & 2)).astype(np.uint8)

# Where each field starts in the cell word.
_TILE = 0
_PALETTE = CELL_PALETTE_SHIFT
_FLIPS = CELL_FLIP_X.bit_length() - 1
_PRIORITY = CELL_PRIORITY.bit_length() - 1

GBC_MAP = WordMap(
    flips=True,
    turns=False,
    palette_block=1,
    word="<u2",
    fields=(
        MapField(0, _TILE, 8),
        MapField(8, _PALETTE, 3),
        MapField(11, _TILE + 9, 1),  # This is the bank bit, and bank 1 starts 512 tiles into VRAM.
        MapField(13, _FLIPS, 2),
        MapField(15, _PRIORITY, 1),
    ),
    high_byte_offset=0x2000,
)
NES_MAP = NameTables(flips=False, turns=False, palette_block=2)
NES_MAP_WITH_ATTRIBUTE_ROWS = NameTables(flips=False, turns=False, palette_block=2, screen_rows=32)
SNES_MAP = WordMap(
    flips=True,
    turns=False,
    palette_block=1,
    word="<u2",
    fields=(
        MapField(0, _TILE, 10),
        MapField(10, _PALETTE, 3),
        MapField(13, _PRIORITY, 1),
        MapField(14, _FLIPS, 2),
    ),
    screen=(32, 32),
)
GENESIS_MAP = WordMap(
    flips=True,
    turns=False,
    palette_block=1,
    word=">u2",
    fields=(
        MapField(0, _TILE, 11),
        MapField(11, _FLIPS, 2),
        MapField(13, _PALETTE, 2),
        MapField(15, _PRIORITY, 1),
    ),
)
MODE_7_MAP = WordMap(flips=False, turns=False, palette_block=1, word="<u2", fields=(MapField(0, _TILE, 8),))
EXPANDED_MAP = WordMap(
    flips=True, turns=True, palette_block=1, word="<u4", fields=(MapField(0, 0, CELL_EMPTY.bit_length()),)
)
