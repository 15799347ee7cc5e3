"""Run a cartridge's code so that any failure, even an endless loop, ends as a CartridgeError."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import Interrupted
from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.program import CartridgeProgram

Result = TypeVar("Result")


class Watchdog(Protocol):
    """Raises `Interrupted` inside a cartridge that runs for too long between `arm` and `disarm`."""

    def arm(self, cartridge: Cartridge, starting: bool) -> None:
        """`starting` is true until the first step is over. Loading art may take much longer than a step."""

    def disarm(self) -> None: ...


class NoWatchdog:
    """For a host that cannot interrupt a cartridge."""

    def arm(self, cartridge: Cartridge, starting: bool) -> None:
        pass

    def disarm(self) -> None:
        pass


def run_guarded(
    action: Callable[[], Result], cartridge: Cartridge, program: CartridgeProgram | None, watchdog: Watchdog
) -> Result:
    """Call `action`, which runs code of the cartridge. `program` is None if the action is to power it on."""
    try:
        watchdog.arm(cartridge, starting=program is None or program.console.steps == 0)
        try:
            return action()
        finally:
            watchdog.disarm()
    except CartridgeError:
        raise
    except Interrupted as stop:
        raise (program.explain(stop.as_fault()) if program else stop.fault) from None
    except Exception as error:
        if program is None:
            raise
        # A step explains its own errors, but drawing also runs the cartridge's Custom effects.
        raise program.explain(error) from error
