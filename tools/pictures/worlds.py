"""Make the pictures of docs/worlds.md, and copy the sheet that its example loads."""

import shutil

import numpy as np

import bios
from tools.folders import CARTRIDGES, DOC_ASSETS
from tools.pictures.publishing import publish
from vconsole import Button
from vconsole.testing import play, tap, wait

SHEET = CARTRIDGES / "islands" / "terrain.png"


def main() -> None:
    console = play("islands", wait(20))
    title = console.screen
    play(console, tap(Button.START), wait(40))
    publish("worlds/islands.png", np.hstack([title, console.screen]), 2)

    tiles = bios.read_image(SHEET).frames[0][..., :3].reshape(-1, 16, 16, 16, 3)
    spaced = np.pad(tiles, ((0, 0), (1, 1), (0, 0), (1, 1), (0, 0)))
    publish("worlds/sheet.png", spaced.reshape(-1, 16 * 18, 3), 2)
    shutil.copyfile(SHEET, DOC_ASSETS / "worlds" / "terrain.png")


if __name__ == "__main__":
    main()
