"""The Game Boy Color's VRAM DMA ports, 0xFF51 to 0xFF55."""

from __future__ import annotations

from collections.abc import Callable

from vconsole.hardware.machine import Machine
from vconsole.hardware.timing.interrupts import Handle

_BLOCK = 16


class GbcVramDma:
    """Copies blocks of 16 bytes to VRAM, all at once or one in each HBlank."""

    def __init__(
        self, machine: Machine, source_bytes: Callable[[int, int], bytes], bank: Callable[[], int]
    ) -> None:
        self._machine, self._source_bytes, self._bank = machine, source_bytes, bank
        self._addresses = bytearray(4)
        self._blocks_left = 0
        self._running: Handle | None = None

    def set_address(self, port: int, value: int) -> None:
        """HDMA1 to HDMA4, as `port` 0 to 3."""
        self._addresses[port] = value

    def status(self) -> int:
        """HDMA5: the blocks left less one, with bit 7 set unless a transfer is running."""
        return self._blocks_left - 1 & 0x7F | (0 if self._running else 0x80)

    def start(self, value: int, timed: bool) -> None:
        """A write to HDMA5. While an HBlank transfer runs, one with bit 7 clear only stops it."""
        was_running = self._running is not None
        self._stop()
        if was_running and not value & 0x80:
            return
        self._blocks_left = (value & 0x7F) + 1
        if value & 0x80:
            self._running = self._machine.beam.interrupts.add("hblank", lambda: self._move(1, timed))
        else:
            self._move(self._blocks_left, timed)

    def _stop(self) -> None:
        if self._running:
            self._running.remove()
        self._running = None

    def _move(self, blocks: int, timed: bool) -> None:
        source = int.from_bytes(self._addresses[:2], "big") & 0xFFF0
        target = int.from_bytes(self._addresses[2:], "big") & 0x1FF0
        length = min(blocks * _BLOCK, 0x2000 - target)  # Running off the bank's end stops the transfer.
        data = self._source_bytes(source, length)
        self._addresses[:] = (source + length & 0xFFFF).to_bytes(2, "big") + (target + length).to_bytes(
            2, "big"
        )
        self._blocks_left = 0 if target + length == 0x2000 else self._blocks_left - blocks
        if not self._blocks_left:
            self._stop()
        self._machine.vram.write(self._bank() * 0x2000 + target, data, timed=timed)
