"""What a picture file holds, whatever its format."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

DEFAULT_FRAME_SECONDS = 0.1


class Tag(NamedTuple):
    """A named animation. `frames` are one pass in playing order, and a `repeat` of 0 means for ever."""

    name: str
    frames: tuple[int, ...]
    repeat: int = 0


class Slice(NamedTuple):
    """A named box in one frame. `pivot` is measured from the frame's top-left, like the box."""

    name: str
    x: int
    y: int
    width: int
    height: int
    pivot: tuple[float, float] | None = None

    @property
    def point(self) -> tuple[float, float]:
        """The pivot, or without one the middle of the box."""
        return self.pivot or (self.x + self.width / 2, self.y + self.height / 2)


@dataclass(eq=False)
class Picture:
    """A decoded file. `frames` are (height, width, 4) RGBA arrays; `durations` are in seconds.

    An indexed file also has `indices`, an array per frame, and `colors`, such that `colors[indices[n]]` is
    frame n. `slices` has a tuple per frame. The frames of a JSON sheet also have `names` and their own
    `sizes`, and each lies at the top-left of its array.
    """

    path: Path
    frames: list[Pixels] = field(repr=False)
    durations: list[float] = field(default_factory=list, repr=False)
    indices: list[Pixels] | None = field(default=None, repr=False)
    colors: Pixels | None = field(default=None, repr=False)
    tags: tuple[Tag, ...] = ()
    slices: list[tuple[Slice, ...]] = field(default_factory=list, repr=False)
    names: list[str] = field(default_factory=list, repr=False)
    sizes: list[tuple[int, int]] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.durations = self.durations or [DEFAULT_FRAME_SECONDS] * len(self.frames)
        self.slices = self.slices or [()] * len(self.frames)

    @property
    def size(self) -> tuple[int, int]:
        """The (width, height) of a frame."""
        height, width = self.frames[0].shape[:2]
        return width, height


def slices_by_frame(slices: list[dict[int, Slice]], frames: int) -> list[tuple[Slice, ...]]:
    """Each slice comes as its keys, by frame. A key holds until the next, and an empty one hides it."""
    current: dict[int, Slice] = {}
    result = []
    for frame in range(frames):
        current.update({number: keys[frame] for number, keys in enumerate(slices) if frame in keys})
        result.append(tuple(box for _, box in sorted(current.items()) if box.width and box.height))
    return result


def apply_color_key(picture: Picture, color: tuple[int, ...]) -> None:
    """Make every pixel of one colour transparent, and that colour's entry in the file's palette too."""
    arrays = list(picture.frames)
    if picture.colors is not None:
        arrays.append(picture.colors)
    for pixels in arrays:
        pixels[(pixels[..., :3] == color[:3]).all(axis=-1), 3] = 0
