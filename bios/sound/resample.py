"""Change a recording's rate with a windowed sinc. The sums are of whole numbers, so all machines agree."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_REACH = 24  # samples of the lower rate, each way
_BANDWIDTH = 0.9  # of the lower rate's Nyquist frequency
_UNIT = 1 << 20


def resample(frames: NDArray[np.int16], rate: int, new_rate: int) -> NDArray[np.int16]:
    """Return a new (n, channels) array that lasts as long at `new_rate`."""
    if rate == new_rate:
        return frames.copy()
    # The same offsets between old and new samples come round every `phases` new ones.
    phases = new_rate // math.gcd(rate, new_rate)
    stride = rate // math.gcd(rate, new_rate)
    narrowing = min(1, new_rate / rate)
    reach = math.ceil(_REACH / narrowing)
    output = np.empty((-(-len(frames) * phases // stride), frames.shape[1]), np.int16)
    padded = np.zeros((frames.shape[1], len(frames) + 2 * reach))
    padded[:, reach:-reach] = frames.T
    windows = sliding_window_view(padded, 2 * reach + 1, axis=1)
    offsets = np.arange(-reach, reach + 1)
    for phase in range(min(phases, len(output))):
        start, remainder = divmod(phase * stride, phases)
        distance = offsets - remainder / phases
        angle = np.pi * distance / (reach + 1)
        blackman = 0.42 + 0.5 * np.cos(angle) + 0.08 * np.cos(2 * angle)
        kernel = np.sinc(distance * narrowing * _BANDWIDTH) * blackman
        kernel = np.rint(kernel * (_UNIT / kernel.sum()))
        sums = np.einsum("cnk,k->nc", windows[:, start::stride], kernel)
        output[phase::phases] = np.clip(np.rint(sums / _UNIT), -32768, 32767)
    return output
