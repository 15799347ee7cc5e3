"""All that a system library may use of the machine. `bios` imports nothing else from `vconsole.hardware`.

This is an interface between our own packages. What games may rely on is in docs/reference.md.
"""

from vconsole.hardware.apu.samples import FULL_VOLUME, LOOP, PLAY
from vconsole.hardware.apu.timing import SAMPLE_RATE
from vconsole.hardware.console import Console, running_console
from vconsole.hardware.debug_port import MarkerView, RouteLeg, RouteView, WallsView, Watched
from vconsole.hardware.errors import HardwareLimitError
from vconsole.hardware.plain_data import plain_data, read_only_data
from vconsole.hardware.ppu import fx, kernels
from vconsole.hardware.ppu.fx import (
    MAX_SPRITE_PIXELS,
    WHOLE,
    Halo,
    Image,
    LensView,
    Light,
    PixelBox,
    PixelProgram,
    Shaded,
    Weights,
)
from vconsole.hardware.ppu.kernels.interface import EDGE_OPEN, ON_OUTLINE, PLACEMENT, TIE_BIAS, Outline
from vconsole.hardware.ppu.line_limits import sprite_clips
from vconsole.hardware.profiles.buttons import Button
from vconsole.hardware.profiles.colors import Color, Rgba, parse_color
from vconsole.hardware.profiles.machines import GBC
from vconsole.hardware.profiles.map_formats import CELL_FLIP_X, CELL_FLIP_Y, CELL_PALETTE_SHIFT, CELL_TILE
from vconsole.hardware.profiles.profile import SPRITE_PLANES, Profile
from vconsole.hardware.record.blend import BlendMode
from vconsole.hardware.record.code_line import CodeLine, calling_line
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY
from vconsole.hardware.record.orientation import Orientation
from vconsole.hardware.record.symbols import FrameSources, LayerSource, Symbols, TextSource
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.register_map.sound_offsets import MUSIC_VOICE, SAMPLE_VOICES
from vconsole.hardware.register_map.video import (
    COLUMN_SCROLL,
    COLUMN_WIDTH,
    DISPLAY_FIELDS,
    LAYER_FIELDS,
    MATRIX,
    NORMAL_BRIGHTNESS,
    PLANE_NAMES,
    WINDOW_NAME,
    layer_names,
    scroll_columns,
)
from vconsole.hardware.timing.interrupts import Handle

__all__ = [
    "BLANK_ENTRY",
    "CELL_FLIP_X",
    "CELL_FLIP_Y",
    "CELL_PALETTE_SHIFT",
    "CELL_TILE",
    "COLUMN_SCROLL",
    "COLUMN_WIDTH",
    "DISPLAY_FIELDS",
    "EDGE_OPEN",
    "ENTRY",
    "FULL_VOLUME",
    "GBC",
    "LAYER_FIELDS",
    "LOOP",
    "MATRIX",
    "MAX_SPRITE_PIXELS",
    "MUSIC_VOICE",
    "NORMAL_BRIGHTNESS",
    "ON_OUTLINE",
    "PLACEMENT",
    "PLANE_NAMES",
    "PLAY",
    "SAMPLE_RATE",
    "SAMPLE_VOICES",
    "SPRITE_PLANES",
    "TIE_BIAS",
    "WHOLE",
    "WINDOW_NAME",
    "BlendMode",
    "Outline",
    "PixelBox",
    "Button",
    "CodeLine",
    "Color",
    "Console",
    "FrameSources",
    "Halo",
    "Handle",
    "HardwareLimitError",
    "Image",
    "LayerSource",
    "LensView",
    "Light",
    "LineTable",
    "MarkerView",
    "Orientation",
    "PixelProgram",
    "Profile",
    "Rgba",
    "RouteLeg",
    "RouteView",
    "Shaded",
    "Symbols",
    "TextSource",
    "WallsView",
    "Watched",
    "Weights",
    "calling_line",
    "fx",
    "kernels",
    "layer_names",
    "scroll_columns",
    "layout_of",
    "parse_color",
    "plain_data",
    "read_only_data",
    "running_console",
    "sprite_clips",
]
