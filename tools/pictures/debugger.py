"""Make the pictures of docs/debugger.md and docs/debugger-practice.md: python -m tools.pictures.debugger"""

import tempfile

import numpy as np

from tools.harness.debugger import User, write_faults
from tools.pictures.publishing import publish
from vconsole import Button
from vconsole.debugger import PANELS


def panel_of(user: User, panel: str) -> np.ndarray:
    user.bench.go(panel)
    return user.picture()[26:640, user.panel_rect.x - 4 :]


def on_sprite(user: User, entry: int) -> User:
    user.look()
    left, top, right, bottom = user.bench.band.sprites.boxes[entry].tolist()
    user.click_pixel((left + right) // 2, (top + bottom) // 2)
    return user


def in_level(user: User) -> User:
    """Bramble, a few seconds into its first level."""
    for _ in range(2):
        user.play(1, Button.START)
        user.play(170)
    user.play(59, Button.RIGHT)
    user.bench.go("state")
    user.look()
    user.play(1, Button.RIGHT)
    return user


def panels() -> None:
    patrol = User("patrol", 100, "paths")
    patrol.play(1, Button.A)
    patrol.play(12)
    publish("debugger/overlay.png", on_sprite(patrol, 5).picture())
    bramble = in_level(User("bramble", 100))
    bramble.session.pause()
    publish("debugger/state.png", bramble.picture())
    raster = User("raster", 90)
    raster.click_pixel(80, 110)
    crab = on_sprite(User("crab", 90), 2)
    town = User("effects", 20)
    town.click_pixel(200, 48)
    town.key("B")
    town.fill_in("breakpoint", "DISPLAY")
    town.key("F6")
    shown = {"maps": raster, "registers": raster, "events": raster, "sound": bramble, "time": bramble}
    shown |= {"vram": town, "memory": town, "breaks": town, "oam": crab, "paths": crab, "pixel": crab}
    for panel in PANELS:
        if panel != "state":
            publish(f"debugger/{panel}.png", panel_of(shown.get(panel, patrol), panel))


def faults() -> None:
    with tempfile.TemporaryDirectory() as folder:
        game_faults(User(write_faults(folder, "cellar.py"), 10))
        picture_faults(User(write_faults(folder)))


def game_faults(user: User) -> None:
    user.play(130)
    user.key("V")
    user.click_pixel(99, 90)
    publish("debugger/fault-wall.png", user.picture())
    user.click_pixel(30, 130)
    user.click("details")
    user.click("64, where")
    publish("debugger/fault-handler.png", user.picture())
    user.key("T")
    publish("debugger/fault-slow.png", user.picture())


def picture_faults(user: User) -> None:
    user.play(140)
    user.click_pixel(14, 44)
    user.click("OAM 12")
    publish("debugger/fault-dropped.png", user.picture())
    user.click_pixel(80, 92)
    user.click("colour 0:2")
    publish("debugger/fault-palette.png", user.picture())
    user.key("7")
    user.click("Previous overrun")
    user.click_at(user.control("chart").move(100, 13).topleft)
    publish("debugger/fault-overrun.png", user.picture())
    user.key("END")
    user.click_pixel(30, 96)
    user.click("BG0 'scenery'")
    publish("debugger/fault-split.png", user.picture())


if __name__ == "__main__":
    faults()
    panels()
