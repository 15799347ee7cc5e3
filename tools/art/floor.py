"""Draws the floor cartridge: a park that repeats without a seam, its skyline, and what stands in it."""

import numpy as np

from tools.art.pixels import blank, save, sheet
from tools.art.shading import ball, dither, grid, outline
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "floor"

GROUND = ["#000000", "#48a040", "#58b048", "#388838", "#c8a870", "#d8c088", "#a08058", "#e8e0c8"]
GROUND += ["#c84840", "#3070c0", "#4890d8", "#a8d8f0", "#f8e060", "#f8a0c0"]
SKY = ["#000000", "#3868c8", "#5088d8", "#70a8e8", "#98c8f0", "#c8e0f0", "#f8f8f8", "#d8e0f8"]
SKY += ["#7888c0", "#98a8d8", "#589890", "#70b098"]
THINGS = ["#000000", "#182028", "#185030", "#287838", "#50a840", "#98d858", "#583820", "#906038"]
THINGS += ["#686888", "#a8a8c0", "#f0f0f0", "#901830", "#e03838", "#f89060", "#f8d848", "#3898d8"]


def ground():
    x, y = (values.astype(int) for values in grid(512, 512))
    pixels = (1 + (x // 32 + y // 32) % 2).astype(np.uint8)
    pixels[((x % 16 == 3) & (y % 16 == 5)) | ((x % 16 == 11) & (y % 16 == 12))] = 3
    across, along = np.abs(x % 256 - 127.5), np.abs(y % 256 - 127.5)
    bed = (
        (np.maximum(across, along) > 32) & (np.maximum(across, along) < 48) & (np.minimum(across, along) > 32)
    )
    pixels[bed] = np.where((x % 4 < 2) & (y % 4 < 2), 12 + (x // 4 + y // 4) % 2, 3)[bed]
    road = np.minimum(across, along)
    pixels[road < 24] = (7 + (x // 8 + y // 8) % 2)[road < 24]
    paving = np.where((x % 8 == 0) | (y % 8 == 0), 6, 4 + (x // 8 + y // 8) % 2)
    pixels[road < 20] = paving[road < 20]
    pond = np.hypot(x - 255.5, y - 255.5)
    pixels[pond < 62] = 5
    pixels[pond < 56] = np.where((y % 8 == 2) & ((x + y // 8 * 8) % 16 < 5), 11, 9 + (pond > 46))[pond < 56]
    return pixels


def sky():
    x, y = grid(512, 80)
    pixels = dither(y / 72, range(1, 6), 0.7)
    for column, row in ((60, 26), (210, 18), (330, 32), (452, 22)):
        for dx, dy, radius in ((-15, 3, 9), (14, 3, 10), (0, 0, 12)):
            ball(pixels, (column + dx, row + dy), (radius, radius * 0.55), [7, 6, 6])
    turn = x / 512
    peaks = np.abs(turn * 6 % 1 * 2 - 1)
    ridge = 68 - peaks * (20 + 7 * np.sin(turn * 4 * np.pi)) + np.sin(turn * 96 * np.pi)
    pixels[y > ridge] = np.where(turn * 6 % 1 > 0.5, 9, 8)[y > ridge]
    pixels[(y > ridge) & (y < 50 + np.sin(x))] = 6
    hills = 70 + 3 * np.sin(turn * 16 * np.pi)
    pixels[y > hills] = np.where(y < hills + 2, 11, 10)[y > hills]
    return pixels


def oak():
    pixels = blank(32, 48)
    pixels[28:47, 14:19], pixels[28:47, 14:16], pixels[45:47, 12:21] = 6, 7, 6
    for column, row, radius in ((16, 11, 10), (9, 21, 8), (23, 21, 8), (16, 25, 8)):
        ball(pixels, (column, row), (radius, radius), [2, 3, 4, 5], 0.8)
    for column, row in ((11, 10), (20, 14), (7, 22), (24, 23), (16, 27)):
        pixels[row : row + 2, column : column + 2] = 12
    return outline(pixels, 1)


def fir():
    x, y = grid(32, 48)
    pixels = blank(32, 48)
    pixels[38:47, 14:18] = 6
    for top, bottom, slope in ((18, 40, 0.65), (9, 29, 0.58), (1, 18, 0.52)):
        tier = (np.abs(x - 16) < (y - top) * slope) & (y < bottom)
        pixels[tier] = dither(0.15 + (y - top) / 36 - (x - 16) / 26, [2, 3, 4], 0.7)[tier]
    return outline(pixels, 1)


def lamp():
    pixels = blank(32, 48)
    pixels[16:44, 15:17], pixels[16:44, 15], pixels[43:47, 13:19], pixels[15:17, 13:19] = 8, 9, 8, 8
    ball(pixels, (16, 10), (5, 5), [13, 14, 10])
    return outline(pixels, 1)


def craft():
    pixels = blank(32, 48)
    ball(pixels, (16, 27), (5, 5), [1, 15, 15, 10])
    pixels[23:31, 15:17] = 10
    ball(pixels, (16, 41), (15, 5), [1, 8, 9])
    ball(pixels, (16, 36), (13, 6.5), [11, 12, 12, 13])
    pixels[30:42, 15:17] = 10
    for column in (7, 25):
        ball(pixels, (column, 38), (4, 4), [8, 9, 10])
        ball(pixels, (column, 38), (2.4, 2.4), [13, 14])
    return outline(pixels, 1)


if __name__ == "__main__":
    save(FOLDER / "ground.png", ground(), GROUND)
    save(FOLDER / "sky.png", sky(), SKY)
    save(FOLDER / "things.png", sheet([oak(), fir(), lamp(), craft()]), THINGS)
