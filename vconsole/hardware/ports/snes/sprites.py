"""The Super NES's OAM: four bytes for each of 128 sprites, and then two more bits for each."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.picture_writer import sprite_table
from vconsole.hardware.ports.snes import addresses as snes

_SPRITES = 128
_LOW_TABLE_BYTES = 512
_HIGH_TABLE_BYTES = 32
_ADDRESSES = 1024
"""The high table repeats up to here."""
_ROTATES = 0x80  # In OAMADDH.
_VRAM_TILES = 2048
# By the top three bits of OBJSEL, the small and the large size.
_WIDTHS = np.array([(8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64), (16, 32), (16, 32)])
_HEIGHTS = np.array([(8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64), (32, 64), (32, 32)])


class SnesOam:
    """Keeps the 544 bytes, and turns them into OAM entries when those are next needed."""

    def __init__(self, machine: Machine) -> None:
        self._state = machine.state
        self._beam = machine.beam
        self._latch = machine.recorder.latch
        self._bytes = bytearray(_LOW_TABLE_BYTES + _HIGH_TABLE_BYTES)
        self._written = dict.fromkeys([snes.OBJSEL, snes.OAMADDL, snes.OAMADDH], 0)
        self._low_byte = 0
        self._frame = machine.beam.frame
        self._is_used = False
        self._is_stale = False
        self.address = 0
        """It counts bytes."""

    def follow_vblank(self) -> None:
        """Outside forced blank, the address goes back to the one last written as each VBlank begins."""
        if self._frame != self._beam.frame:
            self._frame = self._beam.frame
            if self._beam.display_on:
                self.address = self._written_address()

    def write(self, port: int, value: int) -> None:
        """Store a byte at OBJSEL, at half of the address, or at OAMDATA."""
        if port == snes.OAMDATA:
            self._write_data(value)
            return
        if value != self._written[port] and self._is_used:
            self._latch()
            self._is_stale = True
        self._written[port] = value
        if port != snes.OBJSEL:
            self._frame = self._beam.frame
            self.address = self._written_address()

    def write_many(self, data: bytes) -> None:
        """Store bytes at OAMDATA, as DMA does. The usual transfer, of whole words that fit, is one copy."""
        self.follow_vblank()
        end = self.address + len(data)
        if self.address % 2 or end % 2 or end > len(self._bytes):
            for value in data:
                self._write_data(value)
        else:
            self._bytes[self.address : end] = data
            self.address = end
            self._is_used = self._is_stale = True

    def read(self) -> int:
        """The next byte."""
        return self._bytes[self._take_offset()]

    def translate(self) -> None:
        """Make the OAM entries, starting from the sprite that has the highest priority."""
        if not self._is_stale:
            return
        self._is_stale = False
        first = self._written[snes.OAMADDL] >> 1 if self._written[snes.OAMADDH] & _ROTATES else 0
        order = (np.arange(_SPRITES) + first) % _SPRITES
        data = np.frombuffer(self._bytes, np.uint8).astype(np.int32)
        x, y, tile, attributes = data[:_LOW_TABLE_BYTES].reshape(-1, 4)[order].T
        high_bits = data[_LOW_TABLE_BYTES + order // 4] >> order % 4 * 2
        is_large = high_bits >> 1 & 1
        select = self._written[snes.OBJSEL]
        second_table = ((select >> 3 & 3) + 1) * 256
        oam = sprite_table(
            _SPRITES,
            x=x - 256 * (high_bits & 1),
            y=y,
            width=_WIDTHS[select >> 5][is_large],
            height=_HEIGHTS[select >> 5][is_large],
            tile=((select & 7) * 512 + (attributes & 1) * second_table + tile) % _VRAM_TILES,
            palette=attributes >> 1 & 7,
            priority=attributes >> 4 & 3,
            flip_x=attributes >> 6 & 1,
            flip_y=attributes >> 7,
        )
        if oam != self._state.oam:
            self._state.oam = oam

    def _written_address(self) -> int:
        return (self._written[snes.OAMADDH] & 1) << 9 | self._written[snes.OAMADDL] << 1

    def _take_offset(self) -> int:
        self.follow_vblank()
        address = self.address
        self.address = (address + 1) % _ADDRESSES
        return address if address < _LOW_TABLE_BYTES else _LOW_TABLE_BYTES + address % _HIGH_TABLE_BYTES

    def _write_data(self, value: int) -> None:
        """The low table takes whole words, so an even byte waits for the odd one."""
        offset = self._take_offset()
        if offset % 2 == 0:
            self._low_byte = value
            if offset < _LOW_TABLE_BYTES:
                return
        self._latch()
        if offset < _LOW_TABLE_BYTES:
            self._bytes[offset - 1] = self._low_byte
        self._bytes[offset] = value
        self._is_used = self._is_stale = True
