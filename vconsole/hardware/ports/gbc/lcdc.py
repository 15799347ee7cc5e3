"""LCDC, the Game Boy's display control port, whose eight bits belong to several of our registers."""

from __future__ import annotations

from vconsole.hardware.ports.gbc.objects import GbcObjects
from vconsole.hardware.register_map.video import DISPLAY_ON, ENABLED, SIGNED_TILES
from vconsole.hardware.registers.register_file import Registers

_PRIORITY = 0x01
_OBJECTS_ON = 0x02
_TALL_OBJECTS = 0x04
_HIGH_BACKGROUND_MAP = 0x08
_UNSIGNED_TILES = 0x10
_WINDOW_ON = 0x20
_HIGH_WINDOW_MAP = 0x40
_LCD_ON = 0x80

_LOW_MAP = 0x1800
_HIGH_MAP = 0x1C00


def read_lcdc(reg: Registers, objects: GbcObjects) -> int:
    """Gather LCDC from the registers, so that it also shows what was written through `console.reg`."""

    def get(name: str) -> int:
        return int(reg.get(name, timed=False))

    is_set = {
        _PRIORITY: get("PRIORITY"),
        _OBJECTS_ON: ENABLED.read(get("PLANE0_CONTROL")),
        _TALL_OBJECTS: objects.tall,
        _HIGH_BACKGROUND_MAP: get("BG0_MAP") == _HIGH_MAP,
        _UNSIGNED_TILES: not SIGNED_TILES.read(get("BG0_CONTROL")),
        _WINDOW_ON: ENABLED.read(get("WIN_CONTROL")),
        _HIGH_WINDOW_MAP: get("WIN_MAP") == _HIGH_MAP,
        _LCD_ON: DISPLAY_ON.read(get("DISPLAY")),
    }
    return sum(bit for bit, on in is_set.items() if on)


def write_lcdc(reg: Registers, objects: GbcObjects, value: int, timed: bool) -> None:
    """Share LCDC out among the registers. It is one access, so only the last write is charged."""

    def flag(bit: int) -> int:
        return 1 if value & bit else 0

    signed_tiles = 1 - flag(_UNSIGNED_TILES)
    objects.set_tall(value & _TALL_OBJECTS != 0)
    reg.set("PRIORITY", flag(_PRIORITY), timed=False)
    reg.set("PLANE0_CONTROL", enabled=flag(_OBJECTS_ON), timed=False)
    reg.set("BG0_MAP", _HIGH_MAP if value & _HIGH_BACKGROUND_MAP else _LOW_MAP, timed=False)
    reg.set("BG0_CONTROL", enabled=1, signed_tiles=signed_tiles, timed=False)
    reg.set("WIN_MAP", _HIGH_MAP if value & _HIGH_WINDOW_MAP else _LOW_MAP, timed=False)
    reg.set("WIN_CONTROL", enabled=flag(_WINDOW_ON), rearms=1, signed_tiles=signed_tiles, timed=False)
    reg.set("DISPLAY", on=flag(_LCD_ON), timed=timed)
