"""Gives an FX slot to each sprite, layer or frame that has effects."""

from __future__ import annotations

from functools import cache
from types import ModuleType

from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.sprite import Sprite
from vconsole.hardware.api import PixelProgram

FIRST_FX_SLOT = 256
"""Lower slots are left to the cartridge."""

FxPrograms = dict[int, PixelProgram]
"""One frame's programs, by slot."""


@cache
def _compiler() -> ModuleType:
    """Importing the effects takes time, which a game that has none should not pay at launch."""
    import bios.submit.effects.compile

    return bios.submit.effects.compile


def add_program(programs: FxPrograms, carrier: Sprite | SpriteLayer | TileLayer | Frame) -> int:
    """Compile the carrier's effects into the next free slot, and return that slot."""
    slot = FIRST_FX_SLOT + len(programs)
    if isinstance(carrier, Sprite):
        programs[slot] = _compiler().compile_sprite(carrier)
    elif isinstance(carrier, Frame):
        programs[slot] = _compiler().compile_frame(carrier)
    else:
        programs[slot] = _compiler().compile_layer(carrier)
    return slot
