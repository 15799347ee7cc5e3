"""What Esc opens, so that one key never throws away play."""

from collections.abc import Mapping

import pygame

from vconsole.host.desktop.input.remapping import key_names
from vconsole.host.desktop.settings.page import PageView
from vconsole.host.desktop.settings.screen import GAMEPAD_COMMANDS, KEY_COMMANDS
from vconsole.host.session.listener import Action


class PauseMenu:
    """A `Dialog` whose first row resumes. Choosing any row closes it, and then runs that row's action."""

    def __init__(self, choices: Mapping[str, Action]) -> None:
        self.is_open = True
        self._choices: dict[str, Action] = {"Resume": lambda: None, **choices}
        self._row = 0
        self._view = PageView(width_in_lines=12)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._run_command(KEY_COMMANDS.get(key_names().get(event.scancode, "")))
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            row = self._view.row_at(event.pos)
            if row is not None:
                self._row = row
                if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                    self._run_command("choose")

    def press_gamepad(self, control: str) -> None:
        self._run_command(GAMEPAD_COMMANDS.get(control))

    def _run_command(self, command: str | None) -> None:
        if command in ("up", "down"):
            self._row = (self._row + (1 if command == "down" else -1)) % len(self._choices)
        elif command == "close":
            self.is_open = False
        elif command == "choose":
            self.is_open = False
            list(self._choices.values())[self._row]()

    def draw(self, surface: pygame.Surface) -> None:
        rows = [(label, "") for label in self._choices]
        self._view.draw(surface, ["Paused"], 0, rows, self._row, "Enter: choose    Esc: resume")
