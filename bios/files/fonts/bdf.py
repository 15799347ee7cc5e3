"""Bitmap fonts in Adobe's Glyph Bitmap Distribution Format, versions 2.1 and 2.2.

The reader is our own because FreeType is not there in a browser, bdffont unpacks every glyph at once and
without a limit, and bdfparser passes over damage.
"""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bios.files.fonts.face import MAX_GLYPHS, Face, GlyphBitmap, check_glyph_size
from bios.files.limits import check_limit, damaged
from bios.files.reading import AssetError, decode_text

_GLYPH_START = re.compile(r"\n[ \t]*STARTCHAR\b")
_BITMAP_START = re.compile(r"\n[ \t]*BITMAP\b")
_COMMENT = re.compile(r"\n[ \t]*COMMENT\b.*")
_FIELD = re.compile(r"^[ \t]*([A-Z_]+)[ \t]+(.*)", re.MULTILINE)


class _DoubleByteSet(NamedTuple):
    """An East Asian character set. Its codec reads a glyph's code once `high_bits` are set in it."""

    codec: str
    high_bits: int


_DOUBLE_BYTE_SETS = {
    "jisx0208": _DoubleByteSet("euc_jp", 0x8080),
    "jisx0213": _DoubleByteSet("euc_jis_2004", 0x8080),
    "gb2312": _DoubleByteSet("gb2312", 0x8080),
    "gbk": _DoubleByteSet("gbk", 0),
    "ksc5601": _DoubleByteSet("euc_kr", 0x8080),
    "ksx1001": _DoubleByteSet("euc_kr", 0x8080),
    "big5": _DoubleByteSet("big5", 0),
}
_SINGLE_BYTE_SET = re.compile(r"iso8859-\d+|koi8-[ru]|(?<=-)(cp)?\d{3,4}$")


class _PackedGlyph(NamedTuple):
    width: int
    height: int
    left: int
    bottom: int
    advance: int
    rows: bytes


def read_bdf(path: Path, data: bytes, size: int | None) -> Face:
    text = _COMMENT.sub("", "\n" + decode_text(data, path))
    if not text.lstrip().startswith("STARTFONT"):
        raise AssetError(path, "it does not begin with STARTFONT, as a BDF font does", "export it as BDF")
    check_limit(path, text.count("STARTCHAR"), MAX_GLYPHS, "glyphs", "use a subset of it")
    text, end_mark, _ = text.rpartition("ENDFONT")
    if not end_mark:
        raise damaged(path, "it has no ENDFONT")
    head, *blocks = _GLYPH_START.split(text)
    header = _Fields(path, "its header", head)
    _check_header(header, size)
    decode = _Charset(header).decode
    glyphs: dict[str, _PackedGlyph] = {}
    for block in blocks:
        code, glyph = _read_glyph(header, block)
        if character := decode(code):
            glyphs.setdefault(character, glyph)
    if not glyphs:
        raise AssetError(path, "none of its glyphs has a character", "export it with Unicode encodings")
    if "FONT_ASCENT" in header.values and "FONT_DESCENT" in header.values:
        (ascent,) = header.numbers("FONT_ASCENT", 1)
        (descent,) = header.numbers("FONT_DESCENT", 1)
    else:
        _, height, _, bottom = header.numbers("FONTBOUNDINGBOX", 4)
        ascent = height + bottom
        descent = -bottom
    return Face(glyphs, ascent, descent, lambda character: _unpack(glyphs[character]))


class _Fields:
    """The `KEYWORD value` lines of one part of the file."""

    def __init__(self, path: Path, owner: str, text: str) -> None:
        self.path = path
        self.owner = owner
        self.values: dict[str, str] = dict(_FIELD.findall(text))

    def text(self, keyword: str) -> str:
        return self.values.get(keyword, "").strip(' \t"')

    def numbers(self, keyword: str, count: int) -> list[int]:
        """The first `count` numbers after a keyword."""
        try:
            numbers = [int(word) for word in self.text(keyword).split()[:count]]
        except ValueError:
            numbers = []
        if len(numbers) < count:
            wanted = f"{count} whole numbers" if count > 1 else "a whole number"
            raise damaged(self.path, f"{self.owner} needs {keyword} and {wanted}")
        return numbers


def _check_header(header: _Fields, size: int | None) -> None:
    # FontForge writes the bits of each pixel as a fourth number of SIZE.
    depths = {*header.text("SIZE").split()[3:], *header.text("BITS_PER_PIXEL").split()}
    if depths - {"1"}:
        raise AssetError(header.path, "its glyphs are shaded", "export it with one bit to a pixel")
    if size is None:
        return
    (own_size,) = header.numbers("PIXEL_SIZE" if "PIXEL_SIZE" in header.values else "SIZE", 1)
    if size != own_size:
        cause = f"its bitmaps have the size {own_size}, not {size}"
        raise AssetError(header.path, cause, "leave out `size`, and enlarge a Text with `scale`")


def _read_glyph(header: _Fields, block: str) -> tuple[int, _PackedGlyph]:
    """The code and the glyph in the text that follows a STARTCHAR."""
    name, _, block = block.partition("\n")
    body, end_mark, after = block.partition("ENDCHAR")
    head, *bitmap = _BITMAP_START.split(body, maxsplit=1)
    fields = _Fields(header.path, f"glyph {name.strip()[:40]!r}", head)
    if not end_mark or "ENCODING" in after:
        raise damaged(header.path, f"there is no ENDCHAR and STARTCHAR after {fields.owner}")
    (code,) = fields.numbers("ENCODING", 1)
    width, height, left, bottom = fields.numbers("BBX", 4)
    # Version 2.2 lets the header give one advance for all glyphs.
    has_common_advance = "DWIDTH" in header.values and "DWIDTH" not in fields.values
    (advance,) = (header if has_common_advance else fields).numbers("DWIDTH", 1)
    check_glyph_size(header.path, width, height, left, bottom, advance)
    rows = "".join(bitmap).split()
    if width == 0 or height == 0:
        return code, _PackedGlyph(0, 0, 0, 0, advance, b"")
    # A row may be padded with more bytes than its pixels need.
    digits = (width + 7) // 8 * 2
    try:
        packed = bytes.fromhex("".join([row[:digits] for row in rows]))
    except ValueError:
        packed = b""
    if width < 0 or len(rows) != height or 2 * len(packed) != height * digits:
        raise damaged(header.path, f"{fields.owner} needs {height} rows of {digits} hexadecimal digits")
    return code, _PackedGlyph(width, height, left, bottom, advance, packed)


def _unpack(glyph: _PackedGlyph) -> GlyphBitmap:
    rows = np.frombuffer(glyph.rows, np.uint8).reshape(glyph.height, (glyph.width + 7) // 8)
    ink = np.unpackbits(rows, axis=1)[:, : glyph.width].astype(np.bool_)
    return GlyphBitmap(ink, glyph.left, glyph.bottom + glyph.height, glyph.advance)


class _Charset:
    """The character set that a font's codes belong to. One that is not known counts as Unicode."""

    def __init__(self, header: _Fields) -> None:
        name = f"{header.text('CHARSET_REGISTRY')}-{header.text('CHARSET_ENCODING')}".lower()
        if name == "-":
            # An X11 font's full name ends with the same two fields.
            name = "-".join(header.text("FONT").lower().split("-")[13:])
        self._double_byte = next(
            (known for prefix, known in _DOUBLE_BYTE_SETS.items() if name.startswith(prefix)), None
        )
        self._codec = "shift_jis" if name.startswith("jisx0201") else "latin-1"
        if name.startswith(("jisx0212", "cns11643")) or (name.startswith("jisx0213") and name.endswith("-2")):
            raise _unknown_charset(header.path, name)
        if single_byte := _SINGLE_BYTE_SET.search(name):
            try:
                self._codec = codecs.lookup(single_byte[0]).name
            except LookupError:
                raise _unknown_charset(header.path, name) from None

    def decode(self, code: int) -> str:
        """The character with a code, or an empty string if there is none."""
        if not 0 <= code < 0x110000:
            return ""
        if code < 0x100:
            return bytes([code]).decode(self._codec, "ignore")
        if self._double_byte is None or code > 0xFFFF:
            return chr(code)
        text = (code | self._double_byte.high_bits).to_bytes(2).decode(self._double_byte.codec, "replace")
        return text if len(text) == 1 and text != "\ufffd" else ""


def _unknown_charset(path: Path, name: str) -> AssetError:
    cause = f"its character set, {name[:40]}, is not supported"
    return AssetError(path, cause, "convert it to Unicode (ISO10646-1) with FontForge")
