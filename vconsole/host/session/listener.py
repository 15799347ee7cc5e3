"""How sound, saves and capture follow a session."""

from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import Header
from vconsole.cartridge.pictures import Picture
from vconsole.hardware import Console

Action = Callable[[], str | None]
"""What a shortcut key does. It may return a notice for the host to show."""


class SessionView(Protocol):
    """The part of `Session` that a listener may use. Nothing in it steps, seeks or reloads."""

    @property
    def console(self) -> Console: ...

    @property
    def header(self) -> Header: ...

    @property
    def position(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def speed(self) -> float: ...

    @property
    def paused(self) -> bool: ...

    @property
    def replaying(self) -> bool: ...

    @property
    def fault(self) -> CartridgeError | None: ...

    def picture(self) -> Picture | None: ...

    def sound(self) -> NDArray[np.int16]: ...

    def notify(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...


class Listener:
    """Is told what happens in a session. Override the methods that you need."""

    def started(self, session: SessionView) -> None:
        """A cartridge is loaded and has not stepped yet. This is the time to fill its sram."""

    def stepped(self, session: SessionView) -> None:
        """A step was played. The steps of a re-run are not reported."""

    def resumed(self, session: SessionView) -> None:
        """A re-run has ended, and `session.console` is a new console."""

    def idle(self, session: SessionView) -> None:
        """The host's loop has gone round once without playing."""

    def between_ticks(self) -> None:
        """The host's loop has gone round once, playing or not. It is safe to reload or switch cartridges."""

    def actions(self) -> Mapping[str, Action]:
        """The shortcuts that this listener handles, by the names that keys are bound to."""
        return {}

    def close(self) -> None:
        """The session is over."""
