"""The eight orientations of art: a quarter turn first, then the flips."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import Rotation, Size, Space, Vec2


def check_rotation(rotation: object) -> Rotation:
    """Refuse an angle where a quarter turn belongs."""
    if isinstance(rotation, Rotation):
        return rotation
    if isinstance(rotation, int | float) and rotation == 0:
        return Rotation.NONE
    raise TypeError(
        f"rotation={rotation!r}: `rotation` is a quarter turn of the art, such as Rotation.ROT90. "
        f"For an angle in degrees use `transform`: transform=Transform.rotation({rotation!r})"
    )


def check_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise TypeError(f"space must be Space.QUAD or Space.LAYER, not {space!r}")
    return space


def orient_point(x: float, y: float, size: Size, rotation: Rotation, flip_x: bool, flip_y: bool) -> Vec2:
    """Map a point of the art onto a quad of `size`."""
    width, height = size
    x, y = ((x, y), (width - y, x), (width - x, height - y), (y, height - x))[check_rotation(rotation)]
    return Vec2(width - x if flip_x else x, height - y if flip_y else y)


def orient_pixels(
    art: NDArray[np.bool_], rotation: Rotation, flip_x: bool, flip_y: bool
) -> NDArray[np.bool_]:
    return np.rot90(art, -int(rotation))[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
