"""Three-colour drawing. In every picture 0 is the hole, and 1, 2 and 3 run from dark to light."""

import numpy as np
from PIL import Image, ImageDraw

from tools.art.pixels import draw, save
from tools.art.shading import outline
from tools.folders import CARTRIDGES
from vconsole import NES

FOLDER = CARTRIDGES / "bramble"
DARK, MID, LIGHT = 1, 2, 3


def typed(rows):
    return draw(rows, ".o+#")


def write(name, pixels, *palettes):
    """Save a picture whose colours are given by their numbers in the NES's table."""
    numbers = [0x0F, *(number for palette in palettes for number in palette)]
    save(FOLDER / name, pixels, [tuple(NES.color.decode(number)) for number in numbers])


def in_palette(pixels, number):
    """Move a picture to another of its file's palettes."""
    return np.where(pixels, pixels + 3 * number, 0).astype(np.uint8)


def stroke(size, points, color, width=1):
    image = Image.new("L", size)
    ImageDraw.Draw(image).line(points, color, width)
    return np.array(image)


def oval(size, x, y, across, down=None):
    """Which pixels are inside an ellipse, given by its centre and radii."""
    rows, columns = np.indices(size[::-1]) + 0.5
    return ((columns - x) / across) ** 2 + ((rows - y) / (down or across)) ** 2 <= 1


def checker(size):
    return np.indices(size[::-1]).sum(axis=0) % 2 == 0


def outlined(pixels, color=DARK):
    return outline(pixels.astype(np.uint8), color)


def puffs(size, balls):
    """Leaves or cloud: balls (x, y, radius) from the back to the front, lit from the top left."""
    pixels = np.zeros(size[::-1], np.uint8)
    for x, y, radius in balls:
        ball = oval(size, x, y, radius)
        pixels[ball] = DARK
        pixels[ball & oval(size, x - 0.5, y - 1, radius) & checker(size)] = MID
        pixels[ball & oval(size, x - 1, y - 3, radius)] = MID
        pixels[ball & ~oval(size, x + 1, y + 2, radius)] = LIGHT
    return pixels
