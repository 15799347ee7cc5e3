"""The memory that a program's steps keep alive, so that the rewind history can stay within its budget."""

from __future__ import annotations

import gc
import sys
from collections import deque
from types import FunctionType, ModuleType

import numpy as np

from bios.effects.stock import Custom
from bios.submit.effects.steps import Step
from vconsole.hardware.api import Console

_PROGRAM_BYTES = 400
_STEP_BYTES = 400
_POINT_BYTES = 120
_SMALL_OBJECT_BYTES = 40
_OBJECTS_WEIGHED = 200


def holdings_of(steps: tuple[Step, ...]) -> dict[int, int]:
    """Bytes by the identity of each object, so that what two frames share is counted once."""
    held = {id(steps): _PROGRAM_BYTES + _STEP_BYTES * len(steps)}
    for step in steps:
        if step.shape is not None:
            held[id(step.shape.points)] = _POINT_BYTES * len(step.shape.points)
        if isinstance(step.effect, Custom):
            _weigh_bound_values(step.effect.fn, held)
    return held


def _weigh_bound_values(function: object, held: dict[int, int]) -> None:
    """Add what a partial, a closure or a callable object carries, often a new array in every frame."""
    waiting = deque([function])
    budget = _OBJECTS_WEIGHED
    while waiting:
        item = waiting.popleft()
        if id(item) in held or isinstance(item, type | ModuleType | Console):
            continue
        if isinstance(item, FunctionType):  # Its globals belong to the cartridge, not to a frame.
            parts: list[object] = [item.__closure__, item.__defaults__, item.__kwdefaults__]
        else:
            parts = [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
        followed = parts[:budget]
        budget -= len(followed)
        waiting += followed
        held[id(item)] = sys.getsizeof(item) + _SMALL_OBJECT_BYTES * (len(parts) - len(followed))
