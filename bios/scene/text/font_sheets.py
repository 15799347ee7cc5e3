"""Cut a picture into the glyphs of a font."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from bios.files.images.reader import read_image
from bios.files.reading import AssetError, PathLike

MAX_COLORS = 15


def read_sheet(
    path: PathLike, size: tuple[int, int], characters: str, proportional: bool
) -> tuple[dict[str, NDArray[np.uint8]], list[tuple[int, ...]]]:
    """Return a sheet's glyphs by character, and its colours with the lightest first."""
    width, height = size
    if not (isinstance(width, int) and isinstance(height, int) and width > 0 and height > 0):
        raise ValueError(f"size must be a cell's (width, height) in whole pixels, not {size!r}")
    pixels, colors = _index(read_image(path).frames[0], path)
    columns, rows = pixels.shape[1] // width, pixels.shape[0] // height
    glyphs: dict[str, NDArray[np.uint8]] = {}
    cell = 0
    for character in characters:
        if character == "\n":
            cell += -cell % max(columns, 1)
            continue
        if cell >= columns * rows:
            cause = f"it holds {columns * rows} cells of {width}x{height}, and none is left for {character!r}"
            raise AssetError(path, cause, "pass the sheet's own `size` and `characters`")
        top, left = cell // columns * height, cell % columns * width
        glyph = pixels[top : top + height, left : left + width]
        if proportional:
            inked = np.flatnonzero(glyph.any(axis=0))
            glyph = glyph[:, inked[0] : inked[-1] + 1] if inked.size else glyph[:, : max(width // 2 - 1, 1)]
        glyphs.setdefault(character, glyph)
        cell += 1
    glyphs.setdefault(" ", np.zeros((height, max(width // 2 - 1, 1) if proportional else width), np.uint8))
    return glyphs, colors


def _index(picture: NDArray[np.uint8], path: PathLike) -> tuple[NDArray[np.uint8], list[tuple[int, ...]]]:
    packed = np.ascontiguousarray(picture).view("<u4")[..., 0]
    ink = picture[..., 3] > 0
    if ink.all():
        # With no transparency, the paper is the commonest colour along the edges.
        edges = np.concatenate([packed[0], packed[-1], packed[:, 0], packed[:, -1]])
        values, counts = np.unique(edges, return_counts=True)
        ink = packed != values[counts.argmax()]
    values = np.unique(packed[ink])
    if not values.size:
        raise AssetError(path, "it is blank", "draw the glyphs on a transparent or plain background")
    if values.size > MAX_COLORS:
        cause = f"its glyphs have {values.size} colours, and the limit is {MAX_COLORS}"
        raise AssetError(path, cause, "export it without anti-aliasing")
    colors = [tuple(int(value).to_bytes(4, "little")) for value in values]
    colors.sort(key=lambda color: -(299 * color[0] + 587 * color[1] + 114 * color[2]))
    pixels = np.zeros(packed.shape, np.uint8)
    for index, color in enumerate(colors, 1):
        pixels[ink & (packed == int.from_bytes(bytes(color), "little"))] = index
    # One colour is a stencil, usually black on white, that should come out white like the system font.
    return pixels, colors if len(colors) > 1 else [(255, 255, 255, 255)]
