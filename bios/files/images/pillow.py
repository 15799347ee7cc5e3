"""GIF, animated PNG, BMP and JPEG, which Pillow decodes whole."""

from __future__ import annotations

import io
import struct
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bios.files.images.picture import DEFAULT_FRAME_SECONDS, Picture, Pixels
from bios.files.limits import MAX_PIXELS, check_picture_size, damaged
from bios.files.reading import AssetError

if TYPE_CHECKING:
    from PIL import Image

# The first byte of each kind of GIF block.
_EXTENSION = 0x21
_IMAGE = 0x2C
_TRAILER = 0x3B


def read_gif(path: Path, data: bytes) -> Picture:
    _check_gif_blocks(path, data)
    return read_with_pillow(path, data, "GIF")


def read_with_pillow(path: Path, data: bytes, format_name: str) -> Picture:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Our own size limit is lower than the one Pillow warns of.
            with Image.open(io.BytesIO(data), formats=[format_name]) as image:
                if format_name != "JPEG":
                    return _decode(path, image)
                # A camera stores its picture as the sensor saw it, and may add previews as further frames.
                check_picture_size(path, *image.size)
                return _decode(path, ImageOps.exif_transpose(image) or image)
    except AssetError:
        raise
    except Image.DecompressionBombError:
        raise AssetError(
            path, f"it has more pixels than the limit of {MAX_PIXELS:,}", "split it up"
        ) from None
    except UnidentifiedImageError:
        raise damaged(path, f"its {format_name} header cannot be read") from None
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types for bad data.
        raise damaged(path, str(error) or type(error).__name__) from error


def _decode(path: Path, image: Image.Image) -> Picture:
    count = getattr(image, "n_frames", 1)
    check_picture_size(path, *image.size, count)
    frames = []
    durations = []
    first_indices = colors = None
    # An animated PNG may begin with a still for viewers that cannot play it.
    first = 1 if image.info.get("default_image") else 0
    for number in range(first, count):
        image.seek(number)
        frames.append(np.array(image.convert("RGBA")))
        durations.append(image.info.get("duration", 0) / 1000 or DEFAULT_FRAME_SECONDS)
        if number == first and image.mode == "P":
            first_indices = np.array(image)
            colors = _palette_of(image)
    if first_indices is not None and colors is not None:
        indices = _find_indices(frames, first_indices, colors)
        if indices:
            return Picture(path, frames, durations, indices, colors)
    return Picture(path, frames, durations)


def _palette_of(image: Image.Image) -> Pixels:
    """All 256 colours as RGBA. Converting a strip of every index lets Pillow apply the transparency."""
    strip = image.crop((0, 0, 256, 1))
    strip.frombytes(bytes(range(256)))
    return np.array(strip.convert("RGBA")).reshape(256, 4)


def _find_indices(frames: list[Pixels], first_indices: Pixels, colors: Pixels) -> list[Pixels] | None:
    """The indices of every frame, or None if a frame leaves the palette. Pillow gives only the first's."""

    def packed(pixels: Pixels) -> np.typing.NDArray[np.uint32]:
        return np.where(pixels[..., 3] > 0, pixels.view("<u4")[..., 0], np.uint32(0))

    palette = packed(colors)
    distinct, index_of_distinct = np.unique(palette, return_index=True)
    found = [first_indices]
    for frame in frames[1:]:
        wanted = packed(frame)
        place = np.searchsorted(distinct, wanted).clip(max=len(distinct) - 1)
        if (distinct[place] != wanted).any():
            return None
        # A palette may list a colour twice. A pixel that has not changed keeps the index that it had.
        unchanged = palette[first_indices] == wanted
        found.append(np.where(unchanged, first_indices, index_of_distinct[place]).astype(np.uint8))
    return found


def _check_gif_blocks(path: Path, data: bytes) -> None:
    """Refuse what Pillow lets pass: a file cut off between frames, and a frame that leaves the canvas."""

    def color_table_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    try:
        width, height, flags = struct.unpack_from("<HHB", data, 6)
        check_picture_size(path, width, height)
        position = 13 + color_table_bytes(flags)
        frames = 0
        while (block := data[position]) != _TRAILER:
            if block == _IMAGE:
                left, top, frame_width, frame_height, flags = struct.unpack_from("<HHHHB", data, position + 1)
                frames += 1
                check_picture_size(path, width, height, frames)
                if left + frame_width > width or top + frame_height > height:
                    raise damaged(path, f"frame {frames - 1} lies outside the {width}x{height} picture")
                position += 11 + color_table_bytes(flags)
            elif block == _EXTENSION:
                position += 2
            elif block != 0:  # Some writers leave a stray terminator between blocks.
                raise damaged(path, f"there is no GIF block at byte {position:,}")
            while length := data[position]:
                position += length + 1
            position += 1
    except (IndexError, struct.error):
        raise damaged(path, f"it ends after {len(data):,} bytes, before its end mark") from None
