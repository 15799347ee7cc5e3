"""What the console needs of the program that it runs."""

from __future__ import annotations

from typing import NamedTuple, Protocol


class LineWait(NamedTuple):
    """What `console.line(n)` gives a cartridge to yield."""

    line: int


class Program(Protocol):
    """A cartridge, as the console sees it."""

    def activate(self) -> None:
        """Swap in whatever the program shares with the process. This is called before each step."""

    def resume(self) -> object:
        """Run to the next `yield` and return its value. Raises StopIteration at the program's end."""

    def explain(self, error: Exception) -> Exception:
        """The exception that `step` raises for one that came out of the program or its handlers."""
