"""Values that ease from one target to the next."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from numbers import Real
from typing import Any, NamedTuple

from bios.geometry.primitives import Vec2
from bios.motion import checks
from bios.motion.checks import Number
from bios.motion.cursor import Cursor
from bios.motion.easing import EASE, SHAPES, Easing, check_easing
from bios.motion.timing import LOOP, UNSTARTED, Cadence, PlaybackMode, check_mode, locate, period_of, to_ticks

Value = float | Sequence[float]


def _check_value(value: object, name: str) -> float | tuple[float, ...]:
    if isinstance(value, Real):
        return checks.finite(value, name)
    members = checks.items(value, name, "a number or a tuple of numbers")
    if not members:
        raise ValueError(f"{name} is an empty tuple: give it at least one number")
    return _pack([checks.finite(member, f"each part of {name}") for member in members])


def _pack(parts: list[float]) -> tuple[float, ...]:
    return Vec2(*parts) if len(parts) == 2 else tuple(parts)


def width_of(value: Value) -> int:
    """How many numbers a checked value holds, or 0 for a plain number."""
    return len(value) if isinstance(value, tuple) else 0


@dataclass(frozen=True)
class TweenSegment:
    """One stretch of a tween: reach `to` in `duration` seconds."""

    to: Value
    duration: Number
    easing: Easing = EASE

    def __post_init__(self) -> None:
        checks.store(self, to=_check_value(self.to, "to"), duration=checks.amount(self.duration, "duration"))
        check_easing(self.easing)


class TweenSample(NamedTuple):
    """A tween's value on one tick, and whether it has finished."""

    value: Any
    finished: bool


@dataclass(frozen=True)
class Tween:
    """A number, or a tuple of numbers, that passes through each segment's target in turn."""

    start: Value
    segments: Sequence[TweenSegment] = ()

    def __post_init__(self) -> None:
        start = _check_value(self.start, "start")
        checks.store(self, start=start, segments=checks.instances(self.segments, TweenSegment, "segments"))
        for index, segment in enumerate(self.segments):
            if width_of(segment.to) != width_of(start):
                raise ValueError(
                    f"the tween starts at {start}, but segment {index} goes to {segment.to}: "
                    "use all numbers, or all tuples of one length"
                )

    @classmethod
    def of(cls, start: Value, to: Value, duration: Number, easing: Easing = EASE) -> Tween:
        """A tween of one segment."""
        return cls(start, (TweenSegment(to, duration, easing),))

    def then(self, to: Value, duration: Number, easing: Easing = EASE) -> Tween:
        """This tween with one more segment."""
        return Tween(self.start, (*self.segments, TweenSegment(to, duration, easing)))

    def total_ticks(self, profile: Cadence | None = None) -> int:
        """The ticks in one pass."""
        return TweenTrack(self, period_of(profile)).total

    def sample(self, ticks: int, mode: PlaybackMode = LOOP, profile: Cadence | None = None) -> TweenSample:
        """The value after `ticks` ticks."""
        track = TweenTrack(self, period_of(profile))
        return TweenSample(*track.sample(checks.count(ticks, "ticks"), check_mode(mode)))


class TweenTrack:
    """A tween laid out in ticks."""

    def __init__(self, tween: Tween, period: Fraction) -> None:
        self.period = period
        self.values: list[Any] = [tween.start, *(segment.to for segment in tween.segments)]
        self.starts = [0, *accumulate(to_ticks(segment.duration, period) for segment in tween.segments)]
        self.shapes = [SHAPES[segment.easing] for segment in tween.segments]
        self.total = self.starts[-1]

    def segment_at(self, tick: int) -> int:
        """The segment that holds a tick, or the number of segments for the end state."""
        return bisect_right(self.starts, tick) - 1

    def at(self, tick: int) -> Any:
        """The value at a tick as `locate` gives it."""
        if tick == UNSTARTED:
            return self.values[0]
        starts = self.starts
        index = bisect_right(starts, tick) - 1
        origin = self.values[index]
        if tick == starts[index]:
            return origin
        progress = self.shapes[index]((tick - starts[index]) / (starts[index + 1] - starts[index]))
        target = self.values[index + 1]
        if type(origin) is float:
            return origin + (target - origin) * progress
        return _pack([a + (b - a) * progress for a, b in zip(origin, target, strict=True)])

    def sample(self, elapsed: int, mode: PlaybackMode) -> tuple[Any, bool]:
        tick, finished = locate(mode, elapsed, self.total, self.period)
        return self.at(tick), finished or not self.shapes


class TweenPlayer(Cursor):
    """Plays a tween."""

    def __init__(self, tween: Tween, *, profile: Cadence | None = None) -> None:
        super().__init__(profile)
        self.tween = tween

    @property
    def tween(self) -> Tween:
        """The content. Setting it keeps the clock."""
        return self._tween

    @tween.setter
    def tween(self, tween: Tween) -> None:
        self._tween = checks.instance(tween, Tween, "tween", "Tween.of(0, 10, 1.5)")
        self._reload()

    @property
    def value(self) -> Any:
        """A float, a Vec2 or a longer tuple, as the tween's values are."""
        return self._value

    def _bake(self) -> None:
        self._track = TweenTrack(self._tween, self._period)

    def _resample(self) -> None:
        self._value, self._finished = self._track.sample(self._elapsed, self._mode)
