"""The glyphs of a font file, each drawn when it is first needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bios.files.fonts.face import Face, GlyphBitmap, check_glyph_size
from bios.scene.text.font_sheets import trim_columns

# Fonts often understate their ascent and descent, so a line is also made tall enough for these.
_TALL_CHARACTERS = "AÅÉÎЙЁfgjpqyÇД(|_,国あ한"


class FaceGlyphs(Mapping[str, NDArray[np.uint8]]):
    """Each glyph stands on the baseline in a cell that is `height` tall and as wide as its advance."""

    def __init__(self, path: Path, face: Face, proportional: bool) -> None:
        self._face = face
        self._proportional = proportional
        self._drawn: dict[str, NDArray[np.uint8]] = {}
        samples = [character for character in _TALL_CHARACTERS if character in face.characters]
        bitmaps = [_trim_rows(face.draw(character)) for character in samples]
        self._ascent = max(face.ascent, 1, *(bitmap.top for bitmap in bitmaps))
        descent = max(face.descent, 0, *(len(bitmap.ink) - bitmap.top for bitmap in bitmaps))
        self.height = self._ascent + descent
        check_glyph_size(path, self.height)

    def __getitem__(self, character: str) -> NDArray[np.uint8]:
        if character not in self._drawn:
            if character not in self._face.characters:
                raise KeyError(character)
            self._drawn[character] = self._make_cell(_trim_rows(self._face.draw(character)))
        return self._drawn[character]

    def __contains__(self, character: object) -> bool:
        return character in self._face.characters

    def __iter__(self) -> Iterator[str]:
        return iter(self._face.characters)

    def __len__(self) -> int:
        return len(self._face.characters)

    def __deepcopy__(self, memo: object) -> FaceGlyphs:
        return self  # It never changes, and the rasteriser behind it cannot be copied.

    def _make_cell(self, bitmap: GlyphBitmap) -> NDArray[np.uint8]:
        """Ink that overhangs the advance widens the cell, and ink that leaves the line is moved into it."""
        ink = bitmap.ink[-self.height :]
        columns = np.flatnonzero(ink.any(axis=0))
        cell = np.zeros((self.height, max(bitmap.advance, 0)), np.uint8)
        if columns.size:
            ink = trim_columns(ink)
            top = min(max(self._ascent - bitmap.top, 0), self.height - len(ink))
            left = max(bitmap.left + int(columns[0]), 0)
            right = left + ink.shape[1]
            cell = np.pad(cell, ((0, 0), (0, max(right - cell.shape[1], 0))))
            cell[top : top + len(ink), left:right] = ink
            if self._proportional:
                cell = trim_columns(cell)
        cell.flags.writeable = False
        return cell


def _trim_rows(bitmap: GlyphBitmap) -> GlyphBitmap:
    rows = np.flatnonzero(bitmap.ink.any(axis=1))
    if not rows.size:
        return bitmap._replace(ink=bitmap.ink[:0], top=0)
    return bitmap._replace(ink=bitmap.ink[rows[0] : rows[-1] + 1], top=bitmap.top - int(rows[0]))
