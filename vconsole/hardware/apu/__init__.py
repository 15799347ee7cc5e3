"""The sound chip: two pulse channels, a wave channel, noise and four sample voices."""

from vconsole.hardware.apu.chip import Apu
from vconsole.hardware.apu.ports import SAMPLE_VOICES
from vconsole.hardware.apu.registers import APU_REGISTERS
from vconsole.hardware.apu.samples import SampleStore
from vconsole.hardware.apu.timing import SAMPLE_RATE

__all__ = ["APU_REGISTERS", "SAMPLE_RATE", "SAMPLE_VOICES", "Apu", "SampleStore"]
