"""Edits made while paused. Each patches a copy of a record, and can later be written to a console."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from vconsole.debugger.decode import read_bytes
from vconsole.hardware import Console, FrameRecord, Profile
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY
from vconsole.hardware.record.pages import COLOR
from vconsole.hardware.register_map.layout import checked, layout_of, pack


def parse_number(text: str) -> float:
    """Decimal, a fraction, or hexadecimal after 0x or $."""
    word = text.strip().replace("$", "0x")
    for read in (int, lambda digits: int(digits, 0), float):
        try:
            number: float = read(word)
            if math.isfinite(number):
                return number
        except (ValueError, OverflowError):
            continue
    raise ValueError(f"{text!r} is not a number: write it as 12, -3, 0.5 or 0x1F")


def parse_below(text: str, count: int) -> int:
    """A whole number from 0 to `count - 1`."""
    number = parse_number(text)
    if not isinstance(number, int) or not 0 <= number < count:
        raise ValueError(f"it takes a whole number 0..{count - 1}, not {text!r}")
    return number


class Edit(ABC):
    """It covers the lines around `line` that were drawn with the same value as that line."""

    line: int

    @abstractmethod
    def patched(self, record: FrameRecord) -> FrameRecord:
        """The record as if it had been drawn with the new value."""

    @abstractmethod
    def write(self, console: Console) -> None:
        """Store the new value, taking no time."""

    def _across(
        self, record: FrameRecord, read: Callable[[Latch], Any], change: Callable[[Latch], Latch]
    ) -> FrameRecord:
        latches = record.plain_latches()
        first = last = sum(latch.line <= self.line for latch in latches) - 1
        old = read(latches[first])
        while first and read(latches[first - 1]) == old:
            first -= 1
        while last + 1 < len(latches) and read(latches[last + 1]) == old:
            last += 1
        latches[first : last + 1] = map(change, latches[first : last + 1])
        return record._replace(latches=tuple(latches))


@dataclass(frozen=True)
class RegisterEdit(Edit):
    name: str
    value: float
    line: int

    @classmethod
    def parse(cls, profile: Profile, name: str, text: str, line: int) -> RegisterEdit:
        try:
            return cls(name, checked(layout_of(profile).find(name), parse_number(text)), line)
        except TypeError as error:
            raise ValueError(str(error)) from error

    def patched(self, record: FrameRecord) -> FrameRecord:
        layout = layout_of(record.profile)
        if (slot := layout.slots.get(self.name)) is None:
            return record
        start, end = 8 * slot, 8 * slot + 8
        word = pack(layout.find(self.name), self.value)
        return self._across(
            record,
            lambda latch: (latch.registers[start:end], latch.hdma.get(slot)),
            lambda latch: latch._replace(
                registers=latch.registers[:start] + word + latch.registers[end:],
                hdma={other: table for other, table in latch.hdma.items() if other != slot},
            ),
        )

    def write(self, console: Console) -> None:
        console.reg.set(self.name, self.value, timed=False)


@dataclass(frozen=True)
class ColorEdit(Edit):
    palette: int
    slot: int
    color: tuple[int, int, int, int]
    line: int

    def patched(self, record: FrameRecord) -> FrameRecord:
        raw = record.profile.color.encode(self.color)
        word = np.array((pack_pixel(record.profile.color.decode(raw), self.color[3]), raw), COLOR).tobytes()
        start, end = self.slot * len(word), (self.slot + 1) * len(word)
        palette = self.palette

        def change(latch: Latch) -> Latch:
            pages = list(latch.palettes)
            pages[palette] = pages[palette][:start] + word + pages[palette][end:]
            return latch._replace(palettes=tuple(pages))

        return self._across(record, lambda latch: latch.palettes[palette][start:end], change)

    def write(self, console: Console) -> None:
        console.palette_ram.write(self.palette, [self.color], first=self.slot, timed=False)


@dataclass(frozen=True)
class EntryEdit(Edit):
    entry: int
    field: str
    value: float | tuple[float, ...]
    line: int

    @classmethod
    def parse(cls, entry: int, field: str, text: str, line: int) -> EntryEdit:
        kind = ENTRY[field]
        numbers = tuple(map(parse_number, text.replace(",", " ").split()))
        if kind.shape:
            if len(numbers) != kind.shape[0] or max(map(abs, numbers)) > 1e30:
                raise ValueError(f"{field} takes {kind.shape[0]} numbers below 1e30, with spaces between")
            return cls(entry, field, numbers, line)
        least, most = np.iinfo(kind).min, np.iinfo(kind).max
        if len(numbers) != 1 or not isinstance(numbers[0], int) or not least <= numbers[0] <= most:
            raise ValueError(f"{field} takes a whole number {least}..{most}, not {text!r}")
        return cls(entry, field, numbers[0], line)

    def patched(self, record: FrameRecord) -> FrameRecord:
        size = ENTRY.itemsize
        changed: dict[bytes, bytes] = {}

        def change(latch: Latch) -> Latch:
            if latch.oam not in changed:  # Latches that shared a table must still share one.
                data = bytearray(latch.oam) + BLANK_ENTRY * (self.entry + 1 - len(latch.oam) // size)
                np.frombuffer(data, ENTRY)[self.field][self.entry] = self.value
                changed[latch.oam] = bytes(data)
            return latch._replace(oam=changed[latch.oam])

        return self._across(record, lambda latch: latch.oam[self.entry * size :][:size], change)

    def write(self, console: Console) -> None:
        console.oam.write(self.entry, timed=False, **{self.field: self.value})


MemoryName = Literal["vram", "work RAM", "save"]


@dataclass(frozen=True)
class BytesEdit(Edit):
    """Of the three memories only VRAM is in a record, so only an edit there shows at once."""

    memory: MemoryName
    offset: int
    data: bytes
    line: int

    def patched(self, record: FrameRecord) -> FrameRecord:
        if self.memory != "vram":
            return record

        def change(latch: Latch) -> Latch:
            pages = list(latch.vram)
            for offset, byte in enumerate(self.data, self.offset):
                page, within = divmod(offset, len(pages[0]))
                pages[page] = pages[page][:within] + bytes([byte]) + pages[page][within + 1 :]
            return latch._replace(vram=tuple(pages))

        return self._across(record, lambda latch: read_bytes(latch.vram, self.offset, len(self.data)), change)

    def write(self, console: Console) -> None:
        if self.memory == "vram":
            console.vram.write(self.offset, self.data, timed=False)
        else:
            memory = console.sram if self.memory == "save" else console.work_ram
            memory[self.offset : self.offset + len(self.data)] = self.data
