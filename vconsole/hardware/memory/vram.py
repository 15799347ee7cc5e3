"""VRAM: real bytes in the profile's own encodings, with typed views of tiles and maps."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vconsole.hardware.profiles.map_formats import (
    CELL_FLIP_X,
    CELL_FLIP_Y,
    CELL_PALETTE_SHIFT,
    CELL_PRIORITY,
    CELL_TILE,
    CELL_TRANSPOSE,
    Cells,
)
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import cut_tiles
from vconsole.hardware.record.maps import map_offsets, read_map
from vconsole.hardware.register_map.video import LAYER_SIZE, layer_names
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.video_state import VideoState

_CELL_PALETTE = np.uint32(0xFF << CELL_PALETTE_SHIFT)


class Vram:
    """`console.vram`. Writes take time; reading through this object, unlike `peek`, is free."""

    def __init__(self, profile: Profile, state: VideoState, arbiter: Arbiter) -> None:
        self.profile = profile
        self._arbiter = arbiter
        self._memory = state.vram
        self.tiles = TileView(self)
        self.maps = tuple(MapView(self, state, name) for name in layer_names(profile))
        """Each layer's map where its registers now put it, the window's last."""

    def __len__(self) -> int:
        return self.profile.vram_bytes

    def __bytes__(self) -> bytes:
        return self._memory.array.tobytes()

    @overload
    def __getitem__(self, where: int) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: int | slice) -> int | bytes:
        if isinstance(where, slice):
            return self._memory.array[where].tobytes()
        return int(self._memory.array[where])

    def __setitem__(self, where: int | slice, value: Any) -> None:
        if not isinstance(where, slice):
            self.write_byte(where, value, timed=True)
            return
        span = range(len(self))[where]
        if span.step != 1 or len(span) != len(value):
            raise ValueError(f"{len(value)} bytes do not fill that slice of VRAM, which must be one run")
        self.write(span.start, value)

    def _check_range(self, offset: int, length: int) -> None:
        if not 0 <= offset <= len(self) - length:
            raise ValueError(
                f"{length} bytes at {offset:#x} do not fit {self.profile.label} VRAM ({len(self):#x} bytes)"
            )

    def write_byte(self, offset: int, value: int, timed: bool) -> None:
        """Store one byte over the bus."""
        self._check_range(offset, 1)
        data = bytes([value])

        def store(start: int, stop: int) -> None:
            self._memory.write(offset, data)

        self._arbiter.copy("vram", offset, 1, 1, store, timed)

    def write(self, offset: int, data: Any, *, timed: bool = True) -> None:
        """Copy bytes in by DMA, or over the bus on a profile that has none."""
        if isinstance(data, int) or (isinstance(data, np.ndarray) and data.itemsize != 1):
            raise TypeError("VRAM takes bytes, a list of numbers 0..255 or a uint8 array")
        run = bytes(data)
        self._check_range(offset, len(run))

        def store(start: int, stop: int) -> None:
            self._memory.write(offset + start, run[start:stop])

        self._arbiter.vram_dma(offset, len(run), store, timed)

    def write_map(self, base: int, cells: Cells, *, timed: bool = True) -> None:
        """Store a whole map of cell words. Only what differs is sent, by DMA where that beats the bus."""
        word = self.profile.costs.bus_bytes
        offsets = map_offsets(self.profile, base, (len(cells), cells.shape[1]))
        data = self.profile.map_format.encode(cells)
        changed = self._memory.array.take(offsets) != data
        if word > 1:  # The bus moves whole words, so one changed byte takes its neighbours with it.
            changed = (changed.view(f"u{word}") != 0).repeat(word)
        for block in self._blocks_worth_dma(changed):
            start = int(offsets[block.start])
            if start + block.stop - block.start <= len(self):  # DMA does not wrap round the end of VRAM.
                self.write(start, data[block], timed=timed)
                changed[block] = False
        offsets = offsets[changed]
        data = data[changed]

        def store(start: int, stop: int) -> None:
            self._memory.scatter(offsets[start:stop], data[start:stop])

        if len(offsets):
            self._arbiter.copy("vram", int(offsets[0]), len(offsets), word, store, timed)

    def _blocks_worth_dma(self, changed: NDArray[np.bool_]) -> list[slice]:
        """The DMA blocks in which so many bytes change that the bus would take longer."""
        costs = self.profile.costs
        bus_cycles = self._arbiter.bus_cycles
        if costs.vram_dma is None or not self._arbiter.charging:
            return []
        unit = costs.vram_dma.unit
        dma_cycles = costs.vram_dma.cycles_for(unit)
        if dma_cycles >= unit // costs.bus_bytes * bus_cycles:
            return []
        changed_words = changed.reshape(-1, unit).sum(axis=1) // costs.bus_bytes
        starts = np.flatnonzero(changed_words * bus_cycles > dma_cycles) * unit
        return [slice(start, start + unit) for start in starts.tolist()]

    @staticmethod
    def cell(
        tile: Any,
        palette: Any = 0,
        *,
        flip_x: Any = False,
        flip_y: Any = False,
        transpose: Any = False,
        priority: Any = False,
    ) -> Any:
        """The cell word that `maps` take, from numbers or from arrays of them."""
        flags = (
            flip_x * CELL_FLIP_X
            | flip_y * CELL_FLIP_Y
            | transpose * CELL_TRANSPOSE
            | priority * CELL_PRIORITY
        )
        return np.asarray(tile, np.int64) | np.asarray(palette, np.int64) << CELL_PALETTE_SHIFT | flags


class TileView:
    """`vram.tiles[n]`: tile `n` as 8x8 colour indices, in the profile's first tile format."""

    def __init__(self, vram: Vram) -> None:
        self._vram = vram
        self._format = vram.profile.tile_formats[0]

    def __len__(self) -> int:
        return min(len(self._vram) // self._format.size, CELL_TILE + 1)

    def __getitem__(self, number: int) -> NDArray[np.uint8]:
        start = range(len(self))[number] * self._format.size
        data = np.frombuffer(self._vram[start : start + self._format.size], np.uint8)
        tile = self._format.decode(data).reshape(8, 8)
        tile.flags.writeable = False  # It is a copy, so writing to it would change nothing.
        return tile

    def __setitem__(self, number: int, indices: ArrayLike) -> None:
        """Store one tile, a stack of them, or a picture on the 8 px grid cut row by row, from `number` on."""
        array = np.asarray(indices)
        colors = 1 << self._format.bits
        if array.ndim == 3 and array.shape[1:] == (8, 8):
            array = array.reshape(-1, 8)
        if array.ndim != 2 or not array.size or array.shape[0] % 8 or array.shape[1] % 8:
            raise ValueError(
                f"tiles need a 2-D array whose sides are multiples of 8, not the shape {array.shape}"
            )
        if array.dtype.kind not in "biu" or array.min() < 0 or array.max() >= colors:
            raise ValueError(f"{self._vram.profile.label} tiles hold whole colour indices 0..{colors - 1}")
        self._vram.write(number * self._format.size, self._format.encode(cut_tiles(array.astype(np.uint8))))


class MapView:
    """`vram.maps[n][row, column]`: cell words, as `vram.cell` makes them. Slices and arrays work too."""

    def __init__(self, vram: Vram, state: VideoState, layer: str) -> None:
        self._vram = vram
        self._state = state
        self._layer = layer

    @property
    def shape(self) -> tuple[int, int]:
        """The map's rows and columns."""
        sizes = self._vram.profile.map_sizes
        size = LAYER_SIZE.read(self._state.register(f"{self._layer}_CONTROL"))
        columns, rows = sizes[size % len(sizes)]
        return rows, columns

    @property
    def _base(self) -> int:
        return self._state.register(f"{self._layer}_MAP")

    def __getitem__(self, where: Any) -> Any:
        cells = read_map(self._vram.profile, self._state.vram.array, self._base, self.shape)
        cells.flags.writeable = False  # It is a copy, so writing to it would change nothing.
        return cells[where]

    def __setitem__(self, where: Any, words: ArrayLike) -> None:
        cells = self[:].copy()
        cells[where] = words
        block = self._vram.profile.map_format.palette_block
        if block > 1:
            cells = _spread_palettes(cells, where, block)
        self._check_encodable(cells)
        self._vram.write_map(self._base, cells)

    def _check_encodable(self, cells: Cells) -> None:
        profile = self._vram.profile
        rows, columns = cells.shape
        altered = profile.map_format.decode(profile.map_format.encode(cells), columns, rows) != cells
        if altered.any():
            row, column = np.argwhere(altered)[0]
            raise ValueError(
                f"a {profile.label} map cannot hold the cell {cells[row, column]:#x} at [{row}, {column}]: "
                "its tile or palette number is too high, or it has a flip or priority that the format lacks"
            )


def _spread_palettes(cells: Cells, where: Any, block: int) -> Cells:
    """Give the palette of each cell in `cells[where]` to the whole square of cells that shares it."""
    written = np.zeros(cells.shape, bool)
    written[where] = True
    rows, columns = np.nonzero(written)
    palettes = cells[::block, ::block] & _CELL_PALETTE
    palettes[rows // block, columns // block] = cells[written] & _CELL_PALETTE
    spread: Cells = cells & ~_CELL_PALETTE | palettes.repeat(block, 0).repeat(block, 1)
    return spread
