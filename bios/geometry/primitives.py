"""Points, sizes and boxes. y points down."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

Point: TypeAlias = Sequence[float]
Size: TypeAlias = Sequence[int]

CELL = 8
PLAIN_TYPES = frozenset((int, float))
"""Numbers of these types need no `plain_number`."""


def plain_number(value: float) -> float:
    """A NumPy integer as an `int`, since sums in its own narrow type would overflow. Others are unchanged."""
    return int(value) if isinstance(value, np.integer) else value


def round_half_up(value: float) -> int:
    """Round a position. `round` sends halves to the even side, which makes a steady motion stutter."""
    return math.floor(value + 0.5)


def round_up(value: int, step: int = CELL) -> int:
    """The next multiple of `step`, or `value` if it is one."""
    return -(-value // step) * step


class Vec2(NamedTuple):
    """A point or an offset. Adds and subtracts with any pair; scales by a number."""

    x: float
    y: float

    def __add__(self, other: Point) -> Vec2:  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __radd__(self, other: Point) -> Vec2:
        x, y = other
        return Vec2(x + self.x, y + self.y)

    def __sub__(self, other: Point) -> Vec2:
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: Point) -> Vec2:
        x, y = other
        return Vec2(x - self.x, y - self.y)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        if isinstance(factor, tuple | list):
            raise TypeError(
                "a Vec2 is multiplied by a number; for two pairs write Vec2(a.x * b.x, a.y * b.y)"
            )
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    @property
    def length(self) -> float:
        """The distance from (0, 0)."""
        return math.hypot(self.x, self.y)

    @property
    def unit(self) -> Vec2:
        """The same direction at length 1. (0, 0) stays as it is."""
        return self / (self.length or 1)

    @property
    def angle(self) -> float:
        """Degrees clockwise from the right, -180 to 180."""
        return math.degrees(math.atan2(self.y, self.x))

    @staticmethod
    def from_angle(degrees: float, length: float = 1) -> Vec2:
        """The offset that has this `angle` and `length`."""
        return Vec2(length * math.cos(math.radians(degrees)), length * math.sin(math.radians(degrees)))


class IntRect(NamedTuple):
    """A box of whole pixels."""

    x: int
    y: int
    width: int
    height: int


class Anchor(NamedTuple):
    """A named point of a sprite's art, before any flip or quarter turn."""

    label: str
    x: float
    y: float


class FrameSize(NamedTuple):
    """The size of a frame of art, in pixels."""

    width: int = CELL
    height: int = CELL


def check_frame_size(size: Size) -> FrameSize:
    try:
        width, height = size
        if width > 0 and height > 0 and width % 1 == 0 and height % 1 == 0:
            return FrameSize(int(width), int(height))
    except (TypeError, ValueError):
        pass
    raise ValueError(f"size {size!r} must be two positive whole numbers, such as (16, 16)")


class AssetDimensions(FrameSize):
    """The size of a piece of art that is whole tiles: positive multiples of 8."""

    __slots__ = ()

    GAME_BOY_8X8: ClassVar[AssetDimensions]
    GAME_BOY_8X16: ClassVar[AssetDimensions]
    GAME_BOY_COLOR_8X8: ClassVar[AssetDimensions]
    GAME_BOY_COLOR_8X16: ClassVar[AssetDimensions]
    GAME_BOY_ADVANCE_8X8: ClassVar[AssetDimensions]
    MASTER_SYSTEM_8X8: ClassVar[AssetDimensions]
    MASTER_SYSTEM_8X16: ClassVar[AssetDimensions]
    NES_8X8: ClassVar[AssetDimensions]
    NES_8X16: ClassVar[AssetDimensions]
    SNES_8X8: ClassVar[AssetDimensions]
    SNES_16X16: ClassVar[AssetDimensions]
    SNES_32X32: ClassVar[AssetDimensions]
    SNES_64X64: ClassVar[AssetDimensions]
    GENESIS_32X32: ClassVar[AssetDimensions]

    def __new__(cls, width: int = CELL, height: int = CELL) -> AssetDimensions:
        try:
            valid = width > 0 and height > 0 and width % CELL == 0 and height % CELL == 0
        except TypeError:
            valid = False
        if not valid:
            raise ValueError(
                f"size ({width!r}, {height!r}) must be positive multiples of 8, such as (16, 16)"
            )
        return super().__new__(cls, int(width), int(height))


# Each preset's name ends in its size, such as 8X16.
for _name in AssetDimensions.__annotations__:
    _width, _height = _name.rpartition("_")[2].split("X")
    setattr(AssetDimensions, _name, AssetDimensions(int(_width), int(_height)))


class AssetSlot(NamedTuple):
    """Where one piece lies in an atlas: a sprite's `tile` and `size`."""

    tile: int
    size: FrameSize


class Space(Enum):
    """QUAD is the sprite's own rectangle; LAYER is after its transform and placement, before scroll."""

    QUAD = 0
    LAYER = 1


def check_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise TypeError(f"space must be Space.QUAD or Space.LAYER, not {space!r}")
    return space


class Rotation(IntEnum):
    """Clockwise quarter turns of the art, applied before the flips."""

    NONE = 0
    ROT90 = 1
    ROT180 = 2
    ROT270 = 3


class Edge(Enum):
    """What a read beyond an image finds: nothing, or its nearest pixel."""

    BLANK = 0
    STRETCH = 1
