"""Bring a new console to an earlier or the same step, by feeding it the session's input again.

A cartridge is a Python generator, which cannot be copied. So this is the only way to go on from an earlier
step, or to reach the current one with edited code. Checkpoints let it skip most of the way.
"""

from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import InputLog
from vconsole.host.session.checkpoints import Checkpoints
from vconsole.host.session.history import History


class Rerun:
    """A re-run in progress. The session keeps its old console until this one has done `target` steps.

    After a reload the old frames are out of date, so it fills a new `history`. Otherwise that is None.
    """

    def __init__(
        self,
        program: CartridgeProgram,
        checkpoints: Checkpoints,
        inputs: InputLog,
        target: int,
        history: History | None = None,
    ) -> None:
        self.program = program
        self.checkpoints = checkpoints
        self.target = target
        self.history = history
        self.done = 0
        self._inputs = inputs

    @property
    def finished(self) -> bool:
        return self.done >= self.target

    @property
    def progress(self) -> float:
        return self.done / self.target if self.target else 1.0

    def step(self) -> None:
        console = self.program.console
        console.step(1, *self._inputs.step_input(self.done))
        self.done = console.steps
        if self.history is not None and self.done >= self.history.first:
            if self.done > self.history.last + 1:  # A checkpoint has skipped some steps.
                self.history.skip_to(self.done)
            self.history.append(console.record)
