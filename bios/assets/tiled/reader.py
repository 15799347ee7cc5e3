"""Read a Tiled map. Its groups are dissolved, and each layer gets what it inherits from them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bios.assets.maps.data import MAX_LAYERS, MAX_TILE_SIDE, MapData, MapLayer
from bios.assets.maps.images import MapImages
from bios.assets.maps.tiles import TILE_NUMBER, Gids
from bios.assets.tiled.cells import read_cells
from bios.assets.tiled.document import TiledNode
from bios.assets.tiled.objects import ObjectReader
from bios.assets.tiled.project import TiledProject
from bios.assets.tiled.properties import PropertyReader
from bios.assets.tiled.shapes import ShapeReader
from bios.assets.tiled.tilesets import Tilesets, image_of
from bios.files.limits import MAX_CELLS, MAX_NESTING, check_limit
from bios.geometry.primitives import IntRect
from vconsole.hardware.api import BlendMode

_BLEND_MODES = {
    "normal": BlendMode.NORMAL,
    "add": BlendMode.ADD,
    "multiply": BlendMode.MULTIPLY,
    "screen": BlendMode.SCREEN,
}
_PAINT_ORDERS = {"right-down": (1, 1), "right-up": (1, -1), "left-down": (-1, 1), "left-up": (-1, -1)}


class _Chunk(NamedTuple):
    """A part of a tile layer that holds cells, and where it lies. A finite layer is its own only chunk."""

    node: TiledNode
    cells: IntRect


def read_tiled(root: TiledNode, project: TiledProject) -> MapData:
    path = root.path
    orientation = root.text("orientation", "orthogonal")
    if orientation != "orthogonal":
        raise root.refuse(f"is {orientation}, and only orthogonal maps can be shown", "make it orthogonal")
    tile_size = _tile_size(root)
    paint_order = _PAINT_ORDERS.get(root.text("renderorder", "right-down"))
    if paint_order is None:
        raise root.wrong("renderorder", "one of " + ", ".join(_PAINT_ORDERS))

    properties = PropertyReader(project)
    nodes = dict(_walk_layers(root, MapLayer(), properties))
    check_limit(path, len(nodes), MAX_LAYERS, "layers", "merge some")
    infinite = root.flag("infinite")
    chunks = {
        layer: _chunks_of(node, root, infinite)
        for layer, node in nodes.items()
        if node.text("type") == "tilelayer"
    }
    boxes = [chunk.cells for layer_chunks in chunks.values() for chunk in layer_chunks]
    if infinite and boxes:
        cells = _box_around(boxes)
    else:
        cells = IntRect(0, 0, root.integer("width", least=1), root.integer("height", least=1))
    cells_to_keep = cells.width * cells.height * max(len(chunks), 1)
    cells_to_read = sum(box.width * box.height for box in boxes)
    what = f"cells in its layers ({cells.width}x{cells.height} tiles)"
    check_limit(path, max(cells_to_keep, cells_to_read), MAX_CELLS, what)

    images = MapImages(path)
    shapes = ShapeReader(properties)
    tilesets = Tilesets(root, images, shapes, tile_size)
    object_reader = ObjectReader(tilesets, shapes)
    for layer, node in nodes.items():
        if layer in chunks:
            layer.gids = _assemble(node, chunks[layer], cells, tilesets)
        elif node.text("type") == "objectgroup":
            object_reader.read_layer(node, layer)
        elif layer.visible:  # A hidden image is often a sketch that stayed on the artist's machine.
            layer.image = image_of(node, images)
            layer.repeats = node.flag("repeatx"), node.flag("repeaty")
    parallax_origin = (root.number("parallaxoriginx", 0), root.number("parallaxoriginy", 0))
    return MapData(
        path=path,
        name=path.stem,
        tile_size=tile_size,
        cells=cells,
        tiles=tilesets,
        layers=list(nodes),
        objects=object_reader.objects(),
        draw_order=object_reader.draw_order,
        properties=properties.with_defaults(properties.own(root), root.text("class"), "map"),
        background=root.color("backgroundcolor"),
        parallax_origin=parallax_origin if any(parallax_origin) else None,
        paint_order=paint_order,
    )


def _tile_size(root: TiledNode) -> tuple[int, int]:
    width = root.integer("tilewidth", least=1)
    height = root.integer("tileheight", least=1)
    what = "pixels to the side of a tile"
    check_limit(root.path, max(width, height), MAX_TILE_SIDE, what, "use smaller tiles")
    return width, height


def _walk_layers(
    parent: TiledNode, group: MapLayer, properties: PropertyReader
) -> Iterator[tuple[MapLayer, TiledNode]]:
    """Each layer within a group, at any depth, from the bottom up. Their contents are not read yet."""
    check_limit(parent.path, len(group.names), MAX_NESTING, "levels of groups", "ungroup some layers")
    for node in parent.children("layers", "layer"):
        layer = _layer_in_group(node, group)
        own = properties.with_defaults(properties.own(node), node.text("class"), "layer")
        layer.properties = group.properties | own
        if node.text("type") == "group":
            yield from _walk_layers(node, layer, properties)
        else:
            yield layer, node


def _layer_in_group(node: TiledNode, group: MapLayer) -> MapLayer:
    kind = node.text("type")
    mode = node.text("mode", "normal")
    if kind not in ("tilelayer", "imagelayer", "objectgroup", "group"):
        raise node.refuse(f"is of the unknown type {kind!r}", "remove it")
    visible = group.visible and node.flag("visible", True)
    if visible and mode not in _BLEND_MODES:
        raise node.refuse(f"has the blend mode {mode!r}", "choose one of " + ", ".join(_BLEND_MODES))
    # Early versions of Tiled placed an image layer by x and y.
    x, y = (node.number("x", 0), node.number("y", 0)) if kind == "imagelayer" else (0, 0)
    tint = node.color("tintcolor") or (255, 255, 255, 255)
    layer = MapLayer(
        names=(*group.names, node.text("name")),
        visible=visible,
        offset=(group.offset[0] + node.number("offsetx", x), group.offset[1] + node.number("offsety", y)),
        parallax=(
            group.parallax[0] * node.number("parallaxx", 1),
            group.parallax[1] * node.number("parallaxy", 1),
        ),
        opacity=group.opacity * min(max(node.number("opacity", 1), 0), 1),
        tint=tuple(outer * own / 255 for outer, own in zip(group.tint, tint, strict=True)),
        blend=_BLEND_MODES.get(mode) or group.blend,
    )
    if not math.hypot(*layer.parallax) < 1000:
        raise node.refuse("has a parallax factor of 1,000 or more", "lower it")
    return layer


def _chunks_of(layer: TiledNode, root: TiledNode, infinite: bool) -> list[_Chunk]:
    nodes = layer.children("chunks", "chunk")
    data = layer.values.get("data")
    has_own_cells = bool(data.strip() if isinstance(data, str) else data)
    if not nodes and (has_own_cells or not infinite):
        nodes = [layer]
    chunks = []
    for node in nodes:
        x = node.integer("x", 0, least=None)
        y = node.integer("y", 0, least=None)
        width = node.integer("width", root.integer("width", 0), least=1)
        height = node.integer("height", root.integer("height", 0), least=1)
        chunks.append(_Chunk(node, IntRect(x, y, width, height)))
    return chunks


def _box_around(boxes: list[IntRect]) -> IntRect:
    left = min(box.x for box in boxes)
    top = min(box.y for box in boxes)
    right = max(box.x + box.width for box in boxes)
    bottom = max(box.y + box.height for box in boxes)
    return IntRect(left, top, right - left, bottom - top)


def _assemble(layer: TiledNode, chunks: list[_Chunk], cells: IntRect, tilesets: Tilesets) -> Gids:
    """A layer's gids over the whole map. Each is checked to be in a tileset."""
    gids = np.zeros((cells.height, cells.width), np.uint32)
    for node, box in chunks:
        part = read_cells(layer, node, box.width, box.height)
        x, y = box.x - cells.x, box.y - cells.y
        if x < 0 or y < 0 or x + box.width > cells.width or y + box.height > cells.height:
            remedy = "resize the map in Tiled so that it covers the layer"
            raise layer.refuse("reaches outside the map", remedy)
        gids[y : y + box.height, x : x + box.width] = part
    gids[gids & TILE_NUMBER == 0] = 0  # An empty cell may have flip bits left over.
    for gid in np.unique(gids).tolist():
        if gid and tilesets.get(gid) is None:
            row, column = divmod(int((gids == gid).argmax()), cells.width)
            tilesets.require(gid, f"{layer.where} at column {column + cells.x}, row {row + cells.y}")
    return gids
