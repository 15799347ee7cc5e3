"""The tiles of a map, and their numbers.

A cell holds a *gid*: a tile's number among all of the map's tilesets, from 1, with flips in the top bits. An
empty cell holds 0. The layout is Tiled's, and a reader of another format numbers its tiles the same way.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bios.assets.maps.objects import MapObject
from bios.files.images.picture import Pixels
from vconsole.hardware.api import Orientation

Gids = NDArray[np.uint32]

FLIP_X = 1 << 31
FLIP_Y = 1 << 30
FLIP_DIAGONAL = 1 << 29
# Bit 28 is left out too. Tiled turns hexagons with it, and may leave it set in other maps.
TILE_NUMBER = (1 << 28) - 1


@dataclass(frozen=True, eq=False)
class MapTile:
    """A tile of a map. `gid` numbers it within the map, from 1, and `id` within its `tileset`.

    `shapes` are its collision shapes, measured from its own top-left corner.
    """

    gid: int
    id: int
    tileset: str
    pixels: Pixels = field(repr=False)
    kind: str = ""
    properties: dict[str, Any] = field(default_factory=dict)
    animation: tuple[tuple[int, int], ...] = field(default=(), repr=False)  # (gid, milliseconds)
    offset: tuple[int, int] = field(default=(0, 0), repr=False)
    shapes: tuple[MapObject, ...] = field(default=(), repr=False)


class TileCatalog(Protocol):
    """All the tiles of a map, by gid. Flip bits are ignored."""

    def get(self, gid: int) -> MapTile | None: ...

    def require(self, gid: int, user: str) -> MapTile:
        """Like `get`, but a missing tile is an AssetError that names the `user` of the gid."""

    def described(self) -> Iterator[MapTile]:
        """The tiles that have a class, properties or collision shapes."""


def orientation_of_gid(gid: int) -> Orientation:
    return Orientation(bool(gid & FLIP_DIAGONAL), bool(gid & FLIP_X), bool(gid & FLIP_Y))
