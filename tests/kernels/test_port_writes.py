"""Random writes to the real machines' ports. Under the sanitizer, no kernel may leave its buffers."""

import contextlib
import random

import numpy as np
import pytest

from tests.support.needs import require_backend
from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.renderer import Renderer


def extreme_byte(rng):
    return rng.choice([0, 0x7F, 0x80, 0xFF, rng.randrange(256), rng.randrange(256)])


def write_gbc(console, rng):
    address = rng.choice([rng.randrange(0xFF40, 0xFF80), rng.randrange(0xFE00, 0xFF10), 0xFF40, 0xFF4B])
    console.poke(address, extreme_byte(rng) | 0x80 * (address == 0xFF40), timed=False)


def write_nes(console, rng):
    if rng.random() < 0.03:
        console.reg.set("MIRRORING", rng.randrange(5), timed=False)
    console.poke(rng.choice([*range(0x2000, 0x2008), 0x4014]), extreme_byte(rng), timed=False)
    console.peek(rng.choice([0x2002, 0x2004, 0x2007, 0, 0, 0]), timed=False)


def write_snes(console, rng):
    channel = 0x4300 + 16 * rng.randrange(8)
    if rng.random() < 0.03:
        ports = [
            rng.randrange(0x60),
            rng.randrange(0x34),
            *rng.randbytes(2),
            0x7E,
            rng.randrange(256),
            1,
            0x7E,
        ]
        for offset, value in enumerate(ports):
            console.poke(channel + offset, value, timed=False)
        console.poke(rng.choice([0x420B, 0x420C]), 1 << (channel >> 4 & 7), timed=False)
    port = rng.randrange(0x2100, 0x2140)
    console.poke(port, rng.choice([15, 15, 0x80, 3]) if port == 0x2100 else extreme_byte(rng), timed=False)
    console.peek(rng.randrange(0x2134, 0x2140), timed=False)


def write_genesis(console, rng):
    number = rng.randrange(32)
    value = {1: 0x54, 20: 0, 23: rng.choice([0x7F, 0x80, 0xC0])}.get(number, extreme_byte(rng))
    console.poke16(0xC00004, rng.choice([0x8000 | number << 8 | value, rng.randrange(65536)]), timed=False)
    console.poke16(0xC00000, rng.randrange(65536), timed=False)
    console.peek16(rng.choice([0xC00004, 0xC00008]), timed=False)


MACHINES = {
    GBC: (write_gbc, 0xC000),
    NES: (write_nes, 0),
    SNES: (write_snes, 0x7E0000),
    GENESIS: (write_genesis, 0xFF0000),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("profile", MACHINES, ids=lambda profile: profile.name)
def test_any_write_draws_the_same_on_both_back_ends(profile, seed):
    require_backend("native")
    rng = random.Random(seed)
    write, work_ram = MACHINES[profile]
    console = Console(profile)
    console.debug.report_drops = False
    console.vram.write(0, rng.randbytes(profile.vram_bytes))
    for palette in range(profile.palette_count):
        console.palette_ram[palette] = [tuple(rng.randbytes(3)) for _ in range(profile.palette_size)]
    for address, value in enumerate(rng.randbytes(0x800), work_ram):
        console.poke(address, value)
    colors_seen = 0
    for _ in range(4):
        for line in [profile.timing.lines - 2, *sorted(rng.sample(range(profile.height), 6))]:
            with contextlib.suppress(ValueError):  # An HDMA table may ask for a mode that is refused.
                console.run_to(line)
            for _ in range(30):
                with contextlib.suppress(ValueError):
                    write(console, rng)
        frame = console.frame
        while console.frame == frame:
            with contextlib.suppress(ValueError):
                console.step()
        pictures = []
        for backend in "native", "numpy":
            with kernels.use(backend):
                pictures.append(Renderer(profile).render(console.record))
        assert np.array_equal(*pictures)
        colors_seen += len(np.unique(pictures[0][::8, ::8].reshape(-1, 3), axis=0))
    assert colors_seen > 20
