"""Turns pointer and typing events, which come at any moment, into the input of each step."""

from collections import deque

from vconsole.hardware.registers.pointer import PointerState, pointer_state

# Clicks wait their turn, one change to a step. After a long stall only the latest are worth playing.
_MAX_WAITING_CHANGES = 16


class DeviceLatch:
    """A host reports events here. Each press and each release is seen by a step, at its own place."""

    def __init__(self) -> None:
        self._pointer: PointerState | None = None
        self._button_changes: deque[PointerState] = deque(maxlen=_MAX_WAITING_CHANGES)
        self._wheel = 0.0
        self._typed = ""

    def point(self, x: float, y: float, buttons: int) -> None:
        """The pointer is here, in screen pixels, with these buttons: 1 is main, 2 right and 4 middle."""
        state = pointer_state((x, y, buttons))
        if state.buttons != (self._pointer.buttons if self._pointer else 0):
            self._button_changes.append(state)
        self._pointer = state

    def leave(self) -> None:
        """The pointer has left the window, or the finger has been lifted."""
        self._pointer = None

    def turn_wheel(self, notches: float) -> None:
        """A touchpad's parts of a notch add up."""
        self._wheel += notches

    def type(self, text: str) -> None:
        """Characters have been typed. An editing key is one of `Key`."""
        self._typed += text

    def forget_events(self) -> None:
        """Drop what no step has seen yet, such as clicks made while the game was paused."""
        self._button_changes.clear()
        self._wheel = 0.0
        self._typed = ""

    def sample_pointer(self) -> PointerState | None:
        state = self._button_changes.popleft() if self._button_changes else self._pointer
        notches = int(self._wheel)
        self._wheel -= notches
        return state and pointer_state((state.x, state.y, state.buttons, notches))

    def sample_text(self) -> str:
        typed = self._typed
        self._typed = ""
        return typed
