"""Power a console on with a cartridge in it."""

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import profile_named, written_profile
from vconsole.cartridge.locate import CartridgeLike, find
from vconsole.cartridge.program import CartridgeProgram
from vconsole.hardware import Console, Profile


class Interrupted(BaseException):
    """Thrown into a cartridge from outside. Its `except Exception` does not catch this."""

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
    """As `load`, but gives the program, which has the console and the cartridge's header."""
    chosen = None if profile is None else profile_named(profile)
    found = find(cartridge)
    try:
        program = CartridgeProgram(found, seed)
    except OSError as error:
        cause = f"Cannot read the folder {found.root}: {error.strerror}."
        raise CartridgeError(cause, "Check that it is there and that you may read it.") from error
    # PROFILE is certain only once the module has run, but paths and tweens made there count its frames.
    guess = (chosen or written_profile(found), bool(expanded))
    console = Console(*guess, seed=seed)
    try:
        program.run_module(console)
    except Interrupted as stop:
        raise program.explain(stop.as_fault()) from None
    except Exception as error:
        raise program.explain(error) from error
    wanted = (chosen or program.header.profile, program.header.expanded if expanded is None else expanded)
    if wanted != guess:
        console = Console(*wanted, seed=seed)
    if sram is not None:
        console.sram.load(sram)
    program.insert_into(console)
    return program
