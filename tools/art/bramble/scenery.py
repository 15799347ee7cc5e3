"""The 16x16 tiles of each land. A land's tiles take three palettes, which leaves one for its sky."""

from typing import NamedTuple

import numpy as np

from tools.art.bramble.paint import (
    DARK,
    LIGHT,
    MID,
    checker,
    in_palette,
    outlined,
    oval,
    puffs,
    stroke,
    typed,
)
from tools.art.pixels import blank, stamp

ITEMS = (0x0F, 0x15, 0x30)


class Land(NamedTuple):
    backdrop: int
    earth: tuple
    plants: tuple
    sky: tuple
    tall: str


LANDS = {
    "meadow": Land(0x31, (0x08, 0x17, 0x29), (0x1C, 0x2B, 0x3B), (0x21, 0x32, 0x30), "tree"),
    "pond": Land(0x37, (0x06, 0x16, 0x27), (0x11, 0x22, 0x32), (0x25, 0x26, 0x30), "tree"),
    "hollow": Land(0x0C, (0x0F, 0x03, 0x2B), (0x01, 0x1C, 0x2C), (0x01, 0x0F, 0x2B), "toadstool"),
    "ridge": Land(0x01, (0x0C, 0x1C, 0x30), (0x0F, 0x11, 0x21), (0x0F, 0x11, 0x38), "pine"),
}

SOIL = typed("""
    ++++++++++++++++
    ++++++++++oo++++
    +++o+++++o++o+++
    +++++++++o++o+++
    +++++++++ooo++++
    ++++++++++++++++
    o+++++o+++++++++
    ++++++++++++++o+
    ++++++++++++++++
    +++ooo++++++++++
    ++o+++o++++o++++
    ++o++oo+++++++++
    +++ooo++++++++++
    +++++++++++++o++
    ++++++++o+++++++
    ++++++++++++++++
""")
TURF = typed("""
    oooooooooooooooo
    ################
    ################
    ##o######o######
    #####o#######o##
    o###ooo####oooo#
    oo#ooooo##oo++oo
    +ooo+++oooo+++++
""")
BRANCH = typed("""
    .oooooo..oooooo.
    o######oo######o
    ################
    o##oo###o##oo##o
    +oo++ooo+oo++oo+
    ++++o++++++++o++
    oo+++++ooo++++oo
    .ooooooo.ooooo..
""")
BERRY = typed("""
    ....o..o....
    .....oo.....
    ...oooooo...
    ..o#+oo#+o..
    .oo++oo++oo.
    o#+o+#++o#+o
    o++o++++o++o
    .oo#+oo#+oo.
    ..o++++++o..
    ...oo#+oo...
    ....o++o....
    .....oo.....
""")
THORNS = typed("""
    ...o.......o....
    ..o#o.....o#o...
    ..o#o..o..o#o..o
    o.o#o.o#o.o#o.o#
    oo##+oo#oo##+oo#
    oo#++o##+o#++o##
    +ooooo#++ooooo#+
    oo++oooooo++oooo
    o+oo++ooo+oo++oo
    +oooooo++oooooo+
    oooooooooooooooo
""")
SPRING = typed("""
    .....oooooo.....
    ...oo++##++oo...
    ..o+++####+++o..
    .o##+++##+++##o.
    o###++++++++###o
    o##+++++##+++#+o
    o+++##++##+++++o
    .oooooooooooooo.
    .....o####o.....
    ......oo##o.....
    .....o##ooo.....
    .....ooo##o.....
    ....o######o....
""")
FLAG = typed("""
    oooooo....
    o+++++ooo.
    o+##+++++o
    o+##+++oo.
    o++++oo...
    ooooo.....
""")
FLOWERS = typed("""
    ...o............
    ..o#o...........
    .o#+#o......o...
    ..o#o......o#o..
    ...o......o#+#o.
    ...o.o.....o#o..
    .o.oo...o...o...
    ..oo...o..o.o.o.
    ...o...o...ooo..
""")
REEDS = typed("""
    ....o...........
    ...o+o..........
    ...o+o.....o....
    ...o+o....o+o...
    ....o.....o+o...
    o...o.....o+o...
    .o..o..o...o...o
    .o..o.o....o..o.
    ..o.o.o..o.o..o.
    ..o.oo....oo.o..
    ..oooo....oooo..
""")


def on_floor(picture):
    return stamp(blank(16, 16), picture, 0, 16 - len(picture))


def earth(top, left, right):
    """A tile of ground, given the sides on which it meets the air."""
    tile = stamp(SOIL.copy(), TURF) if top else SOIL.copy()
    for is_open, view in ((left, tile), (right, tile[:, ::-1])):
        if is_open:
            view[:, 0] = DARK
            view[6 * top :: 2, 1] = DARK
            if top:
                view[0, :2], view[1, 0], view[1, 1] = 0, 0, DARK
    return tile


def water(shift):
    tile = blank(16, 16)
    for x in range(16):
        top = 3 + round(1.2 * np.sin((x + shift) * np.pi / 8))
        tile[top:, x] = DARK
        tile[top : top + 2, x] = LIGHT
        tile[top + 2, x] = MID
    tile[10, 2:7] = tile[13, 10:14] = MID
    return tile


def post(flag_y):
    tile = stamp(blank(16, 16), typed(".oo. o##o" + " o#+o" * 13 + " oooo"), 2)
    return stamp(tile, FLAG if flag_y < 5 else np.where(FLAG > DARK, LIGHT, FLAG), 5, flag_y)


def door():
    size = (32, 32)
    picture = blank(*size)
    picture[12:, 5:27] = LIGHT
    picture[oval(size, 16, 27, 6, 8) | (oval(size, 16, 31, 6, 20) & (np.indices(size)[0] > 26))] = DARK
    cap = oval(size, 16, 15, 15, 14) & (np.indices(size)[0] < 16)
    picture[16, 5:27] = DARK
    picture[cap] = MID
    for x, y, radius in ((9, 8, 2.6), (20, 5, 2.2), (25, 12, 2.4), (15, 12, 2), (4, 14, 1.6)):
        picture[oval(size, x, y, radius) & cap] = LIGHT
    return outlined(picture)


def tree():
    picture = blank(48, 80)
    picture[32:, 20:28] = DARK
    picture[32:, 21:23] = MID
    picture[76:, 18:30] = picture[78:, 16:32] = DARK
    balls = [(24, 12, 11), (12, 21, 11), (36, 21, 11), (24, 25, 11), (11, 34, 10), (37, 34, 10), (24, 38, 10)]
    return stamp(picture, puffs((48, 48), balls))


def toadstool():
    size = (48, 80)
    picture, rows = blank(*size), np.indices(size[::-1])[0]
    picture[20:, 19:29] = picture[76:, 17:31] = DARK
    picture[32:, 20:22] = MID
    picture[oval(size, 24, 24, 22, 5)] = DARK
    cap = oval(size, 24, 24, 24, 20) & (rows < 24)
    picture[cap] = MID
    picture[cap & ~oval(size, 21, 20, 24, 20) & checker(size)] = DARK
    for x, y, radius in ((13, 13, 3.5), (26, 9, 2.6), (36, 16, 3), (23, 18, 2.4), (6, 20, 2)):
        picture[oval(size, x, y, radius) & cap] = LIGHT
    return picture


def pine():
    picture = blank(48, 80)
    picture[56:, 21:27] = DARK
    rows, columns = np.indices((80, 48)) + 0.5
    for top, half in ((40, 23), (24, 18), (8, 13)):
        depth = rows - top
        bough = (
            (abs(columns - 24) < half * depth / 24 + 1) & (depth > 0) & (depth < 24 + columns % 8 // 4 * 2)
        )
        picture[bough] = DARK
        picture[bough & (columns < 24 + rows % 4) & (depth < 21 + columns % 4)] = MID
        picture[bough & (24 - columns > half * depth / 24 - 2) & (depth < 22)] = LIGHT
    return picture


def hill():
    size = (64, 32)
    picture = oval(size, 32, 42, 33, 40) * np.uint8(MID)
    picture[(picture > 0) & ~oval(size, 35, 45, 33, 40)] = LIGHT
    for x, y in ((18, 18), (34, 10), (42, 26), (26, 26)):
        stamp(picture, stroke(size, [(x, y), (x + 1, y + 2), (x + 2, y), (x + 3, y + 2), (x + 4, y)], LIGHT))
    return picture


def pictures(land):
    """Each named picture of a land, in the indices of its tileset. Large ones are cut into tiles later."""
    sides = np.ndindex(2, 2, 2)
    ground = {f"earth{top}{left}{right}": earth(top, left, right) for top, left, right in sides}
    ground["branch"] = stamp(blank(16, 16), BRANCH)
    plants = {f"water{step}": water(4 * step) for step in range(4)}
    plants |= {
        "tall": {"tree": tree, "toadstool": toadstool, "pine": pine}[land.tall](),
        "hill": hill(),
        "bush": puffs((32, 16), [(16, 9, 8), (7, 14, 7), (25, 14, 7)]),
        "flowers": on_floor(FLOWERS),
        "reeds": on_floor(REEDS),
    }
    items = {f"berry{step}": stamp(blank(16, 16), BERRY, 2, 2 + step) for step in range(2)}
    items |= {"thorns": on_floor(THORNS), "spring": on_floor(SPRING), "door": door()}
    items |= {"post": post(8), "flag": post(1)}
    groups = enumerate((ground, plants, items))
    return {name: in_palette(picture, number) for number, group in groups for name, picture in group.items()}
