"""Writes that take no latch, and runs of HBlank handlers, give what the general paths give."""

import random

import numpy as np
import pytest

from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.debugger import explain


def busy_console(profile, seed, short_cuts):
    console, rng = Console(profile), random.Random(seed)
    console._machine.beam.has_even_lines = short_cuts  # Without even lines, every write takes a latch.
    console.debug.report_drops = False
    console.vram.write(0, np.random.default_rng(seed).bytes(4096))
    for entry in range(12):
        console.oam.set(entry, x=rng.randrange(160), y=rng.randrange(140), tile=entry)
    console.oam.dma()
    console.reg.update({"BG0_CONTROL": 1, "DISPLAY": 1})
    if profile.has_window:
        console.reg.update({"WIN_CONTROL": 1, "WIN_X": 70, "WIN_Y": 60})
    if seed % 2:
        console.hdma("BG0_X", range(30), first_line=40)
    writes = [
        lambda: console.reg.set("BG0_X", rng.randrange(99)),
        lambda: console.reg.set("BACKDROP", rng.randrange(64)),
        lambda: console.palette_ram.__setitem__((0, rng.randrange(4)), (rng.randrange(256), 90, 0)),
    ]
    rare = [
        lambda: console.reg.set("PLANE0_X", rng.randrange(9)),
        lambda: console.reg.set("BG0_CONTROL", enabled=rng.randrange(2)),
        lambda: [rng.choice(writes[:2])() for _ in range(250)],
    ]

    def handler(line):
        for _ in range(rng.randrange(3)):
            rng.choice(rare if rng.random() < 0.03 else writes)()

    console.on_hblank(handler)
    return console


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS, GBC.expand()], ids=repr)
@pytest.mark.parametrize("seed", range(4))
def test_the_short_cuts_change_no_pixel_and_no_cycle(profile, seed):
    quick, general = busy_console(profile, seed, True), busy_console(profile, seed, False)
    for _ in range(3):
        quick.step()
        general.step()
        assert quick.record.raw_events == general.record.raw_events
        assert np.array_equal(quick.screen, general.screen)
    for line in range(0, profile.height, 7):
        assert quick.record.latch_on(line).palettes == general.record.latch_on(line).palettes
        assert quick.record.register("BG0_X", line) == general.record.register("BG0_X", line)
    assert explain(quick, 9, 77).recomputed == tuple(quick.screen[77, 9])


def test_a_write_on_every_line_takes_few_latches():
    console = Console(GBC)
    console.reg.DISPLAY = 1
    console.on_hblank(lambda line: console.reg.set("BG0_X", line))
    console.step(2)
    assert len(console.record.latches) <= 2
    assert len(console.record.plain_latches()) == 144
