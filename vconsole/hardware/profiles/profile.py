"""What a profile says about a machine. Nothing in the hardware tests a profile's name."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import Literal

from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.profiles.colors import RGB888, ColorFormat
from vconsole.hardware.profiles.map_formats import EXPANDED_MAP, MapFormat
from vconsole.hardware.profiles.tile_formats import TileFormat

SPRITE_PLANES = 16

PortAdapter = Literal["gbc"]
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


@dataclass(frozen=True)
class Profile:
    """One machine, as data."""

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
    sprite_tile_order: Literal["rows", "columns", "grid"] = "rows"
    counts_off_side: bool = True
    """Whether sprites beyond the left and right edges use up the line's limits."""
    drops_earlier_pixels: bool = False
    """Whether the pixel limit costs the earlier sprites rather than the later ones."""
    has_gbc_ports: bool = False
    expanded: bool = False
    free_transfers: bool = False
    """Whether accesses, DMA and HDMA take no time and never wait, even with the display on."""
    ports: PortAdapter | None = None
    """The real machine whose own addresses the bus decodes, beside the native ones."""
    real_encodings: bool = True
    """Whether tiles, maps and colours are stored as on the real machine, which its video ports rely on."""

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
        """Distinct tiles that `bios` can show at once. One more number stands for empty cells."""
        return sum(map(len, self.tile_ranges)) - 1

    def expand(self) -> Profile:
        """The same cadence, screen and buttons, with every other limit lifted."""
        if self.expanded:
            return self
        tile_bytes, map_bytes = 65536 * 64, 256 * 256 * 4
        return replace(
            self,
            expanded=True,
            free_transfers=True,
            real_encodings=False,
            color=RGB888,
            vram_bytes=tile_bytes + 17 * map_bytes,
            tile_formats=(TileFormat(8, "packed"),),
            map_format=EXPANDED_MAP,
            map_sizes=tuple((columns, rows) for columns in (64, 32, 128, 256) for rows in (64, 32, 128, 256)),
            map_bases=tuple(tile_bytes + index * map_bytes for index in range(17)),
            tile_ranges=(range(65536),),
            tile_layers=16,
            has_window=True,
            tile_palettes=256,
            sprite_palettes=256,
            shared_palettes=True,
            palette_size=256,
            oam_entries=65536,
            sprites_per_line=None,
            sprite_pixels_per_line=None,
        )
