"""The left side: the game's screen, the switches of its layers, and the short answer about a pixel."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.answer_box import AnswerBox
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import Control, UiCanvas
from vconsole.debugger.ui.layout import below, split
from vconsole.debugger.ui.theme import Color
from vconsole.debugger.ui.widgets import BUTTON, Toolbar
from vconsole.debugger.workbench import Workbench

GUTTER = 8
"""Beside the screen, for marks against its lines."""
_MIN_WIDTH = 512
_MAX_WIDTH = 640
_MAX_HEIGHT = 480
_LINE_STEPPER_WIDTH = 102


class Screen(NamedTuple):
    """Where the game's picture lies, for panels that draw on it."""

    canvas: UiCanvas
    rect: Rect
    scale: int

    def point(self, x: float, y: float) -> tuple[int, int]:
        return round(self.rect.x + x * self.scale), round(self.rect.y + y * self.scale)

    def box(self, left: int, top: int, right: int, bottom: int) -> Rect:
        """Kept just outside the screen, however far off it lies."""
        width, height = self.rect.width // self.scale + 4, self.rect.height // self.scale + 4
        left, right = (min(max(x, -4), width) for x in (left, right))
        top, bottom = (min(max(y, -4), height) for y in (top, bottom))
        return Rect(self.point(left, top), ((right - left) * self.scale, (bottom - top) * self.scale))

    def label(self, rect: Rect, text: str, color: Color = theme.TEXT) -> None:
        """Text on a dark ground, unless it would cover other text."""
        if rect.collidelist([taken for taken, _ in self.canvas.texts]) < 0:
            self.canvas.fill(rect, theme.WINDOW)
            self.canvas.text(rect.x + 2, rect.y, text, color, width=rect.width - 4)

    def outline(self, mask: NDArray[np.bool_], color: Color) -> None:
        """Draw around the set pixels of a screen-sized mask."""
        rows = np.flatnonzero(mask.any(axis=1))
        if len(rows):
            inside = np.pad(mask[rows[0] : rows[-1] + 1].repeat(self.scale, 0).repeat(self.scale, 1), 2)
            near = inside[:-2, 1:-1] | inside[2:, 1:-1] | inside[1:-1, :-2] | inside[1:-1, 2:]
            x, y = self.point(0, int(rows[0]))
            self.canvas.stencil(x - 1, y - 1, near & ~inside[1:-1, 1:-1], color)


class GameView:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._answer = AnswerBox(bench)
        self._first_switch = 0

    @property
    def scale(self) -> int:
        profile = self._bench.profile
        return max(min(_MAX_WIDTH // profile.width, _MAX_HEIGHT // profile.height), 1)

    @property
    def width(self) -> int:
        return max(self._bench.profile.width * self.scale, _MIN_WIDTH) + 2 * GUTTER

    def draw_screen(self, canvas: UiCanvas, column: Rect) -> Screen:
        bench = self._bench
        scale = self.scale
        picture = bench.picture
        if bench.lines_drawn < len(picture) and (before := bench.session.picture()) is not None:
            picture = np.vstack([picture[: bench.lines_drawn], before[bench.lines_drawn :] // 4])
        canvas.fill((*column.topleft, column.width, len(picture) * scale), theme.WELL)
        rect = canvas.picture(column.centerx - bench.profile.width * scale // 2, column.y, picture, scale)
        hint = ""
        if mouse := canvas.mouse_in(rect):
            x, y = mouse
            hint = f"({x // scale}, {y // scale}): click to ask why it has this colour."
        canvas.add(Control(rect, "game", point=lambda x, y: bench.ask(x // scale, y // scale)), hint)
        return Screen(canvas, rect, scale)

    def draw_marks(self, screen: Screen) -> None:
        """The chosen line and pixel, the beam, and the lines that lost a sprite."""
        bench = self._bench
        canvas, rect, scale = screen
        for band, dropped in bench.plan.drops():
            for line in (np.flatnonzero(dropped.any(axis=0)) + band.first).tolist():
                canvas.fill((rect.right + 2, rect.y + line * scale, GUTTER - 3, scale), theme.RED)
        x, y = rect.x - 2, rect.y + bench.line * scale + scale // 2
        canvas.polygon([(x - 5, y - 4), (x, y), (x - 5, y + 4)], theme.YELLOW)
        if bench.lines_drawn < bench.profile.height:
            canvas.fill((rect.x, rect.y + bench.lines_drawn * scale, rect.width, 1), theme.GREEN)
        if bench.pixel:
            with canvas.within(rect):
                canvas.mark(Rect(screen.point(*bench.pixel), (scale, scale)).inflate(4, 4))

    def draw_below(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self._bench
        switches, stepper = split(rect, rect.width - _LINE_STEPPER_WIDTH, gap=0)
        self._draw_switches(canvas, switches)
        bar = Toolbar(canvas, stepper.x, stepper.y)
        bar.stepper("line", str(bench.line), 3, lambda step: bench.set_line(bench.line + step))
        rect = below(rect, rect.y + BUTTON + 4)
        canvas.fill(rect, theme.PANEL)
        rect = rect.inflate(-12, -8)
        if bench.edits:
            bar = Toolbar(canvas, rect.x, rect.y)
            bar.button("Undo", bench.undo, key="Del")
            reason = bench.why_edits_lapse
            fate = f"shown only, as {reason}" if reason else "kept when the game goes on"
            bar.label(f"{decode.counted(len(bench.edits), 'edit')}: {fate}", theme.ORANGE)
            rect = below(rect, rect.y + BUTTON + 3)
        self._answer.draw(canvas, rect)

    def _draw_switches(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self._bench
        bar = Toolbar(canvas, rect.x, rect.y)
        lines = {draw_pass.name: band.first for band in bench.plan.bands for draw_pass in band.passes}
        names = [*lines, *sorted(bench.hidden - lines.keys())]
        bar.label("show" if names else "No layer or plane is on.")
        room = (rect.right - bar.x - 50) // (7 * font.WIDTH + 13)
        if self._first_switch >= len(names):
            self._first_switch = 0
        for name in names[self._first_switch : self._first_switch + room]:
            key = decode.layer_key(bench.record, name, lines.get(name, 0))
            hint = f"Hide or show {name}, the layer {key!r}." if key else f"Hide or show {name}."
            bar.button(name, partial(bench.toggle_hidden, name), on=name not in bench.hidden, hint=hint)
        if len(names) > room:
            bar.button("more", partial(setattr, self, "_first_switch", self._first_switch + room))
