"""Generated land: terrain at the corners of a grid, and the tiles between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from bios.geometry.primitives import round_half_up
from bios.scene.layers import TileLayer, TileLayerFields, TileWrap
from bios.world.noise import checked_size, simplex_noise
from bios.world.transitions import Transitions

if TYPE_CHECKING:
    from bios.assets.art import Art


class Terrain:
    """A grid of terrain numbers, mended so that `transitions` has a tile for every cell.

    `corners` has one row and one column more than `tiles`. `seed` picks among variants.
    """

    def __init__(self, corners: ArrayLike, transitions: Transitions, seed: int = 0) -> None:
        self.corners = transitions.mend(corners)
        self.tiles = transitions.arrange(self.corners, seed)
        self.size: tuple[int, int] = (self.tiles.shape[1], self.tiles.shape[0])

    @staticmethod
    def generate(
        size: Sequence[int],
        seed: int,
        ranges: Sequence[float],
        transitions: Transitions | None = None,
        **noise: Any,
    ) -> Terrain:
        """A world of (width, height) tiles from `simplex_noise`, which takes the options in `noise`."""
        width, height = checked_size(size)
        heights = simplex_noise((width + 1, height + 1), seed, **noise)
        return Terrain.from_heights(heights, ranges, transitions, seed)

    @staticmethod
    def from_heights(
        heights: ArrayLike, ranges: Sequence[float], transitions: Transitions | None = None, seed: int = 0
    ) -> Terrain:
        """`ranges` holds the height at which each terrain ends; the last also takes all that is higher."""
        limits = np.asarray(ranges, float)
        if limits.ndim != 1 or not 2 <= len(limits) <= 256 or not (np.diff(limits) > 0).all():
            raise ValueError(f"ranges must be 2 to 256 rising heights, such as [0.5, 0.6, 1], not {ranges!r}")
        if np.isnan(heights).any():
            raise ValueError("some heights are NaN; replace them with numbers")
        corners = np.searchsorted(limits[:-1], np.asarray(heights), side="right")
        return Terrain(corners, transitions or Transitions.chain(len(limits)), seed)

    def kind_at(self, x: float, y: float) -> int:
        """The terrain of the corner nearest to a point, which is given in tiles."""
        column = min(max(round_half_up(x), 0), self.size[0])
        row = min(max(round_half_up(y), 0), self.size[1])
        return int(self.corners[row, column])

    def layer(self, key: str, art: Art, *, z: float = 0, **fields: Unpack[TileLayerFields]) -> TileLayer:
        """The world as a layer, with frame n of `art` for tile n. Keep it, and change its `scroll`."""
        needed = int(self.tiles.max()) + 1
        if needed > len(art.frames):
            raise ValueError(
                f"the terrain uses tile {needed - 1}, but {art.path.name} has {len(art.frames)} frames; "
                "check the sheet, and the frame_size that it was loaded with"
            )
        frames = np.array([art.layer(key, frame).tiles for frame in range(needed)])
        cells = frames[self.tiles].transpose(0, 2, 1, 3).reshape(self.size[1] * frames.shape[1], -1)
        defaults: TileLayerFields = {"wrap": TileWrap.BLANK, "tileset": art.tileset}
        return TileLayer(key, cells, z=z, **(defaults | fields))
