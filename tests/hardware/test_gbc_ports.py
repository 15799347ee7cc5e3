"""The real addresses, where the recorded scenes do not reach."""

import numpy as np
import pytest

from tests.support.hardware import cost, lit, white_columns
from vconsole import GBC, NES, Button, Console


def with_window(wx, wy):
    """A black background, and a window whose rows of tiles start with a white cell, then a red one."""
    console = lit(GBC)
    console.vram.maps[1][0, 0], console.vram.maps[1][1, 0] = 1, 2
    for address, value in ((0xFF4B, wx), (0xFF4A, wy), (0xFF40, 0xF1)):
        console.poke(address, value)
    return console


@pytest.mark.parametrize(("wx", "columns"), [(7, range(8)), (3, range(4)), (166, [159]), (167, [])])
def test_the_windows_left_edge(wx, columns, backend):
    console = with_window(wx, 10)
    console.step()
    assert (white_columns(console, 9), white_columns(console, 10)) == ([], list(columns))


@pytest.mark.parametrize(
    ("line", "wy", "white"), [(12, 100, range(10, 18)), (5, 3, []), (5, 7, range(7, 15))]
)
def test_the_window_is_armed_by_a_match_and_stays_armed(line, wy, white, backend):
    console = with_window(7, 10)
    console.run_to(line)
    console.poke(0xFF4A, wy)
    console.step()
    assert [row for row in range(144) if white_columns(console, row)] == list(white)


def test_every_value_of_lcdc_reads_back():
    console = Console()
    for value in range(256):
        console.poke(0xFF40, value, timed=False)
        assert console.peek(0xFF40, timed=False) == value


def test_ports_and_names_are_the_same_registers():
    console = Console()
    console.poke(0xFF43, 200)
    console.reg.BG0_Y, console.reg.WIN_X = 258, 20
    assert (console.reg.BG0_X, console.peek(0xFF42), console.peek(0xFF4B)) == (200, 2, 27)


def test_oam_dma_from_work_ram():
    console = lit(GBC)
    for offset, value in enumerate((36, 18, 5, 0xB9)):
        console.poke(0xC104 + offset, value)
    assert cost(console, lambda: console.poke(0xFF46, 0xC1)) == 640
    console.poke(0xFF40, 0x87)
    entry = console.oam[1]
    fields = [int(entry[name]) for name in ("x", "y", "tile", "height", "palette", "flip_x", "priority")]
    assert fields == [10, 20, 516, 16, 1, 1, 1]
    assert [console.peek(0xFE04 + offset) for offset in range(4)] == [36, 18, 5, 0xB9]


def start_vram_dma(value):
    console = lit(GBC)
    for offset in range(64):
        console.poke(0xD000 + offset, offset + 1, timed=False)
    for address, byte in ((0xFF4F, 1), (0xFF51, 0xD0), (0xFF52, 0x0F), (0xFF53, 0x81), (0xFF54, 0x00)):
        console.poke(address, byte, timed=False)
    return console, cost(console, lambda: console.poke(0xFF55, value))


def test_general_vram_dma():
    console, cycles = start_vram_dma(3)
    assert (cycles, console.vram[0x2100:0x2141], console.peek(0xFF55)) == (
        128,
        bytes([*range(1, 65), 0]),
        0xFF,
    )


def test_hblank_vram_dma_moves_a_block_a_line_and_can_be_stopped():
    console, _ = start_vram_dma(0x83)
    console.run_to(2)
    assert (np.count_nonzero(list(console.vram[0x2100:0x2140])), console.peek(0xFF55)) == (32, 1)
    console.poke(0xFF55, 0)
    console.step()
    assert (np.count_nonzero(list(console.vram[0x2100:0x2140])), console.peek(0xFF55)) == (32, 0x81)


def test_the_palette_index_advances_on_writes_only_and_wraps():
    console = Console()
    console.poke(0xFF6A, 0xBF)
    console.peek(0xFF6B)
    for value in (0x7C, 0x1F):
        console.poke(0xFF6B, value)
    assert console.peek(0xFF6A) == 0xC1
    assert (console.palette_ram[15, 3], console.palette_ram[8, 0]) == ((0, 0, 255, 255), (255, 0, 0, 255))


def test_the_joypad():
    console, seen = Console(), []
    console.step(buttons=Button.LEFT | Button.START)
    for select in (0x20, 0x10, 0x30, 0x00):
        console.poke(0xFF00, select)
        seen.append(console.peek(0xFF00))
    assert seen == [0xED, 0xD7, 0xFF, 0xC5]


def test_work_ram_banks_echo_and_cartridge_ram():
    console = Console()
    for address, value in ((0xD000, 1), (0xFF70, 2), (0xD000, 2), (0xA005, 9)):
        console.poke(address, value)
    assert (console.peek(0xF000), console.sram[5]) == (2, 9)
    console.poke(0xFF70, 0)
    assert console.peek(0xD000) == 1


def test_the_vblank_flag():
    console = Console()
    console.poke(0xFF40, 0x91)
    console.step()
    assert console.peek(0xFF0F) == 0xE1
    console.poke(0xFF0F, 0)
    assert console.peek(0xFF0F) == 0xE0


def test_other_machines_say_why_a_port_is_missing():
    with pytest.raises(ValueError, match="nothing is at address 0xff40 on the nes"):
        Console(NES).poke(0xFF40, 0)
    with pytest.raises(ValueError, match="expanded"):
        Console(GBC, expanded=True).poke(0x8000, 0)
