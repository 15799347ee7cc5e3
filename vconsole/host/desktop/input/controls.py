"""The keyboard and gamepads, as pad buttons and as the names of actions."""

from typing import TYPE_CHECKING

import pygame

from vconsole.host.desktop.input.bindings import Bindings
from vconsole.host.session.input_latch import InputLatch

if TYPE_CHECKING:
    from vconsole.host.desktop.input.gamepads import Gamepads


def scancode_of(name: str) -> int:
    code: int | None = getattr(pygame, f"KSCAN_{name.upper()}", None)
    if code is None:
        raise ValueError(f'There is no key called "{name}". Use SDL scancode names, such as Z, UP or RETURN.')
    return code


class Controls:
    """Keys go by scancode, so that they keep their places on every layout."""

    def __init__(self, bindings: Bindings) -> None:
        self.latch = InputLatch()
        self.gamepads: Gamepads | None = None
        self.bind(bindings)

    def bind(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._keys = [
            {scancode_of(name): buttons for name, buttons in keys.items()} for keys in bindings.keys
        ]
        self._actions = {scancode_of(name): action for name, action in bindings.actions.items()}
        if self.gamepads:
            self.gamepads.bindings = bindings.gamepad

    def find_gamepads(self) -> None:
        """Call this after the first frame, because looking for devices can take longer than showing it."""
        from vconsole.host.desktop.input.gamepads import Gamepads

        self.gamepads = Gamepads(self.latch, self.bindings.gamepad)

    def handle_release(self, event: pygame.event.Event) -> None:
        """Take the events that release keys. These must arrive even when an overlay consumes the rest."""
        if event.type == pygame.KEYUP:
            self.latch.release(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.latch.release_all(lambda source: isinstance(source, int))

    def press(self, event: pygame.event.Event) -> str | None:
        """Take a key press. Returns the name of its action, if it has one."""
        if event.scancode == pygame.KSCAN_RETURN and event.mod & pygame.KMOD_ALT:
            return "fullscreen"
        if event.scancode == pygame.KSCAN_F4 and event.mod & pygame.KMOD_ALT:
            return None  # The desktop is closing the window.
        for pad, keys in enumerate(self._keys):
            if event.scancode in keys:
                self.latch.press(event.scancode, pad, keys[event.scancode])
        return self._actions.get(event.scancode)
