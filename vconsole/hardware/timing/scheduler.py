"""The scheduler: it moves the beam, stopping for each interrupt and for the end of each frame."""

from __future__ import annotations

from collections.abc import Callable

from vconsole.hardware.record.clock import FrameClock, line_offset
from vconsole.hardware.timing.beam import Beam
from vconsole.hardware.timing.interrupts import Interrupts


class Scheduler:
    """Time passes in jumps from one event to the next, so a frame without handlers is a single jump.

    `on_frame_end(clock, lagged)` is called as each frame ends, with that frame's clock.
    """

    def __init__(
        self, beam: Beam, interrupts: Interrupts, on_frame_end: Callable[[FrameClock, bool], None]
    ) -> None:
        self._beam = beam
        self._interrupts = interrupts
        self._on_frame_end = on_frame_end
        self._program_is_idle = False
        self._first_hblank = line_offset(beam.timing, 0) + beam.timing.hblank_start
        self.lag_frames = 0

    def spend(self, cycles: int) -> None:
        """Do `cycles` of the program's work. Handlers and HDMA that fall within it make it take longer."""
        beam = self._beam
        interrupts = self._interrupts
        if beam.hdma_cycles:
            cycles += self._hdma_cycles_within(cycles)
        while (end := beam.cycle + cycles) >= interrupts.due or end >= beam.frame_end:
            next_event = min(interrupts.due, beam.frame_end)
            cycles -= max(next_event - beam.cycle, 0)
            self._run_next_event(limit=0)
        beam.cycle = end

    def wait_until(self, cycle: int) -> None:
        """Let time pass while the program is busy waiting. A frame that ends meanwhile is a lag frame."""
        beam = self._beam
        while self._interrupts.due <= cycle or beam.frame_end <= cycle:
            self._run_next_event(cycle)
        if cycle > beam.cycle:
            beam.cycle = cycle

    def idle_until(self, cycle: int) -> None:
        """Let time pass after the program has yielded. A handler that outlasts the frame causes no lag."""
        self._program_is_idle = True
        try:
            self.wait_until(cycle)
        finally:
            self._program_is_idle = False

    def finish_frame(self, *, idle: bool) -> None:
        """Go to the first dot of the next VBlank, short of its handlers. Unless `idle`, the frame lags."""
        beam = self._beam
        frame = beam.frame
        self._program_is_idle = idle
        try:
            while beam.frame == frame:
                self._run_next_event(beam.frame_end)
        finally:
            self._program_is_idle = False

    def begin_step(self) -> None:
        """Run the handlers that are due before the program resumes, which are usually VBlank's."""
        self.wait_until(self._beam.cycle)
        self._interrupts.close_vblank()

    def switch_display(self, on: bool) -> None:
        """Switch the display on or off. On the NES that changes the length of an odd frame."""
        if self._beam.switch_display(on):
            self._interrupts.reschedule()

    def _run_next_event(self, limit: int) -> None:
        """Go to the next interrupt or the end of the frame, whichever is first. Either may be overdue.

        Further interrupts may be served too, up to the cycle `limit`.
        """
        beam = self._beam
        due = self._interrupts.due
        if due <= beam.frame_end:
            if due > beam.cycle:
                beam.cycle = due
            self._interrupts.serve(limit)
        else:
            if beam.frame_end > beam.cycle:
                beam.cycle = beam.frame_end
            self._end_frame()

    def _end_frame(self) -> None:
        beam = self._beam
        finished_clock = beam.clock
        lagged = not self._program_is_idle
        self.lag_frames += lagged
        if lagged and beam.trace is not None:
            beam.trace((beam.cycle, 0, "lag", "", 0, 0))
        self._program_is_idle = False
        beam.next_frame()
        self._on_frame_end(finished_clock, lagged)
        beam.events = []
        self._interrupts.begin_frame()

    def _hdma_cycles_within(self, cycles: int) -> int:
        """The time that HDMA takes out of the next `cycles`."""
        beam = self._beam
        timing = beam.timing
        start = beam.clock.offset(beam.cycle) - self._first_hblank
        if start + cycles < 0:
            return 0
        hblanks_by_start = min(max(start // timing.line_cycles + 1, 0), beam.height)
        hblanks_by_end = min((start + cycles) // timing.line_cycles + 1, beam.height)
        return (hblanks_by_end - hblanks_by_start) * beam.hdma_cycles
