"""What the Genesis's ports do beyond drawing, against Plutiedev's figures."""

import pytest

from tests.support.hardware import cost
from vconsole import GENESIS, Button, Console

DATA, CONTROL, COUNTER = 0xC00000, 0xC00004, 0xC00008
VRAM, CRAM, VSRAM, DMA = 1, 3, 5, 0x20


def set_registers(console, values):
    for number, value in values.items():
        console.poke16(CONTROL, 0x8000 | number << 8 | value)


def command(console, code, address):
    console.poke16(CONTROL, (code & 3) << 14 | address & 0x3FFF)
    console.poke16(CONTROL, code >> 2 << 4 | address >> 14)


def start_dma(console, code, address, length, source):
    set_registers(console, dict(enumerate(length.to_bytes(2, "little") + source.to_bytes(3, "little"), 19)))
    command(console, code | DMA, address)


@pytest.fixture
def console():
    console = Console(GENESIS)
    console.debug.report_drops = False
    set_registers(console, {1: 0x14, 12: 0x81, 15: 2})
    return console


def test_work_ram_is_high_byte_first_and_repeats(console):
    console.poke16(0xFF0010, 0x1234)
    console.poke(0xE00013, 0x56)
    assert [console.peek(0xFF0010), console.peek(0xFF0011), console.peek16(0xFF0012)] == [0x12, 0x34, 0x56]


@pytest.mark.parametrize(
    ("write", "read", "words"),
    [(VRAM, 0, [0x1234, 0xFFFF]), (CRAM, 8, [0x0224, 0x0EEE]), (VSRAM, 4, [0x0234, 0x07FF])],
)
def test_dma_from_work_ram_reads_back(console, write, read, words):
    console.poke16(0xFFFFFE, 0x1234)
    console.poke16(0xFF0000, 0xFFFF)
    start_dma(console, write, 4, 2, 0xFFFFFE // 2)
    command(console, read, 4)
    assert [console.peek16(DATA), console.peek16(DATA)] == words


def test_an_odd_address_swaps_a_word(console):
    command(console, VRAM, 0xC001)
    console.poke16(DATA, 0x1234)
    assert console.vram[0xC000:0xC002] == b"\x34\x12"


def test_fill_and_copy(console):
    set_registers(console, {15: 1})
    start_dma(console, VRAM, 0x100, 7, 0x800000)
    console.poke16(DATA, 0xABAB)
    assert console.vram[0xFF:0x109] == b"\0" + b"\xab" * 8 + b"\0"
    console.vram.write(0x200, b"abcd")
    start_dma(console, 0x10, 0x204, 8, 0xC00200)
    assert console.vram[0x200:0x20D] == b"abcdabcdabcd\0"


def test_dma_needs_its_switch(console):
    console.poke16(0xFF0000, 0x1234)
    set_registers(console, {1: 0x04})
    start_dma(console, VRAM, 0, 1, 0x7F8000)
    assert console.vram[:2] == bytes(2)


@pytest.mark.parametrize(("mode_2", "lines"), [(0x14, 1), (0x54, 11)])
def test_dma_takes_time_and_is_slow_within_a_picture(console, mode_2, lines):
    set_registers(console, {1: mode_2})
    console.run_to(20)
    assert round(cost(console, lambda: start_dma(console, VRAM, 0, 102, 0x7F8000)) / 3420) in (
        lines,
        lines + 1,
    )


def test_the_line_interrupt_counts_register_10(console):
    lines = []
    console.on_hblank(lines.append)
    set_registers(console, {0: 0x14, 10: 63})
    console.step(2)
    assert lines == [63, 127, 191] * 2


def test_a_new_rate_applies_after_the_next_interrupt(console):
    lines = []

    def handler(line):
        lines.append(line)
        set_registers(console, {10: 99})

    console.on_hblank(handler)
    set_registers(console, {0: 0x14, 10: 9})
    console.step()
    assert lines == [9, 19, 119, 219]


def test_the_status_word_and_the_counter(console):
    console.run_to(240)
    assert console.peek16(COUNTER, timed=False) == 0xEAA5
    set_registers(console, {1: 0x44})
    assert console.peek16(CONTROL) == 0x360C
    console.run_to(100, 200)
    assert console.peek16(CONTROL) == 0x3600
    assert console.peek(COUNTER) == 100
    set_registers(console, {1: 0x04})
    assert console.peek(CONTROL + 1) == 0x08


def test_overflow_is_cleared_by_reading_it(console):
    command(console, VRAM, 0)
    for link in [*range(1, 21), 0]:
        for word in 200, link, 0, 200:
            console.poke16(DATA, word)
    set_registers(console, {1: 0x44})
    console.step()
    assert len(console.oam.data) == 21 * 128
    assert [console.peek16(CONTROL) & 0x40 for _ in range(2)] == [0x40, 0]


def test_reading_the_status_abandons_half_a_command(console):
    console.poke16(CONTROL, 0x4000)
    console.peek16(CONTROL)
    set_registers(console, {7: 5})
    assert {port.name: port.value for port in console.port_values()}["BGCOL"] == 5


def test_the_six_button_pad():
    console = Console(GENESIS)
    for _ in range(2):
        console.step(buttons=Button.UP | Button.A | Button.C | Button.X)
        rows = []
        for th in [0x40, 0] * 4:
            console.poke(0xA10003, th)
            rows.append(console.peek(0xA10003))
        assert rows == [0x5E, 0x22, 0x5E, 0x22, 0x5E, 0x20, 0x5B, 0x2F]
    assert console.peek(0xA10005) == 0x7F
    assert console.reg.DISPLAY == 0


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda console: set_registers(console, {12: 0x87}), "interlace"),
        (lambda console: set_registers(console, {1: 0x4C}), "PAL"),
        (lambda console: start_dma(console, VRAM, 0, 1, 0x1000), "no ROM"),
        (lambda console: console.poke16(CONTROL + 1, 0), "even address"),
        (lambda console: (command(console, VRAM, 0), console.peek16(DATA)), "one to read"),
        (lambda console: console.poke(0xC00011, 0x9F), "docs/genesis.md"),
    ],
)
def test_refusals(console, action, message):
    with pytest.raises(ValueError, match=message):
        action(console)
