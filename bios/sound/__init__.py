"""Music from MML, MIDI and recordings, effects that borrow a channel, and samples."""

from bios.sound.driver import Sound
from bios.sound.instruments import Instrument
from bios.sound.sample import Sample
from bios.sound.scanner import MMLError
from bios.sound.score import Music, SoundEffect

__all__ = ["Instrument", "MMLError", "Music", "Sample", "Sound", "SoundEffect"]
