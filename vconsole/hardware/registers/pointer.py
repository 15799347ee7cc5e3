"""The pointer: a mouse, a pen or a finger, latched once a step."""

import math
from collections.abc import Sequence
from typing import NamedTuple

MAIN_BUTTON = 1
RIGHT_BUTTON = 2
MIDDLE_BUTTON = 4
_ALL_BUTTONS = MAIN_BUTTON | RIGHT_BUTTON | MIDDLE_BUTTON
_MAX_READING = 32767


class PointerState(NamedTuple):
    """The pointer in one step. Recordings store these numbers, so their meanings never change."""

    x: int
    y: int
    buttons: int = 0
    wheel: int = 0


def pointer_state(values: Sequence[float]) -> PointerState:
    """Check `(x, y, down)` or `(x, y, down, wheel)`, and make whole numbers of it."""
    try:
        state = PointerState(*(min(max(math.floor(value), -_MAX_READING), _MAX_READING) for value in values))
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"pointer takes (x, y, down) or (x, y, down, wheel), not {values!r}") from None
    if state.buttons & ~_ALL_BUTTONS:
        raise ValueError(
            f"a pointer's buttons are True, False, or a sum of 1 (main), 2 (right) and 4 (middle), "
            f"not {values[2]!r}"
        )
    return state


class PointerButton:
    """One button of the pointer."""

    def __init__(self) -> None:
        self._is_down = False
        self._was_down = False

    def _latch_button(self, down: int) -> None:
        self._was_down = self._is_down
        self._is_down = bool(down)

    @property
    def held(self) -> bool:
        """Whether the button is down."""
        return self._is_down

    @property
    def pressed(self) -> bool:
        """Whether it went down in this step."""
        return self._is_down and not self._was_down

    @property
    def released(self) -> bool:
        """Whether it came up in this step."""
        return self._was_down and not self._is_down


class Pointer(PointerButton):
    """A mouse, a pen or a finger. Its own `held`, `pressed` and `released` are the main button or a touch."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self._width = width
        self._height = height
        self._is_away = True
        self._is_idle = True
        """Whether it has been away for two steps, so that no release is left to report."""
        self.x = 0
        """The column in screen pixels. It can be off the screen, over a border or during a drag."""
        self.y = 0
        """The line in screen pixels. Both keep their last values while the pointer is away."""
        self.inside = False
        """Whether the pointer is over the screen."""
        self.wheel = 0
        """The notches that the wheel turned in this step. Away from the player is positive."""
        self.right = PointerButton()
        """The right button, with its own `held`, `pressed` and `released`."""
        self.middle = PointerButton()
        """The middle button, likewise."""

    def latch(self, state: PointerState | None) -> None:
        """Take the state for a new step. None means that the pointer is away."""
        if state is None and self._is_idle:  # Most games never see a pointer, so this must cost little.
            return
        self._is_idle = state is None and self._is_away
        self._is_away = state is None
        if state is None:
            self.inside = False
            state = PointerState(self.x, self.y)
        else:
            self.inside = 0 <= state.x < self._width and 0 <= state.y < self._height
        self.x = state.x
        self.y = state.y
        self.wheel = state.wheel
        self._latch_button(state.buttons & MAIN_BUTTON)
        self.right._latch_button(state.buttons & RIGHT_BUTTON)
        self.middle._latch_button(state.buttons & MIDDLE_BUTTON)
