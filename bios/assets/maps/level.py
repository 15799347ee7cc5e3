"""`Level`: a map, fitted and uploaded, ready to scroll and to play in."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.assets.art import Art
from bios.assets.frame_layout import FrameLayout
from bios.assets.maps.art import MapArt
from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.grids import PropertyGrid
from bios.assets.maps.layer_tiles import LayerTiles
from bios.assets.maps.objects import MapObject
from bios.assets.maps.palettes import fit_map
from bios.assets.maps.planes import MapPlane, build_planes
from bios.assets.maps.tiles import FLIP_X, FLIP_Y, TILE_NUMBER, Gids, MapTile
from bios.assets.maps.unsupported import UndrawnParts
from bios.assets.upload import UploadTarget
from bios.files.images.picture import Picture
from bios.files.reading import AssetError
from bios.geometry.primitives import IntRect
from bios.geometry.transform import Transform
from bios.scene.layers import TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite

if TYPE_CHECKING:
    from bios.geometry.body import Body
    from bios.motion.paths.sprite_path import SpritePath


class _ShownPlane(NamedTuple):
    """A plane, and the parts of its `TileLayer` that are the same in every frame."""

    plane: MapPlane
    key: str
    depth: int
    cells: NDArray[np.int32]  # Each 8x8 cell's place in the level's tileset.


class Level:
    """A map. Positions are Tiled's pixels; columns and rows count tiles from the top-left of `bounds`."""

    def __init__(
        self, video: UploadTarget, data: MapData, layers: int | None, hide: Sequence[str], lossy: bool
    ) -> None:
        self._video = video
        self._data = data
        self._lossy = lossy
        self.path = data.path
        self.tile_size = data.tile_size
        self.bounds: IntRect = data.bounds
        self.size = (self.bounds.width, self.bounds.height)
        self.width, self.height = self.size
        self.columns = data.cells.width
        self.rows = data.cells.height
        self.properties = data.properties
        self._objects = tuple(data.objects)
        self.layer_names = tuple(layer.name for layer in data.layers)
        for name in hide:
            self._find_layers(name, tiles_only=False)  # This raises an error for a misspelt name.
        self._undrawn = UndrawnParts(data, hide)

        profile = video.console.profile
        planes, table = build_planes(data, profile, layers, hide)
        fitted = fit_map(data.path, planes, table, profile, lossy)
        self.changed_pixels = fitted.changed_pixels
        self._art = MapArt(video, data.path, table, fitted, lossy)
        self._cells_per_side = table.side // 8
        self._cell_offsets = np.arange(self._cells_per_side**2, dtype=np.int32).reshape(
            self._cells_per_side, -1
        )
        names = [plane.name for plane in planes]
        self._shown: list[_ShownPlane] = []
        for number, plane in enumerate(planes):
            key = f"{plane.name}#{number}" if names.count(plane.name) > 1 else plane.name
            depth = self._depth_of(plane.layers[0].layer)
            self._shown.append(_ShownPlane(plane, key, depth, self._cells_of(plane)))
        self._first_frame = video.console.frame
        self._frame_milliseconds = (1000 * profile.frame_period).as_integer_ratio()
        self._grids: dict[object, PropertyGrid] = {}
        self._tile_art: dict[int, Art] = {}

    def __repr__(self) -> str:
        return f"<Level {self.path.name}: {self.columns}x{self.rows} tiles, {len(self._objects)} objects>"

    @property
    def backdrop(self) -> tuple[int, int, int]:
        """The map's background colour, for the `Frame`."""
        self._undrawn.background_taken()
        return (self._data.background or (0, 0, 0))[:3]

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """Every `MapObject`, in the file's order."""
        self._undrawn.objects_taken(range(len(self._objects)))
        return self._objects

    @property
    def palettes(self) -> tuple[Palette, ...]:
        """The palettes of the map's tiles, for `Video.load(palettes=...)`."""
        return tuple(self._art.palettes)

    def view(
        self,
        x: float = 0,
        y: float = 0,
        *,
        z: float = 0,
        key: str = "",
        time: float | None = None,
        **fields: Any,
    ) -> list[TileLayer]:
        """The layers, for a screen whose top-left is at map pixel (x, y). They lie just below `z`.

        `time` is that of the animated tiles in seconds, by default since loading. `fields` are those of
        `TileLayer`, such as `lines`, and go to every layer.
        """
        console = self._video.console
        self._undrawn.report_when_due(console.steps)
        if time is None:
            numerator, denominator = self._frame_milliseconds
            self._art.animate((console.frame - self._first_frame) * numerator // denominator)
        else:
            self._art.animate(math.floor(time * 1000 + 1e-6))
        layers = []
        for plane, plane_key, depth, cells in self._shown:
            options: dict[str, Any] = {"wrap": TileWrap.BLANK, "blend": plane.blend, **fields}
            options["alpha"] = plane.alpha * fields.get("alpha", 1)
            name = f"{key or self.path.name}:{plane_key}"
            scroll = plane.scroll(x, y)
            layers.append(
                TileLayer(name, cells, z=z + depth, scroll=scroll, tileset=self._art.tileset, **options)
            )
        return layers

    def depth(self, layer: str) -> float:
        """A `z` just above one of the map's layers, for sprites that pass behind the layers over it."""
        return self._depth_of(self._find_layers(layer, tiles_only=False)[-1]) + 0.5

    def find(
        self, name: str | None = None, *, kind: str | None = None, layer: str | None = None
    ) -> list[MapObject]:
        """The objects with this name, of this class and on this layer, as far as those are given."""
        places = [
            place
            for place, item in enumerate(self._objects)
            if (name is None or item.name == name)
            and (kind is None or item.kind == kind)
            and (layer is None or item.layer == layer)
        ]
        self._undrawn.objects_taken(places)
        return [self._objects[place] for place in places]

    def object(self, name: str | int) -> MapObject:
        """The first object with this name or id, or else of this class."""
        fields = ("name", "kind") if isinstance(name, str) else ("id",)
        for field in fields:
            for place, item in enumerate(self._objects):
                if getattr(item, field) == name:
                    self._undrawn.objects_taken([place])
                    return item
        names = ", ".join(map(repr, sorted({item.name or item.kind for item in self._objects} - {""})))
        raise KeyError(f"{self.path.name} has no object {name!r}; there are: {names or 'none with a name'}")

    def route(self, name: str | int, speed: float = 30, **options: Any) -> SpritePath:
        """A new path along the polyline or polygon with this name or id: see `MapObject.route`."""
        return self.object(name).route(speed, **options)

    def art(self, tile: int | str | MapTile) -> Art:
        """A tile as art for sprites. An animated one plays as its `animations["default"]`."""
        gid = self._gid_of(tile) & TILE_NUMBER
        if gid not in self._tile_art:
            tiles = self._data.tiles
            animation = tiles.require(gid, "art()").animation or ((gid, 100),)
            picture = Picture(
                self.path.with_name(f"{self.path.name} (gid {gid})"),
                frames=[tiles.require(shown, "art()").pixels for shown, _ in animation],
                durations=[milliseconds / 1000 for _, milliseconds in animation],
            )
            self._tile_art[gid] = Art(self._video, FrameLayout(picture), self._lossy)
        return self._tile_art[gid]

    def sprite(self, item: MapObject, key: str | None = None, **fields: Any) -> Sprite:
        """A new sprite for a tile object: placed, flipped, scaled and turned as in Tiled."""
        if not item.gid:
            raise ValueError(f"object {item.name or item.id!r} is a {item.shape}; only a tile object has art")
        art = self.art(item.gid)
        height, width = self._data.tiles.require(item.gid, "sprite()").pixels.shape[:2]
        flip_x, flip_y = bool(item.gid & FLIP_X), bool(item.gid & FLIP_Y)
        placement: dict[str, Any] = {"x": item.x, "y": item.y, "flip_x": flip_x, "flip_y": flip_y}
        placement |= {"alpha": item.opacity}
        if item.rotation or (item.width, item.height) != (width, height):
            turn = Transform.rotation(item.rotation, item.handle - (item.x, item.y))
            placement["transform"] = Transform.scale(item.width / width, item.height / height).then(turn)
        return art.sprite(key or f"{self.path.name}:{item.id}", **(placement | fields))

    def grid(self, name: str, layer: str | None = None, *, default: Any = None) -> NDArray[Any]:
        """A tile property as an array [row, column], kept up to date by `set_tile`. Hidden layers count."""
        # The repr tells 0 from False and 0.0, which give arrays of different types.
        key = (name, layer, repr(default))
        if key not in self._grids:
            self._grids[key] = PropertyGrid(self._data, self._find_layers(layer), name, default)
        return self._grids[key].values

    def gids(self, layer: str) -> NDArray[np.uint32]:
        """A copy of a layer's tile numbers as [row, column], without their flip bits. 0 is an empty cell."""
        return _gids_of(self._find_layers(layer)[-1]) & np.uint32(TILE_NUMBER)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) that a map pixel is in."""
        return int((x - self.bounds.x) // self.tile_size[0]), int((y - self.bounds.y) // self.tile_size[1])

    def touching(self, box: Body | IntRect, name: str) -> list[tuple[int, int]]:
        """The (column, row) of each cell under a box in which `grid(name)` is set, in reading order."""
        grid = self.grid(name)
        width, height = self.tile_size
        x, y = box.x - self.bounds.x, box.y - self.bounds.y
        columns = range(max(int(x // width), 0), min(math.ceil((x + box.width) / width), self.columns))
        rows = range(max(int(y // height), 0), min(math.ceil((y + box.height) / height), self.rows))
        return [(column, row) for row in rows for column in columns if grid.item(row, column)]

    def tile(self, column: int, row: int, layer: str | None = None) -> MapTile | None:
        """The topmost tile in a cell. None if it is empty, or outside the map."""
        layers = self._find_layers(layer)
        if 0 <= column < self.columns and 0 <= row < self.rows:
            for each in reversed(layers):
                if gid := _gids_of(each).item(row, column):
                    return self._data.tiles.get(gid)
        return None

    def set_tile(
        self, column: int, row: int, tile: int | str | MapTile | None, layer: str | None = None
    ) -> None:
        """Put a tile (a gid, a class name or a `MapTile`) in a cell, or empty it with None.

        Without `layer`, it replaces the topmost tile there, or else goes on the top layer that is drawn.
        """
        if not (0 <= operator.index(column) < self.columns and 0 <= operator.index(row) < self.rows):
            raise IndexError(
                f"column {column}, row {row} is outside the {self.columns}x{self.rows} tiles of the map"
            )
        gid = self._gid_of(tile)
        layers = self._find_layers(layer)
        if not layers:
            raise KeyError(f"{self.path.name} has no tile layer")
        drawn = {tiles.layer: (shown, tiles) for shown in self._shown for tiles in shown.plane.layers}
        target = max(
            reversed(layers), key=lambda each: (_gids_of(each).item(row, column) != 0, each in drawn)
        )
        gids = _gids_of(target)
        old_gid = gids[row, column]
        gids[row, column] = gid
        if target in drawn:
            shown, tiles = drawn[target]
            try:
                self._repaint(shown, tiles, column, row)
            except AssetError:
                gids[row, column] = old_gid
                raise
        for grid in self._grids.values():
            grid.refresh(column, row)

    def _repaint(self, shown: _ShownPlane, tiles: LayerTiles, column: int, row: int) -> None:
        """Show the new tile of one cell. If it does not fit the profile, the picture stays as it was."""
        if gid := tiles.gids.item(row, column):
            tiles.image_of(gid)  # The blocks to repaint depend on how far the new tile overhangs.
        metatiles = shown.plane.repaint(tiles, column, row)
        newest = max(metatiles, key=metatiles.__getitem__)
        self._art.upload_new_metatiles(shown.plane.locate(*newest))
        side = self._cells_per_side
        for (block_column, block_row), metatile in metatiles.items():
            shown.plane.blocks[block_row, block_column] = metatile
            left, top = block_column * side, block_row * side
            shown.cells[top : top + side, left : left + side] = metatile * side**2 + self._cell_offsets

    def _gid_of(self, tile: int | str | MapTile | None) -> int:
        tiles = self._data.tiles
        if isinstance(tile, str):
            classes = {each.kind: each.gid for each in reversed(list(tiles.described())) if each.kind}
            if tile not in classes:
                listed = ", ".join(map(repr, sorted(classes))) or "none"
                raise KeyError(f"no tile of {self.path.name} has the class {tile!r}; there are: {listed}")
            return classes[tile]
        gid = tile.gid if isinstance(tile, MapTile) else operator.index(tile or 0)
        if gid and (not 0 < gid < 2**32 or tiles.get(gid) is None):
            raise ValueError(f"{self.path.name} has no tile with gid {gid}; 0 or None is an empty cell")
        return gid

    def _find_layers(self, name: str | None, tiles_only: bool = True) -> list[MapLayer]:
        """The layers with this name, or all for None. The bottom one comes first."""
        layers = [layer for layer in self._data.layers if layer.gids is not None or not tiles_only]
        if name is None:
            return layers
        found = [layer for layer in layers if layer.is_named(name)]
        if not found:
            noun = "tile layer" if tiles_only else "layer"
            listed = ", ".join(repr("/".join(layer.names)) for layer in layers) or "none"
            raise KeyError(f"{self.path.name} has no {noun} {name!r}; there are: {listed}")
        return found

    def _depth_of(self, layer: MapLayer) -> int:
        """The top layer is at -1, so that the whole map lies below a `z` of 0."""
        return self._data.layers.index(layer) - len(self._data.layers)

    def _cells_of(self, plane: MapPlane) -> NDArray[np.int32]:
        side = self._cells_per_side
        if side == 1:
            return plane.blocks
        cells = plane.blocks[:, None, :, None] * side**2 + self._cell_offsets[:, None, :]
        return cells.reshape(plane.rows * side, plane.columns * side)


def _gids_of(layer: MapLayer) -> Gids:
    assert layer.gids is not None
    return layer.gids
