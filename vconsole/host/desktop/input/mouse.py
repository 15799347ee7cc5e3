"""The mouse, as the console's pointer. SDL reports a touch screen as a mouse too."""

import pygame

from vconsole.hardware.registers.pointer import MAIN_BUTTON, MIDDLE_BUTTON, RIGHT_BUTTON
from vconsole.host.desktop.display import Size, fit
from vconsole.host.session.device_latch import DeviceLatch

_BUTTONS = {
    pygame.BUTTON_LEFT: MAIN_BUTTON,
    pygame.BUTTON_RIGHT: RIGHT_BUTTON,
    pygame.BUTTON_MIDDLE: MIDDLE_BUTTON,
}


class Mouse:
    """It counts only the presses that it is given, so a click that closes a dialog never reaches the game."""

    def __init__(self, latch: DeviceLatch) -> None:
        self._latch = latch
        self._buttons = 0

    def handle(self, event: pygame.event.Event, picture: Size, window: Size) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._buttons |= _BUTTONS.get(event.button, 0)
            elif event.type == pygame.MOUSEBUTTONUP:
                self._buttons &= ~_BUTTONS.get(event.button, 0)
            place = fit(picture, window)
            scale = place.width // picture[0]
            x, y = event.pos
            self._latch.point((x - place.x) // scale, (y - place.y) // scale, self._buttons)
            if event.type == pygame.MOUSEBUTTONUP and event.touch:
                self.withdraw()
        elif event.type == pygame.MOUSEWHEEL:
            self._latch.turn_wheel(event.precise_y)
        elif event.type == pygame.WINDOWFOCUSLOST or (event.type == pygame.WINDOWLEAVE and not self._buttons):
            self.withdraw()

    def withdraw(self) -> None:
        """Take the pointer away from the game, which lets go of its buttons."""
        self._buttons = 0
        self._latch.leave()
