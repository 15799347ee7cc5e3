"""Sprites, and the mouse's animation files."""

import numpy as np

from tools.art.bramble.paint import DARK, LIGHT, MID, outlined, oval, stroke, typed, write
from tools.art.pixels import blank, sheet, stamp

FUR, RED, GOLD, WOOD = (0x0F, 0x27, 0x30), (0x0F, 0x16, 0x30), (0x0F, 0x27, 0x30), (0x0F, 0x17, 0x37)
CELL = (24, 24)

HEAD = typed("""
    ..oooo...ooo.......
    .o++++o.o+++o......
    o++##++oo+#++o.....
    o+####+oo+#++o.....
    o+####++ooooo......
    o++##+++++++ooo....
    .o+++++++++++++o...
    ..oo++++++#o+++o...
    ...o++++++oo++++ooo
    ...o++++++oo++###oo
    ...o++###+++######o
    ....o######o####oo.
    .....oo#####oooo...
    .......ooooo.......
""")
SHUT = typed("+++ +++ ooo")
WIDE = typed("### #o# ###")
FOOT = typed(".ooo. o###o ooooo")
PAW = typed(".oo. o##o o##o .oo.")


def mouse(near, far, paw, *, bob=0, lean=0, tail=0, eye=None):
    """A pose, from the places of two feet and a paw."""
    frame = blank(*CELL)
    curl = [(8, 19 + bob), (5, 19 + bob), (3, 18 + tail), (2, 16 + tail), (2, 14 + tail), (1, 13 + tail)]
    stamp(frame, outlined(stroke(CELL, curl, MID)))
    stamp(frame, FOOT, *far)
    body = oval(CELL, 12, 17.5 + bob, 4.4, 4.2) * np.uint8(MID)
    body[oval(CELL, 14.5, 18 + bob, 2.6, 3.2) & (body > 0)] = LIGHT
    stamp(frame, outlined(body))
    stamp(frame, FOOT, *near)
    head = HEAD.copy()
    if eye is not None:
        stamp(head, eye, 9, 7)
    stamp(frame, head, 3 + lean, 2 + bob)
    return stamp(frame, PAW, paw[0], paw[1] + bob)


POSES = [
    mouse((7, 21), (12, 21), (9, 16)),
    mouse((7, 21), (12, 21), (9, 16), tail=1),
    mouse((7, 21), (12, 21), (9, 16), tail=1, eye=SHUT),
    mouse((15, 20), (4, 19), (6, 15), bob=-1, lean=1, tail=-1),
    mouse((12, 21), (6, 19), (8, 16), lean=1),
    mouse((8, 21), (11, 20), (11, 16), lean=1, tail=1),
    mouse((4, 19), (15, 20), (15, 15), bob=-1, lean=1, tail=-1),
    mouse((6, 19), (12, 21), (12, 16), lean=1),
    mouse((11, 20), (8, 21), (9, 16), lean=1, tail=1),
    mouse((6, 21), (14, 18), (16, 14), bob=-2, tail=2),
    mouse((9, 21), (14, 20), (5, 14), bob=-1, tail=-3),
    mouse((4, 19), (16, 18), (17, 14), bob=-1, lean=-1, tail=-3, eye=WIDE),
    mouse((6, 21), (14, 21), (17, 14), bob=-2, tail=-2, eye=SHUT),
]

SHELL = typed("""
    ....oooooo......
    ..oo++++++oo....
    .o+##++oo+++o...
    .o#++++oo+++ooo.
    o++oo++++++ooooo
    o++oo+++oo+oo##o
    o+++++++oo+oo#oo
    o++++oo++++oo##o
    .o+++oo++++ooooo
    ..ooooooooooooo.
""")
LEGS = [typed("..o...o...o..... .oo..oo...oo...."), typed("...o...o...o.... ...oo..oo.oo....")]
BEE = typed("""
    .....oooooo.....
    ...oo+oo+++oo...
    ..oo++oo++###o..
    .ooo++oo++#o#o..
    oooo++oo++#o#+o.
    .ooo++oo++++++o.
    ..oo++oo+++ooo..
    ...oo+oo++++o...
    .....ooooooo....
""")
WINGS = [
    typed(".oo..oo.. o##oo##o. o###o##o. .o###o#o. ..o##oo.."),
    typed("......... ......... .ooooo... o#####oo. .oo####o."),
]
FISH = typed("""
    ......oooo......
    .....o#oo#o.....
    ....o++++++o....
    ...o##++++##o...
    ...o#o++++o#o...
    ...o++++++++o...
    .ooo+#+##+#+ooo.
    o##o++++++++o##o
    .o#o+#+##+#+o#o.
    ..ooo++++++ooo..
    .....o++++o.....
    ......o++o......
""")
FINS = [typed("..o##o.. .o####o. o##oo##o ooo..ooo"), typed("..o##o.. ..o##o.. .o#oo#o. .oo..oo.")]
ACORN = typed("""
    .......oo.......
    ....ooooooo.....
    ..oo+o+o+o+oo...
    .o+o+o+o+o+o+o..
    .oo+o+o+o+o+oo..
    .ooooooooooooo..
    ..o+##++++++o...
    ..o+##++++++o...
    ..o+#+++++++o...
    ..o+++++++++o...
    ...o+++++++o....
    ....o+++++o.....
    .....oo+oo......
    .......o........
""")
# With the mouse beside it, this just fits in the 64 pixels of a line.
DECK = typed("""
    ..oooooooooooooooooooooooooooooooooooo..
    .o###oo#o######################o#oo###o.
    o#++#o+#o+++###++++++++##++++++o#+o#++#o
    o#+o#o+#o++++++++ooo++++++oo+++o#+o#o+#o
    o#++#o+#o++oo++++++++++++++++++o#+o#++#o
    o####o+#o+++++++++++oo+++++++++o#+o####o
    .o##ooo#oo+o+o+o+o+o+o+o+o+o+ooo#ooo##o.
    ..oooooooooooooooooooooooooooooooooooo..
""")
LINK = typed("........ ..oooo.. .o##++o. .o#+++o. .o++++o. .o++++o. ..oooo.. ........")


def burr(turn):
    frame = blank(16, 16)
    for spike in range(8):
        angle = (spike + turn / 3) * np.pi / 4
        tip = (round(7.5 + 6.4 * np.cos(angle)), round(7.5 + 6.4 * np.sin(angle)))
        stamp(frame, stroke((16, 16), [(7.5, 7.5), tip], LIGHT))
    frame[oval((16, 16), 8, 8, 5)] = DARK
    frame[oval((16, 16), 8, 8, 4.2)] = MID
    return stamp(outlined(frame), typed("oo++oo #oooo# ##++## ++++++ ++oo++"), 5, 5)


def sparkle(reach):
    frame = blank(16, 16)
    for spike in range(6):
        angle = spike * np.pi / 3
        frame[oval((16, 16), 8 + reach * np.cos(angle), 8 + reach * np.sin(angle), 3.2 - reach / 3)] = LIGHT
    return outlined(frame, MID)


def make():
    write("mouse.png", sheet(POSES, 7), FUR)

    beetles = [stamp(stamp(blank(16, 16), SHELL, 0, 4), legs, 0, 14) for legs in LEGS]
    fish = [stamp(stamp(blank(16, 16), FISH), fin, 4, 12) for fin in FINS]
    write("red.png", sheet([*beetles, *fish, *map(burr, range(3))]), RED)
    bees = [stamp(stamp(blank(16, 16), wings, 2, 1), BEE, 0, 6) for wings in WINGS]
    acorns = [stamp(blank(16, 16), ACORN, 0, y) for y in (0, 1)]
    write("gold.png", sheet([*bees, *acorns, *map(sparkle, (2, 4, 5.5))]), GOLD)
    write("deck.png", DECK, WOOD)
    write("link.png", LINK, WOOD)
