"""The settings screen, shown over the paused game. It takes keys, the mouse and gamepads."""

import time
from collections.abc import Callable
from typing import Any

import pygame

from vconsole.host.desktop.input.remapping import DEFAULT_LAYOUT, key_names, reassigned
from vconsole.host.desktop.settings.file import Settings
from vconsole.host.desktop.settings.page import PageView
from vconsole.host.session.speaker import FULL_VOLUME

_PAGES = {
    "general": "General",
    "pad1": "Keys 1",
    "pad2": "Keys 2",
    "gamepad": "Gamepad",
    "actions": "Shortcuts",
}
_GENERAL = ("lcd_grid", "lcd_colors", "smooth", "volume", "muted")
_RESET = "reset"
_LABELS = {
    "lcd_grid": "LCD pixel grid",
    "lcd_colors": "LCD colours",
    "smooth": "Smooth motion",
    "muted": "Mute",
    "lcd": "LCD look",
    "gif": "Save a GIF",
    "debug": "Debugger",
    _RESET: "Reset this page",
}
# These cannot be remapped, so that the player can never be locked out of this screen.
KEY_COMMANDS = {
    **{name: name.lower() for name in ("UP", "DOWN", "LEFT", "RIGHT")},
    **dict.fromkeys(("RETURN", "KP_ENTER", "SPACE"), "choose"),
    **dict.fromkeys(("DELETE", "BACKSPACE"), "clear"),
    "TAB": "next",
    "ESCAPE": "close",
}
GAMEPAD_COMMANDS = {
    **{f"DPAD_{way}": way.lower() for way in ("UP", "DOWN", "LEFT", "RIGHT")},
    "LEFTY-": "up",
    "LEFTY+": "down",
    "LEFTX-": "left",
    "LEFTX+": "right",
    "A": "choose",
    "Y": "add",
    "X": "clear",
    "B": "close",
    "START": "close",
    "LEFTSHOULDER": "previous",
    "RIGHTSHOULDER": "next",
}
_ESSENTIAL_ACTIONS = ("quit", "settings")
_PROMPT_TIMEOUT_S = 6.0  # Someone with only a gamepad has no Esc to cancel with.


def _label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


class SettingsScreen:
    """A `Dialog` that edits the settings, and passes them to `on_change` after every edit."""

    def __init__(self, settings: Settings, on_change: Callable[[Settings], None]) -> None:
        self.is_open = True
        self._settings = settings
        self._on_change = on_change
        self._page = "general"
        self._row = 0
        self._kept_controls: list[str] | None = None
        """While the screen prompts for a control, these are the ones that the row will keep."""
        self._prompted_at = 0.0
        self._notice = ""
        self._view = PageView()

    @property
    def _rows(self) -> list[str]:
        names = _GENERAL if self._page == "general" else DEFAULT_LAYOUT[self._page]
        return [*(name for name in names if name != "quit"), _RESET]

    @property
    def _prompting(self) -> bool:
        return self._kept_controls is not None and time.monotonic() - self._prompted_at < _PROMPT_TIMEOUT_S

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press_key(key_names().get(event.scancode), bool(event.mod & pygame.KMOD_SHIFT))
        elif event.type == pygame.MOUSEWHEEL and event.y:
            self._run_command("up" if event.y > 0 else "down")
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if (tab := self._view.tab_at(event.pos)) is not None:
                self._show_page(tab)
            elif (row := self._view.row_at(event.pos)) is not None and row < len(self._rows):
                self._row = row
                self._run_command("choose")

    def _show_page(self, index: int) -> None:
        self._page = list(_PAGES)[index % len(_PAGES)]
        self._row = 0
        self._kept_controls = None
        self._notice = ""

    def _press_key(self, name: str | None, shifted: bool) -> None:
        if not self._prompting:
            closing_keys = self._settings.controls["actions"]["settings"]
            command = KEY_COMMANDS.get(name or "", "close" if name in closing_keys else "")
            self._run_command(
                {"choose": "add", "next": "previous"}.get(command, command) if shifted else command
            )
        elif name == "ESCAPE":
            self._kept_controls = None
        elif name and self._page != "gamepad":
            self._assign([*(self._kept_controls or ()), name])

    def press_gamepad(self, control: str) -> None:
        if not self._prompting:
            self._run_command(GAMEPAD_COMMANDS.get(control, ""))
        elif self._page == "gamepad":
            self._assign([*(self._kept_controls or ()), control])
        else:
            self._kept_controls = None

    def _run_command(self, command: str) -> None:
        self._kept_controls = None
        self._notice = ""
        row = self._rows[self._row]
        settings = self._settings
        step = -1 if command in ("up", "left", "previous") else 1
        if command == "close":
            self.is_open = False
        elif command in ("up", "down"):
            self._row = (self._row + step) % len(self._rows)
        elif command in ("left", "right") and row == "volume":
            self._change(volume=min(max(settings.volume + step, 0), FULL_VOLUME))
        elif command in ("left", "right", "next", "previous"):
            self._show_page(list(_PAGES).index(self._page) + step)
        elif command in ("choose", "add"):
            self._choose(row, settings, adding=command == "add")
        elif command == "clear" and self._page != "general" and row != _RESET:
            self._assign([])

    def _choose(self, row: str, settings: Settings, adding: bool) -> None:
        if row == _RESET:
            self._reset(settings)
        elif row == "volume":
            self._change(volume=(settings.volume + 1) % (FULL_VOLUME + 1))
        elif self._page == "general":
            self._change(**{row: not getattr(settings, row)})
        else:
            self._kept_controls = list(settings.controls[self._page][row]) if adding else []
            self._prompted_at = time.monotonic()

    def _reset(self, settings: Settings) -> None:
        layout = settings.controls
        for target, controls in DEFAULT_LAYOUT.get(self._page, {}).items():
            layout, _ = reassigned(layout, self._page, target, controls)
        if self._page == "general":
            self._settings = Settings()
        self._change(controls=layout)
        self._notice = "This page is back to its defaults."

    def _assign(self, controls: list[str]) -> None:
        self._kept_controls = None
        before = self._settings.controls
        layout, displaced = reassigned(before, self._page, self._rows[self._row], controls)
        if lost := [
            name for name in _ESSENTIAL_ACTIONS if before["actions"][name] and not layout["actions"][name]
        ]:
            self._notice = f"{_label(lost[0])} must keep a key. Give it another first."
            return
        self._change(controls=layout)
        self._notice = " ".join(
            f"Taken from {_label(target)} ({_PAGES[page]})." for page, target in displaced
        )

    def _change(self, **fields: Any) -> None:
        self._settings = self._settings._replace(**fields)
        self._on_change(self._settings)

    def _value(self, row: str, settings: Settings) -> str:
        if row == _RESET:
            return ""
        if self._prompting and row == self._rows[self._row]:
            return "Press a button..." if self._page == "gamepad" else "Press a key..."
        if row == "volume":
            return f"<  {100 * settings.volume // FULL_VOLUME}%  >"
        if self._page == "general":
            return "On" if getattr(settings, row) else "Off"
        controls = settings.controls[self._page][row]
        return ", ".join(name.replace("_", " ").capitalize() for name in controls) or "-"

    def _hint(self) -> str:
        if self._prompting:
            return "Esc cancels, and so does waiting."
        if self._page == "general" or self._rows[self._row] == _RESET:
            return "Enter: change    Tab: next page    Esc: close"
        return "Enter: set    Shift+Enter: add    Del: clear    Esc: close"

    def draw(self, surface: pygame.Surface) -> None:
        settings = self._settings
        rows = [(_label(row), self._value(row, settings)) for row in self._rows]
        tab = list(_PAGES).index(self._page)
        self._view.draw(surface, list(_PAGES.values()), tab, rows, self._row, self._notice or self._hint())
