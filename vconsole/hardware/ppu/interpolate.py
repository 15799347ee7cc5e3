"""A moment between two frames, as a record of its own. Sprites, layers and planes are matched by tag."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.bands import by_line
from vconsole.hardware.ppu.kernels.interface import TIE_BIAS
from vconsole.hardware.record.frame import FrameRecord, Latch
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map.layout import PLACEMENT_SLOTS, layout_of
from vconsole.hardware.register_map.video import PLANE_NAMES, layer_names

Words = NDArray[np.int64]


def _ease_whole(before: NDArray[Any], now: NDArray[Any], t: float) -> Words:
    """Rounded, and by the short way round where a 32-bit register has wrapped."""
    change = (now.astype(np.int64) - before).astype(np.int32)
    eased: Words = (
        (before + np.floor(change * t + (0.5 + TIE_BIAS)).astype(np.int64)).astype(np.int32).astype(np.int64)
    )
    return eased


def _ease_real(before: NDArray[Any], now: NDArray[Any], t: float) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        eased = before + t * (now.astype(np.float64) - before)
    return np.where(np.isfinite(eased), eased, now)


def _ease_oam(previous: bytes, current: bytes, t: float) -> bytes:
    if previous == current or not previous or not current:
        return current
    before, now = np.frombuffer(previous, ENTRY), np.frombuffer(current, ENTRY).copy()
    tags = before["tag"] * (before["enabled"] != 0)
    order = np.argsort(tags, kind="stable")
    partners = order[np.minimum(np.searchsorted(tags[order], now["tag"]), len(order) - 1)]
    matched = np.flatnonzero((tags[partners] == now["tag"]) & (now["tag"] != 0))
    partners = partners[matched]
    for name in ("x", "y", "alpha"):
        now[name][matched] = _ease_whole(before[name][partners], now[name][matched], t)
    for name in ("pivot", "origin", "transform"):
        now[name][matched] = _ease_real(before[name][partners], now[name][matched], t)
    return now.tobytes()


def _registers(record: FrameRecord, slot: int, count: int) -> Words:
    """[line, register], read-only; a single row if they hold all frame."""
    values = by_line(record, slot, count)
    return np.frombuffer(values, np.int64)[None] if isinstance(values, bytes) else values


def _tagged(record: FrameRecord) -> Iterator[tuple[tuple[bool, int], str, NDArray[np.intp]]]:
    """Each tag in use, with its unit and the lines on which that unit carries it."""
    slots, height = layout_of(record.profile).slots, record.profile.height
    for name in (*layer_names(record.profile), *PLANE_NAMES):
        if isinstance(tag := by_line(record, slots[f"{name}_TAG"], 1), bytes) and not any(tag):
            continue
        tags = _registers(record, slots[f"{name}_TAG"], 1) * (
            _registers(record, slots[f"{name}_CONTROL"], 1) & 1
        )
        for value in sorted(set(tags[:, 0].tolist()) - {0}):
            lines = np.arange(height) if len(tags) == 1 else np.flatnonzero(tags == value)
            yield (name in PLANE_NAMES, value), name, lines


def _ease_registers(previous: FrameRecord, current: FrameRecord, t: float) -> dict[int, Words]:
    """For each register that eases, by slot, its value on every line."""
    slots, height = layout_of(current.profile).slots, current.profile.height
    earlier = {tag: (name, lines) for tag, name, lines in _tagged(previous)}
    eased: dict[int, Words] = {}
    for tag, name, lines in _tagged(current):
        if tag not in earlier:
            continue
        old_name, old_lines = earlier[tag]
        for first, count in [("ALPHA", 1)] + [("X", PLACEMENT_SLOTS)] * ("WIN" not in (name, old_name)):
            slot = slots[f"{name}_{first}"]
            whole, old = (
                _registers(current, slot, count),
                _registers(previous, slots[f"{old_name}_{first}"], count),
            )
            if len(old) > 1:  # a band of lines that has moved eases from a line at its old edge
                old = old[old_lines[np.minimum(np.searchsorted(old_lines, lines), len(old_lines) - 1)]]
            new = whole[lines] if len(whole) > 1 else whole
            if not (moving := np.flatnonzero((old != new).any(axis=0)).tolist()):
                continue
            # After X and Y come the coefficients, stored as the bits of doubles.
            values = _ease_real(old.view(np.float64), new.view(np.float64), t).view(np.int64)
            values[:, :2] = _ease_whole(old[:, :2], new[:, :2], t)
            for column in moving:
                eased.setdefault(slot + column, np.full(height, whole[:, column]))[lines] = values[:, column]
    return eased


def _with_registers(latch: Latch, eased: dict[int, Words]) -> Latch:
    registers, tables = np.frombuffer(latch.registers, np.int64).copy(), dict(latch.hdma)
    for slot, values in eased.items():
        if (values == values[0]).all():
            registers[slot] = values[0]
            tables.pop(slot, None)
        else:
            tables[slot] = LineTable(0, values)
    return latch._replace(registers=registers.tobytes(), hdma=tables)


def ease(previous: FrameRecord | None, current: FrameRecord, t: float) -> FrameRecord:
    """`current`, with everything that eases at `t` of the way there from `previous`."""
    if previous is None or previous.latches is current.latches or t == 1:
        return current
    eased = _ease_registers(previous, current, t)
    latches: list[Latch] = []
    oam, old_oam = b"", None
    for latch in current.latches:
        if latch.oam is not old_oam:  # one table stays one object, so that it does not split a band
            oam, old_oam = _ease_oam(previous.latch_on(latch.line).oam, latch.oam, t), latch.oam
        latches.append((_with_registers(latch, eased) if eased else latch)._replace(oam=oam))
    return current._replace(latches=tuple(latches))
