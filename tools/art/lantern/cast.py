"""The sprites: three colours to a frame."""

import numpy as np

from tools.art.pixels import draw, save, sheet

LEGEND = {
    ".": "#000000", "o": "#181020", "r": "#e84838", "f": "#f8e0b0", "s": "#d0d8f0", "b": "#5860c0",
    "y": "#f8c838", "p": "#a038a0", "l": "#b898e0", "w": "#f8f8f0",
}  # fmt: skip

# Each figure is a head and body for down, up and right, over legs that stand and take two steps.
WICK = [
    """
    .......oo....... ......orro...... .....orrrro..... ....orrrrrro.... ...orrrrrrrro... ..orroooooorro..
    ..orofffffforo.. ..orofoffoforo.. ..orofoffoforo.. ...orofffforo... ....oorooroo.... ...orrrffrrro...
    ..ofrrrrrrrrfo..
    """,
    """
    .......oo....... ......orro...... .....orrrro..... ....orrrrrro.... ...orrrrrrrro... ..orrrrrrrrrro..
    ..orrrrrrrrrro.. ..orrrorrorrro.. ..orrrroorrrro.. ...orrrffrrro... ....oooffooo.... ...orrroorrro...
    ..ofrrrrrrrrfo..
    """,
    """
    ..oo............ .offoooo........ .ofrrrrroo...... ..oorrrrrro..... ...orrrrrrroo... ...orrrrooooro..
    ...orrroffffo... ...orrroffofo... ...orrroffofo... ....orrrofffo... .....oorroooo... ....orrrrrro....
    ...orrrrrorfo...
    """,
]
GUARD = [
    """
    .......oo....... ......osso...... ......osbo...... .....osssbo..... .....osssbo..... ....osssssbo....
    ...ossssssbbo... ..oooooooooooo.. ....osooooso.... ...oooooooooo... ..osobbssbboso.. ..obobbssbbobo..
    ..osooooooooso..
    """,
    """
    .......oo....... ......osso...... ......osbo...... .....osssbo..... .....osssbo..... ....osssssbo....
    ...ossssssbbo... ..osssssssbbbo.. ...oooooooooo... ...oobbbbbboo... ..osobbbbbboso.. ..obobbbbbbobo..
    ..osooooooooso..
    """,
    """
    ......oo........ .....osso....... .....osbo....... ....osssbo...... ....osssbo...... ...osssssbo.....
    ..ossssssbbo.... ..ooooooooooo... ....oooooso..... ....oooooooo.... ....obossobo.oo. ....obobbbooosso
    ....oooooso.osso
    """,
]
BARON = [
    """
    ...o...oo...o... ..oyo.oyyo.oyo.. ..oyyoyyyyoyyo.. ..oyyyyppyyyyo.. ...oooooooooo... ...oppppppppo...
    ...ooyooooyoo... ...oooooooooo... .ooyyyyooyyyyoo. opoyooppppooyopo oppoppyppyppoppo oppopppyypppoppo
    oyyoppppppppoyyo
    """,
    """
    ...o...oo...o... ..oyo.oyyo.oyo.. ..oyyoyyyyoyyo.. ..oyyyyyyyyyyo.. ...oooooooooo... ...oppppppppo...
    ...oppppppppo... ..oooooooooooo.. .oyyyyyyyyyyyyo. oppppppppppppppo oppppoppppoppppo oppppoppppoppppo
    oppppoppppoppppo
    """,
    """
    ....o..oo..o.... ...oyooyyooyo... ...oyyyyyyyyo... ...oyyyyyypyo... ....oooooooo.... ....opppppppo...
    ....opppooyoo... ...ooppoooooo... ..oyyyyyoyyyyo.. .oppppppooooyo.. .oppppopppppo... opppppoppppyoo..
    opppppopoyyppo..
    """,
]
FRONT_LEGS = [
    "...oCCCCCCCCo... ....oooooooo.... .....oo..oo.....",
    "...oCCCCCCCCo... ....oooooooo.... ....ooo.........",
    "...oCCCCCCCCo... ....oooooooo.... .........ooo....",
]
SIDE_LEGS = [
    "...oCCCCCCCo.... ....ooooooo..... ......ooo.......",
    "..oCCCCCCCCo.... ...ooooooooo.... ...oo.....ooo...",
    "...oCCCCCCCo.... ....ooooooo..... .....oo.oo......",
]
SMALL = [
    "...oo... ..o..o.. ..oooo.. .oywwyo. .oywwyo. .oyyyyo. ..oooo.. ........",  # lantern, open
    "...oo... ..o..o.. ..oooo.. .obbbbo. .obyybo. .obbbbo. ..oooo.. ........",  # and shut
    "........ ww....ww wlw..wlw .wwllww. ..wllw.. .ww..ww. ........ ........",  # moth
    "........ ........ ..w..w.. ..wllw.. .lwllwl. ..w..w.. ........ ........",
    "........ ........ ...oo... ..owso.. ..osso.. ...oo... ........ ........",  # pebble
    ".ooooo.. oyyyyyo. oyooyyo. .ooyyo.. ..oyo... ..ooo... ..oyo... ..ooo...",  # ?
    "..oooo.. .owrrro. .orrrro. .orrrro. ..orro.. ..oooo.. ..orro.. ..oooo..",  # !
    "...oo... ..oyyo.. .oywwyo. oywwwwyo oooyyooo ..oyyo.. ..oyyo.. ..oooo..",  # arrow
]


def figure(bodies, coat):
    """Nine frames: standing and two steps, for each of down, up and right."""
    frames = []
    for body, legs in zip(bodies, (FRONT_LEGS, FRONT_LEGS, SIDE_LEGS), strict=True):
        frames += [draw(f"{body} {step.replace('C', coat)}", LEGEND) for step in legs]
        # The body dips in mid-stride.
        frames[-2][1:13] = frames[-2][:12].copy()
        frames[-2][0] = 0
        if legs is FRONT_LEGS:
            frames[-1][:13] = frames[-2][:13]
    return np.hstack(frames)


def write(folder):
    for name, bodies, coat in (("wick", WICK, "r"), ("guard", GUARD, "b"), ("baron", BARON, "p")):
        save(folder / f"{name}.png", figure(bodies, coat), LEGEND)
    save(folder / "small.png", sheet([draw(rows, LEGEND) for rows in SMALL]), LEGEND)
