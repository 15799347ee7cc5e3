"""How an open debugger follows a session's steps."""

from collections.abc import Callable
from typing import Protocol


class StepProbe(Protocol):
    """Unlike a `Listener`, a probe is on the stack while the cartridge runs, and may pause the session."""

    def run(self, part_of_step: Callable[[], None]) -> None:
        """Call the function, which runs the console through a whole step or a part of one."""

    def stepped(self) -> None:
        """A step has ended and is in the history. The listeners have not been told yet."""
