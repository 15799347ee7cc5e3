"""The clock and the controls that all cursors share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

from bios.motion import checks
from bios.motion.checks import Number
from bios.motion.timing import LOOP, Cadence, PlaybackMode, check_mode, period_of, settle_profile, to_ticks


def check_advance(mode: object, delta_ticks: object) -> int:
    """Check the arguments of `advance`, and return the ticks."""
    if isinstance(mode, int | float):
        raise TypeError(
            f"the first argument of advance is a PlaybackMode, not {mode!r}: "
            "to give a number of ticks, write advance(delta_ticks=n)"
        )
    check_mode(mode)
    return checks.count(delta_ticks, "delta_ticks")


class Cursor(ABC):
    """A place in some content. What it shows depends on its clock and its mode, not on how it got there."""

    #: The profile of those that are made without one. None stands for the running console's.
    default_timing: ClassVar[Cadence | None] = None

    def __init__(self, profile: Cadence | None) -> None:
        self.playing = True
        self._profile = settle_profile(profile, self.default_timing)
        self._period = period_of(self._profile)
        self._mode = LOOP
        self._elapsed = 0
        self._finished = False

    @abstractmethod
    def _bake(self) -> None:
        """Turn the content's seconds into ticks."""

    @abstractmethod
    def _resample(self) -> None:
        """Bring what shows up to date with the clock."""

    def _reload(self) -> None:
        self._bake()
        self._resample()

    @property
    def profile(self) -> Cadence:
        """The profile whose frames this cursor counts."""
        return self._profile

    @profile.setter
    def profile(self, profile: Cadence | None) -> None:
        profile = settle_profile(profile, self.default_timing)
        self._period = period_of(profile)
        self._profile = profile
        self._reload()

    @property
    def elapsed_ticks(self) -> int:
        """The clock. Setting it seeks, in ticks."""
        return self._elapsed

    @elapsed_ticks.setter
    def elapsed_ticks(self, ticks: int) -> None:
        self._elapsed = checks.count(ticks, "elapsed_ticks")
        self._resample()

    @property
    def finished(self) -> bool:
        """Whether playback has ended under the mode of the last `advance`."""
        return self._finished

    def advance(self, mode: PlaybackMode = LOOP, delta_ticks: int = 1) -> None:
        """Add ticks, unless paused, and sample under `mode`."""
        if type(mode) is not PlaybackMode or type(delta_ticks) is not int or delta_ticks < 0:
            delta_ticks = check_advance(mode, delta_ticks)
        self._mode = mode
        if self.playing:
            self._elapsed += delta_ticks
        self._resample()

    def play(self) -> None:
        """Let `advance` add ticks again."""
        self.playing = True

    def pause(self) -> None:
        """Hold the clock where it is."""
        self.playing = False

    def stop(self) -> None:
        """Rewind and pause."""
        self.elapsed_ticks = 0
        self.playing = False

    def restart(self) -> None:
        """Rewind and play."""
        self.elapsed_ticks = 0
        self.playing = True

    def seek(self, seconds: Number) -> None:
        """Set the clock to a time, without playing or pausing."""
        self.elapsed_ticks = to_ticks(checks.amount(seconds, "seconds"), self._period)
