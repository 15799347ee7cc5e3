"""The title's lettering: slanted strokes in two-tone chrome."""

import numpy as np
from PIL import Image, ImageDraw

from tools.art import pixels
from tools.art.shading import dither
from tools.art.starwake.metal import GOLD, INK, PAINT, WHITE, grown, palette, save

# Each letter's width, and its strokes on a grid 8 high.
LETTERS = {
    "S": (6, ["6,0 1,0 0,1 0,3 1,4 5,4 6,5 6,7 5,8 0,8"]),
    "T": (6, ["0,0 6,0", "3,0 3,8"]),
    "A": (6, ["0,8 0,2 2,0 6,0 6,8", "0,5 6,5"]),
    "R": (6, ["0,8 0,0 5,0 6,1 6,3 5,4 2,4 6,8"]),
    "W": (8, ["0,0 0,8 1,8 4,4 7,8 8,8 8,0"]),
    "K": (6, ["0,0 0,8", "6,0 2,4 0,4", "2,4 6,8"]),
    "E": (6, ["6,0 1,0 0,1 0,8 6,8", "0,4 4,4"]),
}
WIDTH, HEIGHT, UNIT, FINE = 272, 56, 3.3, 4


def lettering():
    large = Image.new("1", (WIDTH * FINE, HEIGHT * FINE))
    pen, left = ImageDraw.Draw(large), 12
    for letter in "STARWAKE":
        width, strokes = LETTERS[letter]
        for stroke in strokes:
            points = [tuple(map(float, point.split(","))) for point in stroke.split()]
            points = [((left + UNIT * x + 0.9 * (8 - y)) * FINE, (9 + 3.6 * y) * FINE) for x, y in points]
            pen.line(points, 1, 6 * FINE, "curve")
            for x, y in points:
                pen.circle((x, y), 3 * FINE - 1, 1)
        left += UNIT * width + 10
    return np.array(large)[2::FINE, 2::FINE]


def main():
    mask, picture = lettering(), pixels.blank(WIDTH, HEIGHT)
    rows, columns = np.indices(mask.shape)
    for drop in range(4):
        picture[np.roll(grown(grown(mask)), drop, 0)] = INK
    picture[np.roll(mask, 2, 0)] = PAINT[1]
    sky, ground = dither(1.25 - rows / 24, PAINT[2:], 0.6), dither((rows - 22) / 17, GOLD[1:], 0.6)
    picture[mask] = np.where(rows < 24, sky, ground)[mask]
    picture[mask & (~np.roll(mask, 1, 0) | (rows == 23))] = WHITE
    wake = (abs(rows - 49) < columns / 130) & (columns > 6) & (columns < 250)
    picture[wake] = dither(columns / 240, PAINT[1:])[wake]
    picture[np.sqrt(abs(columns - 252)) + np.sqrt(1.6 * abs(rows - 49)) < 3.3] = WHITE
    save("logo", [picture], palette("blue", "cyan"))
