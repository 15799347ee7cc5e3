"""How distance along a curve grows with time."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from bios.motion import checks
from bios.motion.checks import Number
from bios.motion.easing import EASE, SHAPES, Easing, check_easing
from bios.motion.timing import UNSTARTED, to_ticks
from bios.motion.tween import Tween, TweenTrack, width_of

#: A pass that is this little longer than a whole number of ticks does not get one more.
SLACK = 1e-9


@dataclass(frozen=True)
class PathPacing:
    """A steady speed, an eased duration or a tween of distance. Build one with the named constructors."""

    px_per_second: Number = 0
    duration: Number | None = None
    easing: Easing = EASE
    tween: Tween | None = None

    def __post_init__(self) -> None:
        checks.store(self, px_per_second=checks.amount(self.px_per_second, "the speed"))
        check_easing(self.easing)
        if self.duration is not None:
            checks.store(self, duration=checks.amount(self.duration, "duration"))
        if self.tween is not None and width_of(checks.instance(self.tween, Tween, "tween").start):
            raise ValueError(
                f"a distance tween holds plain numbers, but this one starts at {self.tween.start}"
            )
        if (self.px_per_second > 0) + (self.duration is not None) + (self.tween is not None) > 1:
            raise ValueError("a PathPacing has a speed, a duration or a tween, and only one of them")

    @classmethod
    def speed(cls, px_per_second: Number) -> PathPacing:
        """A steady speed. At 0 the end never comes."""
        return cls(px_per_second)

    @classmethod
    def eased(cls, duration: Number, easing: Easing = EASE) -> PathPacing:
        """The whole curve in `duration` seconds."""
        return cls(duration=checks.amount(duration, "duration"), easing=easing)

    @classmethod
    def distance_tween(cls, tween: Tween) -> PathPacing:
        """The tween's value is the distance in pixels, so it can stop short or turn back."""
        return cls(tween=checks.instance(tween, Tween, "tween", "Tween.of(0, 40, 1.5)"))


def check_pacing(pacing: object) -> PathPacing:
    return checks.instance(pacing, PathPacing, "pacing", "PathPacing.speed(30)")


class Pace:
    """A pacing laid out over a length. Tick `ticks` is the end state; None means that it never comes."""

    ticks: int | None

    def distance(self, tick: int) -> float:
        raise NotImplementedError

    def backwards(self, tick: int) -> bool:
        return False

    def still_since(self, tick: int) -> int:
        """A tick from which neither distance nor direction has changed up to `tick`."""
        return tick


class SpeedPace(Pace):
    def __init__(self, speed: Number, length: float, period: Fraction) -> None:
        self.length = length
        self.step = float(Fraction(speed) * period)
        if length == 0:
            self.ticks = 0
        elif self.step == 0 or math.isinf(length / self.step):
            self.ticks = None
            self.step = 0.0
        else:
            self.ticks = math.ceil(length / self.step - SLACK)

    def distance(self, tick: int) -> float:
        if self.ticks is None or tick == UNSTARTED:
            return 0.0
        return self.length if tick >= self.ticks else min(self.step * tick, self.length)

    def still_since(self, tick: int) -> int:
        return 0 if self.ticks is None else tick


class EasedPace(Pace):
    ticks: int

    def __init__(self, duration: Number, easing: Easing, length: float, period: Fraction) -> None:
        self.length = length
        self.shape = SHAPES[easing]
        self.ticks = to_ticks(duration, period)

    def distance(self, tick: int) -> float:
        if tick >= self.ticks:
            return self.length
        return self.length * min(max(self.shape(tick / self.ticks), 0.0), 1.0) if tick > 0 else 0.0


class TweenPace(Pace):
    ticks: int

    def __init__(self, tween: Tween, length: float, period: Fraction) -> None:
        self.length = length
        self.track = TweenTrack(tween, period)
        self.ticks = self.track.total
        # A level segment, and the rest at the end, keep the direction of what came before.
        self.reversed: list[bool] = []
        falling = False
        for origin, target in zip(self.track.values, self.track.values[1:], strict=False):
            falling = falling if target == origin else target < origin
            self.reversed.append(falling)
        self.reversed.append(falling)

    def distance(self, tick: int) -> float:
        if tick == UNSTARTED:
            return 0.0
        distance: float = self.track.at(min(tick, self.ticks))
        return min(max(distance, 0.0), self.length)

    def backwards(self, tick: int) -> bool:
        return tick != UNSTARTED and self.reversed[self.track.segment_at(tick)]

    def still_since(self, tick: int) -> int:
        index = self.track.segment_at(tick)
        values = self.track.values
        return self.track.starts[index] if values[index] == values[min(index + 1, len(values) - 1)] else tick


def make_pace(pacing: PathPacing, length: float, period: Fraction) -> Pace:
    if pacing.tween is not None:
        return TweenPace(pacing.tween, length, period)
    if pacing.duration is not None:
        return EasedPace(pacing.duration, pacing.easing, length, period)
    return SpeedPace(pacing.px_per_second, length, period)
