"""The moving box that collision works on."""

from __future__ import annotations

from dataclasses import dataclass, field

from bios.geometry.primitives import PLAIN_TYPES, Vec2, plain_number


@dataclass(eq=False)
class Body:
    """A box with a velocity in pixels a frame. `x` and `y` are its top-left corner."""

    x: float
    y: float
    width: float
    height: float
    vx: float = 0.0
    vy: float = 0.0
    on_ground: bool = field(default=False, init=False)
    on_ceiling: bool = field(default=False, init=False)
    on_wall: int = field(default=0, init=False)
    on_ladder: bool = field(default=False, init=False, repr=False)
    climbing: bool = field(default=False, init=False, repr=False)
    riding: Body | None = field(default=None, init=False, repr=False)
    # Where each platform was at this body's last move. Comparing with it tells how far the game moved one.
    _platforms: dict[Body, tuple[float, float]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        numbers = (self.x, self.y, self.width, self.height, self.vx, self.vy)
        if not PLAIN_TYPES.issuperset(map(type, numbers)):
            self.x, self.y, self.width, self.height, self.vx, self.vy = map(plain_number, numbers)
        if not (self.width > 0 and self.height > 0):
            raise ValueError(f"a Body's width and height must be above 0, not {self.width} and {self.height}")

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.height

    @property
    def center(self) -> Vec2:
        """The middle of the box."""
        return Vec2(self.x + self.width / 2, self.y + self.height / 2)

    def overlaps(self, other: Body) -> bool:
        """Whether the two share any area. Boxes that only touch do not."""
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )
