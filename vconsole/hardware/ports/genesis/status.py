"""What the VDP tells a program about the beam: the status word and the HV counter."""

from __future__ import annotations

from typing import NamedTuple

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.drawn_lines import LineWatch
from vconsole.hardware.profiles.profile import Mode

_HBLANK = 0x0004
_VBLANK = 0x0008
_OVERFLOW = 0x0040
_FIFO_EMPTY = 0x0200
_UNUSED_BITS = 0x3400


class _Count(NamedTuple):
    """A counter of eight bits that goes up to `last` and then jumps, so that it ends on 0xFF."""

    last: int
    length: int

    def value(self, step: int) -> int:
        step %= self.length
        return step if step <= self.last else (step - self.length) & 0xFF


_V_COUNT = _Count(last=0xEA, length=262)
_H_COUNTS = {True: _Count(last=0xB6, length=211), False: _Count(last=0x93, length=171)}
_H_AT_LINE_START = {True: 0xA5, False: 0x85}


class GenesisStatus:
    """DMA never shows as busy, nor the queue as full, because a program waits for both."""

    def __init__(self, machine: Machine) -> None:
        self._beam = machine.beam
        self._lines = LineWatch(machine)

    def read(self) -> int:
        """The status word. The overflow flag covers the lines since the last read."""
        beam = self._beam
        value = _UNUSED_BITS | _FIFO_EMPTY
        mode, _ = beam.mode()
        if mode is Mode.VBLANK or not beam.display_on:
            value |= _VBLANK
        _, line_cycle = beam.clock.line_and_cycle(beam.cycle)
        if line_cycle < beam.timing.draw_start:
            value |= _HBLANK
        if (drawn := self._lines.take()) and drawn.lose_a_sprite():
            value |= _OVERFLOW
        return value

    def counter(self, is_wide: bool) -> int:
        """The line in the high byte, and the place in it, in pairs of pixels, in the low."""
        beam = self._beam
        line, line_cycle = beam.clock.line_and_cycle(beam.cycle)
        count = _H_COUNTS[is_wide]
        step = _H_AT_LINE_START[is_wide] + line_cycle * count.length // beam.timing.line_cycles
        return _V_COUNT.value(line) << 8 | count.value(step)
