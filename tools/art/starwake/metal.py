"""The palette that all machines share, and bevelled plates to build them from."""

import numpy as np
from PIL import Image, ImageDraw

from tools.art import pixels
from tools.art.shading import dither, grid, lit
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "starwake" / "art"

INK, WHITE = 1, 2
STEEL, PAINT, GOLD, LAMP = (list(range(first, first + 6)) for first in (3, 9, 15, 21))
DARK = [INK, *STEEL[:3]]
RAMPS = {
    "steel": "#232040 #3c3c68 #5c6490 #8c9cbc #c4d4e4 #f4fcff",
    "gold": "#48202c #84402c #c07030 #eca840 #fcdc78 #fffcd0",
    "blue": "#141c58 #1c389c #2464d8 #38a0f4 #7cdcfc #d8fcff",
    "orange": "#501424 #9c2c20 #dc5820 #fc9030 #fcc868 #fff4c8",
    "red": "#380c30 #701438 #b02044 #e84454 #fc8878 #ffd4bc",
    "green": "#0c2834 #104c48 #187c5c #38b470 #90e488 #e8fcc0",
    "violet": "#20104c #3c1c80 #6830b4 #9c54dc #cc90f4 #f4d8ff",
    "cyan": "#083858 #086c90 #10acc8 #48e4ec #a8fcf8 #ffffff",
    "pink": "#580c48 #a01468 #e82888 #fc68ac #fcb4d8 #ffffff",
    "bone": "#302438 #5c4858 #907c7c #c4b0a0 #e8dcc4 #fffcec",
}


def palette(paint, lamp):
    ramps = (RAMPS[name].split() for name in ("steel", paint, "gold", lamp))
    return ["#000000", "#0c0820", "#ffffff", *(color for ramp in ramps for color in ramp)]


def save(name, frames, colors, columns=None):
    pixels.save(FOLDER / f"{name}.png", pixels.sheet(frames, columns), colors)


def grown(mask):
    wide = np.pad(mask, 1)
    return mask | wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]


def turned(points, degrees, about):
    turn = np.exp(1j * np.radians(degrees))
    return [(about[0] + (p := complex(x, y) * turn).real, about[1] + p.imag) for x, y in points]


class Hull:
    """A picture built up from outlined plates, lit from the upper left."""

    def __init__(self, width, height):
        self.pixels = pixels.blank(width, height)
        self.x, self.y = grid(width, height)

    def polygon(self, points):
        """`points` is pairs, or text such as "0,1 4,2 3,8"."""
        if isinstance(points, str):
            points = [tuple(map(float, point.split(","))) for point in points.split()]
        height, width = self.pixels.shape
        large = Image.new("1", (4 * width, 4 * height))
        ImageDraw.Draw(large).polygon([(4 * x, 4 * y) for x, y in points], 1)
        return np.array(large)[2::4, 2::4]

    def disc(self, x, y, across, down=None):
        return ((self.x - x) / across) ** 2 + ((self.y - y) / (down or across)) ** 2 <= 1

    def plate(self, shape, ramp, bevel=2, *, mirror=False, edge=True):
        """With `mirror`, its reflection in the middle line joins it."""
        mask = shape if isinstance(shape, np.ndarray) else self.polygon(shape)
        if mirror:
            mask = mask | mask[::-1]
        depth, inner = np.zeros(mask.shape), mask
        for _ in range(bevel):
            depth += inner
            inner = ~grown(~inner)
        height = np.pad(np.sin(depth / bevel * np.pi / 2) * bevel, 1, "edge")
        if bevel > 2:
            for axis in (0, 1):
                height = (np.roll(height, 1, axis) + 2 * height + np.roll(height, -1, axis)) / 4
        down, across = (slope[1:-1, 1:-1] for slope in np.gradient(height))
        level = 0.52 + 0.2 * across + 0.42 * down - 0.3 * (self.y / len(mask) - 0.5)
        if edge:
            self.pixels[grown(mask)] = INK
        self.pixels[mask] = dither(level, ramp, 0.35 * (bevel > 2))[mask]
        return mask

    def dome(self, x, y, across, ramp, down=None):
        mask = self.disc(x, y, across, down)
        self.pixels[grown(mask)] = INK
        level = lit((self.x - x) / across, (self.y - y) / (down or across))
        self.pixels[mask] = dither(level, ramp, 0.4)[mask]

    def lamp(self, x, y, across, down=None, heat=1.0):
        distance = np.hypot((self.x - x) / across, (self.y - y) / (down or across))
        self.pixels[grown(distance <= 1)] = INK
        self.pixels[distance <= 1] = dither(heat * (1.15 - 0.85 * distance), LAMP, 0.3)[distance <= 1]
