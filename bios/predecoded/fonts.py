"""Outline fonts, which need FreeType. Every glyph is drawn at each size that the game can ask for."""

import contextlib
import struct
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bios.files.fonts import outline
from bios.files.fonts.face import MAX_FONT_SIZE, Face, GlyphBitmap
from bios.files.fonts.reader import OUTLINE_SIGNATURES
from bios.files.reading import MAX_FILE_BYTES, AssetError
from bios.predecoded.results import Results, content_key, head_of

SizesOf = Callable[[Path], Iterable[int | None]]
"""Gives the sizes at which a game loads a font file. None is the font's own size."""

# A glyph is kept as these numbers and then its bits, since a font can have tens of thousands.
_METRICS = struct.Struct("<5i")


class _DrawnFace(NamedTuple):
    ascent: int
    descent: int
    glyphs: dict[str, bytes]


def _pack(glyph: GlyphBitmap) -> bytes:
    metrics = _METRICS.pack(*glyph.ink.shape, glyph.left, glyph.top, glyph.advance)
    return metrics + np.packbits(glyph.ink).tobytes()


def _unpack(packed: bytes) -> GlyphBitmap:
    height, width, left, top, advance = _METRICS.unpack_from(packed)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8)[_METRICS.size :], count=height * width)
    return GlyphBitmap(bits.reshape(height, width).astype(np.bool_), left, top, advance)


def _draw_all(path: Path, data: bytes, size: int | None) -> _DrawnFace:
    face = outline.open_outline_font(path, data, size)
    glyphs = {}
    for character in face.characters:
        with contextlib.suppress(AssetError):  # One broken glyph must not spoil a game that never shows it.
            glyphs[character] = _pack(face.draw(character))
    return _DrawnFace(face.ascent, face.descent, glyphs)


def predecode(path: Path, results: Results, sizes_of: SizesOf) -> None:
    if not head_of(path, 4).startswith(OUTLINE_SIGNATURES) or path.stat().st_size > MAX_FILE_BYTES:
        return
    data = path.read_bytes()
    for size in sizes_of(path):
        if size is None or 0 < size <= MAX_FONT_SIZE:
            results.store(f"{content_key(data)}-{size}", partial(_draw_all, path, data, size))


def install(results: Results) -> None:
    def look_up(path: Path, data: bytes, size: int | None) -> Face:
        drawn: _DrawnFace = results.load(f"{content_key(data)}-{size}", path)
        glyphs = drawn.glyphs
        return Face(glyphs, drawn.ascent, drawn.descent, lambda character: _unpack(glyphs[character]))

    outline.open_outline_font = look_up
