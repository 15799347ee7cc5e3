"""Draws the effects gallery: a harbour at dusk, and the things that float over it."""

import numpy as np

from tools.art.pixels import blank, save, sheet
from tools.art.shading import ball, dither, grid, outline
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "effects"
WIDTH, HEIGHT, SHORE = 256, 224, 152

SKY = ["#000000", "#181840", "#282860", "#483880", "#804890", "#c05888", "#e88070", "#f8b070"]
SKY += ["#f8f8e0", "#d8d0b8", "#584078", "#403068", "#203868", "#284880", "#3868a0", "#78a8c8"]
TOWN = ["#000000", "#181828", "#204040", "#306848", "#58a050", "#504860", "#887888", "#c8b8a8"]
TOWN += ["#782838", "#c04040", "#285890", "#f8e070", "#f8f8e8", "#684030", "#a87848", "#e8a040"]
THINGS = ["#000000", "#201030", "#882040", "#d83848", "#f88068", "#b87828", "#f0c040", "#f8f0b0"]
THINGS += ["#184878", "#2090b8", "#60e0e0", "#f8f8f8", "#7070a8", "#b0b8e0", "#603820", "#986038"]


def sky():
    x, y = grid(WIDTH, HEIGHT)
    pixels = dither(y / (SHORE - 14), range(1, 8), 0.7)
    random = np.random.default_rng(4)
    for number, (column, row) in enumerate(random.integers((2, 18), (WIDTH - 2, 80), (34, 2))):
        pixels[row, column] = 9
        if number % 6 == 0:
            pixels[row - 1 : row + 2, column] = pixels[row, column - 1 : column + 2] = 9
            pixels[row, column] = 8
    ball(pixels, (200, 48), (14, 14), [9, 8, 8])
    for column, row, radius in ((196, 44, 2.5), (205, 50, 3), (197, 55, 1.8)):
        pixels[np.hypot(x - column, y - row) < radius] = 9
    for index, base, height, period in ((10, 132, 26, 47), (11, 146, 18, 31)):
        ridge = base - height * np.abs((x / period / 2 + 0.3) % 1 * 2 - 1) + 2 * np.sin(x / 5 + index)
        pixels[y > ridge] = index
    water = y > SHORE
    pixels[water] = dither(1 - (y - SHORE) / 60, [12, 13, 14], 0.6)[water]
    crest = (y.astype(int) % 8 == 3) & ((x.astype(int) + y.astype(int) // 8 * 24) % 64 < 12)
    pixels[water & crest] = 15
    glitter = (y.astype(int) % 4 == 1) & (np.abs(x - 200 + 5 * np.sin(y * 1.7)) < 11 - (y - SHORE) / 8)
    pixels[water & glitter] = 8
    return pixels


def house(pixels, left, base, width, height, wall, roof):
    pixels[base - height : base, left : left + width] = wall
    pixels[base - height : base, left + width - 3 : left + width] = wall - 1
    pixels[base - height - 11 : base - height, left + 4 : left + 7] = 5
    for row in range(9):
        pixels[base - height - row, left - 2 + row : left + width + 2 - row] = roof if row % 3 else 8
    for column in range(left + 3, left + width - 6, 7):
        for row in range(base - height + 4, base - 5, 9):
            pixels[row : row + 5, column : column + 4] = 11 if (row + column) % 5 else 1
            pixels[row + 4, column : column + 4] = 15


def town():
    x, y = grid(WIDTH, HEIGHT)
    pixels = blank(WIDTH, HEIGHT)
    for column, row, radius in ((6, 132, 13), (22, 138, 9), (142, 142, 10), (154, 147, 7)):
        ball(pixels, (column, row), (radius, radius + 2), [1, 2, 3, 4])
    for left, width, height, wall, roof in ((28, 27, 26, 7, 9), (59, 20, 35, 6, 10), (83, 27, 17, 7, 15)):
        house(pixels, left, SHORE, width, height, wall, roof)
    house(pixels, 114, SHORE, 20, 26, 6, 9)
    pixels[SHORE : SHORE + 12, :168] = 5
    joints = (y.astype(int) % 4 == 3) | ((x.astype(int) + y.astype(int) // 4 * 4) % 8 == 0)
    pixels[joints & (pixels == 5) & (y > SHORE)] = 1
    pixels[SHORE : SHORE + 2, :170] = 7
    tower = (np.abs(x - 232) < 5 + (y - 100) / 14) & (y > 100) & (y < 160)
    shade = x > 234 + (y - 100) / 20
    pixels[tower] = np.where((y - 100) // 12 % 2, np.where(shade, 8, 9), np.where(shade, 6, 7))[tower]
    pixels[98:101, 224:240], pixels[88:98, 227:237], pixels[90:96, 229:235] = 1, 11, 12
    for row in range(6):
        pixels[87 - row, 225 + row : 239 - row] = 9
    for column, row, radius in ((220, 163, 10), (244, 162, 13), (231, 166, 11)):
        ball(pixels, (column, row), (radius, 7), [1, 5, 6])
    pixels[(y > 186) & (y < 194) & (np.abs(x - 72) < 22 - (y - 186))] = 13
    pixels[186:188, 50:94], pixels[160:186, 72] = 14, 13
    pixels[(x > 74) & (y < 184) & (x - 74 < (y - 160) * 0.7)] = 7
    pixels[(x < 71) & (y < 184) & (71 - x < (y - 166) * 0.8)] = 9
    return pixels


def balloon():
    x, y = grid(32, 48)
    pixels, gold = blank(32, 48), blank(32, 48)
    half = np.where(y < 22, np.sqrt(np.maximum(14.5**2 - (y - 16) ** 2, 0)), 13.2 - (y - 22) * 0.75)
    ball(pixels, (16, 17), (17, 22), [2, 3, 3, 4])
    ball(gold, (16, 17), (17, 22), [5, 6, 6, 7])
    stripe = np.floor(np.arcsin(np.clip((x - 16) / np.maximum(half, 1), -1, 1)) * 1.9 + 0.5) % 2 == 0
    pixels = np.where(stripe, gold, pixels) * ((np.abs(x - 16) < half) & (y < 35))
    pixels[40:46, 12:20] = np.where((x + y) % 2, 14, 15)[40:46, 12:20]
    outline(pixels, 1)
    pixels[36:39, [12, 19]], pixels[36:39, 15:17] = 15, 7
    return pixels.astype(np.uint8)


def ghost():
    x, y = grid(32, 48)
    pixels = blank(32, 48)
    ball(pixels, (16, 24), (19, 26), [12, 13, 11, 11])
    body = np.where(y < 22, np.hypot(x - 16, y - 22) < 13, np.abs(x - 16) < 13) & (
        y < 38 + 2.5 * np.cos(x * 0.8)
    )
    pixels *= body
    for column in (11, 20):
        pixels[19:25, column - 1 : column + 2], pixels[20, column] = 1, 11
        pixels[26, column - 3 + (column > 16) * 4 : column + (column > 16) * 4] = 4
    pixels[28:31, 15:18] = 2
    return outline(pixels, 1)


def gem():
    x, y = grid(32, 48)
    dx = x - 16
    half = np.where(y < 20, 8 + (y - 12) * 0.8, 14.4 * (39 - y) / 19)
    facet = np.clip((dx / np.maximum(half, 0.1) + 1) * 2, 0, 3).astype(int)
    pixels = np.where(y < 20, np.array([10, 11, 10, 9])[facet], np.array([9, 10, 9, 8])[facet])
    pixels[19] = 11
    return outline((pixels * ((np.abs(dx) < half) & (y > 12))).astype(np.uint8), 1)


def disc():
    pixels = blank(64, 64)
    ball(pixels, (32, 32), (32, 32), range(1, 6), 0.8)
    return pixels


if __name__ == "__main__":
    save(FOLDER / "sky.png", sky(), SKY)
    save(FOLDER / "town.png", town(), TOWN)
    save(FOLDER / "things.png", sheet([balloon(), ghost(), gem()]), THINGS)
    save(FOLDER / "disc.png", disc(), ["#000000", "#707070", "#989898", "#b8b8b8", "#d8d8d8", "#f8f8f8"])
