"""The kernel interface, and its definition. The C extension has the same functions and results."""

from vconsole.hardware.ppu.kernels.numpy.batch import pack_batch
from vconsole.hardware.ppu.kernels.numpy.fx import add_halos, add_light, blur, combine, emit
from vconsole.hardware.ppu.kernels.numpy.mix import mix
from vconsole.hardware.ppu.kernels.numpy.pixels import fill, to_screen
from vconsole.hardware.ppu.kernels.numpy.placement import limit_sprites, sprite_boxes
from vconsole.hardware.ppu.kernels.numpy.shapes import cover_box, cover_points, erase_shape, fill_shape
from vconsole.hardware.ppu.kernels.numpy.sound import add_samples, round_samples, synthesize
from vconsole.hardware.ppu.kernels.numpy.sprites import draw_sprites
from vconsole.hardware.ppu.kernels.numpy.tiles import draw_tiles

__all__ = [
    "add_halos",
    "add_light",
    "blur",
    "combine",
    "cover_box",
    "cover_points",
    "draw_sprites",
    "draw_tiles",
    "emit",
    "erase_shape",
    "fill",
    "fill_shape",
    "limit_sprites",
    "mix",
    "pack_batch",
    "sprite_boxes",
    "add_samples",
    "round_samples",
    "synthesize",
    "to_screen",
]
