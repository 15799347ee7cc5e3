"""Handlers, and the points in a frame at which they run."""

from __future__ import annotations

import inspect
from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING

from vconsole.hardware.record.clock import line_offset

if TYPE_CHECKING:
    from vconsole.hardware.timing.beam import Beam

NEVER = 1 << 62
STAT_SOURCES = 0x78
_ON_MATCH = 0x40
_ON_MODE = (0x08, 0x10, 0x20, 0, 0)

# What a point is. At the same offset, the line's end comes before the next line's start.
_HBLANK, _STAT_EDGE, _VBLANK = range(3)

Handler = Callable[[], object] | Callable[[int], object]


class Handle:
    """Something that goes on from frame to frame until it is removed."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self._remove: Callable[[], None] | None = remove

    def remove(self) -> None:
        """Stop it. Doing so again does nothing."""
        remove, self._remove = self._remove, None
        if remove:
            remove()


def _taking_line(handler: Handler) -> Callable[[int], object]:
    if not callable(handler) or inspect.isgeneratorfunction(handler):
        raise TypeError(
            f"a handler must be a plain function, without `yield`, not {handler!r}: pass `fn`, not `fn()`"
        )
    function: Callable[..., object] = handler
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return lambda line: function(line)  # A new object, so that each handle removes its own.
    return lambda line: function()


class Interrupts:
    """Runs handlers at their points. While one runs, others wait for it."""

    def __init__(self, beam: Beam) -> None:
        self._beam = beam
        self._handlers: dict[str | int, tuple[Callable[[int], object], ...]] = {}
        self._points: list[tuple[int, int, int]] = []
        self._next = 0
        self._served = (-1, 0, 0)
        self._busy = False
        self._stat_level = self._stat_pending = False
        self.stat_sources = 0
        self.compare_line = 0
        self.stat_edges = 0
        self.due = NEVER
        """The cycle at which `serve` next has something to do."""

    def add(self, source: str | int, handler: Handler) -> Handle:
        """Run `handler` at "vblank", "hblank" or "stat", or in the HBlank before a numbered line."""
        call = _taking_line(handler)
        self._handlers[source] = (*self._handlers.get(source, ()), call)
        self._find_points()

        def remove() -> None:
            self._handlers[source] = tuple(other for other in self._handlers[source] if other is not call)
            self._find_points()

        return Handle(remove)

    def matches(self) -> bool:
        """Whether LY equals LYC, as the comparator sees it."""
        beam = self._beam
        line, into = beam.clock.line_and_cycle(beam.cycle)
        early = beam.timing.early_line_zero
        if early and line == beam.timing.lines - 1 and into >= early[0]:
            return self.compare_line == 0 and into >= early[1]
        return line == self.compare_line

    def set_stat(self, sources: int, compare_line: int) -> None:
        """Take a write to STAT or LYC, which can itself raise the interrupt."""
        changed = bool(sources & STAT_SOURCES) != bool(self.stat_sources)
        self.stat_sources, self.compare_line = sources & STAT_SOURCES, compare_line
        self._sample_stat()
        if changed:
            self._find_points()
        self.reschedule()

    def begin_frame(self) -> None:
        """Start again from the frame's first point."""
        self._next, self._served = 0, (-1, 0, 0)
        if self._points:
            self.reschedule()

    def reschedule(self) -> None:
        """Work out `due`."""
        if self._stat_pending and not self._busy:
            self.due = self._beam.cycle
        elif self._busy or self._next == len(self._points):
            self.due = NEVER
        else:
            self.due = self._beam.clock.cycle(self._points[self._next][0])

    def serve(self) -> None:
        """Deal with the next point."""
        beam = self._beam
        if self._stat_pending:
            self._stat_pending = False
            self._run("stat", beam.ly(), self._handlers.get("stat", ()))
            return
        point = offset, kind, line = self._points[self._next]
        line_start = offset - beam.timing.hblank_start
        late = beam.clock.offset(beam.cycle) - line_start
        if kind == _HBLANK and late < beam.timing.line_cycles:
            ready = beam.hblank_start(line) + (beam.hdma_cycles if line < beam.height else 0)
            if late < ready:
                self.due = beam.clock.cycle(line_start + min(ready, beam.timing.line_cycles))
                return
        self._served, self._next = point, self._next + 1
        self._sample_stat()
        frame = beam.frame
        if kind == _VBLANK:
            self._run("vblank", line, self._handlers.get("vblank", ()))
        elif kind == _HBLANK:
            # An HBlank handler that is a whole line late has been overtaken by the next one.
            if line < beam.height and late < beam.timing.line_cycles + beam.timing.hblank_start:
                self._run("hblank", line, self._handlers.get("hblank", ()))
            coming = (line + 1) % beam.timing.lines
            if beam.frame == frame:
                self._run("line", coming, self._handlers.get(coming, ()))
        self.reschedule()

    def _sample_stat(self) -> None:
        """The sources are ORed and only a rising edge counts, so one that follows another is swallowed."""
        sources = self.stat_sources
        level = bool(sources) and bool(
            sources & (_ON_MODE[self._beam.mode()[0]] | _ON_MATCH * self.matches())
        )
        if level and not self._stat_level:
            self._stat_pending = True
            self.stat_edges += 1
        self._stat_level = level

    def _run(self, source: str, line: int, handlers: tuple[Callable[[int], object], ...]) -> None:
        try:
            if handlers:
                self._busy, self.due = True, NEVER
                self._beam.log(0, "interrupt", source, line)
                for handler in handlers:
                    handler(line)
        finally:
            self._busy = False
            self.reschedule()

    def _find_points(self) -> None:
        beam, timing = self._beam, self._beam.timing
        sources = [source for source, handlers in self._handlers.items() if handlers]
        lines = {(source - 1) % timing.lines for source in sources if isinstance(source, int)}
        points = [(0, _VBLANK, timing.vblank_line)] * ("vblank" in sources)
        if "hblank" in sources:
            lines.update(range(beam.height))
        if self.stat_sources:
            lines.update(range(beam.height), [timing.lines - 1])
            for line in range(timing.lines):
                early = (line == timing.lines - 1 and timing.early_line_zero) or ()
                edges = (0, timing.draw_start, *early)
                points += [(line_offset(timing, line) + edge, _STAT_EDGE, line) for edge in edges]
        points += [(line_offset(timing, line) + timing.hblank_start, _HBLANK, line) for line in lines]
        self._points = sorted(points)
        # Points on lines gone by are not made up for, unless a running handler is what delayed them.
        offset = beam.clock.offset(beam.cycle)
        start = (
            self._served if self._busy else max(self._served, (offset - offset % timing.line_cycles, -1, 0))
        )
        self._next = bisect_left(self._points, (*start[:2], start[2] + 1))
        self.reschedule()

    def pass_vblank(self) -> None:
        """Run what is due as a step begins. A VBlank handler added after this waits for the next frame."""
        if self._points or self._stat_pending:
            self._beam.wait_until(self._beam.cycle)
        if self._served[0] <= 0:
            self._served = (0, _VBLANK, NEVER)
