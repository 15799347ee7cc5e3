"""A game's save on disk: where it is, and the rules that keep it from being lost."""

import contextlib
import hashlib
import itertools
import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from vconsole.cartridge.files import data_folder, write_atomically
from vconsole.hardware.register_map.addresses import SRAM_BYTES
from vconsole.host.session.save_format import UnusableSave, decode, encode

_LOCK_TIMEOUT_S = 2.0


def save_folder(game_id: str) -> Path:
    """The folder of one game's saves. The hash tells apart IDs whose readable parts are alike."""
    text = unicodedata.normalize("NFC", game_id)
    readable = "-".join(re.findall("[a-z0-9]+", text.encode("ascii", "replace").decode().lower()))
    digest = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
    return data_folder("saves", f"{readable[:40] or 'game'}-{digest[:12]}")


def _locked(folder: Path) -> AbstractContextManager[object]:
    """Keep other copies of the game out. The system drops the lock of a process that dies."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "lock", timeout=_LOCK_TIMEOUT_S)


def _flush_folder(folder: Path) -> None:
    """Make a replacement outlast a power cut, where the system allows it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class SaveFile:
    """Reads and writes one game's `sram`. Troubles go to `report`, as sentences for the player."""

    def __init__(self, folder: Path, report: Callable[[str], None]) -> None:
        self.folder = folder
        self.path = folder / "current.sav"
        self._previous = folder / "previous.sav"
        self._report = report
        self._known: bytes | None = None
        """What this copy of the game last read or wrote."""
        self._own_path: Path | None = None
        """Where this copy saves, once it has found that another copy changed the save."""
        self._failing = False

    def load(self) -> bytes | None:
        """The last good save, or None if there is none."""
        try:
            self.folder.stat()  # A game that has never saved gets no folder.
            try:
                with _locked(self.folder):
                    self._known = self._read_latest(may_repair=True)
            except OSError:  # A read-only disk can still be played from.
                self._known = self._read_latest(may_repair=False)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._report(f"Cannot read the save in {self.folder}: {_reason(error)}. Playing without it.")
        return self._known

    def write(self, sram: bytes) -> bool:
        """Store `sram`, and say whether it is now on the disk. Repeated failures are reported once."""
        try:
            with _locked(self.folder):
                self._write(sram)
        except OSError as error:
            if not self._failing:
                self._report(
                    f"Cannot save in {self.folder}: {_reason(error)}. "
                    "Play goes on, and saving resumes when that is fixed."
                )
            self._failing = True
            return False
        if self._failing:
            self._failing = False
            self._report("Saving works again.")
        return True

    def _write(self, sram: bytes) -> None:
        # Nobody else is writing while we hold the lock, so these were left by a process that was killed.
        for draft in self.folder.glob(".*.tmp"):
            draft.unlink(missing_ok=True)
        if self._own_path:
            write_atomically(self._own_path, encode(sram))
        elif (current := self._read(self.path, may_repair=True)) not in (None, self._known, sram):
            path = self._unused_path("other-copy")
            write_atomically(path, encode(sram))
            self._own_path = path
            self._report(
                f"The save has changed since this copy of the game started, so this copy saves to {path}. "
                f"To continue from it later, rename it to {self.path.name}."
            )
        else:
            if current != sram:
                previous = self._read(self._previous, may_repair=True)
                # With nothing good before it, a save is its own backup.
                write_atomically(self._previous, encode(current or previous or sram))
                write_atomically(self.path, encode(sram))
            self._known = sram
        _flush_folder(self.folder)

    def _read_latest(self, may_repair: bool) -> bytes | None:
        sram = self._read(self.path, may_repair)
        if sram is None and (sram := self._read(self._previous, may_repair)) is not None:
            self._report("Continuing from the last good save.")
            if may_repair:
                with contextlib.suppress(OSError):  # On a full disk the backup serves until the next save.
                    write_atomically(self.path, encode(sram))
        return sram

    def _read(self, path: Path, may_repair: bool) -> bytes | None:
        try:
            with open(path, "rb") as stream:
                return decode(stream.read(2 * SRAM_BYTES))
        except FileNotFoundError:
            return None
        except UnusableSave as problem:
            if may_repair:
                aside = self._unused_path("newer" if problem.newer else "damaged")
                os.rename(path, aside)
                self._report(f"The save {path.name} {problem}. It is set aside as {aside}.")
            else:
                self._report(f"The save {path} {problem}. It is left as it is.")
            return None

    def _unused_path(self, kind: str) -> Path:
        paths = (self.folder / f"{kind}-{number}.sav" for number in itertools.count(1))
        return next(path for path in paths if not os.path.lexists(path))


def _reason(error: OSError) -> str:
    if isinstance(error, TimeoutError) and error.errno is None:  # This is the lock's timeout.
        return "another copy of the game has locked it"
    return error.strerror or str(error)
