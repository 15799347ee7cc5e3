"""A game's save on disk: where it lies, its format, and the rules that keep it from being lost."""

import contextlib
import hashlib
import itertools
import os
import re
import struct
import sys
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from vconsole.cartridge.files import data_folder, write_atomically
from vconsole.hardware.register_map.addresses import SRAM_BYTES

MAGIC = b"VCSAVE\r\n"
VERSION = 1
_HEADER = struct.Struct("<8sII")  # magic, version, length of the sram that follows
_CHECKSUM = struct.Struct("<I")  # CRC-32 of all that precedes it
_LOCK_PATIENCE_SECONDS = 2.0


def save_folder(game_id: str) -> Path:
    """The folder of one game's saves. The hash tells apart IDs whose readable parts are alike."""
    text = unicodedata.normalize("NFC", game_id)
    readable = "-".join(re.findall("[a-z0-9]+", text.encode("ascii", "replace").decode().lower()))
    digest = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
    return data_folder("saves", f"{readable[:40] or 'game'}-{digest[:12]}")


class UnusableSave(Exception):
    """Its argument is the word that goes in the name under which the file is set aside."""


def encode(sram: bytes) -> bytes:
    body = _HEADER.pack(MAGIC, VERSION, len(sram)) + sram
    return body + _CHECKSUM.pack(zlib.crc32(body))


def decode(data: bytes) -> bytes:
    if len(data) < _HEADER.size + _CHECKSUM.size or not data.startswith(MAGIC):
        raise UnusableSave("damaged")
    _, version, length = _HEADER.unpack_from(data)
    if version > VERSION:
        raise UnusableSave("newer")
    sram = data[_HEADER.size : -_CHECKSUM.size]
    if length > SRAM_BYTES or encode(sram) != data:
        raise UnusableSave("damaged")
    return sram.ljust(SRAM_BYTES, b"\0")


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # This file system has no locks. Replacing is still atomic, so no file can be torn.
    return True


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other copies out. The system drops the lock of a process that dies."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "ab") as lock:
        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while not _try_to_lock(lock.fileno()):
            if time.monotonic() > deadline:
                raise TimeoutError("another copy of the game holds it")
            time.sleep(0.005)
        yield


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
        self._known: bytes | None = None  # what this copy last read or wrote
        self._own_path: Path | None = None  # where this copy saves once another has got in first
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
        """Store `sram`, and say whether it is now on the disk. A run of failures is reported once."""
        try:
            with _locked(self.folder):
                self._write(sram)
        except OSError as error:
            if not self._failing:
                self._report(
                    f"Cannot save in {self.folder}: {_reason(error)}. "
                    "Play goes on, and saving resumes when that is put right."
                )
            self._failing = True
            return False
        if self._failing:
            self._failing = False
            self._report("Saving works again.")
        return True

    def _write(self, sram: bytes) -> None:
        for draft in self.folder.glob(".*.tmp"):  # Left by a kill: under the lock nobody else is writing.
            draft.unlink(missing_ok=True)
        if self._own_path:
            write_atomically(self._own_path, encode(sram))
        elif (current := self._read(self.path, may_repair=True)) not in (None, self._known, sram):
            path = self._unused_path("other-copy")
            write_atomically(path, encode(sram))
            self._own_path = path
            self._report(
                f"The save has changed since this copy of the game started, so this copy saves to {path}. "
                f"To go on from it later, rename it to {self.path.name}."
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
            self._report("Going on from the last good save.")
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
            kind = problem.args[0]
        fault = "is damaged" if kind == "damaged" else "comes from a newer version of the game"
        if may_repair:
            aside = self._unused_path(kind)
            os.rename(path, aside)
            self._report(f"The save {path.name} {fault}. It is set aside as {aside}.")
        else:
            self._report(f"The save {path} {fault}. It is left as it is.")
        return None

    def _unused_path(self, kind: str) -> Path:
        paths = (self.folder / f"{kind}-{number}.sav" for number in itertools.count(1))
        return next(path for path in paths if not os.path.lexists(path))


def _reason(error: OSError) -> str:
    return error.strerror or str(error)
