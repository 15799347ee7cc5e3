"""The tileset. A tile is typed in shades 0 to 3 of one palette, darkest first, shown as . : + #"""

import numpy as np

from tools.art.pixels import blank, draw, save, sheet

PALETTES = {
    "green": ["#081818", "#205838", "#70b050", "#d0e880"],
    "wall": ["#181020", "#403860", "#706890", "#b0a8c8"],
    "stone": ["#403040", "#988478", "#b8a490", "#f0e0c0"],
    "wood": ["#281820", "#784830", "#a87040", "#f0c868"],
    "water": ["#101838", "#285098", "#4888c8", "#b0e0f0"],
    "flame": ["#181020", "#706890", "#f08028", "#f8f0a0"],
    "red": ["#281820", "#802838", "#b84048", "#f0c868"],
}
COLUMNS = 8
HEDGE_RIM = (0, 1)  # Hedges keep to the dark shades and grass to the light, so that they differ at night too.


def shades(rows):
    return draw(rows, ".:+#")


def mirrored(rows):
    half = shades(rows)
    return np.hstack([half, half[:, ::-1]])


def scatter(ground, marks, places):
    """A copy of `ground` with the marks in turn at the places, wrapping so that it tiles."""
    pixels = ground.copy()
    for number, (x, y) in enumerate(places):
        for (row, column), shade in np.ndenumerate(draw(marks[number % len(marks)], ".:+#_")):
            if shade < 4:
                pixels[(y + row) % 16, (x + column) % 16] = shade
    return pixels


def shadowed(pixels):
    """Floor at the foot of a wall."""
    pixels = pixels.copy()
    pixels[:3] = np.minimum(pixels[:3], 1)
    pixels[0] = pixels[1, ::2] = 0
    pixels[3, ::2] = 1
    return pixels


def edged(top, sides, rim=(0, 3, 2)):
    """The top of a wall, with a rim on each open side: 1 left, 2 right, 4 above."""
    pixels = top.copy()
    rims = [view for bit, view in ((1, pixels.T), (2, pixels.T[::-1]), (4, pixels)) if sides & bit]
    for line, shade in reversed(list(enumerate(rim))):
        for view in rims:
            view[line] = np.where(np.arange(16) % 4 < 3, shade, min(shade, 2))
    return pixels


GRASS = scatter(blank(16, 16, 2), [":_: _:_"], [(2, 3), (10, 11)])
FLOWERS = scatter(GRASS, ["_#_ #:# _#_ _:_"], [(9, 2), (2, 9)])
TALL_GRASS = np.tile(
    shades(":#:::::: :#::#::# :#+:#:+# :++#+:#+ .+:++:+: .+:+:.+: .:.+:.:. ..:..:.."), (2, 2)
)
TALL_GRASS[8:] = np.roll(TALL_GRASS[8:], 3, 1)
LEAVES = scatter(
    blank(16, 16, 0), ["_::_ :::: _::_", "_+: ::: _:_"], [(0, 1), (8, 0), (4, 6), (12, 5), (1, 12), (9, 10)]
)
HEDGE_FACE = scatter(blank(16, 16, 0), ["_::_ :__:", ":: _:"], [(0, 9), (5, 11), (8, 9), (13, 12)])
HEDGE_FACE[:7] = LEAVES[:7]
HEDGE_FACE[6:9] = np.tile(shades("+::++::+ ::.:::.: :..::..:"), 2)
FLAGS = shades("""
    +++++++++:++++++ +++++++++:++++++ +++++++++:++++++ +++++++++:++++++
    +++++++++:++++++ +++++++++:++++++ ++++++++::++++++ ::::::::::::::::
    ++:+++++++++++++ ++:+++++++++++++ ++:+++++++++++++ ++:+++++++++++++
    ++:+++++++++++++ ++:+++++++++++++ +::+++++++++++++ ::::::::::::::::
""")
CRACKED = scatter(FLAGS, [":___ _::_ ___:", "##"], [(8, 10), (1, 1)])
GRAVEL = scatter(
    blank(16, 16, 1),
    ["##_ #+. _._", "#+ ..", "_#_ #+. .._"],
    [(0, 0), (5, 1), (10, 0), (13, 4), (2, 5), (7, 5), (0, 9), (5, 10), (10, 8), (13, 12), (3, 13), (8, 13)],
)
BOARDS = blank(16, 16, 2)
BOARDS[3::4] = 1
BOARDS[0:3, 4] = BOARDS[8:11, 12] = 1
CREAKY = shades("""
    #+++.::::::#++++ ++.+..:::::++.++ +++++.::::+++++: ................
    :::#+++++..:#++: ::+++.++..::+++: :::+++++++.::+:: ................
    +++..:::#++++++. +.++..::++.++..: ++++.:::+++++++. ................
    ::#++++++.:::::: ::++.+++..::.::: :::+++++++.::::: ................
""")
CARPET = scatter(blank(16, 16, 2), ["__:__ _:_:_ :_#_: _:_:_ __:__", ":"], [(6, 6), (0, 0)])
STRAW = scatter(
    blank(16, 16, 1),
    ["#__# _##_ +#_# .+#+", "_#_# #+#_ #+#+ +..+", "#_#_ #_#+ +##_ .++."],
    [(x + y % 8 // 2, y) for y in range(0, 16, 4) for x in range(0, 16, 4)],
)
WALL_TOP = scatter(blank(16, 16, 1), ["..", "+"], [(5, 5), (10, 8), (8, 12)])
WALL_FACE = shades("""
    ................ #######+#######+ +++++++:+++++++: ................
    :::.:::::::.:::: +++.#++++++.#+++ +++.+++++++.++++ ................
    #++++++.#++++++. +++++++.+++++++. :+:+:+:.:+:+:+:. ................
    +++.+++++++.++++ :::.:::::::.:::: :::.:::::::.:::: ................
""")
WINDOW = scatter(
    WALL_FACE, ["__####__ _#....#_ #..##..# #.#++#.# #.#++#.# #......# #.+..+.# #.+..+.# ########"], [(4, 4)]
)
BANNER = mirrored("""
    ........ ######## ........ ..:+++++ ..:+++++ ..:++++# ..:++++# ..:+++##
    ..:+++## ..:++### ..:+#### ..:+++++ ..:++++: ..:+++:. ..#::#.. ........
""")
PILLAR = mirrored("""
    ........ .####### .#++++++ .#++++++ .+:::::: ........ ...:+#+# ...:+#+#
    ...:+#+# ...:+#+# ...:+#+# ...:+#+# ..###### .+++++++ .::::::: ........
""")
CRATE = shades("""
    ................ .##############. .#+++++:++++++:. .#+++++:++++++:.
    .#+++++:++++++:. .#+++++:++++++:. .##############. ................
    .+#+::::::::+#+. .++.++::::++.++. .++.::++++::.++. .++.::++++::.++.
    .++.++::::++.++. .+#+........+#+. .::::::::::::::. ................
""")
BARREL = mirrored("""
    ....:::: ..:+#### .:#+:::: .+#::+:+ .+#::+:+ .:#+:::: .::+#### .:+.::::
    .:+:++:+ .#.:++:+ .:###### .:+..... .:+:++:+ ..#:++:+ ...+#### ........
""")
SHELF = shades("""
    ................ :##############: :::::::::::::::: :..............:
    :.+.#..++.:.#..: :.+:#+.++.:+#:.: :.#:++.##.:++:.: :.+:#+.++.:+#:.:
    :##############: :..............: :.#.++.:..+.#+.: :.#:++#:.+:.#+.:
    :.+:###:.+:.+#.: :.#:++#:+.:.#+.: :::::::::::::::: ................
""")
TABLE = shades("""
    ................ ################ ++++++++++++++++ +++:##:+++++.+++
    ++:####:+++.#.++ ++:#::#:+++.#.++ ++:####:+++:.:++ +++::::+++++++++
    ++++++++++++++++ ################ :::::::::::::::: ................
    .+:..........+:. .+:..........+:. .::..........::. ................
""")
ARCH = (
    "....#### ..##++++ .#++.... .#+..... #+...... " + "++...... #+...... ::...... " * 3 + "++...... ::......"
)
GATE = mirrored(ARCH)
GATE[3:, 3:13:3] = 3
GATE[[7, 12], 2:14] = 2
STAIRS = mirrored("""
    ....:::: ..::.... .::..... .:..++++ ::.++### ::.+++++ ::.+#### ...#####
    ::.+++++ ::.##### ..+##### ::++++++ ::###### ..###### ::++++++ ::######
""")
BRAZIER = """
    ::...... :....... ........ ........ ........ ........ ........ ........
    .::::::: ..:..... ..:::::: ...::::: ......:: ......:: :...:::: ::.:::::
"""
COALS = ["__+__#_+__ _+_++_+_+_"]
FLAMES = [
    "____+_____ ____++____ ___+++__+_ __++#++___ _++###++__ _+#####++_ ++######++ +########+",
    "______+___ _+___++___ ____+++___ ___++#++__ __++###++_ _++#####+_ ++######++ +########+",
    "__________ ___+___+__ ___++_____ __++#+_+__ __+##+++__ _++####++_ +#######++ +########+",
]


def water(phase, bank):
    places = [(1 + phase, 6), (9 - phase, 12), (11 + phase, 2)]
    pixels = scatter(blank(16, 16, 1), ["_++_ +__+", "+#+" if phase == 1 else "+++"], places)
    if bank:
        pixels[:4] = 0
        pixels[4] = np.roll([3, 3, 2, 2, 2, 1, 2, 2] * 2, phase)
    return pixels


def tiles():
    """Name: (palette, pixels, class, properties). A name that ends in ~1 or ~2 is a frame of an animation."""
    wall, low = {"solid": True, "opaque": True}, {"solid": True}
    found = {}
    floors = {
        "grass": ("green", GRASS), "flowers": ("green", FLOWERS), "flags": ("stone", FLAGS),
        "cracked": ("stone", CRACKED), "boards": ("wood", BOARDS), "carpet": ("red", CARPET),
    }  # fmt: skip
    for name, (palette, pixels) in floors.items():
        found[name] = palette, pixels, "", {}
        found[f"{name} shadow"] = palette, shadowed(pixels), "", {}
    for sides in range(8):
        found[f"wall {sides}"] = "wall", edged(WALL_TOP, sides), "", wall
        found[f"hedge {sides}"] = "green", edged(LEAVES, sides, HEDGE_RIM), "", wall
    found |= {
        "wall": ("wall", WALL_FACE, "", wall),
        "hedge": ("green", HEDGE_FACE, "", wall),
        "hedge low": ("green", edged(HEDGE_FACE, 4, HEDGE_RIM), "", wall),
        "window": ("wall", WINDOW, "", wall),
        "banner": ("red", BANNER, "", wall),
        "pillar": ("wall", PILLAR, "", wall),
        "crate": ("wood", CRATE, "", wall),
        "barrel": ("wood", BARREL, "", wall),
        "shelf": ("red", SHELF, "", wall),
        "table": ("wood", TABLE, "", low),
        "tall grass": ("green", TALL_GRASS, "", {"cover": True}),
        "straw": ("wood", STRAW, "", {"cover": True}),
        "gravel": ("stone", GRAVEL, "", {"noisy": True}),
        "creaky": ("wood", CREAKY, "", {"noisy": True}),
        "gate": ("wall", GATE, "gate", wall),
        "stairs": ("flame", STAIRS, "stairs", wall),
        "lamp": ("flame", scatter(mirrored(BRAZIER), COALS, [(3, 6)]), "lamp", low),
    }
    for phase, suffix in enumerate(("", "~1", "~2")):
        flame = scatter(mirrored(BRAZIER), [FLAMES[phase]], [(3, 0)])
        found[f"flame{suffix}"] = "flame", flame, "" if phase else "flame", low
        found[f"water{suffix}"] = "water", water(phase, False), "", low
        found[f"bank{suffix}"] = "water", water(phase, True), "", low
    return found


def write(folder):
    first = {name: 4 * number for number, name in enumerate(PALETTES)}
    frames = [pixels + first[palette] for palette, pixels, _, _ in tiles().values()]
    colors = [color for palette in PALETTES.values() for color in palette]
    save(folder / "rooms" / "keep.png", sheet(frames, COLUMNS), colors, transparent=False)
