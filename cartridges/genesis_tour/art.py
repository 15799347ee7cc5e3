"""The pictures, drawn with NumPy and packed into the Genesis's formats."""

from pathlib import Path

import numpy as np

SEA = 128
FLOOR = 192
SPEEDS = [0.5] * 64 + [0.3] * 24 + [0.1] * (SEA - 88) + [0.15 + depth / 50 for depth in range(224 - SEA)]
"""For each line of plane B: two bands of cloud, the islands, and then the sea."""
# The first tile of each. The font comes before them.
ORB = 64
GLOW = 80
PANEL = 96
SCENERY = 97

# Four palettes. A colour is three digits from 0 to 7, for red, green and blue.
DRY = (
    "137 247 357 467 567 777 667 235 346 025 036 157 677",
    "000 211 432 653 775 130 251 472",
    "000 777 002 114",
    "000 300 620 740 762 777",
)
WET = ("024 024 024 035 035 156 145 013 024 003 014 025 146", "000 002 013 134 256 022 033 154")


def colors(palettes):
    """A colour word is ----bbb- ggg-rrr-."""
    words = np.zeros((len(palettes), 16), ">u2")
    for number, palette in enumerate(palettes):
        digits = np.array([[int(digit) for digit in color] for color in palette.split()])
        words[number, : len(digits)] = digits @ [2, 32, 512]
    return words.tobytes()


def cut(picture):
    return picture.reshape(len(picture) // 8, 8, -1, 8).swapaxes(1, 2)


def sky_and_sea():
    y, x = np.indices((256, 512))
    picture = np.clip((y - 16 + 6 * ((x + y) % 2)) // 24, 0, 4)
    for left, base in (8, 56), (152, 80), (200, 56), (336, 80), (400, 56):
        for across, radius in (10, 8), (26, 14), (44, 11), (58, 6):
            cloud = (np.hypot(x - left - across, y - base + 2) < radius) & (y < base)
            picture[cloud] = np.where(y < base - 3, 5, 6)[cloud]
    ridge = 122 - 14 * np.sin(x * np.pi / 64) - 7 * np.sin(x * np.pi / 128 + 1) - 3 * np.sin(x * np.pi / 16)
    picture = np.where(y >= ridge, 7 + (y < ridge + 4), picture)
    picture[SEA:] = np.where(y % 8 < 4, 10, 9)[SEA:]
    picture[(y >= SEA) & ((x + y % 16 * 23) % 64 < 14) & (y % 2 == 0)] = 11
    picture[(y >= SEA) & ((x + y % 16 * 23) % 64 < 4) & (y % 4 == 0)] = 12
    return picture


def colonnade():
    y, x = np.indices((256, 512))
    picture = np.zeros((256, 512), int)
    for middle, top in (48, 72), (144, 72), (256, 136), (352, 96), (448, 152):
        across = x - middle
        shaft = (abs(across + 0.5) < 12) & (y >= top)
        picture[shaft] = np.clip(4 - (across + 12) // 9 - (across % 4 == 0), 1, 4)[shaft]
        slab = (abs(across + 0.5) < 16) & (((y >= top) & (y < top + 8)) | (y >= FLOOR - 8))
        picture[slab] = np.select([y % 8 == 0, y % 8 == 7], [4, 1], 3)[slab]
    blocks = np.select(
        [(y % 16 == 15) | ((x + y // 16 * 16) % 32 == 31), y % 16 == 0, y % 16 > 11], [1, 4, 2], 3
    )
    is_wall = (y >= FLOOR) | ((y // 16 == 3) & (x >= 16) & (x < 176))
    picture[is_wall] = blocks[is_wall]
    picture[64:72, 32:64] = picture[64:72, 128:160] = 2
    moss = (y >= FLOOR - 1) & (y < FLOOR + 5 + 3 * np.sin(x * np.pi / 8) * np.sin(x * np.pi / 32))
    picture[moss] = np.clip(7 - (y - FLOOR + 1) // 2, 5, 7)[moss]
    return picture


def fixed_tiles():
    """The font, the two sprites and the panel. A sprite's tiles run down its columns."""
    ink = np.unpackbits(np.fromfile(Path(__file__).with_name("font.1bpp"), np.uint8)).reshape(-1, 8, 8)
    y, x = np.indices((32, 32))
    orb = np.where(np.hypot(x - 15.5, y - 15.5) < 12, np.clip(5.9 - np.hypot(x - 12, y - 11) / 4, 1, 5), 0)
    glow = np.where(np.hypot(x - 31.5, y - 31.5) + 3 * ((x + y) % 2) < 32, 14, 0)
    sprites = [cut(picture.astype(int)).swapaxes(0, 1).reshape(-1, 8, 8) for picture in (orb, glow)]
    return np.concatenate([2 - ink, *sprites, [2 + (abs(x - 3.5) + abs(y - 3.5) < 3)[:8, :8]]])


def scenery():
    """Every tile, two pixels to a byte, and then the maps of plane A and plane B."""
    cells = cut(np.vstack([colonnade(), sky_and_sea()])).reshape(-1, 8, 8)
    tiles, numbers = np.unique(cells, axis=0, return_inverse=True)
    pixels = np.concatenate([fixed_tiles(), tiles]).astype(np.uint8).ravel()
    plane_a, plane_b = numbers.reshape(2, -1) + SCENERY
    maps = [words.astype(">u2").tobytes() for words in (plane_a | 1 << 13, plane_b)]
    return (pixels[::2] << 4 | pixels[1::2]).tobytes(), *maps


def panel(columns):
    """A map for the window: blank behind the caption, and patterned below it."""
    cells = np.full((32, columns), 0x8000 | 2 << 13, ">u2")
    cells[4:] |= PANEL
    return cells.tobytes()
