"""The interfaces of what can take the window over: a dialog such as the settings, or the debug overlay."""

from typing import Protocol

import pygame


class Dialog(Protocol):
    """While open, it stops the game, takes all input and is drawn over everything."""

    is_open: bool

    def handle(self, event: pygame.event.Event) -> None: ...

    def press_gamepad(self, control: str) -> None: ...

    def draw(self, surface: pygame.Surface) -> None: ...


class Overlay(Protocol):
    """While open, it sees every event first and draws the whole window, the game and notices included."""

    @property
    def size(self) -> tuple[int, int]:
        """The smallest window that it fits."""

    def size_within(self, room: tuple[int, int]) -> tuple[int, int]:
        """The window size that suits a desktop with so much room."""

    def open(self) -> None:
        """The user has asked for it."""

    def handle(self, event: pygame.event.Event) -> bool:
        """Return true to keep the event from the window and the game."""

    def draw(self, surface: pygame.Surface) -> None:
        """Must also work with no display, for headless screenshots."""

    def close(self) -> None:
        """The user has hidden it. It may be drawn again later."""
