"""The real Super NES's addresses: work RAM, the pads, and the way to the PPU and DMA."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import BusRegion, PortValue, unmapped
from vconsole.hardware.ports.serial_pads import SerialPads
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.ports.snes.b_bus import BBus
from vconsole.hardware.ports.snes.dma import Channel, run_dma
from vconsole.hardware.ports.snes.hdma import SnesHdma
from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.profiles.profile import Mode

_BUTTONS = (
    *(Button.B, Button.Y, Button.SELECT, Button.START, Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT),
    *(Button.A, Button.X, Button.L, Button.R, *[Button(0)] * 4),
)
_CHANNELS = 8
_TIMER_INTERRUPTS = 0x30  # In NMITIMEN.
_CPU_VERSION = 2
_IN_VBLANK = 0x80
_IN_HBLANK = 0x40


class SnesPorts:
    """Decodes addresses in bank 0, and work RAM. The picture is left alone until the PPU is written."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._arbiter = machine.arbiter
        self.work_ram = bytearray(len(snes.WORK_RAM))
        self._b_bus = BBus(machine, self.work_ram)
        self._channels = [Channel(number, self.work_ram) for number in range(_CHANNELS)]
        self._hdma = SnesHdma(machine, self._b_bus, self._channels)
        self._pads = SerialPads(machine.pads, _BUTTONS)
        self._written = dict.fromkeys(snes.CPU_WRITE_PORTS, 0)
        self._quotient = 0
        self._product = 0
        """After a division, this is the remainder."""
        self._vblank_read_in = -1

    def regions(self) -> list[BusRegion]:
        """The ports, and work RAM in both its places."""
        ram = snes.WORK_RAM
        return [
            BusRegion("snes ports", 0, 0x8000, "the real Super NES's addresses", self.read, self.write),
            BusRegion("snes ram", ram.start, len(ram), "its work RAM", self._read_ram, self._write_ram),
        ]

    def port_values(self) -> list[PortValue]:
        """The PPU's ports once they are in use, and those of each DMA channel that is."""
        values = self._b_bus.port_values()
        if values:
            values.append(PortValue("HDMAEN", f"${snes.HDMAEN:04X}", self._written[snes.HDMAEN]))
        for channel in self._channels:
            values += channel.port_values()
        return values

    def read(self, address: int, timed: bool) -> int:
        """The byte at an address in bank 0."""
        if address < snes.LOW_RAM_BYTES:
            return self._read_ram(address, timed)
        if address >> 8 == snes.B_BUS >> 8:
            return self._b_bus.read(address, timed)
        value = self._read_cpu_port(address)
        if timed and address in (snes.RDNMI, snes.HVBJOY):
            self._arbiter.charge_poll()
        elif timed:
            self._arbiter.charge()
        return value

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at an address in bank 0."""
        if address < snes.LOW_RAM_BYTES:
            self._write_ram(address, value, timed)
        elif address >> 8 == snes.B_BUS >> 8:
            self._hdma.before_write(address)
            self._b_bus.write(address, value, timed)
        else:
            self._write_cpu_port(address, value, timed)
            if timed:
                self._arbiter.charge()

    def _read_ram(self, offset: int, timed: bool) -> int:
        if timed:
            self._arbiter.charge_ram()
        return self.work_ram[offset]

    def _write_ram(self, offset: int, value: int, timed: bool) -> None:
        self.work_ram[offset] = value
        if timed:
            self._arbiter.charge_ram()

    def _read_cpu_port(self, address: int) -> int:
        if address in snes.AUTO_READ:
            number, byte = divmod(address - snes.AUTO_READ.start, 2)
            bits = self._pads.bits(number) if number < len(self._machine.pads) else []
            return sum(bit << 15 - place for place, bit in enumerate(bits)) >> 8 * byte & 0xFF
        if address in (snes.JOYSER0, snes.JOYSER1):
            return self._pads.read(address - snes.JOYSER0)
        if address in snes.DMA_PORTS:
            return self._channels[address >> 4 & 7].ports[address & 15]
        if snes.RDDIVL <= address <= snes.RDMPYH:
            return (self._product << 16 | self._quotient) >> 8 * (address - snes.RDDIVL) & 0xFF
        if address in (snes.RDNMI, snes.HVBJOY):
            return self._read_beam_flags(address)
        if address in (snes.TIMEUP, snes.RDIO):
            return 0
        raise unmapped(self._machine.profile, address)

    def _read_beam_flags(self, address: int) -> int:
        beam = self._machine.beam
        mode, _ = beam.mode()
        if address == snes.HVBJOY:
            _, line_cycle = beam.clock.line_and_cycle(beam.cycle)
            return _IN_VBLANK * (mode is Mode.VBLANK) | _IN_HBLANK * (line_cycle >= beam.timing.hblank_start)
        is_unread = mode is Mode.VBLANK and self._vblank_read_in != beam.frame
        self._vblank_read_in = beam.frame
        return _IN_VBLANK * is_unread | _CPU_VERSION

    def _write_cpu_port(self, address: int, value: int, timed: bool) -> None:
        if address in snes.DMA_PORTS:
            self._channels[address >> 4 & 7].ports[address & 15] = value
            return
        if address == snes.JOYSER0:
            self._pads.write_strobe(value)
            return
        if address not in snes.CPU_WRITE_PORTS:
            raise unmapped(self._machine.profile, address)
        if address == snes.NMITIMEN and value & _TIMER_INTERRUPTS:
            raise ValueError("the H and V timer interrupts of $4200 are not supported: use console.on_line")
        written = self._written
        written[address] = value
        if address == snes.WRMPYB:
            self._product = written[snes.WRMPYA] * value
        elif address == snes.WRDIVB:
            dividend = written[snes.WRDIVH] << 8 | written[snes.WRDIVL]
            self._quotient, self._product = divmod(dividend, value) if value else (0xFFFF, dividend)
        elif address == snes.HDMAEN:
            self._hdma.enable(value)
        elif address == snes.MDMAEN:
            for channel in self._channels:
                if value >> channel.number & 1:
                    run_dma(channel, self._b_bus, self._arbiter, timed)
