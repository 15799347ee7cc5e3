"""Turns the edges of the sound channels into band-limited samples. `apu/synthesis.py` gives the method."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import (
    FRACTION_BITS,
    GRID_PER_TICK,
    HIGH_PASS_MEMORY,
    OVERSAMPLING,
    TAPS,
    Jump,
    SoundFilter,
    Steps,
)

Floats = NDArray[np.float64]


@lru_cache(128)
def _changes(levels: bytes) -> Floats:
    """How much a waveform rises at each of its steps."""
    cycle = np.frombuffer(levels, np.uint8).astype(np.float64)
    changes: Floats = np.roll(cycle, -1) - cycle
    return changes


def _edges(jumps: Sequence[Jump], runs: Sequence[Steps]) -> tuple[NDArray[np.int64], Floats]:
    """The tick of every edge, and its heights as [side, edge]."""
    ticks = [np.array([jump.tick for jump in jumps], np.int64)]
    heights = [np.array([[jump.left for jump in jumps], [jump.right for jump in jumps]], np.float64)]
    for run in runs:
        changes = _changes(run.levels)[np.arange(run.position, run.position + run.length) % len(run.levels)]
        steps = np.flatnonzero(changes).astype(np.int64)
        ticks.append(steps * run.step_ticks + run.first_tick)
        heights.append(np.multiply.outer((run.left_gain, run.right_gain), changes[steps]))
    return np.concatenate(ticks), np.concatenate(heights, axis=1)


def _onto_grid(places: NDArray[np.int64], heights: Floats, size: int) -> Floats:
    """Share edges among grid points by a quadratic B-spline. Straight lines leave aliases at -55 dB."""
    unit = 1 << FRACTION_BITS
    fractions = places & unit - 1
    third = fractions * fractions >> FRACTION_BITS + 1
    first = third - fractions + unit // 2
    shares = np.array([first, unit - first - third, third], np.float64)
    points = np.add.outer(np.arange(3), places >> FRACTION_BITS).ravel().astype(np.intp)
    return np.bincount(points, (shares * heights).ravel(), size)[:size].astype(np.float64, copy=False)


def _low_pass(grid: Floats, kernel: Floats) -> Floats:
    """Filter the grid of edges down to the differences between one output sample and the next."""
    samples = len(grid) // OVERSAMPLING
    products = kernel @ grid.reshape(samples, OVERSAMPLING).T
    # Tap j of an output sample lies j columns to the right, so the sums run along diagonals.
    diagonals: Floats = np.ndarray(
        (TAPS, samples - TAPS + 1), np.float64, products, strides=(8 * (samples + 1), 8)
    )
    differences: Floats = diagonals.sum(axis=0)
    return differences


def _high_pass(differences: Floats, factor: float) -> Floats:
    """y[n] = factor * y[n-1] + difference[n], unrolled by doubling the reach of each pass."""
    reach = 1
    while reach < HIGH_PASS_MEMORY:
        differences = differences[reach:] + differences[:-reach] * factor
        reach *= 2
        factor *= factor
    return differences


def synthesize(
    output: Floats,
    jumps: Sequence[Jump],
    runs: Sequence[Steps],
    origin: int,
    stereo: bool,
    sound_filter: SoundFilter,
) -> None:
    """Fill `output`, which is (n, 2). `origin` lies TAPS + HIGH_PASS_MEMORY samples before its first."""
    ticks, heights = _edges(jumps, runs)
    places = ticks * GRID_PER_TICK - (origin * OVERSAMPLING << FRACTION_BITS)
    samples = TAPS + HIGH_PASS_MEMORY + len(output) - 1
    for side in range(2 if stereo else 1):
        differences = _low_pass(
            _onto_grid(places, heights[side], samples * OVERSAMPLING), sound_filter.kernel
        )
        levels = _high_pass(differences, sound_filter.leak) if sound_filter.leak else differences.cumsum()
        output[:, side] = levels[-len(output) :] * sound_filter.scale
    if not stereo:
        output[:, 1] = output[:, 0]


def add_samples(output: Floats, frames: NDArray[np.int16], left: float, right: float) -> None:
    """Add a recording of one or two channels to as many rows of `output`, at a volume for each side."""
    output[:, 0] += frames[:, 0] * left
    output[:, 1] += frames[:, -1] * right


def round_samples(output: NDArray[np.int16], levels: Floats) -> None:
    """Round to the nearest sample value, and clip."""
    output[:] = np.clip(np.rint(levels), -32768, 32767)
