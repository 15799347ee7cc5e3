"""Find and read a cartridge's files, and say plainly when that fails."""

from __future__ import annotations

import json
import os
import stat
from pathlib import Path

from vconsole.hardware.api import Console, running_console

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 64 * 2**20


class AssetError(ValueError):
    """A file cannot be used. `file`, `cause` and `remedy` say which, why and what to do."""

    def __init__(self, file: PathLike, cause: str, remedy: str) -> None:
        self.file = os.fspath(file)
        self.cause = cause
        self.remedy = remedy
        super().__init__(self.file, cause, remedy)

    def __str__(self) -> str:
        remedy = self.remedy[:1].upper() + self.remedy[1:]
        return f"{self.file}: {self.cause.rstrip('.')}. {remedy.rstrip('.')}."


class MissingFileError(AssetError):
    """A file does not exist. A reader can pass over this where nothing needs the file."""


def resolve(path: PathLike, console: Console | None = None) -> Path:
    """Place `path` under the cartridge of `console`, or of the running one, or else the working folder."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a Path, not {type(path).__name__}")
    if console is None:
        console = running_console()
    root = None if console is None else console.asset_root
    folder = Path(root) if isinstance(root, str | os.PathLike) else Path()
    return join_path(folder, os.fspath(path))


def join_path(folder: Path, reference: str) -> Path:
    """Join a path to a folder. Backslashes separate folders on every system, as Windows users write them."""
    literal = folder / reference
    if "\\" not in reference or os.path.exists(literal):
        return literal
    return folder / reference.replace("\\", "/")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES, *, count: int = -1) -> bytes:
    """Return the content of a resolved path, or its first `count` bytes. The file has 1 to `limit` bytes."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            # Reading a pipe or a device might never end.
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise AssetError(path, f"it is {kind}, not a file", "give the path of the file itself")
        if status.st_size > limit:
            cause = f"it is {status.st_size:,} bytes long, and the limit is {limit:,}"
            raise AssetError(path, cause, "split it into smaller files")
        with open(path, "rb") as stream:
            data = stream.read(count)
    except AssetError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise MissingFileError(path, "there is no such file", _remedy_for_missing(path)) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise AssetError(path, f"it cannot be read ({reason})", "check its name and permissions") from None
    if not data:
        raise AssetError(path, "the file is empty", "save or export it again")
    if data.startswith(b"version https://git-lfs"):
        raise AssetError(path, "it is a Git LFS pointer, not the file itself", "run `git lfs pull`")
    return data


def unicode_form(data: bytes) -> str:
    """The codec of Unicode text. It is "utf-8" unless a byte-order mark or wide characters begin it."""
    return json.detect_encoding(data)


def decode_text(data: bytes, file: PathLike = "<text>") -> str:
    """Decode Unicode text, with `\\n` for every line end.

    A byte that is not valid becomes U+FFFD. That is harmless in a comment, and a parser reports it elsewhere.
    """
    text = data.decode(unicode_form(data), errors="replace")
    if "\0" in text:
        raise AssetError(
            file, "it is not text, or it is cut off", "check the path, or save the file as UTF-8"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Return the text of a resolved path."""
    return decode_text(read_bytes(path, limit), path)


def _remedy_for_missing(path: Path) -> str:
    import difflib

    try:
        names = {name.lower(): name for name in sorted(os.listdir(path.parent))}
    except OSError:
        names = {}
    for close in difflib.get_close_matches(path.name.lower(), names, n=1, cutoff=0.75):
        return f"check the name: that folder has {names[close]!r}"
    return "check the name; a relative path starts from the cartridge's folder"
