"""The status bar's icons and the speakers' portraits."""

import numpy as np

from tools.art.lantern import cast
from tools.art.pixels import draw, save, sheet

# One palette serves the bar and all text. Text cannot use colour 0, so red goes there.
LEGEND = {"r": "#c04838", ".": "#181020", "y": "#f8c838", "f": "#f8e0b0"}
ICONS = [
    "........ ........ ........ ........ ........ ........ ........ ........",
    "........ .rr.rr.. rfrrrrr. rrrrrrr. .rrrrr.. ..rrr... ...r.... ........",  # heart
    "........ .rr.rr.. r..r..r. r.....r. .r...r.. ..r.r... ...r.... ........",  # lost heart
    "....y... ...yy... ..yyyy.. .yyffy.. .yyffyy. ..yffy.. .rrrrrr. ..rrrr..",  # lit lamp
    "........ ....r... ...r.r.. ..r..r.. ..r...r. ...r.r.. .rrrrrr. ..rrrr..",  # cold lamp
]

# The left halves.
WICK = """
    ...........o ..........or .........orr ........orrr ......oorrrr .....orrrrrr ....orrrrrrr ...orrrrrooo
    ...orrroooff ..orrroofoff ..orroofffff .orrroffffff .orroffoooff .orrofofooff .orrofooooff .orroffoooff
    .orrofrrffff ..orrofffoff ..orrrofffoo ...orrroofff ....oorrrooo ...orroorrrf ..orrrrroorf .orrrrrrrroo
"""
MOTH = """
    ....w.w..... ...wwww..... .....www.... ....w..ww... .oo......w.. ollo...ooowo olllo.owwwww olwllowwwwww
    olwwowwoowww ollwowowooww olllowooooww olllowwoowww .ollowwwwwww .olllowwwwow ..ollloowwwo ...oooollooo
    ..ollowwwlww .olllowlwwwl .olwllowwlww .ollllloowww ..olllo.olll ...ooo..owww .........oll ..........oo
"""
BARON = """
    ...o...o...o ..oyo.oyo.oy ..oyo.oyo.oy ..oyyoyyyoyy ..oyyyyyyyyp ..oypyypyypp ..oyyyyyyyyy ...ooooooooo
    ...opppppppp ...opooppppp ...opoooooop ...opoyyooop ...opooyyyop ...oppoooopp .y.oppppppop .yooppyyyyoo
    .oyyyyyyyyyo ..oyyyyooooo .ooooooppppp opppoyoppooo oppppoyopppp opppppoyoooo oppppppoyyyy opppppppoooy
"""


def write(folder):
    save(folder / "icons.png", sheet([draw(rows, LEGEND) for rows in ICONS]), LEGEND, transparent=False)
    halves = [draw(rows, cast.LEGEND) for rows in (WICK, MOTH, BARON)]
    save(folder / "faces.png", sheet([np.hstack([half, half[:, ::-1]]) for half in halves]), cast.LEGEND)
