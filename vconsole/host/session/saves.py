"""Keeps a game's `sram` from one session to the next, in a store that the host provides."""

import contextlib
from collections import deque
from collections.abc import Callable
from typing import Protocol

from vconsole.hardware.memory.sram import Sram
from vconsole.host.session.listener import Listener, SessionView


class SaveStore(Protocol):
    """Where one game's save is kept. A store reports its troubles instead of raising them."""

    def load(self) -> bytes | None:
        """The last good save, or None if there is none."""

    def store(self, sram: bytes) -> None:
        """Return at once, and write soon. Data that is replaced before then need not be written."""

    def close(self) -> bool:
        """Write what is still waiting, and say whether the latest data is stored."""


OpenStore = Callable[[str, Callable[[str], None]], SaveStore]
"""Opens a store, given the game's ID and a function that reports a trouble to the player from any thread."""


class SaveKeeper(Listener):
    """Fills `sram` at power-on, and stores it after each step that changed it. A replay is left alone."""

    def __init__(self, open_store: OpenStore) -> None:
        self._open_store = open_store
        self._session: SessionView | None = None
        self._store: SaveStore | None = None
        self._sram: Sram | None = None
        self._stored_revision = 0
        # Reports wait here, because a store may make them on another thread.
        self._reports: deque[str] = deque()

    def started(self, session: SessionView) -> None:
        self.close()
        if session.replaying:
            return
        self._session = session
        self._store = self._open_store(session.header.id, self._reports.append)
        if (sram := self._store.load()) is not None:
            session.console.sram.load(sram)
        self._follow(session.console.sram)
        self._show_reports()

    def stepped(self, session: SessionView) -> None:
        self._store_changes()
        self._show_reports()

    def idle(self, session: SessionView) -> None:
        self.stepped(session)  # A step that ended in a fault may have saved first.

    def resumed(self, session: SessionView) -> None:
        # Rewinding does not by itself undo a save. The game's next change to sram does.
        self._store_changes()
        self._follow(session.console.sram)

    def close(self) -> None:
        self._store_changes()
        if self._store and not self._store.close():
            self._reports.append("The latest progress could not be saved.")
        with contextlib.suppress(OSError):  # The terminal may have been closed.
            self._show_reports()
        self._session = self._store = self._sram = None

    def _follow(self, sram: Sram) -> None:
        self._sram = sram
        self._stored_revision = sram.revision

    def _store_changes(self) -> None:
        if self._store and self._sram is not None and self._sram.revision != self._stored_revision:
            self._store.store(self._sram.dump())
            self._stored_revision = self._sram.revision

    def _show_reports(self) -> None:
        if self._session and self._reports:
            self._session.warn(" ".join([self._reports.popleft() for _ in range(len(self._reports))]))
