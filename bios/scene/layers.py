"""What a cartridge submits: a frame of tile layers and sprite layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, TypedDict

from bios.geometry.orientation import check_rotation
from bios.geometry.primitives import Edge, Point, Rotation
from bios.geometry.transform import IDENTITY, Transform
from bios.scene.gradient import Gradient
from vconsole.hardware.api import BlendMode, CodeLine, calling_line, parse_color, read_only_data

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bios.effects.region import Region
    from bios.effects.stock import ScreenSpaceEffect
    from bios.scene.atlas import Atlas
    from bios.scene.palette import Palette
    from vconsole.hardware.api import Color


_BLACK = (0, 0, 0)


class TileWrap(Enum):
    """What lies beyond a tile map: the map again, its nearest pixel, or nothing."""

    REPEAT = 0
    CLAMP = 1
    BLANK = 2


@dataclass(frozen=True, slots=True)
class TileCell:
    """One 8x8 cell of a map. Without an atlas or palette of its own it uses the layer's."""

    tile: int
    atlas: Atlas | None = None
    palette: Palette | None = None
    flip_x: bool = False
    flip_y: bool = False
    rotation: Rotation = Rotation.NONE

    def __post_init__(self) -> None:
        if self.rotation is not Rotation.NONE:
            object.__setattr__(self, "rotation", check_rotation(self.rotation))


@dataclass
class SpriteLayer:
    """Sprites and sprite batches, drawn by ascending `z`; ties keep their order in the list."""

    key: str
    sprites: Sequence[Any] = ()
    _: KW_ONLY
    z: float = 0
    scroll: Point = (0, 0)
    alpha: float = 1.0
    blend: BlendMode = BlendMode.NORMAL
    transform: Transform = IDENTITY
    effects: Sequence[ScreenSpaceEffect] = ()
    regions: Sequence[Region] = ()
    lines: tuple[int, int] | Sequence[tuple[int, int]] | None = None
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""


@read_only_data
class FrameTable:
    """What each frame of some art puts in a layer. The last entry of `parts` is an empty frame."""

    size: tuple[int, int]
    parts: NDArray[Any]
    """[frame, row, column] of tile numbers, or of colour indices if the frames are not whole cells."""
    holes: frozenset[int] | None = None
    """The transparent ones, if `parts` holds colour indices."""


class TileLayerFields(TypedDict, total=False):
    """The keywords of `TileLayer` besides `z`, for the functions that pass them on."""

    atlas: Atlas | None
    palette: Palette | None
    wrap: TileWrap
    transform_edge: Edge | None
    scroll: Point
    alpha: float
    blend: BlendMode
    transform: Transform
    effects: Sequence[ScreenSpaceEffect]
    regions: Sequence[Region]
    line_scroll: NDArray[Any] | Sequence[float] | Sequence[Point] | None
    column_scroll: NDArray[Any] | Sequence[float] | None
    line_transform: NDArray[Any] | Sequence[Transform] | None
    window: Point | None
    lines: tuple[int, int] | Sequence[tuple[int, int]] | None
    tileset: Sequence[TileCell | None] | Mapping[int, TileCell | None] | None


@dataclass
class TileLayer:
    """A map of 8x8 cells, `tiles[row][column]`: a tile number, a `TileCell`, or None or -1 for nothing.

    With a `tileset`, the numbers in `tiles` index it instead, so a plain array can carry flips and palettes.
    """

    key: str
    tiles: NDArray[Any] | Sequence[Sequence[int | TileCell | None]]
    atlas: Atlas | None = None
    palette: Palette | None = None
    _: KW_ONLY
    wrap: TileWrap = TileWrap.REPEAT
    transform_edge: Edge | None = Edge.BLANK
    z: float = 0
    scroll: Point = (0, 0)
    alpha: float = 1.0
    blend: BlendMode = BlendMode.NORMAL
    transform: Transform = IDENTITY
    effects: Sequence[ScreenSpaceEffect] = ()
    regions: Sequence[Region] = ()
    line_scroll: NDArray[Any] | Sequence[float] | Sequence[Point] | None = None
    column_scroll: NDArray[Any] | Sequence[float] | None = None
    line_transform: NDArray[Any] | Sequence[Transform] | None = None
    window: Point | None = None
    lines: tuple[int, int] | Sequence[tuple[int, int]] | None = None
    tileset: Sequence[TileCell | None] | Mapping[int, TileCell | None] | None = None
    frame_table: FrameTable | None = field(default=None, repr=False)
    """Internal: `Art.tilemap` sets this, so that `tiles` holds frame numbers."""
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""


@dataclass
class Frame:
    """One whole picture: layers by ascending `z` over `backdrop`, then the frame's own effects."""

    layers: Sequence[Any] = ()
    backdrop: Color | Gradient = _BLACK
    effects: Sequence[ScreenSpaceEffect] = ()
    regions: Sequence[Region] = ()
    blend: BlendMode = BlendMode.NORMAL
    line_colors: Mapping[Any, Gradient] | None = None
    """Colours to replace with gradients. A key is a colour, or `(palette, index)` for just that entry."""

    def __post_init__(self) -> None:
        if self.backdrop is not _BLACK and not isinstance(self.backdrop, Gradient):
            parse_color(self.backdrop)  # So that a slip is reported on its own line, not at `submit`.
