"""The frame record: all that a frame's picture depends on, and what the program did meanwhile."""

from __future__ import annotations

import struct
import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.annotations import NO_ANNOTATIONS, Annotations
from vconsole.hardware.record.clock import FrameClock
from vconsole.hardware.record.events import Event, RawEvent
from vconsole.hardware.record.line_table import Tables
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.pages import Pages
from vconsole.hardware.record.sheet import Sheet
from vconsole.hardware.record.symbols import Symbols
from vconsole.hardware.register_map.layout import layout_of

_WORD = struct.Struct("<q")
_EVENT_BYTES = 160


class Latch(NamedTuple):
    """The machine's state as the PPU took it, from `line` until the next latch."""

    line: int
    registers: bytes
    """A snapshot, as `RegisterLayout` lays it out, before HDMA."""
    hdma: Tables
    vram: Pages
    palettes: Pages
    oam: bytes
    sheets: tuple[Sheet | None, ...]
    fx: Mapping[int, Any]
    color_hdma: Tables
    """By a colour's number in palette RAM. The values are colours as it stores them."""

    @property
    def entries(self) -> NDArray[np.void]:
        """The OAM entries in use, read-only."""
        return np.frombuffer(self.oam, ENTRY)

    def sheet(self, source: int) -> Sheet | None:
        """The sheet that an OAM entry's `source` names, if there is one."""
        return self.sheets[source] if source < len(self.sheets) else None

    def word(self, slot: int, line: int) -> int:
        """One whole-number register on a line, HDMA included."""
        table = self.hdma.get(slot)
        if table and 0 <= line - table.first < len(table.values):
            return int(table.values[line - table.first])
        return int(_WORD.unpack_from(self.registers, 8 * slot)[0])

    def palettes_on(self, line: int) -> Pages:
        """Palette RAM with HDMA's colours for a line."""
        if not self.color_hdma:
            return self.palettes
        colors = np.frombuffer(bytearray().join(self.palettes), np.int64)
        for number, table in self.color_hdma.items():
            if 0 <= line - table.first < len(table.values):
                colors[number] = table.values[line - table.first]
        return tuple(palette.tobytes() for palette in colors.reshape(len(self.palettes), -1))

    def registers_on(self, line: int) -> bytes:
        """The snapshot with HDMA's values for a line."""
        if not self.hdma:
            return self.registers
        data = bytearray(self.registers)
        words = memoryview(data).cast("q")
        for slot, table in self.hdma.items():
            if 0 <= line - table.first < len(table.values):
                words[slot] = table.values.item(line - table.first)
        return bytes(data)


class FrameRecord(NamedTuple):
    """One finished frame. It never changes, and shares with its neighbours whatever did not change."""

    profile: Profile
    frame: int
    """`console.frame` once it had finished."""
    clock: FrameClock
    latches: tuple[Latch, ...]
    raw_events: Sequence[RawEvent]
    symbols: Symbols
    sheet_names: tuple[str, ...]
    lagged: bool
    """The program was still at work when the frame ended."""
    held: bool
    """DISPLAY's `hold` was set, so the latches are those of the frame before."""
    lag_records: tuple[FrameRecord, ...] = ()
    """The first few of the lag frames that led up to this one, with their own latches even if `held`."""
    annotations: Annotations = NO_ANNOTATIONS

    def __repr__(self) -> str:
        return f"<FrameRecord {self.frame} of {self.profile.label}>"

    @property
    def events(self) -> list[Event]:
        """The event log, in order. `clock.position(event.cycle)` gives an event's line and dot."""
        return [Event(*event) for event in self.raw_events]

    def spans(self) -> Iterator[tuple[Latch, int]]:
        """Each latch, with the line after its last."""
        ends = [latch.line for latch in self.latches[1:]]
        return zip(self.latches, [*ends, self.profile.height], strict=True)

    def latch_on(self, line: int) -> Latch:
        """The state that a line was drawn from."""
        return self.latches[bisect_right(self.latches, line, key=lambda latch: latch.line) - 1]

    def register(self, name: str, line: int = 0) -> float:
        """A picture register as a line was drawn with it."""
        return layout_of(self.profile).read(self.latch_on(line).registers_on(line), name)

    def footprint(self, previous: FrameRecord | None = None) -> int:
        """About how many bytes this record keeps alive that `previous` does not."""
        total = 600 + _EVENT_BYTES * len(self.raw_events)
        for lagged in self.lag_records:
            total += lagged.footprint(previous)
            previous = lagged
        if previous is None or previous.symbols is not self.symbols:
            total += 1000 + 8 * len(self.symbols.sprite_keys) + 40 * len(self.symbols.sources.sprites)
            total += sum(100 + 80 * len(anchors) for anchors in self.symbols.anchors.values())
        if previous is None or previous.annotations is not self.annotations:
            total += 200 * (len(self.annotations.watched) + len(self.annotations.boxes))
        if previous and previous.latches is self.latches:
            return total
        before = previous.latches[-1] if previous else None
        for latch in self.latches:
            total += 200 + sum(
                _unshared(part, before and before[index]) for index, part in enumerate(latch) if index
            )
            if latch.fx and not (before and before.fx is latch.fx):
                shared = _holdings(before.fx) if before else {}
                total += sum(size for part, size in _holdings(latch.fx).items() if part not in shared)
            before = latch
        return total


def _holdings(programs: Mapping[int, Any]) -> dict[int, int]:
    held: dict[int, int] = {}
    for program in programs.values():
        held.update(getattr(program, "holdings", ()))
    return held


def _unshared(part: Any, before: Any) -> int:
    """About how many bytes of one field of a latch are not shared with the same field before it."""
    if part is before:
        return 0
    if isinstance(part, Sheet):
        return len(part.pixels)
    size = sys.getsizeof(part)
    if isinstance(part, tuple):
        old = (*(before or ()), *[None] * len(part))
        fresh = {id(new): new for new, kept in zip(part, old, strict=False) if new is not kept}
        return size + sum(_unshared(new, None) for new in fresh.values())
    if isinstance(part, dict):
        # These are HDMA tables or FX slots. The programs in the slots are weighed apart.
        return size + sum(getattr(getattr(value, "values", None), "nbytes", 40) for value in part.values())
    return size
