"""Write a GIF a frame at a time, so that a long one takes no more memory than a short one."""

import struct
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from vconsole.cartridge.pictures import Picture

# GIF counts in hundredths of a second, and viewers slow down anything under two. Three keeps every other
# frame, which moves more evenly than five frames out of six.
_MIN_CS = 3
_MAX_CS = 0xFFFF
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_DO_NOT_DISPOSE = 1


class GifWriter:
    """Each delay is rounded from the total time so far, so that rounding errors do not change the speed."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._written: Picture | None = None
        # A picture waits here, because its delay is known only when a different one arrives.
        self._pending: Picture | None = None
        self._pending_since_cs = 0
        self._taken_at_cs = -_MIN_CS

    def wants(self, at_s: float) -> bool:
        """Whether a picture shown from this moment would be kept, and so is worth rendering."""
        return round(at_s * 100) - self._taken_at_cs >= _MIN_CS

    def add(self, picture: Picture, at_s: float) -> None:
        self._taken_at_cs = round(at_s * 100)
        if self._pending is None:
            height, width = picture.shape[:2]
            self._stream.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0x70, 0, 0) + _LOOP_FOR_EVER)
        elif picture.shape != self._pending.shape or np.array_equal(picture, self._pending):
            return
        else:
            self._write(self._pending, self._taken_at_cs - self._pending_since_cs)
        self._pending = picture
        self._pending_since_cs = self._taken_at_cs

    def finish(self, at_s: float) -> None:
        if self._pending is not None:
            self._write(self._pending, max(round(at_s * 100) - self._pending_since_cs, 2))
            self._stream.write(b";")

    def _write(self, picture: Picture, delay_cs: int) -> None:
        left = top = 0
        part = picture
        if self._written is not None:
            rows, columns = np.nonzero((picture != self._written).any(axis=2))
            left, top = int(columns.min()), int(rows[0])
            part = picture[top : rows[-1] + 1, left : columns.max() + 1]
        self._written = picture
        image = _indexed(part)
        while delay_cs > 0:
            chunks = GifImagePlugin.getdata(
                image,
                (left, top),
                duration=min(delay_cs, _MAX_CS) * 10,
                disposal=_DO_NOT_DISPOSE,
                include_color_table=True,
            )
            self._stream.writelines(chunks)
            delay_cs -= _MAX_CS


def _indexed(picture: Picture) -> Image.Image:
    """Convert to a palette image. That is exact when the picture has at most 256 colours."""
    image = Image.fromarray(picture)
    counted = image.getcolors(256)
    if counted is None:
        return image.quantize(256, dither=Image.Dither.NONE)
    colors = np.array(sorted(color for _, color in counted), np.uint8)
    weights = np.array([1 << 16, 1 << 8, 1], np.uint32)
    indexed = Image.fromarray(np.searchsorted(colors @ weights, picture @ weights).astype(np.uint8))
    indexed.putpalette(colors.tobytes())
    return indexed
