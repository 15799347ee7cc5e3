"""Time within a frame. A frame runs from the first dot of one VBlank to the first dot of the next."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

from vconsole.hardware.profiles.profile import Timing


class FrameClock(NamedTuple):
    """Converts between master cycles and places on the screen, for one frame.

    An *offset* counts cycles from the frame's start as if no line were short.
    """

    timing: Timing
    start: int
    short_by: int
    short_end: int
    """The offset at which the short line ends."""

    @property
    def end(self) -> int:
        """The cycle on which the next frame starts."""
        return self.start + self.timing.frame_cycles - self.short_by

    def offset(self, cycle: int) -> int:
        """The offset of a cycle."""
        offset = cycle - self.start
        return offset + self.short_by if offset + self.short_by >= self.short_end else offset

    def cycle(self, offset: int) -> int:
        """The cycle of an offset."""
        return self.start + (offset - self.short_by if offset >= self.short_end else offset)

    def line_and_cycle(self, cycle: int) -> tuple[int, int]:
        """The line that a cycle falls on, and the cycles since that line began."""
        timing = self.timing
        row, into = divmod(self.offset(cycle), timing.line_cycles)
        return (row + timing.vblank_line) % timing.lines, into

    def position(self, cycle: int) -> tuple[int, int]:
        """The line and the dot that a cycle falls on."""
        line, into = self.line_and_cycle(cycle)
        return line, bisect_right(range(self.timing.dots), into, key=self.timing.dot_cycle) - 1


def line_offset(timing: Timing, line: int) -> int:
    """The offset at which a line starts."""
    return (line - timing.vblank_line) % timing.lines * timing.line_cycles
