"""The bytes of a stored save: a header, the game's `sram` and a checksum. Every host uses this format."""

import struct
import zlib

from vconsole.hardware.register_map.addresses import SRAM_BYTES

MAGIC = b"VCSAVE\r\n"
VERSION = 1
_HEADER = struct.Struct("<8sII")  # The magic, the version, and the length of the sram that follows.
_CHECKSUM = struct.Struct("<I")  # The CRC-32 of everything before it.


class UnusableSave(Exception):
    """The save is damaged or, if `newer` is true, was written in a later version of the format."""

    def __init__(self, newer: bool = False) -> None:
        super().__init__("comes from a newer version of the game" if newer else "is damaged")
        self.newer = newer


def encode(sram: bytes) -> bytes:
    body = _HEADER.pack(MAGIC, VERSION, len(sram)) + sram
    return body + _CHECKSUM.pack(zlib.crc32(body))


def decode(data: bytes) -> bytes:
    if len(data) < _HEADER.size + _CHECKSUM.size or not data.startswith(MAGIC):
        raise UnusableSave
    _, version, length = _HEADER.unpack_from(data)
    if version > VERSION:
        raise UnusableSave(newer=True)
    sram = data[_HEADER.size : -_CHECKSUM.size]
    if length > SRAM_BYTES or encode(sram) != data:
        raise UnusableSave
    return sram.ljust(SRAM_BYTES, b"\0")
