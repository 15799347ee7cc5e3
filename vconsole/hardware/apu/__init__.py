"""The sound chip: two pulse channels, a wave channel, noise and five sample voices."""

from vconsole.hardware.apu.chip import CHANNEL_NAMES, Apu
from vconsole.hardware.apu.samples import SampleStore
from vconsole.hardware.apu.timing import SAMPLE_RATE
from vconsole.hardware.register_map.sound import APU_REGISTERS
from vconsole.hardware.register_map.sound_offsets import SAMPLE_VOICES

__all__ = ["APU_REGISTERS", "CHANNEL_NAMES", "SAMPLE_RATE", "SAMPLE_VOICES", "Apu", "SampleStore"]
