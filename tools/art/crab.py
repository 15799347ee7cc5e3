"""Draws the crab, limb by limb, and its sea floor. The colours are ones that the Genesis has."""

import numpy as np

from tools.art.pixels import blank, save, sheet
from tools.art.shading import ball, dither, grid, outline
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "crab"
LEVELS = (0, 52, 87, 116, 144, 172, 206, 255)


def colors(text):
    """Three octal digits a colour: the Genesis's levels of red, green and blue."""
    return [tuple(LEVELS[int(digit)] for digit in word) for word in text.split()]


SEA = colors("000 001 012 013 024 135 023 021 142 221 332 443 554 313 524 122")
CRAB = colors("000 101 401 611 731 753 777 765 335 556 767")
SHELL, PEARL = [2, 3, 4, 5], [8, 9, 10, 6]


def sea():
    x, y = grid(320, 224)
    shafts = 0.1 * ((x + y / 2) % 128 < 32) * (y < 144)
    pixels = dither(0.9 - y / 190 + shafts, range(1, 6), 0.8)
    pixels[y > 164 + 9 * np.sin(x / 23) + 4 * np.sin(x / 7)] = 2
    for root, height in ((14, 96), (27, 70), (40, 48), (268, 58), (292, 104), (306, 76)):
        across = x - root - 3 * np.sin(y / 7 + root)
        blade = (np.abs(across) < np.minimum((y - 190 + height) / 8, 2.8)) & (y < 192)
        pixels[blade] = np.where(across < -0.5, 8, 7)[blade]
    for column, row, radius in ((62, 184, 15), (82, 188, 9), (246, 186, 13)):
        ball(pixels, (column, row), (radius, radius * 0.75), [1, 15, 6, 4])
    for lean in (-0.7, -0.25, 0.2, 0.65):
        branch = (np.abs(x - 222 - lean * (188 - y)) < 1.6) & (y > 160 + 14 * abs(lean)) & (y < 190)
        pixels[branch] = np.where(y < 174, 14, 13)[branch]
    sand = y > 186 + 2 * np.sin(x * np.pi / 32)
    ripples = 0.14 * np.sin(y * 0.8 + 1.5 * np.sin(x * np.pi / 32))
    pixels[sand] = dither(0.9 - (y - 186) / 50 + ripples, range(9, 13), 0.5)[sand]
    return pixels


def body():
    x, y = grid(64, 48)
    pixels = blank(64, 48)
    for column in (24, 40):
        pixels[8:20, column - 1 : column + 1] = 3
    for side in (-1, 1):
        for reach, row in ((30, 24), (27, 18)):
            along = reach - side * (x - 32)
            pixels[(along > 0) & (along < 10) & (np.abs(y - row - along * 0.5) < along * 0.5 + 0.4)] = 4
    ball(pixels, (32, 35), (21, 11), [4, 5, 7])
    ball(pixels, (32, 28), (27, 13), SHELL)
    for column, row in ((17, 24), (22, 20), (44, 21), (48, 26), (32, 19)):
        pixels[row, column : column + 2] = 7
    pixels[(np.abs(np.hypot(x - 32, y - 25) - 9) < 0.7) & (y > 31)] = 1
    for column in (24, 40):
        ball(pixels, (column, 6), (4.6, 5), [9, 6, 6])
        pixels[4:9, column - 1 : column + 2], pixels[5, column - 1] = 1, 6
    return outline(pixels, 1)


def limbs():
    """All point right, with their hinge near the left edge."""
    x, y = grid(32, 24)
    arm, hand, finger, thigh, shin = (blank(32, 24) for _ in range(5))
    ball(arm, (14, 12), (13, 4.6), SHELL)
    ball(hand, (19, 13), (12, 8), SHELL)
    hand[(y < 14 - x % 3 // 2) & (x > 14)] = 0
    ball(hand, (10, 12), (9, 9), SHELL)
    hand[(x > 26) & (hand > 0)] = 7
    ball(finger, (11, 15), (10, 7), SHELL)
    finger[y > 14 + x % 3 // 2] = 0
    finger[(x > 17) & (finger > 0)] = 7
    ball(thigh, (11, 12), (10, 3), SHELL[:3])
    ball(shin, (6, 12), (19, 2.8), SHELL[:3])
    shin[:, :1] = 0
    return sheet([outline(part, 1) for part in (arm, hand, finger, thigh, shin)])


def pearl():
    pixels = blank(16, 16)
    ball(pixels, (8, 8), (6, 6), PEARL)
    return outline(pixels, 1)


def parts():
    """One sheet, so that the whole creature takes one palette: body, five limbs, pearl."""
    pixels = blank(160, 72)
    pixels[:48, :64], pixels[48:], pixels[:16, 64:80] = body(), limbs(), pearl()
    return pixels


if __name__ == "__main__":
    save(FOLDER / "sea.png", sea(), SEA)
    save(FOLDER / "parts.png", parts(), CRAB)
