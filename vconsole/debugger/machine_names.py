"""The real machines' own names for our registers, and their own addresses for our memories."""

from __future__ import annotations

from functools import cache

from vconsole.hardware import Profile
from vconsole.hardware.ports.gbc import addresses as gbc
from vconsole.hardware.ports.genesis import registers as vdp
from vconsole.hardware.ports.nes import addresses as nes
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.record.events import Event
from vconsole.hardware.register_map.addresses import APU_BASE, VRAM_BASE
from vconsole.hardware.register_map.layout import layout_of

_GBC_RAM_BANK_BYTES = 0x1000
_WORK_RAM_STARTS = {"gbc": gbc.WORK_RAM.start, "nes": 0, "snes": snes.WORK_RAM.start, "genesis": 0xFF0000}
_PORT_NAMES: dict[str | None, dict[int, str]] = {
    "gbc": gbc.PORT_NAMES,
    "nes": nes.PORT_NAMES | {nes.JOY1: "JOY1", nes.JOY2: "JOY2"},
    "snes": snes.PORT_NAMES | {snes.MDMAEN: "MDMAEN", snes.HDMAEN: "HDMAEN"},
    "genesis": {0xC00000: "VDP_DATA", 0xC00004: "VDP_CTRL"},
}
# For each of a machine's own registers, those of ours that hold what it does.
_COUNTERPARTS: dict[str | None, dict[str, str]] = {
    "gbc": {
        "LCDC": "DISPLAY BG0_CONTROL BG0_MAP BG0_TILES WIN_CONTROL WIN_MAP WIN_TILES PLANE0_CONTROL",
        "SCX": "BG0_X",
        "SCY": "BG0_Y",
        "WX": "WIN_X",
        "WY": "WIN_Y",
        "KEY1": "SPEED",
        "JOYP": "PAD0",
    },
    "nes": {
        "PPUCTRL": "BG0_TILES",
        "PPUMASK": "DISPLAY BG0_CONTROL PLANE0_CONTROL LEFT_MASK TINT",
        "PPUSTATUS": "SPRITE_DROPPED",
        "PPUSCROLL": "BG0_X BG0_Y",
        "JOY1": "PAD0",
        "JOY2": "PAD1",
    },
    "snes": {
        "INIDISP": "DISPLAY BRIGHTNESS",
        "MOSAIC": "BG0_MOSAIC BG1_MOSAIC BG2_MOSAIC BG3_MOSAIC",
        "BG12NBA": "BG0_TILES BG1_TILES",
        "BG34NBA": "BG2_TILES BG3_TILES",
        **{f"BG{number + 1}SC": f"BG{number}_MAP" for number in range(4)},
        **{f"BG{number + 1}HOFS": f"BG{number}_X" for number in range(4)},
        **{f"BG{number + 1}VOFS": f"BG{number}_Y" for number in range(4)},
        **{f"M7{letter}": f"M7_{letter}" for letter in "ABCD"},
        "M7SEL": "M7_CONTROL",
        "M7X": "M7_CENTER_X",
        "M7Y": "M7_CENTER_Y",
        "WH0": "MASK1_LEFT",
        "WH1": "MASK1_RIGHT",
        "WH2": "MASK2_LEFT",
        "WH3": "MASK2_RIGHT",
        "TM": "BG0_SCREEN BG1_SCREEN BG2_SCREEN BG3_SCREEN PLANE0_SCREEN",
        "CGWSEL": "MATH_MASK",
        "CGADSUB": "MATH",
        "COLDATA": "FIXED_COLOR",
    },
    "genesis": {
        "MODE2": "DISPLAY",
        "MODE4": "SHADOW",
        "PLANEA": "BG0_MAP",
        "PLANEB": "BG1_MAP",
        "WINDOW": "WIN_MAP",
        "BGCOL": "BACKDROP",
        "WINX": "WIN_X",
        "WINY": "WIN_Y",
    },
}


@cache
def port_addresses(profile: Profile) -> dict[str, int]:
    """The machine's ports by name."""
    addresses = {name: address for address, name in _PORT_NAMES.get(profile.port_adapter, {}).items()}
    if profile.port_adapter == "gbc":
        for register in layout_of(profile).table:
            if 0 <= (offset := register.address - APU_BASE) < len(gbc.SOUND):
                addresses[register.name] = gbc.SOUND[offset]
    return addresses


def port_name(profile: Profile, address: int) -> str:
    return _PORT_NAMES.get(profile.port_adapter, {}).get(address, "")


def is_vdp_register(profile: Profile, name: str) -> bool:
    """The Genesis's registers have numbers and no addresses. A program sets them all through one port."""
    return profile.port_adapter == "genesis" and name in vdp.NAMES


@cache
def own_name(profile: Profile, register: str) -> str:
    """What the machine's documents call one of our registers or its ports, such as "SCX $FF43"."""
    counterparts = _COUNTERPARTS.get(profile.port_adapter, {}).items()
    name = next((name for name, ours in counterparts if register in ours.split()), register)
    if is_vdp_register(profile, name):
        place = f"VDP {vdp.NAMES.index(name)}"
    elif name in port_addresses(profile):
        place = f"${port_addresses(profile)[name]:04X}"
    else:
        return ""
    return place if name == register else f"{name} {place}"


def with_own_target(event: Event) -> Event:
    """A word to the Genesis's control port that sets a register, as a write to that register."""
    if event.target != "VDP_CTRL":
        return event
    word = int(event.value)
    number = word >> 8 & 31
    if word >> 14 != 2 or number >= len(vdp.NAMES):
        return event
    return event._replace(target=vdp.NAMES[number], value=word & 0xFF)


def vram_address(profile: Profile, offset: int) -> str:
    """A byte of VRAM as the machine's documents give it. It is empty if they would not."""
    if not (profile.real_encodings and profile.port_adapter):
        return ""
    if profile.port_adapter == "gbc":
        bank, within = divmod(offset, len(gbc.VRAM))
        return f"${gbc.VRAM[within]:04X} bank {bank}"
    return f"word ${offset // 2:04X}" if profile.port_adapter == "snes" else f"${offset:04X}"


def vram_offset(profile: Profile, address: int) -> int | None:
    """The byte of VRAM at a bus address. The Game Boy's own addresses are taken to mean bank 0."""
    if 0 <= address - VRAM_BASE < profile.vram_bytes:
        return address - VRAM_BASE
    if profile.port_adapter == "gbc" and address in gbc.VRAM:
        return address - gbc.VRAM.start
    return None


def work_ram_bus_address(profile: Profile, offset: int) -> int:
    """All but the first of the Game Boy's banks lie at the same addresses."""
    if profile.port_adapter == "gbc" and offset >= _GBC_RAM_BANK_BYTES:
        offset = _GBC_RAM_BANK_BYTES + offset % _GBC_RAM_BANK_BYTES
    return _WORK_RAM_STARTS[str(profile.port_adapter)] + offset


def work_ram_address(profile: Profile, offset: int) -> str:
    text = f"${work_ram_bus_address(profile, offset):04X}"
    return f"{text} bank {offset // _GBC_RAM_BANK_BYTES}" if profile.port_adapter == "gbc" else text


def work_ram_offset(profile: Profile, address: int) -> int:
    return address - _WORK_RAM_STARTS[str(profile.port_adapter)]
