"""Read an object's shape and properties, with its template applied. Maps and tiles both hold objects."""

from __future__ import annotations

import os
from typing import NamedTuple

from bios.assets.maps.data import MAX_POINTS, MAX_PROPERTIES, MapLayer
from bios.assets.maps.objects import MapObject
from bios.assets.tiled.document import TiledNode, follow
from bios.assets.tiled.properties import Properties, PropertyReader, overlay
from bios.files.limits import MAX_NESTING, check_limit
from bios.geometry.primitives import Vec2
from bios.geometry.transform import Transform

_SHAPES = ("ellipse", "point", "capsule", "polygon", "polyline", "text")


class ResolvedObject(NamedTuple):
    """An object's values and properties, laid over those of its template."""

    node: TiledNode
    properties: Properties
    tileset: TiledNode | None = None  # A gid that comes from a template counts in the template's tileset.


class ShapeReader:
    def __init__(self, properties: PropertyReader) -> None:
        self.properties = properties
        self._point_count = 0
        self._property_count = 0
        self._templates: dict[str, ResolvedObject] = {}

    def read(self, resolved: ResolvedObject, layer: MapLayer) -> MapObject:
        """The object, apart from any tile that it shows."""
        node = resolved.node
        handle = Vec2(node.number("x", 0), node.number("y", 0)) + layer.offset
        shape = next((name for name in _SHAPES if node.values.get(name)), "rectangle")
        rotation = node.number("rotation", 0)
        corners = node.children(shape, "point") if shape in ("polygon", "polyline") else []
        properties = self.properties.with_defaults(resolved.properties, node.kind, "object")
        self._point_count += len(corners)
        self._property_count += len(properties)
        check_limit(node.path, self._point_count, MAX_POINTS, "points or more in its polygons and polylines")
        check_limit(node.path, self._property_count, MAX_PROPERTIES, "properties or more in its objects")
        turn = Transform.rotation(rotation, handle)
        return MapObject(
            id=node.integer("id", 0),
            name=node.text("name"),
            kind=node.kind,
            layer=layer.name,
            shape=shape,
            x=handle.x,
            y=handle.y,
            width=node.number("width", 0),
            height=node.number("height", 0),
            rotation=rotation,
            handle=handle,
            visible=layer.visible and node.flag("visible", True),
            opacity=layer.opacity * node.number("opacity", 1),
            points=tuple(turn.apply(handle + (each.number("x"), each.number("y"))) for each in corners),
            text=node.child("text").text("text"),
            properties=properties,
        )

    def resolve(self, node: TiledNode, open_templates: tuple[str, ...] = ()) -> ResolvedObject:
        properties = self.properties.own(node)
        if not node.text("template"):
            return ResolvedObject(node, properties)
        template = self._template_of(node, open_templates)
        # A shape or a class has several possible keys. If the object gives one, it replaces them all.
        replaced: set[str] = set()
        if any(name in node for name in _SHAPES):
            replaced.update(_SHAPES)
        if node.kind:
            replaced.update(("class", "type"))
        inherited = {key: value for key, value in template.node.values.items() if key not in replaced}
        own = {key: value for key, value in node.values.items() if value != ""}
        return ResolvedObject(
            TiledNode(node.path, node.where, inherited | own),
            overlay(template.properties, properties),
            None if "gid" in own else template.tileset,
        )

    def _template_of(self, node: TiledNode, open_templates: tuple[str, ...]) -> ResolvedObject:
        file = os.path.abspath(node.file("template"))
        if file in open_templates:
            raise node.refuse("is a template that includes itself", "remove its `template` attribute")
        check_limit(node.path, len(open_templates), MAX_NESTING, "levels of templates", "detach some of them")
        if file not in self._templates:
            template = follow(node, "template", "template")
            if "object" not in template:
                raise template.wrong("object", "an object")
            inner = template.child("object")
            resolved = self.resolve(inner, (*open_templates, file))
            if inner.integer("gid", 0):
                resolved = resolved._replace(tileset=template.child("tileset"))
            self._templates[file] = resolved
        return self._templates[file]
