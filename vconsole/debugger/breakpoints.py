"""What a game can be stopped on, and how each is written in the `breaks` panel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.pixel_code import sprite_source
from vconsole.debugger.variables import Path, path_text
from vconsole.hardware import Console, FrameRecord
from vconsole.hardware.ppu.renderer import shared_renderer
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.record.events import Event
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY
from vconsole.hardware.register_map.layout import layout_of


class Finding(NamedTuple):
    """Why a finished step should stop."""

    text: str
    source: CodeLine | None
    entry: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class Breakpoint:
    """Each kind overrides the questions that concern it. Its text is what the user would type for it."""

    def read(self, console: Console) -> object:
        """The memory that it guards, if any. Reading must change nothing."""
        return None

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        """`changed` says whether `read` has given something new."""
        return False

    def stops_at_poke(self, address: int, value: int) -> bool:
        return False

    def check_step(self, record: FrameRecord, previous: FrameRecord) -> Finding | None:
        return None


@dataclass(frozen=True)
class RegisterBreak(Breakpoint):
    name: str
    value: float | None = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name} = {self.value:g}"

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        return event.kind == "register" and event.target == self.name and self.value in (None, event.value)

    def check_step(self, record: FrameRecord, previous: FrameRecord) -> Finding | None:
        slot = layout_of(record.profile).slots.get(self.name, -1)
        for latch, end in record.spans():
            table = latch.hdma.get(slot)
            if table is None:
                continue
            for line in range(max(table.first, latch.line), min(table.first + len(table.values), end)):
                value = record.register(self.name, line)
                if self.value in (None, value):
                    return Finding(f"HDMA {self.name} = {value:g}", table.source, line=line)
        return None


@dataclass(frozen=True)
class AddressBreak(Breakpoint):
    """A `poke` of an address, such as a port or a byte of work RAM."""

    address: int
    value: int | None = None
    name: str = ""

    def __str__(self) -> str:
        place = f"{self.name} ${self.address:04X}".lstrip()
        return place if self.value is None else f"{place} = {self.value:#04x}"

    def stops_at_poke(self, address: int, value: int) -> bool:
        return address == self.address and self.value in (None, value)


@dataclass(frozen=True)
class VramBreak(Breakpoint):
    """A block transfer stops the game only if it changes the byte."""

    offset: int

    def __str__(self) -> str:
        return f"vram {self.offset:#06x}"

    def read(self, console: Console) -> object:
        return console.vram[self.offset]

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        if event.target != "vram":
            return False
        is_single = event.kind == "write" and event.length <= console.profile.costs.bus_bytes
        return changed or (is_single and 0 <= self.offset - event.value < event.length)


@dataclass(frozen=True)
class SaveBreak(Breakpoint):
    """A change to a byte of sram."""

    offset: int

    def __str__(self) -> str:
        return f"save {self.offset:#06x}"

    def read(self, console: Console) -> object:
        return console.sram[self.offset]


@dataclass(frozen=True)
class EntryBreak(Breakpoint):
    """OAM DMA writes every entry in every frame, so it stops the game only if it changes this one."""

    entry: int

    def __str__(self) -> str:
        return f"oam {self.entry}"

    def read(self, console: Console) -> object:
        start = self.entry * ENTRY.itemsize
        return console.oam.data[start : start + ENTRY.itemsize] or BLANK_ENTRY

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        is_direct = event.kind == "write" and event.value // ENTRY.itemsize == self.entry
        return (changed and event.length > 0) or (is_direct and event.target == "oam")


@dataclass(frozen=True)
class ColorBreak(Breakpoint):
    palette: int
    slot: int

    def __str__(self) -> str:
        return f"palette {self.palette}:{self.slot}"

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        size = console.profile.color.size
        start = (self.palette * console.profile.palette_size + self.slot) * size
        return event.target == "palette" and event.value < start + size and start < event.value + event.length


@dataclass(frozen=True)
class LagBreak(Breakpoint):
    def __str__(self) -> str:
        return "lag"

    def stops_at_event(self, event: Event, console: Console, changed: bool) -> bool:
        return event.kind == "lag"


@dataclass(frozen=True)
class DropBreak(Breakpoint):
    """It stops when a sprite is dropped that was not in the step before."""

    def __str__(self) -> str:
        return "drop"

    def check_step(self, record: FrameRecord, previous: FrameRecord) -> Finding | None:
        now = _dropped_sprites(record)
        before = _dropped_sprites(previous) if now else {}
        return next((finding for name, finding in now.items() if name not in before), None)


def _dropped_sprites(record: FrameRecord) -> dict[str, Finding]:
    found: dict[str, Finding] = {}
    for band, dropped in shared_renderer(record.profile).planner.plan(record).drops():
        for entry in np.flatnonzero(dropped.any(axis=1)).tolist():
            key = decode.sprite_key(record, entry)
            name = f"sprite {key!r}" if key else f"OAM entry {entry}"
            line = band.first + int(dropped[entry].argmax())
            source = sprite_source(record.symbols.sources, key)
            found.setdefault(name, Finding(f"{name} was dropped from line {line}", source, entry, line))
    return found


@dataclass(frozen=True)
class WatchBreak(Breakpoint):
    """A change to a value that the game gives to `console.debug.watch`."""

    name: str

    def __str__(self) -> str:
        return f"watched {self.name}"

    def check_step(self, record: FrameRecord, previous: FrameRecord) -> Finding | None:
        now = record.annotations.watched.get(self.name)
        before = previous.annotations.watched.get(self.name)
        # Comparing texts makes NaN equal to itself.
        if now is None or before is None or now.value == before.value or str(now.value) == str(before.value):
            return None
        return Finding(f"{self.name} went from {before.value} to {now.value}", now.source)


@dataclass(frozen=True)
class VariableBreak(Breakpoint):
    """A change to a value of the `state` panel's tree. The probe follows the game line by line for it."""

    path: Path

    def __str__(self) -> str:
        return f"{path_text(self.path)} in {self.path[0]}"
