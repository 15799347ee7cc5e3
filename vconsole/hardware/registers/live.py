"""The kinds of live register. Each register of a console is an object that does its own reads and writes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from vconsole.hardware.register_map.layout import checked
from vconsole.hardware.register_map.register import Register
from vconsole.hardware.register_map.video import DISPLAY_BLANK, DISPLAY_ON
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState


class LiveRegister(Protocol):
    """One register of one console. A write takes effect as its access begins."""

    spec: Register
    """Its row of the register table."""

    def read(self, timed: bool) -> float:
        """Its value."""

    def write(self, value: object, timed: bool) -> None:
        """Check a value and store it."""


class PictureRegister:
    """A register that the PPU reads. Its value is `values[slot]`, in the state that the recorder latches."""

    __slots__ = ("_arbiter", "_int_limit", "_recorder", "slot", "spec", "values")

    def __init__(self, spec: Register, values: Any, slot: int, arbiter: Arbiter, recorder: Recorder) -> None:
        self.spec = spec
        self.values = values
        self.slot = slot
        self._arbiter = arbiter
        self._recorder = recorder
        self._int_limit = min(256**spec.width_bytes, 2**30 - 1)
        """Any int from 0 up to this is stored as it is, whatever the register's kind."""

    def read(self, timed: bool) -> float:
        value: float = self.values[self.slot]
        if timed:
            self._arbiter.charge()
        return value

    def write(self, value: object, timed: bool) -> None:
        number = value if type(value) is int and 0 <= value < self._int_limit else checked(self.spec, value)
        self._recorder.latch()
        self.values[self.slot] = number
        if timed:
            self._arbiter.charge_register_write(self.spec.name, number)


class LineRegister(PictureRegister):
    """A `Latching.LINE` register. Handlers write these on every line, so a write takes no latch."""

    __slots__ = ("_name", "_state")

    def __init__(
        self, spec: Register, values: Any, slot: int, arbiter: Arbiter, recorder: Recorder, state: VideoState
    ) -> None:
        super().__init__(spec, values, slot, arbiter, recorder)
        self._name = spec.name
        self._state = state

    def write(self, value: object, timed: bool) -> None:
        number = value if type(value) is int and 0 <= value < self._int_limit else checked(self.spec, value)
        recorder = self._recorder
        if self._state.translator:
            recorder.latch()  # A port adapter may work out its own tables from this register.
        else:
            recorder.keep_value(recorder.earlier_registers, self.slot, self._state.words[self.slot])
        self.values[self.slot] = number
        if timed:
            self._arbiter.charge_register_write(self._name, number)


class DisplayRegister(PictureRegister):
    """DISPLAY, which also decides whether accesses take time."""

    __slots__ = ()

    def write(self, value: object, timed: bool) -> None:
        arbiter = self._arbiter
        number = int(checked(self.spec, value))
        # The write is charged as things stood before it: switching on is free, and switching off is not.
        cycles = arbiter.write_cycles
        self._recorder.latch()
        self.values[self.slot] = number
        arbiter.switch_display(DISPLAY_ON.read(number) == 1, DISPLAY_BLANK.read(number) == 1)
        if timed:
            arbiter.charge_event(cycles, "register", self.spec.name, number)


class WiredRegister:
    """A register whose value belongs to another part, such as the beam or the APU.

    One without a `writer` is read-only. One that is `polled` changes with time, so reading it is never free.
    """

    __slots__ = ("_arbiter", "_polled", "_reader", "_writer", "spec")

    def __init__(
        self,
        spec: Register,
        arbiter: Arbiter,
        reader: Callable[[], int],
        writer: Callable[[int], None] | None = None,
        *,
        polled: bool = False,
    ) -> None:
        self.spec = spec
        self._arbiter = arbiter
        self._reader = reader
        self._writer = writer
        self._polled = polled

    def read(self, timed: bool) -> float:
        value = self._reader()
        if timed and self._polled:
            self._arbiter.charge_poll()
        elif timed:
            self._arbiter.charge()
        return value

    def write(self, value: object, timed: bool) -> None:
        if self._writer is None:
            raise AttributeError(f"the register {self.spec.name} is read-only: it gives {self.spec.help}")
        arbiter = self._arbiter
        number = int(checked(self.spec, value))
        cycles = arbiter.write_cycles  # A write to SPEED is charged at the old speed.
        self._writer(number)
        if timed:
            arbiter.charge_event(cycles, "register", self.spec.name, number)
            if not cycles:
                arbiter.run_due_handlers()  # Even a free write to STAT or LYC can raise an interrupt.
