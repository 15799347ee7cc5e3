"""Screenshots and GIFs of a session."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from vconsole.cartridge.files import data_folder, spooled_file
from vconsole.cartridge.pictures import Picture, save_png
from vconsole.host.session.listener import Listener, SessionView
from vconsole.host.session.session import Session

RECENT_S = 6.0


def _new_path(session: Session, suffix: str) -> Path:
    name = "".join(char if char.isalnum() else "-" for char in session.cartridge.name[:40])
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (data_folder("captures", f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in itertools.count(1))
    return next(path for path in paths if not path.exists())


@contextlib.contextmanager
def _reported(session: Session, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        session.warn(f"Cannot write {path}: {error.strerror}.")
    else:
        print(f"Saved {path}", flush=True)
        session.notify(f"Saved {path}")


def save_screenshot(session: Session) -> None:
    """Save what is shown, at 1x, in the data folder."""
    if (picture := session.picture()) is not None:
        save_capture(session, picture)


def save_capture(session: Session, picture: Picture, subject: str = "") -> None:
    """Save a picture in the data folder. `subject` ends the file's name."""
    path = _new_path(session, f"-{subject}.png" if subject else ".png")
    with _reported(session, path):
        save_png(path, picture)


def save_recent_gif(session: Session) -> Iterator[None]:
    """Save the seconds up to what is shown. Yields after each picture, so that play can go on meanwhile."""
    from vconsole.host.desktop.capture.gif import GifWriter

    history = session.history
    period_s = float(session.console.profile.frame_period)
    first = max(history.first, session.position - int(RECENT_S / period_s) + 1)
    records = [history[step] for step in range(first, session.position + 1)]
    if not records:
        return
    path = _new_path(session, ".gif")
    with _reported(session, path), spooled_file(path) as stream:
        gif = GifWriter(stream)
        for record in records:
            at_s = (record.frame - records[0].frame) * period_s
            if gif.wants(at_s) and (picture := session.picture_of(record)) is not None:
                gif.add(picture, at_s)
                yield
        gif.finish(at_s + period_s)


class GifRecorder(Listener):
    """Writes everything that is played to one GIF, which appears when the session closes."""

    def __init__(self, path: Path) -> None:
        from vconsole.host.desktop.capture.gif import GifWriter

        self._path = path
        self._error: OSError | None = None
        self._file = contextlib.ExitStack()
        self._gif = GifWriter(self._file.enter_context(spooled_file(path)))
        self._elapsed_s = 0.0
        self._frame = 0
        self._empty = True

    def started(self, session: SessionView) -> None:
        self._frame = session.console.frame

    resumed = started

    def stepped(self, session: SessionView) -> None:
        if self._error:
            return
        period_s = float(session.console.profile.frame_period)
        frames = session.console.frame - self._frame
        self._frame = session.console.frame
        # The previous picture stays on screen through any lag frames.
        at_s = 0.0 if self._empty else self._elapsed_s + (frames - 1) * period_s
        self._elapsed_s += frames * period_s
        if self._gif.wants(at_s) and (picture := session.picture()) is not None:
            self._empty = False
            try:
                self._gif.add(picture, at_s)
            except OSError as error:
                self._error = error
                session.warn(f"Cannot write {self._path}: {error.strerror or error}. Play goes on.")

    def close(self) -> None:
        with contextlib.suppress(_NothingPlayed), self._file:
            if self._error:
                raise self._error
            if self._empty:
                raise _NothingPlayed
            self._gif.finish(self._elapsed_s)


class _NothingPlayed(Exception):
    """Abandons the draft, so that a GIF from an earlier run is not replaced by an empty one."""
