"""Change a recording's rate with a windowed sinc. The sums are of whole numbers, so all machines agree."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_REACH = 24  # samples of the lower rate, each way
_BANDWIDTH = 0.9  # of the lower rate's Nyquist frequency
_UNIT = 1 << 20
_MAX_KEPT_PHASES = 1024  # Every usual rate has fewer.


class _Filter:
    """The same offsets between old and new samples come round every `phases` new ones, or `stride` old."""

    def __init__(self, rate: int, new_rate: int) -> None:
        self.phases = new_rate // math.gcd(rate, new_rate)
        self.stride = rate // math.gcd(rate, new_rate)
        self._narrowing = min(1, new_rate / rate)
        self.reach = math.ceil(_REACH / self._narrowing)

    def kernels(self, remainders: NDArray[np.int64]) -> NDArray[np.float64]:
        """The weights for new samples that lie `remainders / phases` after an old one."""
        if self.phases <= _MAX_KEPT_PHASES:
            return self._all_kernels[remainders]
        return self._make_kernels(remainders)

    @cached_property
    def _all_kernels(self) -> NDArray[np.float64]:
        return self._make_kernels(np.arange(self.phases))

    def _make_kernels(self, remainders: NDArray[np.int64]) -> NDArray[np.float64]:
        distance = np.arange(-self.reach, self.reach + 1) - remainders[:, None] / self.phases
        angle = np.pi * distance / (self.reach + 1)
        blackman = 0.42 + 0.5 * np.cos(angle) + 0.08 * np.cos(2 * angle)
        shapes = np.sinc(distance * self._narrowing * _BANDWIDTH) * blackman
        kernels: NDArray[np.float64] = np.rint(shapes * (_UNIT / shapes.sum(axis=1, keepdims=True)))
        return kernels


_filter_for = lru_cache(maxsize=8)(_Filter)


def _rounded(sums: NDArray[np.float64]) -> NDArray[np.int16]:
    samples: NDArray[np.int16] = np.clip(np.rint(sums / _UNIT), -32768, 32767).astype(np.int16)
    return samples


def resample(frames: NDArray[np.int16], rate: int, new_rate: int) -> NDArray[np.int16]:
    """Return a new (n, channels) array that lasts as long at `new_rate`."""
    if rate == new_rate:
        return frames.copy()
    sinc = _filter_for(rate, new_rate)
    output = np.empty((-(-len(frames) * sinc.phases // sinc.stride), frames.shape[1]), np.int16)
    padded = np.zeros((frames.shape[1], len(frames) + 2 * sinc.reach))
    padded[:, sinc.reach : -sinc.reach] = frames.T
    windows = sliding_window_view(padded, 2 * sinc.reach + 1, axis=1)
    for phase in range(min(sinc.phases, len(output))):
        start, remainder = divmod(phase * sinc.stride, sinc.phases)
        (kernel,) = sinc.kernels(np.array([remainder]))
        output[phase :: sinc.phases] = _rounded(
            np.einsum("cnk,k->nc", windows[:, start :: sinc.stride], kernel)
        )
    return output


def resample_part(
    read: Callable[[int, int], NDArray[np.int16]], rate: int, new_rate: int, start: int, count: int
) -> NDArray[np.int16]:
    """`count` samples from `start` on of what `resample` would give. `read(start, count)` gives old ones."""
    if rate == new_rate:
        return read(start, count)
    sinc = _filter_for(rate, new_rate)
    centres, remainders = np.divmod(
        np.arange(start, start + count, dtype=np.int64) * sinc.stride, sinc.phases
    )
    first = int(centres[0])
    frames = read(first - sinc.reach, int(centres[-1]) - first + 2 * sinc.reach + 1)
    windows = sliding_window_view(np.ascontiguousarray(frames.T, np.float64), 2 * sinc.reach + 1, axis=1)
    return _rounded(np.einsum("cnk,nk->nc", windows[:, centres - first], sinc.kernels(remainders)))
