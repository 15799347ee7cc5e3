"""A cursor over MML text that knows the line and column of whatever goes wrong."""

import re

from bios.files.reading import AssetError

_BLANK = re.compile(r"(?:[\s\ufeff]+|(?:;|//|#)[^\n]*)*")
_NUMBER = re.compile(r"[ \t]*([-+]?[0-9]+)")


class MMLError(AssetError):
    """A fault in MML text. `line` and `column` count from 1."""

    def __init__(
        self, file: str, cause: str, remedy: str, line: int = 1, column: int = 1, text: str = ""
    ) -> None:
        super().__init__(file, cause, remedy)
        self.line, self.column = line, column
        self._text = text

    def __str__(self) -> str:
        start = max(0, self.column - 60)
        shown = "".join(c if c.isprintable() else " " for c in self._text[start : start + 100])
        return (
            f"{self.file}, line {self.line}, column {self.column}: {self.cause}. "
            f"{self.remedy[:1].upper()}{self.remedy[1:]}.\n"
            f"    {shown}\n    {' ' * (self.column - 1 - start)}^"
        )


class Scanner:
    def __init__(self, text: str, name: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.name = name
        self.at = 0

    def error(self, at: int, cause: str, remedy: str) -> MMLError:
        start = self.text.rfind("\n", 0, at) + 1
        line = self.text[start:].partition("\n")[0]
        return MMLError(self.name, cause, remedy, self.text.count("\n", 0, at) + 1, at - start + 1, line)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past `pattern` if it comes next."""
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def has_more(self) -> bool:
        """Move past spaces and comments, and say whether anything follows."""
        self.take(_BLANK)
        return self.at < len(self.text)

    def number(self, what: str, low: int, high: int, default: int | None = None) -> int:
        match = self.take(_NUMBER)
        remedy = f"write a number from {low} to {high}"
        if match is None:
            if default is None:
                raise self.error(self.at, f"the {what} is missing", remedy)
            return default
        if len(match[1]) > 9 or not low <= int(match[1]) <= high:
            raise self.error(match.start(1), f"the {what} cannot be {match[1][:12]}", remedy)
        return int(match[1])
