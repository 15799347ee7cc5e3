"""The part of the `state` panel that plots watched values over the rewind."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import values
from vconsole.debugger.breakpoints import WatchBreak
from vconsole.debugger.panels.base import break_button
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import split
from vconsole.debugger.ui.widgets import HEADING, Facts, Scroller, Toolbar
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.record.annotations import WatchedValue

_PLOT_HEIGHT = 2 * ROW + 4
_MOST_SHOWN = 4
_LABEL_WIDTH = 18 * font.WIDTH
_BUTTON_WIDTH = 50


class WatchPlots:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._list = Scroller()

    @property
    def height(self) -> int:
        count = len(self._bench.record.annotations.watched)
        return HEADING + max(min(count, _MOST_SHOWN) * _PLOT_HEIGHT, ROW)

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        watched = list(self._bench.record.annotations.watched.items())
        facts = Facts(canvas, rect)
        facts.heading("Watched values, over the rewind")
        if not watched:
            facts.note("console.debug.watch(hp=hp) plots a value here.")
        for row, place in self._list.rows(canvas, facts.rest, len(watched), _PLOT_HEIGHT):
            name, now = watched[row]
            label, rest = split(place, _LABEL_WIDTH, gap=4)
            canvas.text(label.x, label.y, name, theme.QUIET, width=label.width)
            text = now.value if isinstance(now.value, str) else values.summary(now.value)
            canvas.text(label.x, label.y + ROW, text, width=label.width)
            plot, button = split(rest, rest.width - _BUTTON_WIDTH, gap=4)
            self._draw_plot(canvas, plot.inflate(0, -4), name, theme.SERIES[row % len(theme.SERIES)])
            hint = f"Pause when {name} changes."
            break_button(Toolbar(canvas, button.x, button.y + 6), self._bench, WatchBreak(name), hint)

    def _series(self, name: str) -> NDArray[np.float64]:
        """A value at each step of the history. Each different text is given a level of its own."""
        levels: dict[str, int] = {}

        def level(watched: WatchedValue | None) -> float:
            if watched is None:
                return math.nan
            if isinstance(watched.value, str):
                return levels.setdefault(watched.value, len(levels))
            return watched.value if abs(watched.value) < 1e300 else math.nan

        history = self._bench.session.history
        return np.array([level(record.annotations.watched.get(name)) for record in history], np.float64)

    def _draw_plot(self, canvas: UiCanvas, rect: Rect, name: str, color: theme.Color) -> None:
        session = self._bench.session
        series = self._series(name)
        canvas.fill(rect, theme.WELL)
        if np.isnan(series).all():
            return
        least = np.nanmin(series)
        most = np.nanmax(series)
        heights = (most - series) / (most - least) if most > least else series * 0 + 0.5
        rows = np.round(heights * (rect.height - 4)) + 1
        # A column covers all its steps and the next column's first, so that no spike or jump is lost.
        starts = np.arange(rect.width) * len(series) // rect.width
        following = np.append(rows[starts[1:]], np.nan)
        tops = np.fmin(np.fmin.reduceat(rows, starts), following)
        bottoms = np.fmax(np.fmax.reduceat(rows, starts), following) + 1
        y = np.arange(rect.height)[:, None]
        canvas.stencil(rect.x, rect.y, (tops <= y) & (y <= bottoms), color)
        first = session.history.first
        x = rect.x + (2 * (session.position - first) + 1) * rect.width // (2 * len(series))
        canvas.fill((x, rect.y, 1, rect.height), theme.YELLOW)
        hint = f"{name} runs from {least:.6g} to {most:.6g}. Click to rewind."
        canvas.add(Control(rect, f"plot of {name}", point=partial(self._seek, first + starts)), hint)

    def _seek(self, steps: NDArray[np.int64], x: int, y: int) -> None:
        self._bench.drop_edits()
        self._bench.session.seek(int(steps[x]))
