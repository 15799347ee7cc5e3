"""The part of a recording that repeats."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A Vorbis comment is its length in four bytes, and then NAME=value.
_LOOP_TAG = re.compile(rb"(.)\0\0\0(?=LOOP[_-]?(?:START|END|LENGTH)=)", re.IGNORECASE | re.DOTALL)
_TIME = re.compile(rb"(?:(?:(\d{1,2}):)?(\d{1,2}):)?(\d{1,6}(?:\.\d*)?)")


class LoopPoints(NamedTuple):
    """Playing returns to the frame `start` when it reaches `stop`."""

    start: int
    stop: int

    def fold(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """The frames of the recording that are heard at these distances from the start of playing."""
        repeated = self.start + (positions - self.start) % (self.stop - self.start)
        return np.where(positions < self.stop, positions, repeated)


def tagged_loop(head: bytes, rate: int, length: int) -> LoopPoints | None:
    """The loop that an Ogg or FLAC file's LOOPSTART tag gives, with LOOPLENGTH or LOOPEND."""
    frames = {}
    for match in _LOOP_TAG.finditer(head):
        name, _, value = head[match.end() : match.end() + ord(match[1])].partition(b"=")
        if (frame := _tagged_frame(value.strip(), rate)) is not None:
            frames[name[4:].lstrip(b"_-").upper()] = frame
    if not frames:
        return None
    start = frames.get(b"START", 0)
    stop = start + frames[b"LENGTH"] if frames.get(b"LENGTH") else frames.get(b"END") or length
    return LoopPoints(start, stop)


def _tagged_frame(value: bytes, rate: int) -> int | None:
    """A whole number counts frames. With a colon or a point, it is a time."""
    if value.isdigit():
        return int(value)
    if match := _TIME.fullmatch(value):
        hours, minutes, seconds = (float(part or 0) for part in match.groups())
        return round((3600 * hours + 60 * minutes + seconds) * rate)
    return None
