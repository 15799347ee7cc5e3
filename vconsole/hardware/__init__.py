"""The machine. It knows no pygame, no files and no wall clock."""

from .blend import BlendMode
from .console import Console
from .errors import HardwareLimitError
from .joypad import Button, Pad
from .ppu.record import FrameRecord
from .ppu.renderer import render
from .profile import Mode, Profile
from .profiles import GBC, GENESIS, NES, PROFILES, SNES
from .program import LineWait, Program, running_console

__all__ = [
    "GBC",
    "GENESIS",
    "NES",
    "PROFILES",
    "SNES",
    "BlendMode",
    "Button",
    "Console",
    "FrameRecord",
    "HardwareLimitError",
    "LineWait",
    "Mode",
    "Pad",
    "Profile",
    "Program",
    "render",
    "running_console",
]
