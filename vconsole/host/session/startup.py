"""How a session powers its console on."""

from pathlib import Path
from typing import NamedTuple

from vconsole.cartridge.loader import power_on
from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import Recording
from vconsole.cartridge.replay import power_on_as_recorded
from vconsole.hardware import Profile


class Setup(NamedTuple):
    """None leaves a choice to the cartridge. A `replay` brings its own profile, seed and save."""

    profile: Profile | None = None
    expanded: bool | None = None
    seed: int = 0
    replay: Recording | None = None
    record_to: Path | None = None

    @property
    def effective_seed(self) -> int:
        return self.replay.start.seed if self.replay else self.seed

    def power_on(self, cartridge: Cartridge, sram: bytes | None) -> CartridgeProgram:
        if self.replay:
            return power_on_as_recorded(cartridge, self.replay)
        return power_on(cartridge, profile=self.profile, expanded=self.expanded, seed=self.seed, sram=sram)
