"""The user's data folder, and writing a file so that it is never left half written."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

_PATIENCE_S = 2.0
_RETRY_S = 0.05


def data_folder(*parts: str) -> Path:
    """The folder for saves, settings and logs, or one inside it. It may not exist yet."""
    if chosen := os.environ.get("VCONSOLE_DATA"):
        return Path(chosen).expanduser().joinpath(*parts)
    import platformdirs

    return platformdirs.user_data_path("vconsole", appauthor=False).joinpath(*parts)


@contextlib.contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only when the block succeeds. Missing folders are made."""
    if _is_special(path):
        # A pipe or a device must be written to, not replaced. A folder fails here with the right error.
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError) and error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise


def move_patiently(move: Callable[[Path, Path], None], source: Path, target: Path) -> None:
    """Windows will not move or replace an open file, and scanners and sync clients open every new one."""
    deadline = time.monotonic() + _PATIENCE_S
    while True:
        try:
            return move(source, target)
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_S)


def _replace(draft: Path, target: Path) -> None:
    try:
        move_patiently(os.replace, draft, target)
    except PermissionError:
        if sys.platform != "win32":
            raise
        import shutil

        # A viewer may keep a file open for good, yet allow writing. That is better than losing the new one.
        shutil.copyfile(draft, target)
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def spooled_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Like `atomic_file`, for a file that is open for long. Even a killed process leaves no draft behind."""
    import shutil
    import tempfile

    if _is_special(path):
        with atomic_file(path) as stream:
            yield stream
        return
    # The spool goes beside the target, because the system's temporary folder may be in memory.
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    with tempfile.TemporaryFile(dir=folder, prefix=".", suffix=".tmp") as spool:
        try:
            yield spool
            spool.seek(0)
        except OSError as error:
            error.filename = error.filename or os.fspath(path)
            raise
        with atomic_file(path) as stream:
            shutil.copyfileobj(spool, stream)


def _is_special(path: str | os.PathLike[str]) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Leave either the old file or the whole new one at `path`, whatever happens meanwhile."""
    with atomic_file(path) as stream:
        stream.write(data)
