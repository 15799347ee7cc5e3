"""The pads, which latch the buttons once a step."""

from functools import cache

from vconsole.hardware.profiles.buttons import Button

# Building a flag costs far more than looking one up.
_as_buttons = cache(Button)

_REPEAT_DELAY_STEPS = 18
_REPEAT_PERIOD_STEPS = 4


@cache
def _each_button(buttons: int) -> tuple[Button, ...]:
    return tuple(Button(buttons))


@cache
def _direction(buttons: int, negative: Button, positive: Button) -> int:
    return bool(buttons & positive) - bool(buttons & negative)


class Pad:
    """One controller. It ignores the buttons that its profile lacks."""

    __slots__ = ("_available", "_current", "_previous", "_steps_held", "_untaken")

    def __init__(self, available: Button) -> None:
        self._available = int(available)
        self._current = 0
        self._previous = 0
        self._untaken = 0
        self._steps_held: dict[Button, int] = {}
        """For each button that is down, the steps since it went down."""

    def latch(self, buttons: int) -> None:
        """Take the buttons for a new step."""
        self._previous = self._current
        self._current = int(buttons) & self._available
        if self._current or self._previous:
            self._untaken |= self._current & ~self._previous
            held = _each_button(self._current)
            self._steps_held = {button: self._steps_held.get(button, -1) + 1 for button in held}

    def take_presses(self) -> Button:
        """Internal: the buttons that have gone down since the last call, for the joypad interrupt."""
        presses = self._untaken
        self._untaken = 0
        return _as_buttons(presses)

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
    def repeated(self) -> Button:
        """The buttons that went down in this step, and again after 18 steps and every 4 while held."""
        buttons = self.pressed
        for button, steps in self._steps_held.items():
            if steps >= _REPEAT_DELAY_STEPS and (steps - _REPEAT_DELAY_STEPS) % _REPEAT_PERIOD_STEPS == 0:
                buttons |= button
        return buttons

    @property
    def dx(self) -> int:
        """-1 for left, 1 for right, 0 for neither or both."""
        return _direction(self._current, Button.LEFT, Button.RIGHT)

    @property
    def dy(self) -> int:
        """-1 for up, 1 for down, 0 for neither or both."""
        return _direction(self._current, Button.UP, Button.DOWN)
