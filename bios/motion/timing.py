"""Seconds to ticks, playback modes, and the rounding of positions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Protocol

from bios.motion import checks
from bios.motion.checks import Number
from vconsole.hardware.api import GBC, running_console

#: What `locate` gives for zero laps: the content before anything has happened.
UNSTARTED = -1


class Cadence(Protocol):
    """All that motion needs of a profile."""

    @property
    def frame_period(self) -> Fraction: ...


def settle_profile(profile: Cadence | None, default: Cadence | None = None) -> Cadence:
    """`profile` itself, or else `default`, or else the running console's, or else the GBC."""
    if profile is None:
        profile = default
    if profile is None:
        console = running_console()
        return GBC if console is None else console.profile
    if not hasattr(profile, "frame_period"):
        raise TypeError(f"profile must be a profile, such as vconsole.NES, not {checks.describe(profile)}")
    return profile


def period_of(profile: Cadence | None) -> Fraction:
    period = settle_profile(profile).frame_period
    if type(period) is not Fraction:
        period = Fraction(checks.amount(period, "frame_period"))
    if period.numerator <= 0:
        raise ValueError(f"frame_period must be positive, not {period}")
    return period


def to_ticks(seconds: Number, period: Fraction) -> int:
    """floor(seconds / period + 1/2), in whole numbers so that nothing is rounded on the way."""
    top, bottom = seconds.as_integer_ratio()
    divisor = bottom * period.numerator
    return (2 * top * period.denominator + divisor) // (2 * divisor)


def ticks_for_duration(seconds: Number, profile: Cadence | None = None) -> int:
    """The whole number of ticks nearest to a duration."""
    return to_ticks(checks.amount(seconds, "seconds"), period_of(profile))


def lround(x: float) -> int:
    """The nearest whole number, with halves going away from zero."""
    if type(x) is int:
        return x
    if type(x) is not float or not math.isfinite(x):
        x = checks.finite(x, "x")
    # Adding a half first would be wrong for the last float below 0.5.
    whole = int(x)
    rest = x - whole
    return whole + 1 if rest >= 0.5 else whole - 1 if rest <= -0.5 else whole


@dataclass(frozen=True)
class PlaybackMode:
    """How content repeats: for ever, for some `laps`, or for a `duration` in seconds."""

    laps: int | None = None
    duration: Number | None = None

    def __post_init__(self) -> None:
        if self.laps is not None and self.duration is not None:
            raise ValueError("a PlaybackMode has laps or a duration, not both")
        if self.laps is not None:
            checks.store(self, laps=checks.count(self.laps, "the lap count"))
        if self.duration is not None:
            checks.store(self, duration=checks.amount(self.duration, "duration"))

    @staticmethod
    def single() -> PlaybackMode:
        """Play once, then rest at the end."""
        return ONCE

    @staticmethod
    def loop_indefinitely() -> PlaybackMode:
        """Repeat for ever."""
        return LOOP

    @staticmethod
    def loop_n_times(n: int) -> PlaybackMode:
        """Play `n` laps, then rest at the end. Zero laps rest at the start."""
        return _laps(checks.count(n, "the lap count"))

    @staticmethod
    def play_for_duration(duration: Number) -> PlaybackMode:
        """Repeat for `duration` seconds, then hold what was last shown."""
        return PlaybackMode(duration=checks.amount(duration, "duration"))

    def __repr__(self) -> str:
        if self.duration is not None:
            return f"PlaybackMode.play_for_duration({self.duration})"
        if self.laps is None:
            return "PlaybackMode.loop_indefinitely()"
        return "PlaybackMode.single()" if self.laps == 1 else f"PlaybackMode.loop_n_times({self.laps})"


LOOP = PlaybackMode()
ONCE = PlaybackMode(laps=1)


@lru_cache(maxsize=64)
def _laps(laps: int) -> PlaybackMode:
    return PlaybackMode(laps=laps)


def check_mode(mode: object, name: str = "mode") -> PlaybackMode:
    return checks.instance(mode, PlaybackMode, name, "PlaybackMode.single()")


def cut_off(duration: Number, elapsed: int, period: Fraction) -> tuple[int, bool]:
    """The unwrapped tick that `play_for_duration` shows, and whether its time is up."""
    limit = to_ticks(duration, period)
    return (elapsed, False) if elapsed < limit else (max(limit - 1, 0), True)


def locate(mode: PlaybackMode, elapsed: int, total: int, period: Fraction) -> tuple[int, bool]:
    """Which tick of a pass of `total` ticks shows, and whether playback has finished.

    The tick `total` stands for the end state, and `UNSTARTED` for the start of content that plays no laps.
    """
    finished = False
    if mode.laps is not None:
        if mode.laps == 0:
            return UNSTARTED, True
        if elapsed >= mode.laps * total:
            return total, True
    elif mode.duration is not None:
        elapsed, finished = cut_off(mode.duration, elapsed, period)
    return (elapsed % total if total else 0), finished
