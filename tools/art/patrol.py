"""Draw the art of cartridges/patrol: the castle yard and those who live in it."""

import random

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

# Each figure is typed with o for its dark colour, x for its middle one and w for its light one.
GUARD = """
    ......ooo.....w.
    ....ooxxxoo..www
    ...oxxwxxxxo..o.
    ...oxwxxxxxo..o.
    ..ooooooooooo.o.
    ...oxwwowwoo..o.
    ...oxwwowwoo..o.
    ....owwwwwo...o.
    ...ooooooooo..o.
    ..oxxxxwxxxxooo.
    ..oxoxwwwxoxwwo.
    ..owoxxwxxooooo.
    ...oooooooo...o.
"""
LEGS = [
    "....oxxoxxo...o. ....oxxoxxo...o. ....oooooooo....",
    "...oxxo.oxxo..o. ..oxxo...oxxo... ..oooo...oooo...",
    "....oxxxxo....o. .....oxxo.....o. .....ooooo......",
]
CAT = """
    ................
    ................
    ................
    ................
    ........o....o..
    .o.....oxo..oxo.
    oxo....oxxooxxo.
    oxo....oxxxxxxo.
    oxo....oxoxxoxo.
    oxxoooooxxwwxxo.
    .oxxoxoxoxwwxo..
    ..oxxxxxxoooo...
    ..oxxxxxxwwwo...
"""
PAWS = [
    "..oxxoooxxwo.... ..owwo.owwwo.... ..oooo.ooooo....",
    ".oxxooooooxwo... .owwo....owwwo.. .oooo....ooooo..",
]
DUCK = """
    ................
    ................
    ................
    ................
    ................
    .......oooo.....
    ......owwwwo....
    ......owwowooo..
    ..oo..owwwwxxxo.
    ..owooowwwwooo..
    ..owwwwwwwwo....
    ..owwxxxwwwwo...
    ...owwxxwwwwo...
    ....oooooooo....
"""
FEET = ["......x..x...... ......xx.xx.....", ".......xx....... .......xxx......"]
BUBBLE = """
    .ooooooo.
    owwwwwwwo
    owwwwwwwo
    owwwwwwwo
    owwwwwwwo
    owwwwwwwo
    owwwwwwwo
    owwwwwwwo
    .ooowooo.
    ....o....
"""
MARKS = [".x. .x. .x. .x. ... .x.", "xx. ..x .xx .x. ... .x."]
BLUE, RED = ("#181830", "#4878e0", "#f8e0c0"), ("#181830", "#d84040", "#f8e0c0")
GINGER, YELLOW = ("#402010", "#f09030", "#f8f8f0"), ("#402818", "#f08020", "#f8f080")

YARD = {
    ".": "#000000",
    "g": "#58a048", "h": "#408838", "s": "#d8c088", "t": "#b09868",  # grass and gravel
    "k": "#282840", "m": "#585878", "l": "#8890a8", "d": "#885828",  # wall and gate
    "f": "#f8f8f0", "y": "#f8d048",  # daisies
    "n": "#181828", "p": "#305888", "q": "#4878a8",  # panel and moat
}  # fmt: skip
BRICKS = "lllllllk lmmmmmmk mmmmmmmk kkkkkkkk lllkllll mmmklmmm mmmkmmmm kkkkkkkk"
BATTLEMENT = "kkkkkkkk lllllkkk lmmmmkkk lmmmmkkk lmmmmlll mmmmmmmm mmmmmmmm kkkkkkkk"
GATE = """
    lllllkkkkkklllll lmmkkddkkddkkmmk mmkddddkkddddkmk kkdkddkkkkddkdkk
    lkdkddkddkddkdkl mkdkddkddkddkdkm mkmmmmmmmmmmmmkm kkdkddkddkddkdkk
    lkdkddkddkddkdkl mkdkddllllddkdkm mkdkddkddkddkdkm kkdkddkddkddkdkk
    lkmmmmmmmmmmmmkl mkdkddkddkddkdkm mkdkddkddkddkdkm kkkkkkkkkkkkkkkk
"""
TUFT = "gggggggg gggggggg ghgghggg gghhgggg gggggggg ggggghgh gggggghg gggggggg"
DAISY = "gggggggg gggfgggg ggfyfggg gggfgggg ggghgggg gghhghgg gggggggg gggggggg"
GRAVEL = "ssssssss stssssss ssssstss ssssssss sssstsss ssssssss tsssssst ssssssss"


def yard():
    ink = {name: index for index, name in enumerate(YARD)}
    picture, rng = blank(160, 144, ink["g"]), random.Random(4)

    def fill(tile, left, top, right, bottom):
        picture[top:bottom, left:right] = np.tile(
            draw(tile, YARD), ((bottom - top) // 8, (right - left) // 8)
        )

    for y in range(24, 96, 8):
        for x in range(0, 160, 8):
            if rng.random() < 0.3:
                stamp(picture, draw(rng.choice([TUFT, TUFT, TUFT, DAISY]), YARD), x, y)
    for box in (
        (32, 40, 104, 48),
        (32, 64, 104, 72),
        (32, 40, 40, 72),
        (96, 40, 104, 72),
        (120, 24, 136, 40),
    ):
        fill(GRAVEL, *box)
    fill(BATTLEMENT, 0, 0, 160, 8)
    fill(BRICKS, 0, 8, 160, 24)
    stamp(picture, draw(GATE, YARD), 120, 8)
    picture[24:26][picture[24:26] == ink["g"]] = ink["h"]
    fill(BATTLEMENT, 0, 88, 160, 96)
    picture[96:] = ink["n"]
    for left in range(2, 160, 40):
        picture[115:121, left : left + 36] = ink["p"]
        picture[115, left : left + 36] = ink["q"]
    return picture


def main() -> None:
    def figure(*parts):
        return draw(" ".join(parts), ".oxw")

    guards = [figure(GUARD, legs) for legs in LEGS]
    bubbles = [stamp(stamp(blank(16, 16), figure(BUBBLE), 3, 6), figure(mark), 6, 7) for mark in MARKS]
    cast = [
        (guards, BLUE),
        (guards + bubbles, RED),
        ([figure(CAT, paws) for paws in PAWS], GINGER),
        ([figure(DUCK, feet) for feet in FEET], YELLOW),
    ]
    frames, palette = [], ["#000000"]
    for pictures, colors in cast:
        frames += [np.where(picture, picture + len(palette) - 1, 0) for picture in pictures]
        palette += colors
    save(CARTRIDGES / "patrol" / "cast.png", sheet(frames, 3), palette)
    save(CARTRIDGES / "patrol" / "yard.png", yard(), YARD, transparent=False)


if __name__ == "__main__":
    main()
