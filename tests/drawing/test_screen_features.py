"""Levels, masking windows, colour math, shadow, tints and palette HDMA, by their named registers."""

import numpy as np
import pytest

from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.debugger import explain

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
LAYERED = pytest.mark.parametrize("profile", [SNES, GENESIS, GBC.expand()], ids=repr)


def stage(profile, sprite_index=1):
    """A red layer, a green one, and a blue sprite at the top left."""
    console = Console(profile)
    console.vram.tiles[1] = np.full((8, 8), 1)
    console.vram.tiles[2] = np.full((8, 8), 2)
    console.vram.tiles[3] = np.full((8, 8), sprite_index)
    console.palette_ram[0] = [(0, 0, 0), RED, GREEN]
    console.palette_ram[profile.first_sprite_palette + 3, 1] = BLUE
    for layer in range(min(profile.tile_layers, 2)):
        console.vram.maps[layer][:] = layer + 1
        console.reg.set(f"BG{layer}_CONTROL", enabled=1)
    console.oam.set(0, tile=3, palette=3, priority=0)
    console.oam.dma()
    console.reg.DISPLAY = 1
    return console


def pixel(console, x=0, y=0):
    console.step(2)
    answer = explain(console, x, y)
    assert answer.recomputed == answer.color
    return answer.color


@LAYERED
def test_a_sprite_level_lies_between_two_layers(profile, backend):
    console = stage(profile)
    console.reg.update({"BG0_DEPTH": 10, "BG1_DEPTH": 30})
    console.reg.set("PLANE0_CONTROL", levels=1)
    console.reg.set("PLANE0_DEPTHS", priority_0=20)
    assert pixel(console) == GREEN
    console.reg.set("BG1_CONTROL", enabled=0)
    assert pixel(console) == BLUE
    console.reg.set("PLANE0_DEPTHS", priority_0=5)
    assert pixel(console) == RED


@LAYERED
def test_two_windows_cut_a_layer_by_their_logic(profile, backend):
    console = stage(profile)
    console.reg.update({"MASK1_LEFT": 20, "MASK1_RIGHT": 39, "MASK2_LEFT": 30, "MASK2_RIGHT": 49})
    for logic, cut in enumerate([[0, 1, 1, 1], [0, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]]):
        console.reg.set("BG1_MASK", use_1=1, use_2=1, logic=logic, main=1)
        assert [pixel(console, x, 50) == RED for x in (19, 20, 39, 49)] == cut


@pytest.mark.parametrize("profile, half", [(SNES, 123), (GENESIS, 116), (GBC.expand(), 127)], ids=repr)
def test_colour_math_works_in_the_machines_own_steps(profile, half, backend):
    console = stage(profile)
    console.reg.set("BG0_SCREEN", math=1)
    console.reg.set("BG1_SCREEN", main=0, sub=1)
    console.reg.set("MATH", sub_screen=1, half=1)
    assert pixel(console, 50, 50) == (half, half, 0)
    answer = explain(console, 50, 50)
    assert answer.processing == ("colour math adds #00ff00, from the sub screen, and halves",)
    assert [part.fate for part in answer.contributions] == ["sub", "shown", "covered"]


@pytest.mark.parametrize("index, level", [(14, 255), (15, 130)])
def test_a_sprite_lifts_a_shadow_or_leaves_it(index, level, backend):
    console = stage(GENESIS, sprite_index=index)
    console.reg.set("SHADOW", enabled=1, palette=3)
    assert pixel(console) == (0, level, 0)
    assert pixel(console, 50, 50) == (0, 130, 0)


def test_greyscale_emphasis_and_the_left_column(backend):
    console = stage(NES)
    console.palette_ram[0, 1] = 0x21
    assert pixel(console, 50, 50) == (0x66, 0xAF, 0xFF)
    console.reg.set("TINT", greyscale=1, red=1)
    assert pixel(console, 50, 50) == (255, 191, 191)
    console.reg.update({"TINT": 0, "LEFT_MASK": 3})
    assert (pixel(console, 7, 0), pixel(console, 8, 0)) == ((0, 0, 0), (0x66, 0xAF, 0xFF))


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS, SNES.expand()], ids=repr)
def test_hdma_gives_a_colour_a_value_on_each_line(profile, backend):
    console = stage(profile)
    index = min(profile.tile_layers, 2)
    own = pixel(console, 50, 50)
    handle = console.hdma((0, index), ["#ffffff", profile.color.encode((0, 0, 0))], first_line=50)
    assert [pixel(console, 50, y) for y in range(49, 53)] == [own, (255, 255, 255), (0, 0, 0), own]
    handle.remove()
    assert pixel(console, 50, 50) == own
    with pytest.raises(ValueError, match="has 300 and starts on line 0"):
        console.hdma((0, index), [RED] * 300)
