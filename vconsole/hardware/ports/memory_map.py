"""A console's whole memory map: the native addresses, and those of its profile's port adapter."""

from __future__ import annotations

from collections.abc import Callable

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import Bus, BusRegion
from vconsole.hardware.ports.gbc.adapter import gbc_regions
from vconsole.hardware.ports.native import native_regions
from vconsole.hardware.profiles.profile import PortAdapter

_ADAPTERS: dict[PortAdapter, Callable[[Machine, Bus], list[BusRegion]]] = {"gbc": gbc_regions}
"""Each adapter gives the regions that it answers. It gets the bus, so that it can forward accesses."""


def build_bus(machine: Machine) -> Bus:
    """A bus with everything of a machine's on it."""
    bus = Bus(machine.profile)
    if adapter := machine.profile.port_adapter:
        bus.regions += _ADAPTERS[adapter](machine, bus)
    bus.regions += native_regions(machine)
    return bus
