"""Parallax from one layer: every line of the land scrolls at its own speed, over a still sky."""

import numpy as np
from assets import HEIGHT, art

import bios

HORIZON = 160
# (first line, pixels a frame): three banks of cloud, the far mountains and the near hills.
STRIPS = [(0, 2.2), (24, 1.3), (36, 0.7), (100, 0.15), (144, 0.4)]

SPEEDS = np.zeros(HEIGHT)
for first, speed in STRIPS:
    SPEEDS[first:] = speed
SPEEDS[HORIZON:] = np.linspace(0.5, 4.5, (HEIGHT - HORIZON) // 2).repeat(2)  # the sea, a wave to two lines


class Scenery:
    def __init__(self, video, number):
        self.sky = art(video, f"sky{number}").layer("sky", z=-2)
        self.land = art(video, f"land{number}").layer("land", z=-1, wrap=bios.TileWrap.REPEAT)
        self.layers = [self.sky, self.land]
        self.distance = 0

    def update(self, speed=1):
        self.distance += speed
        self.land.line_scroll = SPEEDS * self.distance
