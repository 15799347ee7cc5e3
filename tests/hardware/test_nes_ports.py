"""What the NES's ports do beyond drawing, against the NESdev wiki's figures."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.hardware import Script, cost
from vconsole import GENESIS, NES, Button, Console

BLACK, WHITE, RED = 0x0F, 0x30, 0x16


def send(console, address, data):
    console.poke(0x2006, address >> 8)
    console.poke(0x2006, address & 255)
    for value in data:
        console.poke(0x2007, value)


def striped(sprites=((30, 1, 0, 0),)):
    """Every fourth column of cells is white, from the first. Tile 1 is solid."""
    console = Console(NES)
    console.debug.report_drops = False
    send(console, 0x0010, [255] * 8)
    send(console, 0x2000, [1, 0, 0, 0] * 240)
    send(console, 0x3F00, [BLACK, WHITE])
    send(console, 0x3F11, [RED])
    for offset, value in enumerate(b"".join(map(bytes, sprites)).ljust(256, b"\xff")):
        console.poke(0x200 + offset, value)
    console.poke(0x4014, 2)
    console.step()
    send(console, 0, [])
    console.poke(0x2001, 0x1E)
    return console


def test_polling_for_the_sprite_0_hit_splits_the_screen():
    def main(console):
        while True:
            for _ in range(2):
                console.poke(0x2005, 0)
            while console.peek(0x2002) & 0x40:
                pass
            while not console.peek(0x2002) & 0x40:
                pass
            console.poke(0x2005, 8)
            console.poke(0x2005, 0)
            yield

    console = striped()
    Script(console, main)
    console.step(3)
    assert (console.screen[:, 32] == 255).all(axis=1).tolist() == [True] * 32 + [False] * 208
    assert console.lag_frames == 0


@pytest.mark.parametrize(
    ("x", "mask", "hits"),
    [
        (0, 0x1E, True),
        (0, 0x1C, False),
        (0, 0x1A, False),
        (8, 0x1E, False),
        (32, 0x16, False),
        (32, 0x18, True),
    ],
)
def test_the_hit_needs_two_opaque_pixels_that_both_show(x, mask, hits):
    console = striped([(30, 1, 0x20, x), (30, 1, 0, 64)])
    console.poke(0x2001, mask)
    console.step()
    assert bool(console.peek(0x2002) & 0x40) == hits
    console.run_to(261, 2)
    assert console.peek(0x2002) == 0


@pytest.mark.parametrize(("count", "flag"), [(8, 0), (9, 0x20)])
def test_overflow(count, flag):
    console = striped([(100, 0, 0, 0)] * count)
    console.run_to(99)
    assert not console.peek(0x2002) & 0x20
    console.run_to(102)
    assert console.peek(0x2002) & 0x20 == flag


def test_reading_the_status_clears_vblank_and_the_toggle():
    console = striped()
    console.step()
    console.poke(0x2005, 99)
    assert [console.peek(0x2002) & 0x80 for _ in range(2)] == [0x80, 0]
    console.poke(0x2005, 17)
    assert console.reg.BG0_X == 17
    while not console.peek(0x2002) & 0x80:
        pass
    assert console.position[0] == 241


def test_vram_is_read_through_a_buffer_and_colours_are_not():
    console = Console(NES)
    send(console, 0x2400, [7, 8])
    send(console, 0x3F10, [RED])
    send(console, 0x2400, [])
    assert [console.peek(0x2007) for _ in range(3)] == [0, 7, 8]
    send(console, 0x3F00, [])
    assert console.peek(0x2007) == RED


@pytest.mark.parametrize(
    ("mirroring", "seen"),
    [(0, [1, 2, 3, 4]), (1, [2, 2, 4, 4]), (2, [3, 4, 3, 4]), (3, [4] * 4), (4, [4] * 4)],
)
def test_mirroring(mirroring, seen):
    console = Console(NES)
    console.reg.MIRRORING = mirroring
    for table in range(4):
        send(console, 0x2000 + 0x400 * table, [table + 1])
    for table, value in enumerate(seen):
        send(console, 0x2000 + 0x400 * table, [])
        assert [console.peek(0x2007), console.peek(0x2007)][1] == value


def test_transfers_take_time_with_rendering_off_and_do_not_wait():
    console = Console(NES)
    console.run_to(100, 50)
    assert cost(console, lambda: send(console, 0x2000, bytes(10))) == 12 * 12
    assert cost(console, lambda: console.poke(0x4014, 2)) in (513 * 12, 514 * 12)


def test_a_write_during_the_picture_waits_and_lands_at_its_address():
    console = striped()
    console.run_to(100)
    send(console, 0x2105, [9, 10])
    assert console.position[0] == 240
    assert console.vram[0x2105:0x2107] == bytes([9, 10])


def test_the_pads_shift_out_a_button_at_each_read():
    console = Console(NES)
    console.step(buttons=(Button.A | Button.LEFT, Button.START))
    console.poke(0x4016, 1)
    console.poke(0x4016, 0)
    assert [console.peek(0x4016) for _ in range(9)] == [1, 0, 0, 0, 0, 0, 1, 0, 1]
    assert [console.peek(0x4017) for _ in range(4)] == [0, 0, 0, 1]


def test_ram_pads_and_status_leave_the_picture_alone():
    console = Console(NES)
    console.poke(0x0803, 5)
    console.peek(0x4016)
    console.peek(0x2002)
    assert console.peek(0x1803) == 5
    assert console.reg.DISPLAY == 0


def test_the_ports_and_the_named_registers_are_one_machine():
    console = striped()
    assert (console.oam[0]["y"], console.oam[0]["tile"]) == (31, 1)
    console.palette_ram[0, 0] = RED
    console.reg.BG0_X = 8
    console.step()
    assert console.screen[100, 0].tolist() == list(NES.color.decode(RED))
    assert console.screen[100, 24].tolist() == [255] * 3
    assert {port.name: port.value for port in console.port_values()}["PPUMASK"] == 0x1E


def test_the_frame_so_far_foresees_the_scroll():
    console = striped()
    console.step()
    console.run_to(50, 300)
    console.poke(0x2005, 8)
    foreseen = console.record_so_far()
    console.step()
    for record in foreseen, console.record:
        assert [record.register("BG0_X", line) for line in (0, 51, 52, 239)] == [0, 0, 8, 8]
    assert np.array_equal(console.screen[52:, :200], console.screen[:1, 8:208].repeat(188, axis=0))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Console(NES).poke(0x4000, 0), "docs/nes.md"),
        (lambda: Console(NES).poke(0x4014, 0x80), "pages 0 to 7"),
        (lambda: Console(NES).reg.set("MIRRORING", 5), "2 for vertical"),
        (lambda: Console(NES, expanded=True).poke(0x2001, 0), "turn EXPANDED off"),
        (lambda: Console(replace(NES, color=GENESIS.color)).poke(0x2001, 0), "its own encodings"),
        (lambda: Console(NES).poke16(0, 65536), "one word"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(ValueError, match=message):
        action()
