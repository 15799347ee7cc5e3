"""When things happened in a frame: the VBlank budget, the length of each line, and the overruns."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware import FrameRecord
from vconsole.hardware.ppu.penalties import fetched_objects, penalty_dots
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.host.session.history import History


class Budget(NamedTuple):
    """In master cycles. `overrun` is how far past the end of VBlank the work begun in it went on."""

    cycles: int
    spent: int
    overrun: int


def vblank_budget(record: FrameRecord) -> Budget:
    clock = record.clock
    timing = record.profile.timing
    end = clock.cycle(timing.vblank_lines * timing.line_cycles)
    # HDMA and handlers stretch a transfer, so short gaps do not end the work.
    slack = timing.line_cycles // 2
    busy_until = clock.start
    spent = 0
    for cycle, cycles, kind, *_ in record.raw_events:
        if cycle >= end and (kind == "yield" or cycle > busy_until + slack or busy_until < end - slack):
            break
        spent += max(min(cycle + cycles, end) - max(cycle, busy_until), 0)
        busy_until = max(busy_until, cycle + cycles) if cycles else busy_until
    return Budget(end - clock.start, spent, max(min(busy_until, clock.end - 1) - end, 0))


class Overruns:
    """The steps of a history whose work did not fit VBlank. Each record is examined once."""

    def __init__(self) -> None:
        self._history: History | None = None
        self._examined = 0
        self._newest: FrameRecord | None = None
        self._steps: dict[int, bool] = {}

    def of(self, history: History) -> dict[int, bool]:
        """For each such step, in order, whether it lagged."""
        continues = self._examined in history and history[self._examined] is self._newest
        if history is not self._history or not continues:
            self._history = history
            self._examined = history.first - 1
            self._steps = {}
        for step in range(self._examined + 1, history.last + 1):
            self._examined = step
            self._newest = history[step]
            if self._newest.lag_records or vblank_budget(self._newest).overrun:
                self._steps[step] = bool(self._newest.lag_records)
        self._steps = {step: lagged for step, lagged in self._steps.items() if step >= history.first}
        return self._steps


def hblank_starts(plan: FramePlan) -> NDArray[np.int64]:
    """For each visible line, the cycles into it at which drawing ended."""
    record = plan.record
    profile = record.profile
    starts = np.full(profile.height, profile.timing.hblank_start, np.int64)
    if not profile.timing.draw_penalties:
        return starts
    for band in plan.bands:
        if band.composition.display_on:
            objects = fetched_objects(band.sprites)
            for line in range(band.first, band.end):
                scroll_x = int(record.register("BG0_X", line))
                starts[line] += penalty_dots(scroll_x, band.window_left, objects.get(line, []))
    return starts


def first_line_after(record: FrameRecord, cycle: int) -> int | None:
    """The first line of the frame that a write at this cycle reaches; None if it is too late for all."""
    timing = record.profile.timing
    line, into = record.clock.line_and_cycle(cycle)
    if line >= timing.vblank_line:
        return 0
    if into >= timing.draw_start:
        line += 1
    return line if line < record.profile.height else None
