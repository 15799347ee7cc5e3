"""A small picture of a whole map, with a marker."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.layers import SpriteLayer
from bios.scene.sprite import Sprite
from bios.world.noise import checked_size
from vconsole.hardware.api import Color

if TYPE_CHECKING:
    from bios.video.video import Video
    from bios.world.camera import Camera


class _HandedPicture(NamedTuple):
    atlas: Atlas
    step: int


class Minimap:
    """`cells` is a 2-D array of numbers into `colors`. The picture has `size`, and a border around it."""

    def __init__(
        self,
        video: Video,
        cells: ArrayLike,
        colors: Sequence[Color],
        *,
        x: int = 4,
        y: int = 4,
        size: Sequence[int] = (46, 46),
        ink: Color = "#ffffff",
        marker: Color | None = None,
        key: str = "minimap",
    ) -> None:
        self.x, self.y = x, y
        self._video = video
        self._key = key
        self._size = checked_size(size)
        self._ink = len(colors) + 1
        profile = video.console.profile
        inks = [ink] if marker is None else [ink, marker]
        most = profile.palette_size - 1 - len(inks)
        if len(colors) > most:
            raise ValueError(
                f"a {profile.name} minimap has room for {most} colours, not {len(colors)}; merge some"
            )
        self._palette = video.upload_palette([(0, 0, 0), *colors, *inks])
        self._markers: dict[tuple[int, int], Atlas] = {}
        self._atlas = self._draw(cells)
        # The pictures that `layer` has given out, oldest first. Any of them may still be on screen.
        self._handed: deque[_HandedPicture] = deque()

    def show(self, cells: ArrayLike) -> None:
        """Draw another map, or the same one after a change."""
        atlas = self._draw(cells)
        if not self._is_handed():
            self._video.release_atlas(self._atlas)
        self._atlas = atlas

    def layer(self, camera: Camera | None = None, z: float = 1000) -> SpriteLayer:
        """The minimap for a frame. With a camera that has bounds, a box marks what it sees."""
        step = self._video.console.steps
        if not self._is_handed():
            self._handed.append(_HandedPicture(self._atlas, step))
        # A picture is off the screen once the next one has had time to be submitted and shown.
        while len(self._handed) > 1 and self._handed[1].step < step - 1:
            self._video.release_atlas(self._handed.popleft().atlas)
        sprites = [self._sprite(self._key, self._atlas, self.x, self.y)]
        if camera is not None:
            if camera.bounds is None:
                raise ValueError(
                    "the minimap cannot place a camera that has no bounds; give it the world's size"
                )
            (x, width), (y, height) = (self._span(camera, axis) for axis in (0, 1))
            if (width, height) not in self._markers:
                inside = np.zeros((height, width), np.uint8)
                self._markers[width, height] = self._framed(inside, len(self._palette) - 1)
            sprites.append(
                self._sprite(f"{self._key} marker", self._markers[width, height], self.x + x, self.y + y)
            )
        return SpriteLayer(self._key, sprites, z=z)

    def _is_handed(self) -> bool:
        return bool(self._handed) and self._handed[-1].atlas is self._atlas

    def _span(self, camera: Camera, axis: int) -> tuple[int, int]:
        bounds = (0, 0, *(camera.bounds or ()))[-4:]
        scale = self._size[axis] / bounds[axis + 2]
        length = min(max(round(camera.size[axis] * scale), 1), self._size[axis])
        start = round(((camera.x, camera.y)[axis] - bounds[axis]) * scale)
        return min(max(start, 0), self._size[axis] - length), length

    def _draw(self, cells: ArrayLike) -> Atlas:
        grid = np.asarray(cells)
        whole = grid.ndim == 2 and grid.size and grid.dtype.kind in "biu"
        if not whole or grid.min() < 0 or grid.max() >= self._ink - 1:
            raise ValueError(
                f"cells must be a 2-D array of numbers 0 to {self._ink - 2}, one for each colour"
            )
        # Each pixel takes the commonest kind in its patch, which keeps coasts clean.
        columns, rows = (
            np.arange(self._size[axis]) * grid.shape[1 - axis] // self._size[axis] for axis in (0, 1)
        )
        votes = [
            np.add.reduceat(np.add.reduceat(grid == kind, columns, 1, np.int32), rows, 0)
            for kind in range(self._ink - 1)
        ]
        return self._framed((np.argmax(votes, axis=0) + 1).astype(np.uint8), self._ink)

    def _framed(self, pixels: NDArray[np.uint8], ink: int) -> Atlas:
        pixels = np.pad(pixels, 1, constant_values=ink)
        pixels = np.pad(pixels, ((0, -pixels.shape[0] % 8), (0, -pixels.shape[1] % 8)))
        return self._video.upload_atlas(pixels, TransparentIndices.GAME_BOY, name=self._key)

    def _sprite(self, key: str, atlas: Atlas, x: int, y: int) -> Sprite:
        return Sprite(key, x, y, size=(atlas.width, atlas.height), atlas=atlas, palette=self._palette)
