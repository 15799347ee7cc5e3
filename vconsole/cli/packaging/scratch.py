"""Folders that a build works in. Each build clears away those that a killed build left."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

_LOCK = ".lock"
_KEEP = ".keep"


@contextlib.contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder in `parent`. Its lock tells other builds that it is in use, and dies with the process."""
    for lock in list(parent.glob(f"{prefix}*/{_LOCK}")):
        with contextlib.suppress(OSError):  # Another build holds the lock, or another user owns the folder.
            with FileLock(lock, timeout=0):
                is_disposable = not (lock.parent / _KEEP).exists()
            if is_disposable:
                shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True) as name,
        FileLock(Path(name, _LOCK)),
    ):
        yield Path(name)


def keep_if_killed(folder: Path) -> None:
    """Stop later builds from clearing a scratch folder, because the user's own files will pass through it."""
    (folder / _KEEP).touch()
