"""The picture, as colour indices: one strip 256 pixels wide, in bands that scroll on their own."""

import numpy as np

# Each band has a palette. Colour 0 is never drawn, so the sky shows through it.
PALETTES = [
    ["#000000", "#181028", "#f8e8c0", "#f89848"],
    ["#000000", "#a05888", "#e88890", "#f8c8a8"],
    ["#000000", "#583878", "#8858a0", "#f8c8c8"],
    ["#000000", "#583878", "#201840", "#f8d860"],
]
PALETTE_OF_ROW = np.array([0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3])
BIRD_PALETTE = ["#000000", "#181028", "#f8f8f8", "#f89848"]


def pixels(text):
    return np.array([[".123".index(mark) for mark in row] for row in text.split()], np.uint8)


BIRDS = [
    pixels("22...... 222..... .222.... ..222213 2222222. .2222... ........ ........"),
    pixels("........ ........ ........ .....213 2222222. .22222.. .222.... 22......"),
]
GAUGE = [pixels("11111111 " + f"{mark * 6}11 " * 6 + "11111111") for mark in "13"]
LETTERS = {
    "A": ".222. 2...2 2...2 22222 2...2 2...2",
    "D": "2222. 2...2 2...2 2...2 2...2 2222.",
    "E": "22222 2.... 2222. 2.... 2.... 22222",
    "P": "2222. 2...2 2...2 2222. 2.... 2....",
    "R": "2222. 2...2 2...2 2222. 2..2. 2...2",
    "S": ".2222 2.... .222. ....2 ....2 2222.",
    "T": "22222 ..2.. ..2.. ..2.. ..2.. ..2..",
}


def status_bar():
    band = np.ones((16, 256), np.uint8)
    band[9] = 3
    band[10:] = 0
    for left, word in ((4, "RASTER"), (62, "SPEED")):
        for place, letter in enumerate(word):
            band[1:7, left + 6 * place :][:, :5] += pixels(LETTERS[letter]) // 2
    return band


def clouds():
    y, x = np.indices((32, 128))
    band = np.zeros((32, 128), np.uint8)
    for middle, base, radius in (
        (22, 14, 7),
        (33, 14, 10),
        (45, 14, 6),
        (84, 28, 5),
        (94, 28, 8),
        (105, 28, 5),
    ):
        for color, shift in ((1, 0), (2, 1), (3, 3)):
            inside = ((x - middle) / 1.5) ** 2 + (y - base - shift) ** 2 < radius**2
            band[inside & (y < base) & (band < color)] = color
    return np.tile(band, 2)


def mountains():
    y, x = np.indices((32, 256))
    band = np.zeros((32, 256), np.uint8)
    for peak, top in ((112, 16), (208, 8), (80, 8), (40, 0), (160, 0), (240, 16)):
        across = (x - peak + 128) % 256 - 128
        inside = y - top >= np.abs(across + 0.5)
        lit = across < (y - top) // 4 % 2 * 2 - (y - top) // 3
        band[inside] = np.where(lit, 2, 1)[inside]
        band[inside & lit & (y < 9 + x % 4 // 2 * 2)] = 3
    band[28:][band[28:] == 0] = 1
    return band


def town():
    band = np.ones((16, 128), np.uint8)
    for number, height in enumerate((6, 11, 8, 14, 4, 3, 9, 12, 7, 3, 5, 13, 10, 4, 8, 3)):
        house = band[16 - height :, 8 * number : 8 * number + 8]
        house[:] = 2
        house[2:-2:3, 2:7:3] = 3
        house[2 + number % 2 * 3 : 3 + number % 2 * 3, 2] = 2
    return np.tile(band, 2)


def strip():
    return np.vstack([status_bar(), clouds(), mountains(), town()])
