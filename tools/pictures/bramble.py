"""Make the pictures of the bramble cartridge, from the recording of a win."""

import numpy as np

from tools.pictures.publishing import publish, publish_film, screens_of_the_win
from vconsole import NES

STILLS = [30, 700, 3150, 6150, 7460, 9841]
FILM = range(2780, 3260, 3)  # An even stride would catch only one side of the flicker.


def main():
    screens = screens_of_the_win("bramble", [*STILLS, *FILM])
    stills = [screens[step] for step in STILLS]
    publish("games/bramble.png", np.vstack([np.hstack(stills[:3]), np.hstack(stills[3:])]))
    publish_film("games/bramble.gif", screens, FILM, float(NES.frame_period))


if __name__ == "__main__":
    main()
