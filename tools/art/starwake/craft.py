"""The players' ships and the raiders. Everything is drawn facing right."""

import numpy as np

from tools.art import pixels
from tools.art.shading import outline
from tools.art.starwake.metal import DARK, GOLD, INK, LAMP, PAINT, STEEL, Hull, palette, save, turned

# Steel is 1-6, paint a-f, gold g-l and the canopy m-r.
LEGEND = ".#W123456abcdefghijklmnopqr"
BODY = """
    ................................
    ................................
    ................................
    ................................
    ................................
    ......ee........................
    ......cde.......................
    ......bcde......................
    .......bcde....opqqp............
    .....2344556665nopWrqp..........
    .....j455666666mnoooppo6665.....
    .....k34dddeee555566666655566e..
    .....j23bbcccd444444455544332...
    .....1223333333333333322........
    ........1222222221..............
    ................................
"""
WING = ["..deeeeeeed55", "..cddddddc4..", ".cddddccb....", ".cdddcb......", "bccccb.......", "j45566654k..."]


def ship(bank, flicker):
    """`bank` is -1 climbing, 0 level or 1 diving: more or less of each wing shows."""
    picture, wing = pixels.blank(32, 24), pixels.draw(WING, LEGEND)
    near, far = {-1: ([0, 2, 5], [0, 5]), 0: ([0, 1, 2, 4, 5], [0, 2, 4, 5]), 1: (range(6),) * 2}[bank]
    pixels.stamp(picture, wing[list(far)][::-1], 9, 9 - len(far))
    pixels.stamp(picture, outline(pixels.draw(BODY, LEGEND), INK))
    pixels.stamp(picture, outline(np.pad(wing[list(near)], 1), INK), 6, 12)
    outline(picture, INK)
    flames = ["..opq pqrWW ..opq", "...pq .oqrW ...pq"]
    return pixels.stamp(picture, pixels.draw(flames[flicker], LEGEND), 0, 10)


def dart(frame):
    hull = Hull(16, 16)
    hull.plate(f"1,{1 + frame} 7,{2 + frame} 13,6 3,7.5", PAINT[2:], 1, mirror=True)
    hull.plate("3,6 9,5.5 15,7.5 15,8 3,8", STEEL[3:], 2, mirror=True)
    hull.lamp(8, 8, 2.2, 1.6)
    hull.pixels[7:9, frame:2] = GOLD[4]
    return hull.pixels


def whirl(frame):
    hull = Hull(24, 24)
    for blade in range(3):
        degrees = 120 * blade + 20 * frame
        hull.plate(
            turned([(0, -4), (6, -6), (10.5, -2), (10.5, 4), (7, 0), (0, 3)], degrees, (12, 12)), PAINT[1:]
        )
    hull.dome(12, 12, 5, STEEL)
    hull.lamp(12, 12, 2.6)
    return hull.pixels


def gunship(frame):
    hull = Hull(32, 32)
    hull.plate("14,5 29,5 29,8 14,8", STEEL, 1, mirror=True)
    hull.plate("3,11 9,11 9,15 3,15", DARK, 1, mirror=True)
    hull.plate("2,1 11,2 21,5 22,9 15,14 8,14 7,7", PAINT, 3, mirror=True)
    hull.plate("7,4 12,4.5 18,7 10,7", GOLD, 1, mirror=True, edge=False)
    hull.plate("6,12 12,10 21,11 29,15 29,16 6,16", STEEL, 4, mirror=True)
    hull.lamp(19, 16, 4, 2.6, 1 - 0.25 * frame)
    for row in (12, 18):
        hull.pixels[row : row + 2, frame:3] = GOLD[4 - frame]
    return hull.pixels


def carrier(frame):
    hull = Hull(56, 48)
    for top, left in ((9, 5), (17, 3)):
        hull.plate(f"{left},{top} 16,{top} 16,{top + 5} {left},{top + 5}", STEEL[:5], 2, mirror=True)
        for row in (top + 1, 44 - top):
            hull.pixels[row : row + 3, left - 3 + frame : left] = GOLD[4 - frame]
    hull.plate("26,14 50,16 50,19 26,20", STEEL, 1, mirror=True)
    hull.plate("10,14 36,12 44,22 44,24 10,24", STEEL[:5], 3, mirror=True)
    hull.plate("7,1 22,2 40,6 54,13 38,13 30,17 16,16 14,8", PAINT, 4, mirror=True)
    hull.plate("36,7 40,6 54,13 40,12", GOLD, 1, mirror=True)
    for x in (19, 24, 29):
        hull.plate(f"{x},7 {x + 2},7 {x + 4},12 {x + 2},12", DARK, 1, mirror=True, edge=False)
    hull.plate(hull.disc(29, 24, 10, 9), GOLD, 2)
    hull.lamp(29, 24, 6, 5.5, 1 - 0.2 * frame)
    hull.pixels[23:25, 12:18:2] = LAMP[3]
    return hull.pixels


def pod(frame):
    hull = Hull(16, 16)
    hull.lamp(8, 8, 6.5, heat=0.62)
    for corner in range(4):
        hull.plate(turned([(5, -2), (7.4, 0), (5, 2)], 90 * corner + 22.5 * frame, (8, 8)), GOLD[2:], 1)
    return pixels.stamp(hull.pixels, pixels.draw("WWWW. WW.WW WW.WW WWWW. WW... WW...", LEGEND), 6, 5)


def main():
    ships = [ship(bank, flicker) for bank in (-1, 0, 1) for flicker in (0, 1)]
    save("ship1", ships, palette("blue", "cyan"))
    save("ship2", ships, palette("orange", "green"))
    save("dart", [dart(frame) for frame in range(2)], palette("gold", "pink"))
    save("whirl", [whirl(frame) for frame in range(6)], palette("green", "pink"))
    save("gunship", [gunship(frame) for frame in range(2)], palette("red", "cyan"))
    save("carrier", [carrier(frame) for frame in range(2)], palette("violet", "pink"))
    save("pod", [pod(frame) for frame in range(4)], palette("green", "green"))
