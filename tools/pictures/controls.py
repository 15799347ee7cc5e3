"""Make the pictures of docs/controls.md, from the real window on SDL's dummy driver."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pygame

from tools.pictures.publishing import publish
from vconsole.cli.commands import dispatch
from vconsole.host.desktop.display import pixels_of
from vconsole.host.desktop.launcher import Launcher, boot_cartridge
from vconsole.host.desktop.preferences import Preferences
from vconsole.host.desktop.window import Window
from vconsole.host.session.session import Session


def after(window, *keys, turns=12):
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, scancode=getattr(pygame, f"KSCAN_{key}"), mod=0))
        for _ in range(turns):
            window.tick()
    window.session.notify("")
    window.tick()
    return np.pad(pixels_of(window.display.surface), ((0, 0), (4, 4), (0, 0)), constant_values=255)


def main(folder):
    os.environ.update(SDL_VIDEODRIVER="dummy", VCONSOLE_DATA=str(folder))
    dispatch(["new", str(folder / "demo")])
    window = Window(Session(boot_cartridge()), scale=3)
    window.add(Preferences(window))
    window.add(Launcher(window, folder))
    publish("controls/menu.png", np.hstack([after(window, "T", turns=60), after(window, "X")]))
    after(window, "RETURN", turns=50)
    pages = [after(window, "F3", "RETURN", "DOWN", "RETURN"), after(window, "TAB", "DOWN", "RETURN")]
    publish("controls/settings.png", np.hstack(pages))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
