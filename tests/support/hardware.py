"""Small consoles to test on, set up through registers and memories."""

import numpy as np

from vconsole import Console

WHITE, BLACK, RED, GREEN, BLUE = (255, 255, 255), (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def lit(profile):
    """A console with its display on, on the first dot of VBlank. Tile n is all colour n, for n up to 3."""
    console = Console(profile)
    console.debug.report_drops = False
    console.vram.tiles[0] = np.arange(4).repeat(64).reshape(4, 8, 8)
    console.palette_ram[0] = [BLACK, WHITE, RED, GREEN]
    console.palette_ram[profile.first_sprite_palette + 1] = [BLACK, WHITE, BLUE, GREEN]
    console.atlases.upload(np.ones((64, 512), np.uint8))
    console.reg.DISPLAY = 1
    return console


def cost(console, action):
    before = console.cycle
    action()
    return console.cycle - before


def show_sprites(console, boxes):
    """White sprites, from (x, y, width)."""
    for index, (x, y, width) in enumerate(boxes):
        console.oam.set(index, x=x, y=y, width=width, source=1, palette=1)
    console.oam.dma(len(boxes), timed=False)


def white_columns(console, line):
    return np.flatnonzero((console.screen[line] == 255).all(axis=1)).tolist()


class Script:
    """A generator function as the console's program."""

    def __init__(self, console, main):
        self.resume = main(console).__next__
        console.insert(self)

    def activate(self):
        pass

    def explain(self, error):
        return RuntimeError(f"explained: {error}")
