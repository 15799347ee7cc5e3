"""Reload a cartridge when one of its files is saved."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path

import watchfiles

from vconsole.cartridge.files import data_folder
from vconsole.host.session.listener import Listener, SessionView
from vconsole.host.session.session import Session

_DEBOUNCE_MS = 40  # An editor's save is often several changes in a row.
_CHECK_MS = 250  # This is how soon a replaced folder is noticed.
_IGNORED_ENDINGS = (".log", ".tmp", ".bak", ".vrec", ".pyc", "~", ".actual.png", ".difference.png")
_IGNORED_FOLDERS = {"__pycache__", "node_modules", "venv", "build", "dist"}


class Watcher(Listener):
    """Watches the cartridge's folder, apart from `outputs`, which the session itself writes."""

    def __init__(self, session: Session, outputs: Iterable[Path] = (), *, fresh: bool = False) -> None:
        self._session = session
        self._apply_edit = session.restart if fresh else session.reload
        self._outputs = {Path(os.path.realpath(path)) for path in outputs}
        self._data = Path(os.path.realpath(data_folder()))
        self._root: Path | None = None
        self._changed = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def _is_source(self, root: Path, name: str) -> bool:
        path = Path(name)
        if path in self._outputs or name.endswith(_IGNORED_ENDINGS) or not path.is_relative_to(root):
            return False
        if path.is_relative_to(self._data) and not root.is_relative_to(self._data):
            return False
        parts = path.relative_to(root).parts
        hidden = any(part.startswith((".", "#")) or part in _IGNORED_FOLDERS for part in parts)
        return not hidden and not path.is_dir()

    def _watch(self, root: Path) -> None:
        """A watch dies with its folder, and switching branches or unzipping may replace that."""
        was_replaced = False
        while not self._stopping.is_set():
            try:
                self._watch_until_replaced(root, was_replaced)
            except FileNotFoundError:
                self._stopping.wait(_CHECK_MS / 1000)
            except (OSError, RuntimeError) as error:
                self._session.warn(f"Cannot watch {root}: {error}. Give the cartridge a folder of its own.")
                return
            was_replaced = True

    def _watch_until_replaced(self, root: Path, has_changed: bool) -> None:
        watched = root.stat()
        # A new folder may get the number of the one just deleted, so the deletion itself counts too.
        deletion = (watchfiles.Change.deleted, str(root))
        for changes in watchfiles.watch(
            root,
            watch_filter=lambda change, name: (change, name) == deletion or self._is_source(root, name),
            step=_DEBOUNCE_MS,
            stop_event=self._stopping,
            rust_timeout=_CHECK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            if deletion in changes or not os.path.samestat(watched, root.stat()):
                return
            if changes or has_changed:
                has_changed = False
                self._changed.set()

    def between_ticks(self) -> None:
        session = self._session
        if session.cartridge.root != self._root:
            self.close()
            self._root = session.cartridge.root
            self._thread = threading.Thread(target=self._watch, args=(self._root,), daemon=True)
            self._thread.start()
        if self._changed.is_set():
            self._changed.clear()
            self._apply_edit()

    def resumed(self, session: SessionView) -> None:
        session.notify(f"Back at frame {session.position}")

    def close(self) -> None:
        if self._thread:
            self._stopping.set()
            self._thread.join(timeout=2)
            self._stopping.clear()
