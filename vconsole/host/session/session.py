"""A cartridge being played: its console, its input, and travel through its time. No window is needed."""

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import Header
from vconsole.cartridge.loader import Interrupted, power_on
from vconsole.cartridge.locate import CartridgeLike, find
from vconsole.cartridge.pictures import Picture
from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import InputLog, Pads, Recording
from vconsole.cartridge.replay import checksum, parted, power_on_as_recorded, start_of
from vconsole.hardware import GBC, Console, FrameRecord, Profile, render
from vconsole.host.desktop.watchdog import Watchdog
from vconsole.host.session.history import BUDGET_BYTES, History
from vconsole.host.session.listener import Listener
from vconsole.host.session.tape import Tape

_Result = TypeVar("_Result")
_STEPS_KEPT_BY_A_RELOAD = 620  # ten seconds


class Setup(NamedTuple):
    """How to power on. None leaves the choice to the cartridge."""

    profile: Profile | None = None
    expanded: bool | None = None
    seed: int = 0
    replay: Recording | None = None
    record_to: Path | None = None


class Rerun:
    """A new console being fed the input again. The session keeps its own until this one has got there."""

    def __init__(self, program: CartridgeProgram, target: int, history: History | None) -> None:
        self.program = program
        self.target = target
        self.done = 0
        self.history = history  # None when the code is the same, and the old records still hold

    @property
    def progress(self) -> float:
        return self.done / self.target if self.target else 1.0


class Session:
    """Faults never leave a session: they are printed and kept in `fault`, and play stops.

    `console` is replaced by `reload`, `play_on` and `switch`, so look it up each time.
    """

    def __init__(
        self,
        cartridge: CartridgeLike,
        setup: Setup = Setup(),  # noqa: B008
        *,
        listeners: Sequence[Listener] = (),
        history_bytes: int = BUDGET_BYTES,
        watchdog: Watchdog | None = None,
    ) -> None:
        self.listeners = list(listeners)
        self.speed = 1.0
        self.held: Callable[[], Pads] = lambda: (0, 0)  # samples the player's buttons, for stepping by hand
        self.notice = ("", 0.0)  # the text, and when it was given
        self._history_bytes = history_bytes
        self._watchdog = watchdog or Watchdog()
        self._insert(cartridge, setup)

    def _insert(self, cartridge: CartridgeLike, setup: Setup) -> None:
        self.cartridge = find(cartridge)
        self.paused = False
        self.fault: CartridgeError | None = None
        self.parted: CartridgeError | None = None
        self.rerun: Rerun | None = None
        self._setup = setup
        self._tape = Tape(setup.replay, setup.record_to, self.warn)
        self._program: CartridgeProgram | None = None
        self._starting_sram: bytes | None = None
        self._shown_step: int | None = None
        self._open_pads: Pads | None = None
        self._watchdog.cartridge_folder = str(self.cartridge.root)
        self._start()

    def _start(self) -> None:
        program = self._program = self._power_on()
        self.console = program.console if program else Console(self._setup.profile or GBC)
        self.history = self._new_history(self.console)
        if program:
            for listener in self.listeners:
                listener.started(self)
            self._starting_sram = self.console.sram.dump()
            self._rewrite_recording()

    def _new_program(self) -> CartridgeProgram:
        profile, expanded, seed, replay, _ = self._setup
        if replay:
            return power_on_as_recorded(self.cartridge, replay)
        return power_on(
            self.cartridge, profile=profile, expanded=expanded, seed=seed, sram=self._starting_sram
        )

    def _power_on(self) -> CartridgeProgram | None:
        return self._guarded(self._new_program, None)

    def _new_history(self, console: Console, first: int = 1) -> History:
        return History(float(console.profile.frame_period), self._history_bytes, first)

    def _rewrite_recording(self) -> None:
        if self._tape.record_to and self._program and self._starting_sram is not None:
            seed = self._setup.replay.start.seed if self._setup.replay else self._setup.seed
            self._tape.rewrite(start_of(self._program, seed, self._starting_sram))

    def _guarded(self, work: Callable[[], _Result], program: CartridgeProgram | None) -> _Result | None:
        """Do work that runs the cartridge's code. None means that it failed."""
        try:
            self._watchdog.arm(starting=program is None or program.console.steps == 0)
            try:
                return work()
            finally:
                self._watchdog.disarm()
        except CartridgeError as error:
            fault = error
        except Interrupted as stop:
            fault = program.explain(stop.as_fault()) if program else stop.fault
        except Exception as error:
            if program is None:
                raise
            fault = program.explain(error)  # Drawing runs a cartridge's Custom effects.
        if str(fault) != str(self.fault):
            print(fault, file=sys.stderr)
        self.fault, self._open_pads = fault, None
        return None

    def _step(self, program: CartridgeProgram, pads: Pads) -> bool:
        def step() -> bool:
            program.console.step(buttons=pads)
            return True

        return self._guarded(step, program) is not None

    @property
    def header(self) -> Header:
        return self._program.header if self._program else Header(self.cartridge.name, self.cartridge.name)

    @property
    def inputs(self) -> InputLog:
        return self._tape.inputs

    @property
    def replaying(self) -> bool:
        """Whether the run began as a replay. If so its sram is not the player's, even after the end."""
        return self._setup.replay is not None

    @property
    def recording(self) -> bool:
        return self._tape.record_to is not None

    @property
    def mid_step(self) -> bool:
        """Whether `run_to` has left the beam part of the way through a step."""
        return self._open_pads is not None

    @property
    def replay_left(self) -> int:
        return self._tape.replay_left

    @property
    def replay_matched(self) -> int:
        return self._tape.matched

    @property
    def failed(self) -> bool:
        return bool(self.fault or self.parted or self._tape.write_failed)

    @property
    def rewound(self) -> bool:
        return self._shown_step is not None

    @property
    def playing(self) -> bool:
        return not (self.paused or self.fault or self.rerun or self.rewound)

    @property
    def position(self) -> int:
        """The step that is shown."""
        return self.history.last if self._shown_step is None else self._shown_step

    @property
    def record(self) -> FrameRecord:
        """The record of the step that is shown."""
        return self.console.record if self._shown_step is None else self.history[self._shown_step]

    def picture(self, between: float = 1.0) -> Picture | None:
        """What is shown, or None if drawing it fails. While playing it can lie between two frames."""
        if self.rewound:
            return self.picture_of(self.record)
        if between < 1:
            return self._guarded(lambda: self.console.render(between), self._program)
        return self._guarded(lambda: self.console.screen, self._program)

    def picture_of(self, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> Picture | None:
        return self._guarded(lambda: render(record, hidden), self._program)

    def advance(self, pads: Pads = (0, 0)) -> None:
        """Play one step, paused or not. While a replay lasts, its buttons are used in place of `pads`."""
        if self._program is None or self.fault or self.rerun or self.rewound:
            return
        pads, self._open_pads = self._open_pads or self._tape.begin_step(pads), None
        if not self._step(self._program, pads):
            return
        if self._history_bytes:
            self.history.append(self.console.record)
        else:
            self.history.first += 1
        if self._tape.wants_checksum and (picture := self.picture()) is not None:
            self._check(picture)
        for listener in self.listeners:
            listener.stepped(self)

    def _check(self, picture: Picture) -> None:
        if not self._tape.end_step(checksum(picture)) and self._setup.replay:
            self.parted = parted(self._setup.replay, self.cartridge, len(self.inputs))
            print(self.parted, file=sys.stderr)
            self.notify(f"The replay parted at frame {len(self.inputs)}")

    def step_once(self, pads: Pads = (0, 0)) -> None:
        """Pause, and show the next frame: from the history if rewound, and otherwise a new one."""
        self.paused = True
        if self.rewound:
            self.seek(self.position + 1)
        else:
            self.advance(pads)

    def run_to(self, line: int, pads: Pads = (0, 0)) -> None:
        """Pause, and move the beam on to a line of the coming frame. `advance` finishes that step."""
        self.paused = True
        if self._program is None or self.fault or self.rerun or self.rewound:
            return
        pads = self._open_pads = self._open_pads or self._tape.begin_step(pads)
        self._guarded(lambda: self.console.run_to(line, buttons=pads), self._program)

    def seek(self, step: int) -> None:
        """Pause, and show the nearest step that the history holds. Nothing is lost until `play_on`."""
        self.paused = True
        if self.mid_step:
            self.advance()
        if self.history and not self.rerun:
            step = max(step, self.history.first)
            self._shown_step = step if step < self.history.last else None

    def play_on(self) -> None:
        """Go on from the step that is shown, giving up what came after. This may start a re-run."""
        self.paused = False
        if self.rerun or not (self.rewound or (self.fault and self.history)):
            return
        self.fault = None
        if program := self._power_on():
            self.rerun = Rerun(program, self.position, None)

    def reload(self) -> None:
        """Read the cartridge's files again, and start a re-run to the same step."""
        self.fault = self.rerun = None
        if self._program is None:
            self._start()
        elif program := self._power_on():
            first = max(1, min(self.position, len(self.inputs) - _STEPS_KEPT_BY_A_RELOAD))
            self.rerun = Rerun(program, len(self.inputs), self._new_history(program.console, first))

    def work(self, seconds: float = float("inf")) -> None:
        """Carry a re-run forward for about so long."""
        rerun, deadline = self.rerun, time.perf_counter() + seconds
        if rerun is None:
            return
        while rerun.done < rerun.target:
            if not self._step(rerun.program, self.inputs[rerun.done]):
                self.rerun = None
                return
            rerun.done += 1
            if rerun.history is not None and rerun.done >= rerun.history.first:
                rerun.history.append(rerun.program.console.record)
                self.history.make_room(rerun.history.size_bytes, self.position)
            if time.perf_counter() > deadline:
                return
        self._adopt(rerun)

    def _adopt(self, rerun: Rerun) -> None:
        self.rerun, self._program, self.console = None, rerun.program, rerun.program.console
        shown, self._shown_step, self._open_pads = self._shown_step, None, None
        strayed = rerun.history is None and not self._looks_as_it_did(rerun.target)
        if rerun.history is None:
            if rerun.target < len(self.inputs):
                self._tape.replay = None  # The player has taken over.
            self.history.drop_after(rerun.target)
            self.inputs.truncate(rerun.target)
        if strayed:  # What came before belongs to another game, just as after a reload.
            rerun.history, shown = self._new_history(self.console, rerun.target), None
            rerun.history.append(self.console.record)
        if rerun.history is not None:
            self.history = rerun.history
            self.inputs.forget_checksums()
            self._tape.checking = False  # New code is meant to look different.
            if shown is not None:
                self.seek(shown)
        self._rewrite_recording()
        for listener in self.listeners:
            listener.resumed(self)
        if strayed:
            self.warn(
                f"The same buttons led to another picture at frame {rerun.target}: a file or a value was "
                "edited, or the game depends on something else, such as the time of day."
            )

    def _looks_as_it_did(self, step: int) -> bool:
        if step not in self.history:
            return True
        before, now = self.picture_of(self.history[step]), self.picture_of(self.console.record)
        return before is None or now is None or checksum(before) == checksum(now)

    def twin(self) -> Console:
        """Another console, started as this one was. It raises CartridgeError, and leaves `fault` alone."""
        return self._new_program().console

    def switch(self, cartridge: CartridgeLike, setup: Setup = Setup()) -> None:  # noqa: B008
        """Power off, and on again with another cartridge. A recording or replay ends here."""
        found = find(cartridge)
        self._tape.close()
        self._insert(found, setup)

    def notify(self, text: str) -> None:
        """Show a few words in the window for a moment."""
        self.notice = (text, time.perf_counter())

    def warn(self, text: str) -> None:
        print(text, file=sys.stderr)
        self.notify(text)

    def close(self) -> None:
        """Close every listener, even if one of them fails."""
        with contextlib.ExitStack() as closing:
            closing.callback(self._tape.close)
            for listener in self.listeners:
                closing.callback(listener.close)
