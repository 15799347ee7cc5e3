"""The real Game Boy Color's addresses, as Pan Docs gives them: an adapter onto the one PPU."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.gbc.objects import OBJECT_BYTES, GbcObjects
from vconsole.hardware.ports.gbc.vram_dma import GbcVramDma
from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.register_map.addresses import APU_BASE, PALETTE_BASE, SRAM_BASE, VRAM_BASE

if TYPE_CHECKING:
    from vconsole.hardware.ports.bus import Bus

JOYP, IF, LCDC, STAT, SCY, SCX, LY, LYC, DMA = 0xFF00, 0xFF0F, *range(0xFF40, 0xFF47)
WY, WX, KEY1, VBK, HDMA1, HDMA5 = 0xFF4A, 0xFF4B, 0xFF4D, 0xFF4F, 0xFF51, 0xFF55
BCPS, BCPD, OCPS, OCPD, SVBK = *range(0xFF68, 0xFF6C), 0xFF70

# Ports that are one of our registers, with what the port adds to its value.
_REGISTERS = {
    STAT: ("STAT", 0),
    SCY: ("BG0_Y", 0),
    SCX: ("BG0_X", 0),
    LY: ("LY", 0),
    LYC: ("LYC", 0),
    WY: ("WIN_Y", 0),
    WX: ("WIN_X", 7),
}
# Ports that read back what was written, with the bits that always read 1. BGP, OBP0, OBP1 and OPRI change
# nothing in colour mode, and IE gates nothing because handlers are Python's.
_STORED = {
    DMA: 0,
    0xFF47: 0,
    0xFF48: 0,
    0xFF49: 0,
    VBK: 0xFE,
    BCPS: 0x40,
    OCPS: 0x40,
    0xFF6C: 0xFE,
    SVBK: 0xF8,
}
_STORED |= dict.fromkeys(range(0xFF80, 0x10000), 0)
_DPAD = (Button.RIGHT, Button.LEFT, Button.UP, Button.DOWN)
_KEYS = (Button.A, Button.B, Button.SELECT, Button.START)
_MAPS = (0x1800, 0x1C00)


class GbcPorts:
    """Holds only what our machine has no place for: banks, indices and work RAM."""

    def __init__(self, machine: Machine, bus: Bus) -> None:
        self._machine, self._bus = machine, bus
        self._stored = dict.fromkeys((*_STORED, JOYP), 0)
        self._work_ram = bytearray(0x8000)
        self._flags = (0, 0, 0)
        self._objects = GbcObjects(machine)
        self._vram_dma = GbcVramDma(machine, self._source_bytes, lambda: self._stored[VBK] & 1)

    def read(self, address: int, timed: bool) -> int:
        """The byte at a Game Boy address."""
        if (elsewhere := self._forwarded(address)) is not None:
            return self._bus.read(elsewhere, timed)
        if address in _REGISTERS:
            name, shift = _REGISTERS[address]
            return int(self._machine.reg.get(name, timed=timed)) + shift & 255 | (address == STAT) << 7
        if timed and self._is_object(address):
            self._machine.arbiter.wait_for("oam")
        value = self._value(address)
        if timed and address in (IF, HDMA5):  # Polled, so they take time even when transfers are free.
            self._machine.beam.spend(self._machine.arbiter.bus_cycles)
        elif timed:
            self._machine.arbiter.charge()
        return value

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at a Game Boy address."""
        if (elsewhere := self._forwarded(address)) is not None:
            if address in (BCPD, OCPD) and (index := self._stored[address - 1]) & 0x80:
                self._stored[address - 1] = 0x80 | index + 1 & 0x3F
            self._bus.write(elsewhere, value, timed)
        elif address in _REGISTERS and address != LY:
            name, shift = _REGISTERS[address]
            self._machine.reg.set(name, value - shift, timed=timed)
        elif self._is_object(address):
            self._objects.write(address - 0xFE00, value, timed)
        elif address == LCDC:
            self._set_lcdc(value, timed)
        elif address == DMA:
            self._stored[DMA] = value
            self._objects.dma(self._source_bytes(value << 8, OBJECT_BYTES), timed)
        elif address == HDMA5:
            self._need_stock(address)
            self._vram_dma.start(value, timed)
        else:
            self._store(address, value)
            if timed:
                self._machine.arbiter.charge()

    def _forwarded(self, address: int) -> int | None:
        """Our own address for a port that is a window onto one of our memories."""
        if 0x8000 <= address < 0xA000:
            self._need_stock(address)
            return VRAM_BASE + (self._stored[VBK] & 1) * 0x2000 + address - 0x8000
        if address in (BCPD, OCPD):
            self._need_stock(address)
            return PALETTE_BASE + (address == OCPD) * 64 + (self._stored[address - 1] & 0x3F)
        if 0xA000 <= address < 0xC000:
            return SRAM_BASE + address - 0xA000
        return APU_BASE + address - 0xFF10 if 0xFF10 <= address < 0xFF40 else None

    def _is_object(self, address: int) -> bool:
        return 0xFE00 <= address < 0xFE00 + OBJECT_BYTES

    def _need_stock(self, address: int) -> None:
        if self._machine.profile.expanded:
            raise ValueError(
                f"the port {address:#06x} speaks the Game Boy's encodings, which an expanded console "
                "does not use: turn EXPANDED off, or use console.reg, console.vram and console.palette_ram"
            )

    def _work_offset(self, address: int) -> int:
        bank = max(self._stored[SVBK] & 7, 1) if address & 0x1000 else 0
        return bank << 12 | address & 0xFFF

    def _source_bytes(self, start: int, length: int) -> bytes:
        return bytes(self.read(start + index & 0xFFFF, False) for index in range(length))

    def _value(self, address: int) -> int:
        machine = self._machine
        if 0xC000 <= address < 0xFE00:
            return self._work_ram[self._work_offset(address)]
        if self._is_object(address):
            return self._objects.read(address - 0xFE00)
        if address in _STORED:
            return self._stored[address] | _STORED[address]
        if address == JOYP:
            select, held = self._stored[JOYP] & 0x30, machine.pads[0].held
            groups = [group for bit, group in ((0x10, _DPAD), (0x20, _KEYS)) if not select & bit]
            return (
                0xC0
                | select
                | sum(all(group[bit] not in held for group in groups) << bit for bit in range(4))
            )
        if address == IF:
            flags, frame, edges = self._flags
            return (
                0xE0
                | flags
                | (machine.beam.frame > frame)
                | (machine.beam.interrupts.stat_edges > edges) << 1
            )
        if address == LCDC:
            return self._lcdc()
        if address == KEY1:
            return machine.arbiter.speed << 7 | 0x7E
        if HDMA1 <= address <= HDMA5:
            return self._vram_dma.status() if address == HDMA5 else 0xFF
        raise self._bus.unmapped(address)

    def _store(self, address: int, value: int) -> None:
        machine = self._machine
        if 0xC000 <= address < 0xFE00:
            self._work_ram[self._work_offset(address)] = value
        elif address in self._stored:
            self._stored[address] = value
        elif address == IF:
            self._flags = value & 0x1F, machine.beam.frame, machine.beam.interrupts.stat_edges
        elif address == KEY1:  # There is no STOP instruction to wait for, so arming the switch makes it.
            machine.reg.set("SPEED", machine.arbiter.speed ^ value & 1, timed=False)
        elif HDMA1 <= address < HDMA5:
            self._vram_dma.set_address(address - HDMA1, value)
        elif address != LY:
            raise self._bus.unmapped(address)

    def _lcdc(self) -> int:
        def get(name: str) -> int:
            return int(self._machine.reg.get(name, timed=False))

        bits = (
            get("PRIORITY") != 0,
            get("PLANE0_CONTROL") & 1,
            self._objects.tall,
            get("BG0_MAP") == _MAPS[1],
            not get("BG0_CONTROL") & 4,
            get("WIN_CONTROL") & 1,
            get("WIN_MAP") == _MAPS[1],
            get("DISPLAY") & 1,
        )
        return sum(bit << index for index, bit in enumerate(bits))

    def _set_lcdc(self, value: int, timed: bool) -> None:
        self._need_stock(LCDC)
        reg = self._machine.reg
        priority, objects, tall, map_high, unsigned, window, window_high, on = (
            value >> bit & 1 for bit in range(8)
        )
        self._objects.set_tall(bool(tall))
        reg.set("PRIORITY", priority, timed=False)
        reg.set("PLANE0_CONTROL", enabled=objects, timed=False)
        reg.set("BG0_MAP", _MAPS[map_high], timed=False)
        reg.set("BG0_CONTROL", enabled=1, signed_tiles=1 - unsigned, timed=False)
        reg.set("WIN_MAP", _MAPS[window_high], timed=False)
        reg.set("WIN_CONTROL", enabled=window, signed_tiles=1 - unsigned, timed=False)
        reg.set("DISPLAY", on=on, timed=timed)
