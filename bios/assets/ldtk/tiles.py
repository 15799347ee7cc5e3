"""Number the tiles of an LDtk project as Tiled would, and give further numbers to pictures made of them."""

from __future__ import annotations

import bisect
import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from bios.assets.ldtk.project import LdtkProject
from bios.assets.maps.data import MAX_TILE_SIDE, MAX_TILESETS
from bios.assets.maps.images import MapImages
from bios.assets.maps.tiles import TILE_NUMBER, MapTile
from bios.files.document import DocumentNode
from bios.files.images.picture import Pixels
from bios.files.limits import MAX_CELLS, check_limit
from bios.files.reading import AssetError, MissingFileError


class LdtkTileset:
    """One sheet. Its picture is read when a tile is first asked for."""

    def __init__(self, node: DocumentNode, first_gid: int, images: MapImages) -> None:
        self.node = node
        self.name = node.text("identifier")
        self.first_gid = first_gid
        self._images = images
        self.side = node.integer("tileGridSize", least=1)
        check_limit(node.path, self.side, MAX_TILE_SIDE, "pixels to the side of a tile", "use smaller tiles")
        self._padding = node.integer("padding", 0)
        self._stride = self.side + node.integer("spacing", 0)
        # A tile that the edge of the picture cuts short counts too.
        self._columns = max(math.ceil((node.integer("pxWid", 0) - 2 * self._padding) / self._stride), 0)
        self._rows = max(math.ceil((node.integer("pxHei", 0) - 2 * self._padding) / self._stride), 0)
        self.count = self._columns * self._rows

    @property
    def has_picture(self) -> bool:
        """LDtk's own icons are a tileset too, but they are kept inside the editor."""
        return bool(self.node.text("relPath"))

    @cached_property
    def tags(self) -> dict[int, list[str]]:
        """The enum values that each tile is tagged with."""
        tags: dict[int, list[str]] = {}
        for tag in self.node.children("enumTags", "tag"):
            for number in tag.integers("tileIds").tolist():
                tags.setdefault(number, []).append(tag.text("enumValueId"))
        return tags

    @cached_property
    def custom_data(self) -> dict[int, str]:
        entries = self.node.children("customData", "custom data")
        return {entry.integer("tileId"): entry.text("data") for entry in entries}

    def gid_at(self, user: DocumentNode, key: str) -> int:
        """The tile whose top-left is at the pixel that `user` gives under `key`."""
        x, y = user.numbers(key, 2)
        column, row = (x - self._padding) / self._stride, (y - self._padding) / self._stride
        if column % 1 or row % 1 or not (0 <= column < self._columns and 0 <= row < self._rows):
            cause = f"shows pixel ({x:g}, {y:g}) of tileset {self.name!r}, where no tile starts"
            raise user.refuse(cause, "erase it in LDtk, or restore the tileset's size")
        return self.first_gid + int(row) * self._columns + int(column)

    def tile(self, number: int) -> MapTile:
        row, column = divmod(number, self._columns)
        x, y = self._padding + column * self._stride, self._padding + row * self._stride
        tags = self.tags.get(number, [])
        properties = dict.fromkeys(tags, True) | _properties_in(self.custom_data.get(number, ""))
        pixels = self.crop(x, y, self.side, self.side)
        return MapTile(
            self.first_gid + number, number, self.name, pixels, tags[0] if tags else "", properties
        )

    def crop(self, x: int, y: int, width: int, height: int) -> Pixels:
        if not self.has_picture:
            raise self.node.refuse("has no picture file, and the level uses it", "give it one in LDtk")
        sheet = self._images.read(self.node, self.node.file("relPath"))
        size = sheet.shape[1::-1]
        expected = self.node.integer("pxWid", 0), self.node.integer("pxHei", 0)
        part = sheet[y : y + height, x : x + width]
        if not part.size and size != expected:
            cause = f"has a picture of {size[0]}x{size[1]} pixels, and the level uses pixel ({x}, {y})"
            raise self.node.refuse(
                cause, "restore the picture, or open the project in LDtk and save it again"
            )
        if part.shape[:2] == (height, width):
            return part
        self._images.count_made(width, height)
        return np.pad(part, ((0, height - part.shape[0]), (0, width - part.shape[1]), (0, 0)))


def _properties_in(custom_data: str) -> dict[str, Any]:
    """A tile's custom data is free text. Where that is a JSON object, its members are properties too."""
    if not custom_data:
        return {}
    with suppress(ValueError, RecursionError):
        if isinstance(members := json.loads(custom_data), dict):
            return {"data": custom_data} | members
    return {"data": custom_data}


class LdtkTiles:
    """The `TileCatalog` of an LDtk level."""

    def __init__(self, project: LdtkProject, images: MapImages) -> None:
        self._project = project
        self.images = images
        definitions = project.definitions("tilesets")
        check_limit(project.path, len(definitions), MAX_TILESETS, "tilesets", "merge some")
        self._by_uid: dict[int, LdtkTileset] = {}
        self._next_gid = 1
        for uid, node in definitions.items():
            self._by_uid[uid] = LdtkTileset(node, self._next_gid, images)
            self._next_gid += self._by_uid[uid].count
        check_limit(project.path, self._next_gid - 1, MAX_CELLS, "tiles in its tilesets", "use larger tiles")
        self._tilesets = list(self._by_uid.values())
        self._tiles: dict[int, MapTile] = {}
        self._makers: dict[int, Callable[[int], MapTile]] = {}
        self._gids_by_recipe: dict[object, int] = {}
        self._cell_gids: list[int] = []

    def tileset_of(self, user: DocumentNode, key: str) -> LdtkTileset:
        tileset = self._by_uid.get(user.integer(key))
        if tileset is None:
            raise user.wrong(key, "the uid of one of the project's tilesets")
        return tileset

    def add(self, recipe: object, make: Callable[[int], MapTile], for_cells: bool = False) -> int:
        """The gid of a tile that `make(gid)` gives when it is needed. Equal recipes share one."""
        if recipe not in self._gids_by_recipe:
            self._gids_by_recipe[recipe] = self._next_gid
            self._makers[self._next_gid] = make
            if for_cells:
                self._cell_gids.append(self._next_gid)
            self._next_gid += 1
        return self._gids_by_recipe[recipe]

    def get(self, gid: int) -> MapTile | None:
        number = gid & TILE_NUMBER
        if not 0 < number < self._next_gid:
            return None
        if number not in self._tiles:
            if number in self._makers:
                self._tiles[number] = self._makers[number](number)
            else:
                place = bisect.bisect_right(self._tilesets, number, key=lambda tileset: tileset.first_gid)
                tileset = self._tilesets[place - 1]
                self._tiles[number] = tileset.tile(number - tileset.first_gid)
        return self._tiles[number]

    def require(self, gid: int, user: str) -> MapTile:
        tile = self.get(gid)
        if tile is None:
            cause = f"{user} uses gid {gid & TILE_NUMBER}, which is in no tileset"
            raise AssetError(self._project.path, cause, "use the gid of one of the level's tiles")
        return tile

    def described(self) -> Iterator[MapTile]:
        gids = [
            tileset.first_gid + number
            for tileset in self._tilesets
            for number in sorted({*tileset.tags, *tileset.custom_data})
            if tileset.has_picture and 0 <= number < tileset.count
        ]
        for gid in gids + self._cell_gids:
            # The level uses no tile whose picture is missing, or it would not have loaded.
            with suppress(MissingFileError):
                if (tile := self.get(gid)) and (tile.kind or tile.properties):
                    yield tile
