"""Notes which line of the game made each write, for as long as the overlay is open."""

from __future__ import annotations

from vconsole.hardware.record.code_line import CodeLine, calling_line
from vconsole.hardware.record.events import EVENT_LIMIT, RawEvent

StepSources = dict[RawEvent, CodeLine]

_STEPS_KEPT = 600
_EVENTS_KEPT = 10 * EVENT_LIMIT


class EventSources:
    """The sources of the latest steps' events, on one console."""

    def __init__(self) -> None:
        self.by_step: dict[int, StepSources] = {}
        self._current: StepSources = {}

    def begin_step(self, step: int) -> None:
        self._current = self.by_step.setdefault(step, {})
        count = sum(map(len, self.by_step.values()))
        while len(self.by_step) > _STEPS_KEPT or (count > _EVENTS_KEPT and len(self.by_step) > 1):
            count -= len(self.by_step.pop(next(iter(self.by_step))))

    def note(self, event: RawEvent) -> None:
        """Call it as the event happens."""
        if len(self._current) < _EVENTS_KEPT and (source := calling_line()):
            self._current[event] = source
