"""A map's tilesets: from a tile's number to its pixels, animation and properties."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bios.assets.tiled.cells import FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER, decode_base64
from bios.assets.tiled.document import Node, follow, named_by
from bios.files.images.picture import Pixels, apply_color_key
from bios.files.images.reader import decode_image
from bios.files.limits import MAX_TOTAL_PIXELS, check_limit
from bios.files.reading import AssetError, read_bytes

MAX_TILESETS = 1024


@dataclass(frozen=True, eq=False)
class MapTile:
    """A tile of a map. `gid` numbers it within the map, from 1, and `id` within its `tileset`."""

    gid: int
    id: int
    tileset: str
    pixels: Pixels = field(repr=False)
    kind: str = ""
    properties: dict[str, Any] = field(default_factory=dict)
    animation: tuple[tuple[int, int], ...] = field(default=(), repr=False)  # (gid, milliseconds)
    offset: tuple[int, int] = field(default=(0, 0), repr=False)


def oriented(pixels: Pixels, gid: int) -> Pixels:
    """Apply the flip bits of a gid: the diagonal first, as Tiled does."""
    if gid & FLIP_DIAGONAL:
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if gid & FLIP_Y else 1, :: -1 if gid & FLIP_X else 1]


class Images:
    """The pictures of one map, each read once, within one budget."""

    def __init__(self, path: Path) -> None:
        self._path, self._pixels = path, 0
        self._known: dict[object, Pixels] = {}

    def of(self, node: Node) -> Pixels | None:
        source, color = node.text("image"), node.color("transparentcolor")
        embedded = source.partition(",")[2] if source.startswith("data:") else node.text("imagedata")
        if not source and not embedded:
            return None
        key = (embedded or os.path.abspath(node.file("image")), color)
        if key not in self._known:
            try:
                if embedded:
                    picture = decode_image(Path(f"{node.path} (embedded)"), decode_base64(node, embedded))
                else:
                    picture = decode_image(node.file("image"), read_bytes(node.file("image")))
            except AssetError as error:
                raise named_by(node, error) from None
            self._pixels += picture.size[0] * picture.size[1] * len(picture.frames)
            check_limit(self._path, self._pixels, MAX_TOTAL_PIXELS, "pixels in its pictures")
            if color:
                apply_color_key(picture, color)
            self._known[key] = picture.frames[0]
            picture.frames[0].flags.writeable = False
        return self._known[key]


class Tileset:
    def __init__(self, node: Node, first: int, images: Images, grid: tuple[int, int]) -> None:
        self.first, self.name = first, node.text("name") or node.path.stem
        self.node = node = Node(node.path, f"tileset {self.name!r}", node.values)
        self.alignment = node.text("objectalignment", "unspecified")
        self.details = {tile.integer("id"): tile for tile in _tile_nodes(node)}
        self._images, self._grid = images, grid
        self._sheet = images.of(node)
        self.count = max(self.details, default=-1) + 1
        if self._sheet is not None:
            self._size = node.integer("tilewidth", least=1), node.integer("tileheight", least=1)
            self._margin, self._spacing = node.integer("margin", 0), node.integer("spacing", 0)
            # Like Tiled, count from the picture itself and not from what the file remembers of it.
            self._columns, rows = (
                max(0, (extent - self._margin + self._spacing) // (side + self._spacing))
                for extent, side in zip(self._sheet.shape[1::-1], self._size, strict=True)
            )
            self.count = self._columns * rows

    def tile(self, number: int) -> MapTile | None:
        if (pixels := self._pixels(number)) is None:
            return None
        node = self.details.get(number) or Node(self.node.path, "", {})
        if self.node.text("tilerendersize") == "grid" and pixels.shape[1::-1] != self._grid:
            raise self.node.refuse("scales its tiles to the grid", "set its Tile Render Size to Tile Size")
        animation = []
        for frame in node.children("animation", "animation frame"):
            shown = self._pixels(frame.integer("tileid"))
            if shown is None or shown.shape != pixels.shape:
                cause = f"animates tile {number} with tile {frame.integer('tileid')}"
                fault = "which it does not have" if shown is None else "which has another size"
                raise self.node.refuse(f"{cause}, {fault}", "correct the animation in Tiled")
            animation.append((self.first + frame.integer("tileid"), frame.integer("duration")))
        offset = self.node.child("tileoffset")
        shift = offset.integer("x", 0, least=None), offset.integer("y", 0, least=None)
        return MapTile(
            self.first + number,
            number,
            self.name,
            pixels,
            node.kind,
            node.properties(),
            tuple(animation),
            shift,
        )

    def _pixels(self, number: int) -> Pixels | None:
        if self._sheet is not None:
            if number >= self.count:
                return None
            (width, height), (row, column) = self._size, divmod(number, self._columns)
            x, y = (
                self._margin + column * (width + self._spacing),
                self._margin + row * (height + self._spacing),
            )
            return self._sheet[y : y + height, x : x + width]
        node = self.details.get(number)
        if node is None or (image := self._images.of(node)) is None:
            return None
        part = image[node.integer("y", 0) :, node.integer("x", 0) :]
        part = part[: node.integer("height", 0) or None, : node.integer("width", 0) or None]
        return part if part.size else None


def _tile_nodes(node: Node) -> list[Node]:
    if not isinstance(node.values.get("tiles"), dict) and "tileproperties" not in node:
        return node.children("tiles", "tile")
    # Before Tiled 1.2, JSON kept tiles and their properties in two tables by id.
    tiles, properties = node.child("tiles"), node.child("tileproperties")
    return [
        Node(
            node.path,
            f"tile {key}",
            {**tiles.child(key).values, "id": key, "properties": properties.values.get(key)},
        )
        for key in tiles.values | properties.values
    ]


class Tilesets:
    def __init__(self, root: Node, images: Images, grid: tuple[int, int]) -> None:
        self._root, self._images, self._grid = root, images, grid
        self._sets: list[Tileset] = []
        self._by_file: dict[str, Tileset] = {}
        self._tiles: dict[int, MapTile | None] = {}
        references = root.children("tilesets", "tileset")
        for reference in sorted(references, key=lambda node: node.integer("firstgid", least=1)):
            self._add(reference, reference.integer("firstgid"))

    def _add(self, reference: Node, first: int) -> Tileset:
        check_limit(self._root.path, len(self._sets) + 1, MAX_TILESETS, "tilesets or more", "merge some")
        node = follow(reference, "source", "tileset") if "source" in reference else reference
        if "source" in node:
            raise node.refuse("refers to a further tileset", "let the map refer to that one itself")
        tileset = Tileset(node, first, self._images, self._grid)
        self._sets.append(tileset)
        if node is not reference:
            self._by_file[os.path.abspath(node.path)] = tileset
        return tileset

    def adopt(self, reference: Node, gid: int) -> int:
        """Renumber a template's gid as the map's, adding its tileset if the map lacks it."""
        tileset = self._by_file.get(os.path.abspath(reference.file("source")))
        tileset = tileset or self._add(reference, max((s.first + s.count for s in self._sets), default=1))
        number = (gid & NUMBER) - reference.integer("firstgid", 1) + tileset.first
        if not tileset.first <= number <= NUMBER:
            raise reference.refuse(f"has no tile {gid & NUMBER}", "save the template again in Tiled")
        return gid & ~NUMBER | number

    def set_of(self, gid: int) -> Tileset | None:
        place = bisect.bisect_right(self._sets, gid & NUMBER, key=lambda tileset: tileset.first)
        return self._sets[place - 1] if place else None

    def get(self, gid: int) -> MapTile | None:
        number = gid & NUMBER
        if number not in self._tiles:
            tileset = self.set_of(number)
            self._tiles[number] = tileset.tile(number - tileset.first) if tileset else None
        return self._tiles[number]

    def require(self, gid: int, user: str) -> MapTile:
        if (tile := self.get(gid)) is None:
            tileset = self.set_of(gid)
            hint = (
                f" ({tileset.name!r} has {tileset.count} tiles from gid {tileset.first})" if tileset else ""
            )
            cause = f"{user} uses gid {gid & NUMBER}, which is in no tileset{hint}"
            raise AssetError(
                self._root.path, cause, "restore the tileset's picture, or erase the tile in Tiled"
            )
        return tile

    def described(self) -> Iterator[MapTile]:
        """The tiles that have a class or properties."""
        for tileset in self._sets:
            for number, node in tileset.details.items():
                if (node.kind or "properties" in node) and (tile := self.get(tileset.first + number)):
                    yield tile
