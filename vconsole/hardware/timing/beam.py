"""The beam: the master clock, the line's mode, and the order in which interrupts and frames end."""

from __future__ import annotations

from collections.abc import Callable

from vconsole.hardware.profiles.profile import Mode, Profile
from vconsole.hardware.record.clock import FrameClock, line_offset
from vconsole.hardware.record.events import EVENT_LIMIT, RawEvent
from vconsole.hardware.timing.interrupts import NEVER, Interrupts

VBLANK = Mode.VBLANK
"""Looking up an enum's member is slow, and every transfer needs this one."""


class Beam:
    """Moves in spans, never dot by dot: a frame without handlers is a single jump."""

    def __init__(self, profile: Profile) -> None:
        self.timing = timing = profile.timing
        self.height = profile.height
        self.cycle = 0
        self.frame = 0
        self.lag_frames = 0
        self.display_on = False
        self.events: list[RawEvent] = []
        self.frame_ended: Callable[[FrameClock, bool], None] = lambda clock, lagged: None
        self.draw_penalty: Callable[[int], int] = lambda line: 0
        self.hdma_cycles = 0
        """What HDMA takes from the program at the start of each visible line's HBlank."""
        self._frame_cycles = timing.frame_cycles
        self._short_end = NEVER
        if timing.short_line is not None:
            self._short_end = line_offset(timing, timing.short_line) + timing.line_cycles
        self._idle = False
        self.interrupts = Interrupts(self)
        self._begin_frame(0)

    def _begin_frame(self, start: int) -> None:
        timing = self.timing
        short = self.frame & 1 and (self.display_on or not timing.short_needs_display)
        short_by = timing.short_by if short else 0
        self.clock = tuple.__new__(FrameClock, (timing, start, short_by, self._short_end))
        self.frame_end = start + self._frame_cycles - short_by

    def switch_display(self, on: bool) -> None:
        """Note the display's switch, on which a line that is yet to end may depend for its length."""
        self.display_on = on
        if self.cycle - self.clock.start < self._short_end - self.timing.short_by:
            self._begin_frame(self.clock.start)
            self.interrupts.reschedule()

    def log(self, cycles: int, kind: str, target: str, value: float = 0, length: int = 0) -> None:
        """Add an event that starts now."""
        if len(self.events) < EVENT_LIMIT:
            self.events.append((self.cycle, cycles, kind, target, value, length))

    def ly(self) -> int:
        """The LY register."""
        line, into = self.clock.line_and_cycle(self.cycle)
        early = self.timing.early_line_zero
        return 0 if early and line == self.timing.lines - 1 and into >= early[0] else line

    def hblank_start(self, line: int) -> int:
        """Cycles into the present line at which its HBlank starts. Only known once drawing has begun."""
        penalised = self.timing.draw_penalties and line < self.height
        return self.timing.hblank_start + (self.draw_penalty(line) if penalised else 0)

    def mode(self) -> tuple[Mode, int]:
        """The present mode, and a later cycle before which it does not change."""
        timing, clock = self.timing, self.clock
        vblank_end = clock.cycle(timing.vblank_lines * timing.line_cycles)
        if self.cycle < vblank_end:
            return VBLANK, vblank_end
        offset = clock.offset(self.cycle)
        line, into = clock.line_and_cycle(self.cycle)
        if self.height <= line < timing.vblank_line:
            mode, end = Mode.IDLE, timing.line_cycles
        elif into < timing.draw_start:
            mode, end = Mode.SCAN, timing.draw_start
        elif into < (end := self.hblank_start(line)):
            mode = Mode.DRAW
        else:
            mode, end = Mode.HBLANK, timing.line_cycles
        return mode, clock.cycle(offset - into + end)

    def spend(self, cycles: int) -> None:
        """Do `cycles` of work. Handlers and HDMA that fall within it make it take longer."""
        if self.hdma_cycles:
            cycles += self._hdma_within(cycles)
        interrupts = self.interrupts
        while (end := self.cycle + cycles) >= interrupts.due or end >= self.frame_end:
            due = min(interrupts.due, self.frame_end)
            cycles -= max(due - self.cycle, 0)
            self._serve(due)
        self.cycle += cycles

    def wait_until(self, cycle: int) -> None:
        """Let time pass, running the handlers that fall due."""
        while (due := min(self.interrupts.due, self.frame_end)) <= cycle:
            self._serve(due)
        self.cycle = max(self.cycle, cycle)

    def rest_until(self, cycle: int) -> None:
        """Wait as a program that has yielded does: a handler that outlasts the frame makes no lag."""
        self._idle = True
        try:
            self.wait_until(cycle)
        finally:
            self._idle = False

    def finish_frame(self, *, idle: bool) -> None:
        """Go to the first dot of the next VBlank, short of its handlers. Unless `idle`, the frame lags."""
        frame, self._idle = self.frame, idle
        try:
            while self.frame == frame:
                due = self.interrupts.due
                self._serve(due if due < self.frame_end else self.frame_end)
        finally:
            self._idle = False

    def _serve(self, due: int) -> None:
        if due > self.cycle:
            self.cycle = due
        if self.interrupts.due <= self.frame_end:
            self.interrupts.serve()
            return
        clock, lagged = self.clock, not self._idle
        self.frame += 1
        self.lag_frames += lagged
        self._idle = False
        self._begin_frame(self.frame_end)
        self.frame_ended(clock, lagged)
        self.events = []
        self.interrupts.begin_frame()

    def _hdma_within(self, cycles: int) -> int:
        timing = self.timing
        since = self.clock.offset(self.cycle) - line_offset(timing, 0) - timing.hblank_start
        if since + cycles < 0:
            return 0
        before, after = (
            min(max(time // timing.line_cycles + 1, 0), self.height) for time in (since, since + cycles)
        )
        return (after - before) * self.hdma_cycles
