"""A profile is data: a machine that no code knows about runs a cartridge."""

from dataclasses import replace
from fractions import Fraction

from vconsole import GENESIS, SNES, Button, load

POCKET = replace(
    SNES,
    name="pocket",
    title="Pocket",
    master_hz=Fraction(16777216),
    width=240,
    height=160,
    timing=replace(
        GENESIS.timing,
        line_cycles=1232,
        lines=228,
        vblank_line=160,
        vblank_lines=68,
        dots=308,
        dot_cycles=4,
        draw_start=4,
        hblank_start=960,
        long_dots=(),
    ),
    color=GENESIS.color,
    tile_formats=GENESIS.tile_formats,
    tile_layers=3,
    oam_entries=24,
)


def test_a_fifth_profile_runs_hello(backend):
    console = load("hello", profile=POCKET)
    console.step(10, Button.RIGHT)
    rows, columns = (console.screen != console.screen[0, 0]).any(axis=2).nonzero()
    assert (console.screen.shape, console.cycle) == ((160, 240, 3), 2808960)
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (82, 97, 64, 79)
