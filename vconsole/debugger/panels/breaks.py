"""The `breaks` panel."""

from __future__ import annotations

from functools import partial

from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.breakpoint_text import EXAMPLES, parse_breakpoint
from vconsole.debugger.breakpoints import DropBreak, LagBreak
from vconsole.debugger.panels.base import Panel, break_button
from vconsole.debugger.panels.variable_list import VariableList
from vconsole.debugger.probe import Hit
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import above, below
from vconsole.debugger.ui.widgets import HEADING, Facts, Scroller, Toolbar, link
from vconsole.debugger.workbench import Workbench

_MOST_LISTED = 6


class BreaksPanel(Panel):
    """The breakpoints, and the calls and variables at the one that was hit."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._list = Scroller()
        self._variables = VariableList(bench.code)

    def move(self, across: int, down: int) -> None:
        self._variables.move(across, down)

    def page(self, step: int) -> None:
        self._variables.page(step)

    def _add(self, text: str) -> None:
        added = parse_breakpoint(text, self.bench.record)
        if added not in self.bench.probe.breakpoints:
            self.bench.probe.toggle(added)

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bar = Toolbar(canvas, rect.x, rect.y)
        bar.label("break on")
        bar.field("breakpoint", 200, self._add)
        break_button(
            bar, self.bench, LagBreak(), "Pause where a frame ends with the game at work.", "Lag frame"
        )
        break_button(
            bar, self.bench, DropBreak(), "Pause when a line first drops a sprite.", "Dropped sprite"
        )
        body = below(rect, rect.y + 30)
        rows = min(max(len(self.bench.probe.breakpoints), 1), _MOST_LISTED)
        listed = above(body, body.y + HEADING + rows * ROW)
        self._draw_list(canvas, listed)
        facts = Facts(canvas, below(body, listed.bottom + 10), 14)
        if self.bench.hit and not canvas.typing:
            self._draw_hit(facts, self.bench.hit)
            return
        facts.heading("What to type")
        for example, meaning in EXAMPLES.items():
            facts.fact(example, meaning)
        facts.gap()
        facts.note("The registers, oam, palettes, memory and state panels also have Break buttons.")
        facts.note("Breakpoints act only while the overlay is open.")

    def _draw_list(self, canvas: UiCanvas, rect: Rect) -> None:
        probe = self.bench.probe
        hit = self.bench.hit
        facts = Facts(canvas, rect)
        facts.heading(decode.counted(len(probe.breakpoints), "breakpoint"))
        for row, place in self._list.rows(canvas, facts.rest, len(probe.breakpoints)):
            one = probe.breakpoints[row]
            x = (
                link(canvas, place.x, place.y, "remove", partial(probe.toggle, one), name=f"remove {one}")
                + 14
            )
            color = theme.RED if hit and hit.cause == one else theme.TEXT
            canvas.text(x, place.y, str(one), color, width=place.right - x)

    def _draw_hit(self, facts: Facts, hit: Hit) -> None:
        facts.heading(f"Hit in step {hit.step}: {hit.text}", theme.RED)
        if hit.source and (row := facts.row()):
            self.bench.code.draw(facts.canvas, row, hit.source)
        if hit.event and hit.event.kind != "lag":
            facts.link(f"on line {hit.line}", "see it among the events", partial(self.bench.go, "events"))
        if hit.calls.roots:
            facts.gap()
            facts.heading("The calls at that moment, innermost first")
            self._variables.open_in(hit.calls)
            self._variables.draw(facts.canvas, facts.rest)
