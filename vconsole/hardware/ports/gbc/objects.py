"""The Game Boy's four-byte objects, as a view of OAM."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY

OBJECT_BYTES = 160
_BANK_TILES = 512


class GbcObjects:
    """Translates both ways, so that an entry written through `console.oam` reads back at 0xFE00 too."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._oam = machine, machine.oam
        self.tall = False
        # What OAM has no place for: the tile's low bit in 8x16 mode, and the monochrome palette bit.
        self._written = bytearray(OBJECT_BYTES)

    def read(self, offset: int) -> int:
        """One byte of the object table."""
        return self._bytes(offset // 4)[offset % 4]

    def write(self, offset: int, value: int, timed: bool) -> None:
        """Store one byte of the object table."""

        def move(start: int, stop: int) -> None:
            data = bytearray(self._bytes(offset // 4))
            data[offset % 4] = value
            self._store({offset // 4: bytes(data)})

        self._machine.arbiter.copy("oam", offset // 4 * ENTRY.itemsize, 1, 1, move, timed)

    def dma(self, data: bytes, timed: bool) -> None:
        """Replace all 40 objects."""
        objects = {index: data[4 * index : 4 * index + 4] for index in range(OBJECT_BYTES // 4)}
        self._machine.arbiter.oam_dma(lambda: self._store(objects), timed)

    def set_tall(self, tall: bool) -> None:
        """LCDC bit 2, which resizes every object that draws from VRAM."""
        if tall == self.tall:
            return
        entries = np.frombuffer(self._oam.data, ENTRY)
        chosen = np.flatnonzero(
            (entries["source"] == 0) & (entries["enabled"] != 0) & (entries["width"] == 8)
        )
        objects = {index: self._bytes(index) for index in chosen.tolist()}
        self.tall = tall
        self._machine.arbiter.latch()
        self._store(objects)

    def _bytes(self, index: int) -> bytes:
        entries = np.frombuffer(self._oam.data, ENTRY)
        if index >= len(entries) or not entries[index]["enabled"]:
            return bytes(4)
        x, y, tile, palette, flip_x, flip_y, priority = (
            int(entries[index][name])
            for name in ("x", "y", "tile", "palette", "flip_x", "flip_y", "priority")
        )
        kept = self._written[4 * index : 4 * index + 4]
        attributes = palette & 7 | (tile // _BANK_TILES & 1) << 3 | kept[3] & 16
        attributes |= bool(flip_x) << 5 | bool(flip_y) << 6 | (priority == 1) << 7
        return bytes([y + 16 & 255, x + 8 & 255, tile & 255 | kept[2] & self.tall, attributes])

    def _store(self, objects: dict[int, bytes]) -> None:
        missing = max(objects, default=-1) + 1 - len(self._oam.data) // ENTRY.itemsize
        data = bytearray(self._oam.data) + BLANK_ENTRY * missing
        entries = np.frombuffer(data, ENTRY)
        for index, (y, x, tile, attributes) in objects.items():
            self._written[4 * index : 4 * index + 4] = objects[index]
            entry = entries[index]
            entry["x"], entry["y"], entry["width"], entry["height"] = x - 8, y - 16, 8, 8 << self.tall
            entry["tile"] = (tile & 254 if self.tall else tile) + (attributes >> 3 & 1) * _BANK_TILES
            entry["palette"], entry["priority"] = attributes & 7, attributes >> 7
            entry["flip_x"], entry["flip_y"] = attributes >> 5 & 1, attributes >> 6 & 1
            entry["source"], entry["enabled"] = 0, 1
        self._oam.data = bytes(data)
