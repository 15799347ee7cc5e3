"""A game's save in the browser's storage: the desktop's format as Base64, with the last good one kept."""

import base64
import itertools
import time
import unicodedata
from collections.abc import Callable
from typing import Protocol

from vconsole.host.session.save_format import UnusableSave, decode, encode

_WRITE_INTERVAL_S = 0.5


class Storage(Protocol):
    """Text by key, which is empty if there is none. Both methods raise OSError if the browser refuses."""

    def read(self, key: str) -> str: ...

    def write(self, key: str, text: str) -> None: ...


def _as_text(sram: bytes) -> str:
    # Every game on a site shares a few megabytes, and reading a save puts the zeros back.
    return base64.b64encode(encode(sram.rstrip(b"\0"))).decode()


def _from_text(text: str) -> bytes:
    try:
        return decode(base64.b64decode(text))
    except ValueError:
        raise UnusableSave from None


class BrowserStore:
    """A `SaveStore`. It has no thread, so the host calls `write_if_due` each time round its loop."""

    def __init__(self, storage: Storage, game_id: str, report: Callable[[str], None]) -> None:
        self._storage = storage
        self._prefix = f"vconsole/{unicodedata.normalize('NFC', game_id)}/"
        self._report = report
        self._known: bytes | None = None
        """What this tab last read or wrote."""
        self._waiting: bytes | None = None
        self._next_write_at = 0.0
        self._failing = self._superseded = False

    def load(self) -> bytes | None:
        try:
            self._known = self._read("current")
            if self._known is None and (previous := self._read("previous")) is not None:
                self._known = previous
                self._report("Continuing from the last good save.")
        except OSError as error:
            self._fail(error)
        return self._known

    def store(self, sram: bytes) -> None:
        self._waiting = sram

    def write_if_due(self) -> None:
        if self._waiting is not None and time.monotonic() >= self._next_write_at:
            self.close()

    def close(self) -> bool:
        """Write what is waiting. The store can still be used afterwards, since a hidden page may return."""
        if self._waiting is None:
            return True
        self._next_write_at = time.monotonic() + _WRITE_INTERVAL_S
        try:
            self._write(self._waiting)
        except OSError as error:
            self._fail(error)
            return False
        if self._failing:
            self._report("Saving works again.")
        self._failing = False
        self._waiting = None
        return True

    def _write(self, sram: bytes) -> None:
        current = self._read("current")
        if not self._superseded and current not in (None, self._known, sram):
            self._superseded = True
            self._report("The game has been saved in another tab. Reload this page to continue from there.")
        if self._superseded:
            self._storage.write(f"{self._prefix}other-tab", _as_text(sram))
            return
        if current != sram:
            # With nothing good before it, a save is its own backup.
            backup = current or self._read("previous") or sram
            self._storage.write(f"{self._prefix}previous", _as_text(backup))
            self._storage.write(f"{self._prefix}current", _as_text(sram))
        self._known = sram

    def _read(self, name: str) -> bytes | None:
        text = self._storage.read(self._prefix + name)
        try:
            return _from_text(text) if text else None
        except UnusableSave as problem:
            kind = "newer" if problem.newer else "damaged"
            keys = (f"{self._prefix}{kind}-{number}" for number in itertools.count(1))
            self._storage.write(next(key for key in keys if not self._storage.read(key)), text)
            self._storage.write(self._prefix + name, "")
            self._report(f"The {name} save {problem}. It is set aside.")
            return None

    def _fail(self, error: OSError) -> None:
        if not self._failing:
            self._report(f"Progress cannot be saved, because {error}. Play goes on.")
        self._failing = True
