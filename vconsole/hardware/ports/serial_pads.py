"""The pads of the NES and the SNES, which give one button at each read of $4016 or $4017."""

from __future__ import annotations

from collections.abc import Sequence

from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.registers.joypad import Pad


class SerialPads:
    """A shift register for each pad. `order` is the buttons as they come out; after them come ones."""

    def __init__(self, pads: Sequence[Pad], order: Sequence[Button]) -> None:
        self._pads = pads
        self._order = order
        self._strobe = False
        self._unread: list[list[int]] = [[] for _ in pads]

    def bits(self, number: int) -> list[int]:
        """A bit for each button of a pad, in order."""
        held = int(self._pads[number].held)
        return [int(held & int(button) != 0) for button in self._order]

    def write_strobe(self, value: int) -> None:
        """Write $4016. The registers load the buttons for as long as bit 0 is set."""
        if self._strobe or value & 1:
            self._unread = [self.bits(number) for number in range(len(self._pads))]
        self._strobe = bool(value & 1)

    def read(self, number: int) -> int:
        """A pad's next bit."""
        if self._strobe:
            return self.bits(number)[0]
        unread = self._unread[number]
        return unread.pop(0) if unread else 1
