"""Reads what the user types to set a breakpoint."""

from __future__ import annotations

from vconsole.debugger import breakpoints, machine_names
from vconsole.debugger.breakpoints import Breakpoint
from vconsole.debugger.edits import parse_below, parse_number
from vconsole.hardware import FrameRecord, Profile
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map import addresses
from vconsole.hardware.register_map.layout import layout_of

EXAMPLES = {
    "BG0_X": "a write to a register, by the game or by HDMA",
    "BG0_X = 0": "only a write of that value",
    "LCDC  $2005": "a poke of one of the machine's ports, or of any address",
    "vram 0x1800": "a write to a byte of VRAM; save 0x10 is a byte of the save",
    "oam 3": "a write to an OAM entry",
    "palette 8:2": "a write to colour 2 of palette 8, counted through all of palette RAM",
    "hp": "a change to a value of console.debug.watch",
}


def parse_breakpoint(text: str, record: FrameRecord) -> Breakpoint:
    """Raises ValueError, with what may be typed."""
    profile = record.profile
    place, has_value, value_text = (part.strip() for part in text.partition("="))
    if has_value or place not in record.annotations.watched:
        value = parse_number(value_text) if has_value else None
        if place.upper() in layout_of(profile).by_name:
            return breakpoints.RegisterBreak(place.upper(), value)
        if place.lower().startswith(("$", "0x")):
            return _break_at(parse_below(place, addresses.ATLAS_BASE), value, profile)
        if at_port := port_break(profile, place.upper(), value):
            return at_port
    if has_value:
        raise ValueError(f"only a register or a port takes a value, and {place!r} is neither")
    if place in record.annotations.watched:
        return breakpoints.WatchBreak(place)
    match place.lower().replace(":", " ").split():
        case ["lag"]:
            return breakpoints.LagBreak()
        case ["drop"]:
            return breakpoints.DropBreak()
        case ["vram", offset]:
            return breakpoints.VramBreak(parse_below(offset, profile.vram_bytes))
        case ["save", offset]:
            return breakpoints.SaveBreak(parse_below(offset, addresses.SRAM_BYTES))
        case ["oam", entry]:
            return breakpoints.EntryBreak(parse_below(entry, profile.oam_entries))
        case ["palette", palette, slot]:
            number = parse_below(palette, profile.palette_count)
            return breakpoints.ColorBreak(number, parse_below(slot, profile.palette_size))
    raise ValueError(f"{place!r} is no register, port, address or watched value: see the examples")


def port_break(profile: Profile, name: str, value: float | None = None) -> Breakpoint | None:
    """A breakpoint on one of the real machine's own registers. None if it has none of that name."""
    if machine_names.is_vdp_register(profile, name):
        return breakpoints.RegisterBreak(name, value)
    address = machine_names.port_addresses(profile).get(name)
    return None if address is None else _break_at(address, value, profile)


def _break_at(address: int, value: float | None, profile: Profile) -> Breakpoint:
    """An address in a register or a memory stands for that, however the game then writes it."""
    if register := layout_of(profile).by_address.get(address):
        return breakpoints.RegisterBreak(register.name, value)
    if value is not None:
        byte = parse_below(f"{value:g}", 1 << 16)
        return breakpoints.AddressBreak(address, byte, machine_names.port_name(profile, address))
    offset = machine_names.vram_offset(profile, address)
    if offset is not None:
        return breakpoints.VramBreak(offset)
    if 0 <= (offset := address - addresses.SRAM_BASE) < addresses.SRAM_BYTES:
        return breakpoints.SaveBreak(offset)
    if 0 <= (entry := (address - addresses.OAM_BASE) // ENTRY.itemsize) < profile.oam_entries:
        return breakpoints.EntryBreak(entry)
    palette, slot = divmod((address - addresses.PALETTE_BASE) // profile.color.size, profile.palette_size)
    if 0 <= palette < profile.palette_count:
        return breakpoints.ColorBreak(palette, slot)
    return breakpoints.AddressBreak(address, name=machine_names.port_name(profile, address))
