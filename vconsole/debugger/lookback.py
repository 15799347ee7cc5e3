"""What a panel saw at the last few steps that it showed, so that it can mark what has changed."""

from __future__ import annotations

from typing import Generic, TypeVar

from vconsole.debugger.past import Question
from vconsole.debugger.workbench import Workbench
from vconsole.hardware import Console

Seen = TypeVar("Seen")
_STEPS_KEPT = 4


class Lookback(Generic[Seen]):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._console: Console | None = None
        self._by_step: dict[int, Seen] = {}
        self.earlier: Seen | None = None
        """The latest answer that is known from before the step that is shown."""
        self.earlier_step = 0

    def ask(self, question: Question[Seen]) -> Seen | None:
        """As `Past.ask`. It also sets `earlier`."""
        bench = self._bench
        if self._console is not bench.session.console:
            self._console = bench.session.console
            self._by_step.clear()
        answer = bench.past.ask(question)
        if (just_before := bench.past.answer_at(question, bench.step - 1)) is not None:
            self._by_step[bench.step - 1] = just_before
        self.earlier_step = max((step for step in self._by_step if step < bench.step), default=0)
        self.earlier = self._by_step.get(self.earlier_step)
        if answer is not None:
            self._by_step[bench.step] = answer
        nearest = sorted(self._by_step, key=lambda step: (step != self.earlier_step, abs(step - bench.step)))
        self._by_step = {step: self._by_step[step] for step in nearest[:_STEPS_KEPT]}
        return answer
