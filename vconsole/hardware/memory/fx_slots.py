"""The FX unit's slots: the pixel programs that sprites, layers, planes and the frame can name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from vconsole.hardware.timing.arbiter import Arbiter


class FxSlots:
    """`console.fx`. Programs must be immutable, since records hold them."""

    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter
        self.programs: Mapping[int, Any] = {}
        """By slot. Replaced, never changed."""

    def __getitem__(self, slot: int) -> Any:
        return self.programs[slot]

    def __setitem__(self, slot: int, program: Any) -> None:
        self.update({slot: program})

    def __delitem__(self, slot: int) -> None:
        self.update({}, clear=[slot])

    def update(self, programs: Mapping[int, Any], clear: Iterable[int] = ()) -> None:
        """Empty the slots in `clear`, then fill others."""
        if programs and min(programs) < 1:
            raise ValueError("FX slots count from 1: slot 0 means no effect")
        self._arbiter.latch()
        gone = set(clear)
        self.programs = {
            **{slot: kept for slot, kept in self.programs.items() if slot not in gone},
            **programs,
        }
