"""The rules of one room. They neither draw nor play sounds, but list what happened in `events`."""

from math import dist
from typing import NamedTuple

import numpy as np
from guard import Guard
from wick import Wick

import bios
from bios import Vec2

TILE = 16
# These distances are in pixels.
LANTERN_RADIUS = 42
LAMP_RADIUS = 26
KINDLING_DISTANCE = 21
GATE_DISTANCE = 15
CATCH_DISTANCE = 10
HIDDEN_CATCH_DISTANCE = 5
FLARE_NOISE_REACH = 64

KINDLING_TICKS = 36


class Noise(NamedTuple):
    position: Vec2
    reach: int
    tick: int


class Room:
    def __init__(self, level):
        self.level = level
        # Water and tables stop feet, but sight and pebbles pass over them.
        self.walls = bios.Walls(level.grid("solid"), level.tile_size)
        self.opaque_walls = bios.Walls(level.grid("opaque"), level.tile_size)
        self.unlit_lamps = self.tile_centers("lamp")
        self.lit_lamps = []
        self.gate = self.tile_centers("gate")[0]
        self.start_over()

    def start_over(self):
        """Put Wick and the guards back at their starts. Lamps stay lit."""
        self.wick = Wick(self.level.object("start").center)
        self.guards = [Guard(patrol) for patrol in self.level.find(kind="guard")]
        self.events = []
        self.ticks = 0
        self.kindling_ticks = 0
        self.light_around_wick = 0  # This is a radius, within which any guard notices him.
        self.wick_hidden = False
        self.last_noise = None

    def tile_centers(self, kind):
        cells = np.argwhere(self.level.grid(kind)).tolist()
        return [Vec2(TILE * column + TILE // 2, TILE * row + TILE // 2) for row, column in cells]

    def is_on(self, kind, position):
        column, row = self.level.cell_at(*position)
        return bool(self.level.grid(kind, default=False)[row, column])

    def near_wick(self, points, distance):
        return [point for point in points if dist(point, self.wick.position) < distance]

    def update(self, pad):
        self.events = []
        self.ticks += 1
        self.wick.update(self, pad)
        self.kindle()

        in_light = self.wick.lantern_open or self.near_wick(self.lit_lamps, LAMP_RADIUS)
        self.light_around_wick = LANTERN_RADIUS if in_light else 0
        self.wick_hidden = not in_light and self.is_on("cover", self.wick.position)
        for guard in self.guards:
            guard.update(self)

        catch_distance = HIDDEN_CATCH_DISTANCE if self.wick_hidden else CATCH_DISTANCE
        if self.near_wick([guard.position for guard in self.guards], catch_distance):
            self.events.append("caught")
        elif not self.unlit_lamps and self.near_wick([self.gate], GATE_DISTANCE):
            self.events.append("leave")

    def kindle(self):
        """Light a lamp once Wick has stood beside it for long enough with his lantern open."""
        lamps = self.near_wick(self.unlit_lamps, KINDLING_DISTANCE) if self.wick.lantern_open else []
        self.kindling_ticks = self.kindling_ticks + 1 if lamps else 0
        if self.kindling_ticks == 1:
            self.events.append("kindle")
        elif self.kindling_ticks == KINDLING_TICKS:
            self.kindling_ticks = 0
            self.unlit_lamps.remove(lamps[0])
            self.lit_lamps.append(lamps[0])
            # The last lamp opens the gate.
            self.make_noise(lamps[0], FLARE_NOISE_REACH, "flare" if self.unlit_lamps else "gate")

    def make_noise(self, position, reach, event):
        self.events.append(event)
        self.last_noise = Noise(position, reach, self.ticks)
        for guard in self.guards:
            if dist(guard.position, position) < reach:
                guard.hear(self, position)
