"""What the debugger shows of a channel."""

from typing import NamedTuple


class ChannelStatus(NamedTuple):
    """Volumes run from 0 to 1. A sample voice can go above 1."""

    playing: bool
    pitch_hz: float | None
    """None for noise and for samples."""
    left_volume: float
    right_volume: float
    detail: str
    cycle: tuple[float, ...] = ()
    """The levels of one cycle of a pulse or a wave, from 0 to 1."""
