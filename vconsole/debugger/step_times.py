"""Where each step's real time goes.

A step, its picture and its sound are timed exactly. The step's time is then shared among the game's
functions by sampling its stack from another thread, which slows it far less than tracing its calls would.
"""

from __future__ import annotations

import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NamedTuple

from vconsole.hardware.record.code_line import CodeLine, frames_of_step, is_game_code

_SAMPLE_EVERY_S = 0.002
_SWITCH_INTERVAL_S = 0.0002  # The sampler must wait this long for the interpreter. The default is 5 ms.
_IDLE_EXIT_S = 0.5
_SHORT_STEP_S = 3 * _SAMPLE_EVERY_S
_COMPREHENSIONS = re.compile(r"(\.<locals>)?\.<(genexpr|listcomp|setcomp|dictcomp)>")

GAME = "game"
SUBMIT = "submit"
DRAWING = "drawing"
SOUND = "sound"
CONSOLE = "console"
PARTS = (GAME, SUBMIT, DRAWING, SOUND, CONSOLE)


class Activity(NamedTuple):
    """One of `PARTS`. For the game it also has the function and the line, whose library calls count too."""

    part: str
    function: str = ""
    source: CodeLine | None = None


class StepTime(dict[Activity, float]):
    """The seconds that each activity took."""

    def add(self, activity: Activity, seconds: float) -> None:
        self[activity] = self.get(activity, 0.0) + seconds


def activity_of(innermost: FrameType) -> Activity:
    """What a stack is doing."""
    part = None
    for frame in frames_of_step(innermost):
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("vconsole.host."):  # The sample fell just before or after the step.
            break
        if module.startswith("bios.submit."):
            part = SUBMIT
        elif module.startswith(("bios.sound.", "vconsole.hardware.apu.")):
            part = SOUND
        elif is_game_code(frame):
            source = CodeLine(frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno)
            function = _COMPREHENSIONS.sub("", frame.f_code.co_qualname).replace(".<locals>", "")
            return Activity(part) if part else Activity(GAME, function, source)
    return Activity(part or CONSOLE)


class Sampler:
    """Its thread ends soon after the steps do, and starts again with them."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._samples: StepTime | None = None
        self._sampled_until = 0.0
        self._last_short_step = StepTime({Activity(CONSOLE): 1})

    @contextmanager
    def timing(self, step_time: StepTime) -> Iterator[None]:
        """Add the time that the block takes to `step_time`."""
        samples = self._samples = StepTime()
        self._sampled_until = time.perf_counter()
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._sample, args=(threading.get_ident(),), daemon=True)
            self._thread.start()
        started_at = time.perf_counter()
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        try:
            yield
        finally:
            self._samples = None
            elapsed_s = time.perf_counter() - started_at
            sys.setswitchinterval(usual_interval)
            self._share_out(elapsed_s, StepTime(samples), step_time)

    def _share_out(self, elapsed_s: float, weights: StepTime, step_time: StepTime) -> None:
        # A short step can fall between two samples. It is then taken to be like the last short one.
        if not sum(weights.values()) > 0:
            weights = self._last_short_step
        elif elapsed_s < _SHORT_STEP_S:
            self._last_short_step = weights
        total = sum(weights.values())
        for activity, weight in weights.items():
            step_time.add(activity, elapsed_s * weight / total)

    def _sample(self, thread_id: int) -> None:
        while self._samples is not None or time.perf_counter() < self._sampled_until + _IDLE_EXIT_S:
            time.sleep(_SAMPLE_EVERY_S)
            samples = self._samples
            if samples is not None:
                now = time.perf_counter()
                samples.add(activity_of(sys._current_frames()[thread_id]), now - self._sampled_until)
                self._sampled_until = now
