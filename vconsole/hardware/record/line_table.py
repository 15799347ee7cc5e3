"""An HDMA table: a register's value on each of some lines."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import plain_data
from vconsole.hardware.record.code_line import CodeLine


@plain_data
class LineTable:
    """Values for the lines from `first`, as a snapshot stores them. Records hold it, so it never changes."""

    first: int
    values: NDArray[np.int64]
    source: CodeLine | None = None
    """The line of the game that started it."""
    _changes: list[int] | None = None

    def covers(self, line: int) -> bool:
        """Whether it has a value for a line."""
        return 0 <= line - self.first < len(self.values)

    def value_on(self, line: int) -> int:
        """The value for a line that it covers."""
        value: int = self.values.item(line - self.first)
        return value

    def changes_between(self, first: int, end: int) -> list[int]:
        """The lines from `first` to `end - 1` on which the table starts, changes value or has ended."""
        if self._changes is None:
            inner = (self.values[1:] != self.values[:-1]).nonzero()[0] + (self.first + 1)
            self._changes = [self.first, *inner.tolist(), self.first + len(self.values)]
        return self._changes[bisect_left(self._changes, first) : bisect_left(self._changes, end)]


Tables = Mapping[int, LineTable]
"""By the register's slot in a snapshot, or by the colour's number."""
