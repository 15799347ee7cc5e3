"""HDMA: tables that give a register a value on each line."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vconsole.hardware.record.code_line import calling_line
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.register_map.layout import checked
from vconsole.hardware.register_map.register import Register
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.interrupts import Handle
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState


class Hdma:
    """A table overrides its register on the lines that it covers. The register keeps its own value.

    A register can have two tables. `bios` uses the one beneath, so that a game's own table lies above it.
    """

    def __init__(self, state: VideoState, arbiter: Arbiter, recorder: Recorder) -> None:
        self._state = state
        self._layout = state.layout
        self._arbiter = arbiter
        self._recorder = recorder
        self.above: dict[str, LineTable] = {}
        self._beneath: dict[str, LineTable] = {}

    def start(self, name: str, values: ArrayLike | None, first_line: int, beneath: bool = False) -> Handle:
        """Run a table in every frame from now on, in place of the register's last one. None stops it."""
        register = self._layout.find(name)
        if name not in self._layout.slots:
            raise ValueError(f"HDMA cannot write {name}, which is not part of the picture: use on_hblank")
        tables = self._beneath if beneath else self.above
        table = None if values is None else self._make_table(register, values, first_line, beneath)
        self._set_table(tables, name, table)

        def remove() -> None:
            if tables.get(name) is table:  # Otherwise a later table has replaced it.
                self._set_table(tables, name, None)

        return Handle(remove)

    def start_color(self, number: int, entries: bytes | None, first_line: int) -> Handle:
        """Likewise for a colour of palette RAM. `entries` holds its value on each line, as stored there."""
        table = (
            None
            if entries is None
            else LineTable(first_line, np.frombuffer(entries, np.int64), calling_line())
        )
        height = self._layout.profile.height
        if table and not 0 <= first_line < first_line + len(table.values) <= height:
            raise ValueError(
                f"an HDMA table has a colour for each line, within lines 0..{height - 1}; "
                f"this one has {len(table.values)} and starts on line {first_line}"
            )
        self._set_color_table(number, table)

        def remove() -> None:
            if self._state.color_hdma.get(number) is table:
                self._set_color_table(number, None)

        return Handle(remove)

    def _set_color_table(self, number: int, table: LineTable | None) -> None:
        self._recorder.latch()
        tables = {other: kept for other, kept in self._state.color_hdma.items() if other != number}
        self._state.color_hdma = {**tables, number: table} if table else tables
        self._count_channels()

    def _make_table(self, register: Register, values: ArrayLike, first_line: int, beneath: bool) -> LineTable:
        height = self._layout.profile.height
        array = np.asarray(values)
        if array.ndim == 0 and isinstance(values, Iterator):
            array = np.array(list(values))
        if array.ndim != 1 or not 0 <= first_line < first_line + len(array) <= height:
            raise ValueError(
                f"an HDMA table is a flat list with a value for each line, within lines 0..{height - 1}; "
                f"the one for {register.name} has the shape {array.shape} and starts on line {first_line}"
            )
        if beneath and len(array) != height:
            raise ValueError(f"a table that lies beneath another needs a value for all {height} lines")
        return LineTable(first_line, _snapshot_words(register, array), calling_line())

    def _set_table(self, tables: dict[str, LineTable], name: str, table: LineTable | None) -> None:
        self._recorder.latch()
        only_replaces = table is not None and name in tables
        if table is None:
            tables.pop(name, None)
        else:
            tables[name] = table
        slot = self._layout.slots[name]
        by_slot = dict(self._state.hdma)
        if merged := self._merged_table(name):
            by_slot[slot] = merged
        else:
            by_slot.pop(slot, None)
        self._state.hdma = by_slot
        if not only_replaces:
            self._count_channels()

    def _count_channels(self) -> None:
        self._arbiter.set_hdma_channels(len(self.above | self._beneath) + len(self._state.color_hdma))

    def _merged_table(self, name: str) -> LineTable | None:
        """The one table that the PPU sees for a register."""
        above = self.above.get(name)
        beneath = self._beneath.get(name)
        if above is None or beneath is None:
            return above or beneath
        values = beneath.values.copy()
        values[above.first : above.first + len(above.values)] = above.values
        return LineTable(0, values, above.source)


def _snapshot_words(register: Register, values: NDArray[np.generic]) -> NDArray[np.int64]:
    """Do for a whole array what `checked` does for one value, and give the words that a snapshot stores."""
    is_whole = values.dtype.kind in "biu"
    is_allowed_float = values.dtype.kind == "f" and register.kind != "unsigned"
    if not (is_whole or is_allowed_float):
        values = np.array([checked(register, value) for value in values.tolist()])
    if register.kind == "real":
        return values.astype(np.float64).view(np.int64)
    if values.dtype.kind == "f":
        checked(register, values.sum().item())  # One NaN or infinity spoils the sum, and so is refused.
        values = np.floor(values.astype(np.float64) % 2.0**32 + 0.5).astype(np.int64)
    if register.kind == "signed":
        return values.astype(np.int32).astype(np.int64)
    checked(register, int(values.min()))
    checked(register, int(values.max()))
    return values.astype(np.int64)
