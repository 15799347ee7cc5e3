"""Follows each step while the overlay is open: its writes' lines, its real time, and the breakpoints.

A generator cannot be held in the middle of a line. So a breakpoint copies the calls and their variables when
it is hit, and the game pauses as that step ends.
"""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from vconsole.debugger import event_log, machine_names
from vconsole.debugger.breakpoints import Breakpoint, SaveBreak, VariableBreak
from vconsole.debugger.event_sources import EventSources
from vconsole.debugger.line_tracer import LineTracer
from vconsole.debugger.step_times import DRAWING, SOUND, Activity, Sampler, StepTime
from vconsole.debugger.variables import RunningGame, VariableTree, read_tree, roots_of, roots_of_frames
from vconsole.hardware import Console
from vconsole.hardware.record.code_line import CodeLine, calling_line, frames_of_step
from vconsole.hardware.record.events import Event, RawEvent
from vconsole.host.session.history import MAX_STEPS
from vconsole.host.session.session import Session


@dataclass(eq=False)
class Hit:
    """The first breakpoint that a step came to."""

    cause: Breakpoint
    text: str
    source: CodeLine | None
    step: int
    calls: VariableTree
    """The game's functions that were running, innermost first. Empty if the hit was found afterwards."""
    event: Event | None = None
    line: int | None = None
    entry: int | None = None


class Probe:
    """A `StepProbe`. It only reads the console, so that a run is the same with it and without."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._sampler = Sampler()
        self.breakpoints: list[Breakpoint] = []
        self._guarded_values: dict[Breakpoint, object] = {}
        self._follow(session.console)

    def _follow(self, console: Console) -> None:
        self._console = console
        self._record_before = console.record
        self.event_sources = EventSources()
        self.step_times: dict[int, StepTime] = {}
        self.hit: Hit | None = None

    def catch_up(self) -> None:
        """Forget what was learnt of a console that the session has replaced."""
        if self._console is not self._session.console:
            self._follow(self._session.console)

    def toggle(self, which: Breakpoint) -> None:
        if which in self.breakpoints:
            self.breakpoints.remove(which)
        else:
            self.breakpoints.append(which)

    def run(self, part_of_step: Callable[[], None]) -> None:
        self.catch_up()
        console = self._console
        step = console.steps + 1
        if step not in self.step_times:
            self._begin(step)
        self._guarded_values = {one: one.read(console) for one in self.breakpoints}
        console.trace(self._on_event, self._on_poke, self._on_save)
        try:
            with self._line_tracing(), self._sampler.timing(self.step_times[step]):
                part_of_step()
        finally:
            console.trace()

    def _begin(self, step: int) -> None:
        self.hit = None
        self._record_before = self._console.record
        self.event_sources.begin_step(step)
        self.step_times[step] = StepTime()
        if len(self.step_times) > MAX_STEPS:
            del self.step_times[next(iter(self.step_times))]

    def _line_tracing(self) -> contextlib.AbstractContextManager[None]:
        watched = [one for one in self.breakpoints if isinstance(one, VariableBreak)]
        program = self._session.program
        if not watched or program is None:
            return contextlib.nullcontext()
        roots = roots_of(RunningGame(self._console, program.generator))
        return LineTracer(roots, watched, self._stop_here).tracing()

    def stepped(self) -> None:
        console = self._console
        for one in self.breakpoints:
            if self.hit is None and (found := one.check_step(console.record, self._record_before)):
                self.hit = Hit(one, found.text, found.source, console.steps, VariableTree())
                self.hit.line = found.line
                self.hit.entry = found.entry
        if self.hit:
            self._session.pause()
        if self._session.speed <= 1:  # Fast-forward skips most pictures and all sound.
            self._time(DRAWING, self._session.picture)
            self._time(SOUND, lambda: console.audio)

    def _time(self, part: str, work: Callable[[], object]) -> None:
        """The console keeps its picture and its sound, so making them now saves the window doing so."""
        started_at = time.perf_counter()
        work()
        self.step_times[self._console.steps].add(Activity(part), time.perf_counter() - started_at)

    def _on_event(self, raw_event: RawEvent) -> None:
        self.event_sources.note(raw_event)
        if self.hit or not self.breakpoints:
            return
        event = machine_names.with_own_target(Event(*raw_event))
        for one in self.breakpoints:
            if one.stops_at_event(event, self._console, self._has_changed(one)):
                self._stop_here(one, event_log.describe(event), calling_line(), event)

    def _on_poke(self, address: int, value: int) -> None:
        for one in self.breakpoints:
            if one.stops_at_poke(address, value):
                self._stop_here(one, f"poke ${address:04X} = {value:#04x}", calling_line())

    def _on_save(self) -> None:
        for one in self.breakpoints:
            if isinstance(one, SaveBreak) and self._has_changed(one):
                self._stop_here(one, f"{one} = {self._guarded_values[one]:#04x}", calling_line())

    def _has_changed(self, which: Breakpoint) -> bool:
        before = self._guarded_values[which]
        self._guarded_values[which] = which.read(self._console)
        return before != self._guarded_values[which]

    def _stop_here(
        self, cause: Breakpoint, text: str, source: CodeLine | None, event: Event | None = None
    ) -> None:
        if self.hit is None:
            calls = read_tree(roots_of_frames(frames_of_step(sys._getframe())))
            line, _ = self._console.position
            self.hit = Hit(cause, text, source, self._console.steps + 1, calls, event, line)
