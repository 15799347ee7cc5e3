"""A cartridge's own state of the global `random` and `numpy.random`."""

import random

import numpy.random


class GlobalRandomState:
    """Both global generators as one cartridge left them, so that cartridges can take turns in one process."""

    def __init__(self, seed: int) -> None:
        # The bare seed would repeat the numbers of console.rng.
        self._python_state = random.Random(f"global {seed}").getstate()
        self._numpy_state = numpy.random.RandomState(seed % 2**32).get_state()

    @classmethod
    def current(cls) -> "GlobalRandomState":
        """A copy of the generators as they are now."""
        state = cls.__new__(cls)
        state.withdraw()
        return state

    def install(self) -> None:
        random.setstate(self._python_state)
        numpy.random.set_state(self._numpy_state)

    def withdraw(self) -> None:
        self._python_state = random.getstate()
        self._numpy_state = numpy.random.get_state()
