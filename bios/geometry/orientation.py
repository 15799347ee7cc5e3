"""From the `rotation` and flips that a game gives to the hardware's `Orientation`."""

from __future__ import annotations

from bios.geometry.primitives import Rotation
from vconsole.hardware.api import Orientation

# Masks ask for an orientation in every hit test, so all of them are worked out in advance.
_ORIENTATIONS = {
    (rotation, flip_x, flip_y): Orientation.of(rotation, flip_x, flip_y)
    for rotation in Rotation
    for flip_x in (False, True)
    for flip_y in (False, True)
}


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


def orientation_of(rotation: Rotation, flip_x: object, flip_y: object) -> Orientation:
    """The orientation of art that is turned and then flipped. An angle for `rotation` is refused."""
    return _ORIENTATIONS[check_rotation(rotation), bool(flip_x), bool(flip_y)]


def mirror_images(tile: bytes) -> list[bytes]:
    """The 64 indices of a tile: as they are, flipped across, flipped down, and flipped both ways."""
    # A row is eight bytes, and reversing all the bytes flips both axes.
    upside_down = memoryview(tile).cast("Q")[::-1].tobytes()
    return [tile, upside_down[::-1], upside_down, tile[::-1]]
