"""The strip of sky over each land: 256x48, repeating, and fading into the backdrop below."""

import numpy as np

from tools.art.bramble.paint import DARK, LIGHT, MID, oval, puffs, typed
from tools.art.pixels import blank, stamp

SIZE = (256, 48)
STAR = typed("..+.. ..#.. +###+ ..#.. ..+..")


def stripes(rows):
    """A sky from one character for each line."""
    return typed(list(rows.ljust(48, "."))).repeat(256, axis=1)


def cloud():
    shape = puffs((48, 24), [(22, 11, 9), (11, 17, 7), (33, 16, 8), (42, 20, 5), (4, 21, 4)])
    return np.array([0, MID, LIGHT, LIGHT], np.uint8)[shape]


def meadow():
    sky = stripes("oooooooooooooooooooo.oooo.ooo..oo..oo...o....o")
    for x, y in ((16, 8), (104, 16), (184, 8)):
        stamp(sky, cloud(), x, y)
    return sky


def pond():
    sky = stripes("oooooooooo+ooo++oo++o++++++++++.++++..++...+...+")
    sun = oval(SIZE, 176, 24, 16) & ~np.isin(np.indices(sky.shape)[0], (27, 31, 34, 35, 37, 38))
    sky[sun] = LIGHT
    for x, y in ((40, 18), (56, 26), (96, 18)):
        stamp(sky, typed("##...## ..#.#.. ...#..."), x, y)
    return sky


def hollow():
    sky = blank(*SIZE)
    for color, period, spikes in (
        (DARK, 64, ((8, 46, 9), (30, 32, 8), (50, 40, 10))),
        (MID, 128, ((20, 30, 11), (44, 18, 9), (76, 36, 12), (108, 22, 12))),
    ):
        rows, columns = np.indices(sky.shape)
        for middle, length, half in spikes:
            sky[rows < np.maximum(length * (1 - abs(columns % period - middle) / half), 9 - 2 * color)] = (
                color
            )
    for x in (0, 128):
        for across, down in ((20, 12), (76, 20), (74, 6), (108, 9), (45, 4)):
            sky[down, x + across] = LIGHT
    return sky


def ridge():
    sky = stripes("oooooooooooooooooooooooo.oooo.ooo..oo..oo...o..o")
    for x, y in ((8, 8), (72, 16), (120, 0), (224, 8)):
        stamp(sky, STAR, x + 1, y + 2)
    for x, y in ((32, 16), (48, 0), (96, 8), (144, 16), (200, 0), (248, 16)):
        sky[y + 4, x + 3] = LIGHT
    sky[oval(SIZE, 176, 20, 13) & ~oval(SIZE, 183, 16, 11)] = LIGHT
    return sky


SKIES = {"meadow": meadow, "pond": pond, "hollow": hollow, "ridge": ridge}
