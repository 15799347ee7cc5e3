"""The bus: every memory and register at its address, a byte at a time."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable
from typing import NamedTuple

from vconsole.hardware.machine import Machine
from vconsole.hardware.memory.sram import Sram
from vconsole.hardware.ports.gbc.adapter import GbcPorts
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map import addresses as memory_map
from vconsole.hardware.register_map.register import Register


class Region(NamedTuple):
    """A range of addresses. `read` and `write` take an offset into it, and whether the access is timed."""

    name: str
    start: int
    length: int
    help: str
    read: Callable[[int, bool], int]
    write: Callable[[int, int, bool], None]


class Bus:
    """Decodes addresses. The map is `regions`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        profile, palettes, oam = machine.profile, machine.palette_ram, machine.oam
        colors, oam_bytes = profile.palette_count * profile.palette_size, profile.oam_entries * ENTRY.itemsize
        self.regions = [
            Region(
                "registers",
                memory_map.REGISTER_BASE,
                memory_map.APU_BASE - memory_map.REGISTER_BASE,
                "the register table",
                self._read_register,
                self._write_register,
            ),
            Region(
                "apu", memory_map.APU_BASE, memory_map.APU_BYTES, "sound", self._read_apu, self._write_apu
            ),
            self._ram("sram", memory_map.SRAM_BASE, len(machine.sram), "the save", lambda: machine.sram),
            Region(
                "palette",
                memory_map.PALETTE_BASE,
                colors * profile.color.size,
                "colours in the profile's encoding",
                self._held("palette", palettes.read_byte),
                palettes.write_byte,
            ),
            Region(
                "palette alpha",
                memory_map.PALETTE_ALPHA_BASE,
                colors,
                "a byte of opacity for each colour",
                self._held("palette", lambda offset: palettes.read_byte(offset, alpha=True)),
                lambda offset, value, timed: palettes.write_byte(offset, value, timed, alpha=True),
            ),
            Region(
                "vram",
                memory_map.VRAM_BASE,
                profile.vram_bytes,
                "tiles and maps",
                self._held("vram", machine.vram.__getitem__),
                machine.vram.poke,
            ),
            Region(
                "oam",
                memory_map.OAM_BASE,
                oam_bytes,
                "sprites",
                self._held("oam", oam.read_byte),
                oam.write_byte,
            ),
            self._ram(
                "shadow oam",
                memory_map.SHADOW_OAM_BASE,
                oam_bytes,
                "what OAM DMA sends",
                lambda: oam.shadow_bytes,
            ),
            Region(
                "atlas store",
                memory_map.ATLAS_BASE,
                memory_map.ATLAS_STRIDE * 65535,
                "read-only: sheet n, row by row, starts at n << 32",
                self._read_sheet,
                self._refuse_sheet,
            ),
        ]
        if profile.has_gbc_ports:
            ports = GbcPorts(machine, self)
            text = "the real Game Boy Color's addresses"
            self.regions.insert(
                0, Region("gbc ports", memory_map.GBC_PORTS_BASE, 1 << 16, text, ports.read, ports.write)
            )

    def read(self, address: int, timed: bool) -> int:
        """The byte at an address."""
        region = self._region(address)
        return region.read(int(address) - region.start, timed)

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at an address."""
        if not 0 <= operator.index(value) <= 255:
            raise ValueError(
                f"poke stores one byte, 0..255, not {value}: mask it with & 0xFF, or use console.reg"
            )
        region = self._region(address)
        region.write(int(address) - region.start, int(value), timed)

    def _region(self, address: int) -> Region:
        address = operator.index(address)
        for region in self.regions:
            if 0 <= address - region.start < region.length:
                return region
        raise self.unmapped(address)

    def unmapped(self, address: int) -> ValueError:
        """The error for an address that nothing answers."""
        label = self._machine.profile.label
        return ValueError(f"nothing is at address {address:#x} on the {label} profile: see docs/registers.md")

    def _held(self, memory: str, byte_at: Callable[[int], int]) -> Callable[[int, bool], int]:
        arbiter = self._machine.arbiter

        def read(offset: int, timed: bool) -> int:
            if timed:
                arbiter.wait_for(memory)
            value = byte_at(offset)
            if timed:
                arbiter.charge()
            return value

        return read

    def _ram(
        self, name: str, start: int, length: int, text: str, memory: Callable[[], bytearray | Sram]
    ) -> Region:
        arbiter = self._machine.arbiter

        def read(offset: int, timed: bool) -> int:
            if timed:
                arbiter.charge(ram=True)
            return memory()[offset]

        def write(offset: int, value: int, timed: bool) -> None:
            memory()[offset] = value
            if timed:
                arbiter.charge(ram=True)

        return Region(name, start, length, text, read, write)

    def _register_bytes(self, offset: int, timed: bool) -> tuple[Register, bytearray, int]:
        address = memory_map.REGISTER_BASE + offset
        if (register := self._machine.registers.layout.by_address.get(address)) is None:
            raise self.unmapped(address)
        value = self._machine.registers.read(register, timed)
        data = struct.pack("<d" if register.kind == "real" else "<q", value)
        return register, bytearray(data[: register.width_bytes]), address - register.address

    def _read_register(self, offset: int, timed: bool) -> int:
        _, data, byte = self._register_bytes(offset, timed)
        return data[byte]

    def _write_register(self, offset: int, value: int, timed: bool) -> None:
        register, data, byte = self._register_bytes(offset, False)
        data[byte] = value
        whole = struct.unpack("<d", data)[0] if register.kind == "real" else int.from_bytes(data, "little")
        self._machine.registers.write(register, whole, timed)

    def _read_apu(self, offset: int, timed: bool) -> int:
        machine = self._machine
        value = machine.apu.read(offset, machine.beam.cycle)
        if timed:  # Always charged, like the beam's registers: a program may poll for a channel to stop.
            machine.beam.spend(machine.arbiter.bus_cycles)
        return value

    def _write_apu(self, offset: int, value: int, timed: bool) -> None:
        machine = self._machine
        machine.apu.write(offset, value, machine.beam.cycle)
        if timed:
            register = machine.registers.layout.by_address.get(memory_map.APU_BASE + offset)
            cycles = machine.arbiter.bus_cycles * machine.arbiter.charging
            machine.beam.log(cycles, "register", register.name if register else "APU", value)
            machine.arbiter.charge()

    def _read_sheet(self, offset: int, timed: bool) -> int:
        index, pixel = divmod(offset, memory_map.ATLAS_STRIDE)
        sheets = self._machine.atlases.sheets
        sheet = sheets[index + 1] if index + 1 < len(sheets) else None
        if sheet is None or pixel >= len(sheet.pixels):
            raise self.unmapped(memory_map.ATLAS_BASE + offset)
        if timed:
            self._machine.arbiter.charge(ram=True)
        return sheet.pixels[pixel]

    def _refuse_sheet(self, offset: int, value: int, timed: bool) -> None:
        raise ValueError("the atlas store is read-only: upload a changed sheet with console.atlases.upload")
