"""Finds the line that changes a variable, by reading the variable again after each line of the game."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

from vconsole.debugger.breakpoints import VariableBreak
from vconsole.debugger.variables import path_text, read_variable
from vconsole.hardware.record.code_line import CodeLine, frames_of_step, is_game_code

_MOST_SECONDS = 1.0  # Tracing is slow, and must not make the watchdog take a long step for an endless one.

OnChange = Callable[[VariableBreak, str, CodeLine | None], None]
"""Is given the breakpoint, the change in words, and the line that made it if that is known."""


class LineTracer:
    """Watches some variables through one step, up to the first change."""

    def __init__(
        self, roots: Mapping[str, Any], watched: Sequence[VariableBreak], on_change: OnChange
    ) -> None:
        self._roots = roots
        self._on_change = on_change
        self._readings = {one: read_variable(roots, one.path) for one in watched}
        self._last_line: CodeLine | None = None
        self._deadline = time.perf_counter() + _MOST_SECONDS

    @contextmanager
    def tracing(self) -> Iterator[None]:
        """If another debugger is tracing, a change is still found, but not its line."""
        is_free = sys.gettrace() is None
        if is_free:
            sys.settrace(self._on_call)
        try:
            yield
        finally:
            if is_free:
                sys.settrace(None)
        self._last_line = None
        self._compare()

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if is_game_code(frame) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if self._readings and time.perf_counter() < self._deadline:
            self._compare()
            # After a return or a yield, the rest of the caller's line runs.
            callers = frames_of_step(frame.f_back if event == "return" else frame)
            running = next(filter(is_game_code, callers), frame)
            self._last_line = CodeLine(running.f_code.co_filename, running.f_lineno)
        else:
            sys.settrace(None)
        return self._on_line

    def _compare(self) -> None:
        for watched, before in self._readings.items():
            now = read_variable(self._roots, watched.path)
            if before is None or now is None:
                self._readings[watched] = now or before
            elif now.fingerprint != before.fingerprint:
                self._readings = {}
                change = "changed" if now.text == before.text else f"went from {before.text} to {now.text}"
                self._on_change(watched, f"{path_text(watched.path)} {change}", self._last_line)
                return
