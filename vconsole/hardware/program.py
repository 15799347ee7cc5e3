"""What the console needs of the program that it runs, and the name of the running console."""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from vconsole.hardware.console import Console

RUNNING: ContextVar[Console | None] = ContextVar("running_console", default=None)


def running_console() -> Console | None:
    """The console whose step is in progress, if any."""
    return RUNNING.get()


@dataclass(frozen=True)
class LineWait:
    """What `console.line(n)` gives a cartridge to yield."""

    line: int


class Program(Protocol):
    """A cartridge, as the console sees it."""

    def activate(self) -> None:
        """Called before each step, to swap in state that the process shares."""

    def resume(self) -> object:
        """Run to the next `yield` and return its value. Raises StopIteration at the program's end."""

    def explain(self, error: Exception) -> Exception:
        """The exception that `step` raises for one that came out of the program or its handlers."""
