"""Choose tiles by the terrain at their four corners."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.world.noise import scramble, seed_words

Layout = tuple[int, int, int, int]

_ROW_OF_CORNER = np.array([0, 0, 1, 1])
_COLUMN_OF_CORNER = np.array([0, 1, 0, 1])
_SHIFTS = np.array([24, 16, 8, 0], np.uint32)


class Transitions:
    """The tiles of a sheet, by layout: the terrains at (top-left, top-right, bottom-left, bottom-right).

    A layout maps to a tile number, or to a list of variants.
    """

    def __init__(self, tiles: Mapping[Layout, int | Sequence[int]]) -> None:
        self.tiles: dict[Layout, tuple[int, ...]] = {}
        for layout, numbers in tiles.items():
            if np.shape(layout) != (4,) or not _whole(layout, 255):
                raise ValueError(f"layout {layout!r} must be four terrain numbers from 0 to 255")
            if not _whole(numbers, 2**31 - 1):
                raise ValueError(f"layout {layout} needs a tile number or a list of them, not {numbers!r}")
            self.tiles[layout] = tuple(np.ravel(numbers).tolist())
        if not self.tiles:
            raise ValueError("there are no layouts; give at least {(0, 0, 0, 0): tile}")
        ordered = sorted(self.tiles)
        self._layouts = np.array(ordered, np.uint8)
        self._codes = (self._layouts.astype(np.uint32) << _SHIFTS).sum(axis=1, dtype=np.uint32)
        self._counts = np.array([len(self.tiles[layout]) for layout in ordered])
        self._starts = np.cumsum(self._counts) - self._counts
        self._numbers = np.array([number for layout in ordered for number in self.tiles[layout]], np.int32)
        self._steps, self._depth = self._border_tree()

    @staticmethod
    def chain(count: int, *, diagonals: bool = True, variants: int = 0) -> Transitions:
        """The standard sheet, on which each of `count` terrains borders the next.

        Row n has 16 tiles from terrain n to n + 1; a tile's column adds 1, 2, 4 and 8 for the top-left,
        top-right, bottom-left and bottom-right corners of terrain n + 1. After those rows come
        `variants` more plain tiles for each terrain in turn. Without `diagonals`, columns 6 and 9 go unused.
        """
        if not 2 <= count <= 256 or variants < 0:
            raise ValueError(
                f"a chain needs 2 to 256 terrains and 0 or more variants, not {count}, {variants}"
            )
        tiles: dict[Layout, list[int]] = {}
        for low, bits in product(range(count - 1), range(16)):
            if diagonals or bits not in (6, 9):
                layout = (low + (bits & 1), low + (bits >> 1 & 1), low + (bits >> 2 & 1), low + (bits >> 3))
                tiles.setdefault(layout, [low * 16 + bits])
        for kind in range(count):
            first = (count - 1) * 16 + kind * variants
            tiles[kind, kind, kind, kind] += range(first, first + variants)
        return Transitions(tiles)

    def mend(self, corners: ArrayLike) -> NDArray[np.uint8]:
        """A copy of a grid of corners in which every cell has a tile.

        A corner only ever steps along the borders that the tiles have, towards the lowest terrain. So
        mending always ends, and sea against rock gains the beach and the grass between them.
        """
        grid = self._checked(corners)
        width = grid.shape[1] - 1
        _, found = self._find(_codes(grid))
        rows, columns = np.nonzero(~found)
        while rows.size:
            where = rows[:, None] + _ROW_OF_CORNER, columns[:, None] + _COLUMN_OF_CORNER
            codes = (grid[where].astype(np.uint32) << _SHIFTS).sum(axis=1, dtype=np.uint32)
            _, found = self._find(codes)
            faulty = ~found
            if not faulty.any():
                break
            distinct, inverse = np.unique(codes[faulty], return_inverse=True)
            wanted = np.array([self._nearest(code) for code in distinct])[inverse]
            row, column = where[0][faulty], where[1][faulty]
            changed = wanted != grid[row, column]
            row = row[changed]
            column = column[changed]
            wanted = wanted[changed]
            # Where cells disagree about a corner, the one that goes furthest wins.
            for depth in np.unique(self._depth[wanted])[::-1]:
                chosen = self._depth[wanted] == depth
                grid[row[chosen], column[chosen]] = wanted[chosen]
            touched_rows = np.clip(row[:, None] - _ROW_OF_CORNER, 0, grid.shape[0] - 2)
            touched_columns = np.clip(column[:, None] - _COLUMN_OF_CORNER, 0, width - 1)
            rows, columns = np.divmod(np.unique(touched_rows * width + touched_columns), width)
        return grid

    def arrange(self, corners: ArrayLike, seed: int = 0) -> NDArray[np.int32]:
        """The tile of each cell of a mended grid: one row and one column fewer than it has corners."""
        grid = self._checked(corners)
        index, found = self._find(_codes(grid))
        if not found.all():
            row, column = np.argwhere(~found)[0]
            layout = tuple(grid[row : row + 2, column : column + 2].ravel().tolist())
            raise ValueError(
                f"no tile has the layout {layout} of row {row}, column {column}; call mend first"
            )
        height, width = index.shape
        columns, rows = np.arange(width, dtype=np.uint32), np.arange(height, dtype=np.uint32)[:, None]
        hashes = scramble(columns, rows, seed_words(seed, -1)[0])
        tiles: NDArray[np.int32] = self._numbers[self._starts[index] + hashes % self._counts[index]]
        return tiles

    def _find(self, codes: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        index = np.minimum(np.searchsorted(self._codes, codes), len(self._codes) - 1)
        return index, self._codes[index] == codes

    def _nearest(self, code: np.uint32) -> NDArray[np.uint8]:
        costs = self._steps[(code >> _SHIFTS) & 255, self._layouts].sum(axis=1)
        layout: NDArray[np.uint8] = self._layouts[costs.argmin()]
        return layout

    def _border_tree(self) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Steps from each terrain to those between it and the lowest (else infinite), and its depth."""
        kinds = sorted({kind for layout in self.tiles for kind in layout})
        for kind in kinds:
            if (kind,) * 4 not in self.tiles:
                raise ValueError(f"terrain {kind} has no plain tile; add the layout {(kind,) * 4}")
        borders = {frozenset(layout) for layout in self.tiles}
        steps = np.full((256, 256), np.inf)
        depth = np.full(256, -1, np.intp)
        steps[kinds[0], kinds[0]] = depth[kinds[0]] = 0
        reached = [kinds[0]]
        for parent in reached:
            for kind in kinds:
                if depth[kind] < 0 and frozenset((parent, kind)) in borders:
                    steps[kind] = steps[parent] + 1
                    depth[kind] = depth[parent] + 1
                    steps[kind, kind] = 0
                    reached.append(kind)
        if apart := sorted(set(kinds) - set(reached)):
            raise ValueError(f"no tiles lead from terrain {apart[0]} to any of {reached}; add their border")
        return steps, depth

    def _checked(self, corners: ArrayLike) -> NDArray[np.uint8]:
        grid = np.asarray(corners)
        if grid.ndim != 2 or min(grid.shape) < 2 or not _whole(grid, 255):
            raise ValueError("corners must be a 2-D array, at least 2x2, of terrain numbers from 0 to 255")
        grid = grid.astype(np.uint8)
        unknown = grid[self._depth[grid] < 0]
        if unknown.size:
            raise ValueError(f"terrain {unknown[0]} has no tiles; add some, or use fewer ranges")
        return grid


def _whole(values: ArrayLike, largest: int) -> bool:
    array = np.asarray(values)
    return bool(array.size and array.dtype.kind in "biu" and array.min() >= 0 and int(array.max()) <= largest)


def _codes(grid: NDArray[np.uint8]) -> NDArray[np.uint32]:
    wide = grid.astype(np.uint32)
    pairs = wide[:, :-1] << np.uint32(8) | wide[:, 1:]
    return np.asarray(pairs[:-1] << np.uint32(16) | pairs[1:], np.uint32)
