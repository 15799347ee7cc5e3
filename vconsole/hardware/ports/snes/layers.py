"""The Super NES's modes, layers, windows and colour math, as named registers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.profiles.machines import SNES
from vconsole.hardware.register_map.layout import layout_of

Written = Mapping[int, int]
"""The last byte written to each port."""

SETTING_PORTS = (
    *range(snes.BGMODE, snes.BG1HOFS),
    snes.M7SEL,
    *range(snes.W12SEL, snes.WH0),
    *range(snes.WBGLOG, snes.COLDATA),
    snes.SETINI,
)
_SETTINGS_KEPT = 256


class _Values(dict[str, int]):
    """Whole values for named registers. A field that is not given is 0."""

    def set_fields(self, name: str, **fields: int) -> None:
        register = layout_of(SNES).by_name[name]
        self[name] = sum(register.field(field).written(0, bits) for field, bits in fields.items())


class _BgMode(NamedTuple):
    """One of the modes that BGMODE picks."""

    bits: tuple[int, ...]
    """Each layer's bits per pixel."""
    order: str
    """Front first. S3 is a sprite of priority 3, 1H a cell of layer 1 with priority, and 1L one without."""


_MODES = {
    0: _BgMode((2, 2, 2, 2), "S3 1H 2H S2 1L 2L S1 3H 4H S0 3L 4L"),
    1: _BgMode((4, 4, 2), "S3 1H 2H S2 1L 2L S1 3H S0 3L"),
    3: _BgMode((8, 4), "S3 1H S2 2H S1 1L S0 2L"),
    7: _BgMode((8,), "S3 S2 S1 1H 1L S0"),
}
_MODE_1_WITH_LAYER_3_IN_FRONT = _BgMode((4, 4, 2), "3H S3 1H 2H S2 1L 2L S1 S0 3L")
_REFUSED_MODES = {2: "offset-per-tile", 4: "offset-per-tile", 5: "hi-res", 6: "hi-res"}
_REFUSED_SETINI_BITS = {
    0x01: "interlace",
    0x02: "sprite interlace",
    0x04: "overscan",
    0x08: "pseudo hi-res",
    0x40: "EXTBG",
}
_FORMATS = {tile_format.bits: index for index, tile_format in enumerate(SNES.tile_formats)}
_MAP_SIZES = [SNES.map_sizes.index(size) for size in ((32, 32), (64, 32), (32, 64), (64, 64))]
_LAYERS = ("BG0", "BG1", "BG2", "BG3")
# The bits of the ports that have one for each layer go on to these.
_SPRITES = 4
_COLOR_WINDOW = 5
_FIRST_MATH_PALETTE = 4


def check_mode(port: int, value: int) -> None:
    """Raise ValueError if a write asks for a kind of picture that the console cannot draw."""
    if port == snes.BGMODE and (feature := _REFUSED_MODES.get(value & 7)):
        raise ValueError(f"mode {value & 7} ({feature}) is not supported: write mode 0, 1, 3 or 7 to $2105")
    if port == snes.SETINI:
        for bit, feature in _REFUSED_SETINI_BITS.items():
            if value & bit:
                raise ValueError(f"{feature} is not supported: clear bit {bit.bit_length() - 1} of $2133")


@lru_cache(_SETTINGS_KEPT)
def named_settings(settings: bytes) -> Mapping[str, int]:
    """The named registers for a byte at each of `SETTING_PORTS`. A game goes round the same few."""
    written = dict(zip(SETTING_PORTS, settings, strict=True))
    values = _Values()
    _add_layers(values, written)
    _add_screens(values, written)
    return values


def _mode(written: Written) -> _BgMode:
    value = written[snes.BGMODE]
    return _MODE_1_WITH_LAYER_3_IN_FRONT if value & 15 == 9 else _MODES[value & 7]


def _add_layers(values: _Values, written: Written) -> None:
    """Where each layer's cells are, and the order of everything."""
    mode = _mode(written)
    mode_number = written[snes.BGMODE] & 7
    depths = {name: depth for depth, name in enumerate(reversed(mode.order.split()))}
    shown = written[snes.TM] | written[snes.TS]
    for number, layer in enumerate(_LAYERS):
        if number >= len(mode.bits):
            values.set_fields(f"{layer}_CONTROL", enabled=0)
            continue
        screen = written[snes.BG1SC + number]
        values.set_fields(
            f"{layer}_CONTROL",
            enabled=shown >> number & 1,
            big_cells=written[snes.BGMODE] >> 4 + number & 1,
            size=_MAP_SIZES[screen & 3],
            format=_FORMATS[mode.bits[number]],
        )
        values[f"{layer}_MAP"] = (screen >> 2 & 31) * 0x800
        values[f"{layer}_TILES"] = (written[snes.BG12NBA + number // 2] >> number % 2 * 4 & 7) * 0x2000
        values[f"{layer}_PALETTE"] = 8 * number if mode_number == 0 else 0
        values[f"{layer}_MOSAIC"] = (
            (written[snes.MOSAIC] >> 4) + 1 if written[snes.MOSAIC] >> number & 1 else 0
        )
        values[f"{layer}_DEPTH"] = depths[f"{number + 1}L"]
        values[f"{layer}_HIGH_DEPTH"] = depths[f"{number + 1}H"]
    values.set_fields("PLANE0_CONTROL", enabled=shown >> _SPRITES & 1, levels=1)
    values.set_fields("PLANE0_DEPTHS", **{f"priority_{level}": depths[f"S{level}"] for level in range(4)})
    select = written[snes.M7SEL]
    values.set_fields(
        "M7_CONTROL", enabled=mode_number == 7, flip_x=select & 1, flip_y=select >> 1 & 1, outside=select >> 6
    )


def _add_screens(values: _Values, written: Written) -> None:
    """The main and sub screens, the windows and colour math."""
    select = written[snes.CGWSEL]
    math = written[snes.CGADSUB]
    for number, name in enumerate([*_LAYERS, "PLANE0"]):
        values.set_fields(
            f"{name}_SCREEN",
            main=written[snes.TM] >> number & 1,
            sub=written[snes.TS] >> number & 1,
            math=math >> number & 1,
            direct=select & 1 if number == 0 and _mode(written).bits[0] == 8 else 0,
            math_palette=_FIRST_MATH_PALETTE if number == _SPRITES else 0,
        )
        screens = (written[snes.TMW] >> number & 1) << 6 | (written[snes.TSW] >> number & 1) << 7
        values[f"{name}_MASK"] = _window_area(written, number) | screens
    values["MATH_MASK"] = _window_area(written, _COLOR_WINDOW)
    values.set_fields(
        "MATH",
        backdrop=math >> 5 & 1,
        half=math >> 6 & 1,
        subtract=math >> 7,
        sub_screen=select >> 1 & 1,
        forbid=select >> 4 & 3,
        black=select >> 6,
    )


def _window_area(written: Written, number: int) -> int:
    """A layer's choice of windows, and above it their logic, which is how a MASK register has them."""
    choice = written[snes.W12SEL + number // 2] >> number % 2 * 4 & 15
    logic = written[snes.WBGLOG + number // 4] >> number % 4 * 2 & 3
    return choice | logic << 4
