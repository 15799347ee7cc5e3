"""The VDP's 24 registers and its VSRAM, and the named registers that they stand for."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.picture_writer import PictureWriter

NAMES = (
    *("MODE1", "MODE2", "PLANEA", "WINDOW", "PLANEB", "SPRITE", "SPRITE_BANK", "BGCOL"),
    *("SMS_HSCROLL", "SMS_VSCROLL", "HRATE", "MODE3", "MODE4", "HSCROLL", "PLANE_BANK", "INCR"),
    *("SIZE", "WINX", "WINY", "DMALEN_L", "DMALEN_H", "DMASRC_L", "DMASRC_M", "DMASRC_H"),
)
MODE1, MODE2, PLANEA, WINDOW, PLANEB, SPRITE = range(6)
BGCOL = 7
HRATE, MODE3, MODE4, HSCROLL = range(10, 14)
INCR, SIZE, WINX, WINY, DMALEN_L, DMALEN_H, DMASRC_L, DMASRC_M, DMASRC_H = range(15, 24)

_LINE_INTERRUPT = 0x10  # In MODE1.
_TALL = 0x08  # In MODE2.
_DISPLAY = 0x40  # In MODE2.
_COLUMN_SCROLL = 0x04  # In MODE3.
_WIDE = 0x01  # In MODE4.
_DOUBLE_INTERLACE = 0x06  # In MODE4.
_SHADOW = 0x08  # In MODE4.
_FAR_SIDE = 0x80  # In WINX and WINY.

VSRAM_WORDS = 40
PLANES = ("BG0", "BG1")
"""Plane A and plane B."""
_NARROW_BORDER = 32
_MAP_SIDES = (32, 64, 32, 128)
_MOST_MAP_CELLS = 4096
# From the back: B, A, sprites, and then the same three with priority.
_DEPTHS = {"BG1": 0, "BG0": 1, "WIN": 1}
_SPRITE_DEPTH = 2
_PRIORITY_DEPTH = 3


class VdpRegisters:
    """Making one sets every named register as the VDP has it at power-on."""

    def __init__(self, machine: Machine, picture: PictureWriter) -> None:
        self._picture = picture
        self._beam = machine.beam
        self._map_sizes = machine.profile.map_sizes
        self.values = bytearray(len(NAMES))
        self.values[MODE2] = _DISPLAY * machine.beam.display_on
        self.vsram = [0] * VSRAM_WORDS
        self._interrupt_frame = -1
        self._interrupt_line = 0
        machine.interrupts.hblank_filter = self._interrupts_after
        for layer, depth in _DEPTHS.items():
            picture.set(f"{layer}_DEPTH", depth)
            picture.set(f"{layer}_HIGH_DEPTH", depth + _PRIORITY_DEPTH)
        picture.set_fields("PLANE0_CONTROL", enabled=1, levels=1)
        picture.set_fields(
            "PLANE0_DEPTHS", priority_0=_SPRITE_DEPTH, priority_1=_SPRITE_DEPTH + _PRIORITY_DEPTH
        )
        picture.set_fields("QUIRKS", wrap_tiles=1, sprite_masks=1)
        picture.set_blank(not machine.beam.display_on)
        self._show_planes()
        self._show_window()

    @property
    def is_wide(self) -> bool:
        """Whether the picture is 320 pixels wide, and not 256."""
        return bool(self.values[MODE4] & _WIDE)

    @property
    def border(self) -> int:
        """The column of the screen at which the picture starts."""
        return 0 if self.is_wide else _NARROW_BORDER

    @property
    def backdrop(self) -> int:
        """The number of the colour that lies behind everything."""
        return self.values[BGCOL] & 63

    def write(self, number: int, value: int) -> None:
        """Set a register. Those from 24 up do not exist, and ignore it."""
        if number >= len(NAMES) or self.values[number] == value:
            return
        if number == MODE2 and value & _TALL:
            raise ValueError("240 lines (bit 3 of VDP register 1) need a PAL machine, and this one is NTSC")
        if number == MODE4 and value & _DOUBLE_INTERLACE == _DOUBLE_INTERLACE:
            raise ValueError("interlace at double height is not supported: clear bit 2 of VDP register 12")
        if number in (SPRITE, BGCOL, MODE3, MODE4, HSCROLL):  # The tables in VRAM are read by these.
            self._picture.latch()
        self.values[number] = value
        if number == MODE2:
            self._picture.set_blank(not value & _DISPLAY)
        if number == BGCOL:
            self._picture.follow_backdrop(self.backdrop)
        if number in (PLANEA, PLANEB, MODE3, MODE4, SIZE):
            self._show_planes()
        if number in (WINDOW, MODE4, WINX, WINY):
            self._show_window()

    def write_vsram(self, index: int, value: int) -> None:
        """Set one vertical scroll. The two planes' words alternate."""
        if index < VSRAM_WORDS:
            self.vsram[index] = value & 0x7FF
            self._show_vertical_scroll(index)

    def _show_vertical_scroll(self, index: int) -> None:
        column, plane = divmod(index, 2)
        if self.values[MODE3] & _COLUMN_SCROLL:
            self._picture.set(f"{PLANES[plane]}_COLUMN{column}", self.vsram[index])
        elif column == 0:
            self._picture.set(f"{PLANES[plane]}_Y", self.vsram[index])

    def _show_planes(self) -> None:
        picture = self._picture
        values = self.values
        columns = _MAP_SIDES[values[SIZE] & 3]
        rows = min(_MAP_SIDES[values[SIZE] >> 4 & 3], _MOST_MAP_CELLS // columns)
        by_column = bool(values[MODE3] & _COLUMN_SCROLL)
        picture.set("BG0_MAP", (values[PLANEA] & 0x38) << 10)
        picture.set("BG1_MAP", (values[PLANEB] & 7) << 13)
        for plane in PLANES:
            size = self._map_sizes.index((columns, rows))
            picture.set_fields(f"{plane}_CONTROL", enabled=1, size=size, column_scroll=by_column)
            if by_column:
                picture.set(f"{plane}_Y", 0)
        for index in range(VSRAM_WORDS):
            self._show_vertical_scroll(index)
        picture.set("BORDER", self.border)
        picture.set_fields("SHADOW", enabled=bool(values[MODE4] & _SHADOW), palette=3)

    def _show_window(self) -> None:
        picture = self._picture
        across = self.values[WINX]
        down = self.values[WINY]
        covers_anything = bool((across | down) & (_FAR_SIDE | 31))
        size = self._map_sizes.index((64 if self.is_wide else 32, 32))
        picture.set_fields("WIN_CONTROL", enabled=covers_anything, size=size, replaces=1)
        picture.set("WIN_MAP", (self.values[WINDOW] & (0x3C if self.is_wide else 0x3E)) << 10)
        picture.set_fields(
            "WIN_SPLIT", enabled=1, right=bool(across & _FAR_SIDE), below=bool(down & _FAR_SIDE)
        )
        picture.set("WIN_X", (across & 31) * 16 + self.border)
        picture.set("WIN_Y", (down & 31) * 8)

    def _interrupts_after(self, line: int) -> bool:
        """With the line interrupt on, HBlank handlers run once in HRATE + 1 lines, not after each."""
        if not self.values[MODE1] & _LINE_INTERRUPT:
            return True
        rate = self.values[HRATE]
        if self._interrupt_frame != self._beam.frame:
            self._interrupt_frame = self._beam.frame
            self._interrupt_line = rate
        while self._interrupt_line < line:
            self._interrupt_line += rate + 1
        if self._interrupt_line > line:
            return False
        # The counter reloads before the handler runs, so a new rate applies only after the next interrupt.
        self._interrupt_line += rate + 1
        return True
