"""What one tile or object of a map gives to its walls: solid shapes, one-way shapes or a ladder."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any, NamedTuple

from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.objects import MapObject
from bios.assets.maps.tiles import MapTile, orientation_of_gid
from bios.collision.trapezoids import Trapezoid, cut_line, cut_polygon
from bios.files.limits import check_limit
from bios.files.reading import AssetError
from bios.geometry.primitives import Point, Vec2
from bios.geometry.transform import Transform

MAX_CORNERS = 1024

# The heights of the floor at a tile's left and right edges, for the slopes that need only a name.
_NAMED_SLOPES = {"slope_up": (0.0, 1.0), "slope_down": (1.0, 0.0)}
_ROUND_CORNERS = 16

# The class and the properties of a tile, an object or a layer, by their names in lower case.
Labels = dict[str, Any]


class Role(Enum):
    """Of two roles that one thing has, the earlier counts."""

    LADDER = "ladder"
    ONE_WAY = "one_way"
    SOLID = "solid"


class WallPart(NamedTuple):
    role: Role
    shape: Trapezoid


def labels_of(thing: MapTile | MapObject | MapLayer) -> Labels:
    names = thing.names if isinstance(thing, MapLayer) else (thing.kind,)
    labels = dict.fromkeys(names, True) | thing.properties
    return {name.lower(): value for name, value in labels.items() if name}


class PartReader:
    def __init__(self, data: MapData, names: dict[Role, Sequence[str]]) -> None:
        self._data = data
        self._names = {role: [name.lower() for name in names[role]] for role in Role}

    def role_of(self, labels: Labels, default: Role | None = None) -> Role | None:
        """A `default` role holds for what has none of its own, unless that is marked as not solid."""
        for role, names in self._names.items():
            if any(map(labels.get, names)):
                return role
        return None if any(name in labels for name in self._names[Role.SOLID]) else default

    def of_tile(self, gid: int, layer: MapLayer) -> list[WallPart]:
        """The parts of a tile, measured from the top-left of its cell."""
        tile = self._data.tiles.require(gid, "walls()")
        labels = labels_of(layer) | labels_of(tile)
        cell_width, cell_height = layer.cell_size or self._data.tile_size
        orientation = orientation_of_gid(gid)
        height, width = orientation.apply(tile.pixels).shape[:2]
        corner = Vec2(*tile.offset) + (0, cell_height - height)

        def place(point: Point) -> Vec2:
            return corner + orientation.to_quad(point[0], point[1], width, height)

        role = self.role_of(labels)
        if role is not Role.LADDER and (parts := self._of_outlines(tile, labels, place)) is not None:
            return parts
        return [WallPart(role, Trapezoid.box(0, 0, cell_width, cell_height))] if role else []

    def of_object(self, item: MapObject, layer: MapLayer) -> list[WallPart]:
        """The parts of an object, in map pixels. It has none unless it or its layer is marked."""
        labels = labels_of(layer) | labels_of(item)
        role = self.role_of(labels)
        if role is None:
            return []
        # An LDtk entity, which has an iid, only borrows a tile's picture.
        if item.gid and not item.iid and role is not Role.LADDER:
            tile = self._data.tiles.require(item.gid, "walls()")
            height, width = tile.pixels.shape[:2]
            turn = Transform.rotation(item.rotation, item.handle)

            def place(point: Point) -> Vec2:
                x, y = orientation_of_gid(item.gid).to_quad(point[0], point[1], width, height)
                return turn.apply((item.x + x * item.width / width, item.y + y * item.height / height))

            if (parts := self._of_outlines(tile, labels, place)) is not None:
                return parts
        return [WallPart(role, shape) for shape in self._cut(item, lambda point: point)]

    def _of_outlines(
        self, tile: MapTile, labels: Labels, place: Callable[[Point], Point]
    ) -> list[WallPart] | None:
        """The parts from a tile's slope or its collision shapes. None if it has neither."""
        if slope := self._slope_of(tile, labels):
            height, width = tile.pixels.shape[:2]
            left, right = (height * (1 - share) for share in slope)
            corners = [(0, left), (width, right), (width, height), (0, height)]
            role = self.role_of(labels) or Role.SOLID
            return [WallPart(role, shape) for shape in cut_polygon([place(each) for each in corners])]
        outlines = [item for item in tile.shapes if item.points or (item.width and item.height)]
        if not outlines:
            return None
        parts = []
        for item in outlines:
            if own_role := self.role_of(labels_of(item), self.role_of(labels, Role.SOLID)):
                parts += [WallPart(own_role, shape) for shape in self._cut(item, place)]
        return parts

    def _slope_of(self, tile: MapTile, labels: Labels) -> tuple[float, float] | None:
        for name, heights in _NAMED_SLOPES.items():
            if labels.get(name):
                return heights
        value = labels.get("slope")
        # A class called "slope" only says what the tile's collision shape is.
        if not value or (value is True and tile.shapes):
            return None
        try:
            left, right = map(float, value.replace(",", " ").split() if isinstance(value, str) else value)
        except (TypeError, ValueError):
            left = right = math.nan
        if not (0 <= left <= 1 and 0 <= right <= 1):
            cause = f"tile {tile.id} of {tile.tileset!r} has slope = {value!r}"
            remedy = (
                'give the heights at its left and right from 0 to 1, such as "0 0.5", or a collision shape'
            )
            raise AssetError(self._data.path, cause, remedy)
        return left, right

    def _cut(self, item: MapObject, place: Callable[[Point], Point]) -> Iterator[Trapezoid]:
        corners = [place(corner) for corner in _corners_of(item)]
        if item.shape == "polyline":
            return (cut_line(start, end) for start, end in pairwise(corners))
        check_limit(self._data.path, len(corners), MAX_CORNERS, "corners in one collision shape")
        return cut_polygon(corners)


def _corners_of(item: MapObject) -> Sequence[Point]:
    if item.points or not (item.width and item.height):
        return item.points
    left, top, right, bottom = item.x, item.y, item.x + item.width, item.y + item.height
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    if item.shape in ("ellipse", "capsule"):
        shorter = min(item.width, item.height)
        radius = Vec2(*((shorter, shorter) if item.shape == "capsule" else (item.width, item.height))) * 0.5
        quarter = _ROUND_CORNERS // 4
        corners = []
        # Each quarter of the outline turns about a centre of its own. An ellipse's four are one point.
        for turn, (is_right, is_below) in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)]):
            x = right - radius.x if is_right else left + radius.x
            y = bottom - radius.y if is_below else top + radius.y
            angles = (math.tau * (turn * quarter + step) / _ROUND_CORNERS for step in range(quarter + 1))
            corners += [(x + radius.x * math.cos(angle), y + radius.y * math.sin(angle)) for angle in angles]
    return [Transform.rotation(item.rotation, item.handle).apply(corner) for corner in corners]
