"""The `events` panel's chart of a frame, dot by line. A frame starts with its VBlank, so that is on top."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from vconsole.debugger import timeline
from vconsole.debugger.event_log import LogRow
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.widgets import legend
from vconsole.hardware.ppu.plan import FramePlan

KIND_COLORS = {
    "register": theme.BLUE,
    "write": theme.GREEN,
    "dma": theme.ORANGE,
    "hdma": theme.PINK,
    "wait": theme.RED,
    "interrupt": theme.VIOLET,
    "entry": theme.QUIET,
    "resume": theme.TEXT,
    "yield": theme.TEXT,
}
_LEGEND = {
    "register": "register",
    "write": "write",
    "DMA": "dma",
    "HDMA": "hdma",
    "wait": "wait",
    "handler": "interrupt",
}
_MODE_COLORS = {"VBlank": (30, 64, 56), "scan": (56, 44, 78), "draw": (62, 70, 98), "HBlank": (30, 38, 56)}
_IDLE_COLOR = (16, 17, 22)
_MARK = 6
_CLOSE = 5
_NEAR = 12


class _Run(NamedTuple):
    """The part of an event that lies on one line."""

    x: int
    y: int
    width: int
    kind: str


class EventChart:
    def __init__(self, rect: Rect, plan: FramePlan, rows: Sequence[LogRow]) -> None:
        self._plan = plan
        self._record = plan.record
        self._timing = plan.record.profile.timing
        self._rows = rows
        self._pitch = rect.height // self._timing.lines
        self.rect = Rect(rect.topleft, (rect.width, self._pitch * self._timing.lines))
        self._starts = [self._point_of(row.event.cycle) for row in rows]

    def _x_of(self, cycles_into_line: int) -> int:
        width = self.rect.width
        return self.rect.x + min(cycles_into_line * width // self._timing.line_cycles, width)

    def y_of(self, line: int) -> int:
        return self.rect.y + (line - self._timing.vblank_line) % self._timing.lines * self._pitch

    def _point_of(self, cycle: int) -> tuple[int, int]:
        row, into = divmod(self._record.clock.offset(cycle), self._timing.line_cycles)
        return min(self._x_of(into), self.rect.right - _MARK), self.rect.y + row * self._pitch

    def position_at(self, x: int, y: int) -> tuple[int, int]:
        """The line and dot at a point within the chart."""
        timing = self._timing
        return (y // self._pitch + timing.vblank_line) % timing.lines, x * timing.dots // self.rect.width

    def row_at(self, x: int, y: int) -> int | None:
        """The event that starts at a point within the chart, or else one under way, or else one close by."""
        if not self._rows:
            return None
        middles = np.add(self._starts, (_MARK // 2, self._pitch // 2))
        gaps = np.abs(middles - (self.rect.x + x, self.rect.y + y)).sum(axis=1)
        if gaps.min() > _CLOSE:
            line_cycles = self._timing.line_cycles
            cycle = self._record.clock.cycle(
                y // self._pitch * line_cycles + x * line_cycles // self.rect.width
            )
            for number, row in enumerate(self._rows):
                if 0 <= cycle - row.event.cycle < row.event.cycles:
                    return number
        return int(gaps.argmin()) if gaps.min() <= _NEAR else None

    def draw(self, canvas: UiCanvas, chosen_line: int, chosen_row: int) -> None:
        rect = self.rect
        self._draw_modes(canvas)
        self._draw_axes(canvas)
        canvas.frame(
            Rect(rect.x - 1, self.y_of(chosen_line) - 1, rect.width + 2, self._pitch + 2), theme.FAINT
        )
        self._draw_events(canvas)
        if self._rows:
            canvas.mark(self._mark_at(*self._starts[chosen_row]))

    def draw_legend(self, canvas: UiCanvas, x: int, y: int) -> None:
        legend(canvas, x, y, _MODE_COLORS)
        legend(canvas, x, y + ROW, {name: KIND_COLORS[kind] for name, kind in _LEGEND.items()})

    def _draw_modes(self, canvas: UiCanvas) -> None:
        rect = self.rect
        timing = self._timing
        canvas.fill(rect, _MODE_COLORS["HBlank"])
        canvas.frame(rect.inflate(2, 2), theme.RULE)
        canvas.fill((*rect.topleft, rect.width, timing.vblank_lines * self._pitch), _MODE_COLORS["VBlank"])
        hblank_starts = timeline.hblank_starts(self._plan).tolist()
        draw_x = self._x_of(timing.draw_start)
        for line in range(timing.vblank_line + timing.vblank_lines - timing.lines, timing.vblank_line):
            y = self.y_of(line)
            if line >= len(hblank_starts):
                canvas.fill((rect.x, y, rect.width, self._pitch), _IDLE_COLOR)
                continue
            hblank_x = self._x_of(hblank_starts[line] if line >= 0 else timing.hblank_start)
            canvas.fill((rect.x, y, draw_x - rect.x, self._pitch), _MODE_COLORS["scan"])
            canvas.fill((draw_x, y, hblank_x - draw_x, self._pitch), _MODE_COLORS["draw"])

    def _draw_axes(self, canvas: UiCanvas) -> None:
        rect = self.rect
        timing = self._timing
        for line in (timing.vblank_line, *range(0, self._record.profile.height - 8, 16)):
            if line == timing.vblank_line or self.y_of(line) - rect.y >= 14:
                canvas.text(rect.x - 5, self.y_of(line) - 4, str(line), theme.QUIET, right=True)
                canvas.fill((rect.x - 3, self.y_of(line), 3, 1), theme.QUIET)
        for dot in range(0, timing.dots - 50, 100):
            x = self._x_of(timing.dot_cycle(dot))
            canvas.text(x + 2, rect.y - ROW, f"{dot or 'dot 0'}", theme.QUIET)
            canvas.fill((x, rect.y - 6, 1, 6), theme.QUIET)

    def _mark_at(self, x: int, y: int) -> Rect:
        return Rect(x, y + (self._pitch - _MARK) // 2, _MARK, _MARK)

    def _draw_events(self, canvas: UiCanvas) -> None:
        """An event has a run for as long as it takes, and a mark where it starts."""
        line_cycles = self._timing.line_cycles
        runs: dict[_Run, None] = {}
        marks: dict[tuple[int, int], str] = {}
        for row, point in zip(self._rows, self._starts, strict=True):
            event = row.event
            if event.kind != "entry":
                marks[point] = event.kind
            start = self._record.clock.offset(event.cycle)
            end = min(start + event.cycles, self._timing.frame_cycles)
            for line in range(start // line_cycles, -(-end // line_cycles)):
                left = self._x_of(max(start - line * line_cycles, 0))
                right = self._x_of(end - line * line_cycles)
                runs[_Run(left, self.rect.y + line * self._pitch, right - left, event.kind)] = None
        for point, kind in marks.items():
            canvas.fill(self._mark_at(*point), KIND_COLORS[kind])
        for run in runs:
            if run.width > _MARK:
                canvas.fill((run.x, run.y, run.width, self._pitch), KIND_COLORS[run.kind])
