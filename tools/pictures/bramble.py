"""Make the pictures of the bramble cartridge, from the recording of a win."""

from pathlib import Path

import numpy as np

from vconsole import NES
from vconsole.cartridge.files import atomic_file
from vconsole.cartridge.pictures import save_png
from vconsole.host.gif import GifWriter
from vconsole.testing import replay

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs" / "images" / "games"
STILLS = [30, 700, 3150, 6150, 7500, 9841]
FILM = range(2780, 3260)


def main():
    screens = {}

    def watch(console):
        if console.steps in STILLS or console.steps in FILM:
            screens[console.steps] = console.screen

    replay("bramble", ROOT / "tests" / "games" / "recordings" / "bramble_win.vrec", watch, every=60)
    stills = [screens[step] for step in STILLS]
    save_png(FOLDER / "bramble.png", np.vstack([np.hstack(stills[:3]), np.hstack(stills[3:])]))
    with atomic_file(FOLDER / "bramble.gif") as stream:
        gif, period_s = GifWriter(stream), float(NES.frame_period)
        # Every third frame: an even stride would catch only one side of the flicker.
        for step in FILM[::3]:
            gif.add(screens[step], (step - FILM.start) * period_s)
        gif.finish(len(FILM) * period_s)


if __name__ == "__main__":
    main()
