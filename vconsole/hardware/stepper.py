"""One step: latch the input, run the program until its bare `yield`, and take the beam to the next VBlank."""

from __future__ import annotations

from typing import NamedTuple

from vconsole.hardware.machine import Machine
from vconsole.hardware.program import LineWait, Program
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.registers.step_input import StepInput
from vconsole.hardware.timing.beam import NEVER

_MAX_FRAMES_IN_A_STEP = 600


class _WakeUp(NamedTuple):
    """The program resumes in the HBlank before this line of this frame."""

    frame: int
    line: int


class Counters(NamedTuple):
    """How far a console has come."""

    steps: int
    frame: int
    lag_frames: int


class Stepper:
    """Runs the program. `run_to` starts a step and leaves it open, and `step` finishes it."""

    def __init__(self, machine: Machine) -> None:
        self._beam = machine.beam
        self._scheduler = machine.scheduler
        self._latch_input = machine.latch_input
        self._apu = machine.apu
        self._program: Program | None = None
        self._wake_up: _WakeUp | None = None
        self._step_is_open = False
        self._step_first_frame = 0
        self._is_running = False
        """Whether a call of `step` or `run_to` is in progress."""
        self._frame_ended_early = False
        """Whether a slow handler took the open step past the end of its frame during `run_to`."""
        self.steps = 0
        self.halted = False

    def insert(self, program: Program) -> None:
        """Take the program to run."""
        self._program = program
        self._wake_up = None
        self.halted = False

    def skip_to(self, counters: Counters) -> None:
        """Count on from other numbers, in the middle of a step. The clock is left as it is."""
        self._step_first_frame += counters.frame - self._beam.frame
        self._beam.frame = counters.frame
        self._scheduler.lag_frames = counters.lag_frames
        self.steps = counters.steps

    def step(self, given: StepInput) -> None:
        """Finish the open step, or run a whole one."""
        if self._is_running:
            raise RuntimeError("step() was called from inside a step: to wait for the next frame, `yield`")
        self._is_running = True
        try:
            self._open_step(given)
            while self._wake_up:
                self._resume_at(self._wake_up, deadline=NEVER)
            if not self._frame_ended_early:
                self._scheduler.finish_frame(idle=True)
        except Exception as error:
            self._halt_program(error)
            raise
        finally:
            self._step_is_open = False
            self._is_running = False
            self._frame_ended_early = False
        self.steps += 1

    def run_to(self, line: int, dot: int, given: StepInput) -> None:
        """Go to a place in the coming frame, resuming the program at each line that it waits for."""
        beam = self._beam
        offset = line_offset(beam.timing, line) + beam.timing.dot_cycle(dot)
        if beam.clock.cycle(offset) < beam.cycle:
            beam_line, beam_dot = beam.clock.position(beam.cycle)
            raise ValueError(
                f"the beam is at line {beam_line}, dot {beam_dot}, past line {line}, dot {dot} of this "
                f"frame, which began on line {beam.timing.vblank_line}: call step() first"
            )
        if self._is_running:  # The program or a handler has called, so it is simply waiting.
            self._scheduler.wait_until(beam.clock.cycle(offset))
            return
        self._is_running = True
        try:
            self._open_step(given)
            self._run_open_step_to(offset)
        except Exception as error:
            self._halt_program(error)
            raise
        finally:
            self._is_running = False

    def _run_open_step_to(self, offset: int) -> None:
        beam = self._beam
        while self._wake_up:
            if not self._resume_at(self._wake_up, deadline=beam.clock.cycle(offset)):
                break
        if self._program and not self._wake_up:
            frame = beam.frame
            self._scheduler.idle_until(beam.clock.cycle(offset))
            self._frame_ended_early = beam.frame != frame
        else:
            self._scheduler.wait_until(beam.clock.cycle(offset))

    def _open_step(self, given: StepInput) -> None:
        """Start a step, unless `run_to` has left one open."""
        program = self._program
        if program:
            program.activate()
        # A program sees one input for a whole step. Without a program, each call sets it.
        if not (self._step_is_open and program):
            self._latch_input(given)
        if self._step_is_open:
            return
        self._step_is_open = True
        self._step_first_frame = self._beam.frame
        self._apu.begin_step()
        self._scheduler.begin_step()
        if program and not self.halted:
            self._resume(program)

    def _halt_program(self, error: Exception) -> None:
        """Stop the program, if there is one, and raise its explanation of the error."""
        if self._program:
            self.halted = True
            self._wake_up = None
            self._step_is_open = False
            raise self._program.explain(error) from error

    def _resume(self, program: Program) -> None:
        """Run the program to its next `yield`, and note what it then waits for."""
        self._wake_up = None
        self._beam.log(0, "resume", "")
        try:
            yielded = program.resume()
        except StopIteration:
            self.halted = True
            return
        self._beam.log(0, "yield", "")
        if isinstance(yielded, LineWait):
            self._wake_up = self._next_wake_up(yielded.line)
        elif yielded is not None:
            raise TypeError(
                f"a cartridge yields nothing, to wait for VBlank, or console.line(n), not {yielded!r}; "
                "to run another generator, write `yield from`"
            )

    def _next_wake_up(self, line: int) -> _WakeUp:
        """The next time that the beam comes to a line, which is in the next frame if it has begun drawing."""
        beam = self._beam
        if beam.frame - self._step_first_frame > _MAX_FRAMES_IN_A_STEP:
            raise RuntimeError(
                f"the cartridge has waited only for lines for {_MAX_FRAMES_IN_A_STEP} frames: "
                "end each pass of its loop with a bare `yield`"
            )
        has_begun = beam.clock.offset(beam.cycle) >= line_offset(beam.timing, line) + beam.timing.draw_start
        return _WakeUp(beam.frame + 1 if has_begun else beam.frame, line)

    def _resume_at(self, wake_up: _WakeUp, deadline: int) -> bool:
        """Go to the program's HBlank and resume it. Returns False instead if that is after `deadline`."""
        assert self._program
        beam = self._beam
        timing = beam.timing
        if beam.frame < wake_up.frame:
            if deadline != NEVER:
                return False
            self._scheduler.finish_frame(idle=False)

        def wait_for(offset: int) -> bool:
            if beam.frame > wake_up.frame:  # A slow handler has overrun the frame, so the wait is over.
                return True
            if beam.clock.cycle(offset) > deadline:
                return False
            self._scheduler.wait_until(beam.clock.cycle(offset))
            return True

        # A line's draw penalty is known only once it is drawing, so go to its earliest HBlank first.
        line_end = line_offset(timing, wake_up.line)
        line_start = line_end - timing.line_cycles
        if not wait_for(line_start + timing.hblank_start):
            return False
        if wake_up.line > 0 and beam.frame == wake_up.frame and beam.clock.offset(beam.cycle) < line_end:
            handler_start = line_start + beam.handler_start(wake_up.line - 1)
            if not wait_for(min(handler_start, line_end)):
                return False
        self._resume(self._program)
        return True
