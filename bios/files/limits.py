"""Limits on the sizes that a file may claim. Each is checked before the memory for it is taken."""

from __future__ import annotations

import io
import sys
import zlib
from pathlib import Path

from bios.files.reading import AssetError

MAX_PIXELS = 4096 * 4096  # in one frame
MAX_TOTAL_PIXELS = 4 * MAX_PIXELS  # in all frames of a picture, or all pictures of a map
MAX_FRAMES = 4096
MAX_CELLS = 4096 * 4096  # in all tile layers of a map
MAX_NESTING = 32

SAVE_AGAIN = "restore the file, or save it again from its editor"


def damaged(path: Path, detail: str) -> AssetError:
    """The error for a file that breaks the rules of its format."""
    return AssetError(path, f"the file is damaged or cut off: {detail}", SAVE_AGAIN)


def check_limit(path: Path, amount: int, limit: int, what: str, remedy: str = "split it up") -> None:
    """Refuse a file that has more than `limit` of something. `what` names that in the plural."""
    if amount > limit:
        raise AssetError(path, f"it has {amount:,} {what}, and the limit is {limit:,}", remedy)


def check_picture_size(path: Path, width: int, height: int, frames: int = 1) -> None:
    if min(width, height, frames) < 1:
        raise damaged(path, f"it claims {frames} frames of {width}x{height} pixels")
    check_limit(path, width * height, MAX_PIXELS, f"pixels ({width}x{height})")
    check_limit(path, frames, MAX_FRAMES, "frames")
    check_limit(path, width * height * frames, MAX_TOTAL_PIXELS, f"pixels in its {frames} frames")


def inflate(path: Path, data: bytes, size: int, what: str, *, zstd: bool = False) -> bytes:
    """Unpack zlib, gzip or zstd data that must come to `size` bytes, never producing more than that."""
    result = _unpack_zstd(path, data, size, what) if zstd else _unpack_zlib(path, data, size, what)
    if len(result) > size:
        raise damaged(path, f"{what} unpacks to more than the {size:,} bytes that it should hold")
    if len(result) < size:
        raise damaged(path, f"{what} unpacks to {len(result):,} bytes instead of {size:,}")
    return result


def _unpack_zlib(path: Path, data: bytes, size: int, what: str) -> bytes:
    try:
        # The flag 32 makes zlib accept a gzip header as well as its own.
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, size + 1)
    except zlib.error as error:
        raise damaged(path, f"{what} cannot be unpacked ({error})") from None


def _unpack_zstd(path: Path, data: bytes, size: int, what: str) -> bytes:
    if sys.platform == "emscripten":  # A web page has no zstandard, but its Python is new enough.
        from compression import zstd
    else:
        import zstandard as zstd

    try:
        # Reading a stream does not trust the size in the frame's header, as `decompress` would.
        with zstd.open(io.BytesIO(data), "rb") as stream:
            return bytes(stream.read(size + 1))
    except (zstd.ZstdError, EOFError) as error:
        raise damaged(path, f"{what} cannot be unpacked ({error})") from None
