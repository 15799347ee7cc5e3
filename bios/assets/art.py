"""`Art`: a picture file, fitted and uploaded, that hands out sprites, layers and animations."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bios.assets.borrowing import borrow_palettes
from bios.assets.fitting import Numbers
from bios.assets.sheet import Layout, fit_layer, fit_sheet, share_tiles, suits_layers
from bios.files.images.picture import apply_color_key
from bios.files.images.reader import decode_image
from bios.files.reading import AssetError, PathLike, read_bytes, resolve
from bios.geometry.primitives import Anchor, AssetDimensions
from bios.motion.animation import Animation, AnimationFrame
from bios.scene.atlas import TransparentIndices
from bios.scene.layers import TileCell, TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from vconsole.hardware.api import Color, parse_color

if TYPE_CHECKING:
    from bios.video.video import Video

_Value = TypeVar("_Value")


class Named(dict[str, _Value]):
    """A dictionary whose KeyError lists what there is."""

    def __missing__(self, name: str) -> _Value:
        raise KeyError(f"there is no {name!r}; the names are: {', '.join(map(repr, self)) or 'none'}")


def load_art(
    video: Video,
    path: PathLike,
    frame_size: tuple[int, int] | None = None,
    *,
    margin: int = 0,
    spacing: int = 0,
    color_key: Color | None = None,
    lossy: bool = False,
    palettes: Iterable[Palette] | None = None,
) -> Art:
    """What `Video.load` does."""
    file = resolve(path, video.console)
    picture = decode_image(file, read_bytes(file))
    if color_key is not None:
        apply_color_key(picture, parse_color(color_key))
    return Art(video, Layout(picture, frame_size, margin, spacing), lossy, palettes)


class Art:
    """A sheet of frames of one `size`, in one `atlas`. Get one from `Video.load`."""

    def __init__(
        self,
        video: Video,
        layout: Layout,
        lossy: bool,
        palettes: Iterable[Palette] | None = None,
        *,
        _for_layers: bool = False,
    ) -> None:
        picture, profile = layout.picture, video.console.profile
        self.palettes: tuple[Palette, ...]
        self._refit: Callable[[], Art] | None = None
        if palettes is None:
            sheet = (fit_layer if _for_layers else fit_sheet)(layout, profile, lossy)
            if not suits_layers(sheet, profile):
                self._refit = lambda: Art(video, layout, lossy, _for_layers=True)
            self.palettes = tuple(map(video.upload_palette, sheet.palettes))
            for number, palette in enumerate(self.palettes):
                palette.name = picture.path.name + f" #{number}" * (len(self.palettes) > 1)
        elif lossy:
            raise ValueError("art in given palettes must have their colours: drop lossy= or palettes=")
        else:
            self.palettes = (palettes,) if isinstance(palettes, Palette) else tuple(palettes)
            sheet = borrow_palettes(layout, profile, self.palettes)
        self._sheet = sheet
        self.path = picture.path
        self.size = AssetDimensions(*layout.size)
        holes = TransparentIndices.of(sheet.transparent)
        self.atlas = video.upload_atlas(sheet.indices, holes, name=self.path.name)

        self._numbers = np.arange(sheet.tile_palettes.size, dtype=np.int32).reshape(sheet.tile_palettes.shape)
        self._corners: list[tuple[int, int]] = []  # (row, column) of each frame's first tile
        frames: list[AnimationFrame] = []
        anchors = []
        (across, down), step = layout.frame_size, layout.spacing
        for page, row, column in layout.frames:
            down_slots, across_slots = divmod(layout.slot(page, row, column), layout.atlas_columns)
            top, left = down_slots * self.size.height // 8, across_slots * self.size.width // 8
            self._corners.append((top, left))
            choices = self._of_frame(sheet.tile_palettes, len(frames))
            only = self.palettes[choices[0, 0]] if (choices == choices[0, 0]).all() else None
            tile = top * (self.atlas.width // 8) + left
            frames.append(
                AnimationFrame(
                    picture.durations[page], atlas=self.atlas, tile=tile, size=self.size, palette=only
                )
            )
            x, y = layout.margin + column * (across + step), layout.margin + row * (down + step)
            whole = layout.rows * layout.columns == 1
            points = (Anchor(box.name, box.point[0] - x, box.point[1] - y) for box in picture.slices[page])
            anchors.append(tuple(p for p in points if whole or (0 <= p.x < across and 0 <= p.y < down)))
        self.frames: tuple[AnimationFrame, ...] = tuple(frames)
        self.anchors: tuple[tuple[Anchor, ...], ...] = tuple(anchors)

        per_page = len(frames) // len(picture.frames)
        self.animations: dict[str, Animation] = Named()
        for tag in picture.tags:
            if tag.name not in self.animations:
                self.animations[tag.name] = self.animation(page * per_page for page in tag.frames)
        if len(frames) > 1 and not picture.tags:
            self.animations["default"] = self.animation()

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
            shared and TileCell(shared[0], self.atlas, self.palettes[choice], shared[1], shared[2])
            for shared, choice in zip(share_tiles(self._sheet), choices, strict=True)
        )

    def animation(self, frames: Iterable[int] | None = None, duration: float | None = None) -> Animation:
        """The frames with these numbers (or all), each shown for `duration` seconds or the file's time."""
        numbers = [self._number(frame) for frame in (range(len(self.frames)) if frames is None else frames)]
        chosen = [self.frames[number] for number in numbers]
        if duration is not None:
            chosen = [
                AnimationFrame(duration, atlas=f.atlas, tile=f.tile, size=f.size, palette=f.palette)
                for f in chosen
            ]
        tracks = [{a.label: (a.x, a.y) for a in reversed(self.anchors[number])} for number in numbers]
        pivots = {}
        for name in dict.fromkeys(itertools.chain(*tracks)):
            # Through frames that hide its slice, a pivot stays where it was last seen.
            point = next(track[name] for track in tracks if name in track)
            pivots[name] = [point := track.get(name, point) for track in tracks]
        return Animation(chosen, pivots or None)

    def sprite(self, key: str, frame: int = 0, **fields: Any) -> Sprite:
        """A new sprite that shows one frame. `fields` are those of `Sprite`."""
        shown = self.frames[self._number(frame)]
        if shown.palette is None and "palette" not in fields:
            count = len(np.unique(self._of_frame(self._sheet.tile_palettes, frame)))
            cause = f"frame {frame} takes {count} palettes, and a sprite has one"
            raise AssetError(
                self.path, cause, "use art.sprites() or art.layer(), or draw it in fewer colours"
            )
        art = {"atlas": self.atlas, "tile": shown.tile, "size": self.size, "palette": shown.palette}
        return Sprite(key, **(art | self._joints(frame) | fields))

    def sprites(self, key: str, frame: int = 0, **fields: Any) -> list[Sprite]:
        """One frame as sprites that share `x` and `y`: one for each run of tiles with the same palette."""
        if self.frames[self._number(frame)].palette is not None:
            return [self.sprite(key, frame, **fields)]
        if fields.get("rotation"):
            raise ValueError("a frame of several sprites cannot take `rotation`: use `transform`")
        fields = self._joints(frame) | fields
        del fields["anchors"]
        (origin_x, origin_y), (pivot_x, pivot_y) = fields.pop("origin", (0, 0)), fields.pop("pivot", (0, 0))
        pieces: list[Sprite] = []
        for row, numbers in enumerate(self._tile_numbers(frame).tolist()):
            for palette, group in itertools.groupby(
                numbers, lambda n: (cell := self.tileset[n]) and cell.palette
            ):
                run = list(group)
                if palette is None:
                    continue
                x, y, width = 8 * (run[0] - numbers[0]), 8 * row, 8 * len(run)
                x = self.size.width - x - width if fields.get("flip_x") else x
                y = self.size.height - y - 8 if fields.get("flip_y") else y
                art = {"atlas": self.atlas, "tile": run[0], "size": (width, 8), "palette": palette}
                art |= {"origin": (origin_x - x, origin_y - y), "pivot": (pivot_x - x, pivot_y - y)}
                pieces.append(Sprite(f"{key}/{len(pieces)}", **(art | fields)))
        return pieces

    def layer(self, key: str, frame: int = 0, **fields: Any) -> TileLayer:
        """One frame as a tile layer that does not repeat. `fields` are those of `TileLayer`."""
        if self._refit:
            return self._for_layers.layer(key, frame, **fields)
        if self._sheet.block_error:
            raise self._sheet.block_error
        defaults: dict[str, Any] = {"wrap": TileWrap.BLANK, "tileset": self.tileset}
        return TileLayer(key, self._tile_numbers(self._number(frame)), **(defaults | fields))

    @cached_property
    def _for_layers(self) -> Art:
        assert self._refit
        twin = self._refit()
        self.palettes += twin.palettes
        self._sheet.changed_pixels = max(self.changed_pixels, twin.changed_pixels)
        return twin

    def _number(self, frame: int) -> int:
        if isinstance(frame, str):
            raise TypeError(f"frame is a number; for a tag use art.animations[{frame!r}]")
        if not -len(self.frames) <= operator.index(frame) < len(self.frames):
            hint = " (give frame_size to cut a sheet into frames)" * (len(self.frames) == 1)
            raise IndexError(f"{self.path.name} has frames 0 to {len(self.frames) - 1}, not {frame}{hint}")
        return frame

    def _joints(self, frame: int) -> dict[str, Any]:
        anchors = self.anchors[frame]
        pivots = [{"pivot": (anchor.x, anchor.y)} for anchor in anchors if anchor.label.lower() == "pivot"]
        return {"anchors": anchors, **(pivots[0] if pivots else {})}

    def _of_frame(self, per_tile: Numbers, frame: int) -> Numbers:
        top, left = self._corners[frame]
        return per_tile[top : top + self.size.height // 8, left : left + self.size.width // 8]

    def _tile_numbers(self, frame: int) -> Numbers:
        return self._of_frame(self._numbers, frame).copy()
