"""A frame's events as the `events` panel lists them: the log, with HDMA's writes and OAM's values added."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.debugger import decode, machine_names
from vconsole.debugger.event_sources import StepSources
from vconsole.debugger.pixel_code import sprite_source
from vconsole.debugger.timeline import first_line_after, hblank_starts
from vconsole.hardware import FrameRecord
from vconsole.hardware.memory.oam import padded
from vconsole.hardware.ppu.renderer import shared_renderer
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.record.events import Event
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.oam_entry import ENTRY, FIELD_HELP
from vconsole.hardware.record.pages import COLOR
from vconsole.hardware.register_map.layout import layout_of

WRITES = ("register", "write", "dma", "hdma")
"""The kinds of event that change the picture's state."""
_MOST_ENTRIES_LISTED = 128
_OPAQUE_ENTRY = np.dtype((np.void, ENTRY.itemsize))


class LogRow(NamedTuple):
    """Two kinds of event are added. An "entry" has an OAM index as its value.

    An "hdma" is like a "register" or, if its target is "palette", like a "write".
    """

    event: Event
    source: CodeLine | None
    values: str = ""
    """The fields of an OAM entry that changed, or the colour that HDMA wrote."""


def rows_of(record: FrameRecord, previous: FrameRecord, sources: StepSources) -> list[LogRow]:
    """In order of time. `previous` is the frame before."""
    rows = []
    for event in record.events:
        is_oam = event.target == "oam" and event.length
        if is_oam and event.kind == "write":
            entry = int(event.value) // ENTRY.itemsize
            values = _entry_changes(*_oam_around(record, previous, event, entry + 1), entry)
            rows.append(LogRow(event, sources.get(event), values))
        else:
            rows.append(LogRow(machine_names.with_own_target(event), sources.get(event)))
        if is_oam and event.kind == "dma":
            rows += _dma_rows(record, previous, event)
    return sorted([*_hdma_rows(record), *rows], key=lambda row: row.event.cycle)


def _hdma_rows(record: FrameRecord) -> Iterator[LogRow]:
    """HDMA writes on every line of its table, but only the writes of a new value are listed."""
    profile = record.profile
    timing = profile.timing
    latched = layout_of(profile).latched
    if not any(latch.hdma or latch.color_hdma for latch in record.latches):
        return
    # A line's value is written in the HBlank of the line before.
    plan = shared_renderer(profile).planner.plan(record)
    hblank_before = [timing.hblank_start, *hblank_starts(plan).tolist()]

    def writes(table: LineTable, first: int, end: int) -> Iterator[tuple[int, int]]:
        """Each line that gets a new value, with the cycle of its write."""
        for line in table.changes_between(first, min(end, table.first + len(table.values))):
            yield (
                line,
                record.clock.cycle(line_offset(timing, line) - timing.line_cycles + hblank_before[line]),
            )

    for latch, end in record.with_ends(record.latches):
        for slot, table in latch.hdma.items():
            name = latched[slot].name
            for line, cycle in writes(table, latch.line, end):
                yield LogRow(Event(cycle, 0, "hdma", name, record.register(name, line), 0), table.source)
        for number, table in latch.color_hdma.items():
            size = profile.color.size
            raws = table.values.view(COLOR)["raw"]
            for line, cycle in writes(table, latch.line, end):
                event = Event(cycle, 0, "hdma", "palette", number * size, size)
                yield LogRow(event, table.source, f"{raws[line - table.first]:#x}")


def _oam_around(
    record: FrameRecord, previous: FrameRecord, event: Event, at_least: int = 0
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """The entries on the lines before and after a write. They are the same if no line came after."""
    line = first_line_after(record, event.cycle)
    if line is None:
        before = after = record.latches[-1].oam
    else:
        before = record.latch_on(line - 1).oam if line else previous.latches[-1].oam
        after = record.latch_on(line).oam
    count = max(len(before) // ENTRY.itemsize, len(after) // ENTRY.itemsize, at_least)
    return np.frombuffer(padded(before, count), ENTRY), np.frombuffer(padded(after, count), ENTRY)


def _dma_rows(record: FrameRecord, previous: FrameRecord, dma: Event) -> Iterator[LogRow]:
    before, after = _oam_around(record, previous, dma)
    changed = np.flatnonzero(before.view(_OPAQUE_ENTRY) != after.view(_OPAQUE_ENTRY))
    for entry in changed[:_MOST_ENTRIES_LISTED].tolist():
        source = sprite_source(record.symbols.sources, decode.sprite_key(record, entry))
        yield LogRow(
            Event(dma.cycle, 0, "entry", "oam", entry, 0), source, _entry_changes(before, after, entry)
        )


def _entry_changes(before: NDArray[np.void], after: NDArray[np.void], entry: int) -> str:
    old = before[entry]
    new = after[entry]
    names = [name for name in FIELD_HELP if old[name].tobytes() != new[name].tobytes()]
    return " ".join(f"{name}={new[name]}" if not new[name].shape else name for name in names)


def describe(event: Event) -> str:
    """An event in a few words."""
    if event.kind == "hdma" and event.target == "palette":
        return f"HDMA {event.target} {int(event.value):#06x}"
    if event.kind in ("register", "hdma"):
        verb = "HDMA " if event.kind == "hdma" else ""
        return f"{verb}{event.target} = {event.value:.10g}"
    if event.kind == "entry":
        return f"  OAM {int(event.value)}"
    if event.kind == "write" and event.target == "oam":
        return f"write OAM {int(event.value) // ENTRY.itemsize}"
    if event.kind in ("write", "dma"):
        verb = "DMA" if event.kind == "dma" else "write"
        return f"{verb} {event.target} {int(event.value):#06x}, {event.length} B"
    if event.kind == "wait":
        return f"wait for {event.target}"
    if event.kind == "interrupt":
        return f"{event.target} handler, line {int(event.value)}"
    if event.kind == "lag":
        return "the frame ended with the game still at work"
    return "cartridge resumes" if event.kind == "resume" else "cartridge yields"


def describe_row(row: LogRow) -> str:
    text = describe(row.event)
    return f"{text}: {row.values}" if row.values else text
