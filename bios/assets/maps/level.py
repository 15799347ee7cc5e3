"""`Level`: a Tiled map, fitted and uploaded, ready to scroll and to play in."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bios.assets.art import Art
from bios.assets.maps.art import MapArt
from bios.assets.maps.grids import PropertyGrid
from bios.assets.maps.palettes import fit_map, spot_at
from bios.assets.maps.planes import Plane, build_planes
from bios.assets.maps.unsupported import LeftOut
from bios.assets.sheet import Layout
from bios.assets.tiled.cells import FLIP_X, FLIP_Y, NUMBER
from bios.assets.tiled.objects import MapObject
from bios.assets.tiled.reader import MapLayer, TiledMap, read_map
from bios.assets.tiled.tilesets import MapTile
from bios.files.images.picture import Picture
from bios.files.reading import AssetError, PathLike, resolve
from bios.geometry.primitives import IntRect
from bios.geometry.transform import Transform
from bios.scene.layers import TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite

if TYPE_CHECKING:
    from bios.geometry.body import Body
    from bios.motion.paths.sprite_path import SpritePath
    from bios.video.video import Video


def load_level(
    video: Video, path: PathLike, *, layers: int | None = None, hide: Sequence[str] = (), lossy: bool = False
) -> Level:
    """What `Video.load_map` does. `layers` caps the hardware layers used; `hide` names layers not to draw."""
    if layers is not None and operator.index(layers) < 1:
        raise ValueError(f"layers is how many hardware layers the map may take, from 1 up, not {layers}")
    tiled = read_map(resolve(path, video.console))
    return Level(video, tiled, layers, [hide] if isinstance(hide, str) else hide, lossy)


class Level:
    """A map. Positions are Tiled's pixels; columns and rows count tiles from the top-left of `bounds`."""

    def __init__(
        self, video: Video, tiled: TiledMap, layers: int | None, hide: Sequence[str], lossy: bool
    ) -> None:
        self._video, self._tiled, self._lossy = video, tiled, lossy
        self.path = tiled.path
        self.tile_size = tiled.tile_size
        self.bounds: IntRect = tiled.bounds
        self.width, self.height = self.size = (self.bounds.width, self.bounds.height)
        self.columns, self.rows = tiled.cells.width, tiled.cells.height
        self.properties = tiled.properties
        self._objects = tuple(tiled.objects)
        self.layer_names = tuple(layer.name for layer in tiled.layers)
        for name in hide:
            self._layers(name, tiles_only=False)
        self._left_out = LeftOut(tiled, hide)

        profile = video.console.profile
        self._planes, motifs = build_planes(tiled, profile, layers, hide)
        units, fit, self.changed_pixels = fit_map(tiled, self._planes, motifs, profile, lossy)
        self._art = MapArt(video, tiled, motifs, units, fit, lossy)
        self._block = motifs.side // 8
        self._corner = np.arange(self._block**2, dtype=np.int32).reshape(self._block, self._block)
        self._cells = [self._cells_of(plane) for plane in self._planes]
        self._depths = [self._depth(plane.layers[0].layer) for plane in self._planes]
        names = [plane.name for plane in self._planes]
        self._keys = [name + f"#{n}" * (names.count(name) > 1) for n, name in enumerate(names)]
        self._first_frame = video.console.frame
        self._period = (1000 * profile.frame_period).as_integer_ratio()
        self._grids: dict[object, PropertyGrid] = {}
        self._tile_art: dict[int, Art] = {}

    def __repr__(self) -> str:
        return f"<Level {self.path.name}: {self.columns}x{self.rows} tiles, {len(self._objects)} objects>"

    @property
    def backdrop(self) -> tuple[int, int, int]:
        """The map's background colour, for the `Frame`."""
        self._left_out.background = False
        return (self._tiled.background or (0, 0, 0))[:3]

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """Every `MapObject`, in the file's order."""
        self._left_out.hand_over(self._objects)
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
        self._left_out.viewed(self._video.console.steps)
        if time is None:
            frames = self._video.console.frame - self._first_frame
            self._art.animate(frames * self._period[0] // self._period[1])
        else:
            self._art.animate(math.floor(time * 1000 + 1e-6))
        layers = []
        for plane, cells, depth, name in zip(
            self._planes, self._cells, self._depths, self._keys, strict=True
        ):
            own: dict[str, Any] = {"wrap": TileWrap.BLANK, "blend": plane.blend, **fields}
            own["alpha"] = plane.alpha * fields.get("alpha", 1)
            name = f"{key or self.path.name}:{name}"
            layers.append(
                TileLayer(
                    name, cells, z=z + depth, scroll=plane.scroll(x, y), tileset=self._art.tileset, **own
                )
            )
        return layers

    def depth(self, layer: str) -> float:
        """A `z` just above one of the map's layers, for sprites that pass behind the layers over it."""
        return self._depth(self._layers(layer, tiles_only=False)[-1]) + 0.5

    def find(
        self, name: str | None = None, *, kind: str | None = None, layer: str | None = None
    ) -> list[MapObject]:
        """The objects with this name, of this class and on this layer, as far as those are given."""
        found = [
            item
            for item in self._objects
            if name in (None, item.name) and kind in (None, item.kind) and layer in (None, item.layer)
        ]
        self._left_out.hand_over(found)
        return found

    def object(self, name: str | int) -> MapObject:
        """The first object with this name or id, or else of this class."""
        for field in ("name", "kind") if isinstance(name, str) else ("id",):
            for item in self._objects:
                if getattr(item, field) == name:
                    self._left_out.hand_over([item])
                    return item
        names = ", ".join(map(repr, sorted({item.name or item.kind for item in self._objects} - {""})))
        raise KeyError(f"{self.path.name} has no object {name!r}; there are: {names or 'none with a name'}")

    def route(self, name: str | int, speed: float = 30, **options: Any) -> SpritePath:
        """A new path along the polyline or polygon with this name or id: see `MapObject.route`."""
        return self.object(name).route(speed, **options)

    def art(self, tile: int | str | MapTile) -> Art:
        """A tile as art for sprites. An animated one plays as its `animations["default"]`."""
        gid = self._gid(tile) & NUMBER
        if gid not in self._tile_art:
            require = self._tiled.tilesets.require
            found = require(gid, "art()")
            steps = found.animation or ((gid, 100),)
            frames = [require(step, "art()").pixels for step, _ in steps]
            path = self.path.with_name(f"{self.path.name} (gid {gid})")
            picture = Picture(path, frames, [milliseconds / 1000 for _, milliseconds in steps])
            self._tile_art[gid] = Art(self._video, Layout(picture), self._lossy)
        return self._tile_art[gid]

    def sprite(self, item: MapObject, key: str | None = None, **fields: Any) -> Sprite:
        """A new sprite for a tile object: placed, flipped, scaled and turned as in Tiled."""
        if not item.gid:
            raise ValueError(f"object {item.name or item.id!r} is a {item.shape}; only a tile object has art")
        art = self.art(item.gid)
        height, width = self._tiled.tilesets.require(item.gid, "sprite()").pixels.shape[:2]
        flip_x, flip_y = bool(item.gid & FLIP_X), bool(item.gid & FLIP_Y)
        corner = (
            (art.size.width - width) * flip_x,
            (art.size.height - height) * flip_y,
        )  # past flipped padding
        own: dict[str, Any] = {"x": item.x, "y": item.y, "flip_x": flip_x, "flip_y": flip_y}
        own |= {"origin": corner, "pivot": corner, "alpha": item.opacity}
        if item.rotation or (item.width, item.height) != (width, height):
            turn = Transform.rotation(item.rotation, item.handle - (item.x, item.y))
            own["transform"] = Transform.scale(item.width / width, item.height / height).then(turn)
        return art.sprite(key or f"{self.path.name}:{item.id}", **(own | fields))

    def grid(self, name: str, layer: str | None = None, *, default: Any = None) -> NDArray[Any]:
        """A tile property as an array [row, column], kept up to date by `set_tile`. Hidden layers count."""
        if (key := (name, layer, repr(default))) not in self._grids:
            self._grids[key] = PropertyGrid(self._tiled, self._layers(layer), name, default)
        return self._grids[key].values

    def gids(self, layer: str) -> NDArray[np.uint32]:
        """A copy of a layer's tile numbers as [row, column], without their flip bits. 0 is an empty cell."""
        return self._gids(self._layers(layer)[-1]) & np.uint32(NUMBER)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) that a map pixel is in."""
        return int((x - self.bounds.x) // self.tile_size[0]), int((y - self.bounds.y) // self.tile_size[1])

    def touching(self, box: Body | IntRect, name: str) -> list[tuple[int, int]]:
        """The (column, row) of each cell under a box in which `grid(name)` is set, in reading order."""
        grid, (width, height) = self.grid(name), self.tile_size
        x, y = box.x - self.bounds.x, box.y - self.bounds.y
        columns = range(max(int(x // width), 0), min(math.ceil((x + box.width) / width), self.columns))
        rows = range(max(int(y // height), 0), min(math.ceil((y + box.height) / height), self.rows))
        return [(column, row) for row in rows for column in columns if grid.item(row, column)]

    def tile(self, column: int, row: int, layer: str | None = None) -> MapTile | None:
        """The topmost tile in a cell. None if it is empty, or outside the map."""
        layers = self._layers(layer)
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            return None
        gids = (self._gids(each).item(row, column) for each in reversed(layers))
        return self._tiled.tilesets.get(next(filter(None, gids), 0))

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
        gid, layers = self._gid(tile), self._layers(layer)
        if not layers:
            raise KeyError(f"{self.path.name} has no tile layer")
        homes = {each.layer: (n, each) for n, plane in enumerate(self._planes) for each in plane.layers}
        target = max(
            reversed(layers), key=lambda each: (self._gids(each).item(row, column) != 0, each in homes)
        )
        gids = self._gids(target)
        before, gids[row, column] = gids[row, column], gid
        if target in homes:
            number, stamped = homes[target]
            plane, block = self._planes[number], self._block
            try:
                if gid:
                    stamped.stamp(gid)
                squares = plane.repaint(stamped, column, row)
                down, across = max(squares, key=squares.__getitem__)
                self._art.catch_up(spot_at(plane, across, down))
            except AssetError:
                gids[row, column] = before
                raise
            for (down, across), motif in squares.items():
                plane.squares[down, across] = motif
                cells = self._cells[number][down * block :, across * block :]
                cells[:block, :block] = motif * block**2 + self._corner
        for grid in self._grids.values():
            grid.refresh(column, row)

    def _gid(self, tile: int | str | MapTile | None) -> int:
        tilesets = self._tiled.tilesets
        if isinstance(tile, str):
            classes = {each.kind: each.gid for each in reversed(list(tilesets.described())) if each.kind}
            if tile not in classes:
                listed = ", ".join(map(repr, sorted(classes))) or "none"
                raise KeyError(f"no tile of {self.path.name} has the class {tile!r}; there are: {listed}")
            return classes[tile]
        gid = tile.gid if isinstance(tile, MapTile) else operator.index(tile or 0)
        if gid and (not 0 < gid < 2**32 or tilesets.get(gid) is None):
            raise ValueError(f"{self.path.name} has no tile with gid {gid}; 0 or None is an empty cell")
        return gid

    def _layers(self, name: str | None, tiles_only: bool = True) -> list[MapLayer]:
        layers = [layer for layer in self._tiled.layers if layer.gids is not None or not tiles_only]
        found = [layer for layer in layers if name is None or layer.answers_to(name)]
        if not found and name is not None:
            listed = ", ".join(repr("/".join(layer.names)) for layer in layers) or "none"
            raise KeyError(
                f"{self.path.name} has no {'tile ' * tiles_only}layer {name!r}; there are: {listed}"
            )
        return found

    def _depth(self, layer: MapLayer) -> int:
        return self._tiled.layers.index(layer) - len(self._tiled.layers)

    @staticmethod
    def _gids(layer: MapLayer) -> NDArray[np.uint32]:
        assert layer.gids is not None
        return layer.gids

    def _cells_of(self, plane: Plane) -> NDArray[np.int32]:
        if self._block == 1:
            return plane.squares
        blocks = plane.squares[:, None, :, None] * self._block**2 + self._corner[:, None, :]
        return blocks.reshape(plane.rows * self._block, plane.columns * self._block)
