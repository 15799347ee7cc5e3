"""Makes a session's `sram` outlive it."""

import contextlib
import threading
from collections import deque

from vconsole.hardware.memory.sram import Sram
from vconsole.host.session.listener import Listener
from vconsole.host.session.save_file import SaveFile, save_folder
from vconsole.host.session.session import Session

_REST_SECONDS = 0.25  # A game that changes sram every frame must not wear out the disk.
_RETRY_SECONDS = 2.0


class SaveWriter:
    """Writes on a thread of its own, so that a slow disk never holds up a frame. The latest data wins."""

    def __init__(self, file: SaveFile) -> None:
        self._file = file
        self._latest: bytes | None = None
        self._written: bytes | None = None
        self._wake, self._closing = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None

    def offer(self, sram: bytes) -> None:
        self._latest = sram
        self._wake.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="saves", daemon=True)
            self._thread.start()

    def close(self) -> bool:
        """Write what is still waiting, and say whether everything offered is on the disk."""
        self._closing.set()
        self._wake.set()
        if self._thread:
            self._thread.join()
        return self._write_latest()

    def _write_latest(self) -> bool:
        sram = self._latest
        if sram is not None and sram != self._written:
            if not self._file.write(sram):
                return False
            self._written = sram
        return True

    def _work(self) -> None:
        while not self._closing.is_set():
            self._wake.clear()
            if not self._write_latest():
                self._closing.wait(_RETRY_SECONDS)
            elif not self._closing.wait(_REST_SECONDS):
                self._wake.wait()


class SaveKeeper(Listener):
    """Fills `sram` at power-on, and stores it after each step that changed it. A replay is left alone."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._writer: SaveWriter | None = None
        self._sram: Sram | None = None
        self._revision = 0
        self._reports: deque[str] = deque()  # The writer's thread must not touch the session.

    def started(self, session: Session) -> None:
        self.close()
        if session.replaying:
            return
        file = SaveFile(save_folder(session.header.id), self._reports.append)
        if (sram := file.load()) is not None:
            session.console.sram.load(sram)
        self._session, self._writer = session, SaveWriter(file)
        self._follow(session.console.sram)
        self._pass_on_reports()

    def stepped(self, session: Session) -> None:
        self._offer_changes()
        self._pass_on_reports()

    def idle(self, session: Session) -> None:
        self.stepped(session)  # A step that ended in a fault may have saved first.

    def resumed(self, session: Session) -> None:
        # Going back in time does not by itself undo a save; the game's next change does.
        self._offer_changes()
        self._follow(session.console.sram)

    def close(self) -> None:
        self._offer_changes()
        if self._writer and not self._writer.close():
            self._reports.append("The latest progress could not be saved.")
        with contextlib.suppress(OSError):  # The terminal may have gone.
            self._pass_on_reports()
        self._session = self._writer = self._sram = None

    def _follow(self, sram: Sram) -> None:
        self._sram, self._revision = sram, sram.revision

    def _offer_changes(self) -> None:
        if self._writer and self._sram is not None and self._sram.revision != self._revision:
            self._writer.offer(self._sram.dump())
            self._revision = self._sram.revision

    def _pass_on_reports(self) -> None:
        if self._session and self._reports:
            self._session.warn(" ".join([self._reports.popleft() for _ in range(len(self._reports))]))
