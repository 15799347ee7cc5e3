"""The error that reports any fault in a cartridge to its author."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

_MAX_PLACES_SHOWN = 12


class SourceLine(NamedTuple):
    """A line of a cartridge's own code."""

    file: str
    line: int | None = None
    function: str = ""
    source: str = ""

    def __str__(self) -> str:
        # This is a traceback's wording, which editors and terminals turn into a link.
        text = f'File "{self.file}"'
        if self.line:
            text += f", line {self.line}"
        if self.function:
            text += f", in {self.function}"
        return f"{text}\n    {self.source}" if self.source else text


class CartridgeError(Exception):
    """A fault in a cartridge or its files. Its text gives the place, the cause and the remedy."""

    def __init__(self, cause: str, remedy: str = "", places: Sequence[SourceLine] = ()) -> None:
        super().__init__(cause, remedy, tuple(places))
        self.cause = cause
        self.remedy = remedy
        self.places = tuple(places)
        """Internal: the cartridge's own calls that led to it, outermost first."""

    @property
    def file(self) -> str | None:
        """The cartridge's file in which it happened, if that is known."""
        return self.places[-1].file if self.places else None

    @property
    def line(self) -> int | None:
        """The line in `file`, if that is known."""
        return self.places[-1].line if self.places else None

    def __str__(self) -> str:
        calls = [str(place) for place, _ in groupby(self.places)]
        if len(calls) > _MAX_PLACES_SHOWN:
            calls[2 : 2 - _MAX_PLACES_SHOWN] = [f"({len(calls) - _MAX_PLACES_SHOWN} more calls)"]
        return "\n".join(part for part in (*calls, self.cause, self.remedy) if part)
