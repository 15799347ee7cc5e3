"""Make the pictures of docs/worlds.md, and copy the sheet that its example loads."""

import shutil
from pathlib import Path

import numpy as np

import bios
from vconsole import Button
from vconsole.cartridge.pictures import save_png
from vconsole.testing import play, tap, wait

ROOT = Path(__file__).resolve().parents[2]
SHEET = ROOT / "cartridges" / "islands" / "terrain.png"


def publish(name: str, picture: np.ndarray) -> None:
    save_png(ROOT / "docs" / "images" / "worlds" / name, picture.repeat(2, 0).repeat(2, 1))


def main() -> None:
    console = play("islands", wait(20))
    title = console.screen
    play(console, tap(Button.START), wait(40))
    publish("islands.png", np.hstack([title, console.screen]))

    tiles = bios.read_image(SHEET).frames[0][..., :3].reshape(-1, 16, 16, 16, 3)
    spaced = np.pad(tiles, ((0, 0), (1, 1), (0, 0), (1, 1), (0, 0)))
    publish("sheet.png", spaced.reshape(-1, 16 * 18, 3))
    shutil.copyfile(SHEET, ROOT / "tests" / "doc_assets" / "worlds" / "terrain.png")


if __name__ == "__main__":
    main()
