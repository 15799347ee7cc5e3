"""What soundfile does not tell about a WAV file: its loop, its exact length, and whether it is whole."""

import struct
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bios.files.limits import check_limit
from bios.files.reading import MAX_FILE_BYTES, AssetError
from bios.sound.loops import LoopPoints

_MAX_CHUNKS = 1000
_UNKNOWN_SIZE = 0x7FFF0000  # A program that writes to a pipe leaves 0, or a size at least this large.
_USED_BYTES = 256  # No chunk but the sound is needed beyond this.
_ADPCM = (b"\x02\0", b"\x11\0")
_COPY_AGAIN = "copy or export it again"


class WavLayout(NamedTuple):
    loop: LoopPoints | None = None
    length: int | None = None
    """The number of frames without the padding that fills ADPCM's last block."""
    rewritten: bytes | None = None
    """The file with a regular header, if the library would not find the sound in the original."""


def read_layout(stream: BinaryIO, file: Path) -> WavLayout:
    file_bytes = stream.seek(0, 2)
    chunks: dict[bytes, bytes] = {}
    sound = range(0)
    is_regular = True
    at = 12
    for _ in range(_MAX_CHUNKS):
        if at + 8 > file_bytes:
            break
        stream.seek(at)
        name, size = struct.unpack("<4sI", stream.read(8))
        at += 8
        if name == b"data" and name not in chunks:
            if len(chunks.get(b"ds64", b"")) >= 16:
                (size,) = struct.unpack_from("<Q", chunks[b"ds64"], 8)
            is_open_ended = size >= _UNKNOWN_SIZE or (not size and not _chunk_follows(stream, file_bytes))
            is_regular = b"fmt " in chunks and not is_open_ended
            if is_open_ended:
                size = file_bytes - at
            sound = range(at, at + size)
        chunks.setdefault(name, stream.read(min(size, _USED_BYTES)))
        at += size + size % 2
    if b"data" not in chunks or len(chunks.get(b"fmt ", b"")) < 16:
        raise AssetError(file, "it is damaged or cut off before its sound begins", _COPY_AGAIN)
    if sound.stop > file_bytes:
        cause = f"it is cut off after {file_bytes - sound.start:,} of its {len(sound):,} bytes of sound"
        raise AssetError(file, cause, _COPY_AGAIN)
    if not sound:
        raise AssetError(file, "it holds no sound", _COPY_AGAIN)
    is_padded = chunks[b"fmt "].startswith(_ADPCM) and b"fact" in chunks
    return WavLayout(
        _first_loop(chunks.get(b"smpl", b"")),
        int.from_bytes(chunks[b"fact"][:4], "little") if is_padded else None,
        None if is_regular else _rewrite(stream, chunks[b"fmt "], sound, file),
    )


def _chunk_follows(stream: BinaryIO, file_bytes: int) -> bool:
    """Whether a chunk's header comes next, and so a size of 0 really means that there is no sound."""
    header = stream.read(8)
    is_named = len(header) == 8 and header[:4].rstrip().isalnum()
    return is_named and stream.tell() + int.from_bytes(header[4:], "little") <= file_bytes


def _first_loop(sampler: bytes) -> LoopPoints | None:
    if len(sampler) < 52:
        return None
    count, start, last = struct.unpack_from("<28xI12xII", sampler)
    return LoopPoints(start, last + 1) if count else None


def _rewrite(stream: BinaryIO, description: bytes, sound: range, file: Path) -> bytes:
    check_limit(file, len(sound), MAX_FILE_BYTES, "bytes behind an unfinished header", "export it again")
    stream.seek(sound.start)
    return _chunk(b"RIFF", b"WAVE" + _chunk(b"fmt ", description) + _chunk(b"data", stream.read(len(sound))))


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)
