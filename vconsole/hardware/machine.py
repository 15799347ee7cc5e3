"""The parts of one console, wired together."""

from __future__ import annotations

import sys
from collections.abc import Callable

from vconsole.hardware.apu import Apu
from vconsole.hardware.debug_port import DebugPort
from vconsole.hardware.memory.atlas_store import AtlasStore
from vconsole.hardware.memory.fx_slots import FxSlots
from vconsole.hardware.memory.oam import Oam
from vconsole.hardware.memory.palette_ram import PaletteRam
from vconsole.hardware.memory.sram import Sram
from vconsole.hardware.memory.vram import Vram
from vconsole.hardware.ppu.drops import describe_first_drop, first_dropped
from vconsole.hardware.ppu.line_limits import has_line_limits
from vconsole.hardware.ppu.penalties import DrawPenalties
from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.clock import FrameClock
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.registers import wiring
from vconsole.hardware.registers.hdma import Hdma
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.registers.keyboard import Keyboard
from vconsole.hardware.registers.pointer import Pointer
from vconsole.hardware.registers.register_file import RegisterFile, Registers
from vconsole.hardware.registers.step_input import StepInput
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.beam import Beam
from vconsole.hardware.timing.interrupts import Interrupts
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.scheduler import Scheduler
from vconsole.hardware.timing.timer import Timer
from vconsole.hardware.timing.video_state import VideoState


class Machine:
    """Owns all of a console's state. Each part is handed the earlier parts that it needs."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.state = VideoState(profile)
        self.debug = DebugPort()
        self.renderer = Renderer(profile)
        self.frame_checks: list[Callable[[], bool]] = []
        """Each is called as a frame ends, until it returns True."""
        self._penalties = DrawPenalties(profile)
        self._steady_revision = -1
        """The recorder's revision when a line was last planned from the state as it then was."""
        self._scroll_slot = self.state.layout.slots["BG0_X"]
        self._can_drop_sprites = has_line_limits(profile)
        self._latches_without_drops: tuple[Latch, ...] = ()

        self.beam = Beam(profile, self._draw_penalty)
        self.interrupts = Interrupts(self.beam)
        self.timer = Timer(self.beam, self.interrupts)
        self.scheduler = Scheduler(self.beam, self.interrupts, self._end_frame)
        self.recorder = Recorder(profile, self.beam, self.state, self.debug)
        self.arbiter = Arbiter(profile, self.beam, self.scheduler, self.recorder)

        self.vram = Vram(profile, self.state, self.arbiter)
        self.palette_ram = PaletteRam(profile, self.state, self.arbiter)
        self.oam = Oam(profile, self.state, self.arbiter)
        self.atlases = AtlasStore(self.state, self.recorder)
        self.fx = FxSlots(self.state, self.recorder)
        self.sram = Sram()
        self.apu = Apu(profile)
        self.pads = (Pad(profile.buttons), Pad(profile.buttons))
        self.pointer = Pointer(profile.width, profile.height)
        self.keyboard = Keyboard()

        self.hdma = Hdma(self.state, self.arbiter, self.recorder)
        self.registers = self._wire_registers()
        self.reg = Registers(self.registers)

    def latch_input(self, given: StepInput) -> None:
        (first, second), pointer, text = given
        self.pads[0].latch(first)
        self.pads[1].latch(second)
        self.pointer.latch(pointer)
        self.keyboard.latch(text)

    def _wire_registers(self) -> RegisterFile:
        layout = self.state.layout
        registers = [
            *wiring.picture_registers(self.state, self.arbiter, self.recorder),
            *wiring.timing_registers(layout, self.arbiter, self.beam, self.interrupts, self.timer),
            *wiring.mirroring_registers(self.state, self.arbiter, self.recorder),
            *wiring.status_registers(layout, self.arbiter, self.pads, self._first_dropped),
            *wiring.sound_registers(self.apu, self.arbiter, self.beam),
        ]
        return RegisterFile(layout, registers)

    def _draw_penalty(self, line: int) -> int:
        recorder = self.recorder
        penalties = self._penalties
        if recorder.revision == self._steady_revision and line < penalties.steady_until:
            return penalties.on_steady_line(line, recorder.word_on(self._scroll_slot, line))
        shows_present_state = line >= recorder.lines_latched
        recorder.latch()
        self._steady_revision = recorder.revision if shows_present_state else -1
        return penalties.on_line(self.beam.frame, recorder.latches, line)

    def _first_dropped(self) -> int:
        return first_dropped(self.renderer.planner.plan(self.recorder.record))

    def _end_frame(self, clock: FrameClock, lagged: bool) -> None:
        self.recorder.finish_frame(clock, lagged)
        self.arbiter.end_frame()
        self.apu.end_frame(self.beam.clock.start)
        if self.frame_checks:
            self.frame_checks = [check for check in self.frame_checks if not check()]
        if self._can_drop_sprites and self.debug.report_drops:
            self._report_drops()

    def _report_drops(self) -> None:
        record = self.recorder.record
        if record.latches == self._latches_without_drops:  # A still frame need not be planned again.
            return
        if message := describe_first_drop(self.renderer.planner.plan(record)):
            self.debug.report_drops = False
            print(f"vconsole: {message}", file=sys.stderr)
        else:
            self._latches_without_drops = record.latches
