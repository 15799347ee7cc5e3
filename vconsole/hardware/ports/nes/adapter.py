"""The real NES's addresses: work RAM, the pads, and the way to the PPU's ports."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import BusRegion, PortValue, unmapped
from vconsole.hardware.ports.nes import addresses as nes
from vconsole.hardware.ports.nes.ppu import NesPpu
from vconsole.hardware.ports.nes.status import NesStatus
from vconsole.hardware.ports.serial_pads import SerialPads
from vconsole.hardware.profiles.buttons import Button

_BUTTONS = (
    Button.A,
    Button.B,
    Button.SELECT,
    Button.START,
    Button.UP,
    Button.DOWN,
    Button.LEFT,
    Button.RIGHT,
)
_PAGE_BYTES = 256


class NesPorts:
    """Decodes NES addresses. The picture is left alone until a program uses a port that bears on it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._arbiter = machine.arbiter
        self.work_ram = bytearray(nes.WORK_RAM_BYTES)
        self._pads = SerialPads(machine.pads, _BUTTONS)
        self._status = NesStatus(machine)
        self._ppu: NesPpu | None = None

    def regions(self) -> list[BusRegion]:
        """The low 32 KiB of the bus."""
        return [BusRegion("nes ports", 0, 0x8000, "the real NES's addresses", self.read, self.write)]

    def port_values(self) -> list[PortValue]:
        """The PPU's ports and its inner registers, once they are in use."""
        return self._ppu.port_values() if self._ppu else []

    def read(self, address: int, timed: bool) -> int:
        """The byte at a NES address."""
        if address in nes.PPU_PORTS:
            port = nes.PPUCTRL + address % 8
            if port != nes.PPUSTATUS:
                return self._video().read(port, timed)
            if self._ppu:
                self._ppu.scroll.second_write = False
            value = self._status.read()
            if timed:
                self._arbiter.charge_poll()
            return value
        if address < nes.PPU_PORTS.start:
            value = self.work_ram[address % nes.WORK_RAM_BYTES]
        elif address in (nes.JOY1, nes.JOY2):
            value = self._pads.read(address - nes.JOY1)
        elif address in nes.CARTRIDGE_RAM:
            value = self._machine.sram[address - nes.CARTRIDGE_RAM.start]
        else:
            raise unmapped(self._machine.profile, address)
        if timed:
            self._arbiter.charge_ram()
        return value

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at a NES address."""
        if address < nes.PPU_PORTS.start:
            self.work_ram[address % nes.WORK_RAM_BYTES] = value
        elif address in nes.PPU_PORTS:
            self._video().write(nes.PPUCTRL + address % 8, value, timed)
            return
        elif address == nes.OAMDMA:
            self._video().oam_dma(self._page(value), timed)
            return
        elif address == nes.JOY1:
            self._pads.write_strobe(value)
        elif address in nes.CARTRIDGE_RAM:
            self._machine.sram[address - nes.CARTRIDGE_RAM.start] = value
        elif address != nes.JOY2:  # A write there sets up the NES's sound, which every program does at first.
            raise unmapped(self._machine.profile, address)
        if timed:
            self._arbiter.charge_ram()

    def _video(self) -> NesPpu:
        if self._ppu is None:
            self._ppu = NesPpu(self._machine)
        return self._ppu

    def _page(self, number: int) -> bytes:
        """The source of an OAM DMA."""
        start = number * _PAGE_BYTES
        if start < nes.PPU_PORTS.start:
            return bytes(self.work_ram[start % nes.WORK_RAM_BYTES :][:_PAGE_BYTES])
        if start in nes.CARTRIDGE_RAM:
            start -= nes.CARTRIDGE_RAM.start
            return bytes(self._machine.sram[start : start + _PAGE_BYTES])
        raise ValueError(f"OAM DMA cannot read page {number:#04x}, which is not RAM: use one of pages 0 to 7")
