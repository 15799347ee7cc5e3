"""How a session powers its console on."""

import random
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
    seed: int | None = 0
    """With None, a cartridge that has no SEED gets a fresh one."""
    replay: Recording | None = None
    record_to: Path | None = None

    @property
    def draws_seed(self) -> bool:
        return self.seed is None and self.replay is None

    def choose_seed(self) -> int:
        if self.replay:
            return self.replay.start.seed
        return random.SystemRandom().getrandbits(32) if self.seed is None else self.seed

    def power_on(self, cartridge: Cartridge, seed: int, sram: bytes | None) -> CartridgeProgram:
        if self.replay:
            return power_on_as_recorded(cartridge, self.replay)
        return power_on(cartridge, profile=self.profile, expanded=self.expanded, seed=seed, sram=sram)
