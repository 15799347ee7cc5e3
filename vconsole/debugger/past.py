"""What a record leaves out, such as variables and sound registers, found again for an earlier step.

Keeping these at every step would slow all play. A twin console re-runs the input instead, and only on demand.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, TypeVar

from vconsole.cartridge.errors import CartridgeError
from vconsole.debugger.event_sources import EventSources, StepSources
from vconsole.debugger.variables import RunningGame
from vconsole.hardware import Console
from vconsole.host.session.rerun import Rerun
from vconsole.host.session.session import Session

Answer = TypeVar("Answer")
Question = Callable[[RunningGame], Answer]
"""Reads something from a game between two steps. Answers are kept by question, so it must be hashable."""

_STEPS_KEPT = 60
_QUESTIONS_KEPT = 8
_SLICE_S = 0.03
_FAR_STEPS = 600


def _should_start_again(twin: Rerun, target: int) -> bool:
    """A twin cannot go back. Nor can it skip to a later checkpoint than those that it started with."""
    could_skip = twin.checkpoints.resumed_at is not None and target > twin.target + _FAR_STEPS
    return twin.done > target or could_skip


class Past:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.forget()

    def forget(self) -> None:
        self._original: Console | None = None
        self._twin: Rerun | None = None
        self._twin_sources = EventSources()
        self._answers: dict[Question[Any], dict[int, Any]] = {}
        self._diverged_steps: set[int] = set()
        self._has_failed = False
        self.busy = False
        """Whether the twin has work left, so that the question should be asked again."""
        self.waiting = ""
        """Why the last question got no answer."""

    def ask(self, question: Question[Answer]) -> Answer | None:
        """The answer for the step that is shown, or None if that is not known, or not yet."""
        session = self._session
        if session.rewound:
            return self._ask_twin(question)
        return question(RunningGame(session.console, session.program and session.program.generator))

    def answer_at(self, question: Question[Answer], step: int) -> Answer | None:
        """An answer that the twin has given on its way."""
        answer: Answer | None = self._answers.get(question, {}).get(step)
        return answer

    def event_sources(self) -> StepSources | None:
        """The lines behind the events of the step that is shown, for one played with the overlay closed."""
        return self._ask_twin(self._twins_event_sources)

    def _twins_event_sources(self, game: RunningGame) -> StepSources:
        return self._twin_sources.by_step.get(game.console.steps, {})

    def _ask_twin(self, question: Question[Answer]) -> Answer | None:
        session = self._session
        step = session.position
        if self._original is not session.console:
            self.forget()
            self._original = session.console
        if self.answer_at(question, step) is None and step and not (self._has_failed or session.rerun):
            try:
                self._work_towards(step, question)
            except CartridgeError:
                self._has_failed = True
        if self._has_failed or step in self._diverged_steps:
            self.waiting = "Running the input again does not lead here: the files or the state were edited."
            return None
        return self.answer_at(question, step)

    def _work_towards(self, target: int, question: Question[Any]) -> None:
        deadline = time.perf_counter() + _SLICE_S
        if self._twin is None or _should_start_again(self._twin, target):
            self._twin = self._session.new_twin(target)
            self._twin_sources = EventSources()
        twin = self._twin
        if len(self._answers) >= _QUESTIONS_KEPT and question not in self._answers:
            self._answers.clear()
        known = self._answers.get(question, {})
        self._answers[question] = {step: known[step] for step in known if abs(step - target) < _STEPS_KEPT}
        if twin.done == target:
            self._answer(twin, question)
        while twin.done < target:
            is_near = twin.done >= target - _STEPS_KEPT
            if is_near:
                self._twin_sources.begin_step(twin.done + 1)
            twin.program.console.trace(self._twin_sources.note if is_near else None)
            twin.step()
            if twin.done > target - _STEPS_KEPT:
                self._answer(twin, question)
            if time.perf_counter() > deadline:
                break
        self.busy = self.busy or twin.done != target
        self.waiting = f"Running the input again to reach this frame: {twin.done / target:.0%}"

    def _answer(self, twin: Rerun, question: Question[Any]) -> None:
        console = twin.program.console
        self._answers[question][twin.done] = question(RunningGame(console, twin.program.generator))
        history = self._session.history
        if twin.done in history and history[twin.done].latches[-1].oam != console.record.latches[-1].oam:
            self._diverged_steps.add(twin.done)
