"""The font, the status bar's tiles and the title."""

import numpy as np

import bios
from tools.art.bramble.paint import (
    DARK,
    LIGHT,
    MID,
    checker,
    in_palette,
    outlined,
    oval,
    stroke,
    typed,
    write,
)
from tools.art.bramble.scenery import BERRY, ITEMS
from tools.art.pixels import blank, sheet, stamp

ICONS = {
    "#": ".++.++.. +#+++++. +#+++++. +++++++. .+++++.. ..+++... ...+.... ........",  # a heart
    "$": ".++.++.. +..+..+. +.....+. +.....+. .+...+.. ..+.+... ...+.... ........",  # a lost heart
    "%": "...#.... .++.++.. .#+.#+.. ++.+.++. #+.#+#+. .++.++.. ...++... ........",  # a berry
    "&": "##...##. ###.###. .#####.. .#.#.#.. .#####.. ..#+#... ...#.... ........",  # a mouse
    "*": "........ ........ .#...#.. ..#.#... ...#.... ..#.#... .#...#.. ........",  # times
    "<": "....#... ...##... ..###... .####... ..###... ...##... ....#... ........",
    ">": "..#..... ..##.... ..###... ..####.. ..###... ..##.... ..#..... ........",
    "M": "##...##. ###.###. #######. ##.#.##. ##...##. ##...##. ##...##. ........",
    "W": "##...##. ##...##. ##...##. ##.#.##. #######. ###.###. ##...##. ........",
    "_": "........ ++++++++ ........ ........ ........ ........ ........ ........",  # the bar's hem
}
# The strokes of the title's letters, each in a box of 32x48.
LETTERS = {
    "B": [[(8, 8), (8, 38)], [(8, 8), (19, 8), (23, 12), (23, 17), (18, 22), (8, 22)],
          [(18, 22), (24, 27), (24, 34), (20, 38), (8, 38)]],
    "R": [[(8, 38), (8, 8), (19, 8), (24, 13), (24, 19), (19, 24), (8, 24)], [(16, 24), (24, 38)]],
    "A": [[(7, 38), (8, 17), (13, 8), (18, 8), (23, 17), (24, 38)], [(8, 27), (23, 27)]],
    "M": [[(6, 38), (7, 8), (16, 25), (24, 8), (25, 38)]],
    "L": [[(9, 8), (9, 38), (24, 38)]],
    "E": [[(24, 8), (8, 8), (8, 38), (24, 38)], [(8, 22), (20, 22)]],
}  # fmt: skip
LEAF = typed("""
    ......oooooo
    ....oo#####o
    ..oo####+##o
    .o####++###o
    .o###+####o.
    o###+#####o.
    o##+####oo..
    .o+oooo.....
    o+o.........
    oo..........
""")


def glyph(character):
    """The system font's letter, made bold, in a cell of 8x8."""
    if character in ICONS:
        return typed(ICONS[character])
    thin = (np.asarray(bios.Font.builtin().glyph(character)) > 0) * np.uint8(LIGHT)
    left = (6 - thin.shape[1]) // 2
    return stamp(stamp(blank(8, 8), thin, left), thin, left + 1)


def letter(character):
    size = (32, 48)
    shape = np.zeros(size[::-1], bool)
    for points in LETTERS[character]:
        for y, x in np.argwhere(stroke(size, points, 1)):
            shape |= oval(size, x + 0.5, y + 0.5, 3.7)
    face = shape * np.uint8(MID)
    face[shape & ~np.roll(shape, (2, 1), (0, 1))] = LIGHT
    face[shape & ~np.roll(shape, (-2, -1), (0, 1)) & checker(size)] = DARK
    face = outlined(outlined(face))
    return stamp(stamp(blank(*size), np.minimum(face, DARK), 0, 3), face)


def title():
    picture = blank(256, 96)
    for place, character in enumerate("BRAMBLE"):
        stamp(picture, letter(character), 16 + 32 * place, 32)
    vine = blank(32, 16)
    stamp(
        vine,
        outlined(stroke((32, 16), [(x, 11 + round(2 * np.sin(x * np.pi / 16))) for x in range(32)], MID)),
    )
    stamp(vine, LEAF, 6, 2)
    for x in range(0, 256, 32):
        stamp(picture, in_palette(vine, 1), x, 16)
    for x in (0, 240):
        stamp(picture, BERRY, x + 2, 34)
    for x, y in ((24, 0), (104, 8), (168, 0), (232, 8), (0, 64), (248, 72)):
        stamp(picture, typed(".#. ### .#." if y % 16 else "#"), x + 3, y + 3)
    return picture


def make(earth):
    glyphs = sheet([glyph(chr(code)) for code in range(32, 96)], 16)
    write("font.png", glyphs, ITEMS)
    write("status.png", np.maximum(glyphs, DARK), ITEMS)
    write("title.png", title(), ITEMS, earth)
