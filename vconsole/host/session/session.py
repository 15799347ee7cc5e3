"""A cartridge being played: stepping, pausing, rewinding and reloading it. No window is needed."""

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.header import Header
from vconsole.cartridge.locate import CartridgeLike, find
from vconsole.cartridge.pictures import Picture
from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import InputLog, Pads
from vconsole.cartridge.replay import checksum, desync_error, start_of
from vconsole.hardware import GBC, Console, FrameRecord, StepInput, render
from vconsole.hardware.apu import CHANNEL_NAMES
from vconsole.host.session.checkpoints import Checkpoints
from vconsole.host.session.device_latch import DeviceLatch
from vconsole.host.session.guard import NoWatchdog, Result, Watchdog, run_guarded
from vconsole.host.session.history import BUDGET_BYTES, History
from vconsole.host.session.input_track import InputTrack
from vconsole.host.session.listener import Listener
from vconsole.host.session.probe import StepProbe
from vconsole.host.session.rerun import Rerun
from vconsole.host.session.startup import Setup
from vconsole.host.session.state import (
    Faulted,
    MidStep,
    Paused,
    Playing,
    Rerunning,
    Rewound,
    State,
    mode_of,
    with_mode_changed,
)

_STEPS_KEPT_BY_A_RELOAD = 620  # This is a little over ten seconds.


class Notice(NamedTuple):
    """A line for the host to show for a moment. `given_at` is a reading of `time.perf_counter`."""

    text: str
    given_at: float


class Session:
    """A fault in the cartridge is not raised. It is printed and kept in `fault`, and play stops.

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
        self.read_pads: Callable[[], Pads] = lambda: (0, 0)
        """The host sets this, so that a debugger can step with the buttons that the player is holding."""
        self.devices = DeviceLatch()
        """The host reports the pointer and typing here, and each step takes what its cartridge asks for."""
        self.muted_channels: frozenset[str] = frozenset()
        """They are left out of `sound`, but not of `console.audio`, which the game may read."""
        self.probe: StepProbe | None = None
        """An open debugger sets this."""
        self.notice = Notice("", 0.0)
        self._history_bytes = history_bytes
        self._watchdog = watchdog or NoWatchdog()
        self._insert(cartridge, setup)

    def _insert(self, cartridge: CartridgeLike, setup: Setup) -> None:
        self.cartridge = find(cartridge)
        self.state: State = Playing()
        self.desync: CartridgeError | None = None
        """The report of the first picture that differed from the replay's. Play goes on after it."""
        self._setup = setup
        self.seed = setup.choose_seed()
        """It stays the same through rewinds and reloads."""
        self.devices.forget_events()
        self._track = InputTrack(setup.replay, setup.record_to, self.warn)
        self._starting_sram: bytes | None = None
        self._start()

    def _start(self) -> None:
        self._program: CartridgeProgram | None = self._power_on()
        if self._setup.draws_seed and self.header.seed is not None:
            # SEED is known only once the module has run, and by then it may have drawn random numbers.
            self.seed = self.header.seed
            self._program = self._power_on()
        self.console = self._program.console if self._program else Console(self._setup.profile or GBC)
        self.history = self._new_history(self.console)
        self._checkpoints = Checkpoints(self.console, self.inputs, self.warn)
        if self._program:
            for listener in self.listeners:
                listener.started(self)
            self._starting_sram = self.console.sram.dump()
            self._rewrite_recording()

    def _power_on(self) -> CartridgeProgram | None:
        return self._guarded(
            lambda: self._setup.power_on(self.cartridge, self.seed, self._starting_sram), None
        )

    def _new_history(self, console: Console, first: int = 1) -> History:
        return History(float(console.profile.frame_period), self._history_bytes, first)

    def _rewrite_recording(self) -> None:
        if self.recording and self._program and self._starting_sram is not None:
            start = start_of(self._program, self.seed, self._starting_sram)
            self._track.rewrite_recording(start)

    # What the session is doing

    @property
    def playing(self) -> bool:
        return isinstance(self.state, Playing)

    @property
    def paused(self) -> bool:
        """Whether the user has stopped play. A fault or a re-run alone does not count."""
        mode = self.state.next_mode if isinstance(self.state, Rerunning) else mode_of(self.state)
        return not isinstance(mode, Playing)

    @property
    def rewound(self) -> bool:
        return isinstance(mode_of(self.state), Rewound)

    @property
    def mid_step(self) -> bool:
        return isinstance(self.state, MidStep)

    @property
    def fault(self) -> CartridgeError | None:
        return self.state.fault if isinstance(self.state, Faulted) else None

    @property
    def rerun(self) -> Rerun | None:
        return self.state.rerun if isinstance(self.state, Rerunning) else None

    @property
    def failed(self) -> bool:
        """Whether the run should end with an error status."""
        return bool(self.fault or self.desync or self._track.write_failed)

    @property
    def program(self) -> CartridgeProgram | None:
        """None if the cartridge could not be loaded."""
        return self._program

    @property
    def header(self) -> Header:
        return self._program.header if self._program else Header(self.cartridge.name, self.cartridge.name)

    # Its input

    @property
    def inputs(self) -> InputLog:
        return self._track.inputs

    @property
    def typing(self) -> bool:
        """Whether the game takes typing now, so that the host must send keys as text."""
        return "keyboard" in self.header.devices and self.console.keyboard.typing

    @property
    def recording(self) -> bool:
        return self._track.record_to is not None

    @property
    def replaying(self) -> bool:
        """Whether the run began as a replay. If so its sram is never the player's save."""
        return self._setup.replay is not None

    @property
    def replay_left(self) -> int:
        return self._track.replay_left

    @property
    def replay_matched(self) -> int:
        return self._track.matched_pictures

    # What it shows

    @property
    def position(self) -> int:
        """The step that is shown."""
        mode = mode_of(self.state)
        return mode.step if isinstance(mode, Rewound) else self.history.last

    @property
    def record(self) -> FrameRecord:
        """The record of the step that is shown."""
        return self.history[self.position] if self.rewound else self.console.record

    def picture(self, between: float = 1.0) -> Picture | None:
        """What is shown, or None if drawing fails. A `between` under 1 interpolates from the frame before."""
        if self.rewound:
            return self.picture_of(self.record)
        if between < 1:
            return self._draw(lambda: self.console.render(between))
        return self._draw(lambda: self.console.screen)

    def picture_of(self, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> Picture | None:
        return self._draw(lambda: render(record, hidden))

    def sound(self) -> NDArray[np.int16]:
        """What is heard of the last step."""
        if self.muted_channels:
            return self.console.apu.mix(set(CHANNEL_NAMES) - self.muted_channels)
        return self.console.audio

    def notify(self, text: str) -> None:
        self.notice = Notice(text, time.perf_counter())

    def warn(self, text: str) -> None:
        """Give a notice, and also print it so that it lasts."""
        print(text, file=sys.stderr)
        self.notify(text)

    # Stepping

    def pause(self) -> None:
        self.state = with_mode_changed(self.state, Playing(), Paused())

    def advance(self, pads: Pads = (0, 0)) -> None:
        """Play one step, paused or not. While a replay lasts, its input replaces the player's."""
        given = self._begin_step(pads)
        if given is None:
            return
        self.state = mode_of(self.state)
        self._run(lambda: self.console.step(1, *given))
        if self.fault:
            return
        self.history.append(self.console.record)
        if self._track.wants_checksum:
            self._log_picture()
        if self.probe:
            self.probe.stepped()
        for listener in self.listeners:
            listener.stepped(self)

    def _run(self, part_of_step: Callable[[], None]) -> None:
        self._guarded(partial(self.probe.run, part_of_step) if self.probe else part_of_step, self._program)

    def step_once(self, pads: Pads = (0, 0)) -> None:
        """Pause, and show the next frame: from the history if rewound, and otherwise a new one."""
        self.pause()
        if self.rewound:
            self.seek(self.position + 1)
        else:
            self.advance(pads)

    def run_to(self, line: int, pads: Pads = (0, 0)) -> None:
        """Pause, and move the beam on to a line of the coming frame. `advance` finishes that step."""
        self.pause()
        given = self._begin_step(pads)
        if given is not None:
            self.state = MidStep(given)
            self._run(lambda: self.console.run_to(line, **given._asdict()))

    def _begin_step(self, pads: Pads) -> StepInput | None:
        """The input to step with, or None if the console cannot step now."""
        match self.state:
            case Playing() | Paused():
                return self._track.begin_step(self._live_input(pads))
            case MidStep(given):
                return given
        return None

    def _live_input(self, pads: Pads) -> StepInput:
        """What the game does not ask for is dropped here, so that it never reaches a recording."""
        text = self.devices.sample_text()
        pointer = self.devices.sample_pointer() if "pointer" in self.header.devices else None
        return StepInput(pads, pointer, text if self.typing else "")

    def _log_picture(self) -> None:
        picture = self.picture()
        if picture is not None and not self._track.end_step(checksum(picture)) and self._setup.replay:
            self.desync = desync_error(self._setup.replay, self.cartridge, len(self.inputs))
            print(self.desync, file=sys.stderr)
            self.notify(f"The replay no longer matches from frame {len(self.inputs)}")

    # Rewinding and reloading

    def seek(self, step: int) -> None:
        """Pause, and show the nearest step that the history holds. Nothing is lost until `play_on`."""
        self.pause()
        if self.mid_step:
            self.advance()
        if self.history and not self.rerun:
            step = max(step, self.history.first)
            mode = Rewound(step) if step < self.history.last else Paused()
            self.state = with_mode_changed(self.state, mode_of(self.state), mode)

    def play_on(self) -> None:
        """Play from the step that is shown. After a rewind or a fault, a re-run drops the steps after it."""
        needs_rerun = self.rewound or (self.fault is not None and len(self.history) > 0)
        if self.mid_step:
            self.advance()
        self.state = with_mode_changed(self.state, Paused(), Playing())
        if needs_rerun and not self.rerun:
            mode = self.state = mode_of(self.state)
            if program := self._power_on():
                self.state = Rerunning(self._new_rerun(program, self.position), mode, Playing())

    def reload(self) -> None:
        """Read the cartridge's files again, and start a re-run to the same step."""
        mode = self.state = mode_of(self.state)
        if self._program is None:
            self._start()
        elif program := self._power_on():
            first = max(1, min(self.position, len(self.inputs) - _STEPS_KEPT_BY_A_RELOAD))
            history = self._new_history(program.console, first)
            self.state = Rerunning(self._new_rerun(program, len(self.inputs), history), mode, mode)

    def restart(self) -> None:
        """Power off and on again, with the same seed and the files as they are now."""
        self._track.close()
        self._insert(self.cartridge, self._setup._replace(seed=self.seed))

    def _new_rerun(self, program: CartridgeProgram, target: int, history: History | None = None) -> Rerun:
        checkpoints = Checkpoints(program.console, self.inputs, self.warn)
        # A recording is replayed from power-on, so it must not depend on what a checkpoint leaves out.
        if not self.recording:
            checkpoints.resume_from(self._checkpoints, self.position if self.rewound else target)
        return Rerun(program, checkpoints, self.inputs, target, history)

    def continue_rerun(self, seconds: float = float("inf")) -> None:
        """If a re-run is in progress, work on it for about so long."""
        state = self.state
        if not isinstance(state, Rerunning):
            return
        rerun = state.rerun
        deadline = time.perf_counter() + seconds
        while not rerun.finished:
            self._guarded(rerun.step, rerun.program)
            if self.fault:
                return
            if rerun.history is not None:
                self.history.make_room(rerun.history.size_bytes, self.position)
            if time.perf_counter() > deadline:
                return
        self.state = state.next_mode
        self._finish_rerun(rerun)

    def _finish_rerun(self, rerun: Rerun) -> None:
        self._program = rerun.program
        self.console = rerun.program.console
        self._checkpoints = rerun.checkpoints
        self._checkpoints.end_rerun()
        diverged = rerun.history is None and not self._matches_history(rerun.target)
        self._track.truncate(rerun.target)
        if rerun.history is not None:
            self._replace_history(rerun.history)
        elif diverged:
            self._replace_history(self._new_history(self.console, rerun.target))
            self.history.append(self.console.record)
        else:
            self.history.drop_after(rerun.target)
        self._rewrite_recording()
        for listener in self.listeners:
            listener.resumed(self)
        if diverged and rerun.checkpoints.resumed_at is not None:
            self.warn(
                f"Playing from the checkpoint at frame {rerun.checkpoints.resumed_at + 1} led to a different "
                f"picture at frame {rerun.target}. The checkpoint may leave out some of the game's state."
            )
        elif diverged:
            self.warn(
                f"The same input led to a different picture at frame {rerun.target}. Either a file or a "
                "value was edited, or the game depends on something else, such as the time of day."
            )

    def _matches_history(self, step: int) -> bool:
        if step not in self.history:
            return True
        before = self.picture_of(self.history[step])
        now = self.picture_of(self.console.record)
        return before is None or now is None or checksum(before) == checksum(now)

    def _replace_history(self, history: History) -> None:
        """The earlier frames came from another version of the game, so they and their checksums go."""
        self.history = history
        self._track.forget_pictures()
        if self.rewound:
            self.seek(self.position)  # The new history may not reach as far back.

    # Other consoles and cartridges

    def new_twin(self, target: int) -> Rerun:
        """A re-run to a step on another console. It raises CartridgeError, and leaves the session alone."""
        return self._new_rerun(self._setup.power_on(self.cartridge, self.seed, self._starting_sram), target)

    def switch(self, cartridge: CartridgeLike, setup: Setup = Setup()) -> None:  # noqa: B008
        """Power off, and on again with another cartridge. A recording or replay ends here."""
        found = find(cartridge)
        self._track.close()
        self._insert(found, setup)

    def close(self) -> None:
        """Close the recording and every listener, even if one of them fails."""
        with contextlib.ExitStack() as closing:
            closing.callback(self._track.close)
            for listener in self.listeners:
                closing.callback(listener.close)

    # Faults

    def _guarded(self, action: Callable[[], Result], program: CartridgeProgram | None) -> Result | None:
        """Call `action`, which runs the cartridge's code. If that fails, enter `Faulted` and return None."""
        try:
            return run_guarded(action, self.cartridge, program, self._watchdog)
        except CartridgeError as fault:
            if str(fault) != str(self.fault):
                print(fault, file=sys.stderr)
            self.state = Faulted(fault, mode_of(self.state))
            return None

    def _draw(self, draw: Callable[[], Picture]) -> Picture | None:
        if not self.rerun:
            return self._guarded(draw, self._program)
        # The old console is about to be replaced, so a fault in its effects must not cancel the re-run.
        with contextlib.suppress(CartridgeError):
            return run_guarded(draw, self.cartridge, self._program, self._watchdog)
        return None
