"""Make the pictures of docs/worlds.md, and the files that its examples and those of docs/ldtk.md load."""

import shutil

import numpy as np

import bios
from tools import ldtk_samples as ldtk
from tools.folders import CARTRIDGES, DOC_ASSETS
from tools.pictures.publishing import publish
from vconsole import Button
from vconsole.testing import hold, play, tap, wait

SHEET = CARTRIDGES / "islands" / "terrain.png"


def main() -> None:
    console = play("islands", wait(20))
    title = console.screen
    play(console, tap(Button.START), wait(40))
    publish("worlds/islands.png", np.hstack([title, console.screen]), 2)

    console = play("quarry", wait(5), hold(Button.RIGHT, 38), hold(Button.UP, 100))
    on_ladder = console.screen
    play(console, hold(Button.UP, 30), hold(Button.RIGHT, 45))
    publish("worlds/quarry.png", np.hstack([on_ladder, console.screen]), 2)

    tiles = bios.read_image(SHEET).frames[0][..., :3].reshape(-1, 16, 16, 16, 3)
    spaced = np.pad(tiles, ((0, 0), (1, 1), (0, 0), (1, 1), (0, 0)))
    publish("worlds/sheet.png", spaced.reshape(-1, 16 * 18, 3), 2)
    shutil.copyfile(SHEET, DOC_ASSETS / "worlds" / "terrain.png")
    write_ldtk_example()


def write_ldtk_example() -> None:
    folder = DOC_ASSETS / "ldtk"
    folder.mkdir(exist_ok=True)
    shutil.copyfile(CARTRIDGES / "quarry" / "miner.png", folder / "miner.png")
    picture = {"tilesetUid": 1, "x": 0, "y": 0, "w": 16, "h": 16}
    speed = ldtk.field("speed", "Float", 1.5)
    player = ldtk.entity("Player", 16, 16, (16, 16), __tile=picture, fieldInstances=[speed])
    layers = [
        ldtk.layer("Things", "Entities", (5, 3), 16, entityInstances=[player]),
        ldtk.int_grid("Ground", [[0] * 5, [0, 0, 0, 0, 1], [1] * 5], 16, layerDefUid=2),
    ]
    defs = {
        "tilesets": [ldtk.tileset("miner.png", (80, 16), 16)],
        "layers": [ldtk.int_grid_definition(2, "dirt")],
    }
    ldtk.write_project(folder / "world.ldtk", [ldtk.level("Cave", (80, 48), layers)], defs)


if __name__ == "__main__":
    main()
