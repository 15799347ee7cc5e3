"""What the PPU reports as dropped is exactly what is missing from its picture."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.hardware.ppu.plan import Planner

SPRITES = st.lists(
    st.tuples(st.integers(-20, 170), st.integers(10, 30), st.sampled_from([8, 16, 32]), st.integers(0, 1)),
    min_size=8,
    max_size=24,
)


def crowd(profile, sprites, plane_1_from, first, visible=None):
    """Sprites other than `visible` use up the line but have no alpha."""
    console = Console(profile)
    for tile in range(4):
        console.vram.tiles[tile] = np.full((8, 8), 1)
    console.palette_ram[profile.first_sprite_palette, 1] = (255, 255, 255)
    for entry, (x, y, width, plane) in enumerate(sprites):
        alpha = 255 if visible in (None, entry) else 0
        console.oam.set(entry, x=x, y=y, width=width, plane=plane, alpha=alpha)
    console.oam.dma()
    console.reg.PLANE0_CONTROL = 1
    console.reg.SPRITE_FIRST = first
    console.hdma("PLANE1_CONTROL", [1] * 30, first_line=plane_1_from)
    console.reg.DISPLAY = 1
    console.step(2)
    return console


@pytest.mark.parametrize("base", [GBC, NES, SNES, GENESIS], ids=repr)
@settings(max_examples=8, phases=[Phase.generate], derandomize=True, deadline=None)
@given(sprites=SPRITES, plane_1_from=st.integers(10, 30), first=st.integers(0, 7))
def test_the_drop_report_equals_the_picture(base, sprites, plane_1_from, first):
    profile = replace(base, name="crowded", sprites_per_line=4, sprite_pixels_per_line=64)
    console = crowd(profile, sprites, plane_1_from, first)
    reported = np.zeros((len(sprites), profile.height), bool)
    for band, dropped in Planner(profile).plan(console.record).drops():
        reported[:, band.lines] = dropped[: len(sprites)]
    missing = np.zeros_like(reported)
    for entry, (x, y, width, plane) in enumerate(sprites):
        screen = crowd(profile, sprites, plane_1_from, first, entry).screen
        lines = slice(max(y, plane_1_from) if plane else y, y + 8)
        missing[entry, lines] = (screen[lines, max(x, 0) : max(x + width, 0), 0] < 128).any(axis=1)
    assert np.array_equal(reported, missing)
    losers = np.flatnonzero(missing.any(axis=1)).tolist()
    expected = min(losers, key=lambda entry: (entry < first, entry), default=-1)
    assert expected == console.reg.SPRITE_DROPPED
