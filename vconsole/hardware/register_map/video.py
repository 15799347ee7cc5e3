"""The register table: every register's name, address, width, fields and help text."""

from __future__ import annotations

from functools import cache
from typing import Literal

from vconsole.hardware.profiles.profile import SPRITE_PLANES, Profile
from vconsole.hardware.register_map import features
from vconsole.hardware.register_map.addresses import REGISTER_BASE
from vconsole.hardware.register_map.register import Field, Latching, Register

MATRIX = ("M00", "M01", "M02", "M10", "M11", "M12", "M20", "M21", "M22")
NORMAL_BRIGHTNESS = 128
WINDOW_NAME = "WIN"
"""The prefix of the window's registers."""


DISPLAY_ON = Field("on", 0, 1, "0 shows black, opens every memory and makes transfers free")
DISPLAY_HOLD = Field("hold", 1, 1, "a frame that ends with this set repeats the picture before it")
DISPLAY_BLANK = Field(
    "blank", 2, 1, "shows only the backdrop and opens every memory; transfers still take time"
)
DISPLAY_FIELDS = (DISPLAY_ON, DISPLAY_HOLD, DISPLAY_BLANK)
STAT_FIELDS = (
    Field("mode", 0, 2, "0 HBlank, 1 VBlank, 2 before drawing, 3 drawing (read-only)"),
    Field("match", 2, 1, "LY equals LYC (read-only)"),
    Field("on_hblank", 3, 1, "interrupt in mode 0"),
    Field("on_vblank", 4, 1, "interrupt in mode 1"),
    Field("on_scan", 5, 1, "interrupt in mode 2"),
    Field("on_match", 6, 1, "interrupt while LY equals LYC"),
)
ENABLED = Field("enabled", 0, 1, "draw it")
SOLID_ZERO = Field("solid_zero", 1, 1, "draw colour 0; otherwise it is a hole")
SIGNED_TILES = Field(
    "signed_tiles", 2, 1, "tile bytes 0..127 name tiles 256..383, as the Game Boy's 0x8800 mode does"
)
LAYER_SIZE = Field("size", 4, 4, "which of `profile.map_sizes` the map has")
LAYER_FIELDS = (
    ENABLED,
    SOLID_ZERO,
    SIGNED_TILES,
    Field("big_cells", 3, 1, "a cell is 16x16: tiles n, n+1, n+16 and n+17"),
    LAYER_SIZE,
    Field("format", 8, 2, "which of `profile.tile_formats` the tiles have"),
    Field("wrap", 10, 2, "beyond WIDTH and HEIGHT: 0 repeat, 1 nearest pixel, 2 hole"),
    Field("edge", 12, 2, "where the transform leaves the screen: 0 hole, 1 nearest pixel, 2 carry on"),
)
REPLACES = Field("replaces", 14, 1, "BG0 is not drawn under the window, even through its holes")
REARMS = Field("rearms", 15, 1, "once disabled, it waits for a line to equal WIN_Y again, as on the GBC")
COLUMN_SCROLL = Field("column_scroll", 15, 1, "each column of 16 pixels adds its COLUMN register to Y")
COLUMN_WIDTH = 16
_MOST_COLUMNS = 64

_PLAN = Latching.PLAN
_BAND = Latching.BAND
_LINE = Latching.LINE


class _Block:
    """Lays registers out one after another, eight bytes apart."""

    def __init__(self, table: list[Register], prefix: str, offset: int) -> None:
        self._table = table
        self._prefix = prefix
        self._address = REGISTER_BASE + offset

    def add(
        self,
        name: str,
        width_bytes: int,
        text: str,
        latching: Latching = _PLAN,
        *,
        fields: tuple[Field, ...] = (),
        kind: Literal["unsigned", "signed", "real"] = "unsigned",
        default: int = 0,
        read_only: bool = False,
    ) -> None:
        name = self._prefix + name
        self._table.append(
            Register(name, self._address, width_bytes, text, fields, kind, default, latching, read_only)
        )
        self._address += 8

    def add_mixing(self, depth: int) -> None:
        self.add(
            "DEPTH", 1, "higher is in front; on a tie, layers, then the window, then planes", default=depth
        )
        self.add("ALPHA", 1, "opacity, 0..255", default=255)
        self.add("BLEND", 1, "a `BlendMode`")
        self.add("FX", 4, "the FX slot to run on it; 0 for none")
        self.add("TAG", 4, "names it across frames, for interpolation; 0 never eases", _BAND)

    def add_placement(self, latching: Latching) -> None:
        self.add("X", 4, "scroll: the pixel shown at the screen's left edge", latching, kind="signed")
        self.add("Y", 4, "scroll: the pixel shown at the screen's top edge", latching, kind="signed")
        for index, name in enumerate(MATRIX):
            text = "one coefficient of the 3x3 transform, applied after the scroll"
            self.add(name, 8, text, latching, kind="real", default=int(index % 4 == 0))

    def add_map(self, base: int) -> None:
        self.add("MAP", 4, "the map's address in VRAM", default=base)
        self.add("TILES", 4, "the address in VRAM of tile 0")
        self.add("BLANK", 4, "a tile number that is never drawn; -1 for none", kind="signed", default=-1)
        self.add("TOP", 2, "the first map row in use, so that bands of lines can share a map")
        self.add("ROWS", 2, "the map rows in use from TOP; 0 for all the rest")
        self.add("WIDTH", 2, "columns after which `wrap` applies; 0 repeats the whole map")
        self.add("HEIGHT", 2, "rows after which `wrap` applies; 0 repeats the rows in use")
        self.add("LEFT", 2, "the first screen column that it is drawn on")
        self.add("RIGHT", 2, "the column after the last that it is drawn on", default=0xFFFF)
        self.add("MOSAIC", 1, "the side of the blocks that it is drawn in; 0 and 1 are off")

    def add_screens(self) -> None:
        self.add("SCREEN", 2, "the screens that it is drawn on", fields=features.SCREEN, default=1)
        self.add("MASK", 1, "the masking windows that cut it", fields=features.MASK)

    def add_cell_rules(self) -> None:
        text = "the depth of its cells that have priority; -1 leaves them to PRIORITY"
        self.add("HIGH_DEPTH", 4, text, kind="signed", default=-1)
        self.add("PALETTE", 1, "added to the palette number of every cell")


def scroll_columns(profile: Profile) -> int:
    """How many COLUMN registers a layer has. On a screen wider than 64 columns they repeat."""
    return min(-(-profile.width // COLUMN_WIDTH), _MOST_COLUMNS)


def has_mode_7(profile: Profile) -> bool:
    """Mode 7 needs 32 KiB of VRAM and 256 colours."""
    return profile.vram_bytes >= 0x8000 and profile.palette_count * profile.palette_size >= 256


def layer_names(profile: Profile) -> list[str]:
    """The prefixes of the tile layers' registers, the window's last."""
    names = [f"BG{index}" for index in range(profile.tile_layers)]
    return [*names, WINDOW_NAME] if profile.has_window else names


PLANE_NAMES = tuple(f"PLANE{index}" for index in range(SPRITE_PLANES))


def _add_globals(table: list[Register], profile: Profile) -> None:
    block = _Block(table, "", 0)
    block.add("DISPLAY", 1, "the display's switches", fields=DISPLAY_FIELDS)
    block.add("STAT", 1, "the beam's mode, and what raises `on_stat`", Latching.NONE, fields=STAT_FIELDS)
    block.add("LY", 2, "the line that the beam is on", Latching.NONE, read_only=True)
    block.add("LYC", 2, "the line that LY is compared with", Latching.NONE)
    black = profile.color.encode((0, 0, 0))
    block.add(
        "BACKDROP", 4, "the colour behind everything, from `profile.color.encode`", _LINE, default=black
    )
    block.add("BRIGHTNESS", 1, "0 is black, 128 normal and 255 white", _LINE, default=NORMAL_BRIGHTNESS)
    block.add("PRIORITY", 1, "0 ignores the priority of cells and sprites", default=1)
    block.add("FRAME_FX", 4, "the FX slot to run on the finished picture; 0 for none")
    block.add("SPRITE_FIRST", 2, "the OAM entry from which the line limits count; vary it to flicker", _BAND)
    text = "the first entry, counting from SPRITE_FIRST, that the last frame dropped; -1 for none"
    block.add("SPRITE_DROPPED", 4, text, Latching.NONE, kind="signed", read_only=True)
    block.add("PAD0", 2, "the `Button`s held on the first pad", Latching.NONE, read_only=True)
    block.add("PAD1", 2, "the `Button`s held on the second pad", Latching.NONE, read_only=True)
    if profile.costs.double_speed:
        block.add("SPEED", 1, "1 halves the cost of bus accesses and OAM DMA", Latching.NONE)


def _add_screen_features(table: list[Register]) -> None:
    block = _Block(table, "", 0x200)
    block.add("QUIRKS", 1, "rules of the real machines, which their ports switch on", fields=features.QUIRKS)
    block.add("BORDER", 2, "black columns at each side; the line limits shrink with the picture")
    block.add("LEFT_MASK", 1, "what is hidden in the leftmost 8 columns", fields=features.LEFT_MASK)
    block.add("TINT", 1, "greyscale and emphasis", fields=features.TINT)
    block.add("SHADOW", 2, "shadow and highlight", fields=features.SHADOW)
    block.add("MATH", 1, "colour math", fields=features.MATH)
    block.add("MATH_MASK", 1, "the colour window, which MATH refers to", fields=features.MASK_AREA)
    for window in ("MASK1", "MASK2"):
        block.add(f"{window}_LEFT", 2, "the masking window's first column", _LINE, default=1)
        block.add(f"{window}_RIGHT", 2, "its last column; it is empty if this is less than LEFT", _LINE)
    block.add("FIXED_COLOR", 4, "the sub screen's backdrop, from `profile.color.encode`", _LINE)


def _add_mode_7(table: list[Register]) -> None:
    block = _Block(table, "M7_", 0x300)
    block.add("CONTROL", 1, "Mode 7's switches", fields=features.MODE_7)
    for name in "ABCD":
        text = "one coefficient of the matrix from screen to map, in 256ths"
        block.add(name, 4, text, _LINE, kind="signed", default=256 * (name in "AD"))
    for axis in "XY":
        block.add(f"CENTER_{axis}", 4, "the map pixel that the matrix turns about", _LINE, kind="signed")
    for axis in "XY":
        block.add(axis, 4, "Mode 7's scroll", _LINE, kind="signed")


@cache
def video_registers(profile: Profile) -> tuple[Register, ...]:
    """Every register but the APU's, by address."""
    table: list[Register] = []
    _add_globals(table, profile)
    control = SOLID_ZERO.written(0, profile.solid_zero)
    if profile.has_window:
        block = _Block(table, f"{WINDOW_NAME}_", 0x100)
        default = REPLACES.written(control, 1)
        block.add(
            "CONTROL", 2, "the window's switches", fields=(*LAYER_FIELDS, REPLACES, REARMS), default=default
        )
        block.add_mixing(depth=0)
        block.add_map(profile.map_bases[profile.tile_layers])
        block.add("X", 4, "the screen column of the window's left edge", _BAND, kind="signed")
        block.add("Y", 4, "the line on which the window starts", _BAND, kind="signed")
        block.add("ROW", 4, "added to the window's own row counter", _BAND, kind="signed")
        block.add("SPLIT", 1, "makes X and Y split the screen, as on the Genesis", fields=features.SPLIT)
        block.add_cell_rules()
        block.add_screens()
    _add_screen_features(table)
    if profile.ports == "nes" and profile.real_encodings:
        text = "the name tables: 0 four screens, 1 horizontal, 2 vertical, 3 or 4 one screen"
        _Block(table, "", 0x2F8).add("MIRRORING", 1, text, Latching.NONE)
    if has_mode_7(profile):
        _add_mode_7(table)
    for index in range(profile.tile_layers):
        block = _Block(table, f"BG{index}_", 0x1000 + 0x100 * index)
        block.add(
            "CONTROL", 2, "the layer's switches", fields=(*LAYER_FIELDS, COLUMN_SCROLL), default=control
        )
        block.add_mixing(depth=index)
        block.add_map(profile.map_bases[index])
        block.add_placement(_LINE)
        block.add_cell_rules()
        block.add_screens()
    for index, name in enumerate(PLANE_NAMES):
        block = _Block(table, f"{name}_", 0x2000 + 0x100 * index)
        block.add(
            "CONTROL", 1, "the plane's switches", fields=(ENABLED, features.LEVELS), default=int(index == 0)
        )
        block.add_mixing(depth=128 + index)
        block.add_placement(_BAND)
        block.add("DEPTHS", 4, "with `levels`, a depth for each priority of sprite", fields=features.DEPTHS)
        block.add_screens()
    for index in range(profile.tile_layers):
        block = _Block(table, f"BG{index}_", 0x3000 + 0x200 * index)
        for column in range(scroll_columns(profile)):
            block.add(f"COLUMN{column}", 4, "with `column_scroll`, added to Y there", _LINE, kind="signed")
    return tuple(table)
