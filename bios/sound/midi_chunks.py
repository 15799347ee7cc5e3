"""Take out of a MIDI file what the standard tells a reader to pass over, and mido does not.

mido refuses a chunk that is not a track, padding after a track's end, and an odd key signature or time code.
It also loses the time before a meta event that it does not know, which makes the rest of that track early.
"""

import re

_HEADER_BYTES = 8
_NUMBER = re.compile(rb"[\x80-\xff]{0,3}[\0-\x7f]")
_META = 0xFF
_SYSTEM_EXCLUSIVE = (0xF0, 0xF7)
_ONE_BYTE_MESSAGES = range(0xC0, 0xE0)
_TEXT, _TRACK_NAME, _MARKER, _CUE_POINT, _END_OF_TRACK, _TEMPO = 0x01, 0x03, 0x06, 0x07, 0x2F, 0x51
_USED_META_TYPES = (_TRACK_NAME, _MARKER, _CUE_POINT, _END_OF_TRACK, _TEMPO)


def plain_midi(data: bytes) -> bytes:
    """The file's header and tracks. Damage is left as it is, for mido to report."""
    chunks = []
    at = max(0, data.find(b"MThd"))  # An RMID file has a RIFF header first.
    while at < len(data):
        name = data[at : at + 4]
        start = at + _HEADER_BYTES
        stop = start + int.from_bytes(data[at + 4 : start])
        if stop > len(data):
            chunks.append(data[at:])
        elif name in (b"MThd", b"MTrk"):
            body = _plain_track(data[start:stop]) if name == b"MTrk" else data[start:stop]
            chunks.append(name + len(body).to_bytes(4) + body)
        at = stop
    return b"".join(chunks)


def _plain_track(events: bytes) -> bytes:
    """The events up to the track's end, with each meta event that is not used turned into text."""
    track = bytearray(events)
    status = 0
    at = 0
    while (delta := _NUMBER.match(events, at)) and delta.end() + 1 < len(events):
        at = delta.end()
        first = events[at]
        if first == _META or first in _SYSTEM_EXCLUSIVE:
            meta_type = events[at + 1] if first == _META else None
            if not (length := _NUMBER.match(events, at + (1 if meta_type is None else 2))):
                break
            if meta_type is not None and meta_type not in _USED_META_TYPES:
                track[at + 1] = _TEXT
            at = length.end() + sum((byte & 0x7F) << 7 * n for n, byte in enumerate(length[0][::-1]))
            if meta_type == _END_OF_TRACK:
                return bytes(track[:at])
        elif first >= 0xF0:
            break
        else:
            if first >= 0x80:
                status = first
                at += 1
            at += 1 if status in _ONE_BYTE_MESSAGES else 2
    return bytes(track)
