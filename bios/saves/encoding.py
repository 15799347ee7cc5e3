"""The store's bytes in `sram`: a header, then compact JSON."""

import json
import struct
import zlib
from typing import Any

MAGIC = b"VCKV"
VERSION = 1
_HEADER = struct.Struct("<4sHHI")  # magic, version, length of the JSON, its CRC-32
_START_AFRESH = "To erase it and start afresh, call bios.Save(console, reset=True)"


class SaveError(ValueError):
    """The values do not fit in `sram`, or `sram` holds something that the store cannot read."""


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


def encode(values: dict[str, Any], size: int) -> bytes:
    body = _json(values)
    room = size - _HEADER.size
    if len(body) > room:
        largest = sorted(((len(_json(value)), key) for key, value in values.items()), reverse=True)[:3]
        listed = ", ".join(f"{key[:40]!r} ({length:,})" for length, key in largest)
        raise SaveError(
            f"the save would take {len(body):,} bytes, and sram has room for {room:,}, so nothing was "
            f"changed. Store less; the largest values are {listed}"
        )
    return (_HEADER.pack(MAGIC, VERSION, len(body), zlib.crc32(body)) + body).ljust(size, b"\0")


def decode(memory: bytes) -> dict[str, Any]:
    if not memory.strip(b"\0"):
        return {}
    magic, version, length, checksum = _HEADER.unpack_from(memory)
    if magic != MAGIC:
        raise SaveError(f"sram holds data that bios.Save did not write. {_START_AFRESH}")
    if version > VERSION:
        raise SaveError(
            f"the store in sram has version {version}, and this bios reads up to {VERSION}: "
            "play it with a newer release"
        )
    body = memory[_HEADER.size : _HEADER.size + length]
    try:
        values = json.loads(body) if zlib.crc32(body) == checksum else None
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise SaveError(
            f"the store in sram is damaged: does the game also write sram itself? {_START_AFRESH}"
        )
    return values
