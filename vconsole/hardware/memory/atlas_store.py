"""The atlas store: the cartridge's art ROM, from which sprites draw."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from vconsole.hardware.errors import HardwareLimitError
from vconsole.hardware.record.sheet import NO_HOLE, Sheet
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState

MAX_SHEETS = 65535


class AtlasStore:
    """`console.atlases`. Being ROM, it takes no time to fill."""

    def __init__(self, state: VideoState, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    @property
    def sheets(self) -> tuple[Sheet | None, ...]:
        """The sheets by source number, with None for each number that is free."""
        return self._state.sheets

    def __len__(self) -> int:
        return len(self.sheets) - self.sheets.count(None)

    def __getitem__(self, source: int) -> Sheet:
        if not 0 <= source < len(self.sheets) or (sheet := self.sheets[source]) is None:
            raise IndexError(f"the atlas store has no sheet {source}: it was released, or never uploaded")
        return sheet

    def upload(self, indices: ArrayLike, transparent: Iterable[int] = (), name: str = "") -> int:
        """Copy in a sheet of colour indices on the 8 px grid. Returns the number for OAM's `source`."""
        sheet = _make_sheet(indices, transparent)
        source = (*self.sheets, None).index(None, 1)  # The lowest free number. Source 0 means VRAM.
        if source > MAX_SHEETS:
            raise HardwareLimitError(
                f"the atlas store is full with {MAX_SHEETS} sheets: release those not in use"
            )
        self._store(source, sheet, name)
        return source

    def release(self, source: int) -> None:
        """Free a sheet's number. Sprites that still name it draw nothing."""
        self[source]  # This raises IndexError if there is no such sheet.
        self._store(source, None, "")

    def _store(self, source: int, sheet: Sheet | None, name: str) -> None:
        self._recorder.latch()
        state = self._state
        state.sheets = (*state.sheets[:source], sheet, *state.sheets[source + 1 :])
        state.sheet_names = (*state.sheet_names[:source], name, *state.sheet_names[source + 1 :])


def _make_sheet(indices: ArrayLike, transparent: Iterable[int]) -> Sheet:
    array = np.asarray(indices)
    holes = sorted(transparent)
    if array.ndim != 2 or not array.size or array.shape[0] % 8 or array.shape[1] % 8:
        raise ValueError(
            f"a sheet is a 2-D array whose sides are multiples of 8, not of the shape {array.shape}"
        )
    if array.dtype.kind not in "biu" or array.min() < 0 or array.max() > 255:
        raise ValueError("a sheet holds whole colour indices 0..255")
    if holes and not 0 <= holes[0] <= holes[-1] <= 255:
        raise ValueError(f"transparent indices are 0..255, not {holes}")
    hole = holes[0] if holes else NO_HOLE
    if len(holes) > 1:
        # All transparent pixels get the same index, so that the kernels test a pixel with one comparison.
        array = np.where(np.isin(array, holes), hole, array)
    height, width = array.shape
    return Sheet(array.astype(np.uint8).tobytes(), width, height, hole)
