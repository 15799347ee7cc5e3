"""The plain harbour that each page starts from."""

import math
from dataclasses import dataclass

import numpy as np

import bios

TINTS = {"red": (1, 0.3, 0.25), "green": (0.3, 1, 0.4), "blue": (0.35, 0.5, 1), "white": (1, 1, 1)}


@dataclass
class Stage:
    """One tick's frame, for a page to change."""

    frame: bios.Frame
    sky: bios.TileLayer
    town: bios.TileLayer
    actors: bios.SpriteLayer
    seconds: float
    scenery: "Scenery"
    page: int

    def wave(self, period, shift=0):
        """Return a value that swings between -1 and 1, once in `period` seconds."""
        return math.sin(math.tau * (self.seconds / period + shift))

    def disc(self, tint, x, y, **fields):
        """Return a ball 64 pixels wide, centred on (x, y)."""
        scenery = self.scenery
        key = f"{tint} disc {self.page}"  # A new key on each page stops it sliding from its old place.
        art = {"size": (64, 64), "atlas": scenery.disc.atlas, "palette": scenery.tints[tint]}
        return bios.Sprite(key, x, y, origin=(32, 32), pivot=(32, 32), **art, **fields)


class Scenery:
    def __init__(self, video):
        self.sky, self.town, self.disc = (video.load(f"{name}.png") for name in ("sky", "town", "disc"))
        self.things = video.load("things.png", frame_size=(32, 48))
        self.tints = {
            name: video.upload_palette(np.rint(np.multiply(self.disc.palette.colors, (*tint, 1))).astype(int))
            for name, tint in TINTS.items()
        }

    def stage(self, page, ticks):
        seconds = ticks / 60
        sky = self.sky.layer("sky", z=0, wrap=bios.TileWrap.REPEAT)
        town = self.town.layer("town", z=1, wrap=bios.TileWrap.REPEAT)
        sprites = [
            self.things.sprite(name, x=32 + 52 * n, y=46 + 4 * math.sin(2 * seconds + 2 * n), tile=4 * n)
            for n, name in enumerate(("balloon", "ghost", "gem"))
        ]
        actors = bios.SpriteLayer("actors", sprites, z=2)
        return Stage(bios.Frame([sky, town, actors], "#101020"), sky, town, actors, seconds, self, page)
