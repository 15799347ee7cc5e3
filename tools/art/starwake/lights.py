"""Bullets, shots, stars and explosions."""

import numpy as np

from tools.art import pixels
from tools.art.shading import dither, grid
from tools.art.starwake.craft import LEGEND
from tools.art.starwake.metal import GOLD, LAMP, PAINT, WHITE, palette, save

BALL = "..aaaa.. .acddca. acdWWdca adWWWWda adWWWWda acdWWdca .acddca. ..aaaa.."
BEAD = "........ ...bb... ..cddc.. .bdWWdb. .bdWWdb. ..cddc.. ...bb... ........"
SHOT = "......mmnnooppo. mmnnooppqqrrWWWq mmnnooppqqrrWWWq ......mmnnooppo."
# Three sizes of star, and a ship's core.
STARS = [
    "...j.... ...k.... ..jWj... jkWWWkj. ..jWj... ...k.... ...j.... ........",
    "........ ........ ...k.... ..kWk... ...k.... ........ ........ ........",
    "........ ........ ........ ...k.... ........ ........ ........ ........",
    "........ ...##... ..#WW#.. .#WppW#. .#WppW#. ..#WW#.. ...##... ........",
]
FIRE = ["#000000", "#301c38", "#64243c", "#b03030", "#ec6428", "#fca838", "#fce478", "#ffffff"]


def recolored(picture, ramp):
    table = np.arange(32, dtype=np.uint8)
    table[PAINT] = ramp
    return table[picture]


def blast(age):
    """Puffs that fly apart, cool and break up as `age` goes from 0 to 1."""
    x, y = grid(32, 32)
    rng, heat = np.random.default_rng(4), np.zeros((32, 32))
    for puff in range(11):
        angle, reach = puff * 2.4, rng.uniform(3, 10.5) * (0.25 + 0.85 * age**0.6)
        radius = rng.uniform(5, 7.5) * np.sin(np.pi * (0.25 + 0.66 * age))
        distance = np.hypot(x - 16 - reach * np.cos(angle), y - 16 - reach * np.sin(angle)) / radius
        heat = np.maximum(heat, np.sqrt(np.maximum(1 - distance**2, 0)))
    level = heat * (1.1 - 0.75 * age) + 0.3 - 0.4 * age - np.hypot(x - 15, y - 14) / 60
    return np.where(heat > 0, dither(level, range(1, 8), 0.5), 0).astype(np.uint8)


def main():
    shapes = [pixels.draw(shape, LEGEND) for shape in (BALL, BEAD)]
    colors = palette("pink", "cyan")
    colors[GOLD[0] : GOLD[-1] + 1] = palette("orange", "cyan")[PAINT[0] : PAINT[-1] + 1]
    colors[LAMP[0] :] = palette("violet", "cyan")[PAINT[0] : PAINT[-1] + 1]
    save("bullets", [recolored(shape, ramp) for shape in shapes for ramp in (PAINT, GOLD, LAMP)], colors)

    shot = np.pad(pixels.draw(SHOT, LEGEND), ((2, 2), (0, 0)))
    second = np.where(shot > WHITE, shot - LAMP[0] + PAINT[0], shot)
    save("shots", [shot, second], palette("green", "cyan"))
    save("stars", [pixels.draw(star, LEGEND) for star in STARS], palette("red", "cyan"))
    save("blast", [blast(age) for age in np.linspace(0, 1, 8)], FIRE)
