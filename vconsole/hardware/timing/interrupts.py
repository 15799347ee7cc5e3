"""Interrupt handlers, and the points in a frame at which they run."""

from __future__ import annotations

import inspect
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, partial
from typing import Literal, NamedTuple

from vconsole.hardware.profiles.profile import Mode, Timing
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.timing.beam import NEVER, Beam

# The bits of STAT that enable each source of its interrupt.
_STAT_SOURCES = 0x78
_ON_MATCH = 0x40
_ON_MODE = {Mode.HBLANK: 0x08, Mode.VBLANK: 0x10, Mode.SCAN: 0x20, Mode.DRAW: 0, Mode.IDLE: 0}

# The kinds of point. Points at the same offset are served in this order, so that one line's HBlank comes
# before anything on the next line.
_HBLANK = 0
_STAT_CHECK = 1
_VBLANK = 2

Handler = Callable[[], object] | Callable[[int], object]
_LineHandler = Callable[[int], object]
Source = Literal["vblank", "hblank", "stat", "timer"] | int
"""What raises an interrupt. A number means the HBlank before that line."""
FLAGS: dict[Source, int] = {"vblank": 0x01, "stat": 0x02, "timer": 0x04}
"""Each source's bit in `Interrupts.flags`, which is the Game Boy's IF."""


class _Point(NamedTuple):
    """A moment in each frame at which an interrupt may be raised. Points sort in the order of service."""

    offset: int
    kind: int
    line: int


def _just_before(offset: int) -> _Point:
    """A place in the order of service that precedes every point at `offset`."""
    return _Point(offset, kind=-1, line=0)


_FRAME_START = _just_before(0)
_AFTER_VBLANK = _Point(0, _VBLANK, line=NEVER)


@cache
def _hblank_points(timing: Timing) -> list[_Point]:
    """The earliest HBlank of each line."""
    return [
        _Point(line_offset(timing, line) + timing.hblank_start, _HBLANK, line) for line in range(timing.lines)
    ]


@cache
def _stat_points(timing: Timing) -> list[_Point]:
    """Every moment but an HBlank at which a source of the STAT interrupt can change."""
    points = []
    for line in range(timing.lines):
        line_cycles = [0, timing.draw_start]
        if timing.early_line_zero and line == timing.lines - 1:
            line_cycles += timing.early_line_zero
        points += [_Point(line_offset(timing, line) + cycle, _STAT_CHECK, line) for cycle in line_cycles]
    return points


class Handle:
    """Something that goes on from frame to frame until it is removed."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self._remove: Callable[[], None] | None = remove

    def remove(self) -> None:
        """Stop it. Doing so again does nothing."""
        remove = self._remove
        self._remove = None
        if remove:
            remove()


def _as_line_handler(handler: Handler) -> _LineHandler:
    """Wrap a handler so that it takes the line. Each wrapper is new, so a handle removes only its own."""
    if not callable(handler) or inspect.isgeneratorfunction(handler):
        raise TypeError(
            f"a handler must be a plain function, without `yield`, not {handler!r}: pass `fn`, not `fn()`"
        )
    function: Callable[..., object] = handler
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return partial(function)
    return lambda line: function()


class Interrupts:
    """Knows when the next handler is due, and runs it when told. While one runs, the others wait."""

    def __init__(self, beam: Beam) -> None:
        self._beam = beam
        self._handlers: dict[Source, tuple[_LineHandler, ...]] = {}
        self._points: list[_Point] = []
        self._has_only_hblank_handlers = False
        """Whether the points after VBlank's are just the HBlanks of the visible lines."""
        self._next_index = 0
        self._last_served = _FRAME_START
        self._in_handler = False
        self._stat_signal = False
        self._stat_pending = False
        self.stat_sources = 0
        self.compare_line = 0
        self._timer_pending = False
        self._alarm_at = NEVER
        self._alarm: Callable[[], None] | None = None
        self.flags = 0
        """The interrupts that have been raised, and that no handler has served since."""
        self.hblank_filter: Callable[[int], bool] | None = None
        """If set, it says after which lines the HBlank handlers run."""
        self.due = NEVER
        """The cycle at which `serve` next has something to do."""

    def add(self, source: Source, handler: Handler) -> Handle:
        """Run `handler` whenever `source` raises its interrupt."""
        added = _as_line_handler(handler)
        self._handlers[source] = (*self._handlers.get(source, ()), added)
        self._rebuild_points()

        def remove() -> None:
            self._handlers[source] = tuple(other for other in self._handlers[source] if other is not added)
            if not self._handlers[source]:
                del self._handlers[source]
            self._rebuild_points()

        return Handle(remove)

    def has_handlers(self, source: Source) -> bool:
        """Whether anything runs when `source` raises its interrupt."""
        return source in self._handlers

    def set_alarm(self, cycle: int, action: Callable[[], None]) -> None:
        """Have a part of the machine act at a cycle, even during a handler. It replaces the last alarm."""
        self._alarm_at = cycle
        self._alarm = action
        self.reschedule()

    def raise_timer(self) -> None:
        """Raise the timer's interrupt."""
        self.flags |= FLAGS["timer"]
        self._timer_pending = "timer" in self._handlers
        self.reschedule()

    def read_stat(self) -> int:
        """The STAT register: the enabled sources, whether LY equals LYC, and the mode."""
        matches = self._beam.matches_line(self.compare_line)
        mode, _ = self._beam.mode()
        return self.stat_sources | matches << 2 | mode & 3

    def write_stat(self, value: int) -> None:
        """Choose the sources of the STAT interrupt. Enabling one that is active raises it at once."""
        had_sources = self.stat_sources != 0
        self.stat_sources = value & _STAT_SOURCES
        self._update_stat_signal()
        if had_sources != (self.stat_sources != 0):
            self._rebuild_points()
        self.reschedule()

    def write_compare_line(self, line: int) -> None:
        """Set LYC. Setting it to the present line can raise the STAT interrupt at once."""
        self.compare_line = line
        self._update_stat_signal()
        self.reschedule()

    def begin_frame(self) -> None:
        """Start again from the frame's first point."""
        self._next_index = 0
        self._last_served = _FRAME_START
        if self._beam.display_on:
            self.flags |= FLAGS["vblank"]
        if self._points:
            self.reschedule()

    def close_vblank(self) -> None:
        """Note that this frame's VBlank interrupt is over, so a handler added now waits for the next."""
        if self._last_served.offset == 0:
            self._last_served = _AFTER_VBLANK

    def reschedule(self) -> None:
        """Set `due` to the cycle of the next interrupt."""
        if self._in_handler:
            due = NEVER
        elif self._stat_pending or self._timer_pending:
            due = self._beam.cycle
        elif self._next_index < len(self._points):
            due = self._beam.clock.cycle(self._points[self._next_index].offset)
        else:
            due = NEVER
        self.due = due if due < self._alarm_at else self._alarm_at

    def serve(self, limit: int) -> None:
        """Run the handlers of the interrupt that is due. Later ones may follow, up to the cycle `limit`."""
        if self._alarm and self._alarm_at <= self._beam.cycle:
            self._alarm_at = NEVER
            self._alarm()
        elif self._stat_pending:
            self._stat_pending = False
            self._run_handlers("stat", "stat", self._beam.ly())
        elif self._timer_pending:
            self._run_handlers("timer", "timer", self._beam.ly())
            # A request made meanwhile is dropped, or a handler slower than the timer would run for ever.
            self._timer_pending = False
        elif (point := self._points[self._next_index]).kind == _HBLANK:
            if not (self._has_only_hblank_handlers and self._serve_hblank_run(limit)):
                self._serve_hblank(point)
            return
        else:
            self._pass(point)
            if point.kind == _VBLANK:
                self._run_handlers("vblank", "vblank", point.line)
        self.reschedule()

    def _serve_hblank_run(self, limit: int) -> bool:
        """Serve line after line for as long as each handler starts on time. Returns whether any was served.

        This does what `_serve_hblank` would, without a trip to the scheduler for each line.
        """
        beam = self._beam
        points = self._points
        first_index = self._next_index
        line_cycles = beam.line_cycles
        earliest = beam.timing.hblank_start
        line_start = beam.clock.cycle(points[first_index].offset) - earliest
        frame = beam.frame
        served = False
        for point in points[first_index:]:
            line_end = line_start + line_cycles
            if self._points is not points or beam.frame != frame or beam.cycle > line_start + earliest:
                break
            if line_end > limit or self._alarm_at <= line_end or self._timer_pending:
                break
            line = point.line
            beam.cycle = line_start + earliest
            start = beam.handler_start(line)
            beam.cycle = line_start + start if start < line_cycles else line_end
            beam.hblank_end = line_end
            self._next_index += 1
            self._last_served = point
            served = True
            if self.hblank_filter is None or self.hblank_filter(line):
                self._run_handlers("hblank", "hblank", line)
            line_start = line_end
        self.reschedule()
        return served

    def _serve_hblank(self, point: _Point) -> None:
        beam = self._beam
        timing = beam.timing
        line = point.line
        line_start = point.offset - timing.hblank_start
        elapsed = beam.clock.offset(beam.cycle) - line_start
        # The point marks the earliest HBlank. Draw penalties and HDMA can put the real one later.
        if elapsed < timing.line_cycles and elapsed < (start := beam.handler_start(line)):
            self.due = min(beam.clock.cycle(line_start + min(start, timing.line_cycles)), self._alarm_at)
            return
        self._pass(point)
        frame = beam.frame
        # If slow handlers have held this one up until the next line's HBlank, that one replaces it.
        is_in_time = line < beam.height and elapsed < timing.line_cycles + timing.hblank_start
        if is_in_time and (self.hblank_filter is None or self.hblank_filter(line)):
            self._run_handlers("hblank", "hblank", line)
        next_line = (line + 1) % timing.lines
        if next_line in self._handlers and beam.frame == frame:
            self._run_handlers(next_line, "line", next_line)
        self.reschedule()

    def _pass(self, point: _Point) -> None:
        self._last_served = point
        self._next_index += 1
        if self.stat_sources:
            self._update_stat_signal()

    def _run_handlers(self, source: Source, event_name: str, line: int) -> None:
        handlers = self._handlers.get(source)
        if not handlers:
            return
        self._in_handler = True
        self.due = self._alarm_at
        if source in FLAGS:
            self.flags &= ~FLAGS[source]
        self._beam.log(0, "interrupt", event_name, line)
        try:
            for handler in handlers:
                handler(line)
        except BaseException:
            # The caller will not get to reschedule, and a program may catch the error and carry on.
            self._in_handler = False
            self.reschedule()
            raise
        self._in_handler = False

    def _update_stat_signal(self) -> None:
        """Raise the STAT interrupt on a rising edge of the OR of its sources.

        A source that becomes active while another still is makes no edge, as on the Game Boy.
        """
        signal = False
        if self.stat_sources:
            mode, _ = self._beam.mode()
            active = _ON_MODE[mode] | _ON_MATCH * self._beam.matches_line(self.compare_line)
            signal = self.stat_sources & active != 0
        if signal and not self._stat_signal:
            self._stat_pending = True
            self.flags |= FLAGS["stat"]
        self._stat_signal = signal

    def _rebuild_points(self) -> None:
        """List just the points that some handler or STAT source needs, and find the next one."""
        beam = self._beam
        timing = beam.timing
        points = []
        hblank_lines = {(source - 1) % timing.lines for source in self._handlers if isinstance(source, int)}
        if "vblank" in self._handlers:
            points.append(_Point(0, _VBLANK, timing.vblank_line))
        if "hblank" in self._handlers:
            hblank_lines.update(range(beam.height))
        if self.stat_sources:
            hblank_lines.update(range(beam.height), [timing.lines - 1])
            points += _stat_points(timing)
        points += map(_hblank_points(timing).__getitem__, hblank_lines)
        self._points = sorted(points)
        only_hblanks = hblank_lines == set(range(beam.height)) and not self.stat_sources
        has_line_handlers = any(isinstance(source, int) for source in self._handlers)
        self._has_only_hblank_handlers = only_hblanks and not has_line_handlers and beam.has_even_lines

        # Points on lines that have gone by are skipped, unless a running handler is what held them up.
        resume_after = self._last_served
        if not self._in_handler:
            offset = beam.clock.offset(beam.cycle)
            resume_after = max(resume_after, _just_before(offset - offset % timing.line_cycles))
        self._next_index = bisect_right(self._points, resume_after)
        self.reschedule()
