"""The status bar. The NES has one tile layer, so the bar takes its top lines and keeps them still."""

import numpy as np
from hero import HEARTS

LINES = 32


class StatusBar:
    def __init__(self, video, level):
        # The level and its sky hold all four palettes, so the bar is drawn in one of the level's.
        art = video.load("status.png", frame_size=(8, 8), palettes=level.palettes)
        self.layer = art.layer("status", z=10, lines=(0, LINES - 1), scroll=(0, 3))
        self.layer.tiles = np.zeros((5, 32), int)
        self.write(4, "_" * 32)

    def write(self, row, text):
        """The sheet is in ASCII order from the space. # and $ are hearts, % is a berry and & a mouse."""
        self.layer.tiles[row] = np.frombuffer(text.center(32).encode(), np.uint8) - ord(" ")

    def view(self, journey, hearts, message):
        health = ("#" * hearts).ljust(HEARTS, "$")
        self.write(1, f"{health}   &*{journey.lives:<2}   %*{journey.berries:02}     {journey.score:06}")
        self.write(3, message)
        return self.layer
