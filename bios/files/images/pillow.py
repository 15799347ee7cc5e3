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

_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B


def read_gif(path: Path, data: bytes) -> Picture:
    _check_gif_blocks(path, data)
    return read_with_pillow(path, data, "GIF")


def read_with_pillow(path: Path, data: bytes, format_name: str) -> Picture:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Our own size limit is lower than the one Pillow warns of.
            with Image.open(io.BytesIO(data), formats=[format_name]) as image:
                return _decode(path, image)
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
    frames, durations = [], []
    indices, colors = None, None
    # An animated PNG may begin with a still for viewers that cannot play it.
    for number in range(bool(image.info.get("default_image")), count):
        image.seek(number)
        frames.append(np.array(image.convert("RGBA")))
        durations.append(image.info.get("duration", 0) / 1000 or DEFAULT_FRAME_SECONDS)
        if len(frames) == 1 and image.mode == "P":
            indices, colors = np.array(image), _colors(image)
    if indices is not None and colors is not None and (found := _find_indices(frames, indices, colors)):
        return Picture(path, frames, durations, found, colors)
    return Picture(path, frames, durations)


def _colors(image: Image.Image) -> Pixels:
    strip = image.crop((0, 0, 256, 1))  # A crop keeps the palette and its transparency.
    strip.frombytes(bytes(range(256)))
    return np.array(strip.convert("RGBA")).reshape(256, 4)


def _find_indices(frames: list[Pixels], first: Pixels, colors: Pixels) -> list[Pixels] | None:
    """Pillow gives indices for the first frame only. Look the others up, if they keep to its palette."""

    def keys(pixels: Pixels) -> np.typing.NDArray[np.uint32]:
        return np.where(pixels[..., 3] > 0, pixels.view("<u4")[..., 0], np.uint32(0))

    known, entry = np.unique(keys(colors), return_index=True)
    found = [first]
    for frame in frames[1:]:
        wanted = keys(frame)
        place = np.searchsorted(known, wanted).clip(max=len(known) - 1)
        if (known[place] != wanted).any():
            return None
        found.append(np.where(keys(colors)[first] == wanted, first, entry[place]).astype(np.uint8))
    return found


def _check_gif_blocks(path: Path, data: bytes) -> None:
    """Pillow takes a cut between frames for the end, and grows the canvas to hold any frame."""

    def table_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    try:
        width, height, flags = struct.unpack_from("<HHB", data, 6)
        check_picture_size(path, width, height)
        position, frames = 13 + table_bytes(flags), 0
        while (block := data[position]) != _TRAILER:
            if block == _IMAGE:
                left, top, across, down, flags = struct.unpack_from("<HHHHB", data, position + 1)
                frames += 1
                check_picture_size(path, width, height, frames)
                if left + across > width or top + down > height:
                    raise damaged(path, f"frame {frames - 1} lies outside the {width}x{height} picture")
                position += 11 + table_bytes(flags)
            elif block == _EXTENSION:
                position += 2
            elif block != 0:  # Some writers leave a stray terminator between blocks.
                raise damaged(path, f"there is no GIF block at byte {position:,}")
            while length := data[position]:
                position += length + 1
            position += 1
    except (IndexError, struct.error):
        raise damaged(path, f"it ends after {len(data):,} bytes, before its end mark") from None
