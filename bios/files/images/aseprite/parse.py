"""Read the chunks of an Aseprite file, as docs/ase-file-specs.md in Aseprite's sources describes them.

Pixels stay compressed, so that `render` can refuse an oversized file before it unpacks anything.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bios.files.images.aseprite.blend import MODE_COUNT
from bios.files.images.picture import Pixels, Slice, Tag
from bios.files.images.tags import DIRECTIONS, make_tag
from bios.files.limits import MAX_NESTING, check_limit, check_picture_size, damaged
from bios.files.reading import AssetError

MAX_RECORDS = 200_000  # chunks, palette entries, slice keys and the frames of tags together

_FRAME_MAGIC = 0xF1FA
# Flags of the file.
_LAYER_OPACITY_VALID = 1
_GROUPS_COMPOSITED = 2
# Flags of a layer.
_VISIBLE = 1
_BACKGROUND = 8
_REFERENCE = 64
# Flags of a tileset.
_EXTERNAL_FILE = 1
_EMBEDDED_TILES = 2
_TILE_ZERO_IS_EMPTY = 4
# Flags of a slice.
_NINE_PATCH = 1
_HAS_PIVOT = 2
# The types of layers and of cels.
_IMAGE, _GROUP, _TILEMAP = range(3)
_RAW_CEL, _LINKED_CEL, _PACKED_CEL, _TILEMAP_CEL = range(4)


class _ByteReader:
    """Reads little-endian values in order, and reports a file that ends too soon."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self.position = 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self.data) - self.position:
            raise damaged(self.path, "a frame or a chunk ends early")
        self.position += count
        return self.data[self.position - count : self.position]

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def string(self) -> str:
        (length,) = self.read("H")
        return self.take(length).decode(errors="replace")

    def rest(self) -> bytes:
        return self.data[self.position :]


class TileBits(NamedTuple):
    """The masks that pick a tile's number and its flips out of a tilemap's entry."""

    number: int
    flip_x: int
    flip_y: int
    flip_diagonal: int


@dataclass
class AseLayer:
    name: str
    number: int
    shown: bool
    background: bool
    mode: int
    opacity: int
    tileset: int | None
    children: list[AseLayer] | None  # None unless it is a group


@dataclass(frozen=True)
class Cel:
    """What one layer shows in one frame."""

    x: int
    y: int
    opacity: int
    z: int
    width: int  # in tiles for a tilemap, else in pixels
    height: int
    data: bytes
    packed: bool
    tile_bits: TileBits | None  # None unless it is a tilemap


@dataclass(frozen=True)
class AseTileset:
    name: str
    count: int
    width: int
    height: int
    data: bytes | None  # None if the tiles are in another file
    zero_is_empty: bool


@dataclass
class AseFile:
    path: Path
    width: int
    height: int
    pixel_bytes: int
    flags: int
    transparent_index: int
    layers: list[AseLayer] = field(default_factory=list)
    top_layers: list[AseLayer] = field(default_factory=list)
    cels: list[dict[int, Cel]] = field(default_factory=list)  # per frame, by layer number
    palettes: list[Pixels] = field(default_factory=list)  # per frame
    durations: list[float] = field(default_factory=list)
    tilesets: dict[int, AseTileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[dict[int, Slice]] = field(default_factory=list)  # each slice's keys, by their first frame

    @property
    def composites_groups(self) -> bool:
        return bool(self.flags & _GROUPS_COMPOSITED)


def parse(path: Path, data: bytes) -> AseFile:
    reader = _ByteReader(path, data)
    size, frames, width, height, depth, flags, default_milliseconds, transparent = reader.read(
        "I2xHHHHIH8xB99x"
    )
    if size > len(data):
        raise damaged(path, f"it has {len(data):,} of its {size:,} bytes")
    check_picture_size(path, width, height, frames)
    if depth not in (8, 16, 32):
        raise damaged(path, f"it claims {depth} bits to a pixel")
    parser = _ChunkParser(AseFile(path, width, height, depth // 8, flags, transparent), frames)
    for _ in range(frames):
        (frame_bytes,) = reader.read("I")
        parser.frame(_ByteReader(path, reader.take(frame_bytes - 4)), default_milliseconds)
    return parser.document


class _ChunkParser:
    def __init__(self, document: AseFile, frames: int) -> None:
        self.document = document
        self.path = document.path
        self.frames = frames
        self.open_groups = [document.top_layers]
        self.has_new_palette = False
        self.records = 0

    def count(self, records: int) -> None:
        self.records += records
        check_limit(self.path, self.records, MAX_RECORDS, "cels, layers, tagged frames and other records")

    def frame(self, reader: _ByteReader, default_milliseconds: int) -> None:
        document = self.document
        magic, short_count, milliseconds, long_count = reader.read("HHH2xI")
        if magic != _FRAME_MAGIC:
            raise damaged(self.path, f"frame {len(document.cels)} has no header")
        document.durations.append((milliseconds or default_milliseconds) / 1000)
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
        chunk_count = long_count or short_count
        self.count(chunk_count)
        for _ in range(chunk_count):
            size, kind = reader.read("IH")
            chunk = _ByteReader(self.path, reader.take(size - 6))
            if kind in handlers:
                handlers[kind](chunk)

    def old_palette(self, chunk: _ByteReader, highest: int) -> None:
        """The palette chunk of early versions, whose channels run from 0 to `highest`."""
        if self.has_new_palette:
            return
        colors = self.document.palettes[-1]
        (packets,) = chunk.read("H")
        self.count(packets)
        index = 0
        for _ in range(packets):
            skip, count = chunk.read("BB")
            index += skip
            count = count or 256
            triples = np.frombuffer(chunk.take(3 * count), np.uint8).reshape(count, 3).astype(int)
            entries = colors[index : index + count]
            entries[:, :3] = ((triples * 255 + highest // 2) // highest)[: len(entries)].clip(max=255)
            entries[:, 3] = 255
            index += count

    def palette(self, chunk: _ByteReader) -> None:
        self.has_new_palette = True
        first, last = chunk.read("4xII8x")
        changed = range(first, min(last + 1, 256))
        self.count(len(changed))
        for index in changed:
            flags, *color = chunk.read("H4B")
            self.document.palettes[-1][index] = color
            if flags & 1:  # The colour has a name, which is skipped.
                chunk.string()

    def layer(self, chunk: _ByteReader) -> None:
        document = self.document
        flags, kind, level, mode, opacity = chunk.read("HHH4xHB3x")
        name = chunk.string()
        check_limit(self.path, level, MAX_NESTING, "levels of groups", "ungroup some layers")
        if level >= len(self.open_groups):
            raise damaged(self.path, f"layer {name!r} is in a group that does not exist")
        if kind > _TILEMAP or mode >= MODE_COUNT:
            cause = f"layer {name!r} has type {kind} and blend mode {mode}, one of which is not known"
            raise AssetError(self.path, cause, "flatten the layer, or export the file as PNG")
        layer = AseLayer(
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

    def cel(self, chunk: _ByteReader) -> None:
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
        tile_bits = None
        if kind == _TILEMAP_CEL:
            (bits,) = chunk.read("H")
            tile_bits = TileBits(*chunk.read("4I10x"))
            if max(mask.bit_count() for mask in tile_bits[1:]) > 1:
                raise damaged(self.path, "a tilemap claims several bits for one flip")
            if bits != 32:
                raise damaged(self.path, f"a tilemap claims {bits} bits to a tile")
        if width and height:
            cels[-1][layer] = Cel(x, y, opacity, z, width, height, chunk.rest(), kind != _RAW_CEL, tile_bits)

    def tags(self, chunk: _ByteReader) -> None:
        for _ in range(chunk.read("H8x")[0]):
            first, last, direction, repeat = chunk.read("HHBH10x")
            name = chunk.string()
            frames = range(first, min(last + 1, self.frames))
            self.count(1)
            if frames:
                way = DIRECTIONS[direction if direction < len(DIRECTIONS) else 0]
                tag = make_tag(self.path, name, frames, way, repeat)
                self.count(len(tag.frames))
                self.document.tags.append(tag)

    def slice(self, chunk: _ByteReader) -> None:
        count, flags = chunk.read("II4x")
        name = chunk.string()
        self.count(count + self.frames)
        keys = {}
        for _ in range(count):
            frame, x, y, width, height = chunk.read("IiiII")
            if flags & _NINE_PATCH:
                chunk.take(16)
            pivot = None
            if flags & _HAS_PIVOT:
                pivot_x, pivot_y = chunk.read("ii")
                pivot = (x + pivot_x, y + pivot_y)
            keys[frame] = Slice(name, x, y, width, height, pivot)
        self.document.slices.append(keys)

    def tileset(self, chunk: _ByteReader) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        name = chunk.string()
        if flags & _EXTERNAL_FILE:
            chunk.take(8)
        if not width or not height:
            raise damaged(self.path, f"tileset {name!r} has tiles of {width}x{height} pixels")
        data = chunk.take(chunk.read("I")[0]) if flags & _EMBEDDED_TILES else None
        empty = bool(flags & _TILE_ZERO_IS_EMPTY)
        self.document.tilesets[number] = AseTileset(name, count, width, height, data, empty)
