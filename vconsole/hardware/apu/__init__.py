"""The sound chip: two pulse channels, a wave channel, noise and four sample voices."""

from .chip import Apu
from .ports import SAMPLE_VOICES
from .registers import APU_REGISTERS
from .samples import SampleStore
from .timing import SAMPLE_RATE

__all__ = ["APU_REGISTERS", "SAMPLE_RATE", "SAMPLE_VOICES", "Apu", "SampleStore"]
