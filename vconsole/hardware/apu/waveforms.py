"""One cycle of each channel's output, and the noise generator's shift register."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_DUTIES = ("00000001", "10000001", "10000111", "01111110")
_WAVE_SHIFTS = (4, 0, 1, 2)
"""How far each NR32 level shifts a wave sample down: mute, full, half and quarter."""


class Waveform:
    """A repeating run of levels, which a channel steps through."""

    def __init__(self, levels: Sequence[int]) -> None:
        self.levels = bytes(levels)
        self.length = len(levels)
        self.mean = sum(levels) / self.length


FLAT = Waveform((0,))
PULSES = tuple(Waveform([int(bit) for bit in duty]) for duty in _DUTIES)


@lru_cache(maxsize=64)
def wave(memory: bytes, level: int) -> Waveform:
    """The 32 samples of wave RAM, as heard at an NR32 level."""
    shift = _WAVE_SHIFTS[level]
    return Waveform([nibble >> shift for byte in memory for nibble in (byte >> 4, byte & 15)])


_States = TypeVar("_States", int, NDArray[np.int_])


def _clock(state: _States, short: bool) -> _States:
    """The shift register's next state. In short mode the feedback also enters at bit 7."""
    feedback = ~(state ^ state >> 1) & 1
    state = state | feedback << 15
    if short:
        state = state & ~0x80 | feedback << 7
    return state >> 1


class ShiftRegister:
    """Every state of the noise generator in order, so that any number of clocks is one look-up."""

    def __init__(self, short: bool) -> None:
        self._short = short
        self._mask = 0x7F if short else 0x7FFF
        state = 0
        for _ in range(8):  # In short mode the upper bits take eight clocks to fall into the cycle.
            state = _clock(state, short)
        states = np.array([state], np.uint16)
        # This maps each state to the one that comes `len(states)` clocks later, so each pass doubles the run.
        leap = _clock(np.arange(0x8000), short).astype(np.uint16)
        while len(states) < self._mask:
            states = np.concatenate([states, leap.take(states)])
            leap = leap.take(leap)
        self._states = states[: self._mask]
        self._positions = np.zeros(self._mask + 1, np.uint16)
        self._positions[self._states & self._mask] = np.arange(self._mask)
        self._waveform = Waveform((self._states & 1).astype(np.uint8).tobytes())
        self._stuck = Waveform((1,))

    def _is_stuck(self, state: int) -> bool:
        # All ones feeds back a one for ever. Changing the width in mid-note can land there.
        return state & self._mask == self._mask

    def locate(self, state: int) -> tuple[Waveform, int]:
        """The output from this state on, as a waveform and a position in it."""
        if self._is_stuck(state):
            return self._stuck, 0
        return self._waveform, int(self._positions[state & self._mask])

    def advance(self, state: int, clocks: int) -> int:
        """The state after so many clocks."""
        if clocks < 8:
            for _ in range(clocks):
                state = _clock(state, self._short)
            return state
        if self._is_stuck(state):
            return 0x7FFF
        return int(self._states[(self.locate(state)[1] + clocks) % self._mask])


@cache
def shift_register(short: bool) -> ShiftRegister:
    """The table for 7-bit or 15-bit noise, which all consoles share."""
    return ShiftRegister(short)
