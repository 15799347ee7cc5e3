"""The rules of one room. Nothing here draws or sounds: what happens is listed in `events`."""

from math import dist

import numpy as np
from guard import Guard
from wick import Wick

import bios
from bios import Vec2

LANTERN_GLOW, LAMP_GLOW = 42, 26  # pixels
KINDLING_FRAMES = 36


class Room:
    def __init__(self, level):
        self.level = level
        self.walls = bios.Walls(level.grid("solid"), level.tile_size)
        self.screens = bios.Walls(level.grid("opaque"), level.tile_size)
        self.cold, self.lit = self.places("lamp"), []
        (self.gate,) = self.places("gate")
        self.start_over()

    def start_over(self):
        """Put everyone back. Lamps stay lit."""
        self.wick = Wick(self.level.object("start").center)
        self.guards = [Guard(drawn) for drawn in self.level.find(kind="guard")]
        self.events = []
        self.frames = self.kindling = self.glow = 0
        self.hidden = False
        self.noise = None  # the latest: (position, reach, frame)

    def places(self, kind):
        return [
            Vec2(16 * column + 8, 16 * row + 8) for row, column in np.argwhere(self.level.grid(kind)).tolist()
        ]

    def is_on(self, kind, position):
        column, row = self.level.cell_at(*position)
        return bool(self.level.grid(kind, default=False)[row, column])

    def near_wick(self, places, distance):
        return [place for place in places if dist(place, self.wick.position) < distance]

    def update(self, pad):
        self.events = []
        self.frames += 1
        self.wick.update(self, pad)
        self.kindle()
        self.glow = LANTERN_GLOW if self.wick.lantern_open or self.near_wick(self.lit, LAMP_GLOW) else 0
        self.hidden = not self.glow and self.is_on("cover", self.wick.position)
        for guard in self.guards:
            guard.update(self)
        if self.near_wick([guard.position for guard in self.guards], 5 if self.hidden else 10):
            self.events.append("caught")
        elif not self.cold and self.near_wick([self.gate], 15):
            self.events.append("leave")

    def kindle(self):
        lamps = self.near_wick(self.cold, 21) if self.wick.lantern_open else []
        self.kindling = self.kindling + 1 if lamps else 0
        if self.kindling == 1:
            self.events.append("kindle")
        elif self.kindling == KINDLING_FRAMES:
            self.kindling = 0
            self.cold.remove(lamps[0])
            self.lit.append(lamps[0])
            self.make_noise(lamps[0], 64, "flare" if self.cold else "gate")

    def make_noise(self, position, reach, event):
        self.events.append(event)
        self.noise = position, reach, self.frames
        for guard in self.guards:
            if dist(guard.position, position) < reach:
                guard.hear(self, position)
