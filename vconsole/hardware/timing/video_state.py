"""The live state that the picture depends on. The registers and memories write it; the recorder copies it."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import Any, Protocol

from vconsole.hardware.profiles.colors import ColorFormat, pack_pixel
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.record.line_table import Tables
from vconsole.hardware.record.sheet import Sheet
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.timing.paged_memory import PagedMemory

PALETTE_ENTRY = struct.Struct("<II")
"""One colour in palette RAM: the pixel that the PPU shows, then the value in the profile's encoding."""


def palette_entry(color_format: ColorFormat, raw: int, alpha: int) -> bytes:
    """The bytes that palette RAM keeps for an encoded colour."""
    return PALETTE_ENTRY.pack(pack_pixel(color_format.decode(raw), alpha), raw)


class Translator(Protocol):
    """A port adapter that works out part of the state only when it is needed, and so not at every write."""

    def translate_sprites(self) -> None:
        """Bring `oam` up to date."""

    def translate_lines(self, first: int, ahead: bool) -> None:
        """Bring the rest up to date, for the lines from `first` that have begun or, if `ahead`, for all."""


class VideoState:
    """Everything that the PPU reads. Call `Recorder.latch` before changing any of it.

    `registers`, `vram` and `palettes` change in place. The rest must be replaced whole, because frame records
    hold those objects without copying them.
    """

    def __init__(self, profile: Profile) -> None:
        self.layout = layout_of(profile)
        self.registers = bytearray(self.layout.power_on)
        self.words = memoryview(self.registers).cast("q")
        """The same bytes as whole numbers, by slot."""
        self.hdma: Tables = {}
        self.color_hdma: Tables = {}
        page_bytes = profile.vram_page_bytes
        self.vram = PagedMemory(bytes(page_bytes), profile.vram_bytes // page_bytes)
        black = palette_entry(profile.color, profile.color.encode((0, 0, 0)), 255)
        self.palettes = PagedMemory(black * profile.palette_size, profile.palette_count)
        self.oam = b""
        """The OAM entries up to the last one in use."""
        self.sheets: tuple[Sheet | None, ...] = (None,)
        """The atlas store, by source number. Source 0 means VRAM, so it never holds a sheet."""
        self.sheet_names: tuple[str, ...] = ("",)
        self.fx: Mapping[int, Any] = {}
        self.translator: Translator | None = None
        self._registers_snapshot = b""

    def register(self, name: str) -> int:
        """The value of a whole-number picture register."""
        return int(self.layout.read(self.registers, name))

    def snapshot(self, line: int, ahead: bool = False) -> Latch:
        """The state now, as a latch for the lines from `line`. It shares whatever has not changed.

        With `ahead` it also serves for the lines that have not begun.
        """
        if self.translator:
            self.translator.translate_sprites()
            self.translator.translate_lines(line, ahead)
        if self.registers != self._registers_snapshot:
            self._registers_snapshot = bytes(self.registers)
        return Latch(
            line,
            self._registers_snapshot,
            self.hdma,
            self.vram.snapshot(),
            self.palettes.snapshot(),
            self.oam,
            self.sheets,
            self.fx,
            self.color_hdma,
        )
