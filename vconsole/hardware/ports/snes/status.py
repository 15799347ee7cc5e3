"""The Super NES PPU's status ports: the beam's counters, and the flags for the sprite limits."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.drawn_lines import DrawnLines, LineWatch
from vconsole.hardware.ports.snes import addresses as snes

STATUS_PORTS = frozenset({snes.SLHV, snes.OPHCT, snes.OPVCT, snes.STAT77, snes.STAT78})

_RANGE_OVER = 0x40  # In STAT77: a line had too many sprites.
_TIME_OVER = 0x80  # In STAT77: a line had too many of their pixels.
_LATCHED = 0x40  # In STAT78.
_ODD_FIELD = 0x80  # In STAT78.
_PPU1_VERSION = 1
_PPU2_VERSION = 3


class SnesStatus:
    """Reading these leaves the picture alone."""

    def __init__(self, machine: Machine) -> None:
        self._beam = machine.beam
        self._lines = LineWatch(machine)
        self._picture = -1
        self._sprite_flags = 0
        self._counters = {snes.OPHCT: 0, snes.OPVCT: 0}
        self._gives_high_byte = dict.fromkeys(self._counters, False)
        self._is_latched = False

    def read(self, port: int) -> int:
        """The byte at one of `STATUS_PORTS`."""
        beam = self._beam
        if port == snes.SLHV:
            line, dot = beam.clock.position(beam.cycle)
            # The real machine calls the first row of the picture line 1.
            self._counters = {snes.OPHCT: dot, snes.OPVCT: (line + 1) % beam.timing.lines}
            self._is_latched = True
            return 0
        if port in self._counters:
            is_high = self._gives_high_byte[port]
            self._gives_high_byte[port] = not is_high
            return self._counters[port] >> 8 if is_high else self._counters[port] & 0xFF
        if port == snes.STAT78:
            value = _ODD_FIELD * (self._lines.picture() % 2) | _LATCHED * self._is_latched | _PPU2_VERSION
            self._gives_high_byte = dict.fromkeys(self._counters, False)
            self._is_latched = False
            return value
        if self._picture != self._lines.picture():
            self._picture = self._lines.picture()
            self._sprite_flags = 0
        if drawn := self._lines.take():
            self._sprite_flags |= _sprite_flags(drawn)
        return self._sprite_flags | _PPU1_VERSION


def _sprite_flags(drawn: DrawnLines) -> int:
    """The plan says which sprites were dropped. Their places on the line say by which limit."""
    profile = drawn.plan.record.profile
    flags = 0
    for band, lines in drawn.by_band():
        if band.sprites.clips is None:
            continue
        dropped = band.sprites.clips[:, lines.start : lines.stop] < profile.width
        left, top, right, bottom = band.sprites.boxes.T[:, :, None]
        on_line = ((np.array(lines) - top) % 256 < bottom - top) & (right > 0) & (left < profile.width)
        is_beyond_count = on_line.cumsum(axis=0) > profile.sprites_per_line
        flags |= _RANGE_OVER * bool((dropped & is_beyond_count).any())
        flags |= _TIME_OVER * bool((dropped & ~is_beyond_count).any())
    return flags
