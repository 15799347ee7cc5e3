"""Show the version, the back end in use, and the profiles side by side."""

import argparse
import platform
from collections.abc import Callable

import vconsole
from vconsole.cartridge import bundled_names
from vconsole.cartridge.files import data_folder
from vconsole.hardware import PROFILES, Button, Profile
from vconsole.hardware.ppu import kernels


def _palettes(profile: Profile) -> str:
    if profile.shared_palettes:
        return f"{profile.tile_palettes} shared"
    return f"{profile.tile_palettes} + {profile.sprite_palettes}"


def _buttons(profile: Profile) -> str:
    named = Button.A | Button.B | Button.C | Button.X | Button.Y | Button.Z | Button.L | Button.R
    return " ".join(str(button.name) for button in profile.buttons & named)


_ROWS: dict[str, Callable[[Profile], object]] = {
    "--profile": lambda profile: profile.name.lower(),
    "Screen": lambda profile: f"{profile.width}x{profile.height}",
    "Frames a second": lambda profile: f"{float(1 / profile.frame_period):.4f}",
    "Master clock, MHz": lambda profile: f"{float(profile.master_hz) / 1e6:.4f}",
    "VRAM, KiB": lambda profile: profile.vram_bytes >> 10,
    "Tile layers": lambda profile: f"{profile.tile_layers}{' + window' if profile.has_window else ''}",
    "Palettes, tile + sprite": _palettes,
    "Colours in a palette": lambda profile: profile.palette_size,
    "Sprites": lambda profile: profile.oam_entries,
    "Sprites on a line": lambda profile: profile.sprites_per_line,
    "Sprite pixels on a line": lambda profile: profile.sprite_pixels_per_line,
    "Action buttons": _buttons,
}


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def execute(arguments: argparse.Namespace) -> int:
    print(f"vconsole {vconsole.__version__} on Python {platform.python_version()}, {platform.system()}")
    print(f"Back end: {kernels.describe()}")
    print(f"Data folder: {data_folder()}")
    print(f"Cartridges: {', '.join(bundled_names())}\n")
    table = [[label, *(str(cell(profile)) for profile in PROFILES.values())] for label, cell in _ROWS.items()]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print("\n--expanded keeps a profile's screen and rate, and lifts its other limits.")
    return 0
