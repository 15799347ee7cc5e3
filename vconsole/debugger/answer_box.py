"""The box under the game: a fault, the breakpoint that was hit, or the short answer about a pixel."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from pygame import Rect

from vconsole.cartridge.errors import CartridgeError
from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Effect, Explanation
from vconsole.debugger.latest import Latest
from vconsole.debugger.pixel_links import FATE_COLORS, links_of, open_effect
from vconsole.debugger.probe import Hit
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import below
from vconsole.debugger.ui.widgets import Facts, Scroller, link
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.register_map.video import NORMAL_BRIGHTNESS

_SWATCH_WIDTH = 18
_LINKS_INDENT = _SWATCH_WIDTH + 8 * font.WIDTH


class AnswerBox:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._list = Scroller()
        self._chosen_at_fault: Latest[object] = Latest()

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        facts = Facts(canvas, rect)
        if fault := self._fault_to_show():
            self._draw_fault(facts, fault)
        elif answer := self._bench.explanation():
            self._draw_answer(canvas, rect, answer)
        elif hit := self._bench.hit:
            self._draw_hit(facts, hit)
        else:
            facts.heading("Why is this pixel this colour?")
            facts.note(
                "Click the game, or press Alt and an arrow. Each blue item of the answer opens its panel, "
                "and F opens the line that made it in your editor."
            )

    def _fault_to_show(self) -> CartridgeError | None:
        """A new fault takes the answer's place until another pixel or frame is chosen."""
        session = self._bench.session
        chosen = (session.position, self._bench.pixel)
        is_news = self._chosen_at_fault.get(session.fault, lambda: chosen) == chosen
        return session.fault if is_news or not (session.rewound or self._bench.pixel) else None

    def _draw_fault(self, facts: Facts, fault: CartridgeError) -> None:
        where = f" in {os.path.basename(fault.file)}" if fault.file else ""
        if fault.line:
            where += f", line {fault.line}"
        facts.heading(f"The cartridge has stopped{where}", theme.RED)
        if fault.file and fault.line and (row := facts.row()):
            self._bench.code.draw(facts.canvas, row, CodeLine(fault.file, fault.line))
        facts.note(fault.cause[:1200], theme.TEXT)
        facts.note(fault.remedy, theme.GREEN)
        facts.note("The frames before it can still be rewound to.")

    def _draw_hit(self, facts: Facts, hit: Hit) -> None:
        facts.heading(f"Breakpoint: {hit.cause}", theme.RED)
        facts.note(hit.text, theme.TEXT)
        if hit.source and (row := facts.row()):
            self._bench.code.draw(facts.canvas, row, hit.source)
        if hit.calls.roots:
            facts.link("see", "the calls and their variables", partial(self._bench.go, "breaks"))

    def _draw_answer(self, canvas: UiCanvas, rect: Rect, answer: Explanation) -> None:
        canvas.swatch(Rect(rect.x, rect.y + 1, 12, 12), answer.color)
        title = f"pixel ({answer.x}, {answer.y}) is {decode.hex_color(answer.color)}"
        if answer.brightness != NORMAL_BRIGHTNESS:
            title += f", at BRIGHTNESS {answer.brightness}"
        if not answer.contributions:
            title += ": the display is off"
        canvas.text(rect.x + _SWATCH_WIDTH, rect.y, title)
        link(canvas, rect.right - 7 * font.WIDTH, rect.y, "details", partial(self._bench.go, "pixel"))
        rows = self._rows(canvas, answer)
        for number, place in self._list.rows(canvas, below(rect, rect.y + ROW + 1), len(rows)):
            rows[number](place)

    def _rows(self, canvas: UiCanvas, answer: Explanation) -> list[Callable[[Rect], None]]:
        """A function to draw each row."""
        parts = [part for part in answer.contributions if part.fate != "hole"]
        rows: list[Callable[[Rect], None]] = []
        if answer.color != answer.recomputed or any(part.moved_from for part in parts):
            effects = [effect for effect in answer.effects if effect.without != answer.color]
            rows += [partial(self._draw_effect, canvas, effect) for effect in effects]
        for part in parts:
            rows.append(partial(self._draw_part, canvas, part))
            if part.source:
                rows.append(partial(self._draw_source, canvas, part.source))
        return rows

    def _draw_effect(self, canvas: UiCanvas, effect: Effect, place: Rect) -> None:
        canvas.text(place.x + _SWATCH_WIDTH, place.y, "effect", theme.VIOLET)
        x = place.x + _LINKS_INDENT
        follow = partial(open_effect, self._bench, effect)
        link(canvas, x, place.y, f"{effect.name} on {effect.owner}", follow, place.right - x, f"fx {place.y}")

    def _draw_part(self, canvas: UiCanvas, part: Contribution, place: Rect) -> None:
        canvas.swatch(Rect(place.x, place.y + 1, 12, 12), part.color)
        canvas.text(place.x + _SWATCH_WIDTH, place.y, part.fate, FATE_COLORS[part.fate])
        first, *others = links_of(self._bench, part)
        x = place.x + _LINKS_INDENT
        room = place.right - x - sum(len(item.short) + 2 for item in others) * font.WIDTH
        name = first.short if part.text is None else part.name
        x = link(canvas, x, place.y, name, first.open, room, f"{first.label} {place.y}")
        for item in others:
            x = link(
                canvas, x + 2 * font.WIDTH, place.y, item.short, item.open, name=f"{item.label} {place.y}"
            )
        x += 2 * font.WIDTH
        if part.mixing and place.right - x > 8 * font.WIDTH:
            canvas.text(x, place.y, part.mixing, theme.VIOLET, width=place.right - x)

    def _draw_source(self, canvas: UiCanvas, source: CodeLine, place: Rect) -> None:
        indented = Rect(place.x + _LINKS_INDENT, place.y, place.width - _LINKS_INDENT, place.height)
        self._bench.code.draw(canvas, indented, source)
