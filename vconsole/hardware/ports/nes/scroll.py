"""The NES PPU's address registers, `v` and `t`, which are also its scroll.

Each has 15 bits: fine Y (14-12), the name table (11-10), the row (9-5) and the column (4-0). The real PPU
moves `v` on every line. Here it is moved only when a port is used or lines are recorded, and where each line
began is noted on the way. A scroll that changes within a frame thus becomes one table, and costs no latches.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.picture_writer import PictureWriter
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.record.line_table import LineTable

_FINE_Y = 0x7000
_LOWER_TABLE = 0x0800
_NAME_TABLE = 0x0C00
_ROW = 0x03E0
_COLUMN = 0x001F
_HORIZONTAL = 0x0400 | _COLUMN
_LAST_ROW = 29 << 5
_FINE_X_SHIFT = 16
"""A line's start is `v` with fine X above it."""

_LINES = 240
_EVENTS = 2 * _LINES
"""In a frame, event 2n is the move of `v` to line n, and event 2n + 1 is the start of that line's drawing."""


def _moved_down(v: int) -> int:
    if v & _FINE_Y != _FINE_Y:
        return v + 0x1000
    if v & _ROW == _LAST_ROW:
        return v & ~(_FINE_Y | _ROW) ^ _LOWER_TABLE
    return v & ~(_FINE_Y | _ROW) | v + 32 & _ROW


def _scroll_x(start: Any) -> Any:
    return (start >> 10 & 1) * 256 + (start & _COLUMN) * 8 + (start >> _FINE_X_SHIFT)


def _scroll_y(start: Any, table_height: int) -> Any:
    return (start >> 11 & 1) * table_height + (start >> 5 & 31) * 8 + (start >> 12 & 7)


class NesScroll:
    """BG0_X and BG0_Y show the scroll that `t` stands for. Lines that start elsewhere get a table."""

    def __init__(self, machine: Machine, picture: PictureWriter) -> None:
        self._beam = machine.beam
        self._picture = picture
        self._first_line_offset = line_offset(machine.profile.timing, 0)
        self.v = 0
        """Call `catch_up` before using it."""
        self._t = 0
        self._fine_x = 0
        self.second_write = False
        """The toggle that PPUSCROLL and PPUADDR share."""
        self._frame = self._beam.frame
        self._events_done = 0
        self._line_starts = [0] * _LINES
        self._shown_x = 0
        self._shown_y = 0

    def port_values(self) -> list[PortValue]:
        """The four inner registers."""
        self.catch_up()
        values = {"v": self.v, "t": self._t, "x": self._fine_x, "w": int(self.second_write)}
        return [PortValue(name, "PPU", value) for name, value in values.items()]

    def choose_name_table(self, number: int) -> None:
        """Take the low two bits of PPUCTRL."""
        self.catch_up()
        self._set_t(_NAME_TABLE, number << 10)

    def write_scroll(self, value: int) -> None:
        """Write PPUSCROLL: X, and then Y."""
        self.catch_up()
        if self.second_write:
            self._set_t(_FINE_Y | _ROW, (value & 7) << 12 | value >> 3 << 5)
        else:
            self._fine_x = value & 7
            self._set_t(_COLUMN, value >> 3)
        self.second_write = not self.second_write

    def write_address(self, value: int) -> None:
        """Write PPUADDR: the high byte, and then the low."""
        self.catch_up()
        if self.second_write:
            self._set_t(0x00FF, value)
            self.v = self._t
        else:
            self._set_t(0x7F00, (value & 0x3F) << 8)
        self.second_write = not self.second_write

    def catch_up(self) -> None:
        """Move `v` as the PPU has since the last call. Call it before any change that bears on that."""
        beam = self._beam
        if beam.frame != self._frame:
            self.v = self._run(self._line_starts, _EVENTS)
            self._frame = beam.frame
            self._events_done = 0
        timing = beam.timing
        line, cycles = divmod(beam.clock.offset(beam.cycle) - self._first_line_offset, timing.line_cycles)
        events = min(2 * line + 1 + (cycles >= timing.draw_start) + (cycles >= timing.hblank_start), _EVENTS)
        if events > self._events_done:
            self.v = self._run(self._line_starts, events)
            self._events_done = events

    def translate_lines(self, first: int, ahead: bool) -> None:
        """Give BG0_X and BG0_Y a table each, if the lines from `first` do not all start where they say."""
        self.catch_up()
        line_starts = self._line_starts
        if ahead:
            line_starts = line_starts.copy()
            self._run(line_starts, _EVENTS)
        # Once the frame has ended, the count is that of the next one, and all 240 lines are wanted.
        end = _LINES if ahead else self._events_done // 2 or _LINES
        starts = np.array(line_starts[first:end], np.int64)
        # Rows 30 and 31 show the attribute bytes as tiles. Only then does the map need to include them.
        shows_attributes = self._beam.display_on and bool((starts & _ROW > _LAST_ROW).any())
        self._picture.store("QUIRKS", self._picture.with_fields("QUIRKS", attribute_rows=shows_attributes))
        table_height = 256 if shows_attributes else 240
        y = (_scroll_y(starts, table_height) - np.arange(first, end)) % (2 * table_height)
        self._store_table("BG0_X", first, _scroll_x(starts) - self._shown_x)
        self._store_table("BG0_Y", first, y - self._shown_y)

    def _store_table(self, name: str, first: int, differences: Any) -> None:
        """The table is relative to the register, so that a write through `console.reg` still scrolls."""
        is_needed = self._beam.display_on and differences.any()
        table = LineTable(first, differences + self._picture.get(name)) if is_needed else None
        self._picture.store_table(name, table)

    def _set_t(self, mask: int, bits: int) -> None:
        self._t = self._t & ~mask | bits
        self._shown_x = _scroll_x(self._t | self._fine_x << _FINE_X_SHIFT)
        self._shown_y = _scroll_y(self._t, 240)
        self._picture.store("BG0_X", self._shown_x)
        self._picture.store("BG0_Y", self._shown_y)

    def _run(self, line_starts: list[int], end: int) -> int:
        """Note the starts of lines for the events up to `end`, and return what `v` then is."""
        v = self.v
        fine_x = self._fine_x << _FINE_X_SHIFT
        horizontal = self._t & _HORIZONTAL
        is_rendering = self._beam.display_on
        for event in range(self._events_done, end):
            if event & 1:
                line_starts[event >> 1] = v | fine_x
            elif is_rendering:
                v = _moved_down(v) & ~_HORIZONTAL | horizontal if event else self._t
        return v
