"""Questions about a record that several panels ask: addresses, names and sprites' art."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware import FrameRecord, Profile
from vconsole.hardware.ppu.passes import MapSource
from vconsole.hardware.profiles.map_formats import CELL_FLIP_X, CELL_FLIP_Y, CELL_PRIORITY, CELL_TRANSPOSE
from vconsole.hardware.record.pages import Pages
from vconsole.hardware.record.sprite_art import tile_steps

_CELL_FLAGS = {
    "flip_x": CELL_FLIP_X,
    "flip_y": CELL_FLIP_Y,
    "transpose": CELL_TRANSPOSE,
    "priority": CELL_PRIORITY,
}


def hex_color(color: tuple[int, ...]) -> str:
    return "#" + bytes(color[:3]).hex()


def rgba_of(pixel: Any) -> tuple[int, int, int, int]:
    red, green, blue, alpha = int(pixel).to_bytes(4, "little")
    return red, green, blue, alpha


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span_text(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def runs_text(lines: NDArray[np.intp], most: int = 3) -> str:
    """Ascending numbers as "3-10, 14"."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    text = ", ".join(span_text(run[0], run[-1]) for run in runs[:most])
    return text + (f" and {len(runs) - most} more" if len(runs) > most else "")


def read_bytes(pages: Pages, start: int, length: int) -> bytes:
    size = len(pages[0])
    return b"".join(pages[start // size : -(-(start + length) // size)])[start % size :][:length]


def cell_flags(word: int) -> tuple[str, ...]:
    return tuple(name for name, bit in _CELL_FLAGS.items() if word & bit)


def cell_addresses(profile: Profile, source: MapSource, column: int, row: int) -> tuple[int, ...]:
    """Where in VRAM each byte of a map cell lies."""
    offsets = (source.map_format or profile.map_format).cell_offsets(*source.shape[::-1], column, row)
    return tuple((source.base + offset) % profile.vram_bytes for offset in offsets)


def sprite_key(record: FrameRecord, entry: int) -> str | None:
    keys = record.symbols.sprite_keys
    return keys[entry] if entry < len(keys) else None


def layer_key(record: FrameRecord, pass_name: str, line: int) -> str | None:
    return record.symbols.layer_keys.get(int(record.register(f"{pass_name}_TAG", line)))


def sheet_name(record: FrameRecord, source: int) -> str:
    return record.sheet_names[source] if source < len(record.sheet_names) else ""


def palette_name(profile: Profile, palette: int) -> str:
    """A slot of palette RAM, with the number that cells and OAM entries know it by."""
    if profile.shared_palettes:
        return f"palette {palette}"
    if palette < profile.first_sprite_palette:
        return f"tile palette {palette}"
    return f"sprite palette {palette - profile.first_sprite_palette}"


def sprite_palette(profile: Profile, entry: np.void) -> int:
    """An entry's slot in palette RAM."""
    return profile.first_sprite_palette + int(entry["palette"]) % profile.sprite_palettes


def sprite_tile(profile: Profile, entry: np.void, x: int, y: int) -> int:
    """The VRAM tile that holds a pixel of an entry's art."""
    across, down = tile_steps(entry, profile.sprite_tile_order)
    return int(entry["tile"]) + x // 8 * across + y // 8 * down


def program_name(program: object) -> str:
    """What an FX slot holds, in a few words."""
    if type(program).__repr__ is object.__repr__:
        return type(program).__name__
    names = repr(program).strip("<>").removeprefix("effects ").split(", ")
    runs = [(name, len(list(repeats))) for name, repeats in groupby(names)]
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in runs)
