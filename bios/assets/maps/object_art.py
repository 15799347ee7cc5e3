"""Sprites for the tile objects of a map."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from bios.assets.art import Art
from bios.assets.colors import to_codes, to_pixels
from bios.assets.frame_layout import FrameLayout
from bios.assets.maps.data import MapData
from bios.assets.maps.objects import MapObject
from bios.assets.maps.tiles import FLIP_X, FLIP_Y, TILE_NUMBER
from bios.assets.reduction import reduce_colors
from bios.assets.upload import UploadTarget
from bios.files.images.picture import Picture
from bios.files.reading import AssetError
from bios.geometry.transform import Transform
from bios.scene.sprite import Sprite


class ObjectArt:
    """A tile is fitted and uploaded as art when it is first asked for."""

    def __init__(self, video: UploadTarget, data: MapData, lossy: bool) -> None:
        self._video = video
        self._data = data
        self._lossy = lossy
        self._art: dict[int, Art] = {}
        self._art_in_one_palette: dict[int, Art] = {}

    def art(self, gid: int) -> Art:
        gid &= TILE_NUMBER
        if gid not in self._art:
            self._art[gid] = Art(self._video, FrameLayout(self._picture(gid)), self._lossy)
        return self._art[gid]

    def sprite(self, item: MapObject, key: str, fields: dict[str, Any]) -> Sprite:
        art = self._art_of(item)
        if art.frames[0].palette is None and "palette" not in fields:
            if not self._lossy:
                cause = f"object {item.name or item.id!r} takes several palettes, and a sprite has one"
                raise AssetError(
                    self._data.path, cause, "use level.sprites(), or load the map with lossy=True"
                )
            art = self._in_one_palette(item.gid & TILE_NUMBER)
        return art.sprite(key, **(self._placement(item) | fields))

    def sprites(self, item: MapObject, key: str, fields: dict[str, Any]) -> list[Sprite]:
        return self._art_of(item).sprites(key, **(self._placement(item) | fields))

    def _art_of(self, item: MapObject) -> Art:
        if not item.gid:
            raise ValueError(f"object {item.name or item.id!r} is a {item.shape}; only a tile object has art")
        return self.art(item.gid)

    def _picture(self, gid: int) -> Picture:
        tiles = self._data.tiles
        path = self._data.path
        animation = tiles.require(gid, "art()").animation or ((gid, 100),)
        return Picture(
            path.with_name(f"{path.name} (gid {gid})"),
            frames=[tiles.require(shown, "art()").pixels for shown, _ in animation],
            durations=[milliseconds / 1000 for _, milliseconds in animation],
        )

    def _in_one_palette(self, gid: int) -> Art:
        if gid not in self._art_in_one_palette:
            picture = self._picture(gid)
            profile = self._video.console.profile
            reduced, _ = reduce_colors(to_codes(np.stack(picture.frames), profile), profile, 1)
            picture = Picture(picture.path, frames=list(to_pixels(reduced)), durations=picture.durations)
            self._art_in_one_palette[gid] = Art(self._video, FrameLayout(picture), lossy=True)
        return self._art_in_one_palette[gid]

    def _placement(self, item: MapObject) -> dict[str, Any]:
        height, width = self._data.tiles.require(item.gid, "sprite()").pixels.shape[:2]
        box = self._data.picture_boxes.get(item.id, item)
        flip_x, flip_y = bool(item.gid & FLIP_X), bool(item.gid & FLIP_Y)
        placement: dict[str, Any] = {"x": box.x, "y": box.y, "flip_x": flip_x, "flip_y": flip_y}
        placement |= {"alpha": item.opacity, "z": self._depths.get(item.id, 0)}
        if item.rotation or (box.width, box.height) != (width, height):
            turn = Transform.rotation(item.rotation, item.handle - (box.x, box.y))
            placement["transform"] = Transform.scale(box.width / width, box.height / height).then(turn)
        return placement

    @cached_property
    def _depths(self) -> dict[int, float]:
        """The z of each tile object, by id. One that others cover lies just below them, and the rest at 0."""
        objects = self._data.objects
        front_first = [objects[place] for place in reversed(self._data.draw_order) if objects[place].gid]
        boxes = np.array([item.bounds for item in front_first], float).reshape(-1, 4)
        left, top, width, height = boxes.T
        right, bottom = left + width, top + height
        steps_back = np.zeros(len(boxes), int)
        for n in range(1, len(boxes)):
            covers = (
                (left[:n] < right[n]) & (left[n] < right[:n]) & (top[:n] < bottom[n]) & (top[n] < bottom[:n])
            )
            steps_back[n] = steps_back[:n][covers].max(initial=-1) + 1
        return {
            item.id: -steps / len(boxes) for item, steps in zip(front_first, steps_back.tolist(), strict=True)
        }
