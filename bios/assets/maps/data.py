"""A map as plain data. The reader of each file format gives this, and the rest of the package uses it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bios.assets.maps.objects import MapObject
from bios.assets.maps.tiles import Gids, TileCatalog
from bios.files.images.picture import Pixels
from bios.geometry.primitives import IntRect, Vec2
from vconsole.hardware.api import BlendMode, Rgba

MAX_LAYERS = 1024
MAX_TILESETS = 1024
MAX_TILE_SIDE = 1024
# These count all of a map's objects. Each instance repeats its template, so a small file can claim millions.
MAX_POINTS = 100_000
MAX_PROPERTIES = 1_000_000
NO_TINT = (1.0, 1.0, 1.0, 1.0)


@dataclass(eq=False)
class MapLayer:
    """A layer, with what it inherits from its groups. An object layer has neither `gids` nor `image`."""

    names: tuple[str, ...] = ()  # The names of its groups, and then its own.
    visible: bool = True
    offset: tuple[float, float] = (0, 0)
    parallax: tuple[float, float] = (1, 1)
    opacity: float = 1.0
    tint: tuple[float, ...] = NO_TINT
    blend: BlendMode = BlendMode.NORMAL
    properties: dict[str, Any] = field(default_factory=dict)
    gids: Gids | None = None  # These start at the top-left of the map's bounds, plus `offset`.
    cell_size: tuple[int, int] | None = None  # This is given if it may differ from the map's tile size.
    image: Pixels | None = None
    repeats: tuple[bool, bool] = (False, False)  # Whether the image repeats across, and down.

    @property
    def name(self) -> str:
        return self.names[-1]

    @property
    def holds_objects(self) -> bool:
        return self.gids is None and self.image is None

    def is_named(self, name: str) -> bool:
        """Whether `name` is its own, that of one of its groups, or a path such as "cave/walls"."""
        return f"/{name}/" in f"/{'/'.join(self.names)}/"


@dataclass
class MapData:
    path: Path
    name: str
    tile_size: tuple[int, int]
    cells: IntRect  # The bounds, counted in tiles.
    tiles: TileCatalog
    layers: list[MapLayer]  # The bottom one comes first.
    objects: list[MapObject]
    draw_order: list[int]  # The places in `objects`, from back to front.
    properties: dict[str, Any]
    background: Rgba | None = None
    parallax_origin: tuple[float, float] | None = None
    # The direction, across and down, in which tiles that overlap are painted.
    paint_order: tuple[int, int] = (1, 1)
    # Where an object's picture is drawn, by the object's id, if that is not simply its own box.
    picture_boxes: dict[int, IntRect] = field(default_factory=dict)
    pixel_size: tuple[int, int] | None = None  # This is given if the map may end within a cell.
    # These are for a level of a project that has several.
    level_names: tuple[str, ...] = ()
    world_position: Vec2 = field(default=Vec2(0, 0))
    neighbors: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def bounds(self) -> IntRect:
        """The bounds in pixels."""
        x, y, columns, rows = self.cells
        width, height = self.tile_size
        return IntRect(x * width, y * height, *(self.pixel_size or (columns * width, rows * height)))

    def parallax_shift(self, axis: int, factor: float, screen_pixels: int) -> float:
        """What a layer adds to its scroll, so that layers line up with the parallax origin mid-screen.

        A map that sets no origin has its layers line up when the camera is at (0, 0).
        """
        if self.parallax_origin is None:
            return 0
        return (1 - factor) * (self.parallax_origin[axis] - screen_pixels / 2)
