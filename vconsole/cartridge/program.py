"""A cartridge as the console runs it: its generator, and the process-wide state that it treats as its own."""

from collections.abc import Callable, Generator
from typing import Any, ClassVar

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import Header, main_of, never_yields_error, read_header
from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.modules import CartridgeModules
from vconsole.cartridge.random_state import GlobalRandomState
from vconsole.hardware import Console
from vconsole.hardware.console import adopt_worker_threads


class CartridgeProgram:
    """One run of one cartridge, from power-on."""

    # The program whose modules and random state are installed in the process. They stay there until another
    # program runs, because swapping them at every step would be too slow.
    _active: ClassVar["CartridgeProgram | None"] = None

    _main: Callable[[Console], object]
    console: Console

    def __init__(self, cartridge: Cartridge, seed: int) -> None:
        self.cartridge = cartridge
        self.header = Header(cartridge.name, cartridge.name)
        self._random_state = GlobalRandomState(seed)
        self._modules = CartridgeModules(cartridge.main)
        self._generator: Generator[Any, None, object] | None = None

    def run_module(self, console: Console) -> None:
        """Run the cartridge's top level, which may read assets through `console`."""
        self.console = console
        console.asset_root = self.cartridge.root
        self.activate()
        with console.running():
            module = self._modules.run_main()
        self.header = read_header(module, self.cartridge)
        self._main = main_of(module, self.cartridge)

    def insert_into(self, console: Console) -> None:
        self.console = console
        console.asset_root = self.cartridge.root
        console.names_in_code = self._modules.names_in_code
        console.devices = self.header.devices
        adopt_worker_threads(console)
        console.insert(self)

    def activate(self) -> None:
        previous = CartridgeProgram._active
        if previous is self:
            return
        if previous is not None:
            previous._random_state.withdraw()
            previous._modules.withdraw()
        CartridgeProgram._active = self
        adopt_worker_threads(self.console)
        self._modules.install()
        self._random_state.install()

    @property
    def generator(self) -> Generator[Any, None, object] | None:
        """What `main` returned, once the first step has begun."""
        return self._generator

    def resume(self) -> Any:
        if self._generator is None:
            started = self._main(self.console)
            if not isinstance(started, Generator):
                raise never_yields_error(self._main)
            self._generator = started
        return next(self._generator)

    def explain(self, error: BaseException) -> CartridgeError:
        from vconsole.cartridge.faults import explain

        fault = explain(error, self.cartridge.main, self._modules.files, self._generator)
        own = self.header.profile.name
        if self._generator is None or self.console.profile.name == own:
            return fault
        note = f"The cartridge is written for the {own} profile, and was run on {self.console.profile.name}."
        return CartridgeError(fault.cause, f"{fault.remedy} {note}".lstrip(), fault.places)
