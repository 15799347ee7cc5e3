"""The bus, which passes each access to the region that holds its address."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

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


class Bus:
    """Reads and writes bytes by address. Where regions overlap, the first in `regions` answers."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.regions: list[BusRegion] = []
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

    def _region_at(self, address: int) -> BusRegion:
        for region in self.regions:
            if 0 <= address - region.start < region.length:
                return region
        raise unmapped(self._profile, address)


def unmapped(profile: Profile, address: int) -> ValueError:
    """The error for an address at which nothing answers."""
    return ValueError(
        f"nothing is at address {address:#x} on the {profile.label} profile: see docs/registers.md"
    )
