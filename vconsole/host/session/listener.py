"""How sound, saves and capture follow a session."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vconsole.host.session.session import Session


Action = Callable[[], str | None]
"""What a key does. It may return a few words for the window to show."""


class Listener:
    """Override the moments that matter."""

    def started(self, session: "Session") -> None:
        """A cartridge is loaded and has not stepped yet: the time to fill its sram."""

    def stepped(self, session: "Session") -> None:
        """A step was played. Steps that are only re-run do not come here."""

    def resumed(self, session: "Session") -> None:
        """A re-run has ended, and `session.console` is a new one."""

    def idle(self, session: "Session") -> None:
        """The window took a turn without playing."""

    def turned(self, session: "Session") -> None:
        """The window is between turns, playing or not. It is safe to reload or switch here."""

    def actions(self) -> Mapping[str, Action]:
        """What this does for keys, by their names in `Bindings.actions`."""
        return {}

    def close(self) -> None:
        """The session is over."""
