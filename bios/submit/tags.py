"""Keys as the numbers that name an object across frames."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

_NUMBERS = (1 << 23) - 1


class Tags(NamedTuple):
    """One submission's keys and their numbers. A key that is left out for a frame is forgotten."""

    keys: list[str]
    numbers: list[int]
    issued: int

    def renewed(self, keys: list[str], snapping: Collection[str] = ()) -> Tags:
        """The next submission's. New keys, and those `snapping`, get numbers that no recent frame has had."""
        if keys == self.keys and not snapping:
            return self
        known, issued, numbers = dict(zip(self.keys, self.numbers, strict=True)), self.issued, []
        for key in keys:
            if key not in known or key in snapping:
                known[key] = issued = issued % _NUMBERS + 1
            numbers.append(known[key])
        return Tags(keys, numbers, issued)


NO_TAGS = Tags([], [], 0)
