"""The keyboard as text and editing keys, while a game takes typing."""

import pygame

from vconsole.hardware import Key
from vconsole.host.session.device_latch import DeviceLatch

_ARROWS = {pygame.K_UP: Key.UP, pygame.K_DOWN: Key.DOWN, pygame.K_LEFT: Key.LEFT, pygame.K_RIGHT: Key.RIGHT}
_EDITING_KEYS = _ARROWS | {
    pygame.K_BACKSPACE: Key.BACKSPACE,
    pygame.K_DELETE: Key.DELETE,
    pygame.K_RETURN: Key.ENTER,
    pygame.K_KP_ENTER: Key.ENTER,
    pygame.K_TAB: Key.TAB,
    pygame.K_HOME: Key.HOME,
    pygame.K_END: Key.END,
}
# These make no text, so they stay pad buttons and shortcuts.
_SHARED_KEYS = {*_ARROWS, pygame.K_ESCAPE, pygame.K_PAUSE, *range(pygame.K_F1, pygame.K_F12 + 1)}
_REPEAT_DELAY_S = 0.4
_REPEAT_PERIOD_S = 0.05


class TextEntry:
    """The system repeats held characters. pygame drops the repeats of other keys, so they are made here."""

    def __init__(self, latch: DeviceLatch) -> None:
        self._latch = latch
        self._typing = False
        self._input_method_on = True  # SDL starts so.
        self._held_key: int | None = None
        self._repeat_at = 0.0

    def set_typing(self, typing: bool, *, other_fields: bool) -> None:
        """Keep the input method off while nothing takes text, or it would swallow the keys of the pad."""
        self._typing = typing
        if not typing:
            self._held_key = None
        if self._input_method_on != (typing or other_fields):
            self._input_method_on = typing or other_fields
            if self._input_method_on:
                pygame.key.start_text_input()
            else:
                pygame.key.stop_text_input()

    def handle(self, event: pygame.event.Event, now: float) -> bool:
        """Return true to keep the event from the pads and the shortcuts."""
        if not self._typing:
            return False
        if event.type == pygame.TEXTINPUT:
            self._latch.type(event.text)
            return True
        if event.type == pygame.KEYDOWN:
            return self._press(event, now)
        if event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.KEYUP and event.key == self._held_key
        ):
            self._held_key = None
        return False

    def _press(self, event: pygame.event.Event, now: float) -> bool:
        self._held_key = None
        if event.key in _EDITING_KEYS:
            if event.mod & pygame.KMOD_ALT:  # Alt+Enter and Alt+Tab are for the window.
                return bool(event.key != pygame.K_RETURN)
            self._latch.type(_EDITING_KEYS[event.key])
            self._held_key = event.key
            self._repeat_at = now + _REPEAT_DELAY_S
        return event.key not in _SHARED_KEYS

    def repeat_held_key(self, now: float) -> None:
        if self._held_key is not None and now >= self._repeat_at:
            self._latch.type(_EDITING_KEYS[self._held_key])
            self._repeat_at = now + _REPEAT_PERIOD_S
