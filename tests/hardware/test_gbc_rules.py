"""Random Game Boy Color frames with writes all the way down, against a plain line-by-line renderer."""

import random

import numpy as np
import pytest

from vconsole import GBC, Console

LCDC, SCY, SCX, WY, WX, VBK = 0xFF40, 0xFF42, 0xFF43, 0xFF4A, 0xFF4B, 0xFF4F
BCPS, BCPD, OCPS, OCPD = range(0xFF68, 0xFF6C)
COLUMNS = np.arange(160)


class GameBoy:
    def __init__(self):
        self.vram, self.oam, self.colors = np.zeros((2, 0x2000), int), np.zeros(160, int), np.zeros(128, int)
        self.ports = dict.fromkeys([LCDC, SCY, SCX, WY, WX, VBK, BCPS, OCPS], 0)
        self.armed, self.window_row = False, 0
        self.was_enabled = False

    def write(self, address, value):
        if address < 0xA000:
            self.vram[self.ports[VBK] & 1, address - 0x8000] = value
        elif address < 0xFF00:
            self.oam[address - 0xFE00] = value
        elif address in (BCPD, OCPD):
            index = self.ports[address - 1]
            self.colors[(address == OCPD) * 64 + index % 64] = value
            self.ports[address - 1] = 0x80 | (index + 1) % 64 if index & 0x80 else index
        else:
            self.ports[address] = value

    def pixels(self, tile, attributes, x, y, height=8):
        x, y = np.where(attributes & 32, x, 7 - x), np.where(attributes & 64, height - 1 - y, y)
        bank, at = attributes >> 3 & 1, tile * 16 + 2 * y
        return self.vram[bank, at] >> x & 1 | (self.vram[bank, at + 1] >> x & 1) << 1

    def line(self, line):
        ports, lcdc = self.ports, self.ports[LCDC]
        if self.was_enabled and not lcdc & 32:
            self.armed = False
        self.was_enabled = lcdc & 32
        self.armed |= line == ports[WY]
        shown = bool(self.armed and lcdc & 32 and ports[WX] <= 166)
        window = shown & (ports[WX] - 7 <= COLUMNS)
        x = np.where(window, COLUMNS + 7 - ports[WX], COLUMNS + ports[SCX]) % 256
        y = np.where(window, self.window_row, line + ports[SCY]) % 256
        self.window_row += shown
        cell = np.where(lcdc & np.where(window, 64, 8), 0x1C00, 0x1800) + y // 8 * 32 + x // 8
        tile, attributes = self.vram[:, cell]
        behind = self.pixels(tile + 256 * ((tile < 128) & (not lcdc & 16)), attributes, x % 8, y % 8)
        chosen, taken, height = (attributes & 7) * 4 + behind, np.zeros(160, bool), 16 if lcdc & 4 else 8
        objects = [
            entry for entry in self.oam.reshape(40, 4) if lcdc & 2 and 0 <= line + 16 - entry[0] < height
        ]
        for top, left, tile, flags in objects[:10]:
            x = COLUMNS + 8 - left
            index = self.pixels(tile & 254 if lcdc & 4 else tile, flags, x % 8, line + 16 - top, height)
            opaque = (x >= 0) & (x < 8) & (index > 0) & ~taken
            loses = bool(lcdc & 1) & (behind > 0) & ((attributes | flags) >= 128)
            chosen, taken = np.where(opaque & ~loses, 32 + (flags & 7) * 4 + index, chosen), taken | opaque
        channels = (self.colors[2 * chosen] | self.colors[2 * chosen + 1] << 8)[:, None] >> [0, 5, 10] & 31
        return channels << 3 | channels >> 2


def random_write(rng):
    address = rng.choice(
        [LCDC, SCY, SCX, WY, WX, VBK, *range(BCPS, OCPD + 1)]
        + [rng.randrange(0x8000, 0xA000), rng.randrange(0xFE00, 0xFEA0)] * 3
    )
    value = rng.choice([1, 6, 7, 166, 167, rng.randrange(170)]) if address == WX else rng.randrange(256)
    return address, value | 0x80 * (address == LCDC)


def power_on_writes(rng):
    for bank in 0, 1:
        yield VBK, bank
        yield from enumerate(rng.randbytes(0x2000), 0x8000)
    crowd = rng.choice([40, 170])
    for offset in range(160):
        yield 0xFE00 + offset, rng.randrange((crowd, 180, 256, 256)[offset % 4])
    for port in BCPS, OCPS:
        yield port, 0x80
        yield from ((port + 1, value) for value in rng.randbytes(64))
    yield from {LCDC: rng.randrange(128, 256), WY: rng.randrange(99), WX: rng.randrange(1, 170)}.items()


@pytest.mark.parametrize("seed", range(2))
def test_a_random_scene(seed, backend):
    rng, console, reference = random.Random(f"{backend} {seed}"), Console(GBC), GameBoy()

    def write(address, value):
        console.poke(address, value, timed=False)
        reference.write(address, value)

    for address, value in power_on_writes(rng):
        write(address, value)
    lines = []
    for line in range(144):
        dots = sorted(rng.choice([0, 79, 80, 455, rng.randrange(456)]) for _ in range(rng.randrange(5)))
        for dot in dots:
            if dot >= 80 and len(lines) == line:
                lines.append(reference.line(line))
            console.run_to(line, dot)
            write(*random_write(rng))
        if len(lines) == line:
            lines.append(reference.line(line))
    console.step()
    assert np.flatnonzero((console.screen != np.array(lines)).any(axis=(1, 2))).tolist() == []
