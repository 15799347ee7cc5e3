"""The lines that the PPU has drawn so far, from which the status ports work out their sprite flags."""

from __future__ import annotations

from typing import NamedTuple

from vconsole.hardware.machine import Machine
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.hardware.record.clock import line_offset


class DrawnLines(NamedTuple):
    """Some lines of a frame, with that frame's plan."""

    plan: FramePlan
    lines: range

    def by_band(self) -> list[tuple[Band, range]]:
        """The lines, shared out among the bands that hold them."""
        start = self.lines.start
        stop = self.lines.stop
        shares = [(band, range(max(band.first, start), min(band.end, stop))) for band in self.plan.bands]
        return [(band, lines) for band, lines in shares if lines]

    def lose_a_sprite(self) -> bool:
        """Whether the line limits dropped any of a sprite on these lines."""
        width = self.plan.record.profile.width
        return any(
            band.sprites.clips is not None and (band.sprites.clips[:, lines.start : lines.stop] < width).any()
            for band, lines in self.by_band()
        )


class LineWatch:
    """Hands out each line of the latest picture once. In VBlank that is the picture that has just ended."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        timing = machine.profile.timing
        self._vblank_cycles = timing.vblank_lines * timing.line_cycles
        self._first_draw_offset = line_offset(timing, 0) + timing.draw_start
        self._picture = -1
        self._lines_taken = 0

    def picture(self) -> int:
        """The number of the latest picture. It steps as VBlank ends, which is when the flags are cleared."""
        beam = self._machine.beam
        return beam.frame + (beam.clock.offset(beam.cycle) >= self._vblank_cycles)

    def take(self) -> DrawnLines | None:
        """The lines that have begun since the last call, if there are any."""
        machine = self._machine
        beam = machine.beam
        picture = self.picture()
        if picture != self._picture:
            self._picture = picture
            self._lines_taken = 0
        is_finished = picture == beam.frame
        begun = (beam.clock.offset(beam.cycle) - self._first_draw_offset) // beam.timing.line_cycles + 1
        lines = range(self._lines_taken, beam.height if is_finished else min(begun, beam.height))
        if not lines:
            return None
        self._lines_taken = lines.stop
        record = machine.recorder.record if is_finished else machine.recorder.so_far(ahead=False)
        return DrawnLines(machine.renderer.planner.plan(record), lines)
