"""Renders the channels' spans as band-limited samples.

A channel's output is a staircase, so it is fully described by its edges. Each edge is shared between
three points of a 384 kHz grid, the grid is low-passed down to 48 kHz, and the high-pass filter
turns the resulting differences into sound. Both filters have a finite memory, so a sample depends on the
last few milliseconds of spans and never on what was rendered before. Every sum whose order NumPy may
choose holds only whole numbers (or 32nds) far below 2**53, so it is exact on any machine.

With full bass there is no high-pass filter. Each waveform is centred on zero instead, and the differences are
simply added up, from a first edge that gives the level at which the stretch begins.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu.channels import Span
from vconsole.hardware.apu.timing import SAMPLE_RATE, TICK_HZ, tick_at
from vconsole.hardware.apu.waveforms import FLAT
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import (
    FRACTION_BITS,
    HIGH_PASS_MEMORY,
    OVERSAMPLING,
    TAPS,
    Jump,
    SoundFilter,
    Steps,
)

Floats = NDArray[np.float64]

_CUTOFF_HZ = 20000
_KERNEL_UNIT = 1 << 16
# The Game Boy Color's output capacitor keeps 0.998943 of its charge on each tick.
_HIGH_PASS = round(0.998943 ** (TICK_HZ / SAMPLE_RATE) * 65536) / 65536
_DAC_PEAK = 4096  # Four channels that swing fully at once just reach the 16-bit limit.
_SCALE = _DAC_PEAK / (15 * 8 * _KERNEL_UNIT << FRACTION_BITS)

DELAY_SAMPLES = TAPS // 2
HISTORY_SAMPLES = TAPS + HIGH_PASS_MEMORY
BLOCK_SAMPLES = 816
"""Holds any profile's frame, and keeps the matrix product too small for BLAS to start threads."""


@cache
def _kernel() -> Floats:
    """The low-pass filter, with a row per tap and a column per grid point within a sample."""
    size = (TAPS - 1) * OVERSAMPLING + 1
    seconds = (np.arange(size) - (size - 1) / 2) / (SAMPLE_RATE * OVERSAMPLING)
    impulse = np.sinc(2 * _CUTOFF_HZ * seconds) * np.kaiser(size, 8.0)
    # How much a filtered edge rises from one sample to the next: the impulse, summed over a sample.
    shape = np.convolve(impulse, np.ones(OVERSAMPLING)).reshape(TAPS, OVERSAMPLING)
    kernel: Floats = np.rint(shape / shape.sum(axis=0) * _KERNEL_UNIT)
    return kernel


@cache
def _exact_kernel() -> Floats:
    """The same, with every column summing to exactly one unit, so that a running total never drifts."""
    kernel = _kernel().copy()
    kernel[TAPS // 2] += _KERNEL_UNIT - kernel.sum(axis=0)
    return kernel


@cache
def _filter(full_bass: bool) -> SoundFilter:
    return (
        SoundFilter(_exact_kernel(), 0, _SCALE) if full_bass else SoundFilter(_kernel(), _HIGH_PASS, _SCALE)
    )


def _centre(span: Span) -> float:
    """The mean of a span's output, on the scale of 0 to 15. Noise is high half of the time."""
    waveform = span.waveform
    return span.volume * (0.5 if waveform.length > 32 else waveform.mean)


class _Edges:
    """Every change of level in a stretch of time: when, and by how much on each side."""

    def __init__(self, begin: int, end: int, centred: bool) -> None:
        self._centred = centred
        self._begin = begin
        self._end = end
        self.runs: list[Steps] = []
        self.jumps: list[Jump] = []
        self.is_stereo = False

    def __bool__(self) -> bool:
        return bool(self.runs or self.jumps)

    def add_channel(self, spans: Sequence[Span]) -> None:
        """Add the edges of one channel's spans."""
        begin = self._begin
        end = self._end
        left_level = 0.0
        right_level = 0.0
        stops = [span.start for span in spans][1:]
        for span, stop in zip(spans, [*stops, end], strict=True):
            if span.start > end:
                break
            if stop <= begin:
                continue
            first_level, last_level = self._add_steps(span, max(span.start, begin), min(stop, end))
            # The DAC maps 0..15 to +15..-15.
            top = 2 * _centre(span) if self._centred else 15
            first_output = top - 2 * span.volume * first_level
            last_output = top - 2 * span.volume * last_level
            left = first_output * span.left - left_level
            right = first_output * span.right - right_level
            if (span.start > begin or self._centred) and (left or right):
                self.jumps.append(Jump(max(span.start, begin), left, right))
                self.is_stereo |= left != right
            left_level = last_output * span.left
            right_level = last_output * span.right

    def _add_steps(self, span: Span, start: int, stop: int) -> tuple[float, float]:
        """Add the steps after `start` up to `stop`; return the waveform's level at those two times."""
        _, waveform, position, next_step, step_ticks, volume, left, right = span
        if waveform is FLAT or not (left or right):
            return 0, 0
        is_pulse_or_wave = waveform.length in (8, 32)
        if is_pulse_or_wave and waveform.length * step_ticks * SAMPLE_RATE < 2 * TICK_HZ:
            mean = waveform.mean  # Only the mean of a note above 24 kHz is heard.
            return mean, mean
        if next_step <= start:
            skipped = (start - next_step) // step_ticks + 1
            position = (position + skipped) % waveform.length
            next_step += skipped * step_ticks
        count = max(0, (stop - next_step) // step_ticks + 1)
        if count:
            gain = -2 * volume
            self.runs.append(
                Steps(waveform.levels, position, count, next_step, step_ticks, gain * left, gain * right)
            )
            self.is_stereo |= left != right
        return waveform.levels[position], waveform.levels[(position + count) % waveform.length]


def render(
    channels: Iterable[Sequence[Span]], first_sample: int, output: Floats, full_bass: bool = False
) -> None:
    """Fill `output`, which is (n, 2), zeroed and at most a block long, from `first_sample` on."""
    origin = first_sample - HISTORY_SAMPLES
    samples = HISTORY_SAMPLES + len(output) - 1
    # A running total needs the whole of its first edge, and the low-pass filter cuts into the first samples.
    begin = origin + TAPS if full_bass else origin
    edges = _Edges(tick_at(begin), tick_at(origin + samples), centred=full_bass)
    for spans in channels:
        edges.add_channel(spans)
    if edges:
        kernels.active.synthesize(
            output, edges.jumps, edges.runs, origin, edges.is_stereo, _filter(full_bass)
        )
