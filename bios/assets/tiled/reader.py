"""Read a map: its groups are dissolved into a list of layers, bottom first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bios.assets.tiled.cells import NUMBER, Gids, read_cells
from bios.assets.tiled.document import Node, open_document
from bios.assets.tiled.objects import MapObject, ObjectReader
from bios.assets.tiled.tilesets import Images, Tilesets
from bios.files.images.picture import Pixels
from bios.files.limits import MAX_CELLS, MAX_NESTING, check_limit
from bios.geometry.primitives import IntRect
from vconsole.hardware.api import BlendMode, Rgba

MAX_LAYERS = 1024
MAX_TILE_SIDE = 1024
WHITE = (1.0, 1.0, 1.0, 1.0)

_MODES = {
    "normal": BlendMode.NORMAL,
    "add": BlendMode.ADD,
    "multiply": BlendMode.MULTIPLY,
    "screen": BlendMode.SCREEN,
}
_ORDERS = {"right-down": (1, 1), "right-up": (1, -1), "left-down": (-1, 1), "left-up": (-1, -1)}


@dataclass(eq=False)
class MapLayer:
    """A layer, with what it inherits from its groups. An object layer has neither `gids` nor `image`."""

    names: tuple[str, ...] = ()  # of its groups, then its own
    visible: bool = True
    offset: tuple[float, float] = (0, 0)
    parallax: tuple[float, float] = (1, 1)
    opacity: float = 1.0
    tint: tuple[float, ...] = WHITE
    blend: BlendMode = BlendMode.NORMAL
    properties: dict[str, Any] = field(default_factory=dict)
    gids: Gids | None = None  # over the whole of the map's bounds
    image: Pixels | None = None
    repeats: tuple[bool, bool] = (False, False)

    @property
    def name(self) -> str:
        return self.names[-1]

    def answers_to(self, name: str) -> bool:
        """Its own name, that of one of its groups, or a path such as "cave/walls"."""
        return f"/{name}/" in f"/{'/'.join(self.names)}/"


@dataclass
class TiledMap:
    path: Path
    tile_size: tuple[int, int]
    cells: IntRect  # the bounds, in tiles
    tilesets: Tilesets
    layers: list[MapLayer]
    objects: list[MapObject]
    properties: dict[str, Any]
    background: Rgba | None
    parallax_origin: tuple[float, float]
    order: tuple[int, int]  # the steps across and down in which overlapping tiles are painted

    @property
    def bounds(self) -> IntRect:
        (x, y, columns, rows), (width, height) = self.cells, self.tile_size
        return IntRect(x * width, y * height, columns * width, rows * height)


def read_map(path: Path) -> TiledMap:
    root = open_document(path, "map")
    if (orientation := root.text("orientation", "orthogonal")) != "orthogonal":
        raise root.refuse(f"is {orientation}, and only orthogonal maps can be shown", "make it orthogonal")
    tile_size = root.integer("tilewidth", least=1), root.integer("tileheight", least=1)
    check_limit(path, max(tile_size), MAX_TILE_SIDE, "pixels to the side of a tile", "use smaller tiles")
    if tile_size[0] % 8 or tile_size[1] % 8:
        cause = f"has tiles of {tile_size[0]}x{tile_size[1]} pixels, and the hardware's grid is 8x8"
        raise root.refuse(cause, "use a tile size that is a multiple of 8 each way")
    if (order := root.text("renderorder", "right-down")) not in _ORDERS:
        raise root.wrong("renderorder", "one of " + ", ".join(_ORDERS))

    found = list(_walk(root, MapLayer()))
    check_limit(path, len(found), MAX_LAYERS, "layers", "merge some")
    infinite = root.flag("infinite")
    chunks = {
        layer: _chunks(node, root, infinite) for node, layer in found if node.text("type") == "tilelayer"
    }
    boxes = [box for parts in chunks.values() for _, box in parts]
    cells = _bounds(root, boxes if infinite else [])
    claimed = max(
        cells.width * cells.height * max(len(chunks), 1), sum(box.width * box.height for box in boxes)
    )
    check_limit(path, claimed, MAX_CELLS, f"cells in its layers ({cells.width}x{cells.height} tiles)")

    images = Images(path)
    tilesets = Tilesets(root, images, tile_size)
    object_reader = ObjectReader(tilesets)
    objects = []
    for node, layer in found:
        if layer in chunks:
            layer.gids = _assemble(node, chunks[layer], cells, tilesets)
        elif node.text("type") == "imagelayer":
            if layer.visible:  # A hidden one is often a sketch that stayed on the artist's machine.
                layer.image, layer.repeats = images.of(node), (node.flag("repeatx"), node.flag("repeaty"))
        else:
            for item in node.children("objects", "object"):
                objects.append(
                    object_reader.read(item, layer.name, layer.offset, layer.visible, layer.opacity)
                )
    return TiledMap(
        path,
        tile_size,
        cells,
        tilesets,
        [layer for _, layer in found],
        objects,
        root.properties(),
        root.color("backgroundcolor"),
        (root.number("parallaxoriginx", 0), root.number("parallaxoriginy", 0)),
        _ORDERS[order],
    )


def _walk(parent: Node, group: MapLayer) -> Iterator[tuple[Node, MapLayer]]:
    check_limit(parent.path, len(group.names), MAX_NESTING, "levels of groups", "ungroup some layers")
    for node in parent.children("layers", "layer"):
        kind, mode = node.text("type"), node.text("mode", "normal")
        if kind not in ("tilelayer", "imagelayer", "objectgroup", "group"):
            raise node.refuse(f"is of the unknown type {kind!r}", "remove it")
        visible = group.visible and node.flag("visible", True)
        if visible and mode not in _MODES:
            raise node.refuse(f"has the blend mode {mode!r}", "choose one of " + ", ".join(_MODES))
        # Early versions placed an image layer by x and y.
        x, y = (node.number(axis, 0) if kind == "imagelayer" else 0 for axis in "xy")
        tint = node.color("tintcolor") or (255, 255, 255, 255)
        layer = replace(
            group,
            names=(*group.names, node.text("name")),
            visible=visible,
            offset=(group.offset[0] + node.number("offsetx", x), group.offset[1] + node.number("offsety", y)),
            parallax=(
                group.parallax[0] * node.number("parallaxx", 1),
                group.parallax[1] * node.number("parallaxy", 1),
            ),
            opacity=group.opacity * min(max(node.number("opacity", 1), 0), 1),
            tint=tuple(outer * own / 255 for outer, own in zip(group.tint, tint, strict=True)),
            blend=_MODES.get(mode) or group.blend,
            properties=group.properties | node.properties(),
        )
        if not math.hypot(*layer.parallax) < 1000:
            raise node.refuse("has a parallax factor of 1,000 or more", "lower it")
        if kind == "group":
            yield from _walk(node, layer)
        else:
            yield node, layer


def _chunks(layer: Node, root: Node, infinite: bool) -> list[tuple[Node, IntRect]]:
    """The parts of a tile layer that hold data, and where they lie. A finite layer is its own only part."""
    parts = layer.children("chunks", "chunk")
    data = layer.values.get("data")
    if not parts and (not infinite or (data.strip() if isinstance(data, str) else data)):
        parts = [layer]
    return [
        (
            part,
            IntRect(
                *(part.integer(axis, 0, least=None) for axis in "xy"),
                *(part.integer(side, root.integer(side, 0), least=1) for side in ("width", "height")),
            ),
        )
        for part in parts
    ]


def _bounds(root: Node, chunks: list[IntRect]) -> IntRect:
    if not chunks:
        return IntRect(0, 0, root.integer("width", least=1), root.integer("height", least=1))
    left, top = min(box.x for box in chunks), min(box.y for box in chunks)
    right, bottom = max(box.x + box.width for box in chunks), max(box.y + box.height for box in chunks)
    return IntRect(left, top, right - left, bottom - top)


def _assemble(layer: Node, chunks: list[tuple[Node, IntRect]], cells: IntRect, tilesets: Tilesets) -> Gids:
    gids = np.zeros((cells.height, cells.width), np.uint32)
    for holder, box in chunks:
        part = read_cells(layer, holder, box.width, box.height)
        x, y = box.x - cells.x, box.y - cells.y
        if x < 0 or y < 0 or x + box.width > cells.width or y + box.height > cells.height:
            raise layer.refuse(
                "reaches outside the map", "resize the map in Tiled so that it covers the layer"
            )
        gids[y : y + box.height, x : x + box.width] = part
    gids[gids & NUMBER == 0] = 0
    for gid in np.unique(gids).tolist():
        if gid and tilesets.get(gid) is None:
            row, column = divmod(int((gids == gid).argmax()), cells.width)
            tilesets.require(gid, f"{layer.where} at column {column + cells.x}, row {row + cells.y}")
    return gids
