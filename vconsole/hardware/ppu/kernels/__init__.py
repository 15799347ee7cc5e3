"""The inner loops of the picture and the sound, written twice. Call them through `kernels.active`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vconsole.hardware.ppu.kernels.numpy import backend as active

__all__ = ["BACKEND", "active", "available", "describe", "use"]

BACKEND = ""
_avx2 = False


def _extension() -> ModuleType | None:
    try:
        return import_module("._native", __name__)
    except ImportError:
        return None


def available() -> tuple[str, ...]:
    """The names that `use` takes here. `portable` is the extension without AVX2."""
    return ("native", "portable", "numpy") if _extension() else ("numpy",)


def _select(name: str) -> None:
    global BACKEND, _avx2
    if name not in available():
        cause = "is not built" if name in ("native", "portable") else "does not exist"
        raise ImportError(
            f"the back end {name!r} {cause}: unset VCONSOLE_BACKEND, or set it to {' or '.join(available())}"
            + (
                "; to build it, install vconsole again, with pip's -v to see why it fails"
                * (cause == "is not built")
            )
        )
    module = import_module(".numpy.backend" if name == "numpy" else "._native", __name__)
    _avx2 = name != "numpy" and module.allow_avx2(name == "native")
    BACKEND, globals()["active"] = "numpy" if name == "numpy" else "native", module


def describe() -> str:
    """The back end in use, for people."""
    if BACKEND == "native":
        return "native (AVX2)" if _avx2 else "native (portable C)"
    return "numpy" if _extension() else "numpy (the C extension is not built)"


@contextmanager
def use(name: str) -> Iterator[None]:
    """Switch the whole process to another back end for a while, to test or time it."""
    before = "portable" if BACKEND == "native" and not _avx2 else BACKEND
    _select(name)
    try:
        yield
    finally:
        _select(before)


_select(os.environ.get("VCONSOLE_BACKEND") or available()[0])
