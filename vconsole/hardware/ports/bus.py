"""The bus, which passes each access to the region that holds its address."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple, Protocol

from vconsole.hardware.profiles.profile import Profile

Reader = Callable[[int, bool], int]
"""Gives a byte, from its offset in a region and whether the access is timed."""
Writer = Callable[[int, int, bool], None]
"""Stores a byte, from its offset in a region, its value and whether the access is timed."""


class BusRegion(NamedTuple):
    """A range of addresses, and what answers there. `name` and `help` are for the manual's memory map."""

    name: str
    start: int
    length: int
    help: str
    read: Reader
    write: Writer
    read_word: Reader | None = None
    """Only a region that is 16 bits wide has these two. Elsewhere a word is two bytes, low byte first."""
    write_word: Writer | None = None


class PortValue(NamedTuple):
    """One of a real machine's registers, under the name that its own documentation uses."""

    name: str
    place: str
    """Its address, such as "$2000", or its number on a chip."""
    value: int
    """What it holds. For a port that cannot be read, that is the last value written."""


class Adapter(Protocol):
    """A real machine's addresses, as another way to the one set of registers and memories."""

    work_ram: bytearray

    def regions(self) -> list[BusRegion]:
        """The addresses that it answers."""

    def port_values(self) -> list[PortValue]:
        """Its registers as they are now. Asking changes nothing."""


class Bus:
    """Reads and writes bytes by address. Where regions overlap, the first in `regions` answers."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.regions: list[BusRegion] = []
        self.adapter: Adapter | None = None
        self.trace: Callable[[int, int], None] | None = None
        """An open debugger sets this, to be told the address and value of each write."""

    def read(self, address: int, timed: bool) -> int:
        """The byte at an address."""
        address = operator.index(address)
        region = self._region_at(address)
        return region.read(address - region.start, timed)

    def write(self, address: int, value: int, timed: bool) -> None:
        """Store a byte at an address."""
        value = operator.index(value)
        if not 0 <= value <= 255:
            raise ValueError(
                f"poke stores one byte, 0..255, not {value}: mask it with & 0xFF, or use console.reg"
            )
        address = operator.index(address)
        region = self._region_at(address)
        if self.trace is not None:
            self.trace(address, value)
        region.write(address - region.start, value, timed)

    def read_word(self, address: int, timed: bool) -> int:
        """The 16-bit word at an address."""
        address = operator.index(address)
        region = self._word_region_at(address)
        if region.read_word:
            return region.read_word(address - region.start, timed)
        return self.read(address, timed) | self.read(address + 1, timed) << 8

    def write_word(self, address: int, value: int, timed: bool) -> None:
        """Store a 16-bit word at an address."""
        value = operator.index(value)
        if not 0 <= value <= 0xFFFF:
            raise ValueError(f"poke16 stores one word, 0..65535, not {value}: mask it with & 0xFFFF")
        address = operator.index(address)
        region = self._word_region_at(address)
        if region.write_word:
            if self.trace is not None:
                self.trace(address, value)
            region.write_word(address - region.start, value, timed)
        else:
            self.write(address, value & 0xFF, timed)
            self.write(address + 1, value >> 8, timed)

    def port_values(self) -> list[PortValue]:
        """The adapter's registers, if there is one."""
        return self.adapter.port_values() if self.adapter else []

    def _word_region_at(self, address: int) -> BusRegion:
        region = self._region_at(address)
        if region.read_word and address % 2:
            raise ValueError(f"a word lies at an even address here, not at {address:#x}: use peek or poke")
        return region

    def _region_at(self, address: int) -> BusRegion:
        for region in self.regions:
            if 0 <= address - region.start < region.length:
                return region
        raise unmapped(self._profile, address)


def unmapped(profile: Profile, address: int) -> ValueError:
    """The error for an address at which nothing answers."""
    pages = f"docs/{profile.port_adapter}.md and " if profile.port_adapter else ""
    return ValueError(
        f"nothing is at address {address:#x} on the {profile.label} profile: see {pages}docs/registers.md"
    )
