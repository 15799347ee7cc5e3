"""The still sky of each stage and of the ending, and the strips that scroll over it.

A line belongs to one strip only, so each strip stands on the plain colour that the one behind it ends in.
The rows match `STRIPS` in the cartridge's scenery.py. Gaps in the sea let the sky's reflection through.
"""

import numpy as np
from PIL import ImageColor

from tools.art import pixels
from tools.art.shading import dither, grid, lit
from tools.art.starwake.metal import FOLDER

WIDTH, HEIGHT, HORIZON = 512, 224, 160
SKY, ORB, LAND, SEA = list(range(1, 13)), list(range(13, 21)), list(range(21, 29)), list(range(29, 35))
STAR, AURORA = 35, list(range(36, 42))
THEMES = [
    ("#100c30 #281850 #582468 #a03c68", "#582468 #a83c64 #e08060", "#140c2c #34205c #683070 #b85878",
     "#0c0c2c #28205c #743c78"),
    ("#040818 #081834 #0c3050 #185868", "#0c2040 #386890 #a4ccdc", "#061024 #14305c #346090 #8cc0d8",
     "#040c20 #0c2c50 #2c7088"),
    ("#08040c #1c0818 #400c20 #781c20", "#400c20 #b83820 #fcd080", "#0c040c #280c1c #501828 #b04828",
     "#140408 #480c14 #b03c18"),
    ("#182c70 #3c58a8 #b878a0 #fcb078", "#f8a878 #fcd890 #fffce8", "#202858 #484888 #9870a0 #fcc8a0",
     "#142868 #3858a8 #c090b0"),
]  # fmt: skip


def gradient(stops, count):
    colors = np.array([ImageColor.getrgb(stop) for stop in stops.split()])
    at = np.linspace(0, len(colors) - 1, count)
    channels = [np.interp(at, range(len(colors)), channel) for channel in colors.T]
    return [tuple(color) for color in np.transpose(channels).round().astype(int).tolist()]


def ridge(rng, knots):
    """A jagged line in 0..1 whose ends meet."""
    line = np.zeros(WIDTH)
    for octave in range(4):
        at = np.linspace(0, WIDTH, knots * 2**octave, endpoint=False)
        line += np.interp(range(WIDTH), at, rng.random(len(at)), period=WIDTH) / 2.1**octave
    return (line - line.min()) / np.ptp(line)


def sky(stage, rng):
    x, y = grid(320, HEIGHT)
    picture = dither((y / HORIZON) ** 1.25, SKY)
    picture[rng.random(x.shape) < 0.012 * (1 - y / 130)] = SKY[-1]
    picture[rng.random(x.shape) < 0.004 * (1 - y / 110)] = STAR
    center, radius = ((214, 108), (84, 78), (168, 88), (250, 124))[stage], (42, 27, 36, 22)[stage]
    dx, dy = (x - center[0]) / radius, (y - center[1]) / radius
    distance = np.hypot(dx, dy)
    if stage == 0:
        bands = 0.1 * np.sin(11 * (dy + 0.25 * dx) + 2 * np.sin(5 * dy + dx))
        picture[distance < 1] = dither(0.9 * lit(dx, dy) + bands - 0.05, ORB)[distance < 1]
        ring = np.hypot(dx - 0.25 * dy, 5.5 * (dy + 0.25 * dx))
        shown = (abs(ring - 1.72) < 0.36) & (abs(ring - 1.82) > 0.04) & ((distance > 1) | (dy + dx / 4 > 0))
        picture[shown] = dither(0.55 - 0.2 * dx + 0.1 * np.sin(25 * ring), ORB)[shown]
    elif stage == 1:
        for base, phase in ((104, 0), (74, 2.2)):
            above = base + 13 * np.sin(x / 41 + phase) + 5 * np.sin(x / 15 + phase) - x / 16 - y
            rays = 14 + 16 * ridge(rng, 40)[:320]
            level = np.where(above > 0, np.exp(-above / rays), np.exp(np.minimum(above, 0) / 2))
            level *= np.clip(x / 150 - 0.15 * phase, 0, 1)
            curtain = dither(level, [0, *AURORA])
            picture[curtain > 0] = curtain[curtain > 0]
        level = lit(dx, dy)
        for across, down, size in rng.uniform((-0.8, -0.8, 0.07), (0.8, 0.8, 0.22), (14, 3)):
            level -= 0.16 * (np.hypot(dx - across, dy - down) < size)
        picture[distance < 1] = dither(level, ORB)[distance < 1]
    else:
        angle = np.arctan2(dy, dx)
        flare = 0.3 + 0.07 * np.sin(7 * angle) + 0.05 * np.sin(17 * angle + 1) + 0.03 * np.sin(31 * angle)
        corona = dither(np.exp(-(distance - 1) / flare), [0, *ORB])
        picture[corona > 0] = corona[corona > 0]
        picture[distance < 1] = SKY[0] if stage == 2 else ORB[-1]
    shine = np.exp(-(((x - center[0]) / (radius * (0.6 + (y - HORIZON) / 90).clip(0.1))) ** 2))
    water = np.where(shine > 0.2, dither(0.85 * shine, ORB), dither(1.5 - y / 260, SEA))
    return np.where(y < HORIZON, picture, water)


def clouds(picture, rng, top, bottom, tone):
    """A bank that hangs from `top`, lit from below."""
    x, y = grid(WIDTH, HEIGHT)
    picture[top : top + 2] = LAND[tone]
    for center in rng.permutation(np.arange(0, WIDTH, 13)):
        across, down = rng.uniform(12, 30), rng.uniform(0.35, 1) * (bottom - top)
        dx = ((x - center + WIDTH / 2) % WIDTH - WIDTH / 2) / across
        distance = np.hypot(dx, (y - top) / down)
        puff = (distance < 1) & (y > top)
        picture[puff] = dither(distance**3 * (y - top) / (bottom - top), LAND[tone : tone + 4], 0.7)[puff]


def mountains(picture, rng, top, bottom, tone, knots):
    x, y = grid(WIDTH, HEIGHT)
    crest = top + (bottom - top - 3) * ridge(rng, knots)
    below = y - crest
    slope = np.roll(crest, -3) - np.roll(crest, 3)
    facing = slope[(x + 1.2 * np.sin(y * 1.3) - 0.5 * below).astype(int) % WIDTH] < 0
    level = (0.2 + 0.8 * facing) * np.clip((bottom - y) / (bottom - crest), 0, 1) ** 1.2
    rock = (below > 0) & (y < bottom)
    picture[rock] = dither(level, LAND[tone : tone + 4], 0.6)[rock]


def sea(picture, rng):
    for row in range(HORIZON, HEIGHT, 2):
        near = (row - HORIZON) / (HEIGHT - HORIZON)
        swell = ridge(rng, int(46 - 36 * near))
        for line in (0, 1):
            level = swell - 0.13 * line
            water = dither((0.75 * level + 0.38 - 0.5 * near)[None], SEA[:5], 0)[0]
            picture[row + line] = np.where(level > 0.56 + 0.14 * near, 0, water)


def land(stage, rng):
    picture = pixels.blank(WIDTH, HEIGHT)
    clouds(picture, rng, 36, 46, 2)
    for top, bottom, tone in ((24, 36, 1), (10, 24, 0)):
        picture[top:bottom] = LAND[tone + 1]
        clouds(picture, rng, top, bottom, tone)
    picture[:10] = LAND[0]
    mountains(picture, rng, (116, 104, 118, 122)[stage], 144, 3, (14, 16, 22, 16)[stage])
    picture[144:HORIZON] = LAND[3]
    mountains(picture, rng, 144, HORIZON, 1, 14)
    sea(picture, rng)
    return picture


def main():
    for stage, theme in enumerate(THEMES):
        colors = [(0, 0, 0)]
        for stops, ramp in zip(theme, (SKY, ORB, LAND, SEA), strict=True):
            colors += gradient(stops, len(ramp))
        colors += [(190, 190, 230), *gradient("#0c3048 #106060 #30a880", len(AURORA))]
        rng = np.random.default_rng(stage + 3)
        pixels.save(FOLDER / f"sky{stage + 1}.png", sky(stage, rng), colors)
        pixels.save(FOLDER / f"land{stage + 1}.png", land(stage, rng), colors)
