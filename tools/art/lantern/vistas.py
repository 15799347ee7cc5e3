"""The valley before and after, and the game's name."""

import random

import numpy as np
from PIL import Image, ImageDraw

from tools.art.pixels import blank, draw, save, stamp

NIGHT = ["#080818", "#182050", "#384888", "#d8e0f0"]
DAWN = ["#281830", "#904060", "#e88050", "#f8f0a0"]
INK, DEEP, PALE, BRIGHT = range(4)
TOWERS = [(88, 78, 12), (104, 62, 10), (116, 50, 16), (138, 70, 12)]  # left, top, width
HOUSES = [(52, 100), (63, 103), (74, 99)]

LETTERS = {
    "W": "###......### .##......##. .##......##. .##......##. .##..##..##. .##..##..##. .##..##..##. "
         ".##.####.##. .##########. ..###..###.. ..##....##..",
    "i": ".... .... .... .... ###. .##. .##. .##. .##. .##. .###",
    "c": "...... ...... ...... ...... .####. ##..## ##.... ##.... ##.... ###.## .####.",
    "k": "###..... .##..... .##..... .##..... .##..##. .##.##.. .####... .####... .##.##.. .##..##. .##..###",
    "l": "###. .##. .##. .##. .##. .##. .##. .##. .##. .##. .###",
    "g": "...... ...... ...... ...... .##### ##..## ##..## ##..## ##..## .##### ....## ....## ##..## .####.",
    "h": "###..... .##..... .##..... .##..... .#####.. .###.##. .##..##. .##..##. .##..##. .##..##. .##..###",
    "t": "..... ..#.. .##.. .##.. ##### .##.. .##.. .##.. .##.. .##.# ..###",
}  # fmt: skip
LOGO = {".": "#000000", "o": "#080818", "r": "#e86828", "y": "#f8d868"}
FLAME = "...r.. ..rr.. ..rrr. .rryr. .ryyrr rryyyr .ryyr."


def doubled(mask):
    """Twice the size, with the diagonals smoothed (the Scale2x rule)."""
    padded = np.pad(mask, 1)
    up, down, left, right = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    result = mask.repeat(2, 0).repeat(2, 1)
    for row, near in enumerate((up, down)):
        for column, side in enumerate((left, right)):
            result[row::2, column::2] = np.where((up != down) & (left != right) & (near == side), near, mask)
    return result


def logo():
    small, x, wicks = blank(80, 20), 9, []
    for letter in "Wicklight":
        glyph = draw(LETTERS[letter], ".#")
        stamp(small, glyph, x, 2)
        wicks += [2 * x + 1] * (letter == "i")
        x += glyph.shape[1] + (letter in "cgl")
    mask = doubled(small) > 0
    rows, columns = np.indices(mask.shape)
    pixels = np.where(rows + (rows + columns) % 2 * 2 > 22, 2, 3).astype(np.uint8) * mask
    for x in wicks:
        stamp(pixels, draw(FLAME, LOGO), x, 3)
    around = sum(np.roll(pixels > 0, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1, 2)) > 0
    return np.where(pixels > 0, pixels, around).astype(np.uint8)


def valley(lit):
    rows, columns = np.indices((144, 160))
    dither = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])[rows % 4, columns % 4]
    sky = np.where(rows + 2 * dither > 78, PALE, DEEP)
    if lit:
        sky[np.hypot(columns - 56, rows - 94) + dither / 2 < 27] = BRIGHT
    else:
        sky[np.hypot(columns - 124, rows - 64) + dither / 2 < 32] = PALE
        sky[np.hypot(columns - 124, rows - 64) < 23.5] = BRIGHT
    sky[rows > 90 + 5 * np.sin(columns / 13) + 2 * np.sin(columns / 5)] = DEEP
    image = Image.fromarray(sky.astype(np.uint8))
    pen, rng = ImageDraw.Draw(image), random.Random(4)
    for _ in range(0 if lit else 40):
        pen.point((rng.randrange(160), rng.randrange(62)), rng.choice([PALE, BRIGHT]))
    for x, y, width in ((4, 60, 34), (22, 65, 40), (70, 54, 26), (134, 80, 30)):
        pen.rounded_rectangle((x, y, x + width, y + 2), 1, PALE if y < 60 else DEEP)
    window = BRIGHT if lit else DEEP
    pen.polygon([(60, 116), (84, 100), (160, 94), (160, 144), (0, 144), (0, 112)], INK)
    pen.rectangle((88, 88, 150, 104), INK)
    for x in range(88, 150, 4):
        pen.rectangle((x, 86, x + 1, 88), INK)
    for left, top, width in TOWERS:
        right = left + width - 1
        pen.rectangle((left, top, right, 100), INK)
        if width < 16:
            pen.polygon([(left - 2, top), (left + width // 2, top - 14), (right + 2, top)], INK)
        else:
            pen.rectangle((left - 2, top + 2, right + 2, top + 6), INK)
            for x in range(left - 2, right + 2, 6):
                pen.rectangle((x, top - 2, x + 1, top + 2), INK)
        for y in range(top + 8, 96, 11):
            pen.rectangle((left + width // 2 - 1, y, left + width // 2, y + 3), window)
    pen.rounded_rectangle((106, 94, 113, 104), 3, window)
    for x, y in HOUSES:
        pen.polygon([(x - 1, y), (x + 4, y - 5), (x + 9, y), (x + 8, y), (x + 8, 120), (x, 120), (x, y)], INK)
        pen.rectangle((x + 3, y + 1, x + 4, y + 3), window)
    pen.ellipse((-30, 101, 62, 150), INK)
    for x in range(0, 44, 3):
        pen.line((x, 108, x + rng.randrange(-1, 2), 98 + abs(x - 16) // 7 + rng.randrange(3)), INK)
    for tier in range(6):
        pen.polygon([(4, 58 + 6 * tier), (-1 - tier, 68 + 6 * tier), (8 + tier, 68 + 6 * tier)], INK)
    pen.rectangle((3, 90, 5, 104), INK)
    if lit:
        pen.polygon([(118, 49), (119, 42), (121, 44), (124, 34), (127, 43), (129, 41), (129, 49)], BRIGHT)
    return np.array(image)


def write(folder):
    save(folder / "night.png", valley(False), NIGHT, transparent=False)
    save(folder / "dawn.png", valley(True), DAWN, transparent=False)
    # The hardware has one layer, so the name is set into the sky, in tiles cleared of stars.
    title, name = valley(False), logo()
    lettered = name.reshape(5, 8, 20, 8).any(axis=(1, 3)).repeat(8, 0).repeat(8, 1)
    title[:40][lettered] = np.where(name, name + 3, DEEP)[lettered]
    save(folder / "title.png", title, NIGHT + list(LOGO.values())[1:], transparent=False)
