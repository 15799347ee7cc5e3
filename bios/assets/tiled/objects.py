"""The objects of a map, with their templates applied."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bios.assets.tiled.document import Node, follow
from bios.assets.tiled.tilesets import Tilesets
from bios.files.limits import MAX_NESTING, check_limit
from bios.geometry.primitives import IntRect, Vec2
from bios.geometry.transform import Transform

if TYPE_CHECKING:
    from bios.motion.paths.sprite_path import SpritePath

# In all objects. A template repeats its own for each instance, so a small file could claim millions.
MAX_POINTS, MAX_PROPERTIES = 100_000, 1_000_000

_SHAPES = ("ellipse", "point", "capsule", "polygon", "polyline", "text")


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
        xs, ys = zip(*((round(x, 6), round(y, 6)) for x, y in self.points or corners), strict=True)
        left, top = math.floor(min(xs)), math.floor(min(ys))
        return IntRect(left, top, math.ceil(max(xs)) - left, math.ceil(max(ys)) - top)

    def route(
        self, speed: float = 30, *, back: bool = False, wait: float = 0, **node_fields: Any
    ) -> SpritePath:
        """A new path along a polyline or round a polygon, in pixels a second.

        `back` adds the way home. `wait` is the seconds to stand at each corner, in a node labelled "wait".
        """
        from bios.motion.curve import Curve
        from bios.motion.pacing import PathPacing
        from bios.motion.paths.nodes import SpritePathMove, SpritePathNode
        from bios.motion.paths.sprite_path import SpritePath

        if not self.points:
            raise ValueError(
                f"object {self.name or self.id!r} is a {self.shape}: a route needs a polyline or a polygon"
            )
        points = list(self.points + self.points[:1] * (self.shape == "polygon"))
        points += points[-2::-1] * back
        if wait:
            pace = PathPacing.speed(speed)
            legs = [SpritePathNode(SpritePathMove.to(point), pace, **node_fields) for point in points[1:]]
            still: dict[str, Any] = node_fields | {"label": "wait"}
            stand = SpritePathNode(SpritePathMove.stay(), PathPacing.eased(wait), **still)
            return SpritePath([node for leg in legs for node in (leg, stand)] or [stand], points[0])
        curve = Curve.line(points[0], points[min(1, len(points) - 1)])
        for point in points[2:]:
            curve = curve.line_to(point)
        node = SpritePathNode(SpritePathMove.on_curve(curve), PathPacing.speed(speed), **node_fields)
        return SpritePath([node], points[0])


class ObjectReader:
    def __init__(self, tilesets: Tilesets) -> None:
        self._tilesets = tilesets
        self._points = self._properties = 0
        self._templates: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}

    def read(
        self, node: Node, layer: str, offset: tuple[float, float], shown: bool, opacity: float
    ) -> MapObject:
        values, properties = self._with_template(node, ())
        node = Node(node.path, node.where, values)
        kind, gid = node.kind, node.integer("gid", 0)
        width, height = node.number("width", 0), node.number("height", 0)
        handle = Vec2(node.number("x", 0) + offset[0], node.number("y", 0) + offset[1])
        x, y = handle
        shape = "tile" if gid else next((name for name in _SHAPES if values.get(name)), "rectangle")
        if gid:
            tile = self._tilesets.require(gid, node.where)
            kind, properties = kind or tile.kind, tile.properties | properties
            tall, wide = tile.pixels.shape[:2]
            width, height = width or wide, height or tall
            tileset = self._tilesets.set_of(gid)
            across, down = _alignment(tileset.alignment if tileset else "")
            x += tile.offset[0] * width / wide - across * width
            y += tile.offset[1] * height / tall - down * height
        rotation = node.number("rotation", 0)
        corners = node.children(shape, "point") if shape in ("polygon", "polyline") else []
        self._points += len(corners)
        self._properties += len(properties)
        check_limit(node.path, self._points, MAX_POINTS, "points or more in its polygons and polylines")
        check_limit(node.path, self._properties, MAX_PROPERTIES, "properties or more in its objects")
        turn = Transform.rotation(rotation, handle)
        return MapObject(
            node.integer("id", 0),
            node.text("name"),
            kind,
            layer,
            shape,
            x,
            y,
            width,
            height,
            rotation,
            handle,
            visible=shown and node.flag("visible", True),
            opacity=opacity * node.number("opacity", 1),
            points=tuple(turn.apply((x + corner.number("x"), y + corner.number("y"))) for corner in corners),
            gid=gid,
            text=node.child("text").text("text"),
            properties=properties,
        )

    def _with_template(self, node: Node, chain: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
        """An object's values and properties, laid over those of its template."""
        if not node.text("template"):
            return node.values, node.properties()
        file = os.path.abspath(node.file("template"))
        if file in chain:
            raise node.refuse("is a template that includes itself", "remove its `template` attribute")
        check_limit(node.path, len(chain), MAX_NESTING, "levels of templates", "detach some of them")
        if file not in self._templates:
            template = follow(node, "template", "template")
            if "object" not in template:
                raise template.wrong("object", "an object")
            inner = template.child("object")
            values, properties = self._with_template(inner, (*chain, file))
            if gid := inner.integer("gid", 0):
                values = values | {"gid": self._tilesets.adopt(template.child("tileset"), gid)}
            self._templates[file] = values, properties
        values, properties = self._templates[file]
        replaced = set(_SHAPES) if any(name in node for name in _SHAPES) else set()
        replaced |= {"class", "type"} if node.kind else set()
        inherited = {key: value for key, value in values.items() if key not in replaced}
        own = {key: value for key, value in node.values.items() if value != ""}
        return inherited | own, _merged(properties, node.properties())


def _merged(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """An instance saves only the members that it changes in a property of a class type."""
    result = defaults | own
    for name, value in own.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            result[name] = defaults[name] | value
    return result


def _alignment(name: str) -> tuple[float, float]:
    """How far across and down its box a tile object's position lies."""
    if name in ("", "unspecified"):
        return 0, 1
    across = 0 if name.endswith("left") else 1 if name.endswith("right") else 0.5
    return across, 0 if name.startswith("top") else 1 if name.startswith("bottom") else 0.5
