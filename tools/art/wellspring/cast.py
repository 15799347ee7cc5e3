"""The people, the creatures, their portraits and the small things. Each has an outline and two colours."""

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.art.shading import ball, outline

INK = "#281830"
# In a picture, o is the outline, s the light colour and b the strong one.
SHADES = ".osb"
COLORS = {
    "hero": ["#f8d8a8", "#3070e0"],
    "elder": ["#f8f0e0", "#9858c0"],
    "keeper": ["#f8d8a8", "#e06030"],
    "slime": ["#f8f0f8", "#e858a0"],
    "bat": ["#f8e060", "#c04060"],
    "toad": ["#f8f0a8", "#50b050"],
    "steel": ["#ffffff", "#88b8e8"],
    "gold": ["#f8f0b0", "#f0a820"],
    "red": ["#f8f0f8", "#e83848"],
}


def whole(rows):
    return draw(rows, SHADES)


def mirrored(rows):
    half = whole(rows)
    return np.hstack([half, half[:, ::-1]])


FRONT = mirrored("""
    .....ooo ...oobbb ..obbbbb ..obbbbs .obbbbbb .ooooooo ..oosoos ..ossoss
    ..ossoss ...ossss ..oooooo .osobbbs .osobbbb ..oooooo
""")
BACK = mirrored("""
    .....ooo ...oobbb ..obbbbb ..obbbbb .obbbbbb .oobbbbb ..oooooo ..osoooo
    ..osoooo ...oosss ..oooooo .osobbbb .osobbbb ..oooooo
""")
SIDE = whole("""
    .....ooooo...... ...oobbbbboo.... ..obbbbbbbbbo... ..obbbbbbbsbo... .obbbbbbbbbbboo. .oooooooooooooo.
    ..oooooosoosso.. ..ooosossssoso.. ...oossssssoso.. ....oossssssso.. .....ooooooo.... ....obbossobo...
    ....obbossobo... ....ooooooooo...
""")
STANDING = whole("...obbo..obbo... ....oo....oo....")
STEPPING = whole("...obbo...oo.... ....oo..........")
SIDE_STANDING = whole("......obbbo..... ......ooooo.....")
SIDE_STEPPING = whole("...obbo...obbo.. ....ooo...ooo...")
HERO = [
    np.vstack(parts)
    for parts in (
        (FRONT, STANDING),
        (FRONT, STEPPING),
        (BACK, STANDING),
        (BACK, STEPPING),
        (SIDE, SIDE_STANDING),
        (SIDE, SIDE_STEPPING),
    )
]
ELDER = mirrored("""
    ......oo .....oss ....ooso ...ossss ..ossooo ..osooss ..ososss ..ososos
    ..oossss ..obosso .obbbooo .obbbbbs .osobbbs ..oobbbb ..obbbbb ..oooooo
""")
KEEPER = mirrored("""
    ..oo.... .obbo... .obsbooo .obbbbbb ..obbbbb .obbbobb obssbobb ossssssb
    .oosssso ...oosss ..obbooo .obbosss .obbosss ..ooosss ...obooo ...ooo..
""")
SLIME = [
    mirrored("""
        ........ ........ ........ .......o .....oob ....obbb ...obsbb ..obssbb
        ..obbbbb .obbbobb .obbbobb .obbbbbb .obbbbbo ..obbbbb ...ooooo ........
    """),
    mirrored("""
        ........ ........ ........ ........ ........ ........ .....ooo ...oobbb
        ..obssbb .obsbbbb obbbbobb obbbbobb obbbbbbo .obbbbbb ..oooooo ........
    """),
]
BAT = [
    mirrored("""
        ........ oo...... obo..o.. obbo.oo. obbboboo obbbobbb obbbobsb .obbobsb
        .oboobbb ..o..obb ......oo ........ ........ ........ .....ooo ........
    """),
    mirrored("""
        ........ ........ ........ .....o.. .....oo. ....oboo ..ooobbb .obbobsb
        obbbobsb obbbobbb obbooobb obo...oo oo...... ........ .....ooo ........
    """),
]
SWORD = whole("""
    ...oo........... ..obbooooooooo.. ooobbssssssssso. obbbbssssssssbbo
    ooobbbbbbbbbbbo. ..obbooooooooo.. ...oo........... ................
""")
PUFF = [
    mirrored("........ ........ ........ ......oo ....ooss ...ossss ...ossss ..osssss"),
    mirrored("...oo... ..osso.. .ossso.. .ossbo.. ..ooo... oo...... sso..... sbo....."),
]
ICONS = {
    "sword": ("steel", "......oo .....oso ....osbo .o.osbo. .oosbo.. ..obo... .obooo.. .oo....."),
    "lamp": ("gold", "...oo... ..o..o.. .oooooo. .obssbo. .osssso. .obssbo. .oooooo. ..obbo.."),
    "tonic": ("red", "..oooo.. ..osso.. ..osso.. .obbbbo. obsbbbbo obsbbbbo obbbbbbo .oooooo."),
    "key": ("gold", ".ooo.... ossbo... osobo... obbsoo.. .ooosbo. ...oosbo ..obboso ...oo.o."),
    "coin": ("gold", "..oooo.. .osssbo. ossbbbbo osbsobbo osbsobbo osbbbbbo .obbbbo. ..oooo.."),
    "heart": ("red", ".oo.oo.. obbobbo. osbbbbo. obbbbbo. .obbbo.. ..obo... ...o.... ........"),
    "mud": ("toad", "..oooo.. .obbbbo. obssbbbo obsbbbbo obbbbbbo obbbbboo .obbboo. ..oooo.."),
}
# These are the left halves of the portraits.
ELDER_FACE = """
    .........ooo ........osss ........osss ......oooooo ....oossssss ...ossssssss ..ossssssooo ..osssooosss
    .osssossssss .ossosssssss .ossosoooooo .ossoosssoss .ossoososoos .oososooosss ..oossssssso ...osbbsssss
    ...osssssoss ....osssssoo ...oooosssss ..obbbboooos .obbbbbbbbbo .obbsbbbbbbs obbbbsbbbbbs obbbbbsbbbbb
"""
KEEPER_FACE = """
    .oo......... .obo........ .obbo....... .obsbo...... .obssbo..... .obsssbooooo .obssbbbbbbb .obbbbbbbbbb
    ..obbbbbbbbb ..obbboobbbb .obbbosoobbb .obbbooooobb obssbbooobbb osssssbbbbbb .osssssssbbb osssssssssbb
    .oosssssssoo ...oosssssso .....oossoos ....obbooooo ...obbbbosss ..obbbbossss .obbbbbossss .obbbbbossss
"""


def toad(gape):
    pixels = blank(32, 32)
    for x in (5, 27):
        ball(pixels, (x, 26), (4.5, 4.5), [1, 3, 3, 3])
    ball(pixels, (16, 20), (13, 10.5), [1, 3, 3, 3, 3], softness=0.9)
    ball(pixels, (16, 25), (8, 5), [3, 2, 2, 2])
    for x in (8, 24):
        ball(pixels, (x, 10), (5, 5), [3, 3])
        ball(pixels, (x, 10), (3.2, 3.2), [2, 2])
        pixels[10:12, x - 2 : x + 2] = 1
    stamp(pixels, mirrored("s..s ss.s ssss sbss ssss"), 12, 3)
    pixels[8:10, 12:20] = 1
    pixels[17, 7:25] = pixels[16, [6, 25]] = pixels[14, [14, 17]] = 1
    if gape:
        ball(pixels, (16, 19), (7, 3.6), [1, 1])
    return outline(pixels, 1)


def save_frames(path, frames):
    """Each frame is the name of its colours and its pixels."""
    used = list(dict.fromkeys(name for name, _ in frames))
    shifted = [np.where(pixels, pixels + 3 * used.index(name), 0) for name, pixels in frames]
    save(path, sheet(shifted), ["#000000", *(color for name in used for color in (INK, *COLORS[name]))])


def write(folder):
    sheets = {
        "hero": [("hero", frame) for frame in HERO],
        "elder": [("elder", ELDER)],
        "keeper": [("keeper", KEEPER)],
        "slime": [("slime", frame) for frame in SLIME],
        "bat": [("bat", frame) for frame in BAT],
        "toad": [("toad", toad(False)), ("toad", toad(True))],
        "sword": [("steel", SWORD)],
        "puff": [("steel", np.vstack([half, half[::-1]])) for half in PUFF],
        "icons": [(colors, whole(rows)) for colors, rows in ICONS.values()],
        "faces": [
            ("elder", mirrored(ELDER_FACE)),
            ("keeper", mirrored(KEEPER_FACE)),
            ("toad", toad(False)[1:25, 4:28]),
        ],
    }
    for name, frames in sheets.items():
        save_frames(folder / f"{name}.png", frames)
