"""The `time` panel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.panels.base import Panel
from vconsole.debugger.step_times import CONSOLE, DRAWING, GAME, PARTS, SOUND, SUBMIT, StepTime
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import below, clamp
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, table_head
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.record.code_line import CodeLine

_STEPS_SHOWN = 120
_CHART_HEIGHT = 150
_COLORS = {
    GAME: theme.BLUE,
    SUBMIT: theme.GREEN,
    DRAWING: theme.VIOLET,
    SOUND: theme.TEAL,
    CONSOLE: theme.FAINT,
}
_MEANINGS = {
    GAME: "the game's own functions",
    SUBMIT: "video.submit",
    DRAWING: "drawing the picture",
    SOUND: "music, effects and mixing",
    CONSOLE: "the rest of the console",
}


class _Cost(NamedTuple):
    """What a part or a function took in some steps."""

    name: str
    mean_s: float
    worst_s: float
    slowest_line: CodeLine | None = None


def _seconds_by_part(step: StepTime) -> dict[str, float]:
    seconds = dict.fromkeys(PARTS, 0.0)
    for activity, taken in step.items():
        seconds[activity.part] += taken
    return seconds


def _part_costs(steps: list[StepTime]) -> list[_Cost]:
    by_step = [_seconds_by_part(step) for step in steps]
    columns = {part: [seconds[part] for seconds in by_step] for part in PARTS}
    return [_Cost(part, sum(column) / len(steps), max(column)) for part, column in columns.items()]


def _function_costs(steps: list[StepTime]) -> list[_Cost]:
    """The costliest first. A function's time leaves out the game's other functions that it calls."""
    by_step: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0] * len(steps))
    by_line: dict[tuple[str, str], dict[CodeLine, float]] = defaultdict(lambda: defaultdict(float))
    for number, step in enumerate(steps):
        for activity, seconds in step.items():
            if activity.source:
                function = activity.source.file, activity.function
                by_step[function][number] += seconds
                by_line[function][activity.source] += seconds
    costs = []
    for (file, name), column in by_step.items():
        lines = by_line[file, name]
        costs.append(_Cost(name, sum(column) / len(steps), max(column), max(lines, key=lines.__getitem__)))
    return sorted(costs, key=lambda cost: cost.mean_s, reverse=True)


class TimePanel(Panel):
    """Where the last steps' real milliseconds went, against the frame's budget."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._budget_s = float(self.profile.frame_period)
        self._list = Scroller()
        self._chosen_step: int | None = None

    def _steps(self) -> dict[int, StepTime]:
        """Those of the last steps that were played with the overlay open."""
        times = self.bench.probe.step_times
        last = self.bench.session.position
        return {step: times[step] for step in range(last - _STEPS_SHOWN + 1, last + 1) if step in times}

    def move(self, across: int, down: int) -> None:
        self._list.scroll(down)
        if across and (steps := list(self._steps())):
            place = steps.index(self._chosen_step) + across if self._chosen_step in steps else len(steps)
            self._chosen_step = steps[clamp(place, len(steps))]

    def page(self, step: int) -> None:
        self._list.scroll(step * self._list.room)

    def _choose(self, step: int | None) -> None:
        self._chosen_step = step
        if step is not None:
            self.bench.session.pause()

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        steps = self._steps()
        if not steps:
            facts = Facts(canvas, rect)
            facts.heading("Nothing is timed here")
            facts.note("Steps are timed while the overlay is open. Play on for a moment.")
            return
        totals = {step: sum(times.values()) for step, times in steps.items()}
        chosen = self._chosen_step if self._chosen_step in steps else None
        bar = Toolbar(canvas, rect.x, rect.y)
        bar.button("All steps", lambda: self._choose(None), on=chosen is None)
        bar.button("Slowest step", lambda: self._choose(max(totals, key=totals.__getitem__)))
        late = sum(total > self._budget_s for total in totals.values())
        text = f"{late} of {decode.counted(len(steps), 'step')} over {self._budget_s * 1e3:.1f} ms"
        bar.label(text, theme.RED if late else theme.GREEN)
        chart = Rect(rect.x, rect.y + 28, rect.width, _CHART_HEIGHT)
        self._draw_chart(canvas, chart, steps, totals)
        counted = list(steps.values()) if chosen is None else [steps[chosen]]
        title = "in each step" if chosen is None else f"in step {chosen}"
        parts = self._draw_head(canvas, below(rect, chart.bottom + 10), title)
        self._draw_parts(canvas, parts, _part_costs(counted))
        functions = self._draw_head(canvas, below(rect, parts.y + len(PARTS) * ROW + 10), "function")
        self._draw_functions(canvas, functions, _function_costs(counted))

    def _draw_chart(
        self, canvas: UiCanvas, rect: Rect, steps: dict[int, StepTime], totals: dict[int, float]
    ) -> None:
        """A step of over four frames, such as one that loads, is cut off so that the rest stay legible."""
        top_s = min(max(*totals.values(), self._budget_s), 4 * self._budget_s) * 1.15
        first = self.bench.session.position - _STEPS_SHOWN + 1
        canvas.fill(rect, theme.WELL)
        with canvas.within(rect):
            for step, times in steps.items():
                left = rect.x + (step - first) * rect.width // _STEPS_SHOWN
                width = rect.width // _STEPS_SHOWN
                if step == self._chosen_step:
                    canvas.fill((left - 1, rect.y, width + 2, rect.height), theme.CHOSEN)
                stacked_s = 0.0
                bottom = rect.bottom
                for part, seconds in _seconds_by_part(times).items():
                    stacked_s += seconds
                    top = rect.bottom - round(min(stacked_s / top_s, 1) * rect.height)
                    canvas.fill((left, top, width, bottom - top), _COLORS[part])
                    bottom = top
        budget_y = rect.bottom - round(self._budget_s / top_s * rect.height)
        canvas.fill((rect.x, budget_y, rect.width, 1), theme.RED)
        label = f" a frame: {self._budget_s * 1e3:.1f} ms "
        canvas.fill((rect.x, budget_y - ROW, len(label) * font.WIDTH, ROW), theme.WELL)
        canvas.text(rect.x, budget_y - ROW + 1, label, theme.RED)

        def step_at(x: int, y: int) -> int:
            return first + x * _STEPS_SHOWN // rect.width

        mouse = canvas.mouse_in(rect)
        pointed = step_at(*mouse) if mouse else None
        hint = (
            f"Step {pointed} took {totals[pointed] * 1e3:.1f} ms. Click for its functions."
            if pointed in totals
            else ""
        )
        canvas.add(Control(rect, "steps", point=lambda x, y: self._choose(step_at(x, y))), hint)

    def _draw_head(self, canvas: UiCanvas, rect: Rect, title: str) -> Rect:
        numbers = f"{'mean ms':>9}{'worst ms':>10}{'of frame':>10}"
        return table_head(canvas, rect, {title: rect.x, numbers: _numbers_x(rect)})

    def _draw_numbers(self, canvas: UiCanvas, x: int, y: int, cost: _Cost) -> None:
        text = f"{cost.mean_s * 1e3:9.2f}{cost.worst_s * 1e3:10.1f}{cost.mean_s / self._budget_s:10.0%}"
        canvas.text(x, y, text, theme.RED if cost.worst_s > self._budget_s else theme.TEXT)

    def _draw_parts(self, canvas: UiCanvas, rect: Rect, costs: Iterable[_Cost]) -> None:
        for row, cost in enumerate(costs):
            y = rect.y + row * ROW
            canvas.fill((rect.x, y + 2, 10, 10), _COLORS[cost.name])
            canvas.text(rect.x + 16, y, _MEANINGS[cost.name])
            self._draw_numbers(canvas, _numbers_x(rect), y, cost)

    def _draw_functions(self, canvas: UiCanvas, rect: Rect, costs: list[_Cost]) -> None:
        if not costs:
            Facts(canvas, rect).note("No sample has fallen in the game's own code.")
        for row, place in self._list.rows(canvas, rect, len(costs), 2 * ROW + 2):
            cost = costs[row]
            canvas.text(place.x, place.y, cost.name, width=_numbers_x(rect) - place.x)
            self._draw_numbers(canvas, _numbers_x(rect), place.y, cost)
            if cost.slowest_line:
                self.bench.code.draw(
                    canvas, Rect(place.x + 16, place.y + ROW, place.width - 16, ROW), cost.slowest_line
                )


def _numbers_x(rect: Rect) -> int:
    return rect.right - 31 * font.WIDTH
