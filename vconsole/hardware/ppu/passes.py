"""The draw passes of a band, and their order."""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu.kernels.interface import LayerStyle, PlaneStyle
from vconsole.hardware.ppu.line_limits import SpriteRules
from vconsole.hardware.ppu.mixing import Mixing, PassMixing
from vconsole.hardware.ppu.mode7 import Mode7
from vconsole.hardware.profiles.map_formats import MapFormat
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.blend import BlendMode

_PLACEMENT = struct.Struct("<2q9d")
_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1)
_COMPOSITIONS_KEPT = 512


class MapSource(NamedTuple):
    """Where a layer's cells come from."""

    base: int
    shape: tuple[int, int]
    """Rows and columns."""
    first_tile: int
    signed_tiles: bool
    big_cells: bool
    blank: int
    top: int
    rows: int
    first_palette: int = 0
    tile_count: int = 0
    """If it is not 0, tile numbers wrap at this count."""
    map_format: MapFormat | None = None
    """If it is not the profile's."""

    @property
    def cell_side(self) -> int:
        """The pixels on each side of a cell."""
        return 16 if self.big_cells else 8


@dataclass(frozen=True, slots=True)
class DrawPass:
    """One tile layer, the window or one sprite plane, as a band draws it."""

    name: str
    """The prefix of its registers, such as "BG0"."""
    depth: int
    rank: int
    """Breaks a tie of depths: the layers by number, then the window, then the planes by number."""
    alpha: int
    blend: int
    fx: int
    placement_slot: int
    mixing: PassMixing

    @property
    def order(self) -> tuple[int, int]:
        """Passes are drawn in ascending order, so the greatest is in front."""
        return self.depth, self.rank


@dataclass(frozen=True, slots=True)
class LayerPass(DrawPass):
    """A tile layer or the window. It is drawn on columns `left` to `right - 1`."""

    style: LayerStyle
    source: MapSource
    tile_format: TileFormat
    left: int
    right: int
    is_window: bool
    fixed_placement: bytes | None = None
    """The window has no scroll registers, so its placement is worked out for it."""
    column_slot: int | None = None
    """With column scroll, the slot of its first COLUMN register."""
    mode_7: Mode7 | None = None
    direct_color: bool = False

    def unblended(self) -> LayerPass:
        """The pass as it is drawn on an image of its own, before its alpha and blend mode apply."""
        if self.alpha == 255 and self.blend == BlendMode.NORMAL:
            return self
        return replace(self, style=self.style._replace(alpha=255, blend=BlendMode.NORMAL))


@dataclass(frozen=True, slots=True)
class PlanePass(DrawPass):
    """The OAM entries of one sprite plane."""

    style: PlaneStyle

    def unblended(self) -> PlanePass:
        """The pass as it is drawn on an image of its own, before its alpha and blend mode apply."""
        return self if self.alpha == 255 else replace(self, style=self.style._replace(alpha=255))


Passes = tuple[LayerPass | PlanePass, ...]


class WindowSplit(NamedTuple):
    """The sides of WIN_X and WIN_Y that a window covers, when they split the screen."""

    right: bool
    below: bool


@read_only_data
class Composition:
    """All that the `Latching.PLAN` registers say. It is shared by every frame that has the same values."""

    registers: bytes
    display_on: bool = False
    passes: Passes = ()
    """Back to front, for lines on which the window does not show."""
    window: LayerPass | None = None
    """The window with all of its columns, if it is enabled."""
    window_replaces: bool = False
    enabled_planes: int = 0
    """A bit for each plane."""
    uses_priority: bool = False
    frame_fx: int = 0
    blends_a_plane: bool = False
    """Whether some plane is blended as a whole, and so needs an image of its own."""
    window_split: WindowSplit | None = None
    disarms_window: bool = False
    """Whether the window is disabled with `rearms`, so that it forgets having passed WIN_Y."""
    sprite_rules: SpriteRules | None = None
    wraps_lines: bool = False
    border: int = 0
    tint: int = 0
    mixing: Mixing | None = None


@lru_cache(_COMPOSITIONS_KEPT)
def passes_with_window(composition: Composition, left: int, scroll_y: int) -> Passes:
    """The passes of lines on which the window shows from column `left`, and its row is `line + scroll_y`."""
    window = composition.window
    assert window is not None
    edge = max(left, 0)
    passes = []
    for draw_pass in composition.passes:
        if isinstance(draw_pass, LayerPass) and draw_pass.is_window:
            placement = _PLACEMENT.pack(-left, scroll_y, *_IDENTITY)
            draw_pass = replace(window, left=max(window.left, edge), fixed_placement=placement)
        elif isinstance(draw_pass, LayerPass) and draw_pass.rank == 0 and composition.window_replaces:
            draw_pass = replace(draw_pass, right=min(draw_pass.right, edge))
        passes.append(draw_pass)
    return tuple(passes)


@lru_cache(_COMPOSITIONS_KEPT)
def passes_with_split(composition: Composition, column: int, on_right: bool) -> Passes:
    """The passes of lines on which a window that does not scroll covers one side of a column."""
    window = composition.window
    assert window is not None

    def beside(layer: LayerPass, right_side: bool) -> LayerPass:
        if right_side:
            return replace(layer, left=max(layer.left, column))
        return replace(layer, right=min(layer.right, column))

    passes = []
    for draw_pass in composition.passes:
        if isinstance(draw_pass, LayerPass) and draw_pass.is_window:
            placement = _PLACEMENT.pack(-composition.border, 0, *_IDENTITY)
            draw_pass = replace(beside(window, on_right), fixed_placement=placement)
        elif isinstance(draw_pass, LayerPass) and draw_pass.rank == 0 and composition.window_replaces:
            draw_pass = beside(draw_pass, not on_right)
        passes.append(draw_pass)
    return tuple(passes)
