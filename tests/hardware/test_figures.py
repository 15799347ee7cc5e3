"""The published figures of the four machines, as literals."""

from fractions import Fraction

import numpy as np
import pytest

from tests.support.hardware import cost, lit, show_sprites, white_columns
from vconsole import GBC, GENESIS, NES, SNES, Button, Console
from vconsole.hardware.register_map.addresses import PALETTE_BASE, SRAM_BASE, VRAM_BASE


@pytest.mark.parametrize("expanded", [False, True])
@pytest.mark.parametrize(
    ("profile", "even", "odd", "period", "hertz", "shape"),
    [
        (GBC, 70224, 70224, Fraction(4389, 262144), 59.7275, (144, 160, 3)),
        (NES, 357368, 357364, Fraction(655171, 39375000), 60.0988, (240, 256, 3)),
        (SNES, 357368, 357364, Fraction(655171, 39375000), 60.0988, (224, 256, 3)),
        (GENESIS, 896040, 896040, Fraction(27379, 1640625), 59.9228, (224, 320, 3)),
    ],
)
def test_cadence(profile, expanded, even, odd, period, hertz, shape):
    console = Console(profile, expanded)
    console.reg.DISPLAY = 1
    assert [cost(console, console.step) for _ in range(4)] == [even, odd, even, odd]
    assert console.profile.frame_period == period
    assert round(float(1 / period), 4) == hertz
    assert (console.frame, console.screen.shape) == (4, shape)


@pytest.mark.parametrize(("profile", "cycles"), [(NES, 714736), (SNES, 714732)])
def test_only_the_nes_needs_the_display_on_for_its_short_frame(profile, cycles):
    console = Console(profile)
    console.step(2)
    assert console.cycle == cycles


def test_the_nes_decides_on_its_short_frame_as_the_last_line_ends():
    console = lit(NES)
    console.step()
    console.run_to(261, 100)
    console.reg.set("DISPLAY", 0, timed=False)
    console.step()
    assert console.cycle == 714736


@pytest.mark.parametrize(("profile", "line"), [(GBC, 144), (NES, 241), (SNES, 224), (GENESIS, 224)])
def test_the_beam_rests_on_the_first_dot_of_vblank(profile, line):
    console = lit(profile)
    console.step(3)
    assert console.position == (line, 0)
    assert (line, 1) == (console.reg.LY, console.reg.STAT & 3)


@pytest.mark.parametrize(
    ("profile", "port", "ram"), [(GBC, 4, 4), (NES, 12, 12), (SNES, 6, 8), (GENESIS, 28, 28)]
)
def test_bus_writes(profile, port, ram):
    console = lit(profile)
    assert cost(console, lambda: console.poke(VRAM_BASE, 1)) == port
    assert cost(console, lambda: console.poke(PALETTE_BASE, 1)) == port
    assert cost(console, lambda: console.reg.set("BG0_X", 1)) == port
    assert cost(console, lambda: console.poke(SRAM_BASE, 1)) == ram
    assert cost(console, lambda: console.poke(VRAM_BASE, 1, timed=False)) == 0


# The SNES moves 544 bytes at 8 cycles, with three pauses of 40. The Genesis moves 640, at 204 a line.
@pytest.mark.parametrize(("profile", "cycles"), [(GBC, 640), (NES, 6156), (SNES, 4472), (GENESIS, 10730)])
def test_oam_dma(profile, cycles):
    console = lit(profile)
    assert cost(console, console.oam.dma) == cycles


def test_nes_oam_dma_takes_a_cycle_more_from_an_odd_one():
    console = lit(NES)
    console.poke(SRAM_BASE, 0)
    assert cost(console, console.oam.dma) == 6168


def test_double_speed_halves_the_bus_and_oam_dma_but_not_vram_dma():
    console = lit(GBC)
    console.poke(0xFF4D, 1)
    assert console.peek(0xFF4D) & 0x80
    assert cost(console, lambda: console.poke(0x8000, 1)) == 2
    assert cost(console, console.oam.dma) == 320
    assert cost(console, lambda: console.vram.write(0, bytes(16))) == 32


@pytest.mark.parametrize(
    ("profile", "length", "cycles"),
    [(GBC, 16, 32), (GBC, 17, 64), (NES, 10, 120), (SNES, 50, 400), (GENESIS, 204, 3420)],
)
def test_vram_dma(profile, length, cycles):
    console = lit(profile)
    assert cost(console, lambda: console.vram.write(0, bytes(length))) == cycles


# The GBC's 2280 bytes are 142 and a half blocks.
@pytest.mark.parametrize(
    ("profile", "budget", "vblank"),
    [(GBC, 2272, 4560), (NES, 2273, 27280), (SNES, 6123, 50468), (GENESIS, 7548, 126540)],
)
def test_what_one_vblank_can_move(profile, budget, vblank):
    for length, fits in ((budget, True), (budget + 1, False)):
        console = lit(profile)
        console.vram.write(0, bytes(length))
        assert (console.cycle <= vblank) is fits


def test_genesis_dma_slows_to_18_bytes_a_line_while_drawing():
    console = lit(GENESIS)
    console.run_to(10)
    assert cost(console, lambda: console.vram.write(0, bytes(180))) == 34200


def test_the_genesis_fifo_takes_four_words_and_then_stalls():
    console = lit(GENESIS)
    console.run_to(10, 120)
    assert [cost(console, lambda: console.poke(VRAM_BASE, 1)) for _ in range(6)] == [28, 28, 28, 28, 296, 380]


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS])
def test_transfers_are_free_with_the_display_off_and_on_an_expanded_console(profile):
    for console in (Console(profile), lit(profile.expand())):
        console.run_to(50, 100)
        before = console.cycle
        console.vram.write(0, bytes(4096))
        console.palette_ram[0, 1] = (1, 2, 3)
        console.oam.dma()
        console.reg.BG0_X = 3
        assert console.cycle == before


@pytest.mark.parametrize(
    ("profile", "vram", "entries", "palettes", "colors", "layers"),
    [
        (GBC, 16384, 40, 16, 4, 1),
        (NES, 12288, 64, 8, 4, 1),
        (SNES, 65536, 128, 16, 16, 4),
        (GENESIS, 65536, 80, 4, 16, 2),
        (NES.expand(), 8650752, 65536, 256, 256, 16),
    ],
)
def test_sizes(profile, vram, entries, palettes, colors, layers):
    console = Console(profile)
    assert (len(console.vram), len(console.oam), len(console.palette_ram)) == (vram, entries, palettes)
    assert (len(console.palette_ram[0]), profile.tile_layers) == (colors, layers)


@pytest.mark.parametrize(("profile", "limit"), [(GBC, 10), (NES, 8), (SNES, 32), (GENESIS, 20)])
def test_later_sprites_are_dropped_from_a_full_line(profile, limit, backend):
    console = lit(profile)
    show_sprites(console, [(7 * index, 20, 8) for index in range(limit + 2)])
    console.step()
    assert white_columns(console, 20) == list(range(7 * limit + 1))
    assert limit == console.reg.SPRITE_DROPPED


@pytest.mark.parametrize(("profile", "pixels"), [(GBC, 80), (NES, 64), (GENESIS, 320)])
def test_the_pixel_limit_cuts_the_later_sprite(profile, pixels, backend):
    console = lit(profile)
    show_sprites(console, [(-16, 20, pixels - 24), (profile.width - 40, 20, 32)])
    console.step()
    assert white_columns(console, 20) == [*range(pixels - 40), *range(profile.width - 40, profile.width - 16)]


def test_past_34_tiles_the_snes_drops_the_earlier_sprite(backend):
    console = lit(SNES)
    show_sprites(console, [(200, 20, 32), (0, 20, 136), (0, 20, 128)])
    console.step()
    assert white_columns(console, 20) == [*range(136), *range(200, 208)]


@pytest.mark.parametrize(("profile", "shown"), [(GBC, False), (NES, False), (SNES, True), (GENESIS, False)])
def test_only_the_snes_skips_sprites_off_the_side(profile, shown, backend):
    console = lit(profile)
    show_sprites(console, [(-50, 20, 8)] * 32 + [(0, 20, 8)])
    console.step()
    assert bool(white_columns(console, 20)) is shown


def test_an_expanded_console_drops_nothing(backend):
    console = lit(GBC.expand())
    show_sprites(console, [(index % 160 - 7, 20, 8) for index in range(1000)])
    console.step()
    assert white_columns(console, 20) == list(range(160))


def test_a_drop_is_reported_once(capsys):
    console = lit(GBC)
    console.debug.report_drops = True
    for x in range(3):
        show_sprites(console, [(x + 8 * index, 20, 8) for index in range(11)])
        console.step()
    report = capsys.readouterr().err
    assert report.count("\n") == 1
    assert "OAM entry 10 was dropped from line 20" in report


@pytest.mark.parametrize(
    ("profile", "raw", "rgb"),
    [
        (GBC, [0x1F, 0x42], (255, 132, 132)),
        (NES, [0x16], (0xB2, 0x33, 0x22)),
        (NES, [0x3C], (0xB5, 0xEA, 0xF1)),
        (SNES, [0x01, 0x7C], (8, 0, 255)),
        (GENESIS, [0x0E, 0x42], (52, 87, 255)),
    ],
)
def test_colour_encodings(profile, raw, rgb):
    console = Console(profile)
    for offset, value in enumerate(raw):
        console.poke(PALETTE_BASE + offset, value)
    assert console.palette_ram[0, 0] == (*rgb, 255)
    console.palette_ram[0, 1] = rgb
    assert [console.peek(PALETTE_BASE + len(raw) + offset) for offset in range(len(raw))] == raw


@pytest.mark.parametrize(
    ("profile", "row", "stored"),
    [
        (GBC, [0, 1, 2, 3, 0, 0, 0, 1], {2: 0x51, 3: 0x30}),
        (NES, [0, 1, 2, 3, 0, 0, 0, 1], {1: 0x51, 9: 0x30}),
        (SNES, [1, 2, 4, 8, 0, 0, 0, 15], {2: 0x81, 3: 0x41, 18: 0x21, 19: 0x11}),
        (GENESIS, [1, 2, 4, 8, 0, 0, 0, 15], {4: 0x12, 5: 0x48, 7: 0x0F}),
    ],
)
def test_tile_encodings(profile, row, stored):
    console, tile = Console(profile), np.zeros((8, 8), int)
    tile[1] = row
    console.vram.tiles[0] = tile
    assert {offset: value for offset, value in enumerate(bytes(console.vram)) if value} == stored
    assert np.array_equal(console.vram.tiles[0], tile)


@pytest.mark.parametrize(
    ("profile", "place", "cell", "stored"),
    [
        (
            GBC,
            (1, 2),
            {"tile": 517, "palette": 3, "flip_x": True, "priority": True},
            {0x1822: 5, 0x3822: 0xAB},
        ),
        (NES, (32, 34), {"tile": 9, "palette": 2}, {0x2C42: 9, 0x2FC0: 0x80}),
        (SNES, (1, 33), {"tile": 0x234, "palette": 5, "flip_y": True}, {0x8842: 0x34, 0x8843: 0x96}),
        (GENESIS, (1, 2), {"tile": 0x534, "palette": 2, "flip_x": True}, {0xE084: 0x4D, 0xE085: 0x34}),
    ],
)
def test_map_encodings(profile, place, cell, stored):
    console = Console(profile)
    console.vram.maps[0][place] = console.vram.cell(**cell)
    assert {offset: value for offset, value in enumerate(bytes(console.vram)) if value} == stored
    assert console.vram.maps[0][place] == console.vram.cell(**cell)


@pytest.mark.parametrize(
    ("profile", "names"),
    [
        (GBC, "A B SELECT START"),
        (NES, "A B SELECT START"),
        (SNES, "A B X Y L R SELECT START"),
        (GENESIS, "A B C START X Y Z MODE"),
    ],
)
def test_buttons(profile, names):
    console = Console(profile)
    console.step(buttons=0x7FFF)
    assert {button.name for button in console.pad.held} == {*names.split(), "UP", "DOWN", "LEFT", "RIGHT"}
    assert console.pads[1].held == Button(0)


@pytest.mark.parametrize(("cells", "cycles"), [(3, 12), (16, 32), (20, 48), (32, 64)])
def test_a_map_goes_by_dma_where_that_beats_the_bus(cells, cycles):
    console = lit(GBC)
    assert cost(console, lambda: console.vram.maps[0].__setitem__((0, slice(cells)), 7)) == cycles
    assert console.vram[0x1800:0x1821] == bytes([7] * cells).ljust(33, b"\0")
