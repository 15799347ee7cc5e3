"""The NES PPU's ports, $2000 to $2007, and its OAM."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.nes import addresses as nes
from vconsole.hardware.ports.nes.scroll import NesScroll
from vconsole.hardware.ports.picture_writer import PictureWriter, sprite_table
from vconsole.hardware.profiles.machines import NES
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.registers.mirroring import NAME_TABLE_BYTES, WIRINGS
from vconsole.hardware.timing.arbiter import Memory

# The bits of PPUCTRL.
_STEP_DOWN = 0x04
_HIGH_SPRITE_PATTERNS = 0x08
_HIGH_BACKGROUND_PATTERNS = 0x10
_TALL_SPRITES = 0x20
_SPRITE_BITS = _HIGH_SPRITE_PATTERNS | _TALL_SPRITES
# The bits of PPUMASK.
_GREYSCALE = 0x01
_SHOW_BACKGROUND = 0x08
_SHOW_SPRITES = 0x10

# The PPU's own address space.
_NAME_TABLES = 0x2000
_PALETTES = 0x3F00
_ADDRESS_BITS = 0x3FFF

_OAM_BYTES = 256
_ATTRIBUTE_BITS = 0xE3
"""The bits of a sprite's third byte that exist."""


class NesPpu:
    """Making one hands the picture to the ports. A display that was off is now on, but blank."""

    def __init__(self, machine: Machine) -> None:
        self._picture = PictureWriter(machine, NES)
        self._machine = machine
        self._arbiter = machine.arbiter
        self._written = dict.fromkeys(nes.PORT_NAMES, 0)
        self._oam = bytearray(b"\xff" * _OAM_BYTES)
        self._oam_address = 0
        self._oam_is_used = False
        self._oam_is_stale = False
        self._read_buffer = 0
        self._picture.latch()
        if not machine.beam.display_on:
            self._picture.set_blank(True)
        self.scroll = NesScroll(machine, self._picture)
        machine.state.translator = self

    def port_values(self) -> list[PortValue]:
        """The last byte written to each port, and the address registers."""
        values = {**self._written, nes.OAMADDR: self._oam_address}
        ports = [nes.PPUCTRL, nes.PPUMASK, nes.OAMADDR, nes.PPUSCROLL, nes.PPUADDR, nes.PPUDATA]
        named = [PortValue(nes.PORT_NAMES[port], f"${port:04X}", values[port]) for port in ports]
        return named + self.scroll.port_values()

    def read(self, port: int, timed: bool) -> int:
        """Read any port but PPUSTATUS. One that is write-only gives 0."""
        value = 0
        if port == nes.PPUDATA:
            value = self._read_data(timed)
        elif port == nes.OAMDATA:
            value = self._oam[self._oam_address]
            if self._oam_address % 4 == 2:
                value &= _ATTRIBUTE_BITS
        if timed:
            self._arbiter.charge()
        return value

    def write(self, port: int, value: int, timed: bool) -> None:
        """Write a port."""
        if port == nes.PPUDATA:
            self._write_data(value, timed)
        elif port == nes.OAMDATA:
            entry_offset = self._oam_address // 4 * ENTRY.itemsize
            self._arbiter.copy("oam", entry_offset, 1, 1, lambda *_: self._store_oam(value), timed)
        else:
            self._write_register(port, value)
        self._written[port] = value
        if timed and port not in (nes.PPUDATA, nes.OAMDATA):
            self._arbiter.charge_register_write(nes.PORT_NAMES[port], value)

    def oam_dma(self, page: bytes, timed: bool) -> None:
        """Replace all of OAM, starting at OAMADDR."""

        def store() -> None:
            wrap = _OAM_BYTES - self._oam_address
            self._oam[:] = page[wrap:] + page[:wrap]
            self._oam_is_used = self._oam_is_stale = True

        self._arbiter.oam_dma(store, timed)

    def translate_sprites(self) -> None:
        """Turn the 64 sprites of four bytes into OAM entries."""
        if not self._oam_is_stale:
            return
        self._oam_is_stale = False
        y, tile, attributes, x = np.frombuffer(self._oam, np.uint8).astype(np.int32).reshape(-1, 4).T
        control = self._written[nes.PPUCTRL]
        if control & _TALL_SPRITES:
            tile = (tile & 1) << 8 | tile & 0xFE
        elif control & _HIGH_SPRITE_PATTERNS:
            tile = tile + 256
        self._machine.state.oam = sprite_table(
            len(y),
            x=x,
            y=y + 1,
            height=16 if control & _TALL_SPRITES else 8,
            tile=tile,
            palette=attributes & 3,
            priority=attributes >> 5 & 1,
            flip_x=attributes >> 6 & 1,
            flip_y=attributes >> 7,
        )

    def translate_lines(self, first: int, ahead: bool) -> None:
        """Work out the backdrop, and each line's scroll."""
        self._picture.translate_backdrop(0)
        self.scroll.translate_lines(first, ahead)

    def _write_register(self, port: int, value: int) -> None:
        if port == nes.PPUSCROLL:
            self.scroll.write_scroll(value)
        elif port == nes.PPUADDR:
            self.scroll.write_address(value)
        elif port == nes.PPUCTRL:
            self._write_control(value)
        elif port == nes.PPUMASK:
            self._write_mask(value)
        elif port == nes.OAMADDR:
            self._oam_address = value

    def _write_control(self, value: int) -> None:
        self.scroll.choose_name_table(value & 3)
        self._picture.set("BG0_TILES", 0x1000 if value & _HIGH_BACKGROUND_PATTERNS else 0)
        if (value ^ self._written[nes.PPUCTRL]) & _SPRITE_BITS and self._oam_is_used:
            self._picture.latch()
            self._oam_is_stale = True

    def _write_mask(self, value: int) -> None:
        picture = self._picture
        self.scroll.catch_up()
        picture.set_fields("BG0_CONTROL", enabled=bool(value & _SHOW_BACKGROUND))
        picture.set_fields("PLANE0_CONTROL", enabled=bool(value & _SHOW_SPRITES))
        picture.set("LEFT_MASK", ~value >> 1 & 3)
        picture.set("TINT", value & _GREYSCALE | value >> 5 << 1)
        picture.set_blank(not value & (_SHOW_BACKGROUND | _SHOW_SPRITES))

    def _store_oam(self, value: int) -> None:
        self._oam[self._oam_address] = value
        self._oam_address = (self._oam_address + 1) % _OAM_BYTES
        self._oam_is_used = self._oam_is_stale = True

    def _take_data_address(self, timed: bool) -> int:
        """Wait until PPUDATA's memory is open, and step the address. Drawing meanwhile does not move it."""
        self.scroll.catch_up()
        address = self.scroll.v
        if timed:
            memory: Memory = "palette" if address & _ADDRESS_BITS >= _PALETTES else "vram"
            self._arbiter.wait_for(memory)
            self.scroll.catch_up()
        self.scroll.v = address + (32 if self._written[nes.PPUCTRL] & _STEP_DOWN else 1) & 0x7FFF
        return address & _ADDRESS_BITS

    def _write_data(self, value: int, timed: bool) -> None:
        address = self._take_data_address(timed)
        if address < _PALETTES:
            self._machine.vram.write_byte(self._vram_offset(address), value, timed)
            return
        number = _color_number(address)

        def store(start: int, stop: int) -> None:
            self._picture.set_color(number, value & 0x3F)
            self._picture.follow_backdrop(0)

        self._arbiter.copy("palette", number, 1, 1, store, timed, latch=False)

    def _read_data(self, timed: bool) -> int:
        """VRAM comes one read late, through a buffer. A colour comes at once."""
        address = self._take_data_address(timed)
        value = self._read_buffer
        self._read_buffer = self._machine.vram[self._vram_offset(address)]
        if address < _PALETTES:
            return value
        grey = self._written[nes.PPUMASK] & _GREYSCALE
        return self._picture.color(_color_number(address)) & (0x30 if grey else 0x3F)

    def _vram_offset(self, address: int) -> int:
        if address < _NAME_TABLES:
            return address
        table, offset = divmod(address, NAME_TABLE_BYTES)
        wiring = WIRINGS[int(self._machine.registers["MIRRORING"].read(False))]
        return _NAME_TABLES + wiring.pages[table % 4] * NAME_TABLE_BYTES + offset


def _color_number(address: int) -> int:
    """Colour 0 of each sprite palette is the same byte as that of the tile palette below it."""
    return address % 16 if address % 4 == 0 else address % 32
