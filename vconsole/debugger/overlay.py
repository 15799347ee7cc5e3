"""The overlay's window: its layout, its tabs and its keys."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from vconsole.debugger import PANELS
from vconsole.debugger.game_view import GameView
from vconsole.debugger.panels import make_panels
from vconsole.debugger.transport import Transport
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import UiCanvas
from vconsole.debugger.ui.input import Input
from vconsole.debugger.ui.layout import below, split
from vconsole.debugger.ui.widgets import BUTTON, Toolbar
from vconsole.debugger.workbench import Choice, Workbench
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.host.session.session import Session
from vconsole.host.session.state import State

WIDTH = 1280
HEIGHT = 688
"""This leaves room in 1280x720 for a title bar."""
_MARGIN = 6
_BODY = Rect(_MARGIN, 28, WIDTH - 2 * _MARGIN, 610)
_TRANSPORT_Y = 644
_STATUS_Y = 670
_TABS_X = 374
_NOTICE_S = 3.0
_LETTERS_BESIDE_KEYS = 60
# These letters are no pad's buttons, unless the player has changed that.
_PANEL_KEYS = dict(zip(PANELS, "123456789VRYTB", strict=True))
_PANELS_BY_KEY = {getattr(pygame, f"KSCAN_{key}"): panel for panel, key in _PANEL_KEYS.items()}
_ARROWS = {
    pygame.KSCAN_LEFT: (-1, 0),
    pygame.KSCAN_RIGHT: (1, 0),
    pygame.KSCAN_UP: (0, -1),
    pygame.KSCAN_DOWN: (0, 1),
}
_UNREPEATED_KEYS = (pygame.KSCAN_P, pygame.KSCAN_PAUSE, pygame.KSCAN_F)
_KEY_HELP = {
    "Tab Enter": "controls",
    "Shift+arrows": "choose",
    "PgUp PgDn": "page",
    "Alt+arrows": "pixel",
    "[ ]": "line",
    "F": "editor",
    "F10": "restart",
    "F1": "close",
}


class _Shown(NamedTuple):
    """Everything that decides what the overlay shows. It is drawn again only when one of these changes."""

    plan: FramePlan
    hidden: frozenset[str]
    panel: str
    line: int
    pixel: tuple[int, int] | None
    choice: Choice
    mouse: tuple[int, int]
    input_changes: int
    state: State
    speed: float
    rerun_progress: float | None
    notice: str


def _letter_width_for(room: tuple[int, int]) -> int:
    """The overlay grows in steps that each add a pixel to the width of a letter."""
    width, height = room
    fitting = min((2 * width + 1) * font.WIDTH // (2 * WIDTH), (2 * height + 1) * font.WIDTH // (2 * HEIGHT))
    return max(fitting, font.WIDTH)


class DebugOverlay:
    """It has one layout, which is drawn as large as the window allows."""

    size = (WIDTH, HEIGHT)

    def __init__(self, session: Session, panel: str | None = None) -> None:
        panel = panel or PANELS[0]
        if panel not in PANELS:
            raise ValueError(f"there is no panel {panel!r}: choose one of {', '.join(PANELS)}")
        self.bench = Workbench(session, panel)
        self.canvas = UiCanvas(self.size)
        self.transport = Transport(self.bench)
        self._game = GameView(self.bench)
        self._input = Input(self.canvas, session.pause)
        self._profile = self.bench.profile
        self._panels = make_panels(self.bench)
        self._place = Rect((0, 0), self.size)
        self._drawn: _Shown | None = None
        self.open()

    def size_within(self, room: tuple[int, int]) -> tuple[int, int]:
        scale = _letter_width_for(room) / font.WIDTH
        return round(WIDTH * scale), round(HEIGHT * scale)

    def open(self) -> None:
        self.bench.session.probe = self.bench.probe

    def close(self) -> None:
        bench = self.bench
        bench.refresh()
        bench.settle_edits()
        bench.past.forget()
        bench.session.probe = None
        bench.session.speed = 1.0
        bench.session.muted_channels = frozenset()
        self._input.let_go()
        self.canvas.typing = None
        self.canvas.focus = None
        self._drawn = None

    def handle(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) or self._drawn is None:
            self._compose()  # An earlier event of this turn may have moved the controls.
        if hasattr(event, "pos"):
            x, y = event.pos
            scale = self.canvas.scale
            self.canvas.mouse = int((x - self._place.x) // scale), int((y - self._place.y) // scale)
        self.bench.refresh()
        kept = self._input.handle(event) or (event.type == pygame.KEYDOWN and self._press(event))
        if kept:
            self._input.changes += 1
        if kept and event.type != pygame.MOUSEMOTION:
            self._drawn = None
        return kept

    def _press(self, event: pygame.event.Event) -> bool:
        if action := self._action(event.scancode, event.mod):
            action()
            if event.scancode not in _UNREPEATED_KEYS:
                self._input.repeat(action)
        return action is not None

    def _action(self, key: int, modifiers: int) -> Callable[[], object] | None:
        bench = self.bench
        transport = self.transport
        panel = self._panels[bench.panel]
        shift = bool(modifiers & pygame.KMOD_LSHIFT)  # The right one is the pad's Select.
        frames = 10 if shift else 1
        pixels = 8 if shift else 1
        if key in _ARROWS and modifiers & pygame.KMOD_ALT:
            across, down = _ARROWS[key]
            return partial(self._move_pixel, across * pixels, down * pixels)
        if key in _ARROWS:
            return partial(panel.move, *_ARROWS[key]) if shift else None
        if key in _PANELS_BY_KEY:
            return partial(bench.go, _PANELS_BY_KEY[key])
        actions: dict[int, Callable[[], object]] = {
            pygame.KSCAN_P: transport.toggle_pause,
            pygame.KSCAN_PAUSE: transport.toggle_pause,
            pygame.KSCAN_F5: partial(transport.step_back, frames),
            pygame.KSCAN_F6: partial(transport.step_frame, frames),
            pygame.KSCAN_F7: partial(transport.step_line, pixels),
            pygame.KSCAN_G: partial(transport.change_speed, -1),
            pygame.KSCAN_H: partial(transport.change_speed, 1),
            pygame.KSCAN_F: bench.code.open_preferred,
            pygame.KSCAN_DELETE: bench.undo,
            pygame.KSCAN_HOME: lambda: transport.seek(bench.session.history.first),
            pygame.KSCAN_END: lambda: transport.seek(bench.session.history.last),
            pygame.KSCAN_LEFTBRACKET: lambda: bench.set_line(bench.line - pixels),
            pygame.KSCAN_RIGHTBRACKET: lambda: bench.set_line(bench.line + pixels),
            pygame.KSCAN_PAGEUP: partial(panel.page, -1),
            pygame.KSCAN_PAGEDOWN: partial(panel.page, 1),
        }
        return actions.get(key)

    def _move_pixel(self, across: int, down: int) -> None:
        bench = self.bench
        if bench.pixel is None:
            bench.ask(bench.profile.width // 2, bench.profile.height // 2)
        else:
            x, y = bench.pixel
            bench.ask(x + across, y + down)

    def draw(self, surface: pygame.Surface) -> None:
        self._input.tick()
        letter_width = _letter_width_for(surface.get_size())
        if letter_width != self.canvas.letter_width:
            self.canvas.set_letter_width(letter_width)
            self._drawn = None
        self._compose()
        self._place = self.canvas.surface.get_rect(center=surface.get_rect().center)
        if self._place != surface.get_rect():
            surface.fill(theme.WINDOW)
        surface.blit(self.canvas.surface, self._place)

    def draw_settled(self, surface: pygame.Surface) -> None:
        """Draw once the panel has found all that it shows, for a screenshot."""
        self.draw(surface)
        while self.bench.past.busy:
            self.draw(surface)

    def _shown(self) -> _Shown:
        bench = self.bench
        session = bench.session
        return _Shown(
            bench.plan,
            bench.hidden,
            bench.panel,
            bench.line,
            bench.pixel,
            replace(bench.choice),
            self.canvas.mouse,
            self._input.changes,
            session.state,
            session.speed,
            session.rerun.progress if session.rerun else None,
            self._notice(),
        )

    def _compose(self) -> None:
        """Draw the canvas, unless nothing that it shows has changed."""
        bench = self.bench
        canvas = self.canvas
        bench.refresh()
        shown = self._shown()
        if shown == self._drawn and not bench.past.busy:
            return
        self._drawn = shown
        bench.past.busy = False
        if bench.profile != self._profile:
            self._profile = bench.profile
            self._panels = make_panels(bench)
        canvas.begin()
        bench.code.begin()
        column, area = split(_BODY, self._game.width, gap=_MARGIN)
        self._draw_title()
        self._draw_tabs()
        screen = self._game.draw_screen(canvas, column)
        panel = self._panels[bench.panel]
        canvas.fill(area, theme.PANEL)
        with canvas.within(area):
            panel.draw(canvas, area.inflate(-16, -12))
        with canvas.within(screen.rect):
            panel.draw_on_game(screen)
        self._game.draw_marks(screen)
        self._game.draw_below(canvas, below(column, screen.rect.bottom + 4))
        self.transport.draw(canvas, Rect(_BODY.x, _TRANSPORT_Y, _BODY.width, BUTTON))
        self._draw_status()

    def _draw_title(self) -> None:
        bench = self.bench
        state, color = self._state_in_words()
        facts = f" {bench.profile.label}, frame {bench.record.frame} "
        room = _TABS_X - 2 * _MARGIN - (len(facts) + len(state)) * font.WIDTH
        x = self.canvas.text(_MARGIN, 7, bench.session.header.title, width=max(room, font.WIDTH))
        x = self.canvas.text(x, 7, facts, theme.QUIET)
        self.canvas.text(x, 7, state, color)

    def _state_in_words(self) -> tuple[str, theme.Color]:
        bench = self.bench
        session = bench.session
        if session.rewound:
            seconds = (session.position - session.history.last) * float(bench.profile.frame_period)
            return f"{seconds:.2f} s", theme.ORANGE
        if session.fault:
            return "stopped", theme.RED
        if session.mid_step:
            return f"beam at {bench.lines_drawn}", theme.GREEN
        if session.paused:
            return "paused", theme.RED if bench.hit else theme.ORANGE
        return "ended" if session.console.halted else "", theme.ORANGE

    def _draw_tabs(self) -> None:
        bar = Toolbar(self.canvas, _TABS_X, 4)
        for name, key in _PANEL_KEYS.items():
            hint = self._panels[name].__doc__ or ""
            bar.button(name, partial(self.bench.go, name), on=name == self.bench.panel, key=key, hint=hint)

    def _notice(self) -> str:
        text, given_at = self.bench.session.notice
        return text if time.perf_counter() - given_at < _NOTICE_S else ""

    def _draw_status(self) -> None:
        canvas = self.canvas
        write = partial(canvas.text, _BODY.x, _STATUS_Y, width=_BODY.width)
        if typing := canvas.typing:
            advice = f"Type a new {typing.name}. Enter takes it, and Esc leaves it as it was."
            write(typing.error or advice, theme.RED if typing.error else theme.YELLOW)
        elif notice := self._notice():
            write(notice, theme.ORANGE)
        elif len(canvas.hint) > _LETTERS_BESIDE_KEYS:
            write(canvas.hint)
        else:
            canvas.text(_BODY.right, _STATUS_Y, canvas.hint, right=True)
            x = _BODY.x
            for keys, meaning in _KEY_HELP.items():
                x = canvas.text(x, _STATUS_Y, keys, theme.YELLOW) + 5
                x = canvas.text(x, _STATUS_Y, meaning, theme.QUIET) + 10
