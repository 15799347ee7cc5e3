"""Write the three tours' `font.1bpp` from the built-in font: `python -m tools.art.tour_font`.

The file has eight bytes for each of the 64 characters from the space, a byte to a row.
"""

import numpy as np

import bios
from tools.folders import CARTRIDGES


def font_bytes() -> bytes:
    tiles = np.zeros((64, 8, 8), bool)
    for tile, code in zip(tiles, range(32, 96), strict=True):
        glyph = bios.Font.builtin().glyph(chr(code))[:8, :6] == 1
        left = (6 - glyph.shape[1]) // 2
        tile[: len(glyph), left : left + glyph.shape[1]] = glyph
    return np.packbits(tiles).tobytes()


if __name__ == "__main__":
    for machine in "nes", "snes", "genesis":
        (CARTRIDGES / f"{machine}_tour" / "font.1bpp").write_bytes(font_bytes())
