"""Bitmap fonts: their glyphs, and measuring and wrapping with them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vconsole.hardware.api import Color, parse_color

if TYPE_CHECKING:
    from bios.files.reading import PathLike


Pixels = NDArray[np.uint8]

ASCII = "".join(map(chr, range(32, 127)))

_LINE_END = re.compile("\r\n|[\n\r\f\u2028\u2029]")
# A line may break after spaces, or after a hyphen inside a word.
_WORD = re.compile(r" *(?:[^ ]*?[^ -]-(?=[^ -])|[^ ]+)")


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
        self._glyphs.setdefault(" ", np.zeros((self.height, max(2, self.height * 3 // 8)), np.uint8))

    @staticmethod
    def builtin() -> Font:
        """The system font: 8 pixels high, proportional, with digits of one width."""
        return _builtin()

    @staticmethod
    def load(
        path: PathLike,
        size: tuple[int, int] = (8, 8),
        characters: str = ASCII,
        *,
        proportional: bool = False,
        spacing: int | None = None,
    ) -> Font:
        """Read a sheet whose cells of `size` hold `characters` in reading order."""
        from bios.scene.text.font_sheets import read_sheet

        glyphs, colors = read_sheet(path, size, characters, proportional)
        return Font(glyphs, spacing=int(proportional) if spacing is None else spacing, colors=colors)

    def __contains__(self, character: str) -> bool:
        return character in self._glyphs

    def glyph(self, character: str) -> Pixels:
        """A character's pixels. One that the font lacks gets its plain letter, or else a placeholder."""
        found = self._glyphs.get(character)
        if found is not None:
            return found
        plain = unicodedata.normalize("NFKD", character)[:1]
        for candidate in (character.swapcase(), plain, plain.swapcase(), "\ufffd", "?"):
            if candidate in self._glyphs:
                return self._glyphs[candidate]
        return np.pad(np.zeros((max(self.height - 2, 0), 2), np.uint8), 1, constant_values=1)[: self.height]

    def wrap(self, text: str, width: int | None = None) -> list[str]:
        """Split text at its line ends, and between words so that no line is wider than `width` pixels."""
        # Soft hyphens, zero-width marks and variation selectors have no picture of their own.
        text = re.sub("[\xad\u200b-\u200d\ufe0e\ufe0f\ufeff]", "", unicodedata.normalize("NFC", text))
        paragraphs = _LINE_END.split(text.replace("\t", "    "))
        if width is None:
            return paragraphs
        if width <= 0:
            raise ValueError(f"a width of {width} leaves no room for text; make it larger")
        return [line for paragraph in paragraphs for line in self._fill(paragraph, width)]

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

    def _fill(self, paragraph: str, width: int) -> list[str]:
        room = width + self.spacing
        lines = [""]
        used = 0
        for word in _WORD.findall(paragraph.rstrip(" ")):
            if used + self._advance(word) > room:
                word = word.lstrip(" ")
                if lines[-1]:
                    lines.append("")
                    used = 0
            for character in word:
                step = self._advance(character)
                if used + step > room and lines[-1]:
                    lines.append("")
                    used = 0
                lines[-1] += character
                used += step
        return lines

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


@cache
def _builtin() -> Font:
    lines = (resources.files("bios") / "boot" / "font.txt").read_text("utf-8").splitlines()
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
