"""The overlay's window: its layout, its tabs and its keys."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from vconsole.debugger import PANELS
from vconsole.debugger.game_view import GameView
from vconsole.debugger.panels import make_panels
from vconsole.debugger.transport import Transport
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import Canvas
from vconsole.debugger.ui.input import Input
from vconsole.debugger.ui.widgets import BUTTON, Bar
from vconsole.debugger.workbench import Workbench
from vconsole.host.desktop.display import fit
from vconsole.host.session.session import Session

SIZE = (1356, 700)
"""Leaves room in 1366x768 for a title bar and a task bar."""
_MARGIN = 6
_NOTICE_S = 3.0
_HINT_BESIDE_KEYS = 66  # letters
_TOP, _TRANSPORT, _STATUS = 30, 656, 682
_ARROWS = {
    pygame.KSCAN_LEFT: (-1, 0),
    pygame.KSCAN_RIGHT: (1, 0),
    pygame.KSCAN_UP: (0, -1),
    pygame.KSCAN_DOWN: (0, 1),
}
_KEYS = {
    "1-9": "panel",
    "Tab Enter": "controls",
    "Shift+arrows": "choose",
    "PgUp PgDn": "page",
    "Alt+arrows": "pixel",
    "[ ]": "line",
    "Home End": "oldest, newest",
    "F1": "close",
}


class DebugOverlay:
    """It is drawn at one size, and enlarged by a whole number to suit the window."""

    size = SIZE

    def __init__(self, session: Session, panel: str | None = None) -> None:
        panel = panel or PANELS[0]
        if panel not in PANELS:
            raise ValueError(f"there is no panel {panel!r}: choose one of {', '.join(PANELS)}")
        self.bench = Workbench(session, panel)
        self.canvas = Canvas(SIZE)
        self.transport, self._game = Transport(self.bench), GameView(self.bench)
        self._input = Input(self.canvas, session.pause)
        self._profile, self._panels = self.bench.profile, make_panels(self.bench)
        self._place = Rect((0, 0), SIZE)
        self._drawn: object = None

    def close(self) -> None:
        bench = self.bench
        bench.refresh()
        bench.settle_edits()
        bench.past.forget()
        self._input.let_go()
        bench.session.speed = 1.0
        self.canvas.typing = self.canvas.focus = self._drawn = None

    def handle(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) or self._drawn is None:
            self._compose()  # An earlier event of this turn may have moved the controls.
        scale = self._place.width // SIZE[0]
        if hasattr(event, "pos"):
            self.canvas.mouse = (
                (event.pos[0] - self._place.x) // scale,
                (event.pos[1] - self._place.y) // scale,
            )
        self.bench.refresh()
        kept = self._input.handle(event) or (event.type == pygame.KEYDOWN and self._press(event))
        if kept and event.type != pygame.MOUSEMOTION:
            self._drawn = None
        self._input.changes += kept
        return kept

    def _press(self, event: pygame.event.Event) -> bool:
        if action := self._action(event.scancode, event.mod):
            action()
            if event.scancode not in (pygame.KSCAN_P, pygame.KSCAN_PAUSE):
                self._input.repeat(event.scancode, action)
        return action is not None

    def _action(self, key: int, modifiers: int) -> Callable[[], object] | None:
        bench, transport, panel = self.bench, self.transport, self._panels[self.bench.panel]
        shift = bool(modifiers & pygame.KMOD_LSHIFT)  # The right one is the pad's Select.
        if key in _ARROWS and modifiers & pygame.KMOD_ALT:
            return partial(self._move_pixel, *(step * (8 if shift else 1) for step in _ARROWS[key]))
        if key in _ARROWS:
            return partial(panel.move, *_ARROWS[key]) if shift else None
        if 0 <= key - pygame.KSCAN_1 < len(PANELS):
            return partial(bench.go, PANELS[key - pygame.KSCAN_1])
        actions: dict[int, Callable[[], object]] = {
            pygame.KSCAN_P: transport.toggle_pause,
            pygame.KSCAN_PAUSE: transport.toggle_pause,
            pygame.KSCAN_F5: partial(transport.step_back, 10 if shift else 1),
            pygame.KSCAN_F6: partial(transport.step_frame, 10 if shift else 1),
            pygame.KSCAN_F7: partial(transport.step_line, 8 if shift else 1),
            pygame.KSCAN_G: partial(transport.change_speed, -1),
            pygame.KSCAN_H: partial(transport.change_speed, 1),
            pygame.KSCAN_DELETE: bench.undo,
            pygame.KSCAN_HOME: lambda: transport.seek(bench.session.history.first),
            pygame.KSCAN_END: lambda: transport.seek(bench.session.history.last),
            pygame.KSCAN_LEFTBRACKET: lambda: bench.set_line(bench.line - (8 if shift else 1)),
            pygame.KSCAN_RIGHTBRACKET: lambda: bench.set_line(bench.line + (8 if shift else 1)),
            pygame.KSCAN_PAGEUP: partial(panel.page, -1),
            pygame.KSCAN_PAGEDOWN: partial(panel.page, 1),
        }
        return actions.get(key)

    def _move_pixel(self, across: int, down: int) -> None:
        bench = self.bench
        if bench.pixel is None:
            bench.ask(bench.profile.width // 2, bench.profile.height // 2)
        else:
            bench.ask(bench.pixel[0] + across, bench.pixel[1] + down)

    def draw(self, surface: pygame.Surface) -> None:
        self._input.tick()
        self._compose()
        self._place = place = fit(SIZE, surface.get_size())
        if place != surface.get_rect():
            surface.fill(theme.WINDOW)
        whole = self.canvas.surface
        surface.blit(whole if place.size == SIZE else pygame.transform.scale(whole, place.size), place)

    def _compose(self) -> None:
        """Draw the canvas, unless nothing that it shows has changed."""
        bench, canvas, session = self.bench, self.canvas, self.bench.session
        bench.refresh()
        progress = session.rerun.progress if session.rerun else None
        scene = (
            bench.plan,
            bench.hidden,
            bench.panel,
            bench.line,
            bench.pixel,
            canvas.mouse,
            self._input.changes,
        )
        state = (
            *scene,
            *vars(bench.choice).values(),
            session.paused,
            session.speed,
            session.fault,
            progress,
            self._notice(),
        )
        if state == self._drawn and not bench.past.busy:
            return
        self._drawn, bench.past.busy = state, False
        if bench.profile != self._profile:
            self._profile, self._panels = bench.profile, make_panels(bench)
        canvas.begin()
        column = Rect(_MARGIN, _TOP, self._game.width, _TRANSPORT - _MARGIN - _TOP)
        area = Rect(column.right + _MARGIN, _TOP, SIZE[0] - column.right - 2 * _MARGIN, column.height)
        self._draw_title(column)
        self._draw_tabs(area)
        screen, panel = self._game.draw_screen(canvas, column), self._panels[bench.panel]
        canvas.fill(area, theme.PANEL)
        with canvas.within(area):
            panel.draw(canvas, area.inflate(-16, -16))
        with canvas.within(screen.rect):
            panel.draw_on_game(screen)
        self._game.draw_marks(screen)
        below = screen.rect.bottom + 4
        self._game.draw_below(canvas, Rect(column.x, below, column.width, column.bottom - below))
        self.transport.draw(canvas, Rect(_MARGIN, _TRANSPORT, SIZE[0] - 2 * _MARGIN, BUTTON))
        self._draw_status()

    def _draw_title(self, column: Rect) -> None:
        bench, canvas, session = self.bench, self.canvas, self.bench.session
        bar = Bar(canvas, column.right - 115, 5)
        bar.stepper("line", str(bench.line), 3, lambda step: bench.set_line(bench.line + step))
        state, color = "", theme.ORANGE
        if session.rewound:
            state = f"{(session.position - session.history.last) * float(bench.profile.frame_period):.2f} s"
        elif session.fault:
            state, color = "stopped", theme.RED
        elif session.mid_step:
            state, color = f"beam at {bench.lines_drawn}", theme.GREEN
        elif session.paused or session.console.halted:
            state = "paused" if session.paused else "ended"
        facts = f" {bench.profile.label}, frame {bench.record.frame} "
        room = column.width - 125 - (len(facts) + len(state)) * font.WIDTH
        x = canvas.text(column.x, 8, session.header.title, width=room)
        canvas.text(canvas.text(x, 8, facts, theme.QUIET), 8, state, color)

    def _draw_tabs(self, area: Rect) -> None:
        bar = Bar(self.canvas, area.x, 5)
        for number, name in enumerate(PANELS, 1):
            hint = self._panels[name].__doc__ or ""
            bar.button(
                name, partial(self.bench.go, name), on=name == self.bench.panel, key=str(number), hint=hint
            )

    def _notice(self) -> str:
        text, since = self.bench.session.notice
        return text if time.perf_counter() - since < _NOTICE_S else ""

    def _draw_status(self) -> None:
        canvas, typing, x = self.canvas, self.canvas.typing, _MARGIN
        if typing:
            text = typing.error or f"Type a new {typing.name}. Enter takes it, and Esc leaves it as it was."
            canvas.text(x, _STATUS, text, theme.RED if typing.error else theme.YELLOW, width=SIZE[0] - 2 * x)
        elif notice := self._notice():
            canvas.text(x, _STATUS, notice, theme.ORANGE, width=SIZE[0] - 2 * x)
        elif len(canvas.hint) > _HINT_BESIDE_KEYS:
            canvas.text(x, _STATUS, canvas.hint, width=SIZE[0] - 2 * x)
        else:
            canvas.text(SIZE[0] - x, _STATUS, canvas.hint, right=True)
            for keys, meaning in _KEYS.items():
                x = (
                    canvas.text(
                        canvas.text(x, _STATUS, keys, theme.YELLOW) + 5, _STATUS, meaning, theme.QUIET
                    )
                    + 10
                )
