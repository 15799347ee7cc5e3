"""The real Genesis's addresses: work RAM, the pads, and the way to the VDP. Words are high byte first."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import BusRegion, PortValue, Reader, Writer, unmapped
from vconsole.hardware.ports.genesis.pads import GenesisPad
from vconsole.hardware.ports.genesis.status import GenesisStatus
from vconsole.hardware.ports.genesis.vdp import WORK_RAM, WORK_RAM_BYTES, Vdp

_VDP_BASE = 0xC00000
_VDP_BYTES = 0x10
# Each of the VDP's ports answers at two words, so that the 68000 can send a long word in one move.
_DATA, _CONTROL, _COUNTER = 0, 4, 8

_IO_BASE = 0xA10000
_IO_BYTES = 0x4004
_VERSION = 0x01
_OVERSEAS_NTSC = 0xA0
_PAD_DATA = (0x03, 0x05)
_IO_PORTS_END = 0x20
_IGNORED = (0x1100, 0x1200, 0x4000, 0x4002)
"""The Z80's bus request and reset, and the licence check. Programs write them; nothing here needs them."""


class GenesisPorts:
    """Decodes Genesis addresses. The picture is left alone until a program writes to the VDP."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._arbiter = machine.arbiter
        self.work_ram = bytearray(WORK_RAM_BYTES)
        self._pads = [GenesisPad(pad, machine.beam) for pad in machine.pads]
        self._io_written = bytearray(_IO_PORTS_END)
        self._status = GenesisStatus(machine)
        self._vdp: Vdp | None = None

    def regions(self) -> list[BusRegion]:
        """The VDP, work RAM and the I/O chip."""
        return [
            BusRegion(
                "genesis vdp",
                _VDP_BASE,
                _VDP_BYTES,
                "the real Genesis's video ports",
                _half_of(self._read_vdp),
                lambda offset, value, timed: self._write_vdp(offset & ~1, value * 0x101, timed),
                self._read_vdp,
                self._write_vdp,
            ),
            BusRegion(
                "genesis ram",
                WORK_RAM.start,
                len(WORK_RAM),
                "its 64 KiB of work RAM, repeated",
                _half_of(self._read_ram),
                self._ram_writer(1),
                self._read_ram,
                self._ram_writer(2),
            ),
            BusRegion(
                "genesis io",
                _IO_BASE,
                _IO_BYTES,
                "its pads",
                _half_of(self._read_io),
                self._write_io,
                self._read_io,
                lambda offset, value, timed: self._write_io(offset, value & 0xFF, timed),
            ),
        ]

    def port_values(self) -> list[PortValue]:
        """The VDP's registers, once it is in use."""
        return self._vdp.port_values() if self._vdp else []

    def _video(self) -> Vdp:
        if self._vdp is None:
            self._vdp = Vdp(self._machine, self.work_ram)
        return self._vdp

    def _read_vdp(self, offset: int, timed: bool) -> int:
        if offset < _CONTROL:
            return self._video().read_data(timed)
        if offset < _COUNTER:
            if self._vdp:
                self._vdp.awaits_second_word = False
            value = self._status.read()
        else:
            value = self._status.counter(is_wide=self._vdp is None or self._vdp.registers.is_wide)
        if timed:
            self._arbiter.charge_poll()
        return value

    def _write_vdp(self, offset: int, value: int, timed: bool) -> None:
        if offset < _CONTROL:
            self._video().write_data(value, timed)
        elif offset < _COUNTER:
            self._video().write_control(value, timed)
        else:
            raise ValueError(f"the counter at {_VDP_BASE + _COUNTER:#x} is read-only")

    def _read_ram(self, offset: int, timed: bool) -> int:
        offset %= WORK_RAM_BYTES
        value = self.work_ram[offset] << 8 | self.work_ram[offset + 1]
        if timed:
            self._arbiter.charge_ram()
        return value

    def _ram_writer(self, size: int) -> Writer:
        def write(offset: int, value: int, timed: bool) -> None:
            offset %= WORK_RAM_BYTES
            self.work_ram[offset : offset + size] = value.to_bytes(size, "big")
            if timed:
                self._arbiter.charge_ram()

        return write

    def _read_io(self, offset: int, timed: bool) -> int:
        """The I/O chip is a byte wide, and gives that byte in both halves of a word."""
        port = offset | 1
        if port == _VERSION:
            value = _OVERSEAS_NTSC
        elif port in _PAD_DATA:
            value = self._pads[_PAD_DATA.index(port)].read()
        elif port < _IO_PORTS_END:
            value = self._io_written[port]
        elif offset in _IGNORED:
            value = 0
        else:
            raise unmapped(self._machine.profile, _IO_BASE + offset)
        if timed:
            self._arbiter.charge()
        return value * 0x101

    def _write_io(self, offset: int, value: int, timed: bool) -> None:
        port = offset | 1
        if port in _PAD_DATA:
            self._pads[_PAD_DATA.index(port)].write(value)
        elif port < _IO_PORTS_END:
            self._io_written[port] = value
        elif offset & ~1 not in _IGNORED:
            raise unmapped(self._machine.profile, _IO_BASE + offset)
        if timed:
            self._arbiter.charge()


def _half_of(read_word: Reader) -> Reader:
    """A reader of single bytes. An even address gives the high half of its word."""

    def read(offset: int, timed: bool) -> int:
        word = read_word(offset & ~1, timed)
        return word & 0xFF if offset & 1 else word >> 8

    return read
