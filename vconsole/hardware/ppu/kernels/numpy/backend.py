"""The kernel interface, and its definition. The C extension has the same functions and results."""

from vconsole.hardware.ppu.kernels.numpy.batch import pack_batch
from vconsole.hardware.ppu.kernels.numpy.fx import add_light, blur, combine, emit, outline_distance
from vconsole.hardware.ppu.kernels.numpy.mix import mix
from vconsole.hardware.ppu.kernels.numpy.pixels import fill, to_screen
from vconsole.hardware.ppu.kernels.numpy.placement import limit_sprites, sprite_boxes
from vconsole.hardware.ppu.kernels.numpy.sound import synthesize
from vconsole.hardware.ppu.kernels.numpy.sprites import draw_sprites
from vconsole.hardware.ppu.kernels.numpy.tiles import draw_tiles

__all__ = [
    "add_light",
    "blur",
    "combine",
    "emit",
    "outline_distance",
    "draw_sprites",
    "draw_tiles",
    "fill",
    "limit_sprites",
    "mix",
    "pack_batch",
    "sprite_boxes",
    "synthesize",
    "to_screen",
]
