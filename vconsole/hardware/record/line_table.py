"""An HDMA table: a register's value on each of some lines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(eq=False, slots=True)
class LineTable:
    """Values for the lines from `first`, each as a snapshot stores it. Never changed: records hold it."""

    first: int
    values: NDArray[np.int64]
    _changes: list[int] | None = None

    def changes(self) -> list[int]:
        """The lines on which the table starts, changes value, and has ended."""
        if self._changes is None:
            inner = (self.values[1:] != self.values[:-1]).nonzero()[0] + (self.first + 1)
            self._changes = [self.first, *inner.tolist(), self.first + len(self.values)]
        return self._changes


Tables = Mapping[int, LineTable]
"""By the register's slot in a snapshot."""
