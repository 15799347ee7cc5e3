"""Bullets, sparks and rain: a batch whose elements are born, fly and die with no Python for each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.geometry.primitives import Point
from bios.scene.batch import SpriteBatch
from bios.scene.masks import FrozenSpriteMask, SpriteMask
from vconsole.hardware.api import BlendMode

if TYPE_CHECKING:
    from bios.assets.art import Art


Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


class Particles(SpriteBatch):
    """A `SpriteBatch` of up to `count` moving frames of `art`. The `visible` elements are the living ones.

    `within` is `(width, height)` or `(x, y, width, height)`: a particle dies once it is wholly outside.
    With `animate`, each particle plays that many frames of the sheet, from its own, over its life.
    """

    __slots__ = ("_animate", "_limits", "_tiles", "age", "frame", "life", "vx", "vy")
    vx: Floats
    vy: Floats
    age: Floats
    life: Floats
    frame: NDArray[np.int64]

    def __init__(
        self,
        key: str,
        count: int,
        art: Art,
        *,
        within: Sequence[float] | None = None,
        animate: int = 1,
        blend: BlendMode = BlendMode.NORMAL,
    ) -> None:
        super().__init__(key, count, atlas=art.atlas, palette=art.palette, size=art.size, blend=blend)
        if any(frame.palette is not art.palette for frame in art.frames):
            raise ValueError(f"particles {key!r} have one palette, but {art} needs more: use fewer colours")
        if not 1 <= animate <= len(art.frames):
            raise ValueError(f"particles {key!r}: animate must be 1 to {len(art.frames)}, not {animate}")
        if within is not None and len(within) not in (2, 4):
            raise ValueError(f"particles {key!r}: within is (width, height) or (x, y, width, height)")
        self._tiles = np.array([frame.tile for frame in art.frames])
        self._animate = animate
        self._limits: tuple[float, ...] | None = None
        if within is not None:
            x, y, width, height = (0, 0, *within)[-4:]
            self._limits = x - art.size.width, y - art.size.height, x + width, y + height
        self.visible[:] = False
        self.vx = np.zeros(count)
        self.vy = np.zeros(count)
        self.age = np.zeros(count)
        self.life = np.full(count, math.inf)
        self.frame = np.zeros(count, np.int64)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("vx", "vy", "age", "life", "frame") and hasattr(self, name):
            getattr(self, name)[:] = value
        else:
            super().__setattr__(name, value)

    @property
    def alive(self) -> Indices:
        """The indices of the living particles."""
        return self.visible.nonzero()[0]

    def emit(
        self,
        at: Sequence[ArrayLike],
        degrees: ArrayLike = 0,
        speed: ArrayLike = 0,
        *,
        frame: ArrayLike = 0,
        life: ArrayLike = math.inf,
    ) -> Indices:
        """Start particles centred on `at`, an `(x, y)`, and return their indices.

        Any number may be an array; they broadcast, and each element is a particle. `degrees` are clockwise
        from the right, `speed` is in pixels a frame and `life` in frames. Those that do not fit are left out.
        """
        given = (*at, degrees, speed, frame, life)
        if len(given) != 6:
            raise ValueError(f"particles {self.key!r}: `at` is (x, y), and each may be an array")
        table = np.empty((6, *np.broadcast(*given).shape))
        for row, value in enumerate(given):
            table[row] = value
        table = table.reshape(6, -1)
        if not table.size:
            return np.empty(0, np.intp)
        self._check(table)
        born = (~self.visible).nonzero()[0][: table.shape[1]]
        x, y, headings, speeds, frames, lives = table[:, : len(born)]
        radians = np.radians(headings)
        self.x[born] = x - self.size[0] / 2
        self.y[born] = y - self.size[1] / 2
        self.vx[born] = speeds * np.cos(radians)
        self.vy[born] = speeds * np.sin(radians)
        self.frame[born] = frames
        self.life[born] = lives
        self.age[born] = 0
        self.tile[born] = self._tiles[self.frame[born]]
        self.angle[born] = 0
        self.scale[born] = 1
        self.alpha[born] = 1
        self.flip_x[born] = False
        self.visible[born] = True
        self.generation[born] += 1
        return born

    def advance(self) -> None:
        """Move every particle by its velocity, and end those that are too old or outside. Once a frame."""
        if not len(alive := self.alive):
            return
        # The lowest free indices are used first, so the tail of a roomy pool is never touched.
        used = slice(alive[-1] + 1)
        x = self.x[used]
        y = self.y[used]
        age = self.age[used]
        living = self.visible[used]
        x += self.vx[used]
        y += self.vy[used]
        age += 1
        living &= age < self.life[used]
        if self._limits:
            left, top, right, bottom = self._limits
            living &= (x > left) & (x < right) & (y > top) & (y < bottom)
        if self._animate > 1:
            alive = self.alive
            played = (self.age[alive] * self._animate / self.life[alive]).astype(np.intp)
            self.tile[alive] = self._tiles[self.frame[alive] + played]

    def centers(self, indices: Indices) -> tuple[Floats, Floats]:
        """The x and the y of these particles' centres, as `emit` takes them."""
        return self.x[indices] + self.size[0] / 2, self.y[indices] + self.size[1] / 2

    def near(self, point: Point, radius: float) -> Indices:
        """The living particles whose centres are within `radius` of a point."""
        if not len(alive := self.alive):
            return alive
        dx = self.x[alive] - (point[0] - self.size[0] / 2)
        dy = self.y[alive] - (point[1] - self.size[1] / 2)
        found: Indices = alive[dx * dx + dy * dy <= radius * radius]
        return found

    def touching(self, *masks: SpriteMask | FrozenSpriteMask) -> Indices:
        """The living particles whose centres are on any of the masks, such as `sprite.mask(Space.LAYER)`."""
        for mask in masks:
            if not isinstance(mask, SpriteMask | FrozenSpriteMask):
                raise TypeError(f"touching takes a mask, such as sprite.mask(Space.LAYER), not {type(mask)}")
        alive = self.alive
        if not len(alive) or not masks:
            return alive[:0]
        x, y = self.centers(alive)
        left, top, width, height = np.array([mask.bounds() for mask in masks]).T[..., None]
        # The boxes get a pixel of slack, since masks nudge points that lie exactly on an edge.
        close = (x >= left - 1) & (x <= left + width) & (y >= top - 1) & (y <= top + height)
        hit = np.zeros(len(alive), np.bool_)
        for number in close.any(axis=1).nonzero()[0]:
            inside = close[number]
            hit[inside] |= masks[number].contains_each(x[inside], y[inside])
        return alive[hit]

    def remove(self, indices: ArrayLike) -> None:
        """End these particles. `remove(particles.alive)` ends them all."""
        if len(chosen := np.atleast_1d(indices)):
            self.visible[chosen] = False

    def _check(self, table: Floats) -> None:
        last = len(self._tiles) - self._animate
        frames = table[-2]
        lives = table[-1]
        if not np.isfinite(table[:-1]).all():
            raise ValueError(f"particles {self.key!r}: a position, direction, speed or frame is not finite")
        if frames.min() < 0 or frames.max() > last:
            raise IndexError(f"particles {self.key!r}: frame must be 0 to {last}")
        if not lives.min() > 0:
            raise ValueError(f"particles {self.key!r}: life must be more than 0 frames")
