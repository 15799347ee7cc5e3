"""Music from MML text, effects that borrow a channel, and WAV files."""

from .driver import Sound
from .instruments import Instrument
from .sample import Sample
from .scanner import MMLError
from .score import Music, SoundEffect

__all__ = ["Instrument", "MMLError", "Music", "Sample", "Sound", "SoundEffect"]
