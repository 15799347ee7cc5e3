"""The values that registers took on each line of a frame, HDMA included."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.register_map.layout import unpack_word

_WORD = np.dtype(np.int64)


def values_by_line(record: FrameRecord, slot: int, count: int) -> bytes | NDArray[np.int64]:
    """`count` registers from a slot: their bytes if they hold all frame, or else [line, register]."""
    part = slice(8 * slot, 8 * (slot + count))
    at_top = record.latches[0].registers[part]
    values = None
    for latch in record.latches:
        if latch.line:
            written = latch.registers[part]
            if values is None and written != at_top:
                values = _on_every_line(record, at_top)
            if values is not None:
                values[latch.line :] = np.frombuffer(written, _WORD)
        for tables in latch.earlier_registers, latch.hdma:
            for table_slot in tables:
                if slot <= table_slot < slot + count:
                    if values is None:
                        values = _on_every_line(record, at_top)
                    table = tables[table_slot]
                    first = max(latch.line, table.first)
                    end = table.first + len(table.values)
                    values[first:end, table_slot - slot] = table.values[first - table.first :]
    return at_top if values is None else values


def _on_every_line(record: FrameRecord, registers: bytes) -> NDArray[np.int64]:
    height = record.profile.height
    return np.ndarray((height, len(registers) // 8), _WORD, bytearray(registers) * height)


def value_runs(record: FrameRecord, slot: int) -> list[tuple[int, int, int]]:
    """One register down the frame, as runs of (first line, line after the last, value)."""
    top = record.latches[0]
    if len(record.latches) == 1 and slot not in top.hdma and slot not in top.earlier_registers:
        return [(0, record.profile.height, unpack_word(top.registers, 8 * slot)[0])]
    values = values_by_line(record, slot, 1)
    if isinstance(values, bytes):
        return [(0, record.profile.height, unpack_word(values)[0])]
    column = values[:, 0]
    starts = [0, *((column[1:] != column[:-1]).nonzero()[0] + 1).tolist()]
    return list(zip(starts, [*starts[1:], len(column)], column[starts].tolist(), strict=True))
