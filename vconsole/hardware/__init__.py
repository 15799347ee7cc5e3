"""The machine. It knows no pygame, no files and no wall clock."""

from vconsole.hardware.console import Console, running_console
from vconsole.hardware.errors import HardwareLimitError
from vconsole.hardware.ppu.renderer import render
from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.profiles.colors import ColorFormat
from vconsole.hardware.profiles.machines import GBC, GENESIS, NES, PROFILES, SNES
from vconsole.hardware.profiles.map_formats import MapFormat
from vconsole.hardware.profiles.profile import Costs, Mode, Profile, Rate, Timing
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.program import LineWait, Program
from vconsole.hardware.record.blend import BlendMode
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.registers.keyboard import Key
from vconsole.hardware.registers.step_input import StepInput

__all__ = [
    "GBC",
    "GENESIS",
    "NES",
    "PROFILES",
    "SNES",
    "BlendMode",
    "Button",
    "ColorFormat",
    "Console",
    "Costs",
    "FrameRecord",
    "HardwareLimitError",
    "Key",
    "LineWait",
    "MapFormat",
    "Mode",
    "Pad",
    "Profile",
    "Program",
    "Rate",
    "StepInput",
    "TileFormat",
    "Timing",
    "render",
    "running_console",
]
