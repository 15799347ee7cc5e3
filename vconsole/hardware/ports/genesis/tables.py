"""The two tables that the VDP reads from VRAM: the sprites, and the horizontal scroll."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.genesis.registers import HSCROLL, MODE3, PLANES, SPRITE, VdpRegisters
from vconsole.hardware.ports.picture_writer import PictureWriter, sprite_table
from vconsole.hardware.record.line_table import LineTable

_SPRITE_BYTES = 8
_LINK_BYTE = 3
_LINKS = 128
_POSITION_BIAS = 128
_SCROLL_BYTES = 4
"""A word for plane A, and one for plane B."""
_SCROLL_LINE_MASKS = (0, 7, ~7, ~0)
"""By MODE3's low two bits, the bits of the line that pick its entry."""


class VramTables:
    """The VDP's `Translator`. A table is translated again only if its bytes or its registers have changed."""

    def __init__(self, machine: Machine, picture: PictureWriter, registers: VdpRegisters) -> None:
        self._state = machine.state
        self._vram = machine.state.vram.array.data
        self._lines = np.arange(machine.profile.height)
        self._most_sprites = machine.profile.oam_entries
        self._picture = picture
        self._registers = registers
        self._sprite_source: object = None
        self._scroll_source: object = None

    def translate_sprites(self) -> None:
        """Follow the links from entry 0, and make an OAM entry of each sprite on the way."""
        registers = self._registers
        start = (registers.values[SPRITE] & (0x7E if registers.is_wide else 0x7F)) << 9
        # At 256 pixels the table can start so late that its last entries lie beyond VRAM.
        table = (
            self._vram[start : start + _LINKS * _SPRITE_BYTES].tobytes().ljust(_LINKS * _SPRITE_BYTES, b"\0")
        )
        if (table, registers.border) == self._sprite_source:
            return
        self._sprite_source = (table, registers.border)
        links = table[_LINK_BYTE::_SPRITE_BYTES]
        order = [0]
        while (link := links[order[-1]] % _LINKS) and len(order) < self._most_sprites:
            order.append(link)
        y, size, cell, x = np.frombuffer(table, ">u2").reshape(-1, 4)[order].astype(np.int32).T
        oam = sprite_table(
            len(order),
            x=(x & 511) - _POSITION_BIAS + registers.border,
            y=(y & 511) - _POSITION_BIAS,
            width=(size >> 10 & 3) * 8 + 8,
            height=(size >> 8 & 3) * 8 + 8,
            tile=cell & 0x7FF,
            flip_x=cell >> 11 & 1,
            flip_y=cell >> 12 & 1,
            palette=cell >> 13 & 3,
            priority=cell >> 15,
        )
        if oam != self._state.oam:
            self._state.oam = oam

    def translate_lines(self, first: int, ahead: bool) -> None:
        """Work out the backdrop, and each plane's horizontal scroll."""
        registers = self._registers
        self._picture.translate_backdrop(registers.backdrop)
        start = (registers.values[HSCROLL] & 63) << 10
        line_mask = _SCROLL_LINE_MASKS[registers.values[MODE3] & 3]
        table = self._vram[start : start + _SCROLL_BYTES * (len(self._lines) if line_mask else 1)].tobytes()
        if (table, line_mask, registers.border) == self._scroll_source:
            return
        self._scroll_source = (table, line_mask, registers.border)
        words = np.frombuffer(table, ">u2").reshape(-1, 2)[self._lines & line_mask].astype(np.int64)
        # The VDP's scroll moves the plane right, and ours moves the view right.
        for plane, scroll in zip(PLANES, (-words.T - registers.border) % 1024, strict=True):
            self._picture.store(f"{plane}_X", int(scroll[0]))
            self._picture.store_table(f"{plane}_X", LineTable(0, scroll) if np.ptp(scroll) else None)
