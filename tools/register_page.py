"""Write docs/registers.md from the register table and the bus: `python -m tools.register_page`."""

import re

from tools.folders import DOCS
from vconsole import GBC, Console
from vconsole.cartridge.files import write_atomically
from vconsole.hardware import PROFILES
from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.memory_map import build_bus
from vconsole.hardware.record.oam_entry import ENTRY, FIELD_HELP
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.register import Register

PAGE = DOCS / "registers.md"

INTRODUCTION = """\
# Registers and memory map

`python -m tools.register_page` makes this page from the tables that the console itself uses.
[The hardware](hardware.md) explains how the parts work together, and leads to each real machine's own ports.

Every register is an attribute of `console.reg`, and is on the bus a byte at a time, low byte first. Signed
registers round a fraction and wrap at 32 bits. Real ones are IEEE doubles. Others refuse a value that does
not fit.
"""
SECTIONS = (
    ("General", r"(?!BG\d|WIN_|PLANE\d|M7_|MIRRORING)", "SPEED is on the GBC profile only."),
    ("Tile layers", "BG0_(?!COLUMN)", "Layer *n* has the prefix `BGn_`, and lies 0x100 x *n* higher."),
    ("Column scroll", "BG0_COLUMN[01]$", "And so on across the screen. Layer *n* lies 0x200 x *n* higher."),
    ("Mode 7", "M7_", "On the SNES profile, and on every expanded console."),
    ("Name tables", "MIRRORING", "On the NES profile only."),
    ("The window", "WIN_", "On the GBC and Genesis profiles, and on every expanded console."),
    ("Sprite planes", "PLANE0_", "Plane *n*, 0 to 15, has the prefix `PLANEn_`, and lies 0x100 x *n* above."),
)


def _register_rows(registers: list[Register]) -> list[str]:
    rows = ["| Name | Address | Bytes | Meaning |", "|-|-|-|-|"]
    for register in registers:
        notes = [register.kind] * (register.kind != "unsigned") + ["read-only"] * register.read_only
        size = ", ".join([str(register.width_bytes), *notes])
        rows.append(f"| `{register.name}` | {register.address:#x} | {size} | {register.help} |")
        for field in register.fields:
            last = field.low_bit + field.bits - 1
            bits = f"bit {last}" if field.bits == 1 else f"bits {field.low_bit}-{last}"
            rows.append(f"| | | {bits} | `{field.name}`: {field.help} |")
    return rows


def _memory_rows() -> list[str]:
    profiles = [*PROFILES.values(), GBC.expand()]
    buses = [build_bus(Machine(profile)) for profile in profiles]
    lengths = [{region.name: region.length for region in bus.regions} for bus in buses]
    regions = {region.name: region for bus in buses for region in bus.regions}
    names = " | ".join([*PROFILES, "expanded"])
    rows = [f"| Region | Start | Holds | {names} |", "|-" * (3 + len(profiles)) + "|"]
    for region in sorted(regions.values(), key=lambda region: region.start):
        sizes = (
            f"{one[region.name]:#x}" if one.get(region.name, 1 << 32) < 1 << 32 else "" for one in lengths
        )
        rows.append(f"| {region.name} | {region.start:#x} | {region.help} | {' | '.join(sizes)} |")
    return rows


def page() -> str:
    """The whole page."""
    by_address = {register.address: register for one in PROFILES.values() for register in Console(one).reg}
    table = [by_address[address] for address in sorted(by_address)]
    video = [register for register in table if register.address < APU_BASE]
    lines = [
        INTRODUCTION,
        "## Memory map",
        "",
        "The last columns give each region's length.",
        "",
        *_memory_rows(),
    ]
    for title, pattern, note in SECTIONS:
        chosen = [register for register in video if re.match(pattern, register.name)]
        lines += ["", f"## {title}", "", note, "", *_register_rows(chosen)]
    lines += ["", "## Sound", "", "See [sound](sound.md).", "", *_register_rows(table[len(video) :])]
    lines += ["", "## OAM entries", "", f"An entry is {ENTRY.itemsize} bytes.", ""]
    lines += ["| Field | Offset | Type | Meaning |", "|-|-|-|-|"]
    for name, text in FIELD_HELP.items():
        dtype, offset = ENTRY.fields[name][:2]
        count = f" x {dtype.shape[0]}" if dtype.shape else ""
        lines.append(f"| `{name}` | {offset} | {dtype.base.name}{count} | {text} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    write_atomically(PAGE, page().encode())
