"""What switching the display off, or blanking it, does to the cost of a transfer."""

import pytest

from tests.support.hardware import WHITE, cost, lit
from vconsole import GBC, GENESIS, NES, SNES

every_machine = pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda one: one.name)


def upload(console, length, display=0):
    console.reg.DISPLAY = display
    console.vram.write(0, bytes(length))
    console.reg.DISPLAY = 1


@pytest.mark.parametrize(("profile", "lines"), [(GBC, 9), (NES, 18), (SNES, 12), (GENESIS, 10)], ids=str)
def test_off_within_the_picture_takes_time_and_shows(profile, lines):
    console = lit(profile)
    console.reg.BACKDROP = profile.color.encode(WHITE)
    console.on_line(50, lambda: upload(console, 2048))
    console.step()
    black = [line for line in range(profile.height) if not console.screen[line].any()]
    assert black[0] == 50
    assert len(black) in (lines, lines + 1)


@every_machine
def test_off_between_pictures_is_free(profile):
    console = lit(profile)
    assert cost(console, lambda: upload(console, profile.vram_bytes)) == profile.costs.bus_cycles


@every_machine
def test_off_becomes_free_when_the_frame_ends(profile):
    console = lit(profile)
    console.run_to(50)
    console.reg.DISPLAY = 0
    console.step()
    assert cost(console, lambda: console.vram.write(0, bytes(2048))) == 0


@every_machine
def test_blank_opens_the_memories_at_the_cost_of_vblank(profile):
    console = lit(profile)
    in_vblank = cost(console, lambda: upload(console, 32, display=1))
    console.run_to(50)
    assert cost(console, lambda: upload(console, 32, display=5)) == in_vblank
