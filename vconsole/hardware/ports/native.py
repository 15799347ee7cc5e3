"""The addresses that every profile has: each register and memory, a byte at a time."""

from __future__ import annotations

import struct
from collections.abc import Callable

from vconsole.hardware.machine import Machine
from vconsole.hardware.memory.atlas_store import MAX_SHEETS
from vconsole.hardware.memory.sram import Sram
from vconsole.hardware.ports.bus import BusRegion, Reader, unmapped
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map import addresses
from vconsole.hardware.register_map.layout import pack
from vconsole.hardware.registers.live import LiveRegister
from vconsole.hardware.timing.arbiter import Arbiter, Memory


def native_regions(machine: Machine) -> list[BusRegion]:
    """The regions in order of address."""
    profile = machine.profile
    arbiter = machine.arbiter
    palette_ram = machine.palette_ram
    colors = profile.palette_count * profile.palette_size
    oam_bytes = profile.oam_entries * ENTRY.itemsize
    sram = _Ram(arbiter, lambda: machine.sram)
    shadow_oam = _Ram(arbiter, lambda: machine.oam.shadow_bytes)
    return [
        _register_region(machine),
        _apu_region(machine),
        BusRegion("sram", addresses.SRAM_BASE, len(machine.sram), "the save", sram.read, sram.write),
        BusRegion(
            "palette",
            addresses.PALETTE_BASE,
            colors * profile.color.size,
            "colours in the profile's encoding",
            _waiting_reader(arbiter, "palette", palette_ram.read_byte),
            palette_ram.write_byte,
        ),
        BusRegion(
            "palette alpha",
            addresses.PALETTE_ALPHA_BASE,
            colors,
            "a byte of opacity for each colour",
            _waiting_reader(arbiter, "palette", palette_ram.read_alpha),
            palette_ram.write_alpha,
        ),
        BusRegion(
            "vram",
            addresses.VRAM_BASE,
            profile.vram_bytes,
            "tiles and maps",
            _waiting_reader(arbiter, "vram", machine.vram.__getitem__),
            machine.vram.write_byte,
        ),
        BusRegion(
            "oam",
            addresses.OAM_BASE,
            oam_bytes,
            "sprites",
            _waiting_reader(arbiter, "oam", machine.oam.read_byte),
            machine.oam.write_byte,
        ),
        BusRegion(
            "shadow oam",
            addresses.SHADOW_OAM_BASE,
            oam_bytes,
            "what OAM DMA sends",
            shadow_oam.read,
            shadow_oam.write,
        ),
        _atlas_region(machine),
    ]


def _waiting_reader(arbiter: Arbiter, memory: Memory, read_byte: Callable[[int], int]) -> Reader:
    """A reader for a memory that the PPU shares, which waits until it is open."""

    def read(offset: int, timed: bool) -> int:
        if timed:
            arbiter.wait_for(memory)
        value = read_byte(offset)
        if timed:
            arbiter.charge()
        return value

    return read


class _Ram:
    """A memory that is always open. It is fetched at each access, so that shadow OAM is made only if used."""

    def __init__(self, arbiter: Arbiter, get_memory: Callable[[], bytearray | Sram]) -> None:
        self._arbiter = arbiter
        self._get_memory = get_memory

    def read(self, offset: int, timed: bool) -> int:
        if timed:
            self._arbiter.charge_ram()
        return self._get_memory()[offset]

    def write(self, offset: int, value: int, timed: bool) -> None:
        self._get_memory()[offset] = value
        if timed:
            self._arbiter.charge_ram()


def _register_region(machine: Machine) -> BusRegion:
    def locate(offset: int) -> tuple[LiveRegister, int]:
        """The register at an offset, and which of its bytes lies there."""
        address = addresses.REGISTER_BASE + offset
        spec = machine.registers.layout.by_address.get(address)
        if spec is None:
            raise unmapped(machine.profile, address)
        return machine.registers[spec.name], address - spec.address

    def read(offset: int, timed: bool) -> int:
        register, byte = locate(offset)
        return pack(register.spec, register.read(timed))[byte]

    def write(offset: int, value: int, timed: bool) -> None:
        register, byte = locate(offset)
        spec = register.spec
        data = bytearray(pack(spec, register.read(False))[: spec.width_bytes])
        data[byte] = value
        whole = struct.unpack("<d", data)[0] if spec.kind == "real" else int.from_bytes(data, "little")
        register.write(whole, timed)

    length = addresses.APU_BASE - addresses.REGISTER_BASE
    return BusRegion("registers", addresses.REGISTER_BASE, length, "the register table", read, write)


def _apu_region(machine: Machine) -> BusRegion:
    def read(offset: int, timed: bool) -> int:
        value = machine.apu.read(offset, machine.beam.cycle)
        if timed:
            machine.arbiter.charge_poll()  # A program may poll for a channel to stop.
        return value

    def write(offset: int, value: int, timed: bool) -> None:
        machine.apu.write(offset, value, machine.beam.cycle)
        if timed:
            spec = machine.registers.layout.by_address.get(addresses.APU_BASE + offset)
            machine.arbiter.charge_register_write(spec.name if spec else "APU", value)

    return BusRegion("apu", addresses.APU_BASE, addresses.APU_BYTES, "sound", read, write)


def _atlas_region(machine: Machine) -> BusRegion:
    def read(offset: int, timed: bool) -> int:
        address = addresses.ATLAS_BASE + offset
        source, pixel = divmod(address, addresses.ATLAS_STRIDE)
        sheets = machine.atlases.sheets
        sheet = sheets[source] if source < len(sheets) else None
        if sheet is None or pixel >= len(sheet.pixels):
            raise unmapped(machine.profile, address)
        if timed:
            machine.arbiter.charge_ram()
        return sheet.pixels[pixel]

    def write(offset: int, value: int, timed: bool) -> None:
        raise ValueError("the atlas store is read-only: upload a changed sheet with console.atlases.upload")

    description = "read-only: sheet n, row by row, starts at n << 32"
    length = addresses.ATLAS_STRIDE * MAX_SHEETS
    return BusRegion("atlas store", addresses.ATLAS_BASE, length, description, read, write)
