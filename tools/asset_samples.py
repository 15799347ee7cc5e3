"""Writers of small PNG, Aseprite and Tiled files, for the fuzzer, the benchmarks and the tests."""

from __future__ import annotations

import base64
import gzip
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from numpy.typing import ArrayLike
from PIL import Image

ENCODINGS = ("csv", "xml", "base64", "zlib", "gzip", "zstd")


def write_png(path: Path, pixels: ArrayLike) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)
    return path


def png_bytes(*chunks: tuple[bytes, bytes]) -> bytes:
    """A PNG of exactly these chunks, and an end mark."""
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in (*chunks, (b"IEND", b""))
    )


def png_header(width: int, height: int, depth: int = 8, kind: int = 6) -> tuple[bytes, bytes]:
    return b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)


def aseprite_bytes(
    size: tuple[int, int], frames: Sequence[Sequence[bytes]], depth: int = 32, flags: int = 1, hole: int = 0
) -> bytes:
    """Each frame is a list of chunks. Frame n lasts 100 * (n + 1) milliseconds."""
    body = b""
    for number, chunks in enumerate(frames):
        data = b"".join(chunks)
        milliseconds = 100 * (number % 600 + 1)
        body += struct.pack("<IHHH2xI", 16 + len(data), 0xF1FA, len(chunks), milliseconds, len(chunks)) + data
    fields = (128 + len(body), 0xA5E0, len(frames), *size, depth, flags, 100, hole)
    return struct.pack("<IHHHHHIH8xB99x", *fields) + body


def chunk(kind: int, body: bytes) -> bytes:
    return struct.pack("<IH", 6 + len(body), kind) + body


def _string(text: str) -> bytes:
    return struct.pack("<H", len(text.encode())) + text.encode()


def layer_chunk(
    kind: int = 0, level: int = 0, mode: int = 0, opacity: int = 255, flags: int = 1, name: str = "layer"
) -> bytes:
    """Kind 0 is an ordinary layer, 1 a group, and 2 a tilemap over tileset 0."""
    head = struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity)
    return chunk(0x2004, head + _string(name) + bytes(4 * (kind == 2)))


def cel_chunk(layer: int, pixels: ArrayLike, x: int = 0, y: int = 0, opacity: int = 255, z: int = 0) -> bytes:
    array = np.asarray(pixels, np.uint8)
    head = struct.pack("<HhhBHh5xHH", layer, x, y, opacity, 2, z, array.shape[1], array.shape[0])
    return chunk(0x2005, head + zlib.compress(array.tobytes()))


def link_chunk(layer: int, frame: int) -> bytes:
    return chunk(0x2005, struct.pack("<HhhBHh5xH", layer, 0, 0, 255, 1, 0, frame))


def tilemap_chunk(layer: int, entries: ArrayLike) -> bytes:
    array = np.asarray(entries, "<u4")
    head = struct.pack("<HhhBHh5xHHH", layer, 0, 0, 255, 3, 0, array.shape[1], array.shape[0], 32)
    masks = struct.pack("<4I10x", 2**29 - 1, 2**31, 2**30, 2**29)
    return chunk(0x2005, head + masks + zlib.compress(array.tobytes()))


def tileset_chunk(tiles: ArrayLike) -> bytes:
    array = np.asarray(tiles, np.uint8)
    data = zlib.compress(array.tobytes())
    head = struct.pack("<IIIHH16x", 0, 6, len(array), array.shape[2], array.shape[1])
    return chunk(0x2023, head + _string("tiles") + struct.pack("<I", len(data)) + data)


def palette_chunk(colors: Sequence[Sequence[int]]) -> bytes:
    entries = b"".join(struct.pack("<H4B", 0, *color) for color in colors)
    return chunk(0x2019, struct.pack("<III8x", len(colors), 0, len(colors) - 1) + entries)


def tags_chunk(*tags: tuple[str, int, int, int], repeat: int = 0) -> bytes:
    """Each tag is a name, its first and last frames, and a direction."""
    entries = b"".join(struct.pack("<HHBH10x", *numbers, repeat) + _string(name) for name, *numbers in tags)
    return chunk(0x2018, struct.pack("<H8x", len(tags)) + entries)


def slice_chunk(name: str, *keys: tuple[int, ...]) -> bytes:
    """Each key is a frame, x, y, width and height, and then a pivot in all keys or in none."""
    entries = b"".join(struct.pack(f"<{len(key)}i", *key) for key in keys)
    return chunk(0x2022, struct.pack("<II4x", len(keys), 2 * (len(keys[0]) == 7)) + _string(name) + entries)


def attributes(**values: Any) -> str:
    return "".join(f' {name}="{value}"' for name, value in values.items())


def encode_cells(gids: ArrayLike, encoding: str) -> tuple[dict[str, str], str]:
    """The attributes of a <data> element, and its content."""
    array = np.asarray(gids, "<u4")
    if encoding == "csv":
        return {"encoding": "csv"}, "\n" + ",\n".join(
            ",".join(map(str, row)) for row in array.tolist()
        ) + "\n"
    if encoding == "xml":
        return {}, "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in array.ravel())
    packers: dict[str, Any] = {"zlib": zlib, "gzip": gzip, "zstd": zstandard}
    data = packers[encoding].compress(array.tobytes()) if encoding in packers else array.tobytes()
    packing = {"compression": encoding} if encoding in packers else {}
    return {"encoding": "base64", **packing}, base64.b64encode(data).decode()


def tile_layer(
    gids: ArrayLike, name: str = "ground", encoding: str = "csv", inner: str = "", **more: Any
) -> str:
    rows, columns = np.shape(gids)
    settings, content = encode_cells(gids, encoding)
    head = attributes(name=name, width=columns, height=rows, **more)
    return f"<layer{head}>{inner}<data{attributes(**settings)}>{content}</data></layer>\n"


def tileset(
    image: str, size: tuple[int, int] = (8, 8), inner: str = "", firstgid: int = 1, **more: Any
) -> str:
    head = attributes(firstgid=firstgid, name=Path(image).stem, tilewidth=size[0], tileheight=size[1], **more)
    return f'<tileset{head}><image source="{image}"/>{inner}</tileset>\n'


def write_map(
    path: Path, cells: tuple[int, int], body: str, size: tuple[int, int] = (8, 8), **more: Any
) -> Path:
    shape = {"width": cells[0], "height": cells[1], "tilewidth": size[0], "tileheight": size[1]}
    head = attributes(**({"version": "1.10", "orientation": "orthogonal"} | shape | more))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<map{head}>\n{body}</map>\n', encoding="utf-8")
    return path
