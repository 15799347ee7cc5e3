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


class CrashLog:
    """Python cannot speak after a crash in native code, so that one is reported at the next start."""

    def __init__(self, name: str, title: str) -> None:
        self.last_time = ""
        self._stem = re.sub(r"\W+", "-", name)[:40].strip("-") or "game"
        self._title = title
        self._noted: tuple[BaseException | None, str] = (None, "")
        self._native: BinaryIO | None = None

    def __enter__(self) -> Self:
        return self

    def watch(self) -> None:
        """Report a native crash of the last run, and be ready for one in this."""
        with contextlib.suppress(OSError, RuntimeError):  # A game plays on without a log.
            self._folder().mkdir(parents=True, exist_ok=True)
            self._native = open(self._folder() / f"{self._stem}.last-words", "a+b")  # noqa: SIM115
            self._native.seek(0)
            if words := self._native.read().decode(errors="replace"):
                self.last_time = self.write(words, "The game crashed last time. ")
                self._native.truncate(0)
            faulthandler.enable(self._native)

    def __exit__(self, *details: object) -> None:
        if self._native:
            faulthandler.disable()
            self._native.close()

    @staticmethod
    def _folder() -> Path:
        from vconsole.cartridge.files import data_folder

        return data_folder("logs")

    def note(self, fault: BaseException | None) -> str:
        """Log a cartridge's fault, once. Returns the words that say where."""
        if fault is not None and fault is not self._noted[0]:
            details = "".join(traceback.format_exception(fault.__cause__)) if fault.__cause__ else ""
            self._noted = fault, self.write(f"{fault}\n\n{details}")
        return self._noted[1]

    def write(self, text: str, opening: str = "") -> str:
        """Write a new log, and say where on stderr. Returns those words."""
        import platform

        system = f"vconsole {vconsole.__version__}, Python {platform.python_version()}, {platform.platform()}"
        content = f"{self._title}\n{time.strftime('%Y-%m-%d %H:%M:%S %z')}\n{system}\n\n{text}"
        name = f"{self._stem}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.log"
        news = "No log could be written."
        for folder in (self._folder, _temporary_folder):
            # The crash may be that the rest of the console cannot be imported.
            with contextlib.suppress(OSError, RuntimeError, ImportError):
                with open(folder() / name, "xb") as stream:
                    stream.write(content.encode(errors="backslashreplace"))
                news = f"A log for the game's author is in {folder() / name}"
                break
        print(opening + news, file=sys.stderr)
        return opening + news


def _temporary_folder() -> Path:
    import tempfile

    return Path(tempfile.gettempdir())
