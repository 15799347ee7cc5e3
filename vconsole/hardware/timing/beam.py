"""The beam: the master clock, and where it puts the PPU in the frame. The scheduler moves it."""

from __future__ import annotations

from collections.abc import Callable

from vconsole.hardware.profiles.profile import Mode, Profile
from vconsole.hardware.record.clock import FrameClock, line_offset
from vconsole.hardware.record.events import EVENT_LIMIT, Event, RawEvent

NEVER = 1 << 62
"""A cycle that the clock does not reach."""
_HBLANK = Mode.HBLANK


class Beam:
    """The present cycle and frame, the line and mode that they imply, and the frame's event log.

    `draw_penalty(line)` gives the cycles by which drawing the present line outlasts the profile's minimum.
    """

    def __init__(self, profile: Profile, draw_penalty: Callable[[int], int]) -> None:
        self.timing = timing = profile.timing
        self.height = profile.height
        self.line_cycles = timing.line_cycles
        self.has_even_lines = timing.short_line is None or timing.short_line >= profile.height
        """Whether all the lines of the picture have the same length."""
        self.hblank_end = 0
        """A cycle before which the beam is known to stay in this HBlank. It saves working out the mode."""
        self.cycle = 0
        self.frame = 0
        self.display_on = False
        """Whether the display is on and not blank, so that the PPU is using its memories."""
        self.events: list[RawEvent] = []
        self.trace: Callable[[RawEvent], None] | None = None
        """An open debugger sets this, to hear of each event and lag frame while the game is on the stack."""
        self.hdma_cycles = 0
        """The time that HDMA takes from the program at the start of each visible line's HBlank."""
        self._draw_penalty = draw_penalty
        self._penalty_line: int | None = None
        """The line of this frame that `_penalty` belongs to. A penalty is fixed once drawing has begun."""
        self._penalty = 0
        self._frame_cycles = timing.frame_cycles
        self._short_line_end = NEVER
        if timing.short_line is not None:
            self._short_line_end = line_offset(timing, timing.short_line) + timing.line_cycles
        self._set_frame_clock(start=0)

    def next_frame(self) -> None:
        """Count the frame as finished, and set the clock for the one that follows."""
        self.frame += 1
        self._penalty_line = None
        self._set_frame_clock(start=self.frame_end)

    def switch_display(self, on: bool) -> bool:
        """Switch the display on or off. Returns whether that may have changed the frame's length."""
        self.display_on = on
        short_line_is_over = self.cycle - self.clock.start >= self._short_line_end - self.timing.short_by
        if short_line_is_over:
            return False
        self._set_frame_clock(start=self.clock.start)
        return True

    def _set_frame_clock(self, start: int) -> None:
        timing = self.timing
        is_short = self.frame % 2 == 1 and (self.display_on or not timing.short_needs_display)
        short_by = timing.short_by if is_short else 0
        self.clock = FrameClock(timing, start, short_by, self._short_line_end)
        self.frame_end = start + self._frame_cycles - short_by

    def ly(self) -> int:
        """The LY register. On the Game Boy it already reads 0 for most of the frame's last line."""
        line, line_cycle = self.clock.line_and_cycle(self.cycle)
        if self.timing.early_line_zero and line == self.timing.lines - 1:
            reads_zero_from, _ = self.timing.early_line_zero
            if line_cycle >= reads_zero_from:
                return 0
        return line

    def matches_line(self, compare_line: int) -> bool:
        """Whether LY equals a value of LYC. An early line 0 matches a little after LY shows it."""
        line, line_cycle = self.clock.line_and_cycle(self.cycle)
        if self.timing.early_line_zero and line == self.timing.lines - 1:
            reads_zero_from, matches_zero_from = self.timing.early_line_zero
            if line_cycle >= reads_zero_from:
                return compare_line == 0 and line_cycle >= matches_zero_from
        return line == compare_line

    def hblank_start(self, line: int) -> int:
        """The cycle within the present line at which HBlank starts. Ask only once its drawing has begun."""
        if not self.timing.draw_penalties or line >= self.height:
            return self.timing.hblank_start
        if line != self._penalty_line:
            self._penalty = self._draw_penalty(line)
            self._penalty_line = line
        return self.timing.hblank_start + self._penalty

    def handler_start(self, line: int) -> int:
        """The cycle within the present line at which a program gets its HBlank, which is after HDMA."""
        if line >= self.height:
            return self.timing.hblank_start
        return self.hblank_start(line) + self.hdma_cycles

    def mode(self) -> tuple[Mode, int]:
        """The present mode, and a later cycle before which it does not change."""
        if self.cycle < self.hblank_end:
            return _HBLANK, self.hblank_end
        timing = self.timing
        clock = self.clock
        vblank_end = clock.cycle(timing.vblank_lines * timing.line_cycles)
        if self.cycle < vblank_end:
            return Mode.VBLANK, vblank_end
        line, line_cycle = clock.line_and_cycle(self.cycle)
        line_start = clock.offset(self.cycle) - line_cycle
        if self.height <= line < timing.vblank_line:
            return Mode.IDLE, clock.cycle(line_start + timing.line_cycles)
        if line_cycle < timing.draw_start:
            return Mode.SCAN, clock.cycle(line_start + timing.draw_start)
        hblank_start = self.hblank_start(line)
        if line_cycle < hblank_start:
            return Mode.DRAW, clock.cycle(line_start + hblank_start)
        return Mode.HBLANK, clock.cycle(line_start + timing.line_cycles)

    def log(self, cycles: int, kind: str, target: str, value: float = 0, length: int = 0) -> None:
        """Add an event that starts now. The arguments are those of `Event`."""
        if len(self.events) < EVENT_LIMIT:
            self.events.append((self.cycle, cycles, kind, target, value, length))
        if self.trace is not None:
            self.trace((self.cycle, cycles, kind, target, value, length))

    def log_wait(self, memory: str, until: int) -> None:
        """Log a wait for a memory. A wait that goes on through several modes is kept as one event."""
        if self.events:
            last = Event(*self.events[-1])
            if last.kind == "wait" and last.target == memory and last.cycle + last.cycles == self.cycle:
                self.events[-1] = (last.cycle, until - last.cycle, "wait", memory, 0, 0)
                return
        self.log(until - self.cycle, "wait", memory)
