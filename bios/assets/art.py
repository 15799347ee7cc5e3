"""`Art`: a picture file, fitted and uploaded, that hands out sprites, layers and animations."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np
from numpy.typing import NDArray

from bios.assets.borrowing import borrow_palettes
from bios.assets.frame_layout import FrameLayout, FramePosition
from bios.assets.sheet import fit_layer, fit_sheet, share_tiles, suits_layers
from bios.assets.tiling import Numbers
from bios.assets.upload import UploadTarget
from bios.files.images.picture import Picture, apply_color_key
from bios.files.images.reader import read_picture
from bios.files.reading import AssetError, PathLike, resolve
from bios.geometry.primitives import Anchor, FrameSize, round_up
from bios.motion.animation import Animation, AnimationFrame
from bios.scene.atlas import TransparentIndices
from bios.scene.layers import FrameTable, TileCell, TileLayer, TileLayerFields, TileWrap
from bios.scene.palette import MAX_COLORS, Palette
from bios.scene.placement import transform_of
from bios.scene.sprite import Sprite, SpriteFields
from vconsole.hardware.api import Color, Orientation, parse_color

_Value = TypeVar("_Value")


class NameTable(dict[str, _Value]):
    """A dictionary whose KeyError lists the names that it has."""

    def __missing__(self, name: str) -> _Value:
        raise KeyError(f"there is no {name!r}; the names are: {', '.join(map(repr, self)) or 'none'}")


class ArtOptions(TypedDict, total=False):
    """The keywords of `load_art`, so that an editor completes them in `Video.load`."""

    margin: int
    spacing: int
    color_key: Color | None
    lossy: bool
    palettes: Iterable[Palette] | None
    layers: Iterable[str] | None


def load_art(
    video: UploadTarget,
    path: PathLike,
    frame_size: tuple[int, int] | None = None,
    *,
    margin: int = 0,
    spacing: int = 0,
    color_key: Color | None = None,
    lossy: bool = False,
    palettes: Iterable[Palette] | None = None,
    layers: Iterable[str] | None = None,
) -> Art:
    """The work of `Video.load`."""
    picture = read_picture(resolve(path, video.console), layers)
    if color_key is not None:
        apply_color_key(picture, parse_color(color_key))
    return Art(video, FrameLayout(picture, frame_size, margin, spacing), lossy, palettes)


class Art:
    """A sheet of frames of one `size`, in one `atlas`. Get one from `Video.load`."""

    def __init__(
        self,
        video: UploadTarget,
        layout: FrameLayout,
        lossy: bool,
        palettes: Iterable[Palette] | None = None,
        *,
        _for_layers: bool = False,
    ) -> None:
        picture = layout.picture
        profile = video.console.profile
        self.palettes: tuple[Palette, ...]
        # Art that is fitted for sprites may not suit a layer. It is fitted again if a layer is asked for.
        self._fit_for_layers: Callable[[], Art] | None = None
        if palettes is None:
            sheet = fit_layer(layout, profile, lossy) if _for_layers else fit_sheet(layout, profile, lossy)
            if not suits_layers(sheet, profile):
                self._fit_for_layers = partial(Art, video, layout, lossy, _for_layers=True)
            self.palettes = _upload_palettes(video, sheet.palettes, picture.path.name)
        elif lossy:
            raise ValueError("art in given palettes must have their colours: drop lossy= or palettes=")
        else:
            self.palettes = (palettes,) if isinstance(palettes, Palette) else tuple(palettes)
            sheet = borrow_palettes(layout, profile, self.palettes)
        self._sheet = sheet
        self.path = picture.path
        self.size = FrameSize(*layout.frame_size)
        holes = TransparentIndices.of(sheet.transparent)
        self.atlas = video.upload_atlas(sheet.indices, holes, name=self.path.name)

        tiles = np.arange(sheet.tile_palettes.size, dtype=np.int32)
        self._tile_numbers = tiles.reshape(sheet.tile_palettes.shape)
        self._corners = [layout.corner_in_atlas(position) for position in layout.frames]
        self._sizes = [layout.size_of(position) for position in layout.frames]
        self.frames: tuple[AnimationFrame, ...] = tuple(
            self._make_frame(number, picture, position.page) for number, position in enumerate(layout.frames)
        )
        self._frame_numbers = NameTable((name, number) for number, name in enumerate(picture.names))
        self.atlas._frame_size = self.size
        for position, frame in zip(layout.frames, self.frames, strict=True):
            if rect := layout.moved_rect(position):
                self.atlas._file_frames[rect] = frame.tile or 0
        self.anchors: tuple[tuple[Anchor, ...], ...] = tuple(
            _anchors_of(layout, position) for position in layout.frames
        )

        frames_per_page = len(self.frames) // len(picture.frames)
        self.animations: dict[str, Animation] = NameTable()
        for tag in picture.tags:
            if tag.name not in self.animations:
                one_pass = self.animation(page * frames_per_page for page in tag.frames)
                self.animations[tag.name] = replace(one_pass, repeat=tag.repeat)
        if len(self.frames) > 1 and not picture.tags:
            self.animations["default"] = self.animation()

    def __deepcopy__(self, memo: object) -> Art:
        return self  # This is a handle, so a copied sprite still counts the same frames.

    def __repr__(self) -> str:
        size = f"{self.size.width}x{self.size.height}"
        return f"<Art {self.path.name}: {len(self.frames)} frames of {size}, {len(self.palettes)} palettes>"

    @property
    def palette(self) -> Palette:
        """The first frame's palette, which for most art is the only one."""
        return self.palettes[int(self._sheet.tile_palettes[0, 0])]

    @property
    def changed_pixels(self) -> int:
        """How many pixels `lossy=True` gave another colour."""
        return self._sheet.changed_pixels

    @cached_property
    def tileset(self) -> tuple[TileCell | None, ...]:
        """For `TileLayer(tileset=...)`: each 8x8 tile with its palette, repeats and mirrors shared."""
        choices = self._sheet.tile_palettes.ravel().tolist()
        return tuple(
            TileCell(tile.number, self.atlas, self.palettes[choice], tile.flip_x, tile.flip_y)
            if tile
            else None
            for tile, choice in zip(share_tiles(self._sheet), choices, strict=True)
        )

    def animation(
        self, frames: Iterable[int | str] | None = None, duration: float | None = None
    ) -> Animation:
        """The frames of these numbers or names (or all), each for `duration` seconds or the file's time."""
        if frames is None:
            frames = range(len(self.frames))
        numbers = [self._checked_frame(frame) for frame in frames]
        chosen = [self.frames[number] for number in numbers]
        if duration is not None:
            chosen = [replace(frame, duration=duration) for frame in chosen]
        return Animation(chosen, _pivot_tracks([self.anchors[number] for number in numbers]) or None)

    def sprite(self, key: str, frame: int | str = 0, **fields: Unpack[SpriteFields]) -> Sprite:
        """A new sprite that shows one frame. `fields` are those of `Sprite`."""
        frame = self._checked_frame(frame)
        shown = self.frames[frame]
        if shown.palette is None and "palette" not in fields:
            raise self._too_many_palettes(frame)
        art = {"atlas": self.atlas, "tile": shown.tile, "size": shown.size, "palette": shown.palette}
        all_fields: dict[str, Any] = art | self._anchor_fields(frame) | fields
        return Sprite(key, art=self, **all_fields)

    def frame_shown(self, sprite: Sprite) -> int:
        """Internal: the work of reading `Sprite.frame`."""
        if sprite.atlas is not self.atlas or sprite.tile not in self._frames_by_tile:
            raise AttributeError(f"sprite {sprite.key!r} no longer shows a frame of {self.path.name}")
        return self._frames_by_tile[sprite.tile]

    def show_frame(self, sprite: Sprite, frame: int | str) -> None:
        """Internal: the work of setting `Sprite.frame`. A palette or a size of the game's own is kept."""
        frame = self._checked_frame(frame)
        shown = self.frames[frame]
        if sprite.palette in self.palettes:
            if shown.palette is None:
                raise self._too_many_palettes(frame)
            sprite.palette = shown.palette
        if sprite.size in self._sizes:
            sprite.size = self._sizes[frame]
        sprite.atlas = self.atlas
        sprite.tile = shown.tile or 0
        if self.anchors[frame] or sprite.anchors in self.anchors:
            for name, value in self._anchor_fields(frame).items():
                setattr(sprite, name, value)

    def sprites(self, key: str, frame: int | str = 0, **fields: Unpack[SpriteFields]) -> list[Sprite]:
        """One frame as sprites that share `x` and `y`: one for each run of tiles with the same palette."""
        frame = self._checked_frame(frame)
        if self.frames[frame].palette is not None:
            return [self.sprite(key, frame, **fields)]
        if fields.get("rotation"):
            raise ValueError("a frame of several sprites cannot take `rotation`: use `transform`")
        shared: dict[str, Any] = self._anchor_fields(frame) | dict(fields)
        del shared["anchors"]
        # The pieces turn about one point, so each gets the whole frame's angle as a transform.
        whole: dict[str, Any] = {"size": self._sizes[frame], **shared}
        shared["transform"] = transform_of(Sprite(key, **whole))
        shared["angle"] = 0
        origin_x, origin_y = shared.pop("origin", (0, 0))
        pivot_x, pivot_y = shared.pop("pivot", (0, 0))
        orientation = Orientation.of(0, fields.get("flip_x"), fields.get("flip_y"))
        pieces: list[Sprite] = []
        for row, tiles in enumerate(self._crop(self._tile_numbers, frame).tolist()):
            for palette, group in itertools.groupby(tiles, self._palette_of_tile):
                if palette is None:
                    continue
                run = list(group)
                width = 8 * len(run)
                # A run moves within the frame as a point would within the room that the run leaves.
                room = self._sizes[frame].width - width, self._sizes[frame].height - 8
                x, y = orientation.to_quad(8 * (run[0] - tiles[0]), 8 * row, *room)
                art = {"atlas": self.atlas, "tile": run[0], "size": (width, 8), "palette": palette}
                art |= {"origin": (origin_x - x, origin_y - y), "pivot": (pivot_x - x, pivot_y - y)}
                pieces.append(Sprite(f"{key}/{len(pieces)}", **(art | shared)))
        return pieces

    def layer(
        self, key: str, frame: int | str = 0, *, z: float = 0, **fields: Unpack[TileLayerFields]
    ) -> TileLayer:
        """One frame as a tile layer that does not repeat. `fields` are those of `TileLayer`."""
        if self._fit_for_layers:
            return self._layer_art.layer(key, frame, z=z, **fields)
        tiles = self._crop(self._tile_numbers, self._checked_frame(frame)).copy()
        defaults: TileLayerFields = {"wrap": TileWrap.BLANK, "tileset": self.tileset}
        return TileLayer(key, tiles, z=z, **(defaults | fields))

    def tilemap(
        self,
        rows: NDArray[Any] | Sequence[Sequence[int | None]],
        key: str = "tilemap",
        *,
        z: float = 0,
        **fields: Unpack[TileLayerFields],
    ) -> TileLayer:
        """A layer whose `tiles` are `rows` of frame numbers, which you can edit. None or -1 is nothing."""
        if self._fit_for_layers:
            return self._layer_art.tilemap(rows, key, z=z, **fields)
        table = self._frame_table
        defaults: TileLayerFields = {"wrap": TileWrap.BLANK}
        defaults |= {"palette": self.palette} if table.holes else {"tileset": self.tileset}
        return TileLayer(key, rows, z=z, frame_table=table, **(defaults | fields))

    def colors_of(self, frame: int = 0) -> NDArray[np.uint8]:
        """One frame as an array of `[y, x, (r, g, b, a)]`, in its palettes' present colours."""
        indices = self._indices_of(self._checked_frame(frame))
        choices = self._crop(self._sheet.tile_palettes, frame).repeat(8, axis=0).repeat(8, axis=1)
        colors = np.zeros((len(self.palettes), MAX_COLORS, 4), np.uint8)
        for table, palette in zip(colors, self.palettes, strict=True):
            table[: len(palette)] = palette.colors
        colors[:, list(self.atlas.transparent)] = 0
        return colors[choices[: indices.shape[0], : indices.shape[1]], indices]

    @cached_property
    def _layer_art(self) -> Art:
        assert self._fit_for_layers
        refitted = self._fit_for_layers()
        self.palettes += refitted.palettes
        self._sheet.changed_pixels = max(self.changed_pixels, refitted.changed_pixels)
        return refitted

    @cached_property
    def _frames_by_tile(self) -> dict[int | None, int]:
        return {frame.tile: number for number, frame in reversed(list(enumerate(self.frames)))}

    @cached_property
    def _frame_table(self) -> FrameTable:
        width, height = self.size
        frames = range(len(self.frames))
        if len(set(self._sizes)) > 1:
            raise AssetError(self.path, "its frames differ in size", "use one size for a tilemap")
        if not width % 8 and not height % 8:
            tiles = [self._crop(self._tile_numbers, frame) for frame in frames]
            return FrameTable((width, height), np.array([*tiles, np.full_like(tiles[0], -1)]))
        if len(self.palettes) > 1:
            cause = (
                f"its {width}x{height} frames would share cells, and they take {len(self.palettes)} palettes"
            )
            raise AssetError(self.path, cause, "use sides that are multiples of 8, or fewer colours")
        pixels = [self._indices_of(frame) for frame in frames]
        holes = self.atlas.transparent.indices or frozenset([MAX_COLORS - 1])
        return FrameTable((width, height), np.array([*pixels, np.full_like(pixels[0], min(holes))]), holes)

    def _indices_of(self, frame: int) -> NDArray[np.uint8]:
        column, row = self._corners[frame]
        width, height = self._sizes[frame]
        return self.atlas.indices[8 * row :, 8 * column :][:height, :width]

    def _too_many_palettes(self, frame: int) -> AssetError:
        count = len(np.unique(self._crop(self._sheet.tile_palettes, frame)))
        cause = f"frame {frame} takes {count} palettes, and a sprite has one"
        return AssetError(self.path, cause, "use art.sprites() or art.layer(), or draw it in fewer colours")

    def _make_frame(self, number: int, picture: Picture, page: int) -> AnimationFrame:
        """A frame that takes several palettes gets none."""
        choices = self._crop(self._sheet.tile_palettes, number)
        palette = self.palettes[choices[0, 0]] if (choices == choices[0, 0]).all() else None
        column, row = self._corners[number]
        tile = self._tile_numbers.item(row, column)
        return AnimationFrame(
            picture.durations[page],
            atlas=self.atlas,
            tile=tile,
            size=self._sizes[number],
            palette=palette,
            label=picture.names[page] if picture.names else "",
        )

    def _checked_frame(self, frame: int | str) -> int:
        if isinstance(frame, str):
            if self._frame_numbers:
                return self._frame_numbers[frame]
            raise TypeError(f"frame is a number; for a tag use art.animations[{frame!r}]")
        if not -len(self.frames) <= operator.index(frame) < len(self.frames):
            hint = " (give frame_size to cut a sheet into frames)" if len(self.frames) == 1 else ""
            raise IndexError(f"{self.path.name} has frames 0 to {len(self.frames) - 1}, not {frame}{hint}")
        return frame

    def _anchor_fields(self, frame: int) -> dict[str, Any]:
        """A sprite's `anchors`, and its `pivot` if one of them has that name."""
        anchors = self.anchors[frame]
        for anchor in anchors:
            if anchor.label.lower() == "pivot":
                return {"anchors": anchors, "pivot": (anchor.x, anchor.y)}
        return {"anchors": anchors}

    def _palette_of_tile(self, tile: int) -> Palette | None:
        cell = self.tileset[tile]
        return cell.palette if cell else None

    def _crop(self, per_tile: Numbers, frame: int) -> Numbers:
        """One frame's part of an array that has a value for each tile of the atlas."""
        column, row = self._corners[frame]
        width, height = self._sizes[frame]
        return per_tile[row : row + round_up(height) // 8, column : column + round_up(width) // 8]


def _upload_palettes(
    video: UploadTarget, palettes: list[list[tuple[int, ...]]], name: str
) -> tuple[Palette, ...]:
    return tuple(
        video.upload_palette(colors, name=f"{name} #{number}" if len(palettes) > 1 else name)
        for number, colors in enumerate(palettes)
    )


def _anchors_of(layout: FrameLayout, frame: FramePosition) -> tuple[Anchor, ...]:
    """The file's slices as anchors. Where a page has several frames, each gets those that lie within it."""
    left, top = layout.corner_in_file(frame)
    width, height = layout.frame_size
    is_whole_page = layout.rows * layout.columns == 1
    anchors = []
    for box in layout.picture.slices[frame.page]:
        x, y = box.point[0] - left, box.point[1] - top
        if is_whole_page or (0 <= x < width and 0 <= y < height):
            anchors.append(Anchor(box.name, x, y))
    return tuple(anchors)


def _pivot_tracks(frames: list[tuple[Anchor, ...]]) -> dict[str, list[tuple[float, float]]]:
    """Each anchor's point in each frame. In a frame that lacks it, it stays where it was last seen."""
    points = [{label: (x, y) for label, x, y in reversed(anchors)} for anchors in frames]
    tracks: dict[str, list[tuple[float, float]]] = {}
    for label in dict.fromkeys(itertools.chain(*points)):
        point = next(in_frame[label] for in_frame in points if label in in_frame)
        tracks[label] = []
        for in_frame in points:
            point = in_frame.get(label, point)
            tracks[label].append(point)
    return tracks
