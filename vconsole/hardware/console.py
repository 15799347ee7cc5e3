"""The console: what a cartridge, a test or the window holds."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.memory_map import build_bus
from vconsole.hardware.profiles.machines import GBC, PROFILES
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.program import LineWait, Program
from vconsole.hardware.record.events import RawEvent
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.registers.keyboard import Keyboard
from vconsole.hardware.registers.pointer import Pointer
from vconsole.hardware.registers.step_input import Buttons, StepInput, step_input
from vconsole.hardware.stepper import Counters, Stepper
from vconsole.hardware.timing.interrupts import Handle, Handler

DEVICES = frozenset({"pointer", "keyboard"})

_RUNNING: ContextVar[Console | None] = ContextVar("running_console", default=None)


def running_console() -> Console | None:
    """The console whose step is in progress, if any. In a thread that a cartridge started, its console."""
    console = _RUNNING.get()
    return _WorkerThreads.console if console is None and not _WorkerThreads.is_host.get() else console


class _WorkerThreads:
    """A new thread inherits no context, so it is taken to work for the cartridge that ran last."""

    console: Console | None = None
    is_host: ContextVar[bool] = ContextVar("is_host_thread", default=False)


def adopt_worker_threads(console: Console) -> None:
    """Make `console` the running one for every thread but those that have called this."""
    _WorkerThreads.is_host.set(True)
    _WorkerThreads.console = console


class Console:
    """One machine. It is headless, never waits for real time, and shares nothing with any other."""

    def __init__(self, profile: Profile = GBC, expanded: bool = False, *, seed: int = 0) -> None:
        if not isinstance(profile, Profile):
            names = ", ".join(name.upper() for name in PROFILES)
            raise TypeError(
                f"a console takes a profile, not {profile!r}: import one of {names} from vconsole"
            )
        self.profile = profile.expand() if expanded else profile
        self._machine = machine = Machine(self.profile)
        self._beam = machine.beam
        self._recorder = machine.recorder
        self._bus = build_bus(machine)
        self._stepper = Stepper(machine)
        self._screen: NDArray[np.uint8]
        self._screen_record: FrameRecord | None = None
        """The record that `_screen` was rendered from."""
        self.reg = machine.reg
        self.vram = machine.vram
        self.oam = machine.oam
        self.palette_ram = machine.palette_ram
        self.atlases = machine.atlases
        self.fx = machine.fx
        self.sram = machine.sram
        self.apu = machine.apu
        self.pads = machine.pads
        self.pad = machine.pads[0]
        self.devices = DEVICES
        """Internal: what is plugged in. A cartridge gets only the devices that it asks for."""
        self.debug = machine.debug
        self.hdma_tables: Mapping[str, LineTable] = MappingProxyType(machine.hdma.above)
        """The running tables by register, each with `first` and `values`. Those `beneath` are not listed."""
        self.rng = random.Random(seed)
        self.system: dict[str, Any] = {}
        """Where a system library keeps what it knows about this console."""
        self.asset_root: Any = None
        """Internal: where the cartridge's files are. The hardware only carries it."""
        self.names_in_code: set[str] = set()
        """Internal: the names that the cartridge's code mentions, so that a library can prepare for them."""

    def __repr__(self) -> str:
        return f"<Console {self.profile.label}, frame {self.frame}>"

    @property
    def expanded(self) -> bool:
        """Whether the profile's limits are lifted."""
        return self.profile.expanded

    @property
    def pointer(self) -> Pointer:
        """The mouse or the touch screen, for a cartridge with "pointer" in its DEVICES."""
        self._check_device("pointer")
        return self._machine.pointer

    @property
    def keyboard(self) -> Keyboard:
        """Typed text, for a cartridge with "keyboard" in its DEVICES."""
        self._check_device("keyboard")
        return self._machine.keyboard

    @property
    def cycle(self) -> int:
        """Master cycles since power-on."""
        return self._beam.cycle

    @property
    def frame(self) -> int:
        """Frames finished."""
        return self._beam.frame

    @property
    def steps(self) -> int:
        """Steps finished. Lag makes `frame` run ahead of this."""
        return self._stepper.steps

    @property
    def lag_frames(self) -> int:
        """Frames that ended while the program was still at work."""
        return self._machine.scheduler.lag_frames

    @property
    def halted(self) -> bool:
        """Whether the program has returned, or failed."""
        return self._stepper.halted

    @property
    def position(self) -> tuple[int, int]:
        """The beam's line and dot. Unlike reading LY, this takes no time."""
        return self._beam.clock.position(self._beam.cycle)

    @property
    def drawing(self) -> bool:
        """Whether the coming frame's first line has begun, so that a change can no longer reach all of it."""
        return self._recorder.drawing_has_begun

    @property
    def record(self) -> FrameRecord:
        """The last finished frame, to keep for `vconsole.debugger.explain`. Its contents are not promised."""
        return self._recorder.record

    @property
    def previous_record(self) -> FrameRecord:
        """Internal: the frame before `record`."""
        return self._recorder.previous

    def record_so_far(self) -> FrameRecord:
        """Internal: the coming frame, as it would end if nothing else changed."""
        return self._recorder.so_far()

    @property
    def screen(self) -> NDArray[np.uint8]:
        """The last frame as read-only RGB, (height, width, 3). Later frames never change it."""
        record = self._recorder.record
        if record is not self._screen_record:
            self._screen = self._machine.renderer.render(record)
            self._screen_record = record
        return self._screen

    def render(self, t: float = 1.0) -> NDArray[np.uint8]:
        """The picture at `t` between the last two frames, from 0 to 1. It changes no state."""
        if not 0 <= t <= 1:
            raise ValueError(f"render takes t from 0 (the frame before) to 1 (this frame), not {t!r}")
        if t == 1:
            return self.screen
        from vconsole.hardware.ppu.interpolate import ease

        return self._machine.renderer.render(ease(self.previous_record, self.record, t))

    @property
    def audio(self) -> NDArray[np.int16]:
        """The last step's sound: (samples, 2) at 48 kHz."""
        return self.apu.audio()

    @property
    def counters(self) -> Counters:
        """Internal: `steps`, `frame` and `lag_frames`, for a checkpoint."""
        return Counters(self.steps, self.frame, self.lag_frames)

    def skip_to(self, counters: Counters, inputs: Iterable[StepInput]) -> None:
        """Internal: make the step in progress a later one, given the inputs that led up to that."""
        self._stepper.skip_to(counters)
        for given in inputs:
            self._machine.latch_input(given)

    def trace(
        self,
        on_event: Callable[[RawEvent], None] | None = None,
        on_poke: Callable[[int, int], None] | None = None,
        on_save: Callable[[], None] | None = None,
    ) -> None:
        """Internal: tell the debugger of events, bus writes and changes to sram. No arguments stop that."""
        self._beam.trace = on_event
        self._bus.trace = on_poke
        self.sram.trace = on_save

    def insert(self, program: Program) -> None:
        """Internal: plug in the program that `step` runs. `vconsole.load` does this."""
        self._stepper.insert(program)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Make this the running console, whose profile and assets `bios` uses by default."""
        token = _RUNNING.set(self)
        try:
            yield
        finally:
            _RUNNING.reset(token)

    def step(
        self, frames: int = 1, buttons: Buttons = 0, pointer: Sequence[float] | None = None, text: str = ""
    ) -> None:
        """Latch the input, run the cartridge to its next bare `yield` and end the frame; `frames` times.

        `pointer` is `(x, y, down)` or `(x, y, down, wheel)`. Only the first step gets the wheel and `text`.
        """
        if type(frames) is not int or frames < 0:
            frames = _checked_frames(frames)
        given = step_input(buttons, pointer, text)
        token = _RUNNING.set(self)
        try:
            for frame in range(frames):
                self._stepper.step(given.continued() if frame else given)
        finally:
            _RUNNING.reset(token)

    def run_to(
        self,
        line: int,
        dot: int = 0,
        *,
        buttons: Buttons | None = None,
        pointer: Sequence[float] | None = None,
        text: str = "",
    ) -> None:
        """Move the beam forward within the coming frame; `step` then finishes it.

        If this starts a cartridge's step, that step gets the input. `buttons` defaults to those already held.
        """
        timing = self.profile.timing
        self._check_line(line, timing.lines)
        if not 0 <= operator.index(dot) < timing.dots:
            raise ValueError(f"a {self.profile.label} line has dots 0..{timing.dots - 1}, not {dot}")
        if buttons is None:
            buttons = [pad.held for pad in self.pads]
        given = step_input(buttons, pointer, text)
        with self.running():
            self._stepper.run_to(int(line), int(dot), given)

    def wait_vblank(self) -> None:
        """Wait for the next VBlank without yielding, which makes this frame a lag frame."""
        self._machine.scheduler.finish_frame(idle=False)

    def line(self, line: int) -> LineWait:
        """For `yield console.line(n)`: wait for the HBlank before line `n`."""
        self._check_line(line, self.profile.height)
        return LineWait(int(line))

    def peek(self, address: int, timed: bool = True) -> int:
        """Read a byte from the bus. With `timed=False` it takes no time and never waits."""
        return self._bus.read(address, timed)

    def poke(self, address: int, value: int, timed: bool = True) -> None:
        """Write a byte to the bus. With `timed=False` it takes no time and never waits."""
        self._bus.write(address, value, timed)

    def peek16(self, address: int, timed: bool = True) -> int:
        """Read a word: one access at the Genesis's own addresses, and elsewhere two bytes, low byte first."""
        return self._bus.read_word(address, timed)

    def poke16(self, address: int, value: int, timed: bool = True) -> None:
        """Write a word, in the way that `peek16` reads one."""
        self._bus.write_word(address, value, timed)

    @property
    def work_ram(self) -> bytearray:
        """Internal: the real machine's work RAM, for the debugger. It is empty without a port adapter."""
        return self._bus.adapter.work_ram if self._bus.adapter else bytearray()

    def port_values(self) -> list[PortValue]:
        """Internal: the real machine's own registers by name, for the debugger. Asking changes nothing."""
        return self._bus.port_values()

    def on_vblank(self, handler: Handler) -> Handle:
        """Run `handler` as each VBlank begins, before the cartridge resumes. The result has `remove()`."""
        return self._machine.interrupts.add("vblank", handler)

    def on_line(self, line: int, handler: Handler) -> Handle:
        """Run `handler` in the HBlank before `line` of each frame, so that its writes show from that line."""
        self._check_line(line, self.profile.timing.lines)
        return self._machine.interrupts.add(int(line), handler)

    def on_hblank(self, handler: Handler) -> Handle:
        """Run `handler` after each visible line, given that line. Its writes show from the next."""
        return self._machine.interrupts.add("hblank", handler)

    def on_stat(self, handler: Handler) -> Handle:
        """Run `handler` whenever the sources enabled in STAT go from none to some."""
        return self._machine.interrupts.add("stat", handler)

    def on_timer(self, handler: Handler) -> Handle:
        """Run `handler` each time that the Game Boy Color's TIMA overflows. TAC, at 0xFF07, starts it."""
        if self.profile.port_adapter != "gbc":
            raise ValueError(f"the {self.profile.label} profile has no timer: use on_vblank or on_line")
        return self._machine.timer.add_handler(handler)

    def hdma(
        self, register: str | tuple[int, int], values: Any, first_line: int = 0, *, beneath: bool = False
    ) -> Handle:
        """Give a register a value on each line from `first_line`, in every frame. None stops it.

        In place of a register's name, `(palette, index)` names a colour of palette RAM, and `values` are then
        colours. A register has a second table, `beneath`, which shows on the lines that the first leaves.
        """
        if isinstance(register, tuple):
            palette_ram = self._machine.palette_ram
            entries = None if values is None else b"".join(map(palette_ram.entry_of, values))
            return self._machine.hdma.start_color(palette_ram.number_of(*register), entries, first_line)
        return self._machine.hdma.start(register, values, first_line, beneath)

    def _check_device(self, name: str) -> None:
        if name not in self.devices:
            wanted = ", ".join(f'"{device}"' for device in sorted({name, *self.devices}))
            raise RuntimeError(
                f"no {name} is plugged in: write DEVICES = [{wanted}] in the cartridge's main file"
            )

    def _check_line(self, line: int, lines: int) -> None:
        if not 0 <= operator.index(line) < lines:
            raise ValueError(
                f"the line must be 0..{lines - 1} on the {self.profile.label} profile, not {line}"
            )


def _checked_frames(frames: int) -> int:
    if hasattr(frames, "name"):  # A Button is an int, so it would otherwise pass for a count.
        raise TypeError(f"step's first argument is a number of frames: write step(buttons={frames!r})")
    if operator.index(frames) < 0:
        raise ValueError(f"step cannot run {frames} frames: the console only goes forward")
    return int(frames)
