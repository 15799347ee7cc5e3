"""Read the objects of a map: their tiles, their ids and the order in which they are drawn."""

from __future__ import annotations

import itertools
from dataclasses import replace

from bios.assets.maps.data import MapLayer
from bios.assets.maps.objects import MapObject
from bios.assets.tiled.document import TiledNode
from bios.assets.tiled.properties import overlay
from bios.assets.tiled.shapes import ResolvedObject, ShapeReader
from bios.assets.tiled.tilesets import Tileset, Tilesets


class ObjectReader:
    def __init__(self, tilesets: Tilesets, shapes: ShapeReader) -> None:
        self._tilesets = tilesets
        self._shapes = shapes
        self._objects: list[MapObject] = []
        self.draw_order: list[int] = []

    def read_layer(self, node: TiledNode, layer: MapLayer) -> None:
        first = len(self._objects)
        self._objects += [self._read(item, layer) for item in node.children("objects", "object")]
        places = list(range(first, len(self._objects)))
        if node.text("draworder", "topdown") != "index":
            places.sort(key=lambda place: self._objects[place].handle.y)
        self.draw_order += places

    def objects(self) -> list[MapObject]:
        """All that were read. Early versions of Tiled saved no ids, and merged files may repeat one."""
        spare_ids = itertools.count(max((item.id for item in self._objects), default=0) + 1)
        taken = {0}
        objects = []
        for item in self._objects:
            objects.append(replace(item, id=next(spare_ids)) if item.id in taken else item)
            taken.add(item.id)
        return objects

    def _read(self, node: TiledNode, layer: MapLayer) -> MapObject:
        node, properties, template_tileset = resolved = self._shapes.resolve(node)
        gid = node.integer("gid", 0)
        if not gid:
            return self._shapes.read(resolved, layer)
        if template_tileset:
            gid = self._tilesets.renumber(template_tileset, gid)
        tile = self._tilesets.require(gid, node.where)
        tileset = self._tilesets.tileset_of(gid)
        assert isinstance(tileset, Tileset)
        if node.kind:
            properties = overlay(tileset.own_properties(tile.id), properties)
        else:
            properties = overlay(tile.properties, properties)
            node = TiledNode(node.path, node.where, node.values | {"class": tile.kind})
        item = self._shapes.read(ResolvedObject(node, properties), layer)
        tile_height, tile_width = tile.pixels.shape[:2]
        width, height = item.width or tile_width, item.height or tile_height
        align_x, align_y = _alignment(tileset.alignment)
        x = item.x + (tile.offset[0] * width / tile_width - align_x * width)
        y = item.y + (tile.offset[1] * height / tile_height - align_y * height)
        return replace(item, shape="tile", gid=gid, x=x, y=y, width=width, height=height, points=())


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
