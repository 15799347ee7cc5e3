"""Read the objects of a map, and apply their templates."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from bios.assets.maps.data import MapLayer
from bios.assets.maps.objects import MapObject
from bios.assets.tiled.document import TiledNode, follow
from bios.assets.tiled.tilesets import Tilesets
from bios.files.limits import MAX_NESTING, check_limit
from bios.geometry.primitives import Vec2
from bios.geometry.transform import Transform

# These count all of a map's objects. Each instance repeats its template, so a small file can claim millions.
MAX_POINTS = 100_000
MAX_PROPERTIES = 1_000_000

_SHAPES = ("ellipse", "point", "capsule", "polygon", "polyline", "text")


class _ResolvedObject(NamedTuple):
    """An object's values and properties, laid over those of its template."""

    values: dict[str, Any]
    properties: dict[str, Any]


class ObjectReader:
    def __init__(self, tilesets: Tilesets) -> None:
        self._tilesets = tilesets
        self._point_count = 0
        self._property_count = 0
        self._templates: dict[str, _ResolvedObject] = {}

    def read(self, node: TiledNode, layer: MapLayer) -> MapObject:
        values, properties = self._resolve(node, ())
        node = TiledNode(node.path, node.where, values)
        kind = node.kind
        gid = node.integer("gid", 0)
        width, height = node.number("width", 0), node.number("height", 0)
        handle = Vec2(node.number("x", 0), node.number("y", 0)) + layer.offset
        x, y = handle
        shape = "tile" if gid else next((name for name in _SHAPES if values.get(name)), "rectangle")
        if gid:
            tile = self._tilesets.require(gid, node.where)
            kind = kind or tile.kind
            properties = tile.properties | properties
            tile_height, tile_width = tile.pixels.shape[:2]
            width, height = width or tile_width, height or tile_height
            tileset = self._tilesets.tileset_of(gid)
            align_x, align_y = _alignment(tileset.alignment if tileset else "")
            x += tile.offset[0] * width / tile_width - align_x * width
            y += tile.offset[1] * height / tile_height - align_y * height
        rotation = node.number("rotation", 0)
        corners = node.children(shape, "point") if shape in ("polygon", "polyline") else []
        self._point_count += len(corners)
        self._property_count += len(properties)
        check_limit(node.path, self._point_count, MAX_POINTS, "points or more in its polygons and polylines")
        check_limit(node.path, self._property_count, MAX_PROPERTIES, "properties or more in its objects")
        turn = Transform.rotation(rotation, handle)
        return MapObject(
            id=node.integer("id", 0),
            name=node.text("name"),
            kind=kind,
            layer=layer.name,
            shape=shape,
            x=x,
            y=y,
            width=width,
            height=height,
            rotation=rotation,
            handle=handle,
            visible=layer.visible and node.flag("visible", True),
            opacity=layer.opacity * node.number("opacity", 1),
            points=tuple(turn.apply((x + corner.number("x"), y + corner.number("y"))) for corner in corners),
            gid=gid,
            text=node.child("text").text("text"),
            properties=properties,
        )

    def _resolve(self, node: TiledNode, open_templates: tuple[str, ...]) -> _ResolvedObject:
        if not node.text("template"):
            return _ResolvedObject(node.values, node.properties())
        template = self._template_of(node, open_templates)
        # A shape or a class has several possible keys. If the object gives one, it replaces them all.
        replaced: set[str] = set()
        if any(name in node for name in _SHAPES):
            replaced.update(_SHAPES)
        if node.kind:
            replaced.update(("class", "type"))
        inherited = {key: value for key, value in template.values.items() if key not in replaced}
        own = {key: value for key, value in node.values.items() if value != ""}
        return _ResolvedObject(inherited | own, _merge_properties(template.properties, node.properties()))

    def _template_of(self, node: TiledNode, open_templates: tuple[str, ...]) -> _ResolvedObject:
        file = os.path.abspath(node.file("template"))
        if file in open_templates:
            raise node.refuse("is a template that includes itself", "remove its `template` attribute")
        check_limit(node.path, len(open_templates), MAX_NESTING, "levels of templates", "detach some of them")
        if file not in self._templates:
            template = follow(node, "template", "template")
            if "object" not in template:
                raise template.wrong("object", "an object")
            inner = template.child("object")
            values, properties = self._resolve(inner, (*open_templates, file))
            if gid := inner.integer("gid", 0):
                values = values | {"gid": self._tilesets.renumber(template.child("tileset"), gid)}
            self._templates[file] = _ResolvedObject(values, properties)
        return self._templates[file]


def _merge_properties(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """For a property of a class type, an instance saves only the members that it changes."""
    result = defaults | own
    for name, value in own.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            result[name] = defaults[name] | value
    return result


def _alignment(name: str) -> tuple[float, float]:
    """How far across and down its box a tile object's position lies, from 0 to 1."""
    if name in ("", "unspecified"):
        name = "bottomleft"
    x = y = 0.5
    if name.endswith("left"):
        x = 0
    elif name.endswith("right"):
        x = 1
    if name.startswith("top"):
        y = 0
    elif name.startswith("bottom"):
        y = 1
    return x, y
