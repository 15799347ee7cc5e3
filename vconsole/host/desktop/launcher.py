"""Switch a window between the boot menu and the games that it lists.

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
from vconsole.host.desktop.window import Window
from vconsole.host.session.listener import Listener, SessionView
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup

if TYPE_CHECKING:
    from vconsole.cartridge.catalog import CatalogEntry


_EXIT_BUTTONS = Button.START | Button.SELECT
_HOLD_S = 1.0


def boot_cartridge() -> Cartridge:
    spec = find_spec("bios")
    assert spec is not None and spec.origin is not None
    return Cartridge("vconsole-menu", Path(spec.origin).resolve().parent / "boot" / "main.py")


class Launcher(Listener):
    """Once the menu has been seen, leaving a game leads back to it rather than out of the program."""

    def __init__(self, window: Window, folder: Path) -> None:
        self._window = window
        self._folder = folder
        self._boot = boot_cartridge()
        self._entries: list[CatalogEntry] = []
        self._menu: dict[str, Any] = {}
        self._menu_requested = False
        self._held_since: float | None = None
        self._halt_announced = False
        window.actions["menu"] = self._request_menu
        in_a_game = window.has_play_to_lose
        window.has_play_to_lose = lambda: not self._in_menu and in_a_game()
        if self._in_menu:
            self._fill_menu(splash=True)

    @property
    def _in_menu(self) -> bool:
        return self._window.session.cartridge == self._boot

    def _fill_menu(self, splash: bool) -> None:
        from vconsole.cartridge.catalog import list_cartridges

        last = self._entries[self._menu["cursor"]].path if self._entries else None
        self._entries = list_cartridges(self._folder)
        entries = [(entry.title, entry.profile, entry.path.name, entry.bundled) for entry in self._entries]
        cursor = next((index for index, entry in enumerate(self._entries) if entry.path == last), 0)
        self._menu = {"entries": entries, "cursor": cursor, "splash": splash, "keys": self._key_hints()}
        self._window.session.console.system["menu"] = self._menu
        self._window.leave = self._leave
        self._window.fault_hint = "Esc goes back to the menu."

    def _key_hints(self) -> tuple[str, str]:
        """The keys that play and that open the settings, since a newcomer cannot know which is A."""
        bindings = self._window.controls.bindings
        keys = bindings.keys[0]
        play = [key for button in (Button.START, Button.A) for key in keys if keys[key] & button]
        settings = [key for key, action in bindings.actions.items() if action == "settings"]
        return (play or ["A"])[0].replace("RETURN", "ENTER"), (settings or ["SELECT"])[0]

    def _request_menu(self) -> None:
        self._menu_requested = not self._in_menu

    def _leave(self) -> None:
        if self._in_menu:
            self._window.quit()
        self._request_menu()

    def resumed(self, session: SessionView) -> None:
        if self._in_menu:
            session.console.system["menu"] = self._menu

    def between_ticks(self) -> None:
        session = self._window.session
        if self._in_menu:
            self._handle_menu_request(session)
        elif self._menu_requested or (self._menu and self._exit_buttons_held()):
            self._switch(session, self._boot)
            self._fill_menu(splash=False)
        elif self._menu and session.console.halted and not session.fault and not self._halt_announced:
            self._halt_announced = True
            session.notify("Esc goes back to the menu")

    def _exit_buttons_held(self) -> bool:
        if not self._window.controls.latch.holds(_EXIT_BUTTONS):
            self._held_since = None
            return False
        self._held_since = self._held_since or time.monotonic()
        return time.monotonic() - self._held_since >= _HOLD_S

    def _handle_menu_request(self, session: Session) -> None:
        request = self._menu.pop("request", None)
        entry = self._entries[self._menu["cursor"]] if self._entries else None
        self._menu["keys"] = self._key_hints()
        # The title bar can show a title in an alphabet that the console's font lacks.
        self._window.caption = f"vconsole: {entry.title}" if entry and not self._menu["splash"] else None
        if request == "settings":
            self._window.actions["settings"]()
        elif request == "play" and entry:
            try:
                self._switch(session, entry.path)
            except CartridgeError as error:
                session.warn(str(error))
            except SystemExit:
                self._menu_requested = True

    def _switch(self, session: Session, cartridge: Cartridge | Path) -> None:
        self._menu_requested = False
        self._held_since = None
        self._halt_announced = False
        self._window.caption = None
        # The press that chose the cartridge must not also reach it as input.
        self._window.controls.latch.release_all(lambda source: True)
        self._window.controls.latch.forget_taps()
        session.switch(cartridge, Setup(seed=None))
