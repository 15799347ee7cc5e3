"""Takes the mouse and the keyboard to the controls that a canvas has noted."""

from __future__ import annotations

import time

import pygame

from vconsole.debugger.ui.canvas import Action, Canvas, Control, Typing

_REPEAT_AFTER_S, _REPEAT_EVERY_S = 0.4, 0.04
_MOST_LETTERS = 200
_ENTER = (pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
_WINDOW_KEYS = range(pygame.KSCAN_F1, pygame.KSCAN_F12 + 1)


class Input:
    """`before_typing` is called as a field is entered."""

    def __init__(self, canvas: Canvas, before_typing: Action) -> None:
        self._canvas, self._before_typing = canvas, before_typing
        self._dragged: tuple[Control, tuple[int, int], bool] | None = None
        self._held: tuple[int, Action, float] | None = None
        self.changes = 0
        """Rises whenever input may have changed what is shown."""

    def repeat(self, key: int, action: Action) -> None:
        """Do it again while the key is held. SDL's own repeat would reach the game's keys too."""
        self._held = key, action, time.perf_counter() + _REPEAT_AFTER_S

    def tick(self) -> None:
        """Call before each drawing. Drags are followed here, as a mouse reports far more often."""
        self.changes += self._drag()
        # A key whose release is still in the queue must not count as held.
        if self._held and time.perf_counter() >= self._held[2] and pygame.display.get_init():
            key, action, _ = self._held
            if not pygame.event.peek(pygame.KEYUP):
                action()
                self._held, self.changes = (
                    (key, action, time.perf_counter() + _REPEAT_EVERY_S),
                    self.changes + 1,
                )

    def let_go(self) -> None:
        self._held = self._dragged = None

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
            typing.selected, typing.error = False, ""
            return True
        if event.type == pygame.KEYUP:
            self._held = None
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.changes += self._drag()
            self.let_go()
        elif event.type == pygame.WINDOWLEAVE and not self._dragged:
            self._canvas.mouse = (-1, -1)
        return False

    def _under_mouse(self, *abilities: str) -> Control | None:
        for control in reversed(self._canvas.controls):
            if control.rect.collidepoint(self._canvas.mouse) and any(
                getattr(control, one) for one in abilities
            ):
                return control
        return None

    def _click(self, left: bool) -> bool:
        canvas = self._canvas
        canvas.typing = canvas.focus = None
        if control := self._under_mouse("press", "point") if left else self._under_mouse("pan"):
            if control.press:
                self._press(control.press)
            else:
                self._dragged = control, canvas.mouse, left
                self._drag(force=True)
        return True

    def _press(self, action: Action) -> None:
        action()
        if self._canvas.typing:
            self._before_typing()

    def _drag(self, force: bool = False) -> bool:
        if self._dragged is None or (self._dragged[1] == self._canvas.mouse and not force):
            return False
        (control, before, left), (x, y) = self._dragged, self._canvas.mouse
        self._dragged, rect = (control, (x, y), left), control.rect
        if left and control.point:
            control.point(min(max(x - rect.x, 0), rect.width - 1), min(max(y - rect.y, 0), rect.height - 1))
        elif control.pan:
            control.pan(x - before[0], y - before[1])
        return True

    def _key(self, event: pygame.event.Event) -> bool:
        canvas, key = self._canvas, event.scancode
        if key in _WINDOW_KEYS or event.mod & pygame.KMOD_ALT:
            canvas.typing = None
            return False
        if canvas.typing:
            self._type(canvas.typing, key)
            return True
        pressable = {control.name: control.press for control in canvas.controls if control.press}
        if key == pygame.KSCAN_TAB:
            names, step = list(pressable), -1 if event.mod & pygame.KMOD_SHIFT else 1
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
            typing.text, typing.selected, typing.error = (
                "" if typing.selected else typing.text[:-1],
                False,
                "",
            )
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
                typing.error, typing.selected = f"Not changed: {error}.", True
