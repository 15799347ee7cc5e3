"""Each boss is a hull that faces left, an eye, and the links and claw of its arms, which point right."""

from tools.art.starwake.metal import DARK, GOLD, INK, PAINT, STEEL, Hull, palette, save, turned


def nautilus():
    hull = Hull(96, 96)
    for degrees in range(-110, 111, 44):
        hull.plate(turned([(28, -6), (45, 4), (28, 7)], degrees, (49, 48)), GOLD, 2)
    hull.plate(hull.disc(50, 48, 33), DARK, 3)
    for degrees in range(140, -141, -28):
        scale = [(8, -3), (30, -11), (35, -5), (36, 3), (33, 10), (8, 3)]
        hull.plate(turned(scale, degrees, (50, 48)), PAINT, 4)
        hull.lamp(*turned([(28, 0)], degrees, (50, 48))[0], 1.8)
    hull.plate(hull.disc(52, 48, 17), STEEL, 4)
    hull.dome(54, 48, 10, PAINT)
    return hull


def manta():
    hull = Hull(96, 96)
    hull.plate("60,44 95,47 95,48 60,48", GOLD, 2, mirror=True)
    for tip in ("94,34", "93,20", "88,8"):
        hull.plate(f"44,26 {tip} 58,44", STEEL, 3, mirror=True)
    hull.plate("22,34 32,16 52,5 80,1 64,14 62,26 74,42 74,48 22,48", PAINT, 6, mirror=True)
    hull.plate("28,24 32,16 52,5 80,1 54,10 37,20", GOLD, 2, mirror=True)
    hull.plate("30,38 52,32 70,40 82,47 82,48 30,48", STEEL, 5, mirror=True)
    for x, y in ((44, 25), (50, 20), (56, 16)):
        hull.lamp(x, y, 2)
        hull.lamp(x, 96 - y, 2)
    for x in (50, 57, 64):
        hull.plate(f"{x},48 {x + 4},41 {x + 7},42 {x + 4},48", PAINT, 1, mirror=True)
    return hull


def devourer():
    hull = Hull(96, 96)
    for degrees in range(-125, 126, 25):
        reach = 47 if degrees % 50 else 41
        hull.plate(turned([(24, -7), (reach, 0), (24, 7)], degrees, (48, 48)), GOLD, 3)
    hull.plate(hull.disc(50, 48, 32), STEEL[:5], 3)
    for degrees in range(-120, 121, 20):
        hull.lamp(*turned([(28, 0)], degrees, (50, 48))[0], 1.6)
    for x, reach in ((64, 16), (56, 21), (46, 25)):
        hull.plate(hull.disc(x, 48, 14, reach), PAINT, 6)
    hull.plate("26,32 30,18 46,7 72,3 50,14 42,24 42,36", PAINT, 4, mirror=True)
    hull.plate("40,45 70,47 70,48 40,48", GOLD, 2, mirror=True)
    return hull


def with_face(hull):
    """All three have the same jaws, and a socket for the eye at (26, 48)."""
    for x in (8, 13):
        hull.plate(f"{x},33 {x + 5},32 {x + 1},40", STEEL[2:], 1, mirror=True)
    hull.plate("1,38 7,29 20,24 38,28 44,38 30,38 18,33 9,33", PAINT, 3, mirror=True)
    hull.plate(hull.disc(28, 48, 16), STEEL, 3)
    for degrees in range(0, 360, 45):
        x, y = turned([(14, 0)], degrees, (28, 48))[0]
        hull.pixels[int(y), int(x)] = GOLD[4]
    hull.plate(hull.disc(26, 48, 12), DARK, 1)
    return hull.pixels


def link():
    hull = Hull(24, 24)
    hull.plate("8,9 22,10 22,12 8,12", STEEL, 2, mirror=True)
    hull.plate("9,7 8,1 15,7", GOLD, 1, mirror=True)
    hull.plate("5,7 11,5.5 18,8 18,12 5,12", PAINT, 3, mirror=True)
    hull.dome(5, 12, 4, STEEL)
    return hull.pixels


def claw(gape):
    hull = Hull(24, 24)
    hull.plate(f"6,8 10,{3 - gape} 17,{3 - gape} 23,{9 - 3 * gape} 16,{7 - gape} 12,11", GOLD, 2, mirror=True)
    hull.dome(9, 12, 7.5, PAINT, 6.5)
    hull.lamp(11, 12, 4, heat=0.8 + 0.15 * gape)
    return hull.pixels


def eye(pupil):
    hull = Hull(24, 24)
    hull.lamp(12, 12, 10.5)
    hull.pixels[hull.disc(9, 12, pupil, 7)] = INK
    return hull.pixels


def main():
    looks = {nautilus: ("green", "orange"), manta: ("violet", "cyan"), devourer: ("bone", "red")}
    for number, (build, ramps) in enumerate(looks.items(), 1):
        save(f"hull{number}", [with_face(build())], palette(*ramps))
        save(f"limbs{number}", [link(), claw(0), claw(1), eye(1.4), eye(3.2)], palette(*ramps))
