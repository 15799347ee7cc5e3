"""The way between the boot menu and the games.

The menu is a cartridge like any other, so it reads no files and starts nothing. It finds a dict in
`console.system["menu"]`, with "entries", "cursor", "splash" and "keys". It keeps "cursor" up to date, and
sets "request" to "play" or "settings".
"""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import Cartridge
from vconsole.hardware import Button
from vconsole.host.session.listener import Listener, SessionView
from vconsole.host.session.session import Session

if TYPE_CHECKING:
    from vconsole.cartridge.catalog import Label
    from vconsole.host.desktop.window import Window


_WAY_OUT = Button.START | Button.SELECT
_HOLD_S = 1.0


def boot_cartridge() -> Cartridge:
    spec = find_spec("bios")
    assert spec is not None and spec.origin is not None
    return Cartridge("vconsole-menu", Path(spec.origin).resolve().parent / "boot" / "main.py")


class Handheld(Listener):
    """Once the menu has been seen, leaving a game leads back to it rather than out of the program."""

    def __init__(self, window: "Window", folder: Path) -> None:
        self._window, self._folder = window, folder
        self._boot = boot_cartridge()
        self._labels: list[Label] = []
        self._menu: dict[str, Any] = {}
        self._going_back = False
        self._held_since: float | None = None
        self._halt_told = False
        window.actions["menu"] = self._go_back
        if self._in_menu:
            self._stock(splash=True)

    @property
    def _in_menu(self) -> bool:
        return self._window.session.cartridge == self._boot

    def _stock(self, splash: bool) -> None:
        from vconsole.cartridge.catalog import shelf

        last = self._labels[self._menu["cursor"]].path if self._labels else None
        self._labels = shelf(self._folder)
        entries = [(label.title, label.profile, label.path.name, label.bundled) for label in self._labels]
        cursor = next((index for index, label in enumerate(self._labels) if label.path == last), 0)
        self._menu = {"entries": entries, "cursor": cursor, "splash": splash, "keys": self._keys()}
        self._window.session.console.system["menu"] = self._menu
        self._window.actions["quit"] = self._leave
        self._window.fault_hint = "Esc goes back to the menu."

    def _keys(self) -> tuple[str, str]:
        """The keys that play and that open the settings, since a newcomer cannot know which is A."""
        bindings = self._window.controls.bindings
        play = [
            key for button in (Button.START, Button.A) for key, to in bindings.keys[0].items() if to & button
        ]
        settings = [key for key, action in bindings.actions.items() if action == "settings"]
        return (play or ["A"])[0].replace("RETURN", "ENTER"), (settings or ["SELECT"])[0]

    def _go_back(self) -> None:
        self._going_back = not self._in_menu

    def _leave(self) -> None:
        if self._in_menu:
            self._window.quit()
        self._go_back()

    def resumed(self, session: SessionView) -> None:
        if self._in_menu:
            session.console.system["menu"] = self._menu

    def between_ticks(self) -> None:
        session = self._window.session
        if self._in_menu:
            self._serve_menu(session)
        elif self._going_back or (self._menu and self._way_out_is_held()):
            self._switch(session, self._boot)
            self._stock(splash=False)
        elif self._menu and session.console.halted and not session.fault and not self._halt_told:
            self._halt_told = True
            session.notify("Esc goes back to the menu")

    def _way_out_is_held(self) -> bool:
        if not self._window.controls.latch.holds(_WAY_OUT):
            self._held_since = None
            return False
        self._held_since = self._held_since or time.monotonic()
        return time.monotonic() - self._held_since >= _HOLD_S

    def _serve_menu(self, session: Session) -> None:
        request = self._menu.pop("request", None)
        label = self._labels[self._menu["cursor"]] if self._labels else None
        self._menu["keys"] = self._keys()
        # The title bar can show the scripts that the console's font cannot.
        self._window.caption = f"vconsole: {label.title}" if label and not self._menu["splash"] else None
        if request == "settings":
            self._window.actions["settings"]()
        elif request == "play" and label:
            try:
                self._switch(session, label.path)
            except CartridgeError as error:
                session.warn(str(error))
            except SystemExit:
                self._going_back = True

    def _switch(self, session: Session, cartridge: Cartridge | Path) -> None:
        self._going_back, self._held_since, self._halt_told = False, None, False
        self._window.caption = None
        # The press that chose it must not also reach it.
        self._window.controls.latch.release_all(lambda source: True)
        self._window.controls.latch.forget_taps()
        session.switch(cartridge)
