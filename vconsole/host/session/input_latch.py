"""From presses and releases at any moment to the state of the two pads at each step."""

from collections.abc import Callable, Hashable

from vconsole.cartridge.recording import Pads

_PAD_BITS = 16


class Latch:
    """A button is down while any source holds it, and every press is seen by at least one step."""

    def __init__(self) -> None:
        # Both pads share one integer, the second above the first.
        self._sources: dict[Hashable, int] = {}
        self._unseen = 0
        self._last = 0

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
        self._unseen |= bits & ~self._held()
        self._sources[source] = self._sources.get(source, 0) | bits

    def release(self, source: Hashable) -> None:
        self._sources.pop(source, None)

    def release_all(self, chosen: Callable[[Hashable], bool]) -> None:
        self._sources = {source: bits for source, bits in self._sources.items() if not chosen(source)}

    def forget_taps(self) -> None:
        self._unseen = 0

    def sample(self) -> Pads:
        # A button let go and pressed again since the last step is up for one, or it would be one long press.
        again = self._unseen & self._last
        self._last = (self._held() | self._unseen) & ~again
        self._unseen = again
        return self._last & (1 << _PAD_BITS) - 1, self._last >> _PAD_BITS
