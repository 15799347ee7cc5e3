"""The Super NES's B bus, $2100 to $21FF, which a program and DMA share: the PPU and a port to work RAM."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue, unmapped
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.ports.snes.ppu import SnesPpu
from vconsole.hardware.ports.snes.status import STATUS_PORTS, SnesStatus
from vconsole.hardware.timing.arbiter import Memory

MEMORIES: dict[int, Memory] = {
    **dict.fromkeys([snes.OAMDATA, snes.OAMDATAREAD], "oam"),
    **dict.fromkeys([snes.VMDATAL, snes.VMDATAH, snes.VMDATALREAD, snes.VMDATAHREAD], "vram"),
    **dict.fromkeys([snes.CGDATA, snes.CGDATAREAD], "palette"),
}
"""The ports that lead to a memory, and so must wait until it is open."""


class BBus:
    """Passes each access on, and charges for it."""

    def __init__(self, machine: Machine, work_ram: bytearray) -> None:
        self._machine = machine
        self._arbiter = machine.arbiter
        self._work_ram = work_ram
        self._work_ram_address = 0
        self._status = SnesStatus(machine)
        self._ppu: SnesPpu | None = None

    def ppu(self) -> SnesPpu:
        """The PPU's ports. Asking for the first time hands the picture to them."""
        if self._ppu is None:
            self._ppu = SnesPpu(self._machine)
        return self._ppu

    def port_values(self) -> list[PortValue]:
        """The PPU's ports, once they are in use."""
        return self._ppu.port_values() if self._ppu else []

    def read(self, port: int, timed: bool) -> int:
        """The byte at a port. One that is write-only gives 0."""
        if port in STATUS_PORTS:
            value = self._status.read(port)
            if timed:
                self._arbiter.charge_poll()
            return value
        if port in snes.PPU_READ_PORTS:
            ppu = self.ppu()
            if timed and port in MEMORIES:
                self._arbiter.wait_for(MEMORIES[port])
            value = ppu.read(port)
        elif port == snes.WMDATA:
            value = self._work_ram[self._take_work_ram_address()]
        elif port in snes.PPU_WRITE_PORTS:
            value = 0
        else:
            raise unmapped(self._machine.profile, port)
        if timed:
            self._arbiter.charge()
        return value

    def write(self, port: int, value: int, timed: bool) -> None:
        """Store a byte at a port. One that is read-only ignores it."""
        if port in snes.PPU_WRITE_PORTS:
            ppu = self._ppu or self.ppu()
            if not timed:
                ppu.write(port, value)
            elif port in MEMORIES:
                self._write_when_open(ppu, port, value)
            else:
                ppu.write(port, value)
                self._arbiter.charge_register_write(snes.PORT_NAMES[port], value)
            return
        if port == snes.WMDATA:
            self._work_ram[self._take_work_ram_address()] = value
        elif snes.WMADDL <= port <= snes.WMADDH:
            shift = 8 * (port - snes.WMADDL)
            self._work_ram_address = (self._work_ram_address & ~(0xFF << shift) | value << shift) & 0x1FFFF
        elif port not in snes.PPU_READ_PORTS:
            raise unmapped(self._machine.profile, port)
        if timed:
            self._arbiter.charge()

    def _write_when_open(self, ppu: SnesPpu, port: int, value: int) -> None:
        def store(start: int, stop: int) -> None:
            ppu.write(port, value)

        self._arbiter.copy(MEMORIES[port], ppu.offset(port), 1, 1, store, timed=True, latch=False)

    def _take_work_ram_address(self) -> int:
        address = self._work_ram_address
        self._work_ram_address = (address + 1) % len(self._work_ram)
        return address
