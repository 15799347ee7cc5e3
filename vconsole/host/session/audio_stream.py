"""Feeds a sound card whose clock is not the console's.

The card takes samples at its own rate, so its queue would slowly run dry or fill up. The stream watches
the queue's depth and stretches the sound by the same fraction of a percent.
"""

from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu import SAMPLE_RATE

TARGET_DEPTH = SAMPLE_RATE * 45 // 1000
"""Samples that should be left in the queue at each step, to cover a late frame and one card buffer."""
_MAX_DEPTH = TARGET_DEPTH + SAMPLE_RATE * 60 // 1000
# After a gap the game runs a few steps at once to catch up. Their sound is late, so it is dropped sooner.
_CATCH_UP_STEPS = 8
_CATCH_UP_DEPTH = TARGET_DEPTH + SAMPLE_RATE * 20 // 1000
_MAX_STRETCH = 0.03  # Real cards drift far less, but SDL's drivers that are paced by sleeping need this.
_SMOOTHING_SECONDS = 0.5  # The card takes a whole buffer at once, which must not make the pitch waver.
# The gains of the PI controller that turns the depth's error, in seconds, into a stretch.
# They make it critically damped.
_PROPORTIONAL = 0.4
_INTEGRAL = 0.04
_FADE_OUT = np.cos(np.linspace(0, np.pi / 2, 192, dtype=np.float32))[:, None] ** 2
_TAPS = 24
_PHASES = 2048

Floats = NDArray[np.float32]


class NoSoundError(OSError):
    """There is no sound device, or it has gone."""


class SoundCard(Protocol):
    """The host's output device. Opening it, `queued` and `queue` may raise NoSoundError."""

    def queued(self) -> int:
        """How many stereo samples are waiting to be played."""

    def queue(self, samples: NDArray[np.int16]) -> None: ...

    def close(self) -> None: ...


@cache
def _filter_bank() -> Floats:
    """A windowed sinc for each position between two samples."""
    distance = np.arange(_TAPS) - (_TAPS // 2 - 1) - np.arange(_PHASES)[:, None] / _PHASES
    angle = 2 * np.pi * distance / _TAPS
    kernels = np.sinc(distance) * (0.42 + 0.5 * np.cos(angle) + 0.08 * np.cos(2 * angle))
    normalised: Floats = (kernels / kernels.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised


class _Resampler:
    """Resamples a stream, block by block, by a ratio that may change between blocks."""

    def __init__(self) -> None:
        self._tail = np.zeros((_TAPS - 1, 2), np.float32)
        self._position = 0.0

    def restart(self, sample: NDArray[np.int16]) -> None:
        self._tail[:] = sample

    def resample(self, samples: NDArray[np.int16], ratio: float) -> Floats:
        source = np.concatenate([self._tail, samples], dtype=np.float32)
        count = max(0, int(np.ceil((len(samples) - self._position) * ratio)))
        positions = ((self._position + np.arange(count) / ratio) * _PHASES).astype(np.intp)
        self._position = max(0.0, self._position + count / ratio - len(samples))
        self._tail = source[len(samples) :]
        windows = np.ndarray((len(samples), _TAPS, 2), np.float32, source, strides=(8, 8, 4))
        chosen = windows[np.minimum(positions // _PHASES, len(samples) - 1)]
        stretched: Floats = (_filter_bank()[positions % _PHASES][:, None, :] @ chosen)[:, 0]
        return stretched


class AudioStream:
    """Keeps a sound card's queue near `TARGET_DEPTH`, and fades across any break in the sound."""

    def __init__(self, card: SoundCard) -> None:
        self._card = card
        self._resampler = _Resampler()
        self._error = self._drift = 0.0
        self._gain = 1.0
        # The last few samples are held back, so that they can be faded out if the sound breaks off.
        self._fade_tail = np.zeros((len(_FADE_OUT), 2), np.float32)
        self._steps_since_gap = 0
        self._playing = self._dropping = False
        self.ratio = 1.0
        self.gaps = 0
        """How often the queue ran dry while the game was playing."""
        self.drops = 0
        """How many blocks were left out because the game ran far ahead."""

    def push(self, samples: NDArray[np.int16], gain: float = 1.0) -> None:
        """Play one step's sound."""
        if not len(samples):
            return
        depth = self._card.queued()
        self._steps_since_gap += 1
        limit = _CATCH_UP_DEPTH if self.gaps and self._steps_since_gap <= _CATCH_UP_STEPS else _MAX_DEPTH
        if depth > (TARGET_DEPTH if self._dropping else limit):
            self._dropping = True
            self.drops += 1
            return
        discontinuous = self._dropping or not self._playing or not depth
        if not self._playing or not depth:
            if self._playing:
                self.gaps += 1
                self._steps_since_gap = 0
            self._card.queue(np.zeros((max(0, TARGET_DEPTH - depth), 2), np.int16))
            self._fade_tail[:] = 0
        if discontinuous:
            self._error = 0.0
            self._resampler.restart(samples[0])
        else:
            self._adjust_ratio(depth, len(samples) / SAMPLE_RATE)
        self._playing = True
        self._dropping = False
        self._send(self._resampler.resample(samples, self.ratio), gain, discontinuous)

    def pause(self) -> None:
        """Fade the sound out, because no more is coming for now."""
        if self._playing and self._card.queued():
            self._card.queue((self._fade_tail * _FADE_OUT).astype(np.int16))
        self._playing = False

    def _adjust_ratio(self, depth: int, seconds: float) -> None:
        seconds = min(seconds, _SMOOTHING_SECONDS)
        self._error += ((TARGET_DEPTH - depth) / SAMPLE_RATE - self._error) * seconds / _SMOOTHING_SECONDS
        self._drift = _clamp_stretch(self._drift + _INTEGRAL * self._error * seconds)
        self.ratio = 1 + _clamp_stretch(self._drift + _PROPORTIONAL * self._error)

    def _send(self, block: Floats, gain: float, discontinuous: bool) -> None:
        block *= gain if gain == self._gain else np.linspace(self._gain, gain, len(block))[:, None]
        self._gain = gain
        np.clip(np.rint(block, out=block), -32768, 32767, out=block)
        overlap = len(_FADE_OUT)
        if discontinuous and len(block) >= overlap:
            # Fade from the old sound to the new, or the join would click.
            block[:overlap] += (self._fade_tail - block[:overlap]) * _FADE_OUT
        else:
            block = np.concatenate([self._fade_tail, block])
        self._fade_tail = block[-overlap:]
        self._card.queue(block[:-overlap].astype(np.int16))


def _clamp_stretch(stretch: float) -> float:
    return max(-_MAX_STRETCH, min(_MAX_STRETCH, stretch))
