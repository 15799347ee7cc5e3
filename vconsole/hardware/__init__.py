"""The machine. It knows no pygame, no files and no wall clock."""

from vconsole.hardware.blend import BlendMode
from vconsole.hardware.console import Console
from vconsole.hardware.errors import HardwareLimitError
from vconsole.hardware.joypad import Button, Pad
from vconsole.hardware.ppu.record import FrameRecord
from vconsole.hardware.ppu.renderer import render
from vconsole.hardware.profile import Mode, Profile
from vconsole.hardware.profiles import GBC, GENESIS, NES, PROFILES, SNES
from vconsole.hardware.program import LineWait, Program, running_console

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
