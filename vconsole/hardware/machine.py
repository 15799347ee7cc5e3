"""The parts of one console, wired together."""

from __future__ import annotations

import sys

from vconsole.hardware.apu import Apu
from vconsole.hardware.debug_port import DebugPort
from vconsole.hardware.memory.atlas_store import AtlasStore
from vconsole.hardware.memory.fx_slots import FxSlots
from vconsole.hardware.memory.oam import Oam
from vconsole.hardware.memory.palette_ram import PaletteRam
from vconsole.hardware.memory.sram import Sram
from vconsole.hardware.memory.vram import Vram
from vconsole.hardware.ppu.drops import describe_first_drop, first_dropped
from vconsole.hardware.ppu.penalties import DrawPenalties
from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.clock import FrameClock
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.registers.hdma import Hdma
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.registers.register_file import RegisterFile, Registers
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.beam import Beam
from vconsole.hardware.timing.recorder import Recorder


class Machine:
    """Owns all of a console's state. `Console` is its public face."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.beam = Beam(profile)
        self.arbiter = arbiter = Arbiter(profile, self.beam)
        self.pads = (Pad(profile.buttons), Pad(profile.buttons))
        self.apu = Apu(profile)
        self.registers = RegisterFile(layout_of(profile), arbiter, self.pads, self.apu)
        self.reg = Registers(self.registers)
        self.hdma = Hdma(self.registers.layout, arbiter)
        self.vram = Vram(profile, arbiter, lambda name: self.reg.get(name, timed=False))
        self.palette_ram = PaletteRam(profile, arbiter)
        self.oam = Oam(profile, arbiter)
        self.atlases = AtlasStore(arbiter)
        self.fx = FxSlots(arbiter)
        self.sram = Sram()
        self.debug = DebugPort()
        self.renderer = Renderer(profile)
        self.recorder = arbiter.recorder = Recorder(self)
        self._penalties = DrawPenalties(self.renderer)
        self.beam.draw_penalty = self._draw_penalty
        self.beam.frame_ended = self._end_frame
        self.registers.first_dropped = lambda: first_dropped(self.renderer, self.recorder.record)

    def _draw_penalty(self, line: int) -> int:
        self.arbiter.latch()
        return self._penalties.on_line(self.beam.frame, self.recorder.latches, line)

    def _end_frame(self, clock: FrameClock, lagged: bool) -> None:
        self.recorder.finish(clock, lagged)
        self.apu.end_frame(self.beam.clock.start)
        if self.debug.report_drops:
            self._report_drops()

    def _report_drops(self) -> None:
        if message := describe_first_drop(self.renderer, self.recorder.record):
            self.debug.report_drops = False
            print(f"vconsole: {message}", file=sys.stderr)
