"""A monospaced font of pen strokes, laid on the pixel grid so that its stems are sharp."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray

from vconsole.debugger.ui.theme import Color

WIDTH = 7
HEIGHT = 2 * WIDTH

# Strokes are parted by "|". A point is two hexadecimal digits, x then y: capitals span x 1..5 and y 2..A,
# and small letters start at y 4. A point after "~" is the corner that a curve bends towards.
_STROKES = {
    " ": "",
    "!": "32 37|3A",
    '"': "22 24|42 44",
    "#": "22 2A|42 4A|14 54|18 58",
    "$": "53 33 ~13 14 ~16 36 ~56 58 ~59 39 19|31 3B",
    "%": "12 22 24 14 12|48 58 5A 4A 48|53 19",
    "&": "5A 25 ~14 13 ~12 32 ~42 43 ~45 26 ~17 18 ~1A 3A ~5A 56",
    "'": "32 34",
    "(": "41 ~23 26 ~29 4B",
    ")": "21 ~43 46 ~49 2B",
    "*": "33 39|14 58|18 54",
    "+": "34 38|16 56",
    ",": "39 3A 2C|29 2A",
    "-": "16 56",
    ".": "29 39 3A 2A 29",
    "/": "51 1B",
    "0": "32 ~12 15 17 ~1A 3A ~5A 57 55 ~52 32|36",
    "1": "14 32 3A|1A 5A",
    "2": "13 ~22 32 ~52 54 ~55 37 19 1A 5A",
    "3": "12 32 ~52 54 ~56 36 26|36 ~56 58 ~5A 3A 1A",
    "4": "4A 42 17 18 58",
    "5": "52 12 15 35 ~55 57 58 ~5A 3A 1A",
    "6": "42 ~12 16 18 ~1A 3A ~5A 58 57 ~55 35 ~25 16",
    "7": "12 52 53 2A",
    "8": "36 ~16 14 ~12 32 ~52 54 ~56 36 ~16 18 ~1A 3A ~5A 58 ~56 36",
    "9": "2A ~5A 56 54 ~52 32 ~12 14 15 ~17 37 ~47 56",
    ":": "24 34 35 25 24|29 39 3A 2A 29",
    ";": "24 34 35 25 24|39 3A 2C|29 2A",
    "<": "53 16 59",
    "=": "15 55|18 58",
    ">": "13 56 19",
    "?": "13 ~22 32 ~52 54 ~55 36 37|3A",
    "@": "58 48 ~38 37 36 ~35 45 55|58 54 ~52 32 ~12 15 18 ~1B 4B",
    "A": "1A 17 32 57 5A|17 57",
    "B": "12 1A 3A ~5A 58 ~56 36 16|12 32 ~52 54 ~56 36",
    "C": "52 42 ~12 15 17 ~1A 4A 5A",
    "D": "12 1A 2A ~5A 57 55 ~52 22 12",
    "E": "52 12 1A 5A|16 46",
    "F": "52 12 1A|16 46",
    "G": "52 42 ~12 15 17 ~1A 3A 5A 56 36",
    "H": "12 1A|52 5A|16 56",
    "I": "12 52|32 3A|1A 5A",
    "J": "22 52 58 ~5A 3A ~2A 19",
    "K": "12 1A|52 26 16|26 5A",
    "L": "12 1A 5A",
    "M": "1A 12 36 52 5A",
    "N": "1A 12 5A 52",
    "O": "32 ~12 14 18 ~1A 3A ~5A 58 54 ~52 32",
    "P": "1A 12 32 ~52 54 55 ~57 37 17",
    "Q": "32 ~12 14 18 ~1A 3A ~5A 58 54 ~52 32|39 5C",
    "R": "1A 12 32 ~52 54 ~56 36 16|36 5A",
    "S": "52 32 ~12 14 ~15 36 ~57 58 ~5A 3A 1A",
    "T": "12 52|32 3A",
    "U": "12 18 ~1A 3A ~5A 58 52",
    "V": "12 14 3A 54 52",
    "W": "12 1A 36 5A 52",
    "X": "12 5A|52 1A",
    "Y": "12 36 52|36 3A",
    "Z": "12 52 53 19 1A 5A",
    "[": "41 21 2B 4B",
    "\\": "11 5B",
    "]": "21 41 4B 2B",
    "^": "15 32 55",
    "_": "0C 6C",
    "`": "22 44",
    "a": "24 34 ~54 56 5A|57 37 ~17 18 19 ~1A 3A ~4A 59",
    "b": "11 1A 3A ~5A 58 56 ~54 34 ~24 15",
    "c": "54 34 ~14 16 18 ~1A 3A 5A",
    "d": "51 5A|54 34 ~14 16 18 ~1A 3A ~4A 59",
    "e": "17 57 56 ~54 34 ~14 16 18 ~1A 3A 5A",
    "f": "51 ~31 33 3A|14 54",
    "g": "54 34 ~14 16 18 ~1A 3A ~4A 59|54 5B ~5D 3D 2D",
    "h": "11 1A|15 ~24 34 ~54 56 5A",
    "i": "14 34 3A|1A 5A|31 32",
    "j": "24 44 4B ~4D 2D 1D|41 42",
    "k": "11 1A|54 27 17|27 5A",
    "l": "11 31 38 ~3A 5A",
    "m": "1A 14 44 ~54 55 5A|34 3A",
    "n": "14 1A|15 ~24 34 ~54 56 5A",
    "o": "34 ~14 16 18 ~1A 3A ~5A 58 56 ~54 34",
    "p": "14 1D|1A 3A ~5A 58 56 ~54 34 ~24 15",
    "q": "54 5D|54 34 ~14 16 18 ~1A 3A ~4A 59",
    "r": "24 2A|26 ~34 44 54",
    "s": "54 34 ~14 15 ~16 37 ~58 59 ~5A 3A 1A",
    "t": "22 28 ~2A 4A 5A|14 54",
    "u": "14 18 ~1A 3A ~4A 59|54 5A",
    "v": "14 15 3A 55 54",
    "w": "14 17 2A 36 4A 57 54",
    "x": "14 5A|54 1A",
    "y": "14 15 3A|54 55 3B ~2D 1D",
    "z": "14 54 1A 5A",
    "{": "51 ~31 33 34 ~36 16 ~36 38 39 ~3B 5B",
    "|": "31 3C",
    "}": "11 ~31 33 34 ~36 56 ~36 38 39 ~3B 1B",
    "~": "17 ~24 36 ~48 55",
    "…": "1A|3A|5A",
    "◀": "43 49 16 43|34 38|25 27",
    "▼": "15 55 38 15|26 46|37",
    "▶": "23 29 56 23|34 38|45 47",
}
_SOLID_SHAPES = "◀▼▶"
_CURVE_STEPS = 6


def plain(text: str) -> str:
    """Text in the letters that the font has: accents are left off, and other scripts are escaped."""
    if text.isascii() and text.isprintable():
        return text
    letters = []
    for letter in text:
        base = letter if letter in _STROKES else unicodedata.normalize("NFD", letter)[0]
        letters.append(base if base in _STROKES else letter.encode("unicode_escape").decode())
    return "".join(letters)


def _points(stroke: str) -> list[complex]:
    points: list[complex] = []
    corner = None
    for word in stroke.split():
        point = complex(int(word[-2], 16), int(word[-1], 16))
        if word[0] == "~":
            corner = point
        elif corner is None:
            points.append(point)
        else:
            start = points[-1]
            shares = np.linspace(0, 1, _CURVE_STEPS + 1)[1:].tolist()
            points += [(1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t * t * point for t in shares]
            corner = None
    return points + points[-1:]  # The repeat makes a lone point a dot.


@cache
def _glyph(letter: str, width: int) -> NDArray[np.uint8]:
    """A letter's opacity, in a cell `width` pixels wide and twice as tall."""
    scale = width / WIDTH
    # A stem is sharp if an odd pen runs through the middles of pixels, and an even one between them.
    offset = 0.5 if round(scale) % 2 == 0 else 0.0

    def on_grid(coordinate: float) -> float:
        scaled = (coordinate + 0.5) * scale - 0.5
        return round(scaled - offset) + offset if coordinate.is_integer() else scaled

    pixels = np.arange(width) + 1j * np.arange(2 * width)[:, None]
    distance = np.full(pixels.shape, np.inf)
    for stroke in _STROKES[letter].split("|"):
        points = [complex(on_grid(point.real), on_grid(point.imag)) for point in _points(stroke)]
        for start, end in pairwise(points):
            along = ((pixels - start) / (end - start)).real.clip(0, 1) if end != start else 0
            distance = np.minimum(distance, np.abs(pixels - start - along * (end - start)))
    reach = (scale + 1) / 2
    if letter in _SOLID_SHAPES and scale > 1:  # Their strokes must still touch.
        reach += 0.5
    return np.asarray(np.clip(1.2 * (reach - distance), 0, 1) * 255, np.uint8)


@lru_cache(2048)
def lettering(text: str, color: Color, letter_width: int = WIDTH) -> pygame.Surface:
    """A line of `plain` text."""
    width = letter_width * len(text)
    height = 2 * letter_width
    pixels = np.empty((height, width, 4), np.uint8)
    pixels[..., :3] = color[::-1]
    pixels[..., 3] = np.concatenate([_glyph(letter, letter_width) for letter in text], axis=1)
    return pygame.image.frombytes(pixels.tobytes(), (width, height), "BGRA")
