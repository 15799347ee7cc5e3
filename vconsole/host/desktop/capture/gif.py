"""Write a GIF a frame at a time, so that a long one takes no more memory than a short one."""

import struct
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from vconsole.cartridge.pictures import Picture

# GIF counts in hundredths of a second, and viewers slow down anything under two. Three keeps every other
# frame, which moves more evenly than five frames out of six.
_SHORTEST_CS = 3
_LONGEST_CS = 0xFFFF
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE_IN_PLACE = 1


class GifWriter:
    """Delays are rounded from the running time, not one by one, so the whole plays at the right speed."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._written: Picture | None = None
        self._waiting: Picture | None = None  # Its delay is known only when the next picture differs.
        self._waiting_since_cs = 0
        self._taken_at_cs = -_SHORTEST_CS

    def wants(self, at_s: float) -> bool:
        """Whether a picture shown from this moment would be kept, and so is worth rendering."""
        return round(at_s * 100) - self._taken_at_cs >= _SHORTEST_CS

    def add(self, picture: Picture, at_s: float) -> None:
        self._taken_at_cs = round(at_s * 100)
        if self._waiting is None:
            height, width = picture.shape[:2]
            self._stream.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0x70, 0, 0) + _LOOP_FOR_EVER)
        elif picture.shape != self._waiting.shape or np.array_equal(picture, self._waiting):
            return
        else:
            self._write(self._waiting, self._taken_at_cs - self._waiting_since_cs)
        self._waiting, self._waiting_since_cs = picture, self._taken_at_cs

    def finish(self, at_s: float) -> None:
        if self._waiting is not None:
            self._write(self._waiting, max(round(at_s * 100) - self._waiting_since_cs, 2))
            self._stream.write(b";")

    def _write(self, picture: Picture, delay_cs: int) -> None:
        left, top, part = 0, 0, picture
        if self._written is not None:
            rows, columns = np.nonzero((picture != self._written).any(axis=2))
            left, top = int(columns.min()), int(rows[0])
            part = picture[top : rows[-1] + 1, left : columns.max() + 1]
        self._written = picture
        image = _indexed(part)
        while delay_cs > 0:
            pieces = GifImagePlugin.getdata(
                image,
                (left, top),
                duration=min(delay_cs, _LONGEST_CS) * 10,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=True,
            )
            self._stream.writelines(pieces)
            delay_cs -= _LONGEST_CS


def _indexed(picture: Picture) -> Image.Image:
    """Exact when the picture has at most 256 colours."""
    image = Image.fromarray(picture)
    counted = image.getcolors(256)
    if counted is None:
        return image.quantize(256, dither=Image.Dither.NONE)
    colors = np.array(sorted(color for _, color in counted), np.uint8)
    weights = np.array([1 << 16, 1 << 8, 1], np.uint32)
    indexed = Image.fromarray(np.searchsorted(colors @ weights, picture @ weights).astype(np.uint8))
    indexed.putpalette(colors.tobytes())
    return indexed
