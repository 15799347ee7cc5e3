"""Builds the frame record. State is latched only when something is about to change, never line by line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vconsole.hardware.record.clock import FrameClock, line_offset
from vconsole.hardware.record.frame import FrameRecord, Latch
from vconsole.hardware.timing.interrupts import NEVER

if TYPE_CHECKING:
    from vconsole.hardware.machine import Machine

_HOLD = 2
_make = tuple.__new__  # A third of the time of a named tuple's own constructor.
_LAG_RECORDS_KEPT = 8


class Recorder:
    """Keeps the latches of the frame in progress, and the last two finished records."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._beam = machine, machine.beam
        timing = machine.profile.timing
        self._first_latch = line_offset(timing, 0) + timing.draw_start
        self._display = 8 * machine.registers.layout.slots["DISPLAY"]
        self._snapshot = b""
        self._lag_records: tuple[FrameRecord, ...] = ()
        self.latches: list[Latch] = []
        self.lines_latched = 0
        self.next_latch = 0
        """The cycle from which a change would come too late for the first line not yet latched."""
        self.aim()
        blank = self._record(self._beam.clock, (self._state(),), False, False)
        self.record = self.previous = blank._replace(raw_events=())

    def aim(self) -> None:
        """Work out `next_latch`."""
        beam = self._beam
        offset = self._first_latch + self.lines_latched * beam.timing.line_cycles
        self.next_latch = beam.clock.cycle(offset) if self.lines_latched < beam.height else NEVER

    def latch(self) -> None:
        """Give the present state to every line whose drawing has begun."""
        beam = self._beam
        self._keep(self._state())
        begun = (beam.clock.offset(beam.cycle) - self._first_latch) // beam.timing.line_cycles + 1
        self.lines_latched = min(begun, beam.height)
        self.aim()

    def finish(self, clock: FrameClock, lagged: bool) -> None:
        """Close the frame that has just ended."""
        if self.lines_latched < self._beam.height:
            self._keep(self._state())
        held = bool(self._machine.registers.data[self._display] & _HOLD)
        self.previous = self.record
        self.record = self._record(
            clock, self.previous.latches if held else tuple(self.latches), lagged, held
        )
        if lagged:
            as_run = self.record._replace(latches=tuple(self.latches))
            self._lag_records = (*self._lag_records, as_run)[:_LAG_RECORDS_KEPT]
        else:
            self._lag_records = ()
        self.latches, self.lines_latched = [], 0
        self.aim()

    def so_far(self) -> FrameRecord:
        """The frame in progress, as it would end if nothing else changed."""
        latches = list(self.latches)
        if self.lines_latched < self._beam.height:
            latches.append(self._state())
        return self._record(self._beam.clock, tuple(latches), False, False)._replace(
            frame=self._beam.frame + 1, raw_events=tuple(self._beam.events)
        )

    def _keep(self, latch: Latch) -> None:
        if not self.latches or self.latches[-1][1:] != latch[1:]:
            self.latches.append(latch)

    def _state(self) -> Latch:
        machine = self._machine
        if machine.registers.data != self._snapshot:
            self._snapshot = bytes(machine.registers.data)
        state = (
            self.lines_latched,
            self._snapshot,
            machine.hdma.tables,
            machine.vram.memory.snapshot(),
            machine.palette_ram.memory.snapshot(),
            machine.oam.data,
            machine.atlases.sheets,
            machine.fx.programs,
        )
        return _make(Latch, state)

    def _record(self, clock: FrameClock, latches: tuple[Latch, ...], lagged: bool, held: bool) -> FrameRecord:
        machine, beam = self._machine, self._beam
        symbols = self.previous.symbols if held else machine.debug.symbols
        names = self.previous.sheet_names if held else machine.atlases.names
        lag = () if lagged else self._lag_records
        fields = machine.profile, beam.frame, clock, latches, beam.events, symbols, names, lagged, held, lag
        return _make(FrameRecord, fields)
