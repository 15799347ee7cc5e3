"""Draw the frames of an Aseprite file as its editor shows them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from bios.files.images.aseprite.blend import COLOR_MODES, blend, multiply
from bios.files.images.aseprite.layer_choice import show_only
from bios.files.images.aseprite.parse import AseFile, AseLayer, AseTileset, Cel, TileBits, parse
from bios.files.images.picture import Picture, Pixels, slices_by_frame
from bios.files.limits import MAX_PIXELS, MAX_TOTAL_PIXELS, check_limit, damaged, inflate
from bios.files.reading import AssetError
from vconsole.hardware.api import Orientation

MAX_DRAWN_PIXELS = 2 * MAX_TOTAL_PIXELS


def read_aseprite(path: Path, data: bytes, layers: Collection[str] | None = None) -> Picture:
    document = parse(path, data)
    if layers is not None:
        show_only(document, layers)
    renderer = _FrameRenderer(document)
    renderer.check_work()
    frames = []
    indices = []
    for number in range(len(document.cels)):
        index_canvas = np.full((document.height, document.width), document.transparent_index, np.uint8)
        frames.append(renderer.draw(document.top_layers, number, index_canvas))
        indices.append(index_canvas)
    slices = slices_by_frame(document.slices, len(frames))
    picture = Picture(path, frames, document.durations, tags=tuple(document.tags), slices=slices)
    if document.pixel_bytes == 1:
        colors = document.palettes[0].copy()
        if not any(layer.background and layer.shown for layer in document.layers):
            colors[document.transparent_index, 3] = 0
        # Opacity, blend modes and palette changes make colours that no index stands for.
        if all(_looks_same(colors[index], frame) for index, frame in zip(indices, frames, strict=True)):
            picture.indices = indices
            picture.colors = colors
    return picture


def _looks_same(a: Pixels, b: Pixels) -> bool:
    return bool(((a == b).all(axis=-1) | ((a[..., 3] == 0) & (b[..., 3] == 0))).all())


class _FrameRenderer:
    def __init__(self, document: AseFile) -> None:
        self.document = document
        self.path = document.path
        self.tiles: dict[AseTileset, Pixels] = {}

    def check_work(self) -> None:
        """Refuse, before unpacking anything, a small file that would take minutes to draw."""
        document = self.document
        total = sum(tiles.count * tiles.width * tiles.height for tiles in document.tilesets.values())
        check_limit(self.path, total, MAX_TOTAL_PIXELS, "pixels in its tilesets")
        for cels in document.cels:
            for number, cel in cels.items():
                area = cel.width * cel.height
                if cel.tile_bits:
                    tileset = self.tileset_of(document.layers[number])
                    area *= tileset.width * tileset.height
                check_limit(self.path, area, MAX_PIXELS, "pixels in one cel")
                total += area
        # Each layer costs a visit in each frame, and each composited group a whole canvas.
        per_frame = 64 * len(document.layers)
        if document.composites_groups:
            groups = sum(layer.children is not None for layer in document.layers)
            per_frame += groups * document.width * document.height
        total += len(document.cels) * per_frame
        check_limit(self.path, total, MAX_DRAWN_PIXELS, "pixels to draw in all its layers")

    def tileset_of(self, layer: AseLayer) -> AseTileset:
        if layer.tileset is None or layer.tileset not in self.document.tilesets:
            raise damaged(self.path, f"layer {layer.name!r} has tiles but no tileset")
        return self.document.tilesets[layer.tileset]

    def draw(self, layers: list[AseLayer], frame: int, index_canvas: Pixels) -> Pixels:
        """One frame of some layers as RGBA. For an indexed file, the indices go into `index_canvas`."""
        document = self.document
        cels = document.cels[frame]
        canvas = np.zeros((document.height, document.width, 4), np.uint8)

        def drawing_order(entry: tuple[int, AseLayer]) -> tuple[int, int]:
            """A cel's z-index moves it that many layers up, and also decides ties."""
            position, layer = entry
            z = cels[layer.number].z if layer.number in cels else 0
            return position + z, z

        for _, layer in sorted(enumerate(self.stack(layers)), key=drawing_order):
            if not layer.shown:
                continue
            if layer.children is not None and document.composites_groups:
                group = self.draw(layer.children, frame, index_canvas)
                canvas = blend(canvas, group, layer.opacity, self.mode_of(layer))
            elif layer.children is None and layer.number in cels:
                self.draw_cel(canvas, index_canvas, layer, cels[layer.number], document.palettes[frame])
        return canvas

    def stack(self, layers: list[AseLayer]) -> Iterator[AseLayer]:
        """The places that a z-index counts, from the bottom.

        Every layer has one, even if hidden. A group's members follow it, unless it is hidden or composited.
        """
        for layer in layers:
            yield layer
            if layer.children and layer.shown and not self.document.composites_groups:
                yield from self.stack(layer.children)

    def mode_of(self, layer: AseLayer) -> int:
        """In a grey file, the modes that need colour blend normally."""
        return 0 if self.document.pixel_bytes == 2 and layer.mode in COLOR_MODES else layer.mode

    def draw_cel(
        self, canvas: Pixels, index_canvas: Pixels, layer: AseLayer, cel: Cel, palette: Pixels
    ) -> None:
        document = self.document
        if cel.tile_bits:
            samples = self.tilemap(layer, cel, cel.tile_bits)
        else:
            samples = self.samples(cel, document.pixel_bytes)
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
        elif document.pixel_bytes == 2:  # A grey level and an alpha.
            pixels = samples[..., [0, 0, 0, 1]]
        else:
            pixels = samples
        opacity = 255 if layer.background else int(multiply(np.array(cel.opacity), layer.opacity))
        canvas[box] = blend(canvas[box], pixels, opacity, self.mode_of(layer))

    def samples(self, cel: Cel, item_bytes: int) -> Pixels:
        size = cel.width * cel.height * item_bytes
        data = inflate(self.path, cel.data, size, "a cel") if cel.packed else cel.data[:size]
        if len(data) < size:
            raise damaged(self.path, "a cel ends early")
        return np.frombuffer(data, np.uint8).reshape(cel.height, cel.width, item_bytes)

    def tilemap(self, layer: AseLayer, cel: Cel, bits: TileBits) -> Pixels:
        """The samples of a cel that is made of tiles."""
        tileset = self.tileset_of(layer)
        entries = self.samples(cel, 4).view("<u4")[..., 0]
        numbers = entries & bits.number
        empty = (numbers >= tileset.count) | ((numbers == 0) & tileset.zero_is_empty)
        tiles = self.tile_pixels(tileset)[np.where(empty, tileset.count, numbers)]
        flips = np.where(empty, 0, entries & (bits.flip_x | bits.flip_y | bits.flip_diagonal))
        for flip in np.unique(flips[flips != 0]).tolist():
            orientation = Orientation(
                transpose=bool(flip & bits.flip_diagonal),
                mirror_x=bool(flip & bits.flip_x),
                mirror_y=bool(flip & bits.flip_y),
            )
            if orientation.transpose and tileset.width != tileset.height:
                cause = f"layer {layer.name!r} flips tiles diagonally that are not square"
                raise AssetError(self.path, cause, "convert it to an ordinary layer")
            # An orientation acts on the first two axes, so the axis that counts the tiles is moved last.
            chosen = np.moveaxis(tiles[flips == flip], 0, -1)
            tiles[flips == flip] = np.moveaxis(orientation.apply(chosen), -1, 0)
        return tiles.swapaxes(1, 2).reshape(cel.height * tileset.height, cel.width * tileset.width, -1)

    def tile_pixels(self, tileset: AseTileset) -> Pixels:
        """The tiles, and an empty one after them."""
        if tileset.data is None:
            cause = f"tileset {tileset.name!r} is kept in another file"
            raise AssetError(self.path, cause, "embed the tileset, or export the file as PNG")
        if tileset not in self.tiles:
            pixel_bytes = self.document.pixel_bytes
            tile_bytes = tileset.height * tileset.width * pixel_bytes
            data = inflate(self.path, tileset.data, tileset.count * tile_bytes, "a tileset")
            transparent = self.document.transparent_index if pixel_bytes == 1 else 0
            samples = np.frombuffer(data + bytes([transparent]) * tile_bytes, np.uint8)
            self.tiles[tileset] = samples.reshape(-1, tileset.height, tileset.width, pixel_bytes)
        return self.tiles[tileset]
