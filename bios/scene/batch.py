"""Many sprites of one size and sheet, as arrays."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import Size, check_frame_size
from bios.scene.atlas import Atlas
from bios.scene.palette import Palette
from vconsole.hardware.api import BlendMode, calling_line

# Each array of a batch, and the value that its elements start with.
_ARRAYS = {
    "x": 0.0,
    "y": 0.0,
    "z": 0.0,
    "tile": np.int64(0),  # The kernels take 64 bits, and NumPy's default in a browser is 32.
    "angle": 0.0,
    "scale": 1.0,
    "alpha": 1.0,
    "flip_x": False,
    "visible": True,
    "generation": np.int64(0),
}


class SpriteBatch:
    """Goes in a `SpriteLayer`'s list and draws what `count` sprites would, with no Python for each.

    `x` and `y` are the top-left corner; `angle` (clockwise degrees) and `scale` act about the centre. Only
    `visible` elements take OAM entries. Raise an element's `generation` when reusing it, so that it snaps.
    Assigning to an array fills it in place.
    """

    __slots__ = ("atlas", "blend", "key", "made_at", "palette", "size", *_ARRAYS)
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    z: NDArray[np.float64]
    tile: NDArray[np.int64]
    angle: NDArray[np.float64]
    scale: NDArray[np.float64]
    alpha: NDArray[np.float64]
    flip_x: NDArray[np.bool_]
    visible: NDArray[np.bool_]
    generation: NDArray[np.int64]

    def __init__(
        self,
        key: str,
        count: int,
        *,
        atlas: Atlas | None,
        palette: Palette | None,
        size: Size = (8, 8),
        blend: BlendMode = BlendMode.NORMAL,
    ) -> None:
        if operator.index(count) < 0:
            raise ValueError(f"batch {key!r}: the count must be 0 or more, not {count}")
        self.key = key
        self.made_at = calling_line()
        """Internal: the line of the game that made it, for the debugger."""
        self.atlas = atlas
        self.palette = palette
        self.blend = blend
        self.size: Size = check_frame_size(size)
        for name, value in _ARRAYS.items():
            setattr(self, name, np.full(count, value))

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"<SpriteBatch {self.key!r} of {len(self)}>"

    def __setattr__(self, name: str, value: Any) -> None:
        array = getattr(self, name, None) if name in _ARRAYS else None
        if array is None:
            object.__setattr__(self, name, value)
        elif value is not array:
            try:
                array[:] = value
            except ValueError:
                raise ValueError(
                    f"batch {self.key!r}: {name} takes one number, or {len(array)} of them"
                ) from None
