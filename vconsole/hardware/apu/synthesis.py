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
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu.channels import Span
from vconsole.hardware.apu.timing import SAMPLE_RATE, TICK_HZ, tick_at
from vconsole.hardware.apu.waveforms import FLAT

Floats = NDArray[np.float64]

_OVERSAMPLING = 8
_FRACTION_BITS = 12
_GRID_PER_TICK = (SAMPLE_RATE * _OVERSAMPLING << _FRACTION_BITS) // TICK_HZ  # This is exactly 375.
_TAPS = 32
_CUTOFF_HZ = 20000
_KERNEL_UNIT = 1 << 16
# The Game Boy Color's output capacitor keeps 0.998943 of its charge on each tick.
_HIGH_PASS = round(0.998943 ** (TICK_HZ / SAMPLE_RATE) * 65536) / 65536
_HIGH_PASS_MEMORY = 128  # By then an edge has decayed to under a quarter of the last bit.
_DAC_PEAK = 4096  # Four channels that swing fully at once just reach the 16-bit limit.
_SCALE = _DAC_PEAK / (15 * 8 * _KERNEL_UNIT << _FRACTION_BITS)

DELAY_SAMPLES = _TAPS // 2
HISTORY_SAMPLES = _TAPS + _HIGH_PASS_MEMORY
BLOCK_SAMPLES = 816
"""Holds any profile's frame, and keeps the matrix product too small for BLAS to start threads."""


@cache
def _kernel() -> Floats:
    """The low-pass filter, with a row per tap and a column per grid point within a sample."""
    size = (_TAPS - 1) * _OVERSAMPLING + 1
    seconds = (np.arange(size) - (size - 1) / 2) / (SAMPLE_RATE * _OVERSAMPLING)
    impulse = np.sinc(2 * _CUTOFF_HZ * seconds) * np.kaiser(size, 8.0)
    # How much a filtered edge rises from one sample to the next: the impulse, summed over a sample.
    shape = np.convolve(impulse, np.ones(_OVERSAMPLING)).reshape(_TAPS, _OVERSAMPLING)
    kernel: Floats = np.rint(shape / shape.sum(axis=0) * _KERNEL_UNIT)
    return kernel


@cache
def _exact_kernel() -> Floats:
    """The same, with every column summing to exactly one unit, so that a running total never drifts."""
    kernel = _kernel().copy()
    kernel[_TAPS // 2] += _KERNEL_UNIT - kernel.sum(axis=0)
    return kernel


def _centre(span: Span) -> float:
    """The mean of a span's output, on the scale of 0 to 15. Noise is high half of the time."""
    waveform = span.waveform
    return span.volume * (0.5 if waveform.length > 32 else sum(waveform.levels) / waveform.length)


class _SpanEdge(NamedTuple):
    """The jump in level where one span gives way to the next."""

    tick: int
    left_height: float
    right_height: float


class _StepEdges(NamedTuple):
    """The edges that a waveform makes within one span. Each side's gain scales their heights."""

    ticks: NDArray[np.int64]
    heights: Floats
    left_gain: int
    right_gain: int


class _Edges:
    """Every change of level in a stretch of time: when, and by how much on each side."""

    def __init__(self, begin: int, end: int, centred: bool) -> None:
        self._centred = centred
        self._begin = begin
        self._end = end
        self._step_edges: list[_StepEdges] = []
        self._span_edges: list[_SpanEdge] = []
        self.is_stereo = False

    def __bool__(self) -> bool:
        return bool(self._step_edges or self._span_edges)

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
                self._span_edges.append(_SpanEdge(max(span.start, begin), left, right))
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
            mean = sum(waveform.levels) / waveform.length  # Only the mean of a note above 24 kHz is heard.
            return mean, mean
        if next_step <= start:
            skipped = (start - next_step) // step_ticks + 1
            position = (position + skipped) % waveform.length
            next_step += skipped * step_ticks
        count = max(0, (stop - next_step) // step_ticks + 1)
        if count:
            positions, changes = waveform.edges(position, count)
            ticks = positions * step_ticks + (next_step - position * step_ticks)
            gain = -2 * volume
            self._step_edges.append(_StepEdges(ticks, changes, gain * left, gain * right))
            self.is_stereo |= left != right
        return waveform.levels[position], waveform.levels[(position + count) % waveform.length]

    def ticks(self) -> NDArray[np.int64]:
        """The time of every edge."""
        at_spans = np.array([edge.tick for edge in self._span_edges], np.int64)
        return np.concatenate([at_spans, *(edges.ticks for edges in self._step_edges)])

    def heights(self, right: bool) -> Floats:
        """The height of every edge on one side, in the order of `ticks`."""
        at_spans = [edge.right_height if right else edge.left_height for edge in self._span_edges]
        at_steps = [
            edges.heights * (edges.right_gain if right else edges.left_gain) for edges in self._step_edges
        ]
        return np.concatenate([np.array(at_spans, np.float64), *at_steps])


class _GridSpline:
    """Shares edges among grid points by a quadratic B-spline. Straight lines leave aliases at -55 dB."""

    def __init__(self, places: NDArray[np.int64], size: int) -> None:
        unit = 1 << _FRACTION_BITS
        fractions = places & unit - 1
        third = fractions * fractions >> _FRACTION_BITS + 1
        first = third - fractions + unit // 2
        self._shares = np.array([first, unit - first - third, third], np.float64)
        self._points = np.add.outer(np.arange(3), places >> _FRACTION_BITS).ravel()
        self._size = size

    def onto_grid(self, heights: Floats) -> Floats:
        grid = np.bincount(self._points, (self._shares * heights).ravel(), self._size)
        return grid[: self._size].astype(np.float64, copy=False)


def _low_pass(grid: Floats, kernel: Floats) -> Floats:
    """Filter the grid of edges down to the differences between one output sample and the next."""
    samples = len(grid) // _OVERSAMPLING
    products = kernel @ grid.reshape(samples, _OVERSAMPLING).T
    # Tap j of an output sample lies j columns to the right, so the sums run along diagonals.
    diagonals: Floats = np.ndarray(
        (_TAPS, samples - _TAPS + 1), np.float64, products, strides=(8 * (samples + 1), 8)
    )
    differences: Floats = diagonals.sum(axis=0)
    return differences


def _high_pass(differences: Floats) -> Floats:
    """y[n] = k * y[n-1] + difference[n], unrolled by doubling the reach of each pass."""
    reach = 1
    factor = _HIGH_PASS
    while reach < _HIGH_PASS_MEMORY:
        differences = differences[reach:] + differences[:-reach] * factor
        reach *= 2
        factor *= factor
    return differences


def render(
    channels: Iterable[Sequence[Span]], first_sample: int, output: Floats, full_bass: bool = False
) -> None:
    """Fill `output`, which is (n, 2), zeroed and at most a block long, from `first_sample` on."""
    origin = first_sample - HISTORY_SAMPLES
    samples = HISTORY_SAMPLES + len(output) - 1
    # A running total needs the whole of its first edge, and the low-pass filter cuts into the first samples.
    begin = origin + _TAPS if full_bass else origin
    edges = _Edges(tick_at(begin), tick_at(origin + samples), centred=full_bass)
    for spans in channels:
        edges.add_channel(spans)
    if not edges:
        return
    places = edges.ticks()
    places *= _GRID_PER_TICK
    places -= origin * _OVERSAMPLING << _FRACTION_BITS
    spline = _GridSpline(places, samples * _OVERSAMPLING)
    for side in range(2 if edges.is_stereo else 1):
        grid = spline.onto_grid(edges.heights(right=side == 1))
        levels = (
            _low_pass(grid, _exact_kernel()).cumsum() if full_bass else _high_pass(_low_pass(grid, _kernel()))
        )
        output[:, side] = levels[-len(output) :] * _SCALE
    if not edges.is_stereo:
        output[:, 1] = output[:, 0]
