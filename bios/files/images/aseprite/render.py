"""Draw the frames of an Aseprite file as its editor shows them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bios.files.images.aseprite.blend import blend, multiply
from bios.files.images.aseprite.parse import Cel, Document, Layer, Tileset, parse
from bios.files.images.picture import Picture, Pixels, Slice
from bios.files.limits import MAX_PIXELS, MAX_TOTAL_PIXELS, check_limit, damaged, inflate
from bios.files.reading import AssetError

MAX_DRAWN_PIXELS = 2 * MAX_TOTAL_PIXELS


def read_aseprite(path: Path, data: bytes) -> Picture:
    document = parse(path, data)
    renderer = _Renderer(document)
    renderer.check_work()
    frames, indices = [], []
    for number in range(len(document.cels)):
        index_canvas = np.full((document.height, document.width), document.transparent_index, np.uint8)
        frames.append(renderer.draw(document.top_layers, number, index_canvas))
        indices.append(index_canvas)
    picture = Picture(path, frames, document.durations, tags=tuple(document.tags), slices=_slices(document))
    if document.pixel_bytes == 1:
        colors = document.palettes[0].copy()
        if not any(layer.background and layer.shown for layer in document.layers):
            colors[document.transparent_index, 3] = 0
        # Opacity, blend modes and palette changes make colours that no index stands for.
        if all(_looks_same(colors[index], frame) for index, frame in zip(indices, frames, strict=True)):
            picture.indices, picture.colors = indices, colors
    return picture


def _looks_same(a: Pixels, b: Pixels) -> bool:
    return bool(((a == b).all(axis=-1) | ((a[..., 3] == 0) & (b[..., 3] == 0))).all())


def _slices(document: Document) -> list[tuple[Slice, ...]]:
    current: dict[int, Slice] = {}
    result = []
    for frame in range(len(document.cels)):
        current.update({number: keys[frame] for number, keys in enumerate(document.slices) if frame in keys})
        result.append(tuple(box for _, box in sorted(current.items()) if box.width and box.height))
    return result


class _Renderer:
    def __init__(self, document: Document) -> None:
        self.document, self.path = document, document.path
        self.tiles: dict[Tileset, Pixels] = {}

    def check_work(self) -> None:
        """Refuse, before unpacking anything, a small file that would take minutes to draw."""
        document = self.document
        total = sum(tiles.count * tiles.width * tiles.height for tiles in document.tilesets.values())
        check_limit(self.path, total, MAX_TOTAL_PIXELS, "pixels in its tilesets")
        for cels in document.cels:
            for number, cel in cels.items():
                area = cel.width * cel.height
                if cel.masks:
                    tileset = self.tileset_of(document.layers[number])
                    area *= tileset.width * tileset.height
                check_limit(self.path, area, MAX_PIXELS, "pixels in one cel")
                total += area
        # Each layer costs a visit in each frame, and each composited group a whole canvas.
        groups = sum(layer.children is not None for layer in document.layers) * document.composites_groups
        total += len(document.cels) * (groups * document.width * document.height + 64 * len(document.layers))
        check_limit(self.path, total, MAX_DRAWN_PIXELS, "pixels to draw in all its layers")

    def tileset_of(self, layer: Layer) -> Tileset:
        if layer.tileset is None or layer.tileset not in self.document.tilesets:
            raise damaged(self.path, f"layer {layer.name!r} has tiles but no tileset")
        return self.document.tilesets[layer.tileset]

    def draw(self, layers: list[Layer], frame: int, index_canvas: Pixels) -> Pixels:
        document = self.document
        cels = document.cels[frame]
        canvas = np.zeros((document.height, document.width, 4), np.uint8)

        def place(entry: tuple[int, Layer]) -> tuple[int, int]:
            position, layer = entry
            z = cels[layer.number].z if layer.number in cels else 0
            return (position if document.composites_groups else layer.number) + z, z

        for _, layer in sorted(enumerate(self.drawn(layers)), key=place):
            if layer.children is not None:
                canvas = blend(
                    canvas, self.draw(layer.children, frame, index_canvas), layer.opacity, layer.mode
                )
            elif layer.number in cels:
                self.draw_cel(canvas, index_canvas, layer, cels[layer.number], document.palettes[frame])
        return canvas

    def drawn(self, layers: list[Layer]) -> Iterator[Layer]:
        for layer in layers:
            if layer.shown and layer.children is not None and not self.document.composites_groups:
                yield from self.drawn(layer.children)
            elif layer.shown:
                yield layer

    def draw_cel(self, canvas: Pixels, index_canvas: Pixels, layer: Layer, cel: Cel, palette: Pixels) -> None:
        document = self.document
        samples = (
            self.tilemap(layer, cel, cel.masks) if cel.masks else self.samples(cel, document.pixel_bytes)
        )
        left, top = max(cel.x, 0), max(cel.y, 0)
        right = min(cel.x + samples.shape[1], document.width)
        bottom = min(cel.y + samples.shape[0], document.height)
        if left >= right or top >= bottom:
            return
        samples = samples[top - cel.y : bottom - cel.y, left - cel.x : right - cel.x]
        box = np.s_[top:bottom, left:right]
        if document.pixel_bytes == 1:
            index = samples[..., 0]
            solid = (index != document.transparent_index) | layer.background
            pixels = palette[index]
            pixels[~solid] = 0
            index_canvas[box][solid] = index[solid]
        else:
            pixels = samples[..., [0, 0, 0, 1]] if document.pixel_bytes == 2 else samples
        opacity = 255 if layer.background else int(multiply(np.array(cel.opacity), layer.opacity))
        canvas[box] = blend(canvas[box], pixels, opacity, layer.mode)

    def samples(self, cel: Cel, item_bytes: int) -> Pixels:
        size = cel.width * cel.height * item_bytes
        data = inflate(self.path, cel.data, size, "a cel") if cel.packed else cel.data[:size]
        if len(data) < size:
            raise damaged(self.path, "a cel ends early")
        return np.frombuffer(data, np.uint8).reshape(cel.height, cel.width, item_bytes)

    def tilemap(self, layer: Layer, cel: Cel, masks: tuple[int, ...]) -> Pixels:
        tileset = self.tileset_of(layer)
        entries = self.samples(cel, 4).view("<u4")[..., 0]
        numbers = entries & masks[0]
        empty = (numbers >= tileset.count) | ((numbers == 0) & tileset.zero_is_empty)
        tiles = self.tile_pixels(tileset)[np.where(empty, tileset.count, numbers)]
        flip_x, flip_y, diagonal = ((entries & mask != 0) & ~empty for mask in masks[1:])
        if diagonal.any():
            if tileset.width != tileset.height:
                cause = f"layer {layer.name!r} flips tiles diagonally that are not square"
                raise AssetError(self.path, cause, "convert it to an ordinary layer")
            tiles[diagonal] = tiles[diagonal].swapaxes(1, 2)
        tiles[flip_x] = tiles[flip_x][:, :, ::-1]
        tiles[flip_y] = tiles[flip_y][:, ::-1]
        return tiles.swapaxes(1, 2).reshape(cel.height * tileset.height, cel.width * tileset.width, -1)

    def tile_pixels(self, tileset: Tileset) -> Pixels:
        """The tiles, and an empty one after them."""
        if tileset.data is None:
            cause = f"tileset {tileset.name!r} is kept in another file"
            raise AssetError(self.path, cause, "embed the tileset, or export the file as PNG")
        if tileset not in self.tiles:
            depth = self.document.pixel_bytes
            tile_bytes = tileset.height * tileset.width * depth
            data = inflate(self.path, tileset.data, tileset.count * tile_bytes, "a tileset")
            data += bytes([self.document.transparent_index if depth == 1 else 0]) * tile_bytes
            self.tiles[tileset] = np.frombuffer(data, np.uint8).reshape(
                -1, tileset.height, tileset.width, depth
            )
        return self.tiles[tileset]
