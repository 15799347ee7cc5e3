"""The Genesis's six-button pad, which shows a few buttons at a time as the program toggles its TH line."""

from __future__ import annotations

from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.timing.beam import Beam

_TH = 0x40
_RESET_CYCLES = 80_000
"""The pad forgets its count of toggles after about 1.5 ms without one."""

# What the six data lines show, from bit 0. A button reads 0 while it is held.
_LOW = Button(0)
"""This line always reads 0."""
_HIGH = None
"""This line always reads 1."""
_TH_HIGH = (Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT, Button.B, Button.C)
_TH_LOW = (Button.UP, Button.DOWN, _LOW, _LOW, Button.A, Button.START)
_AFTER_FALLS = {
    (3, False): (_LOW, _LOW, _LOW, _LOW, Button.A, Button.START),
    (3, True): (Button.Z, Button.Y, Button.X, Button.MODE, Button.B, Button.C),
    (4, False): (_HIGH, _HIGH, _HIGH, _HIGH, Button.A, Button.START),
}
"""By how often TH has fallen and whether it is high, the rows that a three-button pad lacks."""


class GenesisPad:
    """One pad's data port."""

    def __init__(self, pad: Pad, beam: Beam) -> None:
        self._pad = pad
        self._beam = beam
        self._th_is_high = True
        self._falls = 0
        self._last_fall_at = 0

    def write(self, value: int) -> None:
        """Set TH from bit 6."""
        if self._th_is_high and not value & _TH:
            self._falls = self._recent_falls() % 4 + 1
            self._last_fall_at = self._beam.cycle
        self._th_is_high = bool(value & _TH)

    def read(self) -> int:
        """TH, and the six data lines."""
        usual = _TH_HIGH if self._th_is_high else _TH_LOW
        row = _AFTER_FALLS.get((self._recent_falls(), self._th_is_high), usual)
        held = self._pad.held
        lines = sum(1 << bit for bit, button in enumerate(row) if button is None or button not in held)
        return _TH * self._th_is_high | lines

    def _recent_falls(self) -> int:
        return self._falls if self._beam.cycle - self._last_fall_at < _RESET_CYCLES else 0
