"""The compositor against the plain renderer, on random machines: bands, priority, limits and VRAM sprites."""

import numpy as np
import pytest

from tests.support.machine_states import random_frame
from vconsole.hardware import GBC, PROFILES
from vconsole.hardware.ppu.fx import WHITE_LIGHT, Halo, PixelBox, PixelProgram, Shaded
from vconsole.hardware.ppu.interpolate import ease
from vconsole.hardware.ppu.renderer import render
from vconsole.hardware.register_map.layout import layout_of


class Copy(PixelProgram):
    def shade(self, art):
        return Shaded(art.copy(), PixelBox(0, 0, *art.shape[::-1]))


class Shine(PixelProgram):
    def shade(self, art):
        box = PixelBox(-3, -1, art.shape[1], art.shape[0])
        return Shaded(
            np.zeros(box.shape, np.uint32), box, (Halo(np.full((4, *box.shape), WHITE_LIGHT), box, 2, 0),)
        )


class Glass(PixelProgram):
    is_lens = True


def with_programs(record, *programs):
    """Every sprite gets one of the programs, and everything a tag."""
    latches, slots = [], layout_of(record.profile).slots
    for latch in record.latches:
        entries, registers = latch.entries.copy(), np.frombuffer(latch.registers, np.int64).copy()
        entries["effect"] = 1 + np.arange(len(entries)) % len(programs)
        entries["tag"] = 1 + np.arange(len(entries))
        for name, slot in slots.items():
            if name.endswith(("_FX", "_TAG")):
                registers[slot] = slot if name.endswith("_TAG") else name == "FRAME_FX"
        same = latches[-1] if latches and latches[-1].oam == entries.tobytes() else None
        oam, fx = (same.oam, same.fx) if same else (entries.tobytes(), dict(enumerate(programs, 1)))
        latches.append(latch._replace(oam=oam, fx=fx, registers=registers.tobytes()))
    return record._replace(latches=tuple(latches))


@pytest.mark.parametrize("profile", PROFILES.values(), ids=list(PROFILES))
def test_programs_that_copy_leave_the_picture_as_it_was(profile):
    for seed in range(8):
        record = random_frame(profile, seed, wild=False)
        assert (render(with_programs(record, Copy())) == render(record)).all(), seed


@pytest.mark.filterwarnings("error")
def test_nonsense_in_the_registers_and_oam_still_gives_a_picture():
    records = [with_programs(random_frame(GBC, seed, wild=True), Shine(), Glass()) for seed in range(7)]
    pictures = {
        render(ease(previous, records[n + 1], 0.3)).tobytes() for n, previous in enumerate(records[:-1])
    }
    assert len(pictures) > 3


def test_a_slot_must_hold_a_program():
    with pytest.raises(TypeError, match="PixelProgram"):
        render(with_programs(random_frame(GBC, 0, wild=False), print))
