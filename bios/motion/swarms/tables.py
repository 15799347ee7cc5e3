"""Tracks for a swarm: values by tick, worked out by the code that SpritePath uses, then looked up in bulk."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.motion.animation import AnimationTrack
from bios.motion.timing import UNSTARTED, PlaybackMode, locate, to_ticks
from bios.motion.tween import TweenTrack

Ticks = NDArray[np.int64]
Floats = NDArray[np.float64]

#: Stands for "never" among ticks, with room left to add two of them in 64 bits.
ENDLESS = 2**61
#: About 36 minutes. Anything longer is worked out when asked for, not stored.
LONGEST_TABLE = 2**17


class TickTable:
    """A function of the ticks `UNSTARTED..last`, for a whole array of them."""

    def __init__(self, function: Callable[[int], Any], last: int) -> None:
        self.function = function
        self.last = last

    @cached_property
    def values(self) -> Floats:
        # UNSTARTED is -1, so it finds the entry at the end.
        return np.array([self.function(tick) for tick in (*range(self.last + 1), UNSTARTED)], float)

    def __call__(self, ticks: Ticks) -> Floats:
        if self.last <= LONGEST_TABLE:
            return self.values.take(ticks, axis=0)
        distinct, which = np.unique(ticks, return_inverse=True)
        return np.array([self.function(tick) for tick in distinct.tolist()], float)[which]


def wrap(ticks: Ticks, total: Ticks | int) -> Ticks:
    """`ticks % total`, by way of a division, which NumPy does several times faster."""
    wrapped: Ticks = ticks - ticks // total * total
    return wrapped


class SwarmTrack:
    """One tween or animation under one mode, and the nodes that play it."""

    def __init__(
        self, track: TweenTrack | AnimationTrack, mode: PlaybackMode, value: Callable[[int], Any], nodes: int
    ) -> None:
        if isinstance(track, AnimationTrack):
            mode = track.settle_mode(mode)
        self.total = min(track.total, ENDLESS)
        self.table = TickTable(value, track.total)
        self.plays = np.zeros(nodes, bool)
        self.rests_from: int | None = None
        if mode.duration is not None:
            self.rests_from = min(to_ticks(mode.duration, track.period), ENDLESS)
        elif mode.laps is not None:
            self.rests_from = min(mode.laps * track.total, ENDLESS)
        self.resting_tick = locate(mode, self.rests_from or 0, self.total, track.period)[0]

    def write(self, target: Floats, node: Ticks, clock: Ticks) -> None:
        """Set the value of each member whose node plays this track."""
        members = slice(None) if self.plays.all() else np.flatnonzero(self.plays.take(node))
        clock = clock[members]
        ticks = wrap(clock, max(self.total, 1))
        if self.rests_from is not None:
            ticks = np.where(clock >= self.rests_from, self.resting_tick, ticks)
        target[members] = self.table(ticks)
