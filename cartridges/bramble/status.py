"""The status bar: the top lines of the screen, where the one tile layer does not scroll."""

import numpy as np
from hero import HEARTS

import bios

LINES = 32


class StatusBar:
    def __init__(self, video, level):
        # The level and its sky hold all four palettes, so the bar is drawn in one of the level's.
        art = video.load("status.png", frame_size=(8, 8), palettes=level.palettes)
        self.layer = bios.TileLayer("status", np.zeros((5, 32), int), art.atlas, art.palette, z=10)
        self.layer.lines, self.layer.scroll = (0, LINES - 1), (0, 3)
        self.write(4, "_" * 32)

    def write(self, row, text):
        """The sheet is in ASCII order from the space. # and $ are hearts, % is a berry and & a mouse."""
        self.layer.tiles[row] = np.frombuffer(text.center(32).encode(), np.uint8) - ord(" ")

    def view(self, journey, hearts, message):
        health = ("#" * hearts).ljust(HEARTS, "$")
        self.write(1, f"{health}   &*{journey.lives:<2}   %*{journey.berries:02}     {journey.score:06}")
        self.write(3, message)
        return self.layer
