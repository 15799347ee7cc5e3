"""PNG. Pillow undoes the filters and the interlacing, and this module turns the samples into colours.

`Image.open` is not used. It cuts 16-bit colour to 8 bits before the transparent colour can be compared with
it, and it pads a picture that is cut off with black.
"""

from __future__ import annotations

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Picture, Pixels
from bios.files.images.pillow import read_with_pillow
from bios.files.limits import check_limit, check_picture_size, damaged, inflate

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_CHUNKS = 100_000

# PNG's colour types.
GREY = 0
COLOR = 2
INDEXED = 3
GREY_ALPHA = 4
COLOR_ALPHA = 6

_CHANNELS = {GREY: 1, COLOR: 3, INDEXED: 1, GREY_ALPHA: 2, COLOR_ALPHA: 4}
_DEPTHS = {GREY: (1, 2, 4, 8, 16), INDEXED: (1, 2, 4, 8)}
_MODE_BY_BYTES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
# The passes of an interlaced picture: first column, first row, column step, row step.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def read_png(path: Path, data: bytes) -> Picture:
    chunks = _chunks(path, data)
    if len(chunks.get(b"IHDR", b"")) != 13 or b"IDAT" not in chunks:
        raise damaged(path, "its header or its pixels are missing")
    width, height, depth, kind, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    check_picture_size(path, width, height)
    if kind not in _CHANNELS or depth not in _DEPTHS.get(kind, (8, 16)) or interlaced > 1:
        raise damaged(path, f"PNG has no colour type {kind} of {depth} bits with interlacing {interlaced}")
    frames = int.from_bytes(chunks.get(b"acTL", b"")[:4], "big")
    if frames > 1:
        check_picture_size(path, width, height, frames)
        return read_with_pillow(path, data, "PNG")

    samples = _samples(path, chunks[b"IDAT"], (width, height), depth, _CHANNELS[kind], interlaced)
    transparency = chunks.get(b"tRNS", b"")
    if kind == INDEXED:
        indices = samples[..., 0].astype(np.uint8)
        colors = _palette(chunks.get(b"PLTE", b""), transparency)
        if indices.max() >= len(colors):
            raise damaged(path, f"a pixel has index {indices.max()} in a palette of {len(colors)} colours")
        return Picture(path, [colors[indices]], indices=[indices], colors=colors)
    return Picture(path, [_to_rgba(samples, depth, kind, transparency)])


def _chunks(path: Path, data: bytes) -> dict[bytes, bytes]:
    """The content of each kind of chunk, joined where there are several."""
    found: dict[bytes, list[bytes]] = {}
    position = len(SIGNATURE)
    count = 0
    while b"IEND" not in found:
        count += 1
        check_limit(path, count, MAX_CHUNKS, "chunks or more", "save it again from an editor")
        end = position + 8 + int.from_bytes(data[position : position + 4], "big")
        if end + 4 > len(data):
            raise damaged(path, f"it ends after {len(data):,} bytes, before its last chunk")
        name = data[position + 4 : position + 8]
        body = data[position + 8 : end]
        needed = name in (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
        if needed and zlib.crc32(body, zlib.crc32(name)) != int.from_bytes(data[end : end + 4], "big"):
            raise damaged(path, f"its {name.decode()} chunk fails its checksum")
        found.setdefault(name, []).append(body)
        position = end + 4
    return {name: b"".join(bodies) for name, bodies in found.items()}


def _samples(
    path: Path, packed: bytes, size: tuple[int, int], depth: int, channels: int, interlaced: int
) -> NDArray[np.uint8 | np.uint16]:
    """The file's own numbers, as [row, column, channel]."""
    from PIL import Image

    width, height = size
    passes = _ADAM7 if interlaced else ((0, 0, 1, 1),)
    expected_bytes = 0
    for left, top, column_step, row_step in passes:
        columns = len(range(left, width, column_step))
        rows = len(range(top, height, row_step))
        if columns:  # Each row starts with a byte that names its filter.
            expected_bytes += rows * (1 + (columns * channels * depth + 7) // 8)
    # The result is not needed. This refuses data of the wrong length, which Pillow would accept.
    inflate(path, packed, expected_bytes, "the picture")

    def decode(mode: str, layout: str) -> Pixels:
        try:
            image = Image.frombytes(mode, size, packed, "zip", layout, interlaced)
        except (ValueError, OSError) as error:
            raise damaged(path, f"its pixels cannot be decoded ({error})") from None
        return np.asarray(image).reshape(height, width, -1)

    if depth < 8:
        return decode("P", f"P;{depth}")
    if depth == 8:
        return decode(_MODE_BY_BYTES[channels], _MODE_BY_BYTES[channels])
    if channels <= 2:
        pairs = decode(_MODE_BY_BYTES[2 * channels], _MODE_BY_BYTES[2 * channels])
        high, low = pairs[..., 0::2], pairs[..., 1::2]
    else:
        # Pillow keeps only the high byte of 16-bit colour. Claiming the other byte order gets the low one.
        mode = _MODE_BY_BYTES[channels]
        high, low = decode(mode, f"{mode};16B"), decode(mode, f"{mode};16L")
    return (high.astype(np.uint16) * 256 + low).astype(np.uint16)


def _palette(triples: bytes, alphas: bytes) -> Pixels:
    count = min(len(triples) // 3, 256)
    colors = np.full((count, 4), 255, np.uint8)
    colors[:, :3] = np.frombuffer(triples[: 3 * count], np.uint8).reshape(count, 3)
    colors[: len(alphas), 3] = list(alphas[:count])
    return colors


def _to_rgba(samples: NDArray[np.uint8 | np.uint16], depth: int, kind: int, transparency: bytes) -> Pixels:
    highest = 2**depth - 1
    to_byte = ((np.arange(highest + 1) * 255 + highest // 2) // highest).astype(np.uint8)
    scaled = to_byte[samples]
    rgba = np.full((*samples.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = scaled[..., :3] if kind in (COLOR, COLOR_ALPHA) else scaled[..., :1]
    if kind in (GREY_ALPHA, COLOR_ALPHA):
        rgba[..., 3] = scaled[..., -1]
    elif len(transparency) == 2 * _CHANNELS[kind]:
        key = np.frombuffer(transparency, ">u2") & highest
        rgba[(samples == key).all(axis=-1), 3] = 0
    return rgba
