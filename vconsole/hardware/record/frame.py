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
_NO_TABLES: Tables = {}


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
    earlier_registers: Tables = _NO_TABLES
    """What `Latching.LINE` registers held on the first lines, before writes that needed no latch."""
    earlier_colors: Tables = _NO_TABLES
    """Likewise for colours."""

    @property
    def entries(self) -> NDArray[np.void]:
        """The OAM entries in use, read-only."""
        return np.frombuffer(self.oam, ENTRY)

    def sheet(self, source: int) -> Sheet | None:
        """The sheet that an OAM entry's `source` names, if there is one."""
        return self.sheets[source] if source < len(self.sheets) else None

    def word(self, slot: int, line: int) -> int:
        """One whole-number register on a line, HDMA included."""
        for table in self.hdma.get(slot), self.earlier_registers.get(slot):
            if table and table.covers(line):
                return table.value_on(line)
        return int(_WORD.unpack_from(self.registers, 8 * slot)[0])

    def registers_on(self, line: int) -> bytes:
        """The snapshot with a line's values, HDMA included."""
        return _overlaid(_overlaid(self.registers, self.earlier_registers, line), self.hdma, line)

    def on_line(self, line: int) -> Latch:
        """A latch whose registers and palettes are simply those of one line. Registers keep their HDMA."""
        if not (self.earlier_registers or self.earlier_colors or self.color_hdma):
            return self
        colors = _overlaid(
            _overlaid(b"".join(self.palettes), self.earlier_colors, line), self.color_hdma, line
        )
        size = len(self.palettes[0])
        return self._replace(
            registers=_overlaid(self.registers, self.earlier_registers, line),
            palettes=tuple(colors[start : start + size] for start in range(0, len(colors), size)),
            color_hdma=_NO_TABLES,
            earlier_registers=_NO_TABLES,
            earlier_colors=_NO_TABLES,
        )


def _overlaid(words: bytes, tables: Tables, line: int) -> bytes:
    """Words of eight bytes, with the values that some tables have for a line."""
    if not tables:
        return words
    data = bytearray(words)
    view = memoryview(data).cast("q")
    for place, table in tables.items():
        if table.covers(line):
            view[place] = table.value_on(line)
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

    def plain_latches(self) -> list[Latch]:
        """A latch for every write and every colour of HDMA, as `Latch.on_line` gives. It is for viewers."""
        plain = []
        for latch, end in self.with_ends(self.latches):
            lines = {latch.line}
            for tables in latch.earlier_registers, latch.earlier_colors, latch.color_hdma:
                for table in tables.values():
                    lines.update(table.changes_between(latch.line, end))
            plain += [latch.on_line(line)._replace(line=line) for line in sorted(lines)]
        return plain

    def spans(self) -> Iterator[tuple[Latch, int]]:
        """Each of `plain_latches`, with the line after its last."""
        return self.with_ends(self.plain_latches())

    def with_ends(self, latches: Sequence[Latch]) -> Iterator[tuple[Latch, int]]:
        """Each of some latches that cover the screen, with the line after its last."""
        ends = [latch.line for latch in latches[1:]]
        return zip(latches, [*ends, self.profile.height], strict=True)

    def latch_on(self, line: int) -> Latch:
        """The state that a line was drawn from."""
        return self._latch_over(line).on_line(line)

    def _latch_over(self, line: int) -> Latch:
        return self.latches[bisect_right(self.latches, line, key=lambda latch: latch.line) - 1]

    def register(self, name: str, line: int = 0) -> float:
        """A picture register as a line was drawn with it."""
        return layout_of(self.profile).read(self._latch_over(line).registers_on(line), name)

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
