"""The eight orientations of art: quarter turns clockwise first, then the flips."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

Coordinate = TypeVar("Coordinate", int, float, NDArray[Any])


class Orientation(NamedTuple):
    """Any turn and flips, reduced to an optional swap of the axes that is followed by two mirrors."""

    transpose: bool
    mirror_x: bool
    mirror_y: bool

    @classmethod
    def of(cls, turn: int, flip_x: object, flip_y: object) -> Orientation:
        """The orientation of art that is turned `turn` quarters and then flipped."""
        turn &= 3
        return cls(
            transpose=turn in (1, 3),
            mirror_x=bool(flip_x) != (turn in (1, 2)),
            mirror_y=bool(flip_y) != (turn in (2, 3)),
        )

    def apply(self, art: NDArray[Any]) -> NDArray[Any]:
        """A view of [row, column] art as it is shown."""
        if self.transpose:
            art = art.swapaxes(0, 1)
        return art[:: -1 if self.mirror_y else 1, :: -1 if self.mirror_x else 1]

    def to_quad(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        """Where a point of the art lands on a quad of `width` by `height`."""
        if self.transpose:
            x, y = y, x
        return width - x if self.mirror_x else x, height - y if self.mirror_y else y

    def to_art(self, u: Coordinate, v: Coordinate, width: int, height: int) -> tuple[Coordinate, Coordinate]:
        """The pixel of the art that shows at pixel (u, v) of a quad of `width` by `height`."""
        x = width - 1 - u if self.mirror_x else u
        y = height - 1 - v if self.mirror_y else v
        return (y, x) if self.transpose else (x, y)
