"""Power a console on with a cartridge in it."""

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import profile_named, written_profile
from vconsole.cartridge.locate import CartridgeLike, find
from vconsole.cartridge.program import CartridgeProgram
from vconsole.hardware import Console, Profile


class Interrupted(BaseException):
    """A watchdog raises this inside a cartridge. The cartridge's `except Exception` does not catch it."""

    def __init__(self, fault: CartridgeError) -> None:
        super().__init__(fault.cause)
        self.fault = fault

    def as_fault(self) -> CartridgeError:
        return self.fault.with_traceback(self.__traceback__)


def load(
    cartridge: CartridgeLike,
    *,
    profile: Profile | str | None = None,
    expanded: bool | None = None,
    seed: int = 0,
    sram: bytes | None = None,
) -> Console:
    """A new console holding a `.py` file, a folder with `main.py`, or a bundled cartridge.

    `profile` and `expanded` override the cartridge's own choice. `sram` is the save to start from;
    saves stay in memory. Raises CartridgeError for a fault in the cartridge.
    """
    return power_on(cartridge, profile=profile, expanded=expanded, seed=seed, sram=sram).console


def power_on(
    cartridge: CartridgeLike,
    *,
    profile: Profile | str | None = None,
    expanded: bool | None = None,
    seed: int = 0,
    sram: bytes | None = None,
) -> CartridgeProgram:
    """Like `load`, but returns the program, which has both the console and the cartridge's header."""
    chosen = None if profile is None else profile_named(profile)
    found = find(cartridge)
    try:
        program = CartridgeProgram(found, seed)
    except OSError as error:
        cause = f"Cannot read the folder {found.root}: {error.strerror}."
        raise CartridgeError(cause, "Check that it is there and that you may read it.") from error
    # PROFILE is known only once the module has run, yet its top level may already need the frame rate, as
    # for a tween. So it runs on a likely console, which is replaced if the header asks for another.
    likely_profile = chosen or written_profile(found)
    console = Console(likely_profile, bool(expanded), seed=seed)
    try:
        program.run_module(console)
    except Interrupted as stop:
        raise program.explain(stop.as_fault()) from None
    except Exception as error:
        raise program.explain(error) from error
    final_profile = chosen or program.header.profile
    final_expanded = program.header.expanded if expanded is None else expanded
    if final_profile != likely_profile or final_expanded != bool(expanded):
        console = Console(final_profile, final_expanded, seed=seed)
    if sram is not None:
        console.sram.load(sram)
    program.insert_into(console)
    return program
