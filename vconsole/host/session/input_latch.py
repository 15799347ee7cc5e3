"""Turns presses and releases, which come at any moment, into the state of the two pads at each step."""

from collections.abc import Callable, Hashable

from vconsole.cartridge.recording import Pads

_PAD_BITS = 16


class InputLatch:
    """A button is down while any source holds it, and every press is seen by at least one step."""

    def __init__(self) -> None:
        # Each integer here holds both pads, with the second in the higher bits.
        self._sources: dict[Hashable, int] = {}
        self._pending_presses = 0
        self._last_sample = 0

    def _held(self) -> int:
        held = 0
        for buttons in self._sources.values():
            held |= buttons
        return held

    def holds(self, buttons: int) -> bool:
        """Whether the first pad has all of these down now."""
        return self._held() & buttons == buttons

    def press(self, source: Hashable, pad: int, buttons: int) -> None:
        bits = int(buttons) << pad * _PAD_BITS
        self._pending_presses |= bits & ~self._held()
        self._sources[source] = self._sources.get(source, 0) | bits

    def release(self, source: Hashable) -> None:
        self._sources.pop(source, None)

    def release_all(self, matches: Callable[[Hashable], bool]) -> None:
        self._sources = {source: bits for source, bits in self._sources.items() if not matches(source)}

    def forget_taps(self) -> None:
        """Drop the presses that no step has seen yet, such as those made while the game was paused."""
        self._pending_presses = 0

    def sample(self) -> Pads:
        # A button released and pressed again since the last step is reported as up for one step.
        # Otherwise the game would see one long press.
        pressed_again = self._pending_presses & self._last_sample
        self._last_sample = (self._held() | self._pending_presses) & ~pressed_again
        self._pending_presses = pressed_again
        return self._last_sample & (1 << _PAD_BITS) - 1, self._last_sample >> _PAD_BITS
