"""The left side: the game's screen, the switches of its layers, and the short answer about a pixel."""

from __future__ import annotations

import os
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from vconsole.cartridge.errors import CartridgeError
from vconsole.debugger import decode
from vconsole.debugger.pixel_links import FATE_COLORS, links_of, open_effect
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Canvas, Control
from vconsole.debugger.ui.theme import Color
from vconsole.debugger.ui.widgets import BUTTON, Bar, Facts, Scroller, link
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.register_map.video import NORMAL_BRIGHTNESS

GUTTER = 8
"""Beside the screen, for marks against its lines."""
_LARGEST = 640, 480


class Screen(NamedTuple):
    """Where the game's picture lies, for panels that draw on it."""

    canvas: Canvas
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
        self._fault: CartridgeError | None = None
        self._chosen_at_fault: object = None
        self._answer, self._first_unit = Scroller(), 0

    @property
    def scale(self) -> int:
        return min(_LARGEST[0] // self._bench.profile.width, _LARGEST[1] // self._bench.profile.height)

    @property
    def width(self) -> int:
        return max(self._bench.profile.width * self.scale, 512) + 2 * GUTTER

    def draw_screen(self, canvas: Canvas, column: Rect) -> Screen:
        bench, scale = self._bench, self.scale
        picture = bench.picture
        if bench.lines_drawn < len(picture) and (before := bench.session.picture()) is not None:
            picture = np.vstack([picture[: bench.lines_drawn], before[bench.lines_drawn :] // 4])
        canvas.fill((*column.topleft, column.width, len(picture) * scale), theme.WELL)
        rect = canvas.picture(column.centerx - bench.profile.width * scale // 2, column.y, picture, scale)
        mouse = canvas.mouse_in(rect)
        hint = (
            f"({mouse[0] // scale}, {mouse[1] // scale}): click to ask why it has this colour."
            if mouse
            else ""
        )
        canvas.add(Control(rect, "game", point=lambda x, y: bench.ask(x // scale, y // scale)), hint)
        return Screen(canvas, rect, scale)

    def draw_marks(self, screen: Screen) -> None:
        """The chosen line and pixel, the beam, and the lines that lost a sprite."""
        bench, (canvas, rect, scale) = self._bench, screen
        for band, dropped in bench.plan.drops():
            for line in (np.flatnonzero(dropped.any(axis=0)) + band.first).tolist():
                canvas.fill((rect.right + 2, rect.y + line * scale, GUTTER - 3, scale), theme.RED)
        x, y = rect.x - 2, rect.y + bench.line * scale + scale // 2
        pygame.draw.polygon(canvas.surface, theme.YELLOW, [(x - 5, y - 4), (x, y), (x - 5, y + 4)])
        if bench.lines_drawn < bench.profile.height:
            canvas.fill((rect.x, rect.y + bench.lines_drawn * scale, rect.width, 1), theme.GREEN)
        if bench.pixel:
            with canvas.within(rect):
                canvas.mark(Rect(screen.point(*bench.pixel), (scale, scale)).inflate(4, 4))

    def draw_below(self, canvas: Canvas, rect: Rect) -> None:
        bench = self._bench
        self._draw_switches(canvas, rect)
        rect = Rect(rect.x, rect.y + BUTTON + 4, rect.width, rect.height - BUTTON - 4)
        canvas.fill(rect, theme.PANEL)
        rect = rect.inflate(-12, -8)
        if bench.edits:
            bar, lapse = Bar(canvas, rect.x, rect.y), bench.why_edits_lapse
            bar.button("Undo", bench.undo, key="Del")
            fate = f"shown only, as {lapse}" if lapse else "kept when the game goes on"
            bar.label(f"{decode.counted(len(bench.edits), 'edit')}: {fate}", theme.ORANGE)
            rect = Rect(rect.x, rect.y + BUTTON + 3, rect.width, rect.height - BUTTON - 3)
        if fault := self._fault_to_show():
            _draw_fault(canvas, rect, fault)
        else:
            self._draw_answer(canvas, rect)

    def _fault_to_show(self) -> CartridgeError | None:
        """A new fault takes the answer's place until another pixel or frame is chosen."""
        session, pixel = self._bench.session, self._bench.pixel
        if session.fault is not self._fault:
            self._fault, self._chosen_at_fault = session.fault, (session.position, pixel)
        is_news = self._chosen_at_fault == (session.position, pixel)
        return session.fault if is_news or not (session.rewound or pixel) else None

    def _draw_switches(self, canvas: Canvas, rect: Rect) -> None:
        bench, bar = self._bench, Bar(canvas, rect.x, rect.y)
        units = {unit.name: band.first for band in bench.plan.bands for unit in band.passes}
        names = [*units, *sorted(bench.hidden - units.keys())]
        bar.label("show" if names else "No layer or plane is on.")
        room = (rect.right - bar.x - 50) // (7 * font.WIDTH + 13)
        self._first_unit = self._first_unit if self._first_unit < len(names) else 0
        for name in names[self._first_unit : self._first_unit + room]:
            key = decode.layer_key(bench.record, name, units.get(name, 0))
            hint = f"Hide or show {name}" + (f", the layer {key!r}." if key else ".")
            bar.button(name, partial(bench.toggle_unit, name), on=name not in bench.hidden, hint=hint)
        if len(names) > room:
            bar.x = rect.right - 4 * font.WIDTH - 10
            bar.button("more", lambda: setattr(self, "_first_unit", self._first_unit + room))

    def _draw_answer(self, canvas: Canvas, rect: Rect) -> None:
        bench, answer = self._bench, self._bench.explanation()
        if answer is None:
            facts = Facts(canvas, rect)
            facts.heading("Why is this pixel this colour?")
            facts.note(
                "Click the game, or press Alt and an arrow. Each blue item of the answer opens its panel."
            )
            return
        canvas.swatch(Rect(rect.x, rect.y + 1, 12, 12), answer.color)
        title = f"pixel ({answer.x}, {answer.y}) is {decode.hex_color(answer.color)}"
        title += f", at BRIGHTNESS {answer.brightness}" * (answer.brightness != NORMAL_BRIGHTNESS)
        canvas.text(rect.x + 18, rect.y, title if answer.contributions else f"{title}: the display is off")
        link(canvas, rect.right - 7 * font.WIDTH, rect.y, "details", partial(bench.go, "pixel"))
        parts = [part for part in answer.contributions if part.fate != "hole"]
        altered = answer.color != answer.recomputed or any(part.moved_from for part in parts)
        effects = [effect for effect in answer.effects if altered and effect.without != answer.color]
        rows = Rect(rect.x, rect.y + ROW + 1, rect.width, rect.height - ROW - 1)
        for row, place in self._answer.rows(canvas, rows, len(effects) + len(parts)):
            x = place.x + 18 + 8 * font.WIDTH
            if row < len(effects):
                effect = effects[row]
                canvas.text(place.x + 18, place.y, "effect", theme.VIOLET)
                text = f"{effect.name} on {effect.owner}"
                link(
                    canvas,
                    x,
                    place.y,
                    text,
                    partial(open_effect, bench, effect),
                    place.right - x,
                    f"fx {row}",
                )
                continue
            part = parts[row - len(effects)]
            canvas.swatch(Rect(place.x, place.y + 1, 12, 12), part.color)
            canvas.text(place.x + 18, place.y, part.fate, FATE_COLORS[part.fate])
            links = links_of(bench, part)
            room = place.right - x - sum(len(item.short) + 2 for item in links[1:]) * font.WIDTH
            for item in links:
                x = (
                    link(canvas, x, place.y, item.short, item.open, room, f"{item.label} {row}")
                    + 2 * font.WIDTH
                )
                room = 0
            if part.mixing and place.right - x > 8 * font.WIDTH:
                canvas.text(x, place.y, part.mixing, theme.VIOLET, width=place.right - x)


def _draw_fault(canvas: Canvas, rect: Rect, fault: CartridgeError) -> None:
    facts, where = Facts(canvas, rect), ""
    if fault.places:
        place = fault.places[-1]
        where = f" in {os.path.basename(place.file)}" + (f", line {place.line}" if place.line else "")
    facts.heading(f"The cartridge has stopped{where}", theme.RED)
    facts.note(fault.cause[:1200], theme.TEXT)
    facts.note(fault.remedy, theme.GREEN)
    facts.note("The frames before it can still be rewound to.")
