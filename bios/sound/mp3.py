"""The length of an MP3 file that does not state it. The library only guesses it from the first bit rate."""

import re
import struct
from typing import NamedTuple

_LENGTH_HEADER = re.compile(rb"\xff[\xe2-\xfb].{2,4}\0{7,32}(Xing|Info)", re.DOTALL)
_SYNC = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")  # Layer III of MPEG 2.5, 2 or 1.
_MPEG1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MPEG1_RATES = (44100, 48000, 32000, 0)
_MAX_FALSE_SYNCS = 10_000


class Mp3Packets(NamedTuple):
    """MP3 calls these frames. Each holds 1,152 samples of every channel, or 576 at the lower rates."""

    first_byte: int
    number: int
    length: int
    """How long they last together, in samples of one channel."""


def states_its_length(head: bytes) -> bool:
    return bool(_LENGTH_HEADER.search(head))


def count_packets(data: bytes) -> Mp3Packets | None:
    """The first unbroken run of packets, which tags may follow. None if there is no such run."""
    tag_bytes = 10 + sum(byte << 7 * (3 - index) for index, byte in enumerate(data[6:10]))
    syncs = _SYNC.finditer(data, tag_bytes if data.startswith(b"ID3") else 0)
    for _, sync in zip(range(_MAX_FALSE_SYNCS), syncs, strict=False):
        at = sync.start()
        number = 0
        while (size := _packet_bytes(data[at : at + 4])) and at + size <= len(data):
            at += size
            number += 1
        if number > 2:
            # Packets beyond a break would be missed by the count, and cutting them off would lose sound.
            is_all = len(_SYNC.findall(data, at, at + 4096)) < 3
            length = number * (1152 if _is_mpeg1(sync[0]) else 576)
            return Mp3Packets(sync.start(), number, length) if is_all else None
    return None


def with_length_header(data: bytes, packets: Mp3Packets) -> bytes:
    """The sound with a Xing header before it, in an empty packet of the highest bit rate."""
    first = data[packets.first_byte : packets.first_byte + 4]
    header = bytes([0xFF, first[1] | 1, 0xE0 | first[2] & 0x0C, first[3]])
    is_mono = first[3] >> 6 == 3
    side_bytes = (17 if is_mono else 32) if _is_mpeg1(first) else (9 if is_mono else 17)
    packet = header + bytes(side_bytes) + b"Xing" + struct.pack(">II", 1, packets.number)
    return packet.ljust(_packet_bytes(header), b"\0") + data[packets.first_byte :]


def _is_mpeg1(header: bytes) -> bool:
    return header[1] & 0x18 == 0x18


def _packet_bytes(header: bytes) -> int:
    """The size of the packet that these four bytes begin, or 0 if they begin none."""
    if len(header) < 4 or not _SYNC.match(header):
        return 0
    is_mpeg1 = _is_mpeg1(header)
    kilobits = (_MPEG1_KILOBITS if is_mpeg1 else _MPEG2_KILOBITS)[header[2] >> 4]
    rate = _MPEG1_RATES[header[2] >> 2 & 3] // (1 if is_mpeg1 else 2 if header[1] & 0x10 else 4)
    if not kilobits or not rate:
        return 0
    return (144_000 if is_mpeg1 else 72_000) * kilobits // rate + (header[2] >> 1 & 1)
