"""What a record leaves out, such as routes and sound registers, found again for a rewound frame.

Keeping these at every step would slow all play. A twin console re-runs the input instead, and only on demand.
"""

from __future__ import annotations

import time
from typing import NamedTuple

from vconsole.cartridge.errors import CartridgeError
from vconsole.hardware import Console
from vconsole.hardware.debug_port import MarkerView, RouteView
from vconsole.hardware.register_map.register import Latching
from vconsole.host.session.session import Session

_STEPS_KEPT = 120
_SLICE_S = 0.03


class Glimpse(NamedTuple):
    """The state between two steps."""

    views: list[RouteView | MarkerView]
    registers: dict[str, float]
    oam: bytes
    """To tell whether the twin has come the same way."""


def _registers(console: Console) -> dict[str, float]:
    names = [register.name for register in console.reg if register.latching is Latching.NONE]
    return {name: console.reg.get(name, timed=False) for name in names}


class Past:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.forget()

    def forget(self) -> None:
        self._original: Console | None = None
        self._twin: Console | None = None
        self._glimpses: dict[int, Glimpse] = {}
        self._failed = False
        self.busy = False
        self.waiting = ""
        """Why the last question got no answer."""

    def views(self) -> list[RouteView | MarkerView] | None:
        if not self._session.rewound:
            return self._session.console.debug.views()
        glimpse = self._glimpse()
        return glimpse.views if glimpse else None

    def registers(self) -> dict[str, float] | None:
        """Those that are not part of the picture."""
        if not self._session.rewound:
            return _registers(self._session.console)
        glimpse = self._glimpse()
        return glimpse.registers if glimpse else None

    def _glimpse(self) -> Glimpse | None:
        session = self._session
        if self._original is not session.console:
            self.forget()
            self._original = session.console
        if session.position not in self._glimpses and not (self._failed or session.rerun):
            try:
                self._work(session.position)
            except CartridgeError:
                self._failed = True
        glimpse = self._glimpses.get(session.position)
        if self._failed or (glimpse and glimpse.oam != session.record.latches[-1].oam):
            self.waiting = "Running the input again does not lead here: the files or the state were edited."
            return None
        return glimpse

    def _work(self, target: int) -> None:
        session, deadline = self._session, time.perf_counter() + _SLICE_S
        if self._twin is None or self._twin.steps >= target:
            self._twin, self._glimpses = session.new_twin(0).program.console, {}
        twin = self._twin
        while twin.steps < target and time.perf_counter() < deadline:
            twin.step(1, *session.inputs.step_input(twin.steps))
            if twin.steps > target - _STEPS_KEPT:
                self._glimpses[twin.steps] = Glimpse(
                    twin.debug.views(), _registers(twin), twin.record.latches[-1].oam
                )
        self._glimpses = {step: kept for step, kept in self._glimpses.items() if step > target - _STEPS_KEPT}
        self.busy = twin.steps < target
        self.waiting = f"Running the input again to reach this frame: {twin.steps / target:.0%}"
