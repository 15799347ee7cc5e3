"""The event log: what the program did in a frame, and when."""

from typing import NamedTuple

EVENT_LIMIT = 20_000
"""Events kept for one frame. Only free transfers can make more."""

RawEvent = tuple[int, int, str, str, float, int]
"""An `Event` as it is stored: a plain tuple is several times cheaper to make."""


class Event(NamedTuple):
    """One timed action. The debugger's own accesses, and reads, are not logged."""

    cycle: int
    cycles: int
    """How long it took."""
    kind: str
    """"register", "write", "dma", "wait", "interrupt", "resume" or "yield"."""
    target: str
    """A register's name; "vram", "oam" or "palette"; or "vblank", "line", "hblank" or "stat"."""
    value: float
    """A register's new value, a memory's first offset, or an interrupt's line."""
    length: int
    """Bytes moved."""
