"""A view onto a world larger than the screen."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bios.geometry.body import Body
from bios.geometry.primitives import Space, Vec2, round_half_up
from bios.geometry.transform import IDENTITY
from bios.scene.sprite import Sprite

if TYPE_CHECKING:
    from vconsole.hardware.api import Console


Target = Body | Sprite | Sequence[float]


class Camera:
    """Follows a target, stays inside `bounds` and shakes. Give `scroll` to the layers.

    `bounds` is the world's (width, height), or an (x, y, width, height). The target moves freely in a
    central `dead_zone`. `smoothing` is the share of the remaining distance left after each `follow`.
    """

    def __init__(
        self,
        console: Console,
        bounds: Sequence[float] | None = None,
        *,
        dead_zone: Sequence[float] = (0, 0),
        smoothing: float = 0.0,
        size: Sequence[int] | None = None,
    ) -> None:
        if not 0 <= smoothing < 1:
            raise ValueError(f"smoothing must be from 0 (none) to just under 1, not {smoothing}")
        self._console = console
        self.size = (console.profile.width, console.profile.height) if size is None else tuple(size)
        self.bounds = bounds
        self.dead_zone = dead_zone
        self.smoothing = smoothing
        self.x = self._clamp(0.0, 0)
        self.y = self._clamp(0.0, 1)
        self._placed = False
        self._shake_pixels = 0.0
        self._shake_frames = 1
        self._shake_end = 0

    @property
    def scroll(self) -> tuple[int, int]:
        """The world pixel at the screen's top-left corner, shake included."""
        x, y = self.x, self.y
        if self._console.steps < self._shake_end and (strength := self._shake_now()):
            # Drawing on console.rng would let a shake change what happens in the game.
            step = self._console.steps
            rng = random.Random(step)
            x = self._shaken(x, strength * rng.uniform(0.5, 1) * (1 if step & 2 else -1), 0)
            y = self._shaken(y, strength * rng.uniform(-1, 1), 1)
        return round_half_up(x), round_half_up(y)

    def follow(self, target: Target) -> None:
        """Move towards a point, or the centre of a `Body` or `Sprite`. The first call jumps there."""
        if not self._placed:
            self.look_at(target)
            return
        x, y = _center(target)
        self.x = self._approach(self.x, x, 0)
        self.y = self._approach(self.y, y, 1)

    def look_at(self, target: Target) -> None:
        """Centre on a target at once, as far as the bounds allow."""
        x, y = _center(target)
        self.x = self._clamp(x - self.size[0] / 2, 0)
        self.y = self._clamp(y - self.size[1] / 2, 1)
        self._placed = True

    def shake(self, pixels: float = 3, frames: int = 20) -> None:
        """Shake by up to `pixels`, dying away over `frames`. A stronger shake in progress goes on."""
        if not (0 <= pixels < math.inf and frames >= 1):
            raise ValueError(
                f"a shake needs 0 or more pixels and 1 or more frames, not {pixels} and {frames}"
            )
        if pixels >= self._shake_now():
            self._shake_pixels = pixels
            self._shake_frames = frames
            self._shake_end = self._console.steps + frames

    def to_screen(self, point: Sequence[float]) -> Vec2:
        """Where a world point is on screen."""
        x, y = self.scroll
        return Vec2(point[0] - x, point[1] - y)

    def to_world(self, point: Sequence[float]) -> Vec2:
        """Where a screen point is in the world."""
        x, y = self.scroll
        return Vec2(point[0] + x, point[1] + y)

    def sees(self, target: Target, margin: float = 0) -> bool:
        """Whether a target's centre is in view, or within `margin` pixels of it."""
        x, y = _center(target)
        return -margin <= x - self.x < self.size[0] + margin and -margin <= y - self.y < self.size[1] + margin

    def shows(self, sprite: Sprite) -> bool:
        """Whether any of a sprite's box is on screen. One off screen still counts against the limits."""
        width, height = sprite.size
        left, top = self.scroll
        if sprite.transform is IDENTITY and not sprite.angle:
            x, y = round_half_up(sprite.x) - sprite.origin[0], round_half_up(sprite.y) - sprite.origin[1]
        else:
            xs, ys = zip(*(sprite.to_layer((u, v)) for u in (0, width) for v in (0, height)), strict=True)
            x, y = min(xs), min(ys)
            width, height = math.ceil(max(xs) - x), math.ceil(max(ys) - y)
        return -width < x - left < self.size[0] and -height < y - top < self.size[1]

    def _approach(self, position: float, target: float, axis: int) -> float:
        offset = target - (position + self.size[axis] / 2)
        slack = self.dead_zone[axis] / 2
        goal = self._clamp(position + offset - min(max(offset, -slack), slack), axis)
        return self._clamp(goal + (position - goal) * self.smoothing, axis)

    def _scroll_range(self, axis: int) -> tuple[float, float]:
        if self.bounds is None:
            return -math.inf, math.inf
        if len(self.bounds) not in (2, 4):
            raise ValueError(f"bounds must be (width, height) or (x, y, width, height), not {self.bounds}")
        start = self.bounds[axis] if len(self.bounds) == 4 else 0
        spare = self.bounds[axis - 2] - self.size[axis]
        return (start, start + spare) if spare >= 0 else (start + spare / 2,) * 2

    def _clamp(self, position: float, axis: int) -> float:
        low, high = self._scroll_range(axis)
        return min(max(position, low), high)

    def _shaken(self, position: float, offset: float, axis: int) -> float:
        # Bounce off the bounds where there is room. A world of one screen must still shake.
        low, high = self._scroll_range(axis)
        bounce = not low <= position + offset <= high and low <= position - offset <= high
        return position - offset if bounce else position + offset

    def _shake_now(self) -> float:
        return self._shake_pixels * max(self._shake_end - self._console.steps, 0) / self._shake_frames


def _center(target: Target) -> tuple[float, float]:
    if isinstance(target, Sprite):
        x, y = target.center(Space.LAYER)
    else:
        x, y = target.center if isinstance(target, Body) else target
    if not math.isfinite(x + y):
        raise ValueError(f"the camera cannot look at ({x}, {y}); give finite numbers")
    return x, y
