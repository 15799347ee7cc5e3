"""The recorder, which builds each frame's record.

A line is drawn from the state as it was when the line's drawing began. The state is not copied on every line.
It is copied only when something is about to change it, and that one copy, a latch, serves all the lines that
have begun since the last. A write to a colour or to a `Latching.LINE` register does not even need that: only
the value that it replaces is kept.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from vconsole.hardware.debug_port import DebugPort
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.clock import FrameClock, line_offset
from vconsole.hardware.record.frame import FrameRecord, Latch
from vconsole.hardware.record.line_table import LineTable, Tables
from vconsole.hardware.register_map.video import DISPLAY_HOLD
from vconsole.hardware.timing.beam import NEVER, Beam
from vconsole.hardware.timing.video_state import VideoState

_LAG_RECORDS_KEPT = 8

EarlierValues = defaultdict[int, list[int]]
"""By a register's slot or a colour's number, its value on each line from the first that has no latch."""


class Recorder:
    """Keeps the latches of the frame in progress, and the last two finished records."""

    def __init__(self, profile: Profile, beam: Beam, state: VideoState, debug: DebugPort) -> None:
        self._profile = profile
        self._beam = beam
        self._state = state
        self._debug = debug
        self._display_slot = state.layout.slots["DISPLAY"]
        self._first_draw_offset = line_offset(profile.timing, 0) + profile.timing.draw_start
        self._lag_records: tuple[FrameRecord, ...] = ()
        self.latches: list[Latch] = []
        self.lines_latched = 0
        self.earlier_registers: EarlierValues = defaultdict(list)
        self.earlier_colors: EarlierValues = defaultdict(list)
        self.revision = 0
        """It rises before every change that is more than a colour or a `Latching.LINE` register."""
        self.next_latch = 0
        """The cycle at which the first line that has no latch yet starts drawing."""
        self.schedule_next_latch()
        blank = self._new_record(beam.clock, (state.snapshot(0),), lagged=False)._replace(raw_events=())
        self.record = blank
        self.previous = blank

    @property
    def drawing_has_begun(self) -> bool:
        """Whether the first line of the frame in progress has started drawing."""
        return self.lines_latched > 0 or self._beam.cycle >= self.next_latch

    def schedule_next_latch(self) -> None:
        """Set the cycle at which the next unrecorded line starts drawing."""
        beam = self._beam
        if self.lines_latched < beam.height:
            offset = self._first_draw_offset + self.lines_latched * beam.timing.line_cycles
            self.next_latch = beam.clock.cycle(offset)
        else:
            self.next_latch = NEVER

    def latch(self) -> None:
        """Give the present state to every line that has started drawing. Call it before any change."""
        beam = self._beam
        self.revision += 1
        if beam.cycle < self.next_latch:
            return
        self._append_latch()
        since_first_draw = beam.clock.offset(beam.cycle) - self._first_draw_offset
        lines_begun = since_first_draw // beam.timing.line_cycles + 1
        self.lines_latched = lines_begun if lines_begun < beam.height else beam.height
        self.schedule_next_latch()

    def keep_value(self, earlier: EarlierValues, place: int, value: int) -> None:
        """In place of `latch`, give a value that is about to change to the lines that have begun."""
        beam = self._beam
        if beam.cycle < self.next_latch:
            return
        if not beam.has_even_lines:
            self.latch()
            return
        lines_begun = (beam.cycle - self.next_latch) // beam.line_cycles + 1
        values = earlier[place]
        lines_missing = lines_begun - len(values)
        if lines_missing == 1:  # A handler that writes on every line comes this way.
            values.append(value)
        else:
            values += [value] * lines_missing

    def word_on(self, slot: int, line: int) -> int:
        """A `Latching.LINE` register on a line that has started drawing, but has no latch yet."""
        state = self._state
        if slot in state.hdma and state.hdma[slot].covers(line):
            return state.hdma[slot].value_on(line)
        values = self.earlier_registers.get(slot, ())
        place = line - self.lines_latched
        return values[place] if place < len(values) else state.words[slot]

    def finish_frame(self, clock: FrameClock, lagged: bool) -> None:
        """Make the record of the frame that has just ended, whose clock is given."""
        if self.lines_latched < self._beam.height:
            self._append_latch()
        latches = tuple(self.latches)
        record = self._new_record(clock, latches, lagged)
        if DISPLAY_HOLD.read(self._state.words[self._display_slot]):
            shown = self.record
            record = record._replace(
                held=True, latches=shown.latches, symbols=shown.symbols, sheet_names=shown.sheet_names
            )
        self.previous = self.record
        self.record = record
        if not lagged:
            self._lag_records = ()
            self._debug.clear_boxes()
        elif len(self._lag_records) < _LAG_RECORDS_KEPT:
            # The debugger shows what a lag frame really did, even if an earlier picture was held over it.
            self._lag_records += (record._replace(latches=latches),)
        self.latches = []
        self.lines_latched = 0
        self.revision += 1
        self.schedule_next_latch()

    def so_far(self, ahead: bool = True) -> FrameRecord:
        """The frame in progress, as it would end if nothing else changed.

        Without `ahead` it is quicker to make, but right only for the lines that have begun.
        """
        beam = self._beam
        latches = tuple(self.latches)
        if self.lines_latched < beam.height:
            latches += (self._snapshot(ahead),)
        record = self._new_record(beam.clock, latches, lagged=False)
        return record._replace(frame=beam.frame + 1, raw_events=tuple(beam.events))

    def _snapshot(self, ahead: bool) -> Latch:
        latch = self._state.snapshot(self.lines_latched, ahead)
        if not (self.earlier_registers or self.earlier_colors):
            return latch
        return latch._replace(
            earlier_registers=self._tables(self.earlier_registers),
            earlier_colors=self._tables(self.earlier_colors),
        )

    def _tables(self, earlier: EarlierValues) -> Tables:
        first = self.lines_latched
        lines_left = self._beam.height - first
        return {
            place: LineTable(first, np.array(values[:lines_left], np.int64))
            for place, values in earlier.items()
        }

    def _append_latch(self) -> None:
        latch = self._snapshot(ahead=False)
        self.earlier_registers.clear()
        self.earlier_colors.clear()
        # A latch is a line and then the state. If only the line differs, the last latch serves on.
        if not self.latches or latch[1:] != self.latches[-1][1:]:
            self.latches.append(latch)

    def _new_record(self, clock: FrameClock, latches: tuple[Latch, ...], lagged: bool) -> FrameRecord:
        held = False
        lag_records = () if lagged else self._lag_records
        return FrameRecord(
            self._profile,
            self._beam.frame,
            clock,
            latches,
            self._beam.events,
            self._debug.symbols,
            self._state.sheet_names,
            lagged,
            held,
            lag_records,
            self._debug.annotations,
        )
