"""Takes the mouse and the keyboard to the controls that a canvas has noted."""

from __future__ import annotations

import time
from dataclasses import dataclass

import pygame

from vconsole.debugger.ui.canvas import OFF_CANVAS, Action, Control, Typing, UiCanvas
from vconsole.debugger.ui.layout import clamp

_REPEAT_AFTER_S = 0.4
_REPEAT_EVERY_S = 0.04
_MOST_LETTERS = 200
_ENTER = (pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
_WINDOW_KEYS = range(pygame.KSCAN_F1, pygame.KSCAN_F12 + 1)


@dataclass
class _Drag:
    control: Control
    last_mouse: tuple[int, int]
    is_left_button: bool


@dataclass
class _HeldKey:
    action: Action
    repeats_at: float


class Input:
    """`before_typing` is called as a field is entered."""

    def __init__(self, canvas: UiCanvas, before_typing: Action) -> None:
        self._canvas = canvas
        self._before_typing = before_typing
        self._dragged: _Drag | None = None
        self._held: _HeldKey | None = None
        self.changes = 0
        """Rises whenever input may have changed what is shown."""

    def repeat(self, action: Action) -> None:
        """Do it again while the key is held. SDL's own repeat would reach the game's keys too."""
        self._held = _HeldKey(action, time.perf_counter() + _REPEAT_AFTER_S)

    def tick(self) -> None:
        """Call before each drawing. Drags are followed here, as a mouse reports far more often."""
        self._follow_drag()
        held = self._held
        if held is None or time.perf_counter() < held.repeats_at or not pygame.display.get_init():
            return
        if not pygame.event.peek(pygame.KEYUP):  # A key whose release is in the queue is no longer held.
            held.action()
            held.repeats_at = time.perf_counter() + _REPEAT_EVERY_S
            self.changes += 1

    def let_go(self) -> None:
        self._held = None
        self._dragged = None

    def handle(self, event: pygame.event.Event) -> bool:
        """The canvas must already know where the mouse is."""
        if event.type == pygame.MOUSEBUTTONDOWN:
            return event.button <= pygame.BUTTON_RIGHT and self._click(event.button == pygame.BUTTON_LEFT)
        if event.type == pygame.MOUSEMOTION:
            return self._dragged is not None
        if event.type == pygame.MOUSEWHEEL:
            control = self._under_mouse("wheel")
            if control and control.wheel and event.y:
                control.wheel(event.y)
            return True
        if event.type == pygame.KEYDOWN:
            self._held = None
            return self._key(event)
        if event.type == pygame.TEXTINPUT and (typing := self._canvas.typing):
            typing.text = (("" if typing.selected else typing.text) + event.text)[:_MOST_LETTERS]
            typing.selected = False
            typing.error = ""
            return True
        if event.type == pygame.KEYUP:
            self._held = None
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._follow_drag()
            self.let_go()
        elif event.type == pygame.WINDOWLEAVE and not self._dragged:
            self._canvas.mouse = OFF_CANVAS
        return False

    def _under_mouse(self, *abilities: str) -> Control | None:
        for control in reversed(self._canvas.controls):
            is_able = any(getattr(control, ability) for ability in abilities)
            if is_able and control.rect.collidepoint(self._canvas.mouse):
                return control
        return None

    def _click(self, is_left_button: bool) -> bool:
        canvas = self._canvas
        canvas.typing = None
        canvas.focus = None
        control = self._under_mouse("press", "point") if is_left_button else self._under_mouse("pan")
        if control and control.press:
            self._press(control.press)
        elif control:
            self._dragged = _Drag(control, canvas.mouse, is_left_button)
            self._drag_to_mouse(self._dragged)
        return True

    def _press(self, action: Action) -> None:
        action()
        if self._canvas.typing:
            self._before_typing()

    def _follow_drag(self) -> None:
        if self._dragged and self._dragged.control.drags and self._dragged.last_mouse != self._canvas.mouse:
            self._drag_to_mouse(self._dragged)
            self.changes += 1

    def _drag_to_mouse(self, drag: _Drag) -> None:
        x, y = self._canvas.mouse
        last_x, last_y = drag.last_mouse
        drag.last_mouse = x, y
        rect = drag.control.rect
        if drag.is_left_button and drag.control.point:
            drag.control.point(clamp(x - rect.x, rect.width), clamp(y - rect.y, rect.height))
        elif drag.control.pan:
            drag.control.pan(x - last_x, y - last_y)

    def _key(self, event: pygame.event.Event) -> bool:
        canvas = self._canvas
        key = event.scancode
        if key in _WINDOW_KEYS or event.mod & pygame.KMOD_ALT:
            canvas.typing = None
            return False
        if canvas.typing:
            self._type(canvas.typing, key)
            return True
        pressable = {control.name: control.press for control in canvas.controls if control.press}
        if key == pygame.KSCAN_TAB:
            names = list(pressable)
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            place = names.index(canvas.focus) + step if canvas.focus in names else min(step, 0)
            canvas.focus = names[place % len(names)]
        elif key in _ENTER and canvas.focus in pressable:
            self._press(pressable[canvas.focus])
        elif key == pygame.KSCAN_ESCAPE and canvas.focus in pressable:
            canvas.focus = None
        else:
            return False
        return True

    def _type(self, typing: Typing, key: int) -> None:
        if key == pygame.KSCAN_BACKSPACE:
            typing.text = "" if typing.selected else typing.text[:-1]
            typing.selected = False
            typing.error = ""
        elif key in (pygame.KSCAN_END, pygame.KSCAN_RIGHT):
            typing.selected = False
        elif key == pygame.KSCAN_ESCAPE:
            self._canvas.typing = None
        elif key in _ENTER:
            try:
                if not typing.selected:
                    typing.commit(typing.text)
                self._canvas.typing = None
            except ValueError as error:
                typing.error = f"Not changed: {error}."
                typing.selected = True
