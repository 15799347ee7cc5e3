"""A cartridge's own state of the global `random` and `numpy.random`."""

import random
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_NUMPY_RANDOM = "numpy.random"


class GlobalRandomState:
    """Importing numpy.random is a tenth of the launch time, so it is seeded only once someone imports it."""

    def __init__(self, seed: int) -> None:
        self._numpy_seed = seed % 2**32
        # Not the bare seed: that would repeat the numbers of console.rng.
        self._state = random.Random(f"global {seed}").getstate()
        self._numpy_state: Any = None

    def install(self) -> None:
        random.setstate(self._state)
        if module := sys.modules.get(_NUMPY_RANDOM):
            self._install_in(module)
        else:
            sys.meta_path.insert(0, self)

    def withdraw(self) -> None:
        self._state = random.getstate()
        if module := sys.modules.get(_NUMPY_RANDOM):
            self._numpy_state = module.get_state()
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def _install_in(self, module: ModuleType) -> None:
        if self._numpy_state is None:
            module.seed(self._numpy_seed)
        else:
            module.set_state(self._numpy_state)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != _NUMPY_RANDOM:
            return None
        sys.meta_path.remove(self)
        spec: Any = find_spec(name)
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == _NUMPY_RANDOM:  # A frozen program's modules may share one loader.
                self._install_in(module)

        spec.loader.exec_module = execute_and_seed
        return spec  # type: ignore[no-any-return]
