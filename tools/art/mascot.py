"""Draw the art of cartridges/mascot: a fox, his hat, a tank, and the country that they cross."""

import math

import numpy as np

from bios.motion import SheetAnimation
from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "mascot"

# Each figure is typed with o for its dark colour, x for its middle one and w for its light one.
HEAD = """
    .oo.....oo....
    oxxo...oxxo...
    oxwxoooxwxo...
    oxxxxxxxxxxo..
    oxxxxxwoxxxo..
    oxxxxxwoxxxooo
    owxxxxxxxwwwoo
    .owwwwwwwwwwo.
    ..oooooooooo..
"""
BODY = ".oxxwwo. oxxxwwwo oxxxwwwo oxxxwwwo .oxxxxo. ..oooo.."
TAIL = ".ooo.... owwwoo.. owwxxxo. owxxxxxo .oxxxxxo ..ooxxxo ....ooo."
# For each frame: how far the head sinks, how far it leans, each foot, and the hand.
POSES = {
    "stand": [(2, 0, (9, 22), (14, 22), (12, 15)), (3, 0, (9, 22), (14, 22), (12, 16))],
    "run": [
        (1, 2, (5, 20), (18, 21), (9, 15)),
        (3, 2, (7, 19), (14, 22), (11, 16)),
        (2, 2, (13, 19), (9, 22), (15, 15)),
        (0, 2, (18, 19), (5, 20), (18, 12)),
        (3, 2, (14, 22), (7, 19), (15, 16)),
        (2, 2, (9, 22), (13, 19), (11, 15)),
    ],
    "attack": [
        (3, -1, (8, 22), (15, 22), (7, 14)),
        (3, 2, (6, 22), (16, 22), (21, 15)),
        (3, 2, (6, 22), (16, 22), (20, 15)),
        (2, 1, (8, 22), (15, 22), (15, 15)),
    ],
}
HAT = (
    "...oooooo... ...oxxxxo... ...oxxxxo... ...oxxxxo... ...owwwwo... oooooooooooo oxxxxxxxxxxo .oooooooooo."
)
HULL = """
    ...oooooooooooooooo.....
    ..owwwwwwwwwwwwwwwwoo...
    .oxxxxxxxxxxxxxxxxxxwoo.
    oxxoxxoxxxxxxxxxxxxxxxwo
    oooooooooooooooooooooooo
"""
TRACKS = [
    ".oxoxoxoxoxoxoxoxoxoxoo. ooowwoowwoowwoowwoowwoxo oxowxoowxoowxoowxoowxooo .ooxoxoxoxoxoxoxoxoxoxo.",
    ".ooxoxoxoxoxoxoxoxoxoxo. oxowwoowwoowwoowwoowwooo oooxwooxwooxwooxwooxwoxo .oxoxoxoxoxoxoxoxoxoxoo.",
]
TURRET = """
    ....oooo..............
    ..oowwwwooo...........
    .owwxxxxxxxooooooooooo
    oxxxxxxxxxxowwwwwwwowo
    oxxxxxxxxxxooooooooooo
    oooooooooooo..........
"""
SHELL = ".oooo. owwxxo oxxxxo .oooo."
FOX, PURPLE = ("#381818", "#f07828", "#f8f0e0"), ("#201038", "#7848c8", "#f8d848")
OLIVE = ("#182818", "#588040", "#a8c870")

LAND = {
    ".": "#000000",
    "s": "#88c8f8", "c": "#f8f8f8", "e": "#c8e8f8", "m": "#6898d0",  # sky, clouds and peaks
    "h": "#58b078", "i": "#409060",  # hills
    "k": "#504050", "l": "#c8b8a8", "b": "#908080",  # the viaduct
    "g": "#88d850", "d": "#a06838", "u": "#704028",  # turf and soil
    "n": "#181828",
}  # fmt: skip
STONES = "llllllll llllllll kkkkkkkk lllklllb bbbkbbbb kkkkkkkk lllllllk bbbbbbbk"
COURSE = "kkkkkkkk lllklllb bbbkbbbb bbbkbbbb kkkkkkkk lllllllk bbbbbbbk bbbbbbbk"
TURF = "gggggggg gggggggg giggggig iiigiiii uuiiuuiu dduuddud dddddddd dddddddd"
SOIL = "dddddddd duuddddd dddddddd dddddudd dddddddd ddudddud uuuuuuuu uuuuuuuu"


def figure(*parts):
    return draw(" ".join(parts), ".oxw")


def limb(frame, joint, end, tip):
    """An outlined stroke with a paw on the end."""
    steps = [np.rint(np.add(joint, np.subtract(end, joint) * t / 8)).astype(int) for t in range(9)]
    for brush, inset in ((figure(".oo. oooo oooo .oo."), 2), (figure("xx xx"), 1)):
        for x, y in steps:
            stamp(frame, brush, x - inset, y - inset)
    stamp(frame, figure(tip), end[0] - 1, end[1] - 1)


def fox(sink, lean, far_foot, near_foot, hand):
    frame = blank(24, 24)
    stamp(frame, figure(TAIL), 1, 12 - sink // 2)
    limb(frame, (11, 15 + sink), far_foot, "oo oo")
    limb(frame, (12, 15 + sink), near_foot, "ww ww")
    stamp(frame, figure(BODY), 8, 10 + sink)
    stamp(frame, figure(HEAD), 6 + lean, 1 + sink)
    limb(frame, (11, 12 + sink), hand, "ww ww")
    return frame


def land():
    ink = {name: index for index, name in enumerate(LAND)}
    picture = blank(256, 144, ink["s"])
    y, x = np.mgrid[:144, :256]
    for left, top in ((20, 22), (110, 18), (190, 25)):
        for dx, dy, radius in ((0, 2, 5), (8, -1, 7), (17, 1, 6), (24, 3, 4)):
            puff = (np.hypot(x - left - dx, y - top - dy) < radius) & (y < top + 5)
            picture[puff] = np.where(y[puff] > top + 2, ink["e"], ink["c"])
    ridge = 32 + np.abs(x % 64 - 32) // 2 + np.abs((x + 8) % 128 - 64) // 8
    picture[y >= ridge] = ink["m"]
    picture[(y >= ridge) & (y < 39 + x // 2 % 2)] = ink["e"]
    picture[64:] = ink["h"]
    picture[y >= 96 + 3 * np.sin(x * math.tau / 32)] = ink["i"]
    wall = np.vstack([np.tile(draw(STONES, LAND), (1, 32)), np.tile(draw(COURSE, LAND), (2, 32))])
    arch = np.hypot(x[:24] % 32 - 15.5, y[:24] - 22)
    wall[arch < 13] = ink["k"]
    picture[64:88] = np.where(arch < 12, ink["h"], wall)
    picture[88:96] = ink["h"]
    picture[88:90][:, (x[0] + 5) % 32 < 10] = ink["i"]
    picture[112:120], picture[120:128] = (np.tile(draw(tile, LAND), (1, 32)) for tile in (TURF, SOIL))
    picture[128:] = ink["n"]
    return picture


def main() -> None:
    rows = [[fox(*pose) for pose in poses] + [blank(24, 24)] * (6 - len(poses)) for poses in POSES.values()]
    save(FOLDER / "fox.png", sheet([frame for row in rows for frame in row], 6), ["#000000", *FOX])
    save(FOLDER / "hat.png", stamp(blank(16, 8), figure(HAT), 2), ["#000000", *PURPLE])
    parts = [stamp(blank(24, 16), figure(HULL, track), 0, 7) for track in TRACKS]
    parts += [stamp(blank(24, 16), figure(TURRET), 2, 5), stamp(blank(24, 16), figure(SHELL), 9, 6)]
    save(FOLDER / "tank.png", sheet(parts, 2), ["#000000", *OLIVE])
    save(FOLDER / "land.png", land(), LAND, transparent=False)
    # The other animation files are typed as text; this one shows the binary form.
    punch = SheetAnimation(10, [(24 * cell, 48, 24, 24) for cell in range(4)], must_finish=True)
    (FOLDER / "attack.bin").write_bytes(punch.to_bytes())


if __name__ == "__main__":
    main()
