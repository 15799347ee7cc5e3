"""Make the pictures of docs/debugger.md: python -m tools.pictures.debugger"""

import tempfile

import numpy as np

from tools.harness.debugger import User, write_faults
from tools.pictures.publishing import publish
from vconsole import GBC, GENESIS, NES, SNES, Button
from vconsole.debugger import PANELS


def panel_of(user: User, panel: str) -> np.ndarray:
    user.bench.go(panel)
    return user.picture()[:654, user.control(PANELS[0]).x - 6 :]


def on_sprite(user: User, entry: int) -> User:
    user.look()
    left, top, right, bottom = user.bench.painter.boxes(user.bench.band)[entry].tolist()
    user.click_pixel((left + right) // 2, (top + bottom) // 2)
    return user


def panels() -> None:
    patrol = User("patrol", 100, "paths")
    patrol.play(1, Button.A)
    patrol.play(12)
    patrol.look()
    publish("debugger/overlay.png", on_sprite(patrol, 5).picture())
    raster, crab = User("raster", 90), on_sprite(User("crab", 90), 2)
    town = User("effects", 20)
    town.click_pixel(200, 48)
    raster.click_pixel(80, 110)
    shown = {"vram": town, "maps": raster, "registers": raster, "events": raster, "pixel": crab}
    for panel in PANELS:
        publish(
            f"debugger/{panel}.png",
            panel_of(shown.get(panel, crab if panel in ("oam", "paths") else patrol), panel),
        )


def profiles() -> None:
    games = {GBC: "mascot", NES: "bramble", SNES: "effects", GENESIS: "patrol"}
    users = {profile.name: User(game, 100, profile=profile) for profile, game in games.items()}
    users["nes"].play(1, Button.START)
    users["nes"].play(170)
    users["nes"].play(60, Button.RIGHT)
    for name, user in (users | {"expanded": User("swarm", 90)}).items():
        pictures = [panel_of(on_sprite(user, 0), panel) for panel in PANELS]
        publish(f"debugger/{name}.png", np.vstack([np.hstack(pictures[row : row + 3]) for row in (0, 3, 6)]))


def faults() -> None:
    with tempfile.TemporaryDirectory() as folder:
        user = User(write_faults(folder), 140)
    user.click_pixel(14, 44)
    user.click("OAM 12")
    publish("debugger/fault-dropped.png", user.picture())
    user.click_pixel(80, 92)
    user.click("colour 0:2")
    publish("debugger/fault-palette.png", user.picture())
    user.key("7")
    user.click("Previous overrun")
    user.click_at(user.control("chart").move(40, 12).topleft)
    publish("debugger/fault-overrun.png", user.picture())
    user.key("END")
    user.click_pixel(30, 96)
    user.click("BG0 'scenery'")
    publish("debugger/fault-split.png", user.picture())


if __name__ == "__main__":
    faults()
    panels()
    profiles()
