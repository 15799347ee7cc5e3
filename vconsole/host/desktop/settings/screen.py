"""The settings, over the paused game. Keys, the mouse and gamepads all work it."""

import time
from collections.abc import Callable
from typing import Any

import pygame

from vconsole.host.desktop.input.remapping import DEFAULT_LAYOUT, key_names, reassigned
from vconsole.host.desktop.settings.file import Settings
from vconsole.host.desktop.settings.page import Sheet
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
# These never move, so that no remapping can lock the player out.
_COMMANDS = {
    **{name: name.lower() for name in ("UP", "DOWN", "LEFT", "RIGHT")},
    **dict.fromkeys(("RETURN", "KP_ENTER", "SPACE"), "choose"),
    **dict.fromkeys(("DELETE", "BACKSPACE"), "clear"),
    "TAB": "next",
    "ESCAPE": "close",
}
_GAMEPAD_COMMANDS = {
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
_ESSENTIAL = ("quit", "settings")
_PATIENCE_S = 6.0  # Someone with only a gamepad has no Esc to cancel with.


def _label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


class SettingsScreen:
    """A `Dialog` that edits the settings, and passes them to `on_change` after every edit."""

    def __init__(self, settings: Settings, on_change: Callable[[Settings], None]) -> None:
        self.is_open = True
        self._settings = settings
        self._on_change = on_change
        self._page, self._row = "general", 0
        self._kept: list[str] | None = None  # while a control is awaited: those that the row keeps
        self._asked_at = 0.0
        self._news = ""
        self._sheet = Sheet()

    @property
    def _rows(self) -> list[str]:
        names = _GENERAL if self._page == "general" else DEFAULT_LAYOUT[self._page]
        return [*(name for name in names if name != "quit"), _RESET]

    @property
    def _awaiting(self) -> bool:
        return self._kept is not None and time.monotonic() - self._asked_at < _PATIENCE_S

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press_key(key_names().get(event.scancode), bool(event.mod & pygame.KMOD_SHIFT))
        elif event.type == pygame.MOUSEWHEEL and event.y:
            self._obey("up" if event.y > 0 else "down")
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if (tab := self._sheet.tab_at(event.pos)) is not None:
                self._page, self._row, self._kept, self._news = list(_PAGES)[tab], 0, None, ""
            elif (row := self._sheet.row_at(event.pos)) is not None and row < len(self._rows):
                self._row = row
                self._obey("choose")

    def _press_key(self, name: str | None, shifted: bool) -> None:
        if not self._awaiting:
            closers = self._settings.controls["actions"]["settings"]
            command = _COMMANDS.get(name or "", "close" if name in closers else "")
            self._obey({"choose": "add", "next": "previous"}.get(command, command) if shifted else command)
        elif name == "ESCAPE":
            self._kept = None
        elif name and self._page != "gamepad":
            self._assign([*(self._kept or ()), name])

    def press_gamepad(self, control: str) -> None:
        if not self._awaiting:
            self._obey(_GAMEPAD_COMMANDS.get(control, ""))
        elif self._page == "gamepad":
            self._assign([*(self._kept or ()), control])
        else:
            self._kept = None

    def _obey(self, command: str) -> None:
        self._kept, self._news = None, ""
        row, settings = self._rows[self._row], self._settings
        step = -1 if command in ("up", "left", "previous") else 1
        if command == "close":
            self.is_open = False
        elif command in ("up", "down"):
            self._row = (self._row + step) % len(self._rows)
        elif command in ("left", "right") and row == "volume":
            self._change(volume=min(max(settings.volume + step, 0), FULL_VOLUME))
        elif command in ("left", "right", "next", "previous"):
            pages = list(_PAGES)
            self._page, self._row = pages[(pages.index(self._page) + step) % len(pages)], 0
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
            self._kept = list(settings.controls[self._page][row]) if adding else []
            self._asked_at = time.monotonic()

    def _reset(self, settings: Settings) -> None:
        layout = settings.controls
        for target, controls in DEFAULT_LAYOUT.get(self._page, {}).items():
            layout, _ = reassigned(layout, self._page, target, controls)
        if self._page == "general":
            self._settings = Settings()
        self._change(controls=layout)
        self._news = "This page is back to its defaults."

    def _assign(self, controls: list[str]) -> None:
        self._kept = None
        before = self._settings.controls
        layout, losers = reassigned(before, self._page, self._rows[self._row], controls)
        if lost := [name for name in _ESSENTIAL if before["actions"][name] and not layout["actions"][name]]:
            self._news = f"{_label(lost[0])} must keep a key. Give it another first."
            return
        self._change(controls=layout)
        self._news = " ".join(f"Taken from {_label(target)} ({_PAGES[page]})." for page, target in losers)

    def _change(self, **fields: Any) -> None:
        self._settings = self._settings._replace(**fields)
        self._on_change(self._settings)

    def _value(self, row: str, settings: Settings) -> str:
        if row == _RESET:
            return ""
        if self._awaiting and row == self._rows[self._row]:
            return "Press a button..." if self._page == "gamepad" else "Press a key..."
        if row == "volume":
            return f"<  {100 * settings.volume // FULL_VOLUME}%  >"
        if self._page == "general":
            return "On" if getattr(settings, row) else "Off"
        return (
            ", ".join(name.replace("_", " ").capitalize() for name in settings.controls[self._page][row])
            or "-"
        )

    def _hint(self) -> str:
        if self._awaiting:
            return "Esc cancels, and so does waiting."
        if self._page == "general" or self._rows[self._row] == _RESET:
            return "Enter: change    Tab: next page    Esc: close"
        return "Enter: set    Shift+Enter: add    Del: clear    Esc: close"

    def draw(self, surface: pygame.Surface) -> None:
        settings = self._settings
        rows = [(_label(row), self._value(row, settings)) for row in self._rows]
        tab = list(_PAGES).index(self._page)
        self._sheet.draw(surface, list(_PAGES.values()), tab, rows, self._row, self._news or self._hint())
