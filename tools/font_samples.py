"""Writers of small fonts, for the fuzzer and the tests. A glyph is drawn as rows of `#` and `.`."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

Drawing = Sequence[str]

# Each of these has five rows above the baseline and one below it.
DRAWINGS = {
    "A": [".#.", "#.#", "###", "#.#", "#.#", "..."],
    "g": ["...", "...", "###", "#.#", "###", "##."],
    "Ж": ["#.#.#", "#.#.#", ".###.", "#.#.#", "#.#.#", "....."],
    "日": ["####", "#..#", "####", "#..#", "####", "...."],
}
_UNITS_PER_PIXEL = 100


def bdf_text(drawings: Mapping[int, Drawing], charset: str = "ISO10646-1") -> str:
    """A font of these codes. Each glyph ends one row below the baseline, and has a column after it."""
    registry, _, encoding = charset.rpartition("-")
    lines = ["STARTFONT 2.1", "FONT sample", "SIZE 6 72 72", "FONTBOUNDINGBOX 5 6 0 -1", "STARTPROPERTIES 4"]
    lines += ["FONT_ASCENT 5", "FONT_DESCENT 1"]
    lines += [f'CHARSET_REGISTRY "{registry}"', f'CHARSET_ENCODING "{encoding}"']
    lines += ["ENDPROPERTIES", f"CHARS {len(drawings)}"]
    for code, rows in drawings.items():
        width = len(rows[0])
        lines += [f"STARTCHAR c{code}", f"ENCODING {code}", "SWIDTH 500 0", f"DWIDTH {width + 1} 0"]
        lines += [f"BBX {width} {len(rows)} 0 -1", "BITMAP"]
        lines += [np.packbits([pixel == "#" for pixel in row]).tobytes().hex().upper() for row in rows]
        lines.append("ENDCHAR")
    return "\n".join([*lines, "ENDFONT", ""])


def outline_bytes(
    drawings: Mapping[str, Drawing], kind: str = "ttf", em: int = 7, symbols: bool = False
) -> bytes:
    """A pixel font of `em` pixels, placed as `bdf_text` places it. `kind` is "ttf", "otf" or "woff"."""
    builder = FontBuilder(em * _UNITS_PER_PIXEL, isTTF=kind != "otf")
    named = {".notdef": ["."]} | {f"c{ord(character)}": rows for character, rows in drawings.items()}
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap(
        {ord(character) + 0xF000 * symbols: f"c{ord(character)}" for character in drawings}
    )
    if symbols:
        table = builder.font["cmap"].getcmap(3, 1)
        table.platEncID = 0
        builder.font["cmap"].tables = [table]
    advances = {name: (len(rows[0]) + 1) * _UNITS_PER_PIXEL for name, rows in named.items()}
    if kind == "otf":
        pens = {name: _trace(rows, T2CharStringPen(advances[name], None)) for name, rows in named.items()}
        builder.setupCFF("Sample", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    else:
        builder.setupGlyf({name: _trace(rows, TTGlyphPen(None)).glyph() for name, rows in named.items()})
    builder.setupHorizontalMetrics({name: (advance, 0) for name, advance in advances.items()})
    builder.setupHorizontalHeader(ascent=5 * _UNITS_PER_PIXEL, descent=-_UNITS_PER_PIXEL)
    builder.setupNameTable({"familyName": "Sample", "styleName": "Regular"})
    builder.setupPost()
    # A fixed date makes the bytes the same every time, so that the fuzzer's cases can be repeated.
    builder.updateHead(created=2**32, modified=2**32)
    builder.font.flavor = "woff" if kind == "woff" else None
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()


def _trace(rows: Drawing, pen: TTGlyphPen | T2CharStringPen) -> TTGlyphPen | T2CharStringPen:
    for y, row in enumerate(reversed(rows), -1):
        for x in (x for x, pixel in enumerate(row) if pixel == "#"):
            first, *others = np.array([(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y)]) * _UNITS_PER_PIXEL
            pen.moveTo(tuple(first.tolist()))
            for corner in others:
                pen.lineTo(tuple(corner.tolist()))
            pen.closePath()
    return pen


def write_one_of_each(folder: Path) -> None:
    codes = {0x2341: DRAWINGS["A"], 0x467C: DRAWINGS["日"]}
    (folder / "font.bdf").write_text(bdf_text(codes, "JISX0208.1983-0"))
    for kind in "ttf", "otf", "woff":
        (folder / f"font.{kind}").write_bytes(outline_bytes(DRAWINGS, kind))
