"""Everything that a player gives the console in one step."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from vconsole.hardware.registers.pointer import PointerState, pointer_state

Buttons = int | Sequence[int]


class StepInput(NamedTuple):
    """The fields are the arguments of `Console.step` that follow `frames`, in order."""

    buttons: tuple[int, int] = (0, 0)
    pointer: PointerState | None = None
    text: str = ""

    def continued(self) -> "StepInput":
        """The input of a next step in which nothing changes. Typing and the wheel do not happen again."""
        return StepInput(self.buttons, self.pointer and self.pointer._replace(wheel=0))


def step_input(buttons: Buttons = 0, pointer: Sequence[float] | None = None, text: str = "") -> StepInput:
    """Check the arguments of `Console.step`."""
    if isinstance(buttons, int) and pointer is None and text == "":
        return _first_pad_only(buttons)
    if not isinstance(text, str):
        raise TypeError(f'text takes a string, such as "ab" + Key.ENTER, not {text!r}')
    return StepInput(_both_pads(buttons), None if pointer is None else pointer_state(pointer), text)


@lru_cache(256)
def _first_pad_only(buttons: int) -> StepInput:
    return StepInput((int(buttons), 0))


def _both_pads(buttons: Buttons) -> tuple[int, int]:
    try:
        first, second = buttons if isinstance(buttons, tuple | list) else (buttons, 0)
        return operator.index(first), operator.index(second)
    except (TypeError, ValueError):
        raise TypeError(
            f"buttons takes Button flags joined with |, or a pair of them for two pads, not {buttons!r}"
        ) from None
