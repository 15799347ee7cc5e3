"""Fonts: their glyphs, and measuring and wrapping with them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.scene.text.wrapping import ZERO_WIDTH_SPACE, fill_lines
from vconsole.hardware.api import Color, parse_color

if TYPE_CHECKING:
    from bios.files.reading import PathLike


Pixels = NDArray[np.uint8]

ASCII = "".join(map(chr, range(32, 127)))

_LINE_END = re.compile("\r\n|[\n\r\f\u2028\u2029]")
# Soft hyphens, joiners, marks of direction and variation selectors have no picture of their own.
_INVISIBLE = re.compile("[\xad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_FULL_WIDTH_OFFSET = 0xFEE0
# Word processors put these dashes and quotation marks in a script, and few pixel fonts have them.
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2010\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u201c\u201d\u201e\xab\xbb", '"')
)


class _DefaultSize(tuple[int, int]):
    """The size of a sheet's cells where none is given. It leaves a font file at its own size."""


_DEFAULT_SIZE = _DefaultSize((8, 8))


class Font:
    """Glyphs of one height. In a glyph 0 is clear, 1 is the ink, and n is `colors[n - 1]`."""

    def __init__(
        self, glyphs: Mapping[str, ArrayLike], *, spacing: int = 1, colors: Sequence[Color] = ("#ffffff",)
    ) -> None:
        self.colors = tuple(parse_color(color) for color in colors)
        if not isinstance(spacing, int) or spacing < 0:
            raise ValueError(f"spacing must be a whole number of pixels, 0 or more, not {spacing!r}")
        self.spacing = spacing
        self._glyphs = {name: self._checked(name, pixels) for name, pixels in glyphs.items()}
        heights = sorted({glyph.shape[0] for glyph in self._glyphs.values()})
        if len(heights) != 1:
            raise ValueError(f"a font needs glyphs that all have one height; these have heights {heights}")
        self.height: int = heights[0]
        self._glyphs.setdefault(" ", _blank_space(self.height))
        self._file_glyphs: Mapping[str, Pixels] = {}

    @staticmethod
    def builtin() -> Font:
        """The system font: 8 pixels high, proportional, with digits of one width."""
        return _builtin()

    @staticmethod
    def load(
        path: PathLike,
        size: int | tuple[int, int] = _DEFAULT_SIZE,
        characters: str = ASCII,
        *,
        proportional: bool = False,
        spacing: int | None = None,
        color_key: Color | None = None,
    ) -> Font:
        """Read a TTF, OTF or BDF font of `size` pixels, or a sheet of `characters` in cells of `size`."""
        from bios.files.fonts.reader import open_face
        from bios.files.images.picture import apply_color_key
        from bios.files.images.reader import decode_image
        from bios.files.reading import read_bytes, resolve
        from bios.scene.text.face_glyphs import FaceGlyphs
        from bios.scene.text.font_sheets import cut_sheet

        width, height = _checked_size(size)
        file = resolve(path)
        data = read_bytes(file)
        if face := open_face(file, data, None if size is _DEFAULT_SIZE else height):
            glyphs = FaceGlyphs(file, face, proportional)
            space = glyphs.get(" ", np.zeros(0))
            font = Font(
                {" ": space if space.size else _blank_space(glyphs.height)},
                spacing=int(proportional) if spacing is None else spacing,
            )
            font._file_glyphs = glyphs
            return font
        picture = decode_image(file, data)
        if color_key is not None:
            apply_color_key(picture, parse_color(color_key))
        sheet = cut_sheet(picture, (width, height), characters, proportional)
        if spacing is None:
            # A marked width includes the gap after the glyph.
            spacing = int(proportional and not sheet.has_width_marks)
        return Font(sheet.glyphs, spacing=spacing, colors=sheet.colors)

    def __contains__(self, character: str) -> bool:
        return character in self._glyphs or character in self._file_glyphs

    def glyph(self, character: str) -> Pixels:
        """A character's pixels. One that the font lacks gets its plain letter, or else a placeholder."""
        found = self._glyphs.get(character)
        if found is not None:
            return found
        if character in self._file_glyphs:
            return self._file_glyphs[character]
        plain = unicodedata.normalize("NFKD", character)[:1].translate(_PLAIN_PUNCTUATION)
        # Some Japanese and Chinese fonts have Latin letters and digits only in their full-width forms.
        wide = chr(ord(plain) + _FULL_WIDTH_OFFSET) if "!" <= plain <= "~" else ""
        for candidate in (character.swapcase(), plain, plain.swapcase(), wide, "\ufffd", "?"):
            if candidate in self:
                return self.glyph(candidate)
        return np.pad(np.zeros((max(self.height - 2, 0), 2), np.uint8), 1, constant_values=1)[: self.height]

    def wrap(self, text: str, width: int | None = None) -> list[str]:
        """Split text at its line ends, and between words so that no line is wider than `width` pixels."""
        text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
        paragraphs = _LINE_END.split(text.replace("\t", "    "))
        if width is None:
            return [paragraph.replace(ZERO_WIDTH_SPACE, "") for paragraph in paragraphs]
        if width <= 0:
            raise ValueError(f"a width of {width} leaves no room for text; make it larger")
        room = width + self.spacing
        return [line for paragraph in paragraphs for line in fill_lines(paragraph, room, self._advance)]

    def measure(self, text: str, width: int | None = None) -> tuple[int, int]:
        """The (width, height) in pixels of text, wrapped to `width` if that is given."""
        lines = self.wrap(text, width)
        return max(map(self.line_width, lines)), (len(lines) - 1) * self.line_height + self.height

    @property
    def line_height(self) -> int:
        """Pixels from the top of one line to the top of the next."""
        return self.height + 2

    def line_width(self, line: str) -> int:
        """The width in pixels of one line, as `wrap` returns it."""
        return max(self._advance(line) - self.spacing, 0)

    def _advance(self, text: str) -> int:
        return int(sum(self.glyph(character).shape[1] for character in text)) + self.spacing * len(text)

    def _checked(self, name: str, pixels: ArrayLike) -> Pixels:
        if not isinstance(name, str) or len(name) != 1:
            raise ValueError(f"a glyph is named by one character, not {name!r}")
        glyph = np.asarray(pixels)
        whole = glyph.ndim == 2 and glyph.size and glyph.dtype.kind in "biu"
        if not whole or glyph.min() < 0 or glyph.max() > min(len(self.colors), 250):
            raise ValueError(
                f"glyph {name!r} must be a 2-D array of whole numbers from 0 to {len(self.colors)}"
            )
        glyph = glyph.astype(np.uint8)
        glyph.flags.writeable = False
        return glyph


def _blank_space(height: int) -> Pixels:
    return np.zeros((height, max(2, height * 3 // 8)), np.uint8)


def _checked_size(size: object) -> tuple[int, int]:
    """A size as a pair. One number stands for a square."""
    sides: list[Any] = list(size) if isinstance(size, Iterable) else [size, size]
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and side > 0 for side in sides):
        raise ValueError(f"size must be whole pixels: a number, or a cell's (width, height), not {size!r}")
    width, height = map(int, sides)
    return width, height


@cache
def _builtin() -> Font:
    lines = (Path(__file__).parents[2] / "boot" / "font.txt").read_text("utf-8").splitlines()
    if lines[0] != "vconsole-font 1":
        raise ValueError(f"the system font starts with {lines[0]!r}; install vconsole again")
    glyphs: dict[str, ArrayLike] = {}
    for number, line in enumerate(lines):
        if line.startswith("space "):
            glyphs[" "] = glyphs["\xa0"] = np.zeros((8, int(line.split()[1])), np.uint8)
        elif line.startswith("= "):
            rows = [row.split() for row in lines[number + 1 : number + 9]]
            for name, *drawing in zip(line[2:].split(), *rows, strict=True):
                glyphs[name] = [[pixel == "#" for pixel in row] for row in drawing]
    return Font(glyphs)
