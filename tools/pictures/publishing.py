"""What the picture scripts share. A name is a path under docs/images."""

from collections.abc import Iterable, Mapping

import numpy as np

from tools.folders import IMAGES, RECORDINGS
from vconsole.cartridge.files import atomic_file
from vconsole.cartridge.pictures import Picture, save_png
from vconsole.host.desktop.capture.gif import GifWriter
from vconsole.testing import replay


def publish(name: str, picture: Picture, scale: int = 1) -> None:
    save_png(IMAGES / name, picture.repeat(scale, 0).repeat(scale, 1))


def side_by_side(*pictures: Picture, gap: int, grey: int) -> Picture:
    between = np.full((len(pictures[0]), gap, 3), grey, np.uint8)
    return np.hstack([part for picture in pictures for part in (between, picture)][1:])


def screens_of_the_win(game: str, steps: Iterable[int]) -> dict[int, Picture]:
    """The screen after each of these steps of a game's winning recording."""
    screens, wanted = {}, set(steps)

    def watch(console):
        if console.steps in wanted:
            screens[console.steps] = console.screen

    replay(game, RECORDINGS / f"{game}_win.vrec", watch, every=600)
    return screens


def publish_film(name: str, screens: Mapping[int, Picture], steps: range, period_s: float) -> None:
    with atomic_file(IMAGES / name) as stream:
        gif = GifWriter(stream)
        for step in steps:
            gif.add(screens[step], (step - steps.start) * period_s)
        gif.finish((steps.stop - steps.start) * period_s)
