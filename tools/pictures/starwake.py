"""Make Starwake's still and moving pictures from the winning recording."""

import numpy as np
from PIL import Image

from tools.folders import IMAGES
from tools.pictures.publishing import publish, screens_of_the_win

STILL, CLIP = 8295, range(8230, 8380, 5)  # Every line moves, so a frame of the GIF is dear.
COLORS = 80


def save_clip(path, pictures):
    palette = Image.fromarray(np.vstack(pictures[::6])).quantize(COLORS, Image.Quantize.FASTOCTREE)
    frames = [Image.fromarray(one).quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=80, loop=0, optimize=True)


def main():
    screens = screens_of_the_win("starwake", [STILL, *CLIP])
    publish("games/starwake.png", screens[STILL])
    save_clip(IMAGES / "games" / "starwake.gif", [screens[step] for step in CLIP])


if __name__ == "__main__":
    main()
