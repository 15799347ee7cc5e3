"""The Game Boy Color's timer, its interrupt flags and its lesser ports, against Pan Docs' figures."""

import pytest

from vconsole import GBC, NES, Button, Console

DIV, TIMA, TMA, TAC = range(0xFF04, 0xFF08)
JOYP, IF, LCDC, STAT = 0xFF00, 0xFF0F, 0xFF40, 0xFF41


def lit():
    console = Console(GBC)
    console.poke(LCDC, 0x91)
    return console


@pytest.mark.parametrize("speed", [0, 1])
def test_div_counts_at_16384_hz_and_a_write_clears_it(speed):
    console = Console(GBC)
    console.reg.SPEED = speed
    console.step()
    assert console.peek(DIV, timed=False) == (70224 << speed) // 256 % 256
    console.poke(DIV, 77)
    assert console.peek(DIV) == 0


@pytest.mark.parametrize(("tac", "cycles"), [(4, 1024), (5, 16), (6, 64), (7, 256)])
def test_the_handler_runs_at_each_overflow(tac, cycles):
    console = Console(GBC)
    times = []
    handle = console.on_timer(lambda: times.append(console.cycle))
    for port, value in (TIMA, 255), (TMA, 206), (TAC, tac):
        console.poke(port, value)
    console.step(2)
    assert times == list(range(cycles, 2 * 70224 + 1, 50 * cycles))
    assert not console.peek(IF) & 4
    handle.remove()
    console.step()
    assert console.peek(IF) & 4


def test_tima_reloads_from_tma_with_no_handler():
    console = Console(GBC)
    console.poke(TMA, 156)
    console.poke(TAC, 6)
    console.step()
    assert (console.peek(TIMA, timed=False), console.peek(TAC)) == (156 + (70224 // 64 - 256) % 100, 0xFE)


def test_the_timer_waits_for_another_handler_and_a_slow_one_cannot_hang():
    console = lit()
    lines = []
    console.on_line(10, lambda: console.run_to(20))
    console.on_timer(lambda line: (lines.append(line), [console.peek(DIV) for _ in range(100)]))
    for port, value in (TIMA, 255), (TMA, 255), (TAC, 7):
        console.poke(port, value)
    console.step()
    assert 20 in lines and not set(range(11, 20)) & set(lines)


def test_other_machines_have_no_timer():
    with pytest.raises(ValueError, match="no timer"):
        Console(NES).on_timer(print)


def test_serving_an_interrupt_clears_its_flag():
    console = lit()
    seen = []
    console.on_vblank(lambda: seen.append(console.peek(IF) & 1))
    console.on_stat(lambda: seen.append(console.peek(IF) & 2))
    console.poke(STAT, 0x40)
    console.step(2)
    assert seen == [0] * 4


def test_with_the_lcd_off_there_is_no_mode_and_no_vblank_flag():
    console = Console(GBC)
    console.step()
    console.run_to(50, 100)
    assert (console.peek(STAT) & 3, console.peek(IF)) == (0, 0xE0)


def test_only_a_press_in_a_selected_row_raises_the_joypad_flag():
    console = lit()
    console.poke(JOYP, 0x10)
    for buttons, flag in (Button.UP, 0), (Button.A, 0x10), (Button.A, 0):
        console.poke(IF, 0)
        console.step(buttons=buttons)
        assert console.peek(IF) & 0x10 == flag


def test_pcm12_shows_a_pulse():
    console = Console(GBC)
    for port, value in (0xFF16, 0x80), (0xFF17, 0xA0), (0xFF18, 0xF0), (0xFF19, 0x87):
        console.poke(port, value)
    assert {console.peek(0xFF76) for _ in range(200)} == {0x00, 0xA0}
    assert console.peek(0xFF77) == 0


def test_serial_infrared_and_the_unusable_area_are_harmless():
    console = Console(GBC)
    for port, value in (0xFF01, 0x12), (0xFF02, 0x81), (0xFF56, 0xC1), (0xFEB3, 1):
        console.poke(port, value)
    assert [console.peek(port) for port in (0xFF01, 0xFF02, 0xFF56, 0xFEB3, IF)] == [
        255,
        0x7D,
        255,
        0xBB,
        0xE8,
    ]
    assert {port.name: port.place for port in console.port_values()}["TAC"] == "$FF07"


@pytest.mark.parametrize("has_colors", [False, True])
def test_bgp_without_colours_explains_the_black_screen_once(has_colors, capsys):
    console = Console(GBC)
    console.poke(0xFF47, 0xE4)
    console.step()
    if has_colors:
        console.palette_ram[0, 1] = "#ffffff"
    console.poke(LCDC, 0x91)
    console.step(3)
    assert capsys.readouterr().err.count("BGP does nothing") == (not has_colors)


def test_clearing_the_window_bit_makes_it_wait_for_wy_again():
    console = lit()
    console.palette_ram[0, 1] = "#ffffff"
    console.vram.tiles[1] = [[1] * 8] * 8
    console.vram.write(0x1C00, [1] * 1024)
    console.poke(0xFF4B, 7)
    console.poke(LCDC, 0xF1)
    for line, port, value in (16, LCDC, 0xD1), (50, LCDC, 0xF1), (60, 0xFF4A, 100):
        console.run_to(line)
        console.poke(port, value)
    console.step()
    assert console.screen[[15, 16, 99, 100], 0, 0].tolist() == [255, 0, 0, 255]
