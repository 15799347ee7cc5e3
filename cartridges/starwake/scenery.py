"""The parallax comes from one layer, in which each line scrolls at its own speed, over a still sky."""

import numpy as np
from assets import HEIGHT, art

import bios

HORIZON = 160
# Each strip has a first line and a speed in pixels a tick: three banks of cloud, mountains and hills.
STRIPS = [(0, 2.2), (24, 1.3), (36, 0.7), (100, 0.15), (144, 0.4)]


def line_speeds():
    speeds = np.zeros(HEIGHT)
    for first_line, speed in STRIPS:
        speeds[first_line:] = speed
    # The sea is faster the nearer it is. Each wave is two lines high, so lines move in pairs.
    speeds[HORIZON:] = np.linspace(0.5, 4.5, (HEIGHT - HORIZON) // 2).repeat(2)
    return speeds


class Scenery:
    def __init__(self, video, number):
        self.sky = art(video, f"sky{number}").layer("sky", z=-2)
        self.land = art(video, f"land{number}").layer("land", z=-1, wrap=bios.TileWrap.REPEAT)
        self.layers = [self.sky, self.land]
        self.line_speeds = line_speeds()
        self.distance = 0

    def update(self, speed=1):
        self.distance += speed
        self.land.line_scroll = self.line_speeds * self.distance
