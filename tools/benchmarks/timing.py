"""Interleaved timing, so that every ratio compares work done under the same conditions."""

import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """Seconds per call: the median of the rounds, and their range as a share of it."""

    median: float
    spread: float

    def __str__(self) -> str:
        value, unit = (self.median * 1e3, "ms") if self.median >= 1e-3 else (self.median * 1e6, "us")
        return f"{value:.4g} {unit} ±{self.spread / 2:.0%}"


@dataclass(frozen=True)
class Row:
    """One line of the table. With `at_most`, lower values are better."""

    name: str
    value: float
    target: float | None = None
    at_most: bool = False
    detail: str = ""

    @property
    def met(self) -> bool:
        """Whether the value reaches its target."""
        if self.target is None:
            return True
        return self.value <= self.target if self.at_most else self.value >= self.target


def interleave(
    cases: Mapping[str, Callable[[], object]],
    rounds: int = 7,
    round_seconds: float = 0.05,
    around: Mapping[str, Callable[[], AbstractContextManager[object]]] | None = None,
) -> dict[str, Timing]:
    """Time each case in turn, round after round, by the clock. `around` gives some a context."""
    samples: dict[str, list[float]] = {name: [] for name in cases}
    calls: dict[str, int] = {}
    for _ in range(rounds):
        for name, case in cases.items():
            with (around or {}).get(name, nullcontext)():
                calls[name] = calls.get(name) or _calls_to_fill(case, round_seconds)
                samples[name].append(_seconds(case, calls[name]) / calls[name])
    return {
        name: Timing(statistics.median(times), (max(times) - min(times)) / statistics.median(times))
        for name, times in samples.items()
    }


def _seconds(case: Callable[[], object], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        case()
    return time.perf_counter() - start


def _calls_to_fill(case: Callable[[], object], seconds: float) -> int:
    case()  # The first call pays for imports and uploads.
    calls = 1
    while (taken := _seconds(case, calls)) < seconds / 2:
        calls *= 2
    return max(1, round(calls * seconds / taken))
