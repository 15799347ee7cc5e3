"""HDMA: tables that give a register a value on each line."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vconsole.hardware.record.line_table import LineTable, Tables
from vconsole.hardware.register_map.layout import RegisterLayout, checked
from vconsole.hardware.register_map.register import Register
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.interrupts import Handle


def _stored(register: Register, values: NDArray[np.generic]) -> NDArray[np.int64]:
    if register.kind == "signed" and values.dtype.kind == "i":
        return values.astype(np.int32).astype(np.int64)
    if values.dtype.kind not in "biu" and (values.dtype.kind != "f" or register.kind == "unsigned"):
        values = np.array([checked(register, value) for value in values.tolist()])
    if register.kind == "real":
        return values.astype(np.float64).view(np.int64)
    if values.dtype.kind == "f":
        checked(register, values.sum().item())
        values = np.floor(values.astype(np.float64) % 2.0**32 + 0.5).astype(np.int64)
    if register.kind == "signed":
        return values.astype(np.int32).astype(np.int64)
    checked(register, int(values.min()))
    checked(register, int(values.max()))
    return values.astype(np.int64)


class Hdma:
    """A table stands in for its register on the lines that it covers. The register keeps its own value."""

    def __init__(self, layout: RegisterLayout, arbiter: Arbiter) -> None:
        self._layout, self._arbiter = layout, arbiter
        self.tables: Tables = {}
        """Replaced, never changed, so that records can hold it."""
        self.above: dict[str, LineTable] = {}
        self._beneath: dict[str, LineTable] = {}

    def start(self, name: str, values: ArrayLike | None, first_line: int, beneath: bool = False) -> Handle:
        """Run a table on every frame from now on, in place of the register's last one. None stops it."""
        register, height = self._layout.find(name), self._layout.profile.height
        if name not in self._layout.slots:
            raise ValueError(f"HDMA cannot write {name}, which is not part of the picture: use on_hblank")
        channel, table = self._beneath if beneath else self.above, None
        if values is not None:
            array = np.asarray(values)
            if array.ndim == 0 and hasattr(values, "__next__"):
                array = np.array(list(values))  # type: ignore[arg-type]
            if array.ndim != 1 or not 0 <= first_line < first_line + len(array) <= height:
                raise ValueError(
                    f"an HDMA table is a flat list with a value for each line, within lines 0..{height - 1}; "
                    f"the one for {name} has the shape {array.shape} and starts on line {first_line}"
                )
            if beneath and len(array) != height:
                raise ValueError(f"a table that lies beneath another needs a value for all {height} lines")
            table = LineTable(first_line, _stored(register, array))
        self._put(channel, name, table)
        return Handle(lambda: self._put(channel, name, None) if channel.get(name) is table else None)

    def _merged(self, name: str) -> LineTable | None:
        above, beneath = self.above.get(name), self._beneath.get(name)
        if above is None or beneath is None:
            return above or beneath
        values = beneath.values.copy()
        values[above.first : above.first + len(above.values)] = above.values
        return LineTable(0, values)

    def _put(self, channel: dict[str, LineTable], name: str, table: LineTable | None) -> None:
        self._arbiter.latch()
        if table:
            channel[name] = table
        else:
            channel.pop(name, None)
        slot, table = self._layout.slots[name], self._merged(name)
        tables = {**self.tables}
        if table:
            tables[slot] = table
        else:
            tables.pop(slot, None)
        self.tables, profile = tables, self._layout.profile
        if not profile.expanded:
            self._arbiter.beam.hdma_cycles = len(tables) * profile.costs.hdma_cycles
