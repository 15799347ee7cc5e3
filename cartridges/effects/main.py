"""A gallery of every effect, blend mode, scope and kind of region. Left and Right turn the pages."""

from pages import PAGES
from scenery import Scenery

import bios
from vconsole import Button

TITLE = "Effects gallery"
PROFILE = "snes"


def main(console):
    video = bios.Video(console)
    scenery = Scenery(video)
    number = ticks = 0
    while True:
        pressed = console.pad.pressed
        if turn := (Button.RIGHT in pressed) - (Button.LEFT in pressed):
            number = (number + turn) % len(PAGES)
            ticks = 0
        page = PAGES[number]
        stage = scenery.stage(number, ticks)
        if Button.A not in console.pad.held:  # Holding A shows the page without its effect.
            page.apply(stage)
        frame = stage.frame
        frame.layers = [
            *frame.layers,
            bios.Text(page.title, 8, 6, "#f8e070", outline=True),
            bios.Text(f"< {number + 1}/{len(PAGES)} >", 248, 6, align="right", outline=True),
            bios.Text(page.caption, 128, 210, align="center", outline=True),
        ]
        video.submit(frame)
        ticks += 1
        yield
