"""A map's tilesets: from a tile's number to its pixels, animation and properties."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bios.assets.maps.data import MAX_TILESETS, MapLayer
from bios.assets.maps.images import MapImages
from bios.assets.maps.objects import MapObject
from bios.assets.maps.tiles import TILE_NUMBER, MapTile
from bios.assets.tiled.cells import decode_base64
from bios.assets.tiled.document import TiledNode, follow
from bios.assets.tiled.properties import Properties
from bios.assets.tiled.shapes import ShapeReader
from bios.files.images.picture import Pixels
from bios.files.limits import check_limit
from bios.files.reading import AssetError, MissingFileError


def image_of(node: TiledNode, images: MapImages) -> Pixels | None:
    """The picture that a tileset, a tile or an image layer names or embeds."""
    source = node.text("image")
    color_key = node.color("transparentcolor")
    if embedded := source.partition(",")[2] if source.startswith("data:") else node.text("imagedata"):
        return images.read(node, decode_base64(node, embedded), color_key)
    return images.read(node, node.file("image"), color_key) if source else None


class MissingTileset(NamedTuple):
    """A tileset whose file or picture does not exist. That is an error only once a tile is asked for."""

    first_gid: int
    error: MissingFileError


class Tileset:
    """One sheet of tiles, or a collection in which each tile has a picture of its own."""

    def __init__(
        self,
        node: TiledNode,
        first_gid: int,
        images: MapImages,
        shapes: ShapeReader,
        grid_size: tuple[int, int],
    ) -> None:
        self.first_gid = first_gid
        self.name = node.text("name") or node.path.stem
        node = TiledNode(node.path, f"tileset {self.name!r}", node.values)
        self._node = node
        self.alignment = node.text("objectalignment", "unspecified")
        self.tile_nodes = {tile.integer("id"): tile for tile in _tile_nodes(node)}
        self._images = images
        self._grid_size = grid_size
        self._shapes = shapes
        self._sheet = image_of(node, images)
        self.count = max(self.tile_nodes, default=-1) + 1
        if self._sheet is not None:
            self._width = node.integer("tilewidth", least=1)
            self._height = node.integer("tileheight", least=1)
            self._margin = node.integer("margin", 0)
            self._spacing = node.integer("spacing", 0)
            # Tiled counts the tiles from the picture itself, since the count in the file may be out of date.
            sheet_height, sheet_width = self._sheet.shape[:2]
            self._columns = self._tiles_along(sheet_width, self._width)
            self.count = self._columns * self._tiles_along(sheet_height, self._height)

    def tile(self, number: int) -> MapTile | None:
        pixels = self._pixels(number)
        if pixels is None:
            return None
        node = self.tile_nodes.get(number) or TiledNode(self._node.path, "", {})
        height, width = pixels.shape[:2]
        if self._node.text("tilerendersize") == "grid" and (width, height) != self._grid_size:
            raise self._node.refuse("scales its tiles to the grid", "set its Tile Render Size to Tile Size")
        animation = []
        for frame in node.children("animation", "animation frame"):
            shown = frame.integer("tileid")
            shown_pixels = self._pixels(shown)
            if shown_pixels is None or shown_pixels.shape != pixels.shape:
                fault = "which it does not have" if shown_pixels is None else "which has another size"
                cause = f"animates tile {number} with tile {shown}, {fault}"
                raise self._node.refuse(cause, "correct the animation in Tiled")
            animation.append((self.first_gid + shown, frame.integer("duration")))
        offset = self._node.child("tileoffset")
        return MapTile(
            gid=self.first_gid + number,
            id=number,
            tileset=self.name,
            pixels=pixels,
            kind=node.kind,
            properties=self._shapes.properties.with_defaults(self.own_properties(number), node.kind, "tile"),
            animation=tuple(animation),
            offset=(offset.integer("x", 0, least=None), offset.integer("y", 0, least=None)),
            shapes=self._collision_shapes(node),
        )

    def own_properties(self, number: int) -> Properties:
        """A tile's properties, without the defaults of its class."""
        node = self.tile_nodes.get(number)
        return self._shapes.properties.own(node) if node else {}

    def _collision_shapes(self, tile: TiledNode) -> tuple[MapObject, ...]:
        nodes = tile.child("objectgroup").children("objects", "collision shape")
        return tuple(self._shapes.read(self._shapes.resolve(node), MapLayer(("",))) for node in nodes)

    def _tiles_along(self, sheet_pixels: int, tile_pixels: int) -> int:
        return max(0, (sheet_pixels - self._margin + self._spacing) // (tile_pixels + self._spacing))

    def _pixels(self, number: int) -> Pixels | None:
        if self._sheet is not None:
            if number >= self.count:
                return None
            row, column = divmod(number, self._columns)
            x = self._margin + column * (self._width + self._spacing)
            y = self._margin + row * (self._height + self._spacing)
            return self._sheet[y : y + self._height, x : x + self._width]
        node = self.tile_nodes.get(number)
        if node is None or (image := image_of(node, self._images)) is None:
            return None
        # A tile of a collection may show only a rectangle of its picture.
        part = image[node.integer("y", 0) :, node.integer("x", 0) :]
        part = part[: node.integer("height", 0) or None, : node.integer("width", 0) or None]
        return part if part.size else None


def _tile_nodes(node: TiledNode) -> list[TiledNode]:
    """The tiles that the file says more about than their place in the sheet."""
    if not isinstance(node.values.get("tiles"), dict) and "tileproperties" not in node:
        return node.children("tiles", "tile")
    # Before Tiled 1.2, JSON kept tiles and their properties in two tables by id.
    tiles = node.child("tiles")
    properties = node.child("tileproperties")
    types = node.child("tilepropertytypes")
    nodes = []
    for key in tiles.values | properties.values:
        values = {**tiles.child(key).values, "id": key, "properties": properties.values.get(key)}
        values["propertytypes"] = types.values.get(key)
        nodes.append(TiledNode(node.path, f"tile {key}", values))
    return nodes


class Tilesets:
    """The `TileCatalog` of a Tiled map. A tile is made when it is first asked for."""

    def __init__(
        self, root: TiledNode, images: MapImages, shapes: ShapeReader, grid_size: tuple[int, int]
    ) -> None:
        self._path = root.path
        self._shapes = shapes
        self._images = images
        self._grid_size = grid_size
        self._tilesets: list[Tileset | MissingTileset] = []
        self._by_file: dict[str, Tileset | MissingTileset] = {}
        self._tiles: dict[int, MapTile | None] = {}
        references = root.children("tilesets", "tileset")
        for reference in sorted(references, key=lambda node: node.integer("firstgid", least=1)):
            self._add(reference, reference.integer("firstgid"))

    def _add(self, reference: TiledNode, first_gid: int) -> Tileset | MissingTileset:
        check_limit(self._path, len(self._tilesets) + 1, MAX_TILESETS, "tilesets or more", "merge some")
        tileset: Tileset | MissingTileset
        try:
            node = follow(reference, "source", "tileset") if "source" in reference else reference
            if "source" in node:
                raise node.refuse("refers to a further tileset", "let the map refer to that one itself")
            tileset = Tileset(node, first_gid, self._images, self._shapes, self._grid_size)
        except MissingFileError as error:
            tileset = MissingTileset(first_gid, error)
        self._tilesets.append(tileset)
        if "source" in reference:
            self._by_file[os.path.abspath(reference.file("source"))] = tileset
        return tileset

    def renumber(self, reference: TiledNode, gid: int) -> int:
        """Turn a template's gid into the map's. The template's tileset is added if the map lacks it."""
        tileset = self._by_file.get(os.path.abspath(reference.file("source")))
        if tileset is None:
            next_gid = max(map(_gid_after, self._tilesets), default=1)
            tileset = self._add(reference, next_gid)
        number = (gid & TILE_NUMBER) - reference.integer("firstgid", 1) + tileset.first_gid
        if not tileset.first_gid <= number <= TILE_NUMBER:
            raise reference.refuse(f"has no tile {gid & TILE_NUMBER}", "save the template again in Tiled")
        flips = gid & ~TILE_NUMBER
        return flips | number

    def tileset_of(self, gid: int) -> Tileset | MissingTileset | None:
        place = bisect.bisect_right(self._tilesets, gid & TILE_NUMBER, key=lambda tileset: tileset.first_gid)
        return self._tilesets[place - 1] if place else None

    def get(self, gid: int) -> MapTile | None:
        number = gid & TILE_NUMBER
        if number not in self._tiles:
            tileset = self.tileset_of(number)
            if isinstance(tileset, MissingTileset):
                raise tileset.error
            self._tiles[number] = tileset.tile(number - tileset.first_gid) if tileset else None
        return self._tiles[number]

    def require(self, gid: int, user: str) -> MapTile:
        tile = self.get(gid)
        if tile is None:
            cause = f"{user} uses gid {gid & TILE_NUMBER}, which is in no tileset"
            if isinstance(tileset := self.tileset_of(gid), Tileset):
                cause += f" ({tileset.name!r} has {tileset.count} tiles from gid {tileset.first_gid})"
            raise AssetError(self._path, cause, "restore the tileset's picture, or erase the tile in Tiled")
        return tile

    def described(self) -> Iterator[MapTile]:
        for tileset in self._tilesets:
            if isinstance(tileset, MissingTileset):
                continue
            for number, node in tileset.tile_nodes.items():
                if node.kind or "properties" in node or "objectgroup" in node:
                    # The map uses no tile whose picture is missing, or it would not have loaded.
                    with suppress(MissingFileError):
                        if tile := self.get(tileset.first_gid + number):
                            yield tile


def _gid_after(tileset: Tileset | MissingTileset) -> int:
    """A missing tileset's size is not known, so it is given more room than any real one takes."""
    return tileset.first_gid + (tileset.count if isinstance(tileset, Tileset) else 2**20)
