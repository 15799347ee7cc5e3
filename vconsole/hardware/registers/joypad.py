"""The pads, which latch the buttons once a step."""

from functools import cache

from vconsole.hardware.profiles.buttons import Button

# Building a flag costs far more than looking one up.
_as_buttons = cache(Button)


class Pad:
    """One controller. It ignores the buttons that its profile lacks."""

    __slots__ = ("_available", "_current", "_previous")

    def __init__(self, available: Button) -> None:
        self._available = int(available)
        self._current = 0
        self._previous = 0

    def latch(self, buttons: int) -> None:
        """Take the buttons for a new step."""
        self._previous = self._current
        self._current = int(buttons) & self._available

    @property
    def held(self) -> Button:
        """The buttons that are down."""
        return _as_buttons(self._current)

    @property
    def pressed(self) -> Button:
        """The buttons that went down in this step."""
        return _as_buttons(self._current & ~self._previous)

    @property
    def released(self) -> Button:
        """The buttons that came up in this step."""
        return _as_buttons(self._previous & ~self._current)

    @property
    def dx(self) -> int:
        """-1 for left, 1 for right, 0 for neither or both."""
        return (Button.RIGHT in self.held) - (Button.LEFT in self.held)

    @property
    def dy(self) -> int:
        """-1 for up, 1 for down, 0 for neither or both."""
        return (Button.DOWN in self.held) - (Button.UP in self.held)
