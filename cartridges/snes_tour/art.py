"""The pictures and tables, made with NumPy and packed into the Super NES's formats."""

from pathlib import Path

import numpy as np

SHORE = 176
WAVE_LINES = 32
REPEAT = 0x80

SKY = ("181858", "6040a0", "e07098", "ffb878", "ffe0a0")
# Each list is laid into the 256 colours from the index given.
COLORS = {
    1: "ffffff 100830",
    16: "082820 104830 207040 48a050 302018 102868 2048a0 4880d0 a8d0f8 d8c080",
    32: "403078 584090 7858a8 a880c0 f8d8e8",
    48: "183880 2058b0 48a0d8 e8d898 60b048 388838 206030 887860 e8e8f0",
    192: "401020 c02838 f86858 d8b060 fff0c0 805028",
}


def color_words(rgb):
    return ((np.asarray(rgb, int) >> 3) @ [1, 32, 1024]).astype("<u2")


def parse(names):
    return np.frombuffer(bytes.fromhex("".join(names)), np.uint8).reshape(-1, 3)


def colors():
    """Index 0 of a palette is never drawn, so each palette's colours start one further on."""
    words = np.zeros(256, "<u2")
    for start, names in COLORS.items():
        first = start | 1
        words[first : first + len(names.split())] = color_words(parse(names.split()))
    return words.tobytes()


def planes(tiles, bits):
    """A tile holds its planes in pairs, and each pair goes row by row."""
    rows = np.packbits(tiles[:, None] >> np.arange(bits)[:, None, None] & 1, axis=-1)
    return rows.reshape(-1, 2, 8).swapaxes(1, 2).tobytes()


def cut(picture):
    return picture.reshape(len(picture) // 8, 8, -1, 8).swapaxes(1, 2).reshape(-1, 8, 8)


def font():
    """The letters in colour 1, with a shadow in colour 2."""
    ink = np.unpackbits(np.fromfile(Path(__file__).with_name("font.1bpp"), np.uint8)).reshape(-1, 8, 8)
    return planes(np.where(ink, 1, 2 * np.roll(ink, (1, 1), axis=(1, 2))), 2)


def waves(x, *parts):
    """A sum of sines that repeats every 256 pixels. Each part is a count of waves, a height and a phase."""
    return sum(height * np.sin(x * count * np.pi / 128 + phase) for count, height, phase in parts)


def scenery():
    """The 4-bit tiles of both layers, and then the near map and the far one."""
    y, x = np.indices((256, 256))
    dither = (x + y) % 2
    ridge = 104 + waves(x, (2, 14, 0), (5, 7, 1), (11, 3, 2))
    is_lit = waves(x + (y - ridge) / 2, (2, 28, np.pi / 2), (5, 35, 1 + np.pi / 2)) < 0
    far = np.where(y < ridge, 0, np.where(y + 4 * dither < 134, 2 + is_lit, 1))
    far = np.where((far > 0) & (y < 96 + waves(x, (16, 2, 0))), 4 + is_lit, far)

    hill = 156 + waves(x, (1, 7, 2), (3, 5, 0))
    near = np.where(y < hill, 0, 4 - np.clip((y - hill + 2 * dither) // 7, 0, 2))
    for trunk, top in (24, 112), (48, 128), (136, 104), (160, 120), (208, 128):
        depth = y - top
        near[(abs(x - trunk) < 2) & (depth > 0) & (y < hill + 3)] = 5
        crown = (depth < 36) & (abs(x - trunk) < depth // 12 * 2 + depth % 12 * 0.6) & (depth >= 0)
        near[crown] = np.where(x < trunk, 2, 1)[crown]
    near[SHORE - 3 : SHORE] = 10
    near[SHORE:] = (7 - (y > 204 + 4 * dither))[SHORE:]
    near[(y >= SHORE) & (y % 4 == 1) & ((x + y // 4 % 4 * 11) % 32 < 12)] = 8
    near[(y >= SHORE) & (y % 16 == 5) & ((x + 7) % 32 < 4)] = 9

    tiles, numbers = np.unique(cut(np.vstack([near, far]).astype(int)), axis=0, return_inverse=True)
    near_cells, far_cells = numbers.reshape(2, -1).astype("<u2")
    return planes(tiles, 4), (near_cells | 1 << 10).tobytes(), (far_cells | 2 << 10).tobytes()


def balloon():
    """A large sprite's tiles lie in a grid that is 16 tiles wide."""
    y, x = np.indices((32, 128))
    across = x - 15.5
    half_width = np.where(y < 17, np.sqrt(np.maximum(144 - (y - 11.5) ** 2, 0)), (28 - y) * 0.95)
    stripe = (across / np.maximum(half_width, 1) * 2.5 + 0.5) // 1 % 2
    picture = np.where((abs(across) < half_width) & (y < 25), 2 + 2 * stripe + (across < 4), 0)
    picture[(y >= 25) & (y < 28) & (abs(abs(across) - 2.5) < 0.5)] = 1
    picture[(y >= 28) & (abs(across) < 4)] = 6
    return planes(cut(picture.astype(int)), 4)


def island():
    """Mode 7's 128x128 map in the even bytes, and its tiles, a byte to a pixel, in the odd ones."""
    y, x = np.indices((128, 128)) * 2
    height = (
        waves(x, (2, 1, 0), (5, 0.5, 1)) + waves(y, (3, 1, 2)) + waves(x + 2 * y, (2, 0.7, 0), (7, 0.3, 4))
    )
    cells = np.digitize(height, [-1.1, -0.5, -0.2, 0.1, 0.8, 1.4, 2.0, 2.4])
    speckles = np.random.default_rng(7).random((9, 64)) < 0.12
    tiles = 49 + np.clip(np.arange(9)[:, None] + speckles, 0, 8)
    words = cells.ravel().astype("<u2")
    words[: tiles.size] |= tiles.ravel().astype("<u2") << 8
    return words.tobytes()


def sky_table():
    """Each entry is a count of lines, the colour's index twice, and the colour."""
    stops = parse(SKY)
    shades = [np.interp(range(24), np.linspace(0, 23, len(stops)), channel) for channel in stops.T]
    return b"".join(bytes([5, 0, 0]) + word.tobytes() for word in color_words(np.transpose(shades))) + b"\0"


def sine():
    return np.rint(4 * np.sin(np.arange(160) * 2 * np.pi / WAVE_LINES)).astype("<i2").tobytes()


def perspective_table(horizon, turns):
    """The cosine of an angle, in 256ths, times the map pixels that one screen pixel spans on each line."""
    scales = 96 / (np.arange(224 - horizon) + 16)
    words = np.rint(256 * scales * np.cos(2 * np.pi * turns)).astype("<i2")
    return bytes([horizon, 0, 0, REPEAT | len(words)]) + words.tobytes() + b"\0"


def haze_table(horizon):
    """A grey for COLDATA, which is brightest at the horizon."""
    return bytes([horizon, 0xE0, *(byte for level in range(12, -1, -1) for byte in (3, 0xE0 | level)), 0])
