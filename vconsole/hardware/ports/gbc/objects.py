"""The Game Boy's four-byte objects, as a view of OAM."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.memory.oam import padded
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState

_OBJECTS = 40
_OBJECT_BYTES = 4
"""An object is its y, its x, its tile and its attributes."""
# An object's position is counted from above and left of the screen, so that it can slide in.
_X_BIAS = 8
_Y_BIAS = 16
_TILES_PER_BANK = 512

# The attribute bits.
_PALETTE = 0x07
_BANK = 0x08
_MONOCHROME_PALETTE = 0x10
_FLIP_X = 0x20
_FLIP_Y = 0x40
_BEHIND_BACKGROUND = 0x80


class GbcObjects:
    """Translates both ways, so that an entry written through `console.oam` reads back at 0xFE00 too."""

    def __init__(self, state: VideoState, arbiter: Arbiter, recorder: Recorder) -> None:
        self._state = state
        self._arbiter = arbiter
        self._recorder = recorder
        self.tall = False
        """Whether objects are 8x16."""
        # OAM has no place for the monochrome palette bit, nor for a tall object's lowest tile bit. They are
        # read back from the bytes last written.
        self._written: dict[int, bytes] = {}

    def read(self, offset: int) -> int:
        """One byte of the object table."""
        index, byte = divmod(offset, _OBJECT_BYTES)
        return self._encode(index)[byte]

    def write(self, offset: int, value: int, timed: bool) -> None:
        """Store one byte of the object table."""
        index, byte = divmod(offset, _OBJECT_BYTES)

        def store(start: int, stop: int) -> None:
            data = bytearray(self._encode(index))
            data[byte] = value
            self._store({index: bytes(data)})

        self._arbiter.copy("oam", index * ENTRY.itemsize, 1, 1, store, timed)

    def dma(self, data: bytes, timed: bool) -> None:
        """Replace all 40 objects."""
        objects = {
            index: data[index * _OBJECT_BYTES : (index + 1) * _OBJECT_BYTES] for index in range(_OBJECTS)
        }
        self._arbiter.oam_dma(lambda: self._store(objects), timed)

    def set_tall(self, tall: bool) -> None:
        """Follow LCDC bit 2, which resizes every object that is 8 pixels wide and draws from VRAM."""
        if tall == self.tall:
            return
        entries = np.frombuffer(self._state.oam, ENTRY)
        resized = (entries["source"] == 0) & (entries["enabled"] != 0) & (entries["width"] == 8)
        objects = {index: self._encode(index) for index in np.flatnonzero(resized).tolist()}
        self.tall = tall
        self._recorder.latch()
        self._store(objects)

    def _encode(self, index: int) -> bytes:
        """An OAM entry as the Game Boy's four bytes."""
        entries = np.frombuffer(self._state.oam, ENTRY)
        if index >= len(entries) or not entries[index]["enabled"]:
            return bytes(_OBJECT_BYTES)
        entry = entries[index]
        _, _, written_tile, written_attributes = self._written.get(index, bytes(_OBJECT_BYTES))
        tile = int(entry["tile"])
        if self.tall:
            tile |= written_tile & 1
        attributes = (
            int(entry["palette"]) & _PALETTE
            | _BANK * (tile // _TILES_PER_BANK % 2)
            | written_attributes & _MONOCHROME_PALETTE
            | _FLIP_X * bool(entry["flip_x"])
            | _FLIP_Y * bool(entry["flip_y"])
            | _BEHIND_BACKGROUND * (int(entry["priority"]) == 1)
        )
        x = int(entry["x"]) + _X_BIAS
        y = int(entry["y"]) + _Y_BIAS
        return bytes([y & 0xFF, x & 0xFF, tile & 0xFF, attributes])

    def _store(self, objects: dict[int, bytes]) -> None:
        """Put objects, given by index, into OAM."""
        self._written.update(objects)
        table = bytearray(padded(self._state.oam, max(objects, default=-1) + 1))
        entries = np.frombuffer(table, ENTRY)
        for index, (y, x, tile, attributes) in objects.items():
            first_tile = tile & 0xFE if self.tall else tile
            entry = entries[index]
            entry["x"] = x - _X_BIAS
            entry["y"] = y - _Y_BIAS
            entry["width"] = 8
            entry["height"] = 16 if self.tall else 8
            entry["tile"] = first_tile + _TILES_PER_BANK if attributes & _BANK else first_tile
            entry["palette"] = attributes & _PALETTE
            entry["priority"] = 1 if attributes & _BEHIND_BACKGROUND else 0
            entry["flip_x"] = 1 if attributes & _FLIP_X else 0
            entry["flip_y"] = 1 if attributes & _FLIP_Y else 0
            entry["source"] = 0
            entry["enabled"] = 1
        self._state.oam = bytes(table)
