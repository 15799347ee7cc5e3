"""Make Starwake's still and moving pictures from the winning recording."""

from pathlib import Path

import numpy as np
from PIL import Image

from vconsole import load
from vconsole.cartridge.pictures import save_png
from vconsole.cartridge.recording import read_recording

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs" / "images" / "games"
STILL, CLIP = 8295, range(8230, 8380, 5)  # Every line moves, so a frame of the GIF is dear.
COLORS = 80


def save_clip(path, pictures):
    palette = Image.fromarray(np.vstack(pictures[::6])).quantize(COLORS, Image.Quantize.FASTOCTREE)
    frames = [Image.fromarray(one).quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=80, loop=0, optimize=True)


def main():
    FOLDER.mkdir(parents=True, exist_ok=True)
    console, clip = load("starwake"), []
    for pads in read_recording(ROOT / "tests" / "games" / "recordings" / "starwake_win.vrec").inputs:
        console.step(buttons=pads)
        if console.steps in CLIP:
            clip.append(console.screen)
        if console.steps == STILL:
            save_png(FOLDER / "starwake.png", console.screen)
        if console.steps == CLIP.stop:
            break
    save_clip(FOLDER / "starwake.gif", clip)


if __name__ == "__main__":
    main()
