"""`MapObject`: a point, a shape, a tile or a text that is placed freely on a map."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from bios.geometry.primitives import IntRect, Point, Vec2
from bios.geometry.transform import Transform

if TYPE_CHECKING:
    from bios.motion.paths.sprite_path import SpritePath


class EntityRef(NamedTuple):
    """The value of an LDtk field that points to an entity: its `level`'s name, and its `iid`."""

    level: str
    iid: str


@dataclass(frozen=True)
class MapObject:
    """Something placed on an object layer. Positions are in map pixels, with the layer's offset applied.

    `x` and `y` are the top-left of its box before `rotation`, also for a tile. It turns about `handle`.
    """

    id: int
    name: str
    kind: str
    layer: str
    shape: str
    x: float
    y: float
    width: float
    height: float
    rotation: float
    handle: Vec2
    visible: bool = True
    opacity: float = 1.0
    points: tuple[Vec2, ...] = ()
    gid: int = 0
    text: str = ""
    properties: dict[str, Any] = field(default_factory=dict, hash=False)
    iid: str = ""

    @property
    def center(self) -> Vec2:
        """The middle of its box, with the rotation applied."""
        middle = (self.x + self.width / 2, self.y + self.height / 2)
        return Transform.rotation(self.rotation, self.handle).apply(middle)

    @property
    def bounds(self) -> IntRect:
        """The upright box around it: rotation applied, and all the points of a polygon or polyline."""
        turn = Transform.rotation(self.rotation, self.handle)
        corners = [turn.apply((self.x + x, self.y + y)) for x in (0, self.width) for y in (0, self.height)]
        points = self.points or corners
        # Rounding first keeps a tiny error in the rotation from adding a whole pixel.
        xs = [round(x, 6) for x, _ in points]
        ys = [round(y, 6) for _, y in points]
        left, top = math.floor(min(xs)), math.floor(min(ys))
        return IntRect(left, top, math.ceil(max(xs)) - left, math.ceil(max(ys)) - top)

    def route(
        self,
        speed: float = 30,
        *,
        back: bool = False,
        wait: float = 0,
        through: Iterable[Point] | None = None,
        **node_fields: Any,
    ) -> SpritePath:
        """A new path along a polyline or round a polygon, in pixels a second.

        `back` adds the way home. `wait` is the seconds to stand at each corner, in a node labelled "wait".
        With `through`, any object has a route: from its `center`, through those points.
        """
        # Most maps have no routes, and should not wait for these imports.
        from bios.motion.curve import Curve
        from bios.motion.pacing import PathPacing
        from bios.motion.paths.nodes import SpritePathMove, SpritePathNode
        from bios.motion.paths.sprite_path import SpritePath

        if not self.points and through is None:
            raise ValueError(
                f"object {self.name or self.id!r} is a {self.shape}: a route needs a polyline or a polygon, "
                "or points to go through="
            )
        points = list(self.points) if through is None else [self.center, *(Vec2(*each) for each in through)]
        if self.shape == "polygon" and through is None:
            points.append(points[0])
        if back:
            points += points[-2::-1]
        pacing = PathPacing.speed(speed)
        if wait:
            wait_fields: dict[str, Any] = node_fields | {"label": "wait"}
            stand = SpritePathNode(SpritePathMove.stay(), PathPacing.eased(wait), **wait_fields)
            nodes = []
            for point in points[1:]:
                nodes += [SpritePathNode(SpritePathMove.to(point), pacing, **node_fields), stand]
            return SpritePath(nodes or [stand], points[0])
        curve = Curve.line(points[0], points[min(1, len(points) - 1)])
        for point in points[2:]:
            curve = curve.line_to(point)
        return SpritePath([SpritePathNode(SpritePathMove.on_curve(curve), pacing, **node_fields)], points[0])
