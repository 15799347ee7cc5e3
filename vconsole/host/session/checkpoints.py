"""Checkpoints, which let a re-run skip most of a long session.

A generator cannot be copied, so a re-run always starts `main` again. When the game comes to a call of
`console.debug.checkpoint`, the call returns the values that it had much later, and the console's counters,
random numbers and save are set to that moment. The input goes on from there.
"""

import enum
import io
import linecache
import pickle
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from vconsole.cartridge.random_state import GlobalRandomState
from vconsole.cartridge.recording import InputLog
from vconsole.hardware import Console
from vconsole.hardware.record.code_line import CodeLine, frames_of_step, is_game_code
from vconsole.hardware.stepper import Counters
from vconsole.host.session.history import MAX_STEPS

_MIN_STEPS_APART = 60
_KEPT_PER_CALL = MAX_STEPS // _MIN_STEPS_APART + 2  # One is then older than any frame in the history.
_STEPS_LATCHED_AGAIN = 600  # A pad counts how long each button has been held.
# A copy of an object from one of these would belong to no console.
_CONSOLE_MODULES = ("vconsole.", "bios.video.", "bios.scene.atlas", "bios.scene.palette", "bios.saves.")


class _Call(NamedTuple):
    """One call of `checkpoint` in the game's code. It goes by its text, because edits move lines."""

    file: str
    function: str
    text: str
    value_count: int


class _Checkpoint(NamedTuple):
    counters: Counters
    pickled_values: bytes
    """Pickle names each class, so values come back as instances of the edited classes."""
    sram: bytes
    rng_state: tuple[Any, ...]
    global_random: GlobalRandomState


class _ValuePickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        kind = type(value)
        if kind.__module__.startswith(_CONSOLE_MODULES) and not isinstance(value, enum.Enum):
            raise pickle.PicklingError(f"it holds a {kind.__name__}, which belongs to the console")
        return NotImplemented


class Checkpoints:
    """Keeps the checkpoints of one console, at most one a second for each call in the game's code."""

    def __init__(self, console: Console, inputs: InputLog, warn: Callable[[str], None]) -> None:
        self._console = console
        self._inputs = inputs
        self._warn = warn
        self._kept: dict[_Call, list[_Checkpoint]] = {}
        self._to_resume: set[_Call] = set()
        self._unusable: set[_Call] = set()
        self._texts: dict[CodeLine, str] = {}
        self.resumed_at: int | None = None
        """The number of steps before the checkpoint that this console last skipped to."""
        console.debug.on_checkpoint = self._on_call

    def resume_from(self, earlier: "Checkpoints", step: int) -> None:
        """Take over another console's checkpoints up to a step. Each call will skip to its latest."""
        for call, checkpoints in earlier._kept.items():
            if usable := [one for one in checkpoints if one.counters.steps < step]:
                self._kept[call] = usable
        self._to_resume = set(self._kept)

    def end_rerun(self) -> None:
        self._to_resume.clear()

    def _on_call(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        call = self._find_call(len(values))
        if call is None or call in self._unusable:
            return values
        kept = self._kept.setdefault(call, [])
        steps = self._console.steps
        if call in self._to_resume:
            self._to_resume.remove(call)
            if kept[-1].counters.steps >= steps:
                return self._resume(call, values)
        if not kept or steps >= kept[-1].counters.steps + _MIN_STEPS_APART:
            self._keep(call, values)
        return values

    def _find_call(self, value_count: int) -> _Call | None:
        frame = next(filter(is_game_code, frames_of_step(sys._getframe())), None)
        if frame is None:
            return None
        place = CodeLine(frame.f_code.co_filename, frame.f_lineno)
        if place not in self._texts:
            linecache.checkcache(place.file)
            self._texts[place] = linecache.getline(*place).strip()
        return _Call(place.file, frame.f_code.co_qualname, self._texts[place], value_count)

    def _keep(self, call: _Call, values: tuple[Any, ...]) -> None:
        pickled = io.BytesIO()
        try:
            _ValuePickler(pickled).dump(values)
        except Exception as error:  # Pickling runs the game's own methods, so it can raise anything.
            self._unusable.add(call)
            self._warn(
                f"The checkpoint in {call.function} cannot be kept: {error}. "
                "Give it numbers, text, lists, arrays and objects made of those."
            )
            return
        console = self._console
        kept = self._kept[call]
        sram = console.sram.dump()
        if kept and kept[-1].sram == sram:
            sram = kept[-1].sram
        global_random = GlobalRandomState.current()
        kept.append(
            _Checkpoint(console.counters, pickled.getvalue(), sram, console.rng.getstate(), global_random)
        )
        del kept[:-_KEPT_PER_CALL]

    def _resume(self, call: _Call, values: tuple[Any, ...]) -> tuple[Any, ...]:
        checkpoint = self._kept[call][-1]
        try:
            # These bytes were made by `_keep`, in this process.
            saved_values: tuple[Any, ...] = pickle.loads(checkpoint.pickled_values)
        except Exception as error:
            self._kept[call] = []
            self._warn(
                f"The checkpoint in {call.function} no longer fits the game ({error}), so it is not used."
            )
            return values
        console = self._console
        steps = checkpoint.counters.steps
        recent_steps = range(max(console.steps, steps - _STEPS_LATCHED_AGAIN) + 1, steps + 1)
        console.skip_to(checkpoint.counters, map(self._inputs.step_input, recent_steps))
        console.sram.load(checkpoint.sram)
        console.rng.setstate(checkpoint.rng_state)
        checkpoint.global_random.install()
        self.resumed_at = steps
        return saved_values
