"""Play a cartridge in a page. The page's script calls `WebPlayer`, which answers through `Page`."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware import Button, Key
from vconsole.host.session.input_latch import InputLatch
from vconsole.host.session.pacing import Pacer
from vconsole.host.session.saves import SaveKeeper
from vconsole.host.session.session import Session
from vconsole.host.session.speaker import Speaker
from vconsole.host.session.startup import Setup
from vconsole.host.web.game import open_game, preload
from vconsole.host.web.saves import BrowserStore


class Page(Protocol):
    """What page/main.js offers. A buffer is valid only during the call that it is passed to."""

    def draw(self, rgb: memoryview, width: int, height: int) -> None: ...

    def notify(self, text: str) -> None: ...

    def stop(self, fault: str) -> None:
        """Play is over. `fault` is empty if the game quit by itself."""

    def soundQueued(self) -> int: ...  # noqa: N802

    def queueSound(self, samples: memoryview) -> None: ...  # noqa: N802

    def stored(self, key: str) -> str:
        """The text under a key, which is empty if there is none. This and `store` throw if refused."""

    def store(self, key: str, text: str) -> None: ...


class _PageSoundCard:
    def __init__(self, page: Page) -> None:
        self._page = page

    def queued(self) -> int:
        return int(self._page.soundQueued())

    def queue(self, samples: NDArray[np.int16]) -> None:
        if len(samples):
            self._page.queueSound(samples.ravel().data)

    def close(self) -> None:
        pass


class _PageStorage:
    def __init__(self, page: Page) -> None:
        self._page = page

    def read(self, key: str) -> str:
        try:
            return self._page.stored(key)
        except Exception as error:
            raise _storage_error(error) from error

    def write(self, key: str, text: str) -> None:
        try:
            self._page.store(key, text)
        except Exception as error:
            raise _storage_error(error) from error


def _storage_error(thrown: Exception) -> OSError:
    if "QuotaExceededError" in str(thrown):
        return OSError("the browser's storage for this site is full")
    return OSError("the browser does not let this page store anything")


class WebPlayer:
    """Times are the page's, in seconds. Making the player plays and draws the first frame."""

    def __init__(self, page: Page, name: str, main: str, root: str = "/") -> None:
        self._page = page
        self._latch = InputLatch()
        self._pacer = Pacer(0.0)
        self._store: BrowserStore | None = None
        self._stopped = False
        self.speaker = Speaker(lambda: _PageSoundCard(page))
        self.session = Session(
            open_game(Path(root), name, main),
            Setup(seed=None),
            listeners=[SaveKeeper(self._open_store), self.speaker],
            history_bytes=0,
        )
        self._shown_notice = self.session.notice._replace(text="")
        self._step()
        self._show()

    def _open_store(self, game_id: str, report: Callable[[str], None]) -> BrowserStore:
        self._store = BrowserStore(_PageStorage(self._page), game_id, report)
        return self._store

    def preload(self, modules: Iterable[str]) -> None:
        preload(self.session.cartridge, modules)

    def buttons(self) -> dict[str, int]:
        """The buttons that the game's profile has, by name."""
        return {str(button.name): int(button) for button in self.session.console.profile.buttons}

    def uses(self, device: str) -> bool:
        return device in self.session.header.devices

    # Input

    def hold(self, source: str, pad: int, buttons: int) -> None:
        """A key, a gamepad or a finger now holds these buttons, and no others."""
        for button in Button:
            if button & buttons:
                self._latch.press((source, button), pad, button)
            else:
                self._latch.release((source, button))

    def release_all(self) -> None:
        self._latch.release_all(lambda source: True)
        self.session.devices.leave()

    def type_text(self, text: str) -> None:
        # The script cannot call this itself, because Pyodide gives every Python object a `type` of its own.
        self.session.devices.type(text)

    def press_editing_key(self, name: str) -> None:
        self.session.devices.type(Key[name])

    # Time

    def tick(self, now: float) -> bool:
        """Play the steps that are due, and return whether the game takes typing.

        That may be no step on a fast display, or several on a slow one.
        """
        position = self.session.position
        while not self._stopped and self.session.playing and self._pacer.due(now):
            self._step()
        if self.session.position != position or self.session.fault:
            self._show()
        if self._store:
            self._store.write_if_due()
        return self.session.typing

    def suspend(self) -> None:
        """No tick will come for a while, and perhaps never again."""
        for listener in self.session.listeners:
            listener.idle(self.session)
        if self._store:
            self._store.close()

    def resume(self, now: float) -> None:
        self._pacer.rest(now)
        self._latch.forget_taps()
        self.session.devices.forget_events()

    def _step(self) -> None:
        console = self.session.console
        frame = console.frame
        try:
            self.session.advance(self._latch.sample())
        except SystemExit as request:
            self._stop(f"The game stopped with the status {request.code}." if request.code else "")
        self._pacer.spend(max(console.frame - frame, 1) * float(console.profile.frame_period))

    def _show(self) -> None:
        session = self.session
        picture = None if session.fault else session.picture()
        if picture is not None:
            height, width, _ = picture.shape
            self._page.draw(picture.ravel().data, width, height)
        if session.notice.text and session.notice != self._shown_notice:
            self._shown_notice = session.notice
            self._page.notify(session.notice.text)
        if session.fault:
            self._stop(str(session.fault).replace(f"{session.cartridge.root}{os.sep}", ""))

    def _stop(self, fault: str) -> None:
        if not self._stopped:
            self._stopped = True
            self.suspend()
            self._page.stop(fault)
