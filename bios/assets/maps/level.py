"""`Level`: a map, fitted and uploaded, ready to scroll and to play in."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from bios.assets.art import Art
from bios.assets.maps.art import MapArt
from bios.assets.maps.cells import LayerCells
from bios.assets.maps.data import MapData, MapLayer
from bios.assets.maps.grids import PropertyGrid
from bios.assets.maps.layer_tiles import LayerTiles
from bios.assets.maps.object_art import ObjectArt
from bios.assets.maps.objects import MapObject
from bios.assets.maps.palettes import fit_map
from bios.assets.maps.planes import MapPlane, build_planes
from bios.assets.maps.tiles import TILE_NUMBER, MapTile
from bios.assets.maps.unsupported import UndrawnParts
from bios.assets.maps.wall_parts import Role
from bios.assets.maps.walls import LevelWalls
from bios.assets.upload import UploadTarget
from bios.collision.walls import Edges, Walls
from bios.files.reading import AssetError
from bios.geometry.primitives import IntRect
from bios.scene.layers import TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite, SpriteFields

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
    """A map. Positions are in pixels; columns and rows count tiles from the top-left of `bounds`."""

    def __init__(
        self, video: UploadTarget, data: MapData, layers: int | None, hide: Sequence[str], lossy: bool
    ) -> None:
        self._video = video
        self._data = data
        self._key = f"{data.path.name}/{data.name}" if len(data.level_names) > 1 else data.path.name
        self.path = data.path
        self.name = data.name
        self.level_names = data.level_names or (data.name,)
        self.world_position = data.world_position
        self.neighbors = data.neighbors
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
        self._walls: WeakSet[LevelWalls] = WeakSet()
        self._grids: dict[object, PropertyGrid] = {}
        self._layer_cells = {each: LayerCells(data, each) for each in data.layers if each.gids is not None}
        self._object_art = ObjectArt(video, data, lossy)

    def __repr__(self) -> str:
        return f"<Level {self._key}: {self.columns}x{self.rows} tiles, {len(self._objects)} objects>"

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
        if not math.isfinite(x + y + (time or 0)):
            raise ValueError(f"cannot view the map from ({x}, {y}) at time {time}; give finite numbers")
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
            name = f"{key or self._key}:{plane_key}"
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
        """The first object with this name or id, or else of this class, or else with this `iid`."""
        fields = ("name", "kind", "iid") if isinstance(name, str) else ("id",)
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
        return self._object_art.art(self._gid_of(tile))

    def sprite(self, item: MapObject, key: str | None = None, **fields: Unpack[SpriteFields]) -> Sprite:
        """A new sprite for a tile object: placed, flipped, scaled, turned and stacked as in the editor."""
        return self._object_art.sprite(item, key or f"{self._key}:{item.id}", dict(fields))

    def sprites(
        self, item: MapObject, key: str | None = None, **fields: Unpack[SpriteFields]
    ) -> list[Sprite]:
        """Like `sprite`, for an object with too many colours for one: see `Art.sprites`."""
        return self._object_art.sprites(item, key or f"{self._key}:{item.id}", dict(fields))

    def grid(self, name: str, layer: str | None = None, *, default: Any = None) -> NDArray[Any]:
        """A tile property as an array [row, column], kept up to date by `set_tile`. Hidden layers count."""
        return self._grid(name, layer, default).values

    def walls(
        self,
        solid: str | Sequence[str] = "solid",
        *,
        one_way: str | Sequence[str] = "one_way",
        ladders: str | Sequence[str] = "ladder",
        layer: str | None = None,
        edges: Edges = "solid",
    ) -> Walls:
        """New `Walls` in map pixels, kept up to date by `set_tile`. Tiles' slopes and collision shapes count.

        The first three arguments are the classes, properties or layer names that mark each kind of wall.
        """
        given = {Role.SOLID: solid, Role.ONE_WAY: one_way, Role.LADDER: ladders}
        names = {role: [name] if isinstance(name, str) else name for role, name in given.items()}
        layers = self._find_layers(layer, tiles_only=False)
        if layer is None:
            layers = [each for each in layers if each.parallax == (1, 1)]
        walls = LevelWalls(self._data, layers, names, edges)
        self._walls.add(walls)
        return walls

    def gids(self, layer: str) -> NDArray[np.uint32]:
        """A copy of a layer's tile numbers as [row, column], without their flip bits. 0 is an empty cell."""
        return self._find_cells(layer)[-1].gids & np.uint32(TILE_NUMBER)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) that a map pixel is in."""
        if not math.isfinite(x + y):
            raise ValueError(f"there is no cell at ({x}, {y}); give finite numbers")
        return int((x - self.bounds.x) // self.tile_size[0]), int((y - self.bounds.y) // self.tile_size[1])

    def touching(self, box: Body | IntRect, name: str) -> list[tuple[int, int]]:
        """The (column, row) of each cell under a box in which `grid(name)` is set, in reading order."""
        if not math.isfinite(box.x + box.y + box.width + box.height):
            raise ValueError(f"cannot find the cells under {box}; give it finite numbers")
        return self._grid(name, None, None).touching(box)

    def tile(self, column: int, row: int, layer: str | None = None) -> MapTile | None:
        """The topmost tile in a cell of the map, or of a `layer`. None if it is empty, or outside."""
        for cells, cell in self._layers_at(column, row, layer):
            if gid := cells.gids.item(cell):
                return self._data.tiles.get(gid)
        return None

    def set_tile(
        self, column: int, row: int, tile: int | str | MapTile | None, layer: str | None = None
    ) -> None:
        """Put a tile (a gid, a class name or a `MapTile`) in a cell, or empty it with None.

        Without `layer`, it replaces the topmost tile there, or else goes on the top layer that is drawn.
        """
        if not self._layer_cells:
            raise KeyError(f"{self.path.name} has no tile layer")
        try:
            column, row = operator.index(column), operator.index(row)
        except TypeError:
            raise TypeError(
                f"a cell's column and row are whole numbers, not ({column!r}, {row!r}); "
                "level.cell_at(x, y) gives those of a pixel"
            ) from None
        choices = dict(self._layers_at(column, row, layer))
        if not choices:
            raise IndexError(
                f"column {column}, row {row} is outside the {self.columns}x{self.rows} tiles of the map, "
                "or outside its layers"
            )
        gid = self._gid_of(tile)
        drawn = {tiles.layer: (shown, tiles) for shown in self._shown for tiles in shown.plane.layers}
        target = max(choices, key=lambda each: (each.gids.item(choices[each]) != 0, each.layer in drawn))
        own_row, own_column = cell = choices[target]
        old_gid = target.gids.item(cell)
        target.gids[cell] = gid
        if target.layer in drawn:
            shown, tiles = drawn[target.layer]
            try:
                self._repaint(shown, tiles, own_column, own_row)
            except AssetError:
                target.gids[cell] = old_gid
                raise
        for changed in target.map_cells(own_row, own_column):
            for grid in self._grids.values():
                grid.refresh(*changed)
        for walls in self._walls:
            walls.refresh(target.layer, own_column, own_row, old_gid)

    def _layers_at(
        self, column: int, row: int, layer: str | None
    ) -> Iterator[tuple[LayerCells, tuple[int, int]]]:
        """From the top down, each layer that has a cell here, with that cell's (row, column) in its gids.

        A named layer counts its own cells, so that all of them can be reached whatever its offset and grid.
        """
        for cells in reversed(self._find_cells(layer)):
            if layer is not None:
                if cells.has_cell(column, row):
                    yield cells, (row, column)
            elif (
                0 <= column < self.columns and 0 <= row < self.rows and (cell := cells.own_cell(column, row))
            ):
                yield cells, cell

    def _grid(self, name: str, layer: str | None, default: Any) -> PropertyGrid:
        # The repr tells 0 from False and 0.0, which give arrays of different types.
        key = (name, layer, repr(default))
        if key not in self._grids:
            self._grids[key] = PropertyGrid(self._data, self._find_cells(layer), name, default)
        return self._grids[key]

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

    def _find_cells(self, name: str | None) -> list[LayerCells]:
        return [self._layer_cells[layer] for layer in self._find_layers(name)]

    def _depth_of(self, layer: MapLayer) -> int:
        """The top layer is at -1, so that the whole map lies below a `z` of 0."""
        return self._data.layers.index(layer) - len(self._data.layers)

    def _cells_of(self, plane: MapPlane) -> NDArray[np.int32]:
        side = self._cells_per_side
        if side == 1:
            return plane.blocks
        cells = plane.blocks[:, None, :, None] * side**2 + self._cell_offsets[:, None, :]
        return cells.reshape(plane.rows * side, plane.columns * side)
