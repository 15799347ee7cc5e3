"""A tile sheet for each place. A tile is typed in the shades of one palette, lightest first: . : + #

The first two rows of a sheet hold the single tiles, in the order of the game's `places.SINGLES`. Each further
row is a terrain, with a tile for each set of open sides.
"""

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.art.shading import ball, grid

GRASS = "#a0d860"
PALETTES = {
    "green": [GRASS, "#58b048", "#287040", "#103028"],
    "sand": [GRASS, "#f8e0a0", "#d8b070", "#886040"],
    "water": [GRASS, "#e0f8f8", "#50a8f0", "#285098"],
    "red": [GRASS, "#f8f0d8", "#e05848", "#502030"],
    "stone": [GRASS, "#e0d0b8", "#a08878", "#483848"],
    "wood": ["#f0d090", "#c89050", "#885030", "#382020"],
    "rug": ["#f0d090", "#e8a048", "#b84040", "#382020"],
    "cave": ["#787098", "#a8a0c8", "#484068", "#181428"],
    "pool": ["#787098", "#e0f8f8", "#50a8f0", "#181428"],
    "fire": ["#f8e880", "#f88830", "#484068", "#181428"],
}
SINGLES = ".,*TBR=[-](d)DxWhkCLfSco"
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8


def shades(rows):
    return draw(rows, ".:+#")


def mirrored(rows):
    half = shades(rows)
    return np.hstack([half, half[:, ::-1]])


def marked(ground, mark, *places):
    """A copy of `ground` with a mark at each place. An underscore in the mark leaves the ground alone."""
    pixels = ground.copy()
    for x, y in places:
        for (row, column), shade in np.ndenumerate(draw(mark, ".:+#_")):
            if shade < 4:
                pixels[(y + row) % 16, (x + column) % 16] = shade
    return pixels


def lumps(balls, ramp, line):
    """Shaded balls, each with an outline, on clear ground."""
    pixels = blank(16, 16)
    for x, y, radius in balls:
        ball(pixels, (x, y + 0.4), (radius + 1, radius + 1), [line, line])
        ball(pixels, (x, y), (radius, radius), ramp, softness=0.6)
    return pixels


def depth(sides):
    """How far each pixel lies within a patch that is open on some sides. Its corners are round."""
    x, y = grid(16, 16)
    across = np.minimum(x if sides & WEST else 99, 16 - x if sides & EAST else 99)
    down = np.minimum(y if sides & NORTH else 99, 16 - y if sides & SOUTH else 99)
    inside = 6 - np.hypot(np.maximum(6 - across, 0), np.maximum(6 - down, 0))
    return inside + 0.45 * np.sin((x + y) * np.pi / 4) + np.zeros((16, 16))


def path(sides):
    pixels = marked(blank(16, 16, 1), "++", (3, 5), (11, 11), (8, 2))
    pixels[depth(sides) < 2.2] = 2
    pixels[depth(sides) < 1.2] = 0
    return pixels


def channel(sides, bed, rim):
    pixels = bed.copy()
    if sides & NORTH:
        pixels[4:6] = rim
        pixels[:5] = 3
    pixels[(depth(sides) < 3) & (pixels != 3)] = rim
    pixels[depth(sides) < 2] = 3
    pixels[depth(sides) < 1] = 0
    return pixels


def cliff(sides):
    rocks = blank(48, 48, 3)
    for y in range(0, 56, 8):
        for x in range(y % 16 - 4, 60, 16):
            for left, radius in ((0, 4.6), (8, 3.4)):
                ball(rocks, (x + left, y + 0.6), (radius + 1, 5), [3, 3])
                ball(rocks, (x + left, y), (radius, 4.2), [2, 2, 2, 1], softness=0.4)
    pixels = rocks[16:32, 16:32].copy()
    pixels[depth(sides) < 1.6] = 3
    pixels[depth(sides) < 0.4] = 0
    return pixels


def panelling(sides):
    pixels = blank(16, 16, 3)
    for side, view in ((NORTH, pixels), (SOUTH, pixels[::-1]), (WEST, pixels.T), (EAST, pixels.T[::-1])):
        if sides & side:
            view[1:7] = 2
            view[1] = 1
            view[2:7, ::8] = 3
    return pixels


def rug(sides):
    pixels = marked(blank(16, 16, 2), "_:_ :.: _:_", (2, 2), (10, 10))
    for line, shade in ((3, 1), (2, 2), (1, 0), (0, 3)):
        for side, view in ((NORTH, pixels), (SOUTH, pixels[::-1]), (WEST, pixels.T), (EAST, pixels.T[::-1])):
            if sides & side:
                view[line] = shade
    return pixels


def house():
    """Six tiles, in reading order."""
    pixels = blank(48, 32)
    pixels[17:, 2:46] = 3
    pixels[19:31, 3:45] = 1
    pixels[28:31, 3:45] = np.tile(shades("+++#++++ ######## +++++++#"), 6)[:, :42]
    shingles = np.tile(
        shades("++++++++ +:++++++ +++++++# #++++++# ++++++++ +++++:++ +++#++++ +++##+++"), (3, 6)
    )
    for row in range(19):
        inset = max(5 - row // 2, 0)
        pixels[row, inset : 48 - inset] = 3
        if 0 < row < 17:
            pixels[row, inset + 1 : 47 - inset] = (
                1 if row in (1, 16) else shingles[row, inset + 1 : 47 - inset]
            )
    for left in (6, 35):
        pixels[21:27, left : left + 7] = shades("####### #::#::# #::#::# ####### #::#::# #######")
    pixels[20:, 18:30] = mirrored("..#### " + ".#++++ #++### " + "#+#### " * 9).clip(1)
    pixels[7:14, 19:29] = mirrored("##### #:::: #::++ #:+:: #::++ #:::: #####")
    return [pixels[y : y + 16, x : x + 16] for y in (0, 16) for x in (0, 16, 32)]


TUFTS = marked(blank(16, 16), ":_:_: _:_:_", (2, 3), (9, 11))
FLOWERS = marked(blank(16, 16), "_++_ +::+ +::+ _++_ _#__", (2, 1), (10, 8))
TRUNK = marked(blank(16, 16), "__::#++#::__ :::##++##::: _::::##::::_", (2, 13))
TREE = stamp(TRUNK, lumps([(4.5, 9, 3.4), (11.5, 9, 3.4), (8, 5.6, 4.7)], [3, 2, 2, 1, 1], 3))
BUSH = mirrored("""
    ........ ......## ....##:: ...#::.: ..#::.:: ..#:.::+ .#:+::+: .#::++::
    .#+::::. .#+:.:+: .#++::++ ..#++++: ..##++++ .::##### ..:::::: ........
""")
BOULDER = marked(lumps([(8, 8.5, 6)], [3, 2, 2, 1, 1], 3), "#__ _#_ _##", (8, 7))
BRIDGE = np.tile(shades("#### ::+# ++++ #### " + ":::+ " * 8 + "#### ::+# ++++ ####"), 4)
MOUTH = mirrored("##+::+## #+::#### +::+#### +:+##### #++##### +:###### ::###### :+###### " + "++###### " * 8)
WELL = mirrored("""
    ....#### ..##:::: .#:::::: #+++++++ .####### ..#+#..# ..#+#..# .##+####
    #::+#### #::##### #+:::::: #++#+++# ######## #+++#+++ .####### ........
""")
CRYSTAL = mirrored("""
    .......# ......#: .....#:: .....#:+ ....#::+ ....#:++ .##.#:++ #:+##:++
    #:++#:++ .#:+#:++ .#:+#::+ ..#+##:+ .####### #++++### .####### ........
""")
CHEST = mirrored("""
    ........ ........ ..###### .#+:++++ .#+:++++ .#+:++++ .#+:+++# .######:
    .#:::#:: .######: .#+:+++# .#+:++++ .#+:++++ .#:::::: .####### ........
""")
OPEN_CHEST = mirrored("""
    ..###### .#+:++++ .#+:++++ .####### .#:##### .#:##### .#:##### .#:#####
    .#:::::: .####### .#+:++++ .#+:++++ .#+:++++ .#:::::: .####### ........
""")
GATE = mirrored("""
    ######## #::::::: #:++#+++ #:++#+++ #:+++::: #:++#::# #:++#:## #:++#::#
    #:++#::# #:++#::: #:++#+++ #::::::: #:++#+++ #:++#+++ #:++#+++ ########
""")
TORCH = mirrored("""
    +++#+++# ++++#++: +++#++:: ####+::. ++#++::. +++#::.. +++#::.. ####+::.
    ++++#### +++#++++ +++##+++ ######++ ++#+++#+ ++#+++#+ ++#++++# ########
""")
SHELF = shades("""
    ################ +::::::::::::::+ +##############+ +##.####.##::##+
    +#.:.##.:.#..##+ +#...##...#::##+ +#:::##:::#..##+ +::::::::::::::+
    +##############+ +#..###.#.:###.+ +#::#:#.#.:#:#.+ +#..#.#:#.:#.#:+
    +#::#:#.#.:#:#.+ +::::::::::::::+ ++++++++++++++++ ################
""")
COUNTER = np.tile(
    shades("######## " + "........ " * 6 + ":::::::: ######## " + "+++++++# " * 6 + "########"), 2
)
BOARDS = marked(np.tile(shades(". . . . . . . :"), (2, 16)), ": : : : : : :", (4, 0), (12, 8))
POT = stamp(
    BOARDS.copy(), marked(lumps([(8, 9, 5.5)], [3, 2, 2, 1], 3), "_######_ #:####:# _#::::#_", (4, 1))
)
DOORMAT = marked(BOARDS, " ".join(["++++++++++++", "+:+:+:+:+:++", "++:+:+:+:+:+"] * 3), (2, 5))
STEPS = np.tile(shades(": . . +"), (4, 16))
RUBBLE = marked(blank(16, 16), "_:_ +++", (3, 4), (10, 11))
WAVES = marked(blank(16, 16, 2), "_::_ :__:", (2, 7), (9, 12))
CRACKS = marked(blank(16, 16, 2), "#____ _##__ _#_## #____", (2, 6), (9, 11))

OUTSIDE = {
    ".": ("green", blank(16, 16)),
    ",": ("green", TUFTS),
    "*": ("red", FLOWERS),
    "T": ("green", TREE),
    "B": ("green", BUSH),
    "R": ("stone", BOULDER),
    "=": ("stone", BRIDGE),
    "D": ("stone", MOUTH),
    "W": ("stone", WELL),
    "h": ("red", CHEST),
    "k": ("red", CHEST),
    "C": ("red", OPEN_CHEST),
    **{kind: ("red", part) for kind, part in zip("[-](d)", house(), strict=True)},
}
SHOP = {
    ".": ("wood", BOARDS),
    ",": ("wood", BOARDS),
    "x": ("wood", DOORMAT),
    "S": ("wood", SHELF),
    "c": ("wood", COUNTER),
    "o": ("wood", POT),
}
CAVE = {
    ".": ("cave", blank(16, 16)),
    ",": ("cave", RUBBLE),
    "R": ("cave", BOULDER),
    "x": ("cave", STEPS),
    "L": ("cave", GATE),
    "W": ("pool", CRYSTAL),
    "f": ("fire", TORCH),
}


def dry(sides):
    return channel(sides, CRACKS, 2)


def wet(sides):
    return channel(sides, WAVES, 1)


# The terrains are a wall, a path, a dry stream and a flowing one.
PLACES = {
    "outside": (OUTSIDE, [("stone", cliff), ("sand", path), ("sand", dry), ("water", wet)]),
    "shop": (SHOP, [("wood", panelling), ("rug", rug)]),
    "cave": (CAVE, [("cave", cliff), ("cave", path), ("cave", dry), ("pool", wet)]),
}


def write(folder):
    for name, (singles, terrains) in PLACES.items():
        tiles = [singles.get(kind, singles["."]) for kind in SINGLES.ljust(32)]
        tiles += [(palette, tile_for(sides)) for palette, tile_for in terrains for sides in range(16)]
        used = list(dict.fromkeys(palette for palette, _ in tiles))
        frames = [pixels + 4 * used.index(palette) for palette, pixels in tiles]
        colors = [color for palette in used for color in PALETTES[palette]]
        save(folder / f"{name}.png", sheet(frames, 16), colors, transparent=False)
