"""Draw the art of cartridges/movers: a 16x16 frame for each mover, in three colours of its own."""

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

# Each picture is typed with o for its dark colour, x for its middle one and w for its light one.
SNAIL = """
    ....ooooo.......
    ..ooxxxxxoo..w.w
    .oxxxoooxxxo.w.w
    .oxxoxxxoxxo.www
    .oxxoxoxoxxowwow
    .oxxoxooxxxowwww
    .oxxxoxxxxowwww.
    ..oxxxoooowwww..
    .wwoooowwwwwww..
    wwwwwwwwwwwww...
"""
BALL = """
    ...oooo...
    .ooxxwwoo.
    .oxxxwwwo.
    oxxxxwwwwo
    oxxxxwwwwo
    owwwwxxxxo
    owwwwxxxxo
    .owwwxxxo.
    .oowwxxoo.
    ...oooo...
"""
ROCKET = """
    .xxx............
    ..xxx...........
    ...wwwwwwwwx....
    .xowwwwwoowxxx..
    xxowwwwwoowxxxx.
    .xowwwwwwwwxxx..
    ...wwwwwwwwx....
    ..xxx...........
    .xxx............
"""
FISH = """
    .......ooo......
    ......oxxxoo....
    oo..ooxwwxxxoo..
    oxooxxxwwxxwxxo.
    oxxwxxxwwxxoxxxo
    oxxwxxxwwxxxxxxo
    oxooxxxwwxxxxoo.
    oo..ooxwwxxxoo..
    ......oxoooo....
    .......oo.......
"""
STAR = """
    ......ww......
    ......ww......
    .....wwxx.....
    .....wwxx.....
    wwwwwwxxxxxxxx
    .wwwxxxxxxxxo.
    ..wxxxxxxxxo..
    ...xxxxxxxo...
    ...xxxxxxxo...
    ..wxxxxxxxxo..
    ..xxxo..oxxo..
    .xxoo....ooxo.
    .oo........oo.
"""
HEART = """
    ..xxx..xxx..
    .xwwxxxxxxo.
    xwwxxxxxxxxo
    xwxxxxxxxxxo
    xxxxxxxxxxxo
    .xxxxxxxxxo.
    ..xxxxxxxo..
    ...xxxxxo...
    ....xxxo....
    .....xo.....
"""
BIRD = """
    ................
    ................
    ................
    ..........xxx...
    .........xxxox..
    xx....xxxxxxxxww
    .xxxxxxxxxxwww..
    ..xxxxxxxwwww...
    .....xxwwwww....
    ................
    ................
    ................
"""
WINGS = [
    ("oo.... ooo... oooo.. .oooo. .ooooo ..oooo", 0),
    ("oooo.. oooooo .ooooo", 4),
    ("..oooo .ooooo .oooo. oooo.. oo....", 6),
]
CAST = [
    ([SNAIL], ("#784018", "#e09840", "#c8f098")),
    ([BALL], ("#882060", "#e858b0", "#f8f0f8")),
    ([ROCKET], ("#3078d0", "#f05040", "#f0f0f8")),
    ([FISH], ("#903010", "#f88820", "#f8f8e8")),
    ([STAR], ("#a86010", "#f8d030", "#f8f8b8")),
    ([HEART], ("#a01838", "#f84060", "#f8d0d8")),
]
BIRD_COLORS = ("#2060c0", "#58c0f8", "#f8f0c8")


def centred(picture):
    height, width = picture.shape
    return stamp(blank(16, 16), picture, (16 - width) // 2, (16 - height) // 2)


def main() -> None:
    birds = [stamp(draw(BIRD, ".oxw"), draw(wing, ".oxw"), 3, y) for wing, y in WINGS]
    cast = [([draw(text, ".oxw") for text in texts], colors) for texts, colors in CAST] + [
        (birds, BIRD_COLORS)
    ]
    frames, palette = [], ["#000000"]
    for pictures, colors in cast:
        frames += [np.where(centred(one), centred(one) + len(palette) - 1, 0) for one in pictures]
        palette += colors
    save(CARTRIDGES / "movers" / "movers.png", sheet(frames), palette)


if __name__ == "__main__":
    main()
