"""What a profile says about a machine. Nothing in the hardware tests a profile's name."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from numbers import Integral, Real
from typing import Literal, get_args

from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.profiles.checks import check_items, check_type, check_whole, refuse
from vconsole.hardware.profiles.colors import RGB888, ColorFormat
from vconsole.hardware.profiles.map_formats import EXPANDED_MAP, MapFormat
from vconsole.hardware.profiles.tile_formats import TileFormat

SPRITE_PLANES = 16
MAX_TILE_LAYERS = 16
_MAX_WIDTH = 32768
"""The widest picture that the kernels take."""

SpriteTileOrder = Literal["rows", "columns", "grid"]
"""How the tiles of a large sprite follow one another in VRAM."""
PortAdapter = Literal["gbc", "nes", "snes", "genesis"]
"""The real machines whose own addresses the bus can decode."""


class Mode(IntEnum):
    """What the PPU is doing. STAT shows the low two bits."""

    HBLANK = 0
    VBLANK = 1
    SCAN = 2
    DRAW = 3
    IDLE = 4


@dataclass(frozen=True)
class Timing:
    """The beam's geometry in master cycles. Lines count screen rows from 0."""

    line_cycles: int
    lines: int
    vblank_line: int
    vblank_lines: int
    dots: int
    dot_cycles: int
    draw_start: int
    hblank_start: int
    long_dots: tuple[tuple[int, int], ...] = ()
    """(dot, extra cycles) for the dots that last longer."""
    short_line: int | None = None
    """The line that is `short_by` cycles shorter in odd frames."""
    short_by: int = 0
    short_needs_display: bool = False
    draw_penalties: bool = False
    """Scroll, the window and sprites lengthen drawing, as on the Game Boy."""
    early_line_zero: tuple[int, int] | None = None
    """Cycles into the last line from which LY reads 0, and from which LYC = 0 matches."""

    def __post_init__(self) -> None:
        for field in ("line_cycles", "lines", "dots", "dot_cycles"):
            check_whole(self, field, 1)
        check_whole(self, "vblank_line", 1, self.lines - 1, "VBlank starts on one of `lines`")
        check_whole(self, "vblank_lines", 1, self.lines - self.vblank_line, "VBlank ends within `lines`")
        check_whole(self, "draw_start", 0, self.line_cycles - 1, "drawing starts within `line_cycles`")
        check_whole(self, "hblank_start", self.draw_start, self.line_cycles, "`draw_start` to `line_cycles`")
        check_whole(self, "short_by", 0, self.line_cycles - 1, "less than `line_cycles`")
        if self.dot_cycle(self.dots - 1) >= self.line_cycles:
            refuse(self, "dots", "few enough, at `dot_cycles` each, to fit in `line_cycles`")

    @property
    def frame_cycles(self) -> int:
        """Cycles in a frame that is not shortened."""
        return self.line_cycles * self.lines

    def dot_cycle(self, dot: int) -> int:
        """Cycles from the start of a line to the start of a dot."""
        return dot * self.dot_cycles + sum(extra for long_dot, extra in self.long_dots if long_dot < dot)


@dataclass(frozen=True)
class Rate:
    """`count` bytes take `cycles`, moved in whole units of `unit` bytes."""

    count: int
    cycles: int
    unit: int = 1

    def __post_init__(self) -> None:
        for field in ("count", "cycles", "unit"):
            check_whole(self, field, 1)

    def cycles_for(self, length: int) -> int:
        """The time that a transfer of `length` bytes takes."""
        whole = -(-length // self.unit) * self.unit
        return -(-whole * self.cycles // self.count)

    def bytes_in(self, cycles: int) -> int:
        """The bytes that can be moved in the time."""
        return cycles * self.count // self.cycles // self.unit * self.unit


@dataclass(frozen=True)
class Costs:
    """What accesses cost, and the modes in which each memory is open."""

    bus_cycles: int
    bus_bytes: int
    ram_cycles: int
    vram_dma: Rate | None
    """None: the machine has no VRAM DMA, and copies go over the bus."""
    oam_dma: Rate
    oam_bytes: int
    """What the real machine's OAM DMA moves, and so what ours is charged for."""
    hdma_cycles: int
    vram_open: frozenset[Mode]
    oam_open: frozenset[Mode]
    palette_open: frozenset[Mode]
    active_dma: Rate | None = None
    """The slower rate outside VBlank, which also drains the write FIFO."""
    fifo_depth: int = 0
    oam_dma_aligns: bool = False
    """OAM DMA that starts on an odd bus cycle takes one more."""
    refresh: tuple[int, int] | None = None
    """(cycle in the line, length) of the pause that DMA makes on every line."""
    double_speed: bool = False

    def __post_init__(self) -> None:
        # A loop that polls a register ends only because each read moves the beam.
        check_whole(self, "bus_cycles", 2 if self.double_speed else 1, why="an access must take time")
        check_whole(self, "bus_bytes", 1)
        for field in ("ram_cycles", "oam_bytes", "hdma_cycles", "fifo_depth"):
            check_whole(self, field, 0)
        check_type(self, "oam_dma", Rate)
        for field in ("vram_dma", "active_dma"):
            if getattr(self, field) is not None:
                check_type(self, field, Rate)
        for field in ("vram_open", "oam_open", "palette_open"):
            if not set(getattr(self, field)) & (set(Mode) - {Mode.IDLE}):
                refuse(self, field, "a set with a Mode other than IDLE, or a write would wait for ever")


@dataclass(frozen=True)
class Profile:
    """One machine, as data. A field that cannot work raises ValueError, which names it."""

    name: str
    title: str
    master_hz: Fraction
    width: int
    height: int
    timing: Timing
    costs: Costs
    buttons: Button
    color: ColorFormat
    vram_bytes: int
    tile_formats: tuple[TileFormat, ...]
    """The first is the sprites' format, and every layer's at power-on."""
    map_format: MapFormat
    map_sizes: tuple[tuple[int, int], ...]
    """The (columns, rows) that a layer can choose between. The first is every layer's at power-on."""
    map_bases: tuple[int, ...]
    """Each layer's map address at power-on, then the window's."""
    tile_ranges: tuple[range, ...]
    """Tile numbers that a map can name from tile base 0 and that lie clear of those maps."""
    tile_layers: int
    has_window: bool
    solid_zero: bool
    """Whether layers draw colour 0 at power-on."""
    tile_palettes: int
    sprite_palettes: int
    shared_palettes: bool
    palette_size: int
    oam_entries: int
    sprites_per_line: int | None
    sprite_pixels_per_line: int | None
    sprite_tile_order: SpriteTileOrder = "rows"
    counts_off_side: bool = True
    """Whether sprites beyond the left and right edges use up the line's limits."""
    drops_earlier_pixels: bool = False
    """Whether the pixel limit costs the earlier sprites rather than the later ones."""
    has_gbc_ports: bool = False
    """The same as `ports="gbc"`."""
    expanded: bool = False
    """Whether `expand` made this profile. It implies `free_transfers`, and rules out `real_encodings`."""
    free_transfers: bool = False
    """Whether accesses, DMA and HDMA take no time and never wait, even with the display on."""
    ports: PortAdapter | None = None
    """The real machine whose own addresses the bus decodes, beside the native ones."""
    real_encodings: bool = True
    """Whether tiles, maps and colours are stored as on the real machine, which its video ports rely on."""

    def __post_init__(self) -> None:
        self._check_parts()
        self._check_screen()
        self._check_maps()
        self._check_sprites_and_palettes()
        if self.expanded:
            object.__setattr__(self, "free_transfers", True)
            object.__setattr__(self, "real_encodings", False)

    def _check_parts(self) -> None:
        check_type(self, "name", str)
        check_type(self, "timing", Timing)
        check_type(self, "costs", Costs)
        check_type(self, "color", ColorFormat)
        check_type(self, "map_format", MapFormat)
        check_whole(self, "buttons", 0, why="Button flags joined with |")
        if self.ports not in (None, *get_args(PortAdapter)):
            refuse(self, "ports", f"None or one of {list(get_args(PortAdapter))}")
        if self.has_gbc_ports and self.ports not in (None, "gbc"):
            refuse(self, "has_gbc_ports", "False when `ports` names another machine")

    def _check_screen(self) -> None:
        if not isinstance(self.master_hz, Real) or not 0 < self.master_hz < math.inf:
            refuse(self, "master_hz", "a number above 0")
        check_whole(self, "width", 1, _MAX_WIDTH)
        check_whole(self, "height", 1, self.timing.vblank_line, "for more, raise `timing.vblank_line`")
        if self.costs.refresh:
            _, refresh_length = self.costs.refresh
            if refresh_length >= self.timing.line_cycles:
                refuse(self.costs, "refresh", "a pause that is shorter than `timing.line_cycles`")

    def _check_maps(self) -> None:
        check_whole(self, "vram_bytes", 1)
        if self.vram_bytes % self.vram_page_bytes:
            refuse(self, "vram_bytes", f"a multiple of {self.vram_page_bytes}")
        # A layer's CONTROL register has two bits to choose a tile format, and four for a map size.
        check_items(self, "tile_formats", TileFormat, "TileFormats", most=4)
        check_items(self, "map_sizes", Sequence, "(columns, rows) pairs", most=16)
        columns, rows = self.map_format.size_unit
        for size in self.map_sizes:
            if len(size) != 2 or min(size) < 1 or size[0] % columns or size[1] % rows:
                refuse(self, "map_sizes", f"(columns, rows) in whole blocks of {columns}x{rows} cells")
        check_items(self, "tile_ranges", range, "ranges of tile numbers")
        check_whole(self, "tile_layers", 1, MAX_TILE_LAYERS)
        check_items(self, "map_bases", Integral, "VRAM addresses")
        map_count = self.tile_layers + bool(self.has_window)
        if len(self.map_bases) < map_count:
            layers = f"tile_layers={self.tile_layers} and has_window={self.has_window}"
            refuse(self, "map_bases", f"{map_count} addresses, one for each map that {layers} give")
        map_span = max(start + length for start, length in self.map_format.runs(*self.map_sizes[0]))
        if not all(0 <= base <= self.vram_bytes - map_span for base in self.map_bases[:map_count]):
            room = f"the {map_span} bytes that map_sizes[0] spans, within vram_bytes={self.vram_bytes}"
            refuse(self, "map_bases", f"addresses that each leave room for {room}")

    def _check_sprites_and_palettes(self) -> None:
        check_whole(self, "tile_palettes", 1, 256)
        check_whole(self, "sprite_palettes", 1, 256)
        check_whole(self, "palette_size", 2, 256)
        check_whole(self, "oam_entries", 1, 65536)
        for field in ("sprites_per_line", "sprite_pixels_per_line"):
            if getattr(self, field) is not None:
                check_whole(self, field, 0, why="or None for no limit")
        if self.sprite_tile_order not in get_args(SpriteTileOrder):
            refuse(self, "sprite_tile_order", f"one of {list(get_args(SpriteTileOrder))}")

    def __repr__(self) -> str:
        return f"<Profile {self.label}>"

    def __hash__(self) -> int:
        return hash((self.name, self.expanded))

    @property
    def label(self) -> str:
        """The name as messages give it."""
        return f"expanded {self.name}" if self.expanded else self.name

    @cached_property
    def frame_period(self) -> Fraction:
        """The exact mean length of a frame in seconds, with the display on."""
        return (self.timing.frame_cycles - Fraction(self.timing.short_by, 2)) / self.master_hz

    @property
    def palette_count(self) -> int:
        """Palettes in palette RAM: the tile palettes, then the sprite palettes unless they are shared."""
        return self.first_sprite_palette + self.sprite_palettes

    @property
    def first_sprite_palette(self) -> int:
        """Where sprite palette 0 lies in palette RAM."""
        return 0 if self.shared_palettes else self.tile_palettes

    @property
    def port_adapter(self) -> PortAdapter | None:
        """Internal: the adapter on the bus, which `has_gbc_ports` or else `ports` chooses."""
        return "gbc" if self.has_gbc_ports else self.ports

    @property
    def vram_page_bytes(self) -> int:
        """Internal: the size of the pieces in which frame records share VRAM."""
        return 256 if self.vram_bytes <= 1 << 16 else 1 << 14

    @property
    def layer_tiles(self) -> int:
        """Distinct tiles that `bios` can show at once. It keeps one tile number for empty cells."""
        return sum(map(len, self.tile_ranges)) - 1

    def expand(self) -> Profile:
        """The same cadence, screen and buttons, with every other limit lifted."""
        if self.expanded:
            return self
        tile_bytes = 65536 * 64
        map_bytes = 256 * 256 * 4
        map_count = MAX_TILE_LAYERS + 1  # The last is the window's.
        return replace(
            self,
            expanded=True,
            color=RGB888,
            vram_bytes=tile_bytes + map_count * map_bytes,
            tile_formats=(TileFormat(8, "packed"),),
            map_format=EXPANDED_MAP,
            map_sizes=tuple((columns, rows) for columns in (64, 32, 128, 256) for rows in (64, 32, 128, 256)),
            map_bases=tuple(tile_bytes + index * map_bytes for index in range(map_count)),
            tile_ranges=(range(65536),),
            tile_layers=MAX_TILE_LAYERS,
            has_window=True,
            tile_palettes=256,
            sprite_palettes=256,
            shared_palettes=True,
            palette_size=256,
            oam_entries=65536,
            sprites_per_line=None,
            sprite_pixels_per_line=None,
        )
