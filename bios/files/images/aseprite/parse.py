"""The chunks of an Aseprite file, after docs/ase-file-specs.md in its sources. Pixels stay packed."""

from __future__ import annotations

import struct
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bios.files.images.aseprite.blend import MODE_COUNT
from bios.files.images.picture import Pixels, Slice, Tag
from bios.files.limits import MAX_NESTING, check_limit, check_picture_size, damaged
from bios.files.reading import AssetError

MAX_RECORDS = 200_000  # chunks, palette entries, slice keys and the frames of tags together

_FRAME_MARK = 0xF1FA
_LAYER_OPACITY_VALID, _GROUPS_COMPOSITED = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP, _TILEMAP = 1, 2
_RAW_CEL, _LINKED_CEL, _PACKED_CEL, _TILEMAP_CEL = range(4)
_EMBEDDED_TILES, _TILE_ZERO_IS_EMPTY = 2, 4
_NINE_PATCH, _HAS_PIVOT = 1, 2


class _Cursor:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data, self.position = path, data, 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self.data) - self.position:
            raise damaged(self.path, "a frame or a chunk ends early")
        self.position += count
        return self.data[self.position - count : self.position]

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def string(self) -> str:
        return self.take(self.read("H")[0]).decode(errors="replace")

    def rest(self) -> bytes:
        return self.data[self.position :]


@dataclass
class Layer:
    name: str
    number: int
    shown: bool
    background: bool
    mode: int
    opacity: int
    tileset: int | None
    children: list[Layer] | None  # None unless it is a group


@dataclass(frozen=True)
class Cel:
    x: int
    y: int
    opacity: int
    z: int
    width: int  # in tiles for a tilemap, else in pixels
    height: int
    data: bytes
    packed: bool
    masks: tuple[int, ...] | None  # a tilemap's bits for the tile number and the x, y and diagonal flips


@dataclass(frozen=True)
class Tileset:
    name: str
    count: int
    width: int
    height: int
    data: bytes | None  # None if the tiles are in another file
    zero_is_empty: bool


@dataclass
class Document:
    path: Path
    width: int
    height: int
    pixel_bytes: int
    flags: int
    transparent_index: int
    layers: list[Layer] = field(default_factory=list)
    top_layers: list[Layer] = field(default_factory=list)
    cels: list[dict[int, Cel]] = field(default_factory=list)  # per frame, by layer number
    palettes: list[Pixels] = field(default_factory=list)  # per frame
    durations: list[float] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[dict[int, Slice]] = field(default_factory=list)  # each by the frame from which it holds

    @property
    def composites_groups(self) -> bool:
        return bool(self.flags & _GROUPS_COMPOSITED)


def parse(path: Path, data: bytes) -> Document:
    cursor = _Cursor(path, data)
    size, frames, width, height, depth, flags, speed, transparent = cursor.read("I2xHHHHIH8xB99x")
    if size > len(data):
        raise damaged(path, f"it has {len(data):,} of its {size:,} bytes")
    check_picture_size(path, width, height, frames)
    if depth not in (8, 16, 32):
        raise damaged(path, f"it claims {depth} bits to a pixel")
    parser = _Parser(Document(path, width, height, depth // 8, flags, transparent), frames)
    for _ in range(frames):
        parser.frame(_Cursor(path, cursor.take(cursor.read("I")[0] - 4)), speed)
    return parser.document


class _Parser:
    def __init__(self, document: Document, frames: int) -> None:
        self.document, self.path, self.frames = document, document.path, frames
        self.open_groups = [document.top_layers]
        self.has_new_palette = False
        self.records = 0

    def count(self, records: int) -> None:
        self.records += records
        check_limit(self.path, self.records, MAX_RECORDS, "cels, layers, tagged frames and other records")

    def frame(self, cursor: _Cursor, speed: int) -> None:
        document = self.document
        mark, short_count, milliseconds, long_count = cursor.read("HHH2xI")
        if mark != _FRAME_MARK:
            raise damaged(self.path, f"frame {len(document.cels)} has no header")
        document.durations.append((milliseconds or speed) / 1000)
        document.cels.append({})
        palettes = document.palettes
        palettes.append(palettes[-1].copy() if palettes else np.zeros((256, 4), np.uint8))
        handlers = {
            0x0004: lambda chunk: self.old_palette(chunk, 255),
            0x0011: lambda chunk: self.old_palette(chunk, 63),
            0x2004: self.layer,
            0x2005: self.cel,
            0x2018: self.tags,
            0x2019: self.palette,
            0x2022: self.slice,
            0x2023: self.tileset,
        }
        self.count(long_count or short_count)
        for _ in range(long_count or short_count):
            size, kind = cursor.read("IH")
            chunk = _Cursor(self.path, cursor.take(size - 6))
            if kind in handlers:
                handlers[kind](chunk)

    def old_palette(self, chunk: _Cursor, top: int) -> None:
        if self.has_new_palette:
            return
        colors, index = self.document.palettes[-1], 0
        self.count(packets := chunk.read("H")[0])
        for _ in range(packets):
            skip, count = chunk.read("BB")
            index, count = index + skip, count or 256
            triples = np.frombuffer(chunk.take(3 * count), np.uint8).reshape(count, 3).astype(int)
            entries = colors[index : index + count]
            entries[:, :3] = ((triples * 255 + top // 2) // top)[: len(entries)].clip(max=255)
            entries[:, 3] = 255
            index += count

    def palette(self, chunk: _Cursor) -> None:
        self.has_new_palette = True
        first, last = chunk.read("4xII8x")
        self.count(len(changed := range(first, min(last + 1, 256))))
        for index in changed:
            named, *color = chunk.read("H4B")
            self.document.palettes[-1][index] = color
            if named & 1:
                chunk.string()

    def layer(self, chunk: _Cursor) -> None:
        document = self.document
        flags, kind, level, mode, opacity = chunk.read("HHH4xHB3x")
        name = chunk.string()
        check_limit(self.path, level, MAX_NESTING, "levels of groups", "ungroup some layers")
        if level >= len(self.open_groups):
            raise damaged(self.path, f"layer {name!r} is in a group that does not exist")
        if kind > _TILEMAP or mode >= MODE_COUNT:
            cause = f"layer {name!r} has type {kind} and blend mode {mode}, one of which is not known"
            raise AssetError(self.path, cause, "flatten the layer, or export the file as PNG")
        layer = Layer(
            name,
            number=len(document.layers),
            shown=bool(flags & _VISIBLE) and not flags & _REFERENCE,
            background=bool(flags & _BACKGROUND),
            mode=mode,
            opacity=opacity if document.flags & _LAYER_OPACITY_VALID else 255,
            tileset=chunk.read("I")[0] if kind == _TILEMAP else None,
            children=[] if kind == _GROUP else None,
        )
        document.layers.append(layer)
        del self.open_groups[level + 1 :]
        self.open_groups[level].append(layer)
        if layer.children is not None:
            self.open_groups.append(layer.children)

    def cel(self, chunk: _Cursor) -> None:
        cels = self.document.cels
        layer, x, y, opacity, kind, z = chunk.read("HhhBHh5x")
        if layer >= len(self.document.layers) or kind > _TILEMAP_CEL:
            raise damaged(self.path, f"a cel claims type {kind} on layer {layer}")
        if kind == _LINKED_CEL:
            (frame,) = chunk.read("H")
            if frame >= len(cels) or layer not in cels[frame]:
                raise damaged(self.path, f"a cel is linked to frame {frame}, which has none before it")
            cels[-1][layer] = replace(cels[frame][layer], x=x, y=y, opacity=opacity, z=z)
            return
        width, height = chunk.read("HH")
        masks = None
        if kind == _TILEMAP_CEL:
            bits, masks = chunk.read("H")[0], chunk.read("4I10x")
            if bits != 32:
                raise damaged(self.path, f"a tilemap claims {bits} bits to a tile")
        if width and height:
            cels[-1][layer] = Cel(x, y, opacity, z, width, height, chunk.rest(), kind != _RAW_CEL, masks)

    def tags(self, chunk: _Cursor) -> None:
        for _ in range(chunk.read("H8x")[0]):
            first, last, direction, repeat = chunk.read("HHBH10x")
            name = chunk.string()
            order = list(range(first, min(last + 1, self.frames)))
            self.count(1 + len(order))
            if direction in (1, 3):  # reverse, and ping-pong from the end
                order.reverse()
            if direction in (2, 3):  # ping-pong shows its end frames once a pass
                order += order[-2:0:-1]
            if order:
                self.document.tags.append(Tag(name, tuple(order), repeat))

    def slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.read("II4x")
        name = chunk.string()
        self.count(count + self.frames)
        keys = {}
        for _ in range(count):
            frame, x, y, width, height = chunk.read("IiiII")
            if flags & _NINE_PATCH:
                chunk.take(16)
            pivot = chunk.read("ii") if flags & _HAS_PIVOT else None
            keys[frame] = Slice(name, x, y, width, height, (x + pivot[0], y + pivot[1]) if pivot else None)
        self.document.slices.append(keys)

    def tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        name = chunk.string()
        if flags & 1:  # the reference to another file
            chunk.take(8)
        if not width or not height:
            raise damaged(self.path, f"tileset {name!r} has tiles of {width}x{height} pixels")
        data = chunk.take(chunk.read("I")[0]) if flags & _EMBEDDED_TILES else None
        empty = bool(flags & _TILE_ZERO_IS_EMPTY)
        self.document.tilesets[number] = Tileset(name, count, width, height, data, empty)
