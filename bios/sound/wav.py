"""Read WAV files. The standard library's reader refuses floats and, before 3.12, most 24-bit files."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.files.reading import AssetError
from bios.sound.sample import Sample

_INTEGER, _FLOAT, _A_LAW, _MU_LAW, _EXTENSIBLE = 1, 3, 6, 7, 0xFFFE
_COMPRESSED = {2: "Microsoft ADPCM", 0x11: "IMA ADPCM", 0x31: "GSM", 0x55: "MP3"}
_OTHER_FILES = {
    b"OggS": "Ogg",
    b"fLaC": "FLAC",
    b"FORM": "AIFF",
    b"ID3": "MP3",
    b"\xff\xfb": "MP3",
    b"MThd": "MIDI",
}
_EXPORT = "export it again as a mono or stereo WAV file, 16-bit PCM"
_MAX_CHUNKS = 1000
_UNKNOWN_SIZE = 0x7FFF0000  # A program that writes to a pipe leaves 0, or a size at least this large.


def decode_wav(data: bytes, file: Path) -> Sample:
    description, body = _find_chunks(data, file)
    encoding, channels, rate, _, frame_bytes, bits = struct.unpack_from("<HHIIHH", description)
    if encoding == _EXTENSIBLE and len(description) >= 26:
        (encoding,) = struct.unpack_from("<H", description, 24)
    if channels not in (1, 2):
        raise AssetError(file, f"it has {channels} channels", _EXPORT)
    width = frame_bytes // channels or (bits + 7) // 8
    widths = {_INTEGER: (1, 2, 3, 4), _FLOAT: (4, 8), _A_LAW: (1,), _MU_LAW: (1,)}
    if width not in widths.get(encoding, ()):
        kind = _COMPRESSED.get(encoding, f"format {encoding}, {bits}-bit")
        raise AssetError(file, f"its encoding ({kind}) is not supported", _EXPORT)
    count = len(body) // (width * channels)
    if not count:
        raise AssetError(file, "it holds no sound", _EXPORT)
    values = _decode(body[: count * width * channels], encoding, width)
    try:
        return Sample(values.reshape(count, channels), rate, name=str(file))
    except ValueError as error:
        raise AssetError(file, str(error), "export a shorter file, or one at a usual rate") from None


def _find_chunks(data: bytes, file: Path) -> tuple[bytes, bytes]:
    if data[:4] not in (b"RIFF", b"RF64") or data[8:12] != b"WAVE":
        kind = next((name for magic, name in _OTHER_FILES.items() if data.startswith(magic)), None)
        raise AssetError(file, f"it is {kind}, not WAV" if kind else "it is not a WAV file", _EXPORT)
    chunks: dict[bytes, bytes] = {}
    at = 12
    for _ in range(_MAX_CHUNKS):
        if at + 8 > len(data):
            break
        name, size = struct.unpack_from("<4sI", data, at)
        at += 8
        if name == b"data":
            if len(chunks.get(b"ds64", b"")) >= 16:
                (size,) = struct.unpack_from("<Q", chunks[b"ds64"], 8)
            if not 0 < size < _UNKNOWN_SIZE:
                size = len(data) - at
            if at + size > len(data):
                cause = f"it is cut off after {len(data) - at:,} of its {size:,} bytes of sound"
                raise AssetError(file, cause, "copy or export it again")
        chunks[name] = data[at : at + size]
        at += size + size % 2
        if b"data" in chunks and len(chunks.get(b"fmt ", b"")) >= 16:
            return chunks[b"fmt "], chunks[b"data"]
    raise AssetError(file, "it is damaged or cut off before its sound begins", "copy or export it again")


def _decode(body: bytes, encoding: int, width: int) -> NDArray[Any]:
    """Return int16, or floats from -1 to 1."""
    if encoding == _FLOAT:
        return np.frombuffer(body, f"<f{width}")
    raw = np.frombuffer(body, np.uint8)
    if encoding != _INTEGER:
        return _companding_table(encoding)[raw]
    if width == 1:
        return (raw.astype(np.int16) - 128) * 256
    # Shallower samples sit in the top of their container, so its top two bytes are always right.
    return np.ascontiguousarray(raw.reshape(-1, width)[:, -2:]).view("<i2").astype(np.int16)


def _companding_table(encoding: int) -> NDArray[np.int16]:
    """What each byte of G.711 telephone sound stands for."""
    code = np.arange(256) ^ (0x55 if encoding == _A_LAW else 0xFF)
    exponent, mantissa = code >> 4 & 7, code & 15
    if encoding == _A_LAW:
        size = np.where(exponent, (16 * mantissa + 264) << np.maximum(exponent - 1, 0), 16 * mantissa + 8)
        negative = code < 0x80
    else:
        size = ((8 * mantissa + 132) << exponent) - 132
        negative = code >= 0x80
    table: NDArray[np.int16] = np.where(negative, -size, size).astype(np.int16)
    return table
