"""A moment between two frames, as a record of its own. Sprites, layers and planes are matched by tag."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import TIE_BIAS
from vconsole.hardware.record.frame import FrameRecord, Latch
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.line_values import values_by_line
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map.layout import PLACEMENT_SLOTS, layout_of
from vconsole.hardware.register_map.video import COLUMN_SCROLL, PLANE_NAMES, WINDOW_NAME, layer_names

Words = NDArray[np.int64]


def _ease_whole(before: NDArray[Any], now: NDArray[Any], t: float) -> Words:
    """Rounded, and by the short way round where a 32-bit register has wrapped."""
    change = (now.astype(np.int64) - before).astype(np.int32)
    step = np.floor(change * t + (0.5 + TIE_BIAS)).astype(np.int64)
    eased: Words = (before + step).astype(np.int32).astype(np.int64)
    return eased


def _ease_real(before: NDArray[Any], now: NDArray[Any], t: float) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        eased = before + t * (now.astype(np.float64) - before)
    return np.where(np.isfinite(eased), eased, now)


def _ease_oam(previous: bytes, current: bytes, t: float) -> bytes:
    if previous == current or not previous or not current:
        return current
    before = np.frombuffer(previous, ENTRY)
    now = np.frombuffer(current, ENTRY).copy()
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


def _registers(record: FrameRecord, first: str, count: int = 1) -> Words:
    """`count` registers from the one named, as [line, register]. One line stands for all if none changes."""
    values = values_by_line(record, layout_of(record.profile).slots[first], count)
    return np.frombuffer(values, np.int64)[None] if isinstance(values, bytes) else values


class _Tag(NamedTuple):
    """Layers and planes have separate sets of tags."""

    of_a_plane: bool
    value: int


class _Carrier(NamedTuple):
    """The layer or plane that has a tag, and the lines on which it has it."""

    name: str
    lines: NDArray[np.intp]


def _tags_in_use(record: FrameRecord) -> Iterator[tuple[_Tag, _Carrier]]:
    slots = layout_of(record.profile).slots
    for name in (*layer_names(record.profile), *PLANE_NAMES):
        stored = values_by_line(record, slots[f"{name}_TAG"], 1)
        if isinstance(stored, bytes) and not any(stored):
            continue
        enabled = _registers(record, f"{name}_CONTROL") & 1
        tags = _registers(record, f"{name}_TAG") * enabled
        for value in sorted(set(tags[:, 0].tolist()) - {0}):
            lines = np.arange(record.profile.height) if len(tags) == 1 else np.flatnonzero(tags == value)
            yield _Tag(name in PLANE_NAMES, value), _Carrier(name, lines)


def _ease_registers(previous: FrameRecord, current: FrameRecord, t: float) -> dict[int, Words]:
    """For each register that eases, by slot, its value on every line."""
    slots = layout_of(current.profile).slots
    earlier = dict(_tags_in_use(previous))
    eased: dict[int, Words] = {}
    for tag, (name, lines) in _tags_in_use(current):
        if tag not in earlier:
            continue
        old_name, old_lines = earlier[tag]
        groups = {"ALPHA": 1}
        # Column scroll counts from the leftmost column in view, so a scroll in between would not match it.
        by_column = (_registers(current, f"{name}_CONTROL") >> COLUMN_SCROLL.low_bit).any()
        if WINDOW_NAME not in (name, old_name) and not by_column:
            groups["X"] = PLACEMENT_SLOTS
        for first, count in groups.items():
            on_all_lines = _registers(current, f"{name}_{first}", count)
            new = on_all_lines[lines] if len(on_all_lines) > 1 else on_all_lines
            old = _registers(previous, f"{old_name}_{first}", count)
            if len(old) > 1:
                # A band of lines that has moved eases from the line at its old edge.
                old = old[old_lines[np.minimum(np.searchsorted(old_lines, lines), len(old_lines) - 1)]]
            moving = np.flatnonzero((old != new).any(axis=0)).tolist()
            if not moving:
                continue
            # After X and Y come the coefficients, stored as the bits of doubles.
            values = _ease_real(old.view(np.float64), new.view(np.float64), t).view(np.int64)
            values[:, :2] = _ease_whole(old[:, :2], new[:, :2], t)
            for column in moving:
                unchanged = np.full(current.profile.height, on_all_lines[:, column])
                eased.setdefault(slots[f"{name}_{first}"] + column, unchanged)[lines] = values[:, column]
    return eased


def _with_registers(latch: Latch, eased: dict[int, Words]) -> Latch:
    registers = np.frombuffer(latch.registers, np.int64).copy()
    tables = dict(latch.hdma)
    for slot, values in eased.items():
        if (values == values[0]).all():
            registers[slot] = values[0]
            tables.pop(slot, None)
        else:
            tables[slot] = LineTable(0, values)
    earlier = {slot: table for slot, table in latch.earlier_registers.items() if slot not in eased}
    return latch._replace(registers=registers.tobytes(), hdma=tables, earlier_registers=earlier)


def ease(previous: FrameRecord | None, current: FrameRecord, t: float) -> FrameRecord:
    """`current`, with everything that eases at `t` of the way there from `previous`."""
    if previous is None or previous.latches is current.latches or t == 1:
        return current
    eased = _ease_registers(previous, current, t)
    latches: list[Latch] = []
    oam = b""
    uneased_oam = None
    for latch in current.latches:
        # Latches that share an OAM table share the eased one, or it would cut a new band.
        if latch.oam is not uneased_oam:
            uneased_oam = latch.oam
            oam = _ease_oam(previous.latch_on(latch.line).oam, latch.oam, t)
        latches.append((_with_registers(latch, eased) if eased else latch)._replace(oam=oam))
    return current._replace(latches=tuple(latches))
