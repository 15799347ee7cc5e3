"""What the NES, SNES and Genesis adapters share: a quick way to the named registers and the memories."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.machine import Machine
from vconsole.hardware.profiles.colors import ColorFormat
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.line_table import LineTable, Tables
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY
from vconsole.hardware.register_map.layout import RegisterLayout
from vconsole.hardware.register_map.video import DISPLAY_BLANK, DISPLAY_ON
from vconsole.hardware.timing.video_state import palette_entry

_VIDEO_FIELDS = (
    *("width", "height", "timing", "color", "vram_bytes", "tile_formats", "map_format", "map_sizes"),
    *("tile_layers", "has_window", "palette_count", "palette_size", "oam_entries", "real_encodings"),
)
"""What a machine's video ports take for granted about a profile."""
_RAW_SHIFT = 32
"""A word of palette RAM has the encoded colour above the pixel that it shows."""


@lru_cache(1024)
def _field_masks(layout: RegisterLayout, name: str, fields: tuple[tuple[str, int], ...]) -> tuple[int, int]:
    """The bits of a register that writing some fields keeps, and those that it sets."""
    kept = -1
    written = 0
    for field_name, bits in fields:
        field = layout.by_name[name].field(field_name)
        kept = field.written(kept, 0)
        written = field.written(written, bits)
    return kept, written


class PictureWriter:
    """Writes take no time, since the port that causes them is charged. One that changes nothing is skipped.

    `real` is the machine whose ports these are. A profile with other video hardware raises ValueError.
    """

    def __init__(self, machine: Machine, real: Profile) -> None:
        profile = machine.profile
        if any(getattr(profile, field) != getattr(real, field) for field in _VIDEO_FIELDS):
            remedy = "turn EXPANDED off, or use" if profile.expanded else "use"
            raise ValueError(
                f"the {real.title}'s video ports speak its own encodings, which the {profile.label} profile "
                f"does not use: {remedy} console.reg, console.vram and console.palette_ram"
            )
        self._machine = machine
        self._state = machine.state
        self._words = machine.state.words
        self._slots = machine.state.layout.slots
        self._color_format = profile.color
        self._palettes = machine.state.palettes
        self._backdrop_source: int | None = None
        self._first_line_slot = machine.state.layout.band_bytes // 8
        self._recorder = machine.recorder
        self.latch = machine.recorder.latch

    def get(self, name: str) -> int:
        """A register's value."""
        return self._words[self._slots[name]]

    def set(self, name: str, value: int) -> None:
        """Write a register. Lines that have begun keep the old value."""
        slot = self._slots[name]
        if self._words[slot] != value:
            if slot < self._first_line_slot:
                self.latch()
            else:
                self._recorder.keep_value(self._recorder.earlier_registers, slot, self._words[slot])
            self._words[slot] = value

    def set_fields(self, name: str, **fields: int) -> None:
        """Write some fields of a register."""
        self.set(name, self.with_fields(name, **fields))

    def with_fields(self, name: str, **fields: int) -> int:
        """A register's value with some fields replaced."""
        kept, written = _field_masks(self._state.layout, name, tuple(fields.items()))
        return self.get(name) & kept | written

    def store(self, name: str, value: int) -> None:
        """Write a register without latching, as a `Translator` must while a latch is being made."""
        self._words[self._slots[name]] = value

    def store_table(self, target: str | int, table: LineTable | None) -> None:
        """Give a register, or a colour by its number, a value on each line, without latching."""
        state = self._state
        if isinstance(target, int):
            state.color_hdma = _with_table(state.color_hdma, target, table)
        elif target not in self._machine.hdma.above:  # A table from `console.hdma` wins.
            state.hdma = _with_table(state.hdma, self._slots[target], table)

    def set_blank(self, blank: bool) -> None:
        """Blank the picture or show it. The display stays on, so transfers take time either way."""
        value = DISPLAY_BLANK.written(DISPLAY_ON.written(self.get("DISPLAY"), 1), blank)
        if value != self.get("DISPLAY"):
            self._machine.registers["DISPLAY"].write(value, False)

    def color(self, number: int) -> int:
        """A colour of palette RAM, in the machine's encoding."""
        return self._palettes.words[number] >> _RAW_SHIFT

    def set_color(self, number: int, raw: int) -> None:
        """Write a colour of palette RAM. Lines that have begun keep the old one."""
        old = self._palettes.words[number]
        if raw != old >> _RAW_SHIFT:
            self._recorder.keep_value(self._recorder.earlier_colors, number, old)
            self._palettes.write_word(number, _color_word(self._color_format, raw))

    def follow_backdrop(self, number: int) -> None:
        """Copy a colour to BACKDROP if it has changed, by a port or otherwise."""
        raw = self.color(number)
        if raw != self._backdrop_source:
            self._backdrop_source = raw
            self.store("BACKDROP", raw)

    def translate_backdrop(self, number: int) -> None:
        """For a `Translator`: give BACKDROP the values that a colour has had on the lines being latched."""
        self.follow_backdrop(number)
        if earlier := self._recorder.earlier_colors.get(number):
            self._recorder.earlier_registers[self._slots["BACKDROP"]] = [
                word >> _RAW_SHIFT for word in earlier
            ]


def _with_table(tables: Tables, place: int, table: LineTable | None) -> Tables:
    """Records hold the mapping itself, so a change makes a new one."""
    if tables.get(place) is table:
        return tables
    others = {other: kept for other, kept in tables.items() if other != place}
    return {**others, place: table} if table else others


def _color_word(color_format: ColorFormat, raw: int) -> int:
    return int.from_bytes(palette_entry(color_format, raw, alpha=255), "little")


def color_words(color_format: ColorFormat, raws: list[int]) -> NDArray[np.int64]:
    """Encoded colours as palette RAM stores them, for `store_table`."""
    return np.array([_color_word(color_format, raw) for raw in raws], np.int64)


def sprite_table(count: int, **fields: NDArray[Any] | int) -> bytes:
    """OAM entries that draw from VRAM, from an array or a single value for each field."""
    table = bytearray(BLANK_ENTRY) * count
    entries = np.frombuffer(table, ENTRY)
    entries["enabled"] = 1
    for name, values in fields.items():
        entries[name] = values
    return bytes(table)
