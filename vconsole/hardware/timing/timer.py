"""The Game Boy's divider and timer. They are worked out from the clock when asked for, and never ticked."""

from __future__ import annotations

from vconsole.hardware.timing.beam import NEVER, Beam
from vconsole.hardware.timing.interrupts import Handle, Handler, Interrupts

_PERIODS = (1024, 16, 64, 256)
"""By TAC's low two bits, the counts of the divider between two steps of TIMA."""
_ENABLED = 0x04
_CONTROL_UNUSED_BITS = 0xF8

DIV, TIMA, TMA, TAC = range(4)


class Timer:
    """The four registers from 0xFF04. The divider counts the CPU's cycles, and DIV shows its bits 8 to 15."""

    def __init__(self, beam: Beam, interrupts: Interrupts) -> None:
        self._beam = beam
        self._interrupts = interrupts
        self._cycle = 0
        """The master cycle up to which the values below have been brought."""
        self._divider = 0
        self._counter = 0
        self._modulo = 0
        self._control = 0
        self._speed = 0

    def read(self, register: int) -> int:
        """The value of DIV, TIMA, TMA or TAC."""
        self.catch_up()
        values = self._divider >> 8 & 0xFF, self._counter, self._modulo, self._control | _CONTROL_UNUSED_BITS
        return values[register]

    def write(self, register: int, value: int) -> None:
        """Write DIV, TIMA, TMA or TAC. Any write to DIV clears the divider."""
        self.catch_up()
        if register == DIV:
            self._divider = 0
        elif register == TIMA:
            self._counter = value
        elif register == TMA:
            self._modulo = value
        else:
            self._control = value
        self._set_alarm()

    def set_speed(self, speed: int) -> None:
        """Follow the SPEED register: the divider counts twice as fast at double speed."""
        self.catch_up()
        self._speed = speed
        self._set_alarm()

    def add_handler(self, handler: Handler) -> Handle:
        """Run `handler` at each overflow from now on."""
        self.catch_up()
        handle = self._interrupts.add("timer", handler)
        self._set_alarm()
        return handle

    def catch_up(self) -> None:
        """Count up to the present cycle, and raise the interrupt if TIMA has overflowed on the way."""
        before = self._divider
        self._divider += (self._beam.cycle - self._cycle) << self._speed
        self._cycle = self._beam.cycle
        if self._control & _ENABLED:
            period = _PERIODS[self._control & 3]
            self._counter += self._divider // period - before // period
            if self._counter > 0xFF:
                self._counter = self._modulo + (self._counter - 0x100) % (0x100 - self._modulo)
                self._interrupts.raise_timer()

    def _set_alarm(self) -> None:
        """Only a handler needs the beam to stop at an overflow."""
        overflow = NEVER
        if self._control & _ENABLED and self._interrupts.has_handlers("timer"):
            period = _PERIODS[self._control & 3]
            counts = (0x100 - self._counter) * period - self._divider % period
            overflow = self._cycle - (-counts >> self._speed)
        self._interrupts.set_alarm(overflow, self._on_overflow)

    def _on_overflow(self) -> None:
        self.catch_up()
        self._set_alarm()
