"""Priority, layer settings, the bus's map and the frame record."""

import struct

import numpy as np
import pytest

from tests.support.hardware import BLACK, BLUE, GREEN, RED, WHITE, lit, white_columns
from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.hardware import render
from vconsole.hardware.register_map import addresses as memory_map


def pixel(console, x, y):
    return tuple(console.screen[y, x].tolist())


def test_a_sprite_that_loses_to_the_background_still_masks_later_ones(backend):
    console = lit(GENESIS)
    console.vram.maps[0][0, 0] = 2
    console.reg.BG0_CONTROL = 1
    console.oam.set(0, x=4, tile=1, palette=1, priority=1)
    console.oam.set(1, x=0, tile=2, palette=1)
    console.oam.dma()
    console.step()
    assert [pixel(console, x, 0) for x in (0, 4, 8)] == [BLUE, RED, WHITE]


def test_a_priority_cell_beats_the_plain_cells_and_sprites_in_front(backend):
    console = lit(GENESIS)
    cell = console.vram.cell
    console.vram.maps[0][0, :4] = cell(2, priority=True)
    console.vram.maps[1][0, :2] = [cell(3), cell(3, priority=True)]
    console.reg.update({"BG0_CONTROL": 1, "BG1_CONTROL": 1})
    console.oam.set(0, x=16, tile=1)
    console.oam.set(1, x=24, tile=1, priority=2)
    console.oam.dma()
    console.step()
    assert [pixel(console, x, 0) for x in (0, 8, 16, 24)] == [RED, GREEN, RED, WHITE]
    console.reg.PRIORITY = 0
    console.step()
    assert [pixel(console, x, 0) for x in (0, 8, 16, 24)] == [GREEN, GREEN, WHITE, WHITE]


@pytest.mark.parametrize(("profile", "right", "below"), [(GBC, 1, 2), (SNES, 1, 16), (GENESIS, 2, 1)])
def test_the_order_of_a_large_sprites_tiles(profile, right, below, backend):
    console = lit(profile)
    console.vram.tiles[32 + right], console.vram.tiles[32 + below] = np.full((8, 8), 1), np.full((8, 8), 2)
    console.oam.set(0, width=16, height=16, tile=32, palette=1)
    console.oam.dma()
    console.step()
    assert [pixel(console, *place) for place in ((0, 0), (8, 0), (0, 8))] == [BLACK, WHITE, BLUE]


def test_big_cells(backend):
    console = lit(SNES)
    console.vram.tiles[17] = np.full((8, 8), 3)
    console.vram.maps[0][0, 1] = console.vram.cell(0, flip_x=True)
    console.reg.set("BG0_CONTROL", enabled=1, big_cells=1)
    console.step()
    assert [pixel(console, x, 0) for x in (0, 8, 16, 24)] == [BLACK, WHITE, WHITE, BLACK]
    assert [pixel(console, x, 8) for x in (0, 8, 16, 24)] == [BLACK, GREEN, GREEN, BLACK]


@pytest.mark.parametrize(("format_number", "planes", "palette"), [(1, [1], 4), (2, [1, 4], 0)])
def test_snes_tiles_of_other_depths_read_palette_ram_in_their_own_runs(
    format_number, planes, palette, backend
):
    console = lit(SNES)
    console.palette_ram[1, 2] = BLUE  # Colour 18.
    for plane in planes:
        console.vram[0x400 + plane // 2 * 16 + plane % 2] = 0x80
    console.vram.maps[0][0, 0] = console.vram.cell(0, palette)
    console.reg.BG0_TILES = 0x400
    console.reg.set("BG0_CONTROL", enabled=1, format=format_number)
    console.step()
    assert [pixel(console, x, 0) for x in (0, 1)] == [BLUE, BLACK]


def test_mosaic_columns_and_brightness(backend):
    console = lit(NES)
    console.vram.maps[0][0, 1] = 1
    console.reg.update({"BG0_CONTROL": 1, "BG0_MOSAIC": 5})
    console.step()
    assert white_columns(console, 0) == list(range(10, 20))
    console.reg.update({"BG0_LEFT": 12, "BG0_RIGHT": 15})
    console.hdma("BRIGHTNESS", [128, 64, 0, 192, 255])
    console.step()
    assert white_columns(console, 0) == [12, 13, 14]
    assert console.screen[:5, 12, 0].tolist() == [255, 128, 0, 255, 255]
    assert console.screen[:5, 0, 0].tolist() == [0, 0, 0, 129, 255]


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS, SNES.expand()])
def test_every_register_has_its_own_bytes_on_the_bus(profile):
    console = Console(profile)
    addresses = [register.address + byte for register in console.reg for byte in range(register.width_bytes)]
    assert len(addresses) == len(set(addresses))
    assert all(register.help for register in console.reg)
    table = {register.name: register for register in console.reg}
    for name, layout, value in (("BG0_X", "<i", -70000), ("PLANE3_M01", "<d", 0.3), ("LYC", "<H", 260)):
        for byte, part in enumerate(struct.pack(layout, value)):
            console.poke(table[name].address + byte, part)
        assert console.reg.get(name) == value
        read = bytes(console.peek(table[name].address + byte) for byte in range(table[name].width_bytes))
        assert read == struct.pack(layout, value)


def test_every_memory_is_on_the_bus():
    console = Console(NES)
    console.atlases.upload(np.arange(64).reshape(8, 8))
    console.poke(memory_map.SHADOW_OAM_BASE + 128, 9)
    console.oam.dma(2)
    console.poke(memory_map.OAM_BASE + 128 + 4, 7)
    console.poke(memory_map.PALETTE_ALPHA_BASE + 5, 100)
    assert (console.oam[1]["x"], console.oam[1]["y"], console.palette_ram[1, 1][3]) == (9, 7, 100)
    assert console.peek(memory_map.ATLAS_BASE + 10) == 10


def test_a_picture_is_read_only_and_outlives_later_frames_and_released_sheets():
    console = lit(GBC)
    console.oam.set(0, source=1, palette=1)
    console.oam.dma()
    console.step()
    record, screen = console.record, console.screen
    console.atlases.release(1)
    console.step()
    assert not console.screen.any()
    assert not screen.flags.writeable
    assert tuple(screen[0, 0]) == WHITE
    assert np.array_equal(render(record), screen)


def test_records_share_what_did_not_change():
    console = lit(SNES.expand())
    console.oam.set(2, x=1)
    console.oam.dma()
    console.step()
    console.vram[5000] = 1
    console.step()
    before, after = console.previous_record.latches[0], console.record.latches[0]
    assert sum(old is not new for old, new in zip(before.vram, after.vram, strict=True)) == 1
    assert (before.palettes is after.palettes, before.oam is after.oam, len(after.entries)) == (True, True, 3)
    assert 16384 < console.record.footprint(console.previous_record) < 32768


def test_consoles_share_nothing():
    first, second = lit(GBC), lit(GBC)
    first.reg.BACKDROP = 0x7FFF
    first.step(2)
    second.step()
    assert (first.screen.min(), second.screen.max(), second.frame) == (255, 0, 1)
    assert Console(seed=4).rng.random() == Console(seed=4).rng.random() != Console(seed=5).rng.random()
