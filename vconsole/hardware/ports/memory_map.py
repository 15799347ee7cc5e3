"""A console's whole memory map: the native addresses, and those of its profile's port adapter."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import Adapter, Bus
from vconsole.hardware.ports.native import native_regions


def build_bus(machine: Machine) -> Bus:
    """A bus with everything of a machine's on it."""
    bus = Bus(machine.profile)
    bus.adapter = _make_adapter(machine, bus)
    if bus.adapter:
        bus.regions += bus.adapter.regions()
    bus.regions += native_regions(machine)
    return bus


def _make_adapter(machine: Machine, bus: Bus) -> Adapter | None:
    """Only the profile's own adapter is imported, so that a game starts sooner."""
    match machine.profile.port_adapter:
        case "gbc":
            from vconsole.hardware.ports.gbc.adapter import GbcPorts

            return GbcPorts(machine, bus)
        case "nes":
            from vconsole.hardware.ports.nes.adapter import NesPorts

            return NesPorts(machine)
        case "snes":
            from vconsole.hardware.ports.snes.adapter import SnesPorts

            return SnesPorts(machine)
        case "genesis":
            from vconsole.hardware.ports.genesis.adapter import GenesisPorts

            return GenesisPorts(machine)
    return None
