"""The desktop's store for a game's save."""

import threading
from collections.abc import Callable

from vconsole.host.desktop.saves.file import SaveFile, save_folder

_WRITE_INTERVAL_S = 0.25  # A game that changes sram every frame must not wear out the disk.
_RETRY_INTERVAL_S = 2.0


class DiskStore:
    """A `SaveStore` that writes on a thread of its own, so that a slow disk never holds up a frame."""

    def __init__(self, game_id: str, report: Callable[[str], None]) -> None:
        self._file = SaveFile(save_folder(game_id), report)
        self._latest: bytes | None = None
        self._written: bytes | None = None
        self._wake = threading.Event()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def load(self) -> bytes | None:
        return self._file.load()

    def store(self, sram: bytes) -> None:
        self._latest = sram
        self._wake.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._write_until_closed, name="saves", daemon=True)
            self._thread.start()

    def close(self) -> bool:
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

    def _write_until_closed(self) -> None:
        while not self._closing.is_set():
            self._wake.clear()
            if not self._write_latest():
                self._closing.wait(_RETRY_INTERVAL_S)
            elif not self._closing.wait(_WRITE_INTERVAL_S):
                self._wake.wait()
