"""The log that a packaged game leaves when it crashes."""

import contextlib
import faulthandler
import os
import re
import sys
import time
import traceback
from pathlib import Path
from typing import BinaryIO, Self

import vconsole

_SEED_LINE = re.compile(r"Seed: -?\d+\r?\n")


class CrashLog:
    """Python cannot run after a crash in native code, so such a crash is reported at the next start."""

    def __init__(self, name: str, title: str) -> None:
        self.last_crash_notice = ""
        self._stem = re.sub(r"\W+", "-", name)[:40].strip("-") or "game"
        self._title = title
        self._seed: int | None = None
        self._logged_fault: BaseException | None = None
        self._fault_notice = ""
        self._faulthandler_file: BinaryIO | None = None

    def __enter__(self) -> Self:
        return self

    def enable(self) -> None:
        """Report a native crash of the last run, and have faulthandler record one in this run."""
        with contextlib.suppress(OSError, RuntimeError):  # A game plays on without a log.
            self._folder().mkdir(parents=True, exist_ok=True)
            self._faulthandler_file = open(self._folder() / f"{self._stem}.last-words", "a+b")  # noqa: SIM115
            self._faulthandler_file.seek(0)
            dump = self._faulthandler_file.read().decode(errors="replace")
            if _SEED_LINE.sub("", dump):
                self.last_crash_notice = self.write(dump, "The game crashed last time. ")
            self._faulthandler_file.truncate(0)
            faulthandler.enable(self._faulthandler_file)

    def note_seed(self, seed: int) -> None:
        """Put the seed in any later report, even that of a native crash."""
        if seed != self._seed and self._faulthandler_file:
            with contextlib.suppress(OSError):
                os.write(self._faulthandler_file.fileno(), f"Seed: {seed}\n".encode())
        self._seed = seed

    def __exit__(self, *details: object) -> None:
        if self._faulthandler_file:
            faulthandler.disable()
            # On Windows faulthandler also logs exceptions that were handled, and this run survived them.
            with contextlib.suppress(OSError):
                self._faulthandler_file.truncate(0)
            self._faulthandler_file.close()

    @staticmethod
    def _folder() -> Path:
        from vconsole.cartridge.files import data_folder

        return data_folder("logs")

    def log_fault(self, fault: BaseException | None) -> str:
        """Log a cartridge's fault, once. Returns a notice that says where the log is."""
        if fault is not None and fault is not self._logged_fault:
            details = "".join(traceback.format_exception(fault.__cause__)) if fault.__cause__ else ""
            self._logged_fault = fault
            self._fault_notice = self.write(f"{fault}\n\n{details}")
        return self._fault_notice

    def write(self, text: str, opening: str = "") -> str:
        """Write a new log, and say where on stderr. Returns that notice."""
        import platform

        system = f"vconsole {vconsole.__version__}, Python {platform.python_version()}, {platform.platform()}"
        if self._seed is not None:
            system += f"\nSeed: {self._seed}"
        content = f"{self._title}\n{time.strftime('%Y-%m-%d %H:%M:%S %z')}\n{system}\n\n{text}"
        name = f"{self._stem}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.log"
        notice = "No log could be written."
        for folder in (self._folder, _temporary_folder):
            # The crash may be that the rest of the console cannot be imported.
            with contextlib.suppress(OSError, RuntimeError, ImportError):
                with open(folder() / name, "xb") as stream:
                    stream.write(content.encode(errors="backslashreplace"))
                notice = f"A log for the game's author is in {folder() / name}"
                break
        print(opening + notice, file=sys.stderr)
        return opening + notice


def _temporary_folder() -> Path:
    import tempfile

    return Path(tempfile.gettempdir())
