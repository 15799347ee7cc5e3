"""What the art scripts share: pictures typed as text, sheets of frames, and indexed PNG files.

A legend maps one character to one colour. Its order gives the palette, and its first entry is index 0,
which is saved as transparent:

    legend = {".": "#000000", "o": "#201828", "r": "#e04040"}
    save("ball.png", draw(".oo. orro orro .oo.", legend), legend)
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from vconsole.cartridge.files import atomic_file

Pixels = NDArray[np.uint8]
Color = str | tuple[int, int, int]


def draw(rows: str | Sequence[str], legend: Iterable[str]) -> Pixels:
    """Turn rows of characters (a list, or one string split at whitespace) into palette indices."""
    lines = rows.split() if isinstance(rows, str) else list(rows)
    index_of = {character: index for index, character in enumerate(legend)}
    for number, line in enumerate(lines, 1):
        if len(line) != len(lines[0]):
            raise ValueError(f"row {number} ({line}) is {len(line)} wide, but row 1 is {len(lines[0])}")
        if unknown := sorted(set(line) - set(index_of)):
            raise ValueError(f"row {number} ({line}) uses {unknown}; add them to the legend")
    return np.array([[index_of[character] for character in line] for line in lines], np.uint8)


def blank(width: int, height: int, index: int = 0) -> Pixels:
    """A picture filled with one index."""
    return np.full((height, width), index, np.uint8)


def stamp(target: Pixels, picture: Pixels, x: int = 0, y: int = 0) -> Pixels:
    """Paint a picture's non-zero pixels onto `target`, clipped at its edges, and return `target`."""
    rows, columns = np.nonzero(picture)
    inside = (rows + y >= 0) & (rows + y < target.shape[0])
    inside &= (columns + x >= 0) & (columns + x < target.shape[1])
    rows, columns = rows[inside], columns[inside]
    target[rows + y, columns + x] = picture[rows, columns]
    return target


def sheet(frames: Sequence[Pixels], columns: int | None = None) -> Pixels:
    """Lay frames out in reading order, in cells as large as the largest (one row unless `columns` is set)."""
    columns = columns or len(frames)
    height = max(frame.shape[0] for frame in frames)
    width = max(frame.shape[1] for frame in frames)
    result = blank(columns * width, -(-len(frames) // columns) * height)
    for number, frame in enumerate(frames):
        stamp(result, frame, number % columns * width, number // columns * height)
    return result


def save(
    path: str | Path,
    pixels: Pixels,
    colors: Mapping[str, Color] | Sequence[Color],
    *,
    transparent: bool = True,
) -> None:
    """Write an indexed PNG. `colors` is a legend or a list; index 0 is a hole unless `transparent` is off."""
    listed = list(colors.values()) if isinstance(colors, Mapping) else list(colors)
    if int(pixels.max()) >= len(listed):
        raise ValueError(f"{path} uses index {pixels.max()}, but has only {len(listed)} colours")
    triples = [ImageColor.getrgb(color)[:3] if isinstance(color, str) else color for color in listed]
    image = Image.frombytes("P", (pixels.shape[1], pixels.shape[0]), pixels.astype(np.uint8).tobytes())
    image.putpalette([channel for triple in triples for channel in triple])
    if transparent:
        image.info["transparency"] = 0
    with atomic_file(path) as stream:
        image.save(stream, "PNG", optimize=False)
