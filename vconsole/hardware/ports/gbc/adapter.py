"""The real Game Boy Color's addresses, as Pan Docs gives them: an adapter onto the one PPU."""

from __future__ import annotations

import sys
from typing import NamedTuple

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import Bus, BusRegion, PortValue, unmapped
from vconsole.hardware.ports.gbc import addresses as gb
from vconsole.hardware.ports.gbc.lcdc import read_lcdc, write_lcdc
from vconsole.hardware.ports.gbc.objects import GbcObjects
from vconsole.hardware.ports.gbc.vram_dma import GbcVramDma
from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.register_map.addresses import APU_BASE, PALETTE_BASE, SRAM_BASE, VRAM_BASE


class _Alias(NamedTuple):
    """A port that is one of our registers under another name."""

    register: str
    bias: int = 0
    """The port holds the register's value plus this."""
    unused_bits: int = 0


_ALIASES = {
    gb.STAT: _Alias("STAT", unused_bits=0x80),
    gb.SCY: _Alias("BG0_Y"),
    gb.SCX: _Alias("BG0_X"),
    gb.LY: _Alias("LY"),
    gb.LYC: _Alias("LYC"),
    gb.WY: _Alias("WIN_Y"),
    gb.WX: _Alias("WIN_X", bias=7),
}
# The ports that read back what was written, each with its unused bits, which read as 1. BGP, OBP0, OBP1 and
# OPRI change nothing in colour mode. IE masks nothing, because a handler is enabled by adding it. Nothing is
# plugged into the serial port, and no light reaches the infrared one.
_UNUSED_BITS = {
    **dict.fromkeys([gb.SB, gb.DMA, gb.BGP, gb.OBP0, gb.OBP1, *gb.HIGH_RAM, gb.IE], 0),
    gb.SC: 0x7C,
    gb.RP: 0x3E,
    gb.VBK: 0xFE,
    gb.BCPS: 0x40,
    gb.OCPS: 0x40,
    gb.OPRI: 0xFE,
    gb.SVBK: 0xF8,
}
# Each palette data port has an index port, which holds an offset and an auto-increment bit.
_PALETTE_INDEX_PORTS = {gb.BCPD: gb.BCPS, gb.OCPD: gb.OCPS}
_AUTO_INCREMENT = 0x80
_PALETTE_BYTES = 64
# The joypad shows a row of four buttons while that row's select bit is 0.
_JOYPAD_ROWS = {
    0x10: (Button.RIGHT, Button.LEFT, Button.UP, Button.DOWN),
    0x20: (Button.A, Button.B, Button.SELECT, Button.START),
}
_IF_SERIAL = 0x08
_IF_JOYPAD = 0x10
_IF_UNUSED_BITS = 0xE0
_STAT_MODE = 0x03
_SERIAL_START = 0x80
_SERIAL_OWN_CLOCK = 0x01
_POLLED = frozenset({gb.IF, gb.HDMA5, gb.DIV, gb.TIMA, gb.PCM12, gb.PCM34})
"""The ports, other than LY and STAT, that change with time."""
_WORK_RAM_BANK_BYTES = 0x1000


class GbcPorts:
    """Decodes Game Boy addresses. It keeps only what our machine has no place for, such as banks."""

    def __init__(self, machine: Machine, bus: Bus) -> None:
        self._machine = machine
        self._bus = bus
        self._stored = dict.fromkeys([*_UNUSED_BITS, gb.JOYP], 0)
        """The last byte written to each port that is kept here."""
        self.work_ram = bytearray(8 * _WORK_RAM_BANK_BYTES)
        self._expects_colors = True
        """Whether a write to BGP would be the program's first sign of using palettes."""
        self._objects = GbcObjects(machine.state, machine.arbiter, machine.recorder)
        self._vram_dma = GbcVramDma(machine.vram, machine.interrupts, self._read_block, self._vram_bank_start)

    def regions(self) -> list[BusRegion]:
        """The low 64 KiB of the bus."""
        text = "the real Game Boy Color's addresses"
        return [BusRegion("gbc ports", 0, 1 << 16, text, self.read, self.write)]

    def port_values(self) -> list[PortValue]:
        """Every port but the two for palette data, and the sound's."""
        return [
            PortValue(name, f"${address:04X}", self.read(address, timed=False))
            for address, name in gb.PORT_NAMES.items()
            if address not in _PALETTE_INDEX_PORTS
        ]

    def read(self, address: int, timed: bool) -> int:
        """The byte at a Game Boy address."""
        arbiter = self._machine.arbiter
        if alias := _ALIASES.get(address):
            value = int(self._machine.registers[alias.register].read(timed))
            if address == gb.STAT and not self._machine.beam.display_on:
                value &= ~_STAT_MODE
            return (value + alias.bias) & 0xFF | alias.unused_bits
        if (native := self._native_address(address)) is not None:
            return self._bus.read(native, timed)
        if timed and address in gb.OAM:
            arbiter.wait_for("oam")
        value = self._read_own(address)
        if timed and address in _POLLED:
            arbiter.charge_poll()
        elif timed:
            arbiter.charge()
        return value

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at a Game Boy address."""
        if (alias := _ALIASES.get(address)) and address != gb.LY:
            self._machine.registers[alias.register].write(value - alias.bias, timed)
        elif (native := self._native_address(address)) is not None:
            if address in _PALETTE_INDEX_PORTS:
                self._expects_colors = False
                self._advance_palette_index(_PALETTE_INDEX_PORTS[address])
            self._bus.write(native, value, timed)
        elif address in gb.OAM:
            self._objects.write(address - gb.OAM.start, value, timed)
        elif address == gb.LCDC:
            self._require_real_encodings(address)
            write_lcdc(self._machine.reg, self._objects, value, timed)
        elif address == gb.DMA:
            self._stored[gb.DMA] = value
            self._objects.dma(self._read_block(value << 8, len(gb.OAM)), timed)
        elif address == gb.HDMA5:
            self._require_real_encodings(address)
            self._vram_dma.start(value, timed)
        else:
            self._write_own(address, value)
            if timed:
                self._machine.arbiter.charge()

    def _native_address(self, address: int) -> int | None:
        """The native address of the byte that a port leads to, if it leads to one of our memories."""
        if address in _PALETTE_INDEX_PORTS:
            self._require_real_encodings(address)
            first = _PALETTE_BYTES if address == gb.OCPD else 0
            return PALETTE_BASE + first + self._stored[_PALETTE_INDEX_PORTS[address]] % _PALETTE_BYTES
        if address in gb.VRAM:
            self._require_real_encodings(address)
            return VRAM_BASE + self._vram_bank_start() + address - gb.VRAM.start
        if address in gb.CARTRIDGE_RAM:
            return SRAM_BASE + address - gb.CARTRIDGE_RAM.start
        if address in gb.SOUND:
            return APU_BASE + address - gb.SOUND.start
        return None

    def _read_own(self, address: int) -> int:
        """Read a port that the adapter answers itself. The caller charges for it."""
        machine = self._machine
        if address in gb.WORK_RAM:
            return self.work_ram[self._work_ram_offset(address)]
        if address in gb.OAM:
            return self._objects.read(address - gb.OAM.start)
        if address in _UNUSED_BITS:
            return self._stored[address] | _UNUSED_BITS[address]
        if address == gb.JOYP:
            return self._read_joypad()
        if address == gb.IF:
            self._update_interrupt_flags()
            return machine.interrupts.flags | _IF_UNUSED_BITS
        if address in gb.TIMER:
            return machine.timer.read(address - gb.DIV)
        if address in (gb.PCM12, gb.PCM34):
            low, high = machine.apu.levels(machine.beam.cycle)[2 * (address - gb.PCM12) :][:2]
            return high << 4 | low
        if address in gb.UNUSABLE:
            return (address >> 4 & 15) * 0x11  # The last revision of the machine repeats this nibble.
        if address == gb.LCDC:
            return read_lcdc(machine.reg, self._objects)
        if address == gb.KEY1:
            return machine.arbiter.speed << 7 | 0x7E
        if address == gb.HDMA5:
            return self._vram_dma.status()
        if gb.HDMA1 <= address < gb.HDMA5:
            return 0xFF  # These are write-only.
        raise unmapped(machine.profile, address)

    def _write_own(self, address: int, value: int) -> None:
        """Write a port that the adapter answers itself. The caller charges for it."""
        machine = self._machine
        if address in gb.WORK_RAM:
            self.work_ram[self._work_ram_offset(address)] = value
        elif address == gb.IF:
            self._update_interrupt_flags()
            machine.interrupts.flags = value & ~_IF_UNUSED_BITS
        elif address == gb.JOYP:
            self._update_interrupt_flags()
            self._stored[gb.JOYP] = value
        elif address == gb.SC and value & _SERIAL_START and value & _SERIAL_OWN_CLOCK:
            # With no cable, a transfer receives ones. It ends at once, so that a program never waits for it.
            self._stored[gb.SB] = 0xFF
            self._stored[gb.SC] = value & ~_SERIAL_START
            machine.interrupts.flags |= _IF_SERIAL
        elif address in self._stored:
            self._stored[address] = value
            if address == gb.BGP and self._expects_colors:
                self._expects_colors = False
                machine.frame_checks.append(self._explain_black_screen)
        elif address in gb.TIMER:
            machine.timer.write(address - gb.DIV, value)
        elif address == gb.KEY1:
            # The real machine switches speed at the next STOP instruction. There is none, so it does so now.
            machine.reg.set("SPEED", machine.arbiter.speed ^ (value & 1), timed=False)
        elif gb.HDMA1 <= address < gb.HDMA5:
            self._vram_dma.write_address(address - gb.HDMA1, value)
        elif address not in (gb.LY, gb.PCM12, gb.PCM34) and address not in gb.UNUSABLE:  # These ignore it.
            raise unmapped(machine.profile, address)

    def _read_joypad(self) -> int:
        """JOYP. A button that is held reads as 0."""
        return 0xC0 | self._stored[gb.JOYP] & 0x30 | self._joypad_lines(self._machine.pads[0].held) ^ 0x0F

    def _joypad_lines(self, buttons: Button) -> int:
        """A bit for each of JOYP's four lines that one of `buttons` pulls low, in the selected rows."""
        lines = 0
        for select_bit, row in _JOYPAD_ROWS.items():
            if not self._stored[gb.JOYP] & select_bit:
                lines |= sum(1 << bit for bit, button in enumerate(row) if button in buttons)
        return lines

    def _update_interrupt_flags(self) -> None:
        """The timer and the joypad raise their flags only when someone looks."""
        machine = self._machine
        machine.timer.catch_up()
        if self._joypad_lines(machine.pads[0].take_presses()):
            machine.interrupts.flags |= _IF_JOYPAD

    def _explain_black_screen(self) -> bool:
        """Warn a program for the first Game Boy, once it has shown a frame. Returns whether it has."""
        machine = self._machine
        if not machine.beam.display_on:
            return False
        palettes = range(machine.profile.tile_palettes)
        if not any(any(color[:3]) for palette in palettes for color in machine.palette_ram[palette]):
            print(
                "vconsole: the screen is black because BGP does nothing on a Game Boy Color, and no colour "
                "palette is set. Write colours to BCPS and BCPD (0xFF68 and 0xFF69), or console.palette_ram.",
                file=sys.stderr,
            )
        return True

    def _advance_palette_index(self, index_port: int) -> None:
        index = self._stored[index_port]
        if index & _AUTO_INCREMENT:
            self._stored[index_port] = _AUTO_INCREMENT | (index + 1) % _PALETTE_BYTES

    def _vram_bank_start(self) -> int:
        return (self._stored[gb.VBK] & 1) * len(gb.VRAM)

    def _work_ram_offset(self, address: int) -> int:
        """Work RAM's lower half is always bank 0. SVBK picks the upper half's bank, where 0 means 1."""
        is_upper_half = address & _WORK_RAM_BANK_BYTES
        bank = max(self._stored[gb.SVBK] & 7, 1) if is_upper_half else 0
        return bank * _WORK_RAM_BANK_BYTES + address % _WORK_RAM_BANK_BYTES

    def _read_block(self, start: int, length: int) -> bytes:
        """The source bytes of a DMA transfer. The transfer's own cost covers reading them."""
        return bytes(self.read((start + index) & 0xFFFF, False) for index in range(length))

    def _require_real_encodings(self, address: int) -> None:
        if not self._machine.profile.real_encodings:
            raise ValueError(
                f"the port {address:#06x} speaks the Game Boy's encodings, which an expanded console "
                "does not use: turn EXPANDED off, or use console.reg, console.vram and console.palette_ram"
            )
