"""Cuts a record into bands: runs of lines that the kernels can draw in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.plan import Plan
from vconsole.hardware.record.frame import FrameRecord, Latch
from vconsole.hardware.register_map.layout import RegisterLayout, unpack_word

_WORD = np.dtype(np.int64)
_make = tuple.__new__  # A third of the time of a named tuple's own constructor.


class Band(NamedTuple):
    """Lines `first` to `last - 1`. Palettes, layer placements, backdrop and brightness may vary within it."""

    first: int
    last: int
    latch: Latch
    registers: bytes
    plan: Plan
    window: tuple[int, int] | None
    """Where the window shows: its left edge on the screen, and its own row on line `first`."""


def _starts(record: FrameRecord, layout: RegisterLayout) -> Iterator[tuple[int, Latch, bytes]]:
    """Every line on which a band might start."""
    for latch, end in record.spans():
        tables = [table for slot, table in latch.hdma.items() if 8 * slot < layout.band_bytes]
        if not tables:
            yield latch.line, latch, latch.registers
            continue
        cuts = {latch.line}
        for table in tables:
            cuts.update(table.changes())
        for line in sorted(cuts):
            if latch.line <= line < end:
                yield line, latch, latch.registers_on(line)


def cut_bands(record: FrameRecord, layout: RegisterLayout, plan_of: Callable[[bytes], Plan]) -> list[Band]:
    """The record's bands, from the top."""
    height, size, latch = record.profile.height, layout.band_bytes, record.latches[0]
    if len(record.latches) == 1 and (not latch.hdma or 8 * min(latch.hdma) >= size):
        bands = [_make(Band, (0, height, latch, latch.registers, plan := plan_of(latch.registers), None))]
        return list(_with_window(bands, layout)) if plan.window else bands
    bands = []
    for line, latch, registers in _starts(record, layout):
        if bands:
            above, old = bands[-1], bands[-1].latch
            same_memory = old.vram is latch.vram and old.oam is latch.oam and old.sheets is latch.sheets
            if same_memory and old.fx is latch.fx and above.registers[:size] == registers[:size]:
                continue
            bands[-1] = _make(Band, (above.first, line, *above[2:]))
        bands.append(_make(Band, (line, height, latch, registers, plan_of(registers), None)))
    for band in bands:
        if band.plan.window:
            return list(_with_window(bands, layout))
    return bands


def _with_window(bands: list[Band], layout: RegisterLayout) -> Iterator[Band]:
    """The window is armed once a line equals WIN_Y, and its row advances only on lines where it shows."""
    armed, row = False, 0
    for band in bands:
        left, top, shift = (int(layout.read(band.registers, name)) for name in ("WIN_X", "WIN_Y", "WIN_ROW"))
        if band.first == 0 and top < 0:
            top, row = 0, -top
        first = band.first
        if not armed and first <= top < band.last:
            armed, first = True, top
        if not (armed and band.plan.window and left < layout.profile.width):
            yield band
            continue
        if first > band.first:
            yield band._replace(last=first)
        yield band._replace(first=first, window=(left, row + shift))
        row += band.last - first


def by_line(record: FrameRecord, slot: int, count: int) -> bytes | NDArray[np.int64]:
    """Some neighbouring registers: their bytes if they hold all frame, or else an array [line, register]."""
    latches, height, stop = record.latches, record.profile.height, slot + count
    first = latches[0].registers[8 * slot : 8 * stop]
    values = None
    for latch in latches:
        if latch.line:
            held = latch.registers[8 * slot : 8 * stop]
            if values is None and held != first:
                values = np.ndarray((height, count), _WORD, bytearray(first) * height)
            if values is not None:
                values[latch.line :] = np.frombuffer(held, _WORD)
        for other in latch.hdma:
            if slot <= other < stop:
                if values is None:
                    values = np.ndarray((height, count), _WORD, bytearray(first) * height)
                table = latch.hdma[other]
                part = table.values[latch.line - table.first :] if latch.line > table.first else table.values
                end = table.first + len(table.values)
                values[end - len(part) : end, other - slot] = part
    return first if values is None else values


def runs_of(record: FrameRecord, slot: int) -> list[tuple[int, int, int]]:
    """One register down the frame, as (first line, line after the last, value)."""
    latches = record.latches
    if len(latches) == 1 and slot not in latches[0].hdma:
        return [(0, record.profile.height, unpack_word(latches[0].registers, 8 * slot)[0])]
    values = by_line(record, slot, 1)
    if isinstance(values, bytes):
        return [(0, record.profile.height, int.from_bytes(values, "little", signed=True))]
    column = values[:, 0]
    starts = [0, *((column[1:] != column[:-1]).nonzero()[0] + 1).tolist()]
    return list(zip(starts, [*starts[1:], len(column)], column[starts].tolist(), strict=True))
