"""What the Super NES's ports do beyond drawing, against the SNESdev wiki's figures."""

import random

import numpy as np
import pytest

from tests.support.hardware import cost
from vconsole import SNES, Button, Console

RAM = 0x7E2000
PATTERNS = ((0,), (0, 1), (0, 0), (0, 0, 1, 1), (0, 1, 2, 3), (0, 1, 0, 1))


def fill(console, address, data):
    for offset, value in enumerate(data):
        console.poke(address + offset, value, timed=False)


def set_channel(console, number, control, port, address, length=0, indirect_bank=0x7E):
    ports = [
        control,
        port & 255,
        *address.to_bytes(3, "little"),
        *length.to_bytes(2, "little"),
        indirect_bank,
    ]
    fill(console, 0x4300 + 16 * number, ports)


def dma(console, control, port, data):
    fill(console, RAM, data)
    set_channel(console, 3, control, port, RAM, len(data))
    console.poke(0x420B, 1 << 3)


def test_dma_fills_each_memory():
    console = Console(SNES)
    console.poke(0x2115, 0x80)
    console.poke16(0x2116, 0x7FFF)
    dma(console, 1, 0x2118, [1, 2, 3, 4])
    assert console.vram[0xFFFE:] + console.vram[:2] == bytes([1, 2, 3, 4])
    assert (console.peek16(0x4332), console.peek16(0x4335)) == (0x2004, 0)
    console.poke(0x2121, 17)
    dma(console, 0, 0x2122, [0x1F, 0])
    assert console.palette_ram[1, 1] == (255, 0, 0, 255)
    dma(console, 0, 0x2104, [250, 20, 3, 0x30] + [0] * 508 + [3] * 32)
    entry = console.oam[0]
    assert [entry[field] for field in ("x", "y", "tile", "priority", "width")] == [-6, 20, 3, 3, 16]


@pytest.mark.parametrize("seed", range(12))
def test_dma_to_vram_does_what_single_writes_do(seed):
    rng = random.Random(seed)
    mode = rng.choice([0, 1, 3])
    port = 0x2118 if mode else rng.choice([0x2118, 0x2119])
    data = rng.randbytes(300)
    by_dma, by_hand = Console(SNES), Console(SNES)
    setup = [rng.randrange(256), *rng.randbytes(2)]
    for console in by_dma, by_hand:
        fill(console, 0x2115, setup)
    dma(by_dma, mode, port, data)
    for index, value in enumerate(data):
        by_hand.poke(port + PATTERNS[mode][index % len(PATTERNS[mode])], value)
    assert bytes(by_dma.vram) == bytes(by_hand.vram) != bytes(0x10000)


@pytest.mark.parametrize(("vmain", "word"), [(0x84, 0x1209), (0x88, 0x1308), (0x8C, 0x110C)])
def test_address_reordering(vmain, word):
    console = Console(SNES)
    fill(console, 0x2115, [vmain, 0x21, 0x12, 9, 9])
    assert bytes(console.vram).index(b"\x09\x09") == 2 * word


def test_dma_takes_8_cycles_a_byte_in_forced_blank_and_waits_otherwise():
    console = Console(SNES)
    console.poke(0x2100, 0x80)
    console.run_to(100)
    assert cost(console, lambda: dma(console, 1, 0x2118, bytes(50))) == 6 + 400
    console.poke(0x2100, 15)
    dma(console, 1, 0x2118, bytes(50))
    assert console.position[0] == 224


def test_memories_read_back_and_dma_runs_backwards():
    console = Console(SNES)
    console.vram.write(0x200, [5, 6, 7, 8])
    fill(console, 0x2115, [0x80, 0, 1])
    console.peek16(0x2139)  # The first word comes twice, as on the real machine.
    dma(console, 0x81, 0x2139, bytes(4))
    assert [console.peek16(RAM), console.peek16(RAM + 2)] == [0x0605, 0x0807]
    console.palette_ram[0, 2] = 0x1234
    console.poke(0x2121, 2)
    assert [console.peek(0x213B), console.peek(0x213B)] == [0x34, 0x12]


def test_a_fixed_source_clears_work_ram_through_its_port():
    console = Console(SNES)
    console.poke(0x10, 7)
    fill(console, 0x2181, [0, 0, 1])
    set_channel(console, 0, 0x08, 0x2180, 0x10, 3)
    console.poke(0x420B, 1)
    assert [console.peek(0x7F0000 + offset) for offset in range(4)] == [7, 7, 7, 0]


def test_the_oam_address_comes_back_at_each_vblank():
    console = Console(SNES)
    console.poke(0x2100, 15)
    console.poke16(0x2102, 2)
    for x in 10, 20:
        dma(console, 0, 0x2104, [x, 0, 0, 0])
        console.step()
    assert console.oam[:3]["x"].tolist() == [0, 20, 0]


def noisy_console():
    console = Console(SNES)
    rng = random.Random(0)
    console.vram.write(0, rng.randbytes(0x10000))
    for palette in range(16):
        console.palette_ram[palette] = [rng.randrange(0x8000) for _ in range(16)]
    for port, value in {0x2100: 15, 0x2105: 1, 0x2123: 0xA2, 0x212C: 3, 0x212E: 3, 0x2131: 1}.items():
        console.poke(port, value, timed=False)
    return console


def random_table(rng, size, address, is_indirect):
    """A table's bytes, the bytes that it points to, and the unit that it sends before each line."""
    table = []
    pointed = []
    units = {}
    line = 0
    while line < 224 and rng.random() < 0.93:
        count = rng.choice([1, 2, 9, 40, 127, 128])
        repeats = count < 128 and rng.random() < 0.5
        own = {line + index: rng.randbytes(size) for index in range(count if repeats else 1)}
        table.append(count | 0x80 * repeats)
        if is_indirect:
            table += (address + len(pointed)).to_bytes(2, "little")
        (pointed if is_indirect else table).extend(b"".join(own.values()))
        units |= own
        line += count
    return [*table, 0], pointed, units


@pytest.mark.parametrize("seed", range(10))
def test_hdma_does_what_writes_before_each_line_do(seed):
    rng = random.Random(seed)
    kinds = [
        (2, 0x210D),
        (2, 0x210D),
        (3, 0x210F),
        (1, 0x2126),
        (4, 0x2126),
        (0, 0x2132),
        (3, 0x2121),
        (0, 0x212C),
    ]
    if seed % 2:
        kinds[2:4] = (3, 0x211B), (3, 0x211D)
    by_hdma, by_hand = noisy_console(), noisy_console()
    channels = []
    for number, (mode, port) in enumerate(rng.sample(kinds, 5)):
        is_indirect = rng.random() < 0.4
        table, pointed, units = random_table(rng, len(PATTERNS[mode]), 0x1000 * number, is_indirect)
        fill(by_hdma, RAM + 0x1000 * number, table)
        fill(by_hdma, 0x7F0000 + 0x1000 * number, pointed)
        set_channel(
            by_hdma, number, mode | 0x40 * is_indirect, port, RAM + 0x1000 * number, indirect_bank=0x7F
        )
        channels.append(([port + step for step in PATTERNS[mode]], units))
    both = by_hdma, by_hand
    for console in both:
        console.poke(0x2105, 7 if seed % 2 else 1, timed=False)
    for _ in range(3):
        by_hdma.poke(0x420C, 31, timed=False)
        own_line, stop_line = rng.randrange(300), rng.randrange(300)
        enabled = 31
        for line in range(225):
            by_hand.run_to((line - 1) % 262, 300)
            for number, (ports, units) in enumerate(channels):
                for port, value in zip(
                    ports, units.get(line, ()) if enabled >> number & 1 else (), strict=False
                ):
                    by_hand.poke(port, value, timed=False)
            by_hdma.run_to((line - 1) % 262, 300)
            if line == own_line:
                for console in both:
                    for port in 0x210D, 0x210D, 0x2126:
                        console.poke(port, line, timed=False)
            if line == stop_line:
                enabled = rng.randrange(32)
                by_hdma.poke(0x420C, enabled, timed=False)
        for console in both:
            console.step()
        assert np.flatnonzero((by_hdma.screen != by_hand.screen).any(axis=(1, 2))).tolist() == []


@pytest.mark.parametrize("color", [0, 18])
def test_a_gradient_by_hdma_gives_way_to_a_write_within_the_frame(color):
    by_hdma, by_hand = noisy_console(), noisy_console()
    units = {line: [0, color, line, 255 - line] for line in range(0, 200, 10)}
    fill(by_hdma, RAM, [*(byte for unit in units.values() for byte in (10, *unit)), 0])
    set_channel(by_hdma, 0, 3, 0x2121, RAM)
    by_hdma.poke(0x420C, 1)
    for own_line in None, 55, None:
        for line in range(224):
            for console in by_hdma, by_hand:
                console.run_to((line - 1) % 262, 300)
            writes = [(by_hand, units[line])] if line in units else []
            writes += [(console, [0, color, 1, 2]) for console in (by_hdma, by_hand) if line == own_line]
            for console, unit in writes:
                for port, value in zip([0x2121, 0x2121, 0x2122, 0x2122], unit, strict=True):
                    console.poke(port, value, timed=False)
        by_hdma.step()
        by_hand.step()
        assert np.array_equal(by_hdma.screen, by_hand.screen)


def test_hdma_goes_on_during_a_handler_and_takes_time():
    console = Console(SNES)
    console.poke(0x2100, 15)
    fill(console, RAM, [10, 0, 0, 0x1F, 0, 1, 0, 0, 0, 0x7C, 0])
    set_channel(console, 7, 3, 0x2121, RAM)
    console.poke(0x420C, 0x80)
    console.on_line(5, lambda: console.run_to(50))
    console.step(2)
    assert console.screen[[0, 9, 10, 223], 0].tolist() == [[255, 0, 0]] * 2 + [[0, 0, 255]] * 2
    console.run_to(60, 273)
    assert cost(console, lambda: console.poke(0x2126, 0)) == 6 + 16


def test_colour_0_is_the_backdrop_however_it_is_written():
    console = Console(SNES)
    console.poke(0x2100, 15)
    console.run_to(9, 300)
    console.palette_ram[0, 0] = "#ff0000"
    console.run_to(19, 300)
    for value in 0x00, 0x7C:
        console.poke(0x2122, value)
    console.step()
    assert console.screen[[9, 10, 19, 20], 0].tolist() == [[0, 0, 0], [255, 0, 0], [255, 0, 0], [0, 0, 255]]


def test_the_pads():
    console = Console(SNES)
    console.step(buttons=(Button.B | Button.RIGHT | Button.R, Button.A | Button.START))
    assert [console.peek16(0x4218), console.peek16(0x421A), console.peek16(0x421C)] == [0x8110, 0x1080, 0]
    assert console.reg.DISPLAY == 0


def test_the_beam_flags_and_counters():
    console = Console(SNES)
    assert [console.peek(0x4210), console.peek(0x4210), console.peek(0x4212)] == [0x82, 0x02, 0x80]
    console.run_to(99, 300)
    console.peek(0x2137)
    assert [console.peek(port) for port in (0x213C, 0x213C, 0x213D, 0x213D, 0x4212)] == [44, 1, 100, 0, 0x40]


@pytest.mark.parametrize(
    ("count", "large", "flags"), [(32, 0, 0), (33, 0, 0x40), (18, 2, 0x80), (40, 2, 0xC0)]
)
def test_the_sprite_limit_flags(count, large, flags):
    console = Console(SNES)
    console.debug.report_drops = False
    dma(console, 0, 0x2104, [0, 50, 0, 0] * count + [0, 230, 0, 0] * (128 - count) + [large * 0x55] * 32)
    console.poke(0x212C, 0x10)
    console.poke(0x2100, 15)
    console.step()
    assert console.peek(0x213E) & 0xC0 == flags


def test_arithmetic():
    console = Console(SNES)
    fill(console, 0x4202, [200, 100])
    assert console.peek16(0x4216) == 20000
    fill(console, 0x4204, [0xE8, 0x03, 7])
    assert (console.peek16(0x4214), console.peek16(0x4216)) == (142, 6)
    for port, value in (0x211B, 0x2C), (0x211B, 0x01), (0x211C, 0xFE):
        console.poke(port, value)
    assert bytes(console.peek(port) for port in range(0x2134, 0x2137)) == (-600).to_bytes(
        3, "little", signed=True
    )


def test_brightness_scales_the_picture():
    console = Console(SNES)
    console.palette_ram[0, 0] = 0x7FFF
    for value, level in (15, 255), (5, 85), (0, 0), (0x8F, 0):
        console.poke(0x2100, value)
        console.step()
        assert abs(int(console.screen[9, 9, 0]) - level) <= 1
    assert {port.name: port.value for port in console.port_values()}["INIDISP"] == 0x8F


@pytest.mark.parametrize(
    ("port", "value", "message"),
    [
        (0x2105, 2, "mode 2"),
        (0x2105, 5, "hi-res"),
        (0x2133, 1, "interlace"),
        (0x2133, 8, "hi-res"),
        (0x2133, 0x40, "EXTBG"),
        (0x4200, 0x20, "on_line"),
        (0x420B, 1, "not work RAM"),
        (0x2140, 0, "docs/snes.md"),
    ],
)
def test_refusals(port, value, message):
    console = Console(SNES)
    with pytest.raises(ValueError, match=message):
        console.poke(port, value)
    console.poke(0x212C, 1)
