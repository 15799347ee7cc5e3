"""Open a font file of any supported format."""

from __future__ import annotations

from pathlib import Path

from bios.files.fonts.face import Face
from bios.files.reading import AssetError, unicode_form

# These begin TrueType, OpenType, Apple's TrueType, a collection and WOFF.
OUTLINE_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF")
_OUTLINE_SUFFIXES = (".ttf", ".otf", ".ttc", ".otb", ".woff")
_REFUSED = {
    ".woff2": ("a WOFF2 font", "use the TTF or OTF file that it was made from"),
    ".pcf": ("a PCF font", "convert it to BDF with pcf2bdf"),
    ".fon": ("a Windows bitmap font", "convert it to BDF with FontForge"),
    ".fnt": ("a BMFont or Windows bitmap font", "load the TTF, OTF or BDF font that it was made from"),
    ".pfb": ("a Type 1 font", "convert it to OTF with FontForge"),
    ".gz": ("compressed", "unpack it first"),
}


def open_face(path: Path, data: bytes, size: int | None) -> Face | None:
    """The font in a file, `size` pixels to the em. None means that the file may be a sheet of glyphs."""
    suffix = path.suffix.lower()
    if suffix in _REFUSED:
        kind, remedy = _REFUSED[suffix]
        raise AssetError(path, f"it is {kind}, which cannot be read", remedy)
    if data.startswith(OUTLINE_SIGNATURES):
        from bios.files.fonts.outline import open_outline_font

        return open_outline_font(path, data, size)
    if suffix == ".bdf" or data[:64].decode(unicode_form(data), "replace").startswith("STARTFONT"):
        from bios.files.fonts.bdf import read_bdf

        return read_bdf(path, data, size)
    if suffix in _OUTLINE_SUFFIXES:
        cause = f"it is not a TrueType or OpenType font (it begins {data[:12]!r})"
        raise AssetError(path, cause, "restore the file, or download it again")
    return None
