"""The Game Boy Color's VRAM DMA ports, HDMA1 to HDMA5."""

from __future__ import annotations

import struct
from collections.abc import Callable

from vconsole.hardware.memory.vram import Vram
from vconsole.hardware.ports.gbc.addresses import VRAM
from vconsole.hardware.timing.interrupts import Handle, Interrupts

_BLOCK_BYTES = 16
_ADDRESSES = struct.Struct(">HH")
"""HDMA1 to HDMA4: the source and then the destination, each with its high byte first."""
# The parts of HDMA5.
_BLOCKS_LESS_ONE = 0x7F
_IN_HBLANK = 0x80
_NOT_RUNNING = 0x80


class GbcVramDma:
    """Copies blocks of 16 bytes to VRAM, all at once or one in each HBlank.

    `read_block(address, length)` gives the source bytes, and `bank_start()` the offset of the VRAM bank.
    """

    def __init__(
        self,
        vram: Vram,
        interrupts: Interrupts,
        read_block: Callable[[int, int], bytes],
        bank_start: Callable[[], int],
    ) -> None:
        self._vram = vram
        self._interrupts = interrupts
        self._read_block = read_block
        self._bank_start = bank_start
        self._addresses = bytearray(_ADDRESSES.size)
        self._blocks_left = 0
        self._hblank_transfer: Handle | None = None

    def write_address(self, port: int, value: int) -> None:
        """Write one of HDMA1 to HDMA4, which are `port` 0 to 3."""
        self._addresses[port] = value

    def status(self) -> int:
        """Read HDMA5: the blocks left less one, with bit 7 set unless a transfer is running."""
        length = (self._blocks_left - 1) & _BLOCKS_LESS_ONE
        return length if self._hblank_transfer else length | _NOT_RUNNING

    def start(self, value: int, timed: bool) -> None:
        """Write HDMA5. While an HBlank transfer runs, a value with bit 7 clear only stops it."""
        was_running = self._hblank_transfer is not None
        self._stop()
        if was_running and not value & _IN_HBLANK:
            return
        self._blocks_left = (value & _BLOCKS_LESS_ONE) + 1
        if value & _IN_HBLANK:
            self._hblank_transfer = self._interrupts.add("hblank", lambda: self._copy_blocks(1, timed))
        else:
            self._copy_blocks(self._blocks_left, timed)

    def _stop(self) -> None:
        if self._hblank_transfer:
            self._hblank_transfer.remove()
        self._hblank_transfer = None

    def _copy_blocks(self, blocks: int, timed: bool) -> None:
        source, destination = _ADDRESSES.unpack(self._addresses)
        source &= 0xFFF0
        destination &= 0x1FF0
        length = min(blocks * _BLOCK_BYTES, len(VRAM) - destination)
        data = self._read_block(source, length)
        _ADDRESSES.pack_into(self._addresses, 0, (source + length) & 0xFFFF, destination + length)
        self._blocks_left -= blocks
        if destination + length == len(VRAM):  # Reaching the end of the bank ends the transfer.
            self._blocks_left = 0
        if not self._blocks_left:
            self._stop()
        self._vram.write(self._bank_start() + destination, data, timed=timed)
