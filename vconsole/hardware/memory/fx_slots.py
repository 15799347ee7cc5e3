"""The FX unit's slots: the pixel programs that sprites, layers, planes and the frame can name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState


class FxSlots:
    """`console.fx`. A program must never change once it is in a slot, because frame records hold it."""

    def __init__(self, state: VideoState, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    @property
    def programs(self) -> Mapping[int, Any]:
        """The program in each slot that is in use."""
        return self._state.fx

    def __getitem__(self, slot: int) -> Any:
        return self._state.fx[slot]

    def __setitem__(self, slot: int, program: Any) -> None:
        self.update({slot: program})

    def __delitem__(self, slot: int) -> None:
        self.update({}, clear=[slot])

    def update(self, programs: Mapping[int, Any], clear: Iterable[int] = ()) -> None:
        """Empty the slots in `clear`, then fill those in `programs`."""
        if programs and min(programs) < 1:
            raise ValueError("FX slots count from 1: slot 0 means no effect")
        self._recorder.latch()
        cleared = set(clear)
        kept = {slot: program for slot, program in self._state.fx.items() if slot not in cleared}
        self._state.fx = {**kept, **programs}
