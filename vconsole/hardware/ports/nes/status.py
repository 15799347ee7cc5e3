"""PPUSTATUS, at $2002: VBlank, the sprite 0 hit and sprite overflow."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.drawn_lines import DrawnLines, LineWatch
from vconsole.hardware.ppu.line_limits import SpriteEvaluation
from vconsole.hardware.ppu.passes import LayerPass
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.timing.beam import NEVER

_OVERFLOW = 0x20
_SPRITE_0_HIT = 0x40
_VBLANK = 0x80
_LAST_HIT_COLUMN = 254


class NesStatus:
    """The sprite flags come from the PPU's own plan of the lines so far, and only when a program asks."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._beam = machine.beam
        self._lines = LineWatch(machine)
        self._picture = -1
        self._overflowed = False
        self._hit_offset = NEVER
        """When in this picture's frame the beam reaches the hit."""
        self._vblank_read_in = -1
        self._flags = 0
        self._flags_hold_until = 0
        """A polling loop reads the port a hundred times a line, and no flag can change before this cycle."""

    def read(self) -> int:
        """The three flags. Reading clears the one for VBlank."""
        if self._beam.cycle >= self._flags_hold_until:
            self._update()
        flags = self._flags
        if flags & _VBLANK:
            self._flags &= ~_VBLANK
            self._vblank_read_in = self._beam.frame
        return flags

    def _update(self) -> None:
        beam = self._beam
        picture = self._lines.picture()
        if picture != self._picture:
            self._picture = picture
            self._overflowed = False
            self._hit_offset = NEVER
        if drawn := self._lines.take():
            self._overflowed = self._overflowed or drawn.lose_a_sprite()
            if self._hit_offset == NEVER:
                self._hit_offset = self._find_hit(drawn)
        in_vblank = picture == beam.frame
        offset = beam.clock.offset(beam.cycle)
        has_hit = self._hit_offset != NEVER if in_vblank else self._hit_offset <= offset
        self._flags = _OVERFLOW * self._overflowed | _SPRITE_0_HIT * has_hit
        if in_vblank and self._vblank_read_in != beam.frame:
            self._flags |= _VBLANK
        timing = beam.timing
        line_start = offset - offset % timing.line_cycles
        changes = (line_start + timing.draw_start, self._hit_offset, line_start + timing.line_cycles)
        self._flags_hold_until = beam.clock.cycle(min(change for change in changes if change > offset))

    def _find_hit(self, drawn: DrawnLines) -> int:
        """The offset of the first dot at which sprite 0 and the background are both opaque, or NEVER."""
        profile = self._machine.profile
        painter = self._machine.renderer.painter
        for band, lines in drawn.by_band():
            if not band.latch.oam:
                continue
            _, top, _, bottom = band.sprites.boxes[0].tolist()
            first = max(top, lines.start)
            end = min(bottom, lines.stop)
            if first >= end:
                continue
            painter.load(drawn.plan)
            latch = band.latch._replace(oam=band.latch.oam[: ENTRY.itemsize])
            sprites = band.sprites
            unlimited = SpriteEvaluation(
                profile, latch.oam, sprites.placements, sprites.enabled_planes, 0, None
            )
            alone = replace(band, first=first, end=end, latch=latch, sprites=unlimited)
            background, sprite = np.zeros((2, profile.height, profile.width), np.uint32)
            for draw_pass in band.passes:
                painter.draw(
                    background if isinstance(draw_pass, LayerPass) else sprite, None, alone, draw_pass
                )
            hits = np.logical_and(background[first:end], sprite[first:end])
            hits[:, _LAST_HIT_COLUMN + 1 :] = False
            if drawn.plan.record.register("LEFT_MASK", first):
                hits[:, :8] = False
            if hits.any():
                row, x = divmod(int(hits.argmax()), profile.width)
                timing = profile.timing
                return line_offset(timing, first + row) + timing.draw_start + x * timing.dot_cycles
        return NEVER
