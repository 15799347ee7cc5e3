"""The Super NES's port to VRAM, $2115 to $2119. Its address counts words."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.snes import addresses as snes

_STEPS = (1, 32, 128, 128)
_STEP_AFTER_HIGH = 0x80
_ADDRESS_BITS = 0x7FFF


class VramPort:
    """VMAIN says after which of a word's bytes the address steps, how far, and how its bits are reordered."""

    def __init__(self, machine: Machine) -> None:
        self._memory = machine.state.vram
        self._latch = machine.recorder.latch
        self._control = 0
        self._address = 0
        self._read_ahead = b"\0\0"

    def offset(self) -> int:
        """Where in VRAM the present word lies."""
        return int(self._offset_of(self._address))

    def write(self, port: int, value: int) -> None:
        """Store a byte at VMAIN, or at half of the address or of the data."""
        if port >= snes.VMDATAL:
            is_high = port == snes.VMDATAH
            self._latch()
            self._memory.write(self.offset() + is_high, bytes([value]))
            self._address += self._step_after(is_high)
        elif port == snes.VMAIN:
            self._control = value
        else:
            shift = 8 * (port - snes.VMADDL)
            self._address = self._address & 0xFFFF & ~(0xFF << shift) | value << shift
            self._fetch()

    def write_many(self, ports: NDArray[np.intp], data: NDArray[np.uint8]) -> None:
        """Store each byte at its port, VMDATAL or VMDATAH, as DMA does."""
        is_high = ports == snes.VMDATAH
        steps = self._step_after(is_high)
        addresses = self._address + steps.cumsum() - steps
        self._memory.scatter(self._offset_of(addresses) + is_high, data)
        self._address += int(steps.sum())

    def read(self, is_high: bool) -> int:
        """Half of the word that was fetched when the address was set, or just before it last stepped."""
        value = self._read_ahead[is_high]
        if step := self._step_after(is_high):
            self._fetch()
            self._address += step
        return value

    def _fetch(self) -> None:
        self._read_ahead = self._memory.array[self.offset() :][:2].tobytes()

    def _step_after(self, is_high: Any) -> Any:
        return (is_high == bool(self._control & _STEP_AFTER_HIGH)) * _STEPS[self._control & 3]

    def _offset_of(self, address: Any) -> Any:
        """A reordering turns the low 8, 9 or 10 bits left by three, so that a bitmap's rows become tiles."""
        if reordering := self._control >> 2 & 3:
            bits = 7 + reordering
            low = (1 << bits) - 1
            address = address & ~low | address << 3 & low | (address & low) >> bits - 3
        return (address & _ADDRESS_BITS) * 2
