"""A step: the pads, the program's turns, and the beam's way to the next VBlank."""

from __future__ import annotations

from vconsole.hardware.machine import Machine
from vconsole.hardware.program import LineWait, Program
from vconsole.hardware.record.clock import line_offset

_FRAMES_WITHOUT_YIELD = 600


class Stepper:
    """Runs the program in turns. Between `run_to` calls a step is left open."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._beam = machine, machine.beam
        self._program: Program | None = None
        self._open = self._inside = False
        self._overtaken = False  # A handler carried the open step past the end of its frame.
        self._first_frame = 0
        self._awaited: tuple[int, int] | None = None
        """The frame and the line that the program waits for."""
        self.steps = 0
        self.halted = False

    def insert(self, program: Program) -> None:
        """Take the program to run."""
        self._program, self._awaited, self.halted = program, None, False

    def step(self, pads: tuple[int, int]) -> None:
        """Finish the open step, or run a whole one."""
        if self._inside:
            raise RuntimeError("step() was called from inside a step: to wait for the next frame, `yield`")
        self._inside = True
        try:
            self._begin(pads)
            while self._awaited is not None:
                self._wake(None)
            if not self._overtaken:
                self._beam.finish_frame(idle=True)
        except Exception as error:
            self._fail(error)
            raise
        finally:
            self._open = self._inside = self._overtaken = False
        self.steps += 1

    def run_to(self, line: int, dot: int, pads: tuple[int, int]) -> None:
        """Go to a place in the coming frame, giving the program its turns on the way."""
        beam, nested = self._beam, self._inside
        offset = line_offset(beam.timing, line) + beam.timing.dot_cycle(dot)
        if beam.clock.cycle(offset) < beam.cycle:
            now = beam.clock.position(beam.cycle)
            raise ValueError(
                f"the beam is at line {now[0]}, dot {now[1]}, past line {line}, dot {dot} of this frame, "
                f"which began on line {beam.timing.vblank_line}: call step() first"
            )
        self._inside = True
        try:
            if not nested:
                self._begin(pads)
                while self._awaited is not None and self._wake(beam.clock.cycle(offset)):
                    pass
            if nested or self._awaited is not None or not self._program:
                beam.wait_until(beam.clock.cycle(offset))
            else:
                frame = beam.frame
                beam.rest_until(beam.clock.cycle(offset))
                self._overtaken = beam.frame != frame
        except Exception as error:
            if not nested:
                self._fail(error)
            raise
        finally:
            self._inside = nested

    def _fail(self, error: Exception) -> None:
        if self._program:
            self.halted, self._awaited, self._open = True, None, False
            raise self._program.explain(error) from error

    def _begin(self, pads: tuple[int, int]) -> None:
        machine, program = self._machine, self._program
        if program:
            program.activate()
        if not (self._open and program):
            machine.pads[0].latch(pads[0])
            machine.pads[1].latch(pads[1])
        if not self._open:
            self._open, self._first_frame = True, self._beam.frame
            machine.apu.begin_step(self._beam.cycle)
            self._beam.interrupts.pass_vblank()
            if program and not self.halted:
                self._resume(program)

    def _resume(self, program: Program) -> None:
        self._awaited = None
        self._beam.log(0, "resume", "")
        try:
            value = program.resume()
        except StopIteration:
            self.halted = True
            return
        self._beam.log(0, "yield", "")
        if isinstance(value, LineWait):
            beam = self._beam
            too_late = (
                beam.clock.offset(beam.cycle) >= line_offset(beam.timing, value.line) + beam.timing.draw_start
            )
            self._awaited = beam.frame + too_late, value.line
        elif value is not None:
            raise TypeError(
                f"a cartridge yields nothing, to wait for VBlank, or console.line(n), not {value!r}; "
                "to run another generator, write `yield from`"
            )
        if self._awaited is not None and self._beam.frame - self._first_frame > _FRAMES_WITHOUT_YIELD:
            raise RuntimeError(
                f"the cartridge has waited only for lines for {_FRAMES_WITHOUT_YIELD} frames: "
                "end each pass of its loop with a bare `yield`"
            )

    def _wake(self, limit: int | None) -> bool:
        """Go to the HBlank that the program waits for and resume it, unless that is past cycle `limit`."""
        assert self._awaited and self._program
        beam, timing, (frame, line) = self._beam, self._beam.timing, self._awaited
        start = line_offset(timing, line) - timing.line_cycles
        if beam.frame < frame:
            if limit is not None:
                return False
            beam.finish_frame(idle=False)
        # First to the earliest HBlank, where this line's own can be known. A slow handler may overrun both.
        for penalised in (False, True):
            if beam.frame > frame:
                break
            ready = timing.hblank_start
            if penalised and line and beam.clock.offset(beam.cycle) < start + timing.line_cycles:
                ready = min(beam.hblank_start(line - 1) + beam.hdma_cycles, timing.line_cycles)
            if limit is not None and beam.clock.cycle(start + ready) > limit:
                return False
            beam.wait_until(beam.clock.cycle(start + ready))
        self._resume(self._program)
        return True
