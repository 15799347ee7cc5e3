"""The tutorial's picture, from the page's own code."""

import tempfile
from pathlib import Path

import numpy as np

from tests.support.tutorial import PAGE, write_game
from vconsole import Button
from vconsole.cartridge.pictures import save_png
from vconsole.testing import play, tap, wait

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        console = play(write_game(Path(folder) / "catcher"), wait(2))
        title, game = console.screen, play(console, tap(Button.START), wait(170)).screen
    picture = np.hstack([title, np.full((144, 4, 3), 255, np.uint8), game]).repeat(2, 0).repeat(2, 1)
    target = PAGE.parent / "images" / "tutorial" / "catcher.png"
    target.parent.mkdir(exist_ok=True)
    save_png(target, picture)
