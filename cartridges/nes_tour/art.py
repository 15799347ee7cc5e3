"""The pictures, drawn with NumPy and packed into the NES's formats. On a real cartridge this is ROM."""

from pathlib import Path

import numpy as np

# The lines on which the bands of the level begin.
BAR_END = 32
MOUNTAINS = 96
BUSHES = 160
GROUND = 192
# Sprite tiles.
DOT = 0
BIRD = 1

SKY = 0x21
WATER = [0x11, 0x2C, 0x31]
PALETTES = [
    *(SKY, 0x30, 0x0F, 0x27),  # The status bar and the ground.
    *(SKY, 0x03, 0x13, 0x30),  # Clouds and mountains.
    *(SKY, 0x03, 0x0A, 0x2A),  # Bushes.
    *(SKY, *WATER),
    *(SKY, 0x0F, 0x30, 0x28),  # The sprites' four palettes follow.
    *(SKY, 0x06, 0x16, 0x28),
]
BIRD_ROWS = """
    1......1 ........
    11....11 ........
    .12..21. ...11...
    .122221. .112211.
    ..1223.. 12122321
    ..1221.. 11.22.11
    ...11... 1..11..1
    ........ ........
"""


def planes(tiles):
    """A tile is eight bytes for bit 0 of its pixels, and then eight for bit 1."""
    return np.packbits(np.stack([tiles & 1, tiles >> 1], axis=1), axis=-1).tobytes()


def text(line):
    """The font's tiles come first, in the order of ASCII from the space."""
    return [ord(character) - 32 for character in f" {line}".ljust(32)]


def sprites():
    dot = np.zeros((1, 8, 8), int)
    dot[0, 0] = 1
    birds = np.array([[".123".index(pixel) for pixel in row] for row in BIRD_ROWS.split()])
    return planes(np.concatenate([dot, birds.reshape(8, 2, 8).swapaxes(0, 1)]))


def level():
    """Two screens of colour indices, and the palette of each 16x16 block."""
    y, x = np.indices((240, 512))
    picture = np.zeros((240, 512), int)
    picture[:BAR_END] = 2
    picture[BAR_END - 3 : BAR_END - 1] = 3
    for left, base in (16, 64), (144, 80), (232, 56), (352, 72), (448, 88):
        for across, radius in (8, 8), (24, 15), (40, 11), (52, 6):
            picture[(np.hypot(x - left - across, y - base + 3) < radius) & (y < base)] = 3
    for peak, top in (
        (160, 120),
        (288, 128),
        (440, 120),
        (64, 104),
        (224, 112),
        (368, 104),
        (512, 128),
        (0, 128),
    ):
        inside = (y >= top + abs(x - peak)) & (y < BUSHES)
        zigzag = abs(y % 8 - 4) - 2
        picture[inside] = np.where((x - peak < zigzag) & (y < 148 + abs(x % 8 - 4)), 2, 1)[inside]
        picture[inside & (y < top + 10 + abs(x % 8 - 4))] = 3
    picture[152:GROUND] = 1
    for shift, middle in (0, 182), (16, 192):
        across = (x + shift) % 32 - 15.5
        crown = (np.hypot(across, y - middle) < 16) & (y < GROUND)
        picture[crown] = np.where(np.hypot(across - 3, y - middle - 4) > 15, 3, 2)[crown]
    is_mortar = (y % 8 == 7) | ((x + y // 8 % 2 * 8) % 16 == 15)
    picture[GROUND:] = np.where(is_mortar, 2, np.where(y == GROUND, 1, 3))[GROUND:]
    is_waterfall = (y >= GROUND) & (x % 128 // 32 == 2)
    picture[is_waterfall] = (1 + (-y % 24 + [0, 1, 3, 2] * 128) // 2 % 3)[is_waterfall]
    palettes = np.select([y < BAR_END, y < BUSHES, y < GROUND, is_waterfall], [0, 1, 2, 3])
    return picture, palettes[::16, ::16]


def background():
    """The pattern table, and two name tables of 960 tile numbers and 64 attribute bytes."""
    font = np.unpackbits(np.fromfile(Path(__file__).with_name("font.1bpp"), np.uint8)).reshape(-1, 8, 8)
    picture, palettes = level()
    cells = picture.reshape(30, 8, 64, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    tiles, numbers = np.unique(cells, axis=0, return_inverse=True)
    numbers = numbers.reshape(30, 64) + len(font)
    # An attribute byte has two bits for each of four blocks: top left, top right, bottom left, bottom right.
    blocks = np.vstack([palettes, palettes[-1:]])
    attributes = blocks[::2, ::2] | blocks[::2, 1::2] << 2 | blocks[1::2, ::2] << 4 | blocks[1::2, 1::2] << 6
    halves = zip(np.hsplit(numbers, 2), np.hsplit(attributes, 2), strict=True)
    tables = [bytes([*cells.ravel(), *colors.ravel()]) for cells, colors in halves]
    return planes(np.concatenate([2 - font, tiles])), tables
