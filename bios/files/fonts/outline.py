"""TrueType and OpenType fonts. All use of FreeType is in this module, behind `open_outline_font`."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bios.files.fonts.face import MAX_FONT_SIZE, MAX_GLYPHS, Face, GlyphBitmap, check_glyph_size
from bios.files.limits import check_limit, damaged
from bios.files.reading import AssetError

# A font that was not drawn on a pixel grid gets this size, unless another is asked for.
DEFAULT_SIZE = 12

_PIXEL_FONT_SIZES = range(4, 49)
_SAMPLE_CHARACTERS = "AS2gk&あ国Ж"
# In a pixel font at its own size, nearly all of the ink is in pixels that are wholly covered.
_SOLID_COVERAGE = 200
_SOLID_SHARE = 0.97
# FreeType measures in 64ths of a pixel.
_UNIT = 64
_SYMBOL_CODES = range(0xF000, 0xF100)


def open_outline_font(path: Path, data: bytes, size: int | None) -> Face:
    """Without a `size`, a pixel font gets the one that it was drawn for."""
    if size and size > MAX_FONT_SIZE:
        raise ValueError(f"a font's size is at most {MAX_FONT_SIZE}, not {size}: enlarge a Text with `scale`")
    _check_tables(path, data)
    return _Rasteriser(path, data).at_size(size)


def _check_tables(path: Path, data: bytes) -> None:
    """Refuse a file that is cut off. FreeType would skip the lost tables, and draw blank glyphs."""
    if data.startswith(b"wOFF"):
        return
    try:
        start = struct.unpack_from(">I", data, 12)[0] if data.startswith(b"ttcf") else 0
        (count,) = struct.unpack_from(">H", data, start + 4)
        for number in range(count):
            name, offset, length = struct.unpack_from(">4s4xII", data, start + 12 + 16 * number)
            # Some writers count padding that they leave off the last table.
            if offset + length > len(data) + 3:
                raise damaged(path, f"its {name.decode('latin-1')!r} table runs past the end")
    except struct.error:
        raise damaged(path, "it ends within its list of tables") from None


class _Rasteriser:
    def __init__(self, path: Path, data: bytes) -> None:
        import freetype  # type: ignore[import-untyped]

        self._freetype = freetype
        self._path = path
        with self._reporting("it cannot be opened"):
            self._face = freetype.Face(io.BytesIO(data))
            self._glyph_numbers = self._list_characters()
        if not self._glyph_numbers:
            raise AssetError(path, "it has no Unicode characters", "export it with a Unicode character map")
        self._flags = freetype.FT_LOAD_TARGET_MONO

    def at_size(self, size: int | None) -> Face:
        with self._reporting("it cannot be drawn"):
            if self._face.is_scalable:
                self._scale(size)
            else:
                self._choose_strike(size)
        metrics = self._face.size
        return Face(self._glyph_numbers, metrics.ascender // _UNIT, -metrics.descender // _UNIT, self._draw)

    @contextmanager
    def _reporting(self, failure: str) -> Iterator[None]:
        try:
            yield
        except self._freetype.FT_Exception as error:
            raise damaged(self._path, f"{failure} {str(error).partition(':')[2].strip()}") from None

    def _list_characters(self) -> dict[str, int]:
        face = self._face
        # FreeType selects a Unicode map if there is one. Old pixel fonts often have only one for symbols.
        symbol = self._freetype.FT_ENCODING_MS_SYMBOL
        symbol_maps = [charmap for charmap in face.charmaps if charmap.encoding == symbol]
        if symbol_maps and not face.get_char_index("A"):
            face.set_charmap(symbol_maps[0])
        found = {}
        code, number = face.get_first_char()
        while number and code < 0x110000:
            found[chr(code & 0xFF if symbol_maps and code in _SYMBOL_CODES else code)] = number
            check_limit(self._path, len(found), MAX_GLYPHS, "characters or more", "use a subset of it")
            code, number = face.get_next_char(code, number)
        return found

    def _scale(self, size: int | None) -> None:
        size = size or next(filter(self._is_on_pixel_grid, _PIXEL_FONT_SIZES), DEFAULT_SIZE)
        if self._is_on_pixel_grid(size):
            # Hinting could only move edges that are already in the right place.
            self._flags |= self._freetype.FT_LOAD_NO_HINTING
        self._face.set_pixel_sizes(0, size)

    def _is_on_pixel_grid(self, size: int) -> bool:
        self._face.set_pixel_sizes(0, size)
        samples = [character for character in _SAMPLE_CHARACTERS if character in self._glyph_numbers]
        flags = self._freetype.FT_LOAD_NO_HINTING | self._freetype.FT_LOAD_NO_BITMAP
        solid = total = 0
        for character in samples or list(self._glyph_numbers)[-8:]:
            coverage = self._coverage(character, flags, self._freetype.FT_RENDER_MODE_NORMAL)
            solid += int(coverage[coverage >= _SOLID_COVERAGE].sum())
            total += int(coverage.sum())
        return solid > _SOLID_SHARE * total

    def _choose_strike(self, size: int | None) -> None:
        """A font without outlines has bitmaps at a few sizes, which are called strikes."""
        sizes = [strike.y_ppem // _UNIT for strike in self._face.available_sizes]
        if not sizes:
            raise damaged(self._path, "it has neither outlines nor bitmaps")
        if size is not None and size not in sizes:
            raise AssetError(self._path, f"it has no bitmaps of size {size}", f"use one of the sizes {sizes}")
        self._face.select_size(sizes.index(size or min(sizes)))

    def _draw(self, character: str) -> GlyphBitmap:
        with self._reporting(f"its glyph for {character!r} cannot be drawn"):
            coverage = self._coverage(character, self._flags, self._freetype.FT_RENDER_MODE_MONO)
        slot = self._face.glyph
        advance = round(slot.advance.x / _UNIT)
        check_glyph_size(self._path, slot.bitmap_left, slot.bitmap_top, advance)
        return GlyphBitmap(coverage >= 128, slot.bitmap_left, slot.bitmap_top, advance)

    def _coverage(self, character: str, flags: int, mode: int) -> NDArray[np.uint8]:
        """How much of each pixel a glyph covers, from 0 to 255."""
        self._face.load_glyph(self._glyph_numbers[character], flags)
        slot = self._face.glyph
        check_glyph_size(self._path, slot.metrics.width // _UNIT, slot.metrics.height // _UNIT)
        slot.render(mode)
        bitmap = slot.bitmap
        rows = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
        if bitmap.pixel_mode == self._freetype.FT_PIXEL_MODE_MONO:
            rows = np.unpackbits(rows, axis=1) * np.uint8(255)
        elif rows.size and bitmap.pixel_mode != self._freetype.FT_PIXEL_MODE_GRAY:
            raise AssetError(self._path, "its bitmaps are shaded or in colour", "use a font of one colour")
        return rows[:, : bitmap.width]
