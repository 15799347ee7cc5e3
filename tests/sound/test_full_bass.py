"""The FULL_BASS switch, which takes the Game Boy Color's high-pass filter away."""

import numpy as np
import pytest

import bios
from tests.support.sound import Rig
from vconsole import NES, Console, load


def square(hz, full_bass, duty=2):
    x = round(2048 - 131072 / hz)
    return Rig().set(FULL_BASS=full_bass, NR21=duty << 6, NR22=0xF0, NR23=x & 255, NR24=0x80 | x >> 8)


def decibels(rig):
    return 20 * np.log10(rig.listen(0.3)[400:, 0].std())


def test_a_low_note_is_as_loud_as_a_high_one_only_with_the_switch():
    assert decibels(square(110, 1)) - decibels(square(1000, 1)) == pytest.approx(0, abs=0.2)
    assert decibels(square(110, 0)) - decibels(square(1000, 0)) < -6


@pytest.mark.parametrize(("duty", "levels"), [(0, [-7168, 1024]), (2, [-4096, 4096])])
def test_a_pulse_holds_two_levels_about_zero(duty, levels):
    values, counts = np.unique(square(64, 1, duty).listen(0.3)[:, 0], return_counts=True)
    assert sorted(values[np.argsort(counts)[-2:]]) == levels


def test_the_sound_does_not_depend_on_where_a_step_ends():
    rigs = [square(110, 1).set(NR42=0xF1, NR43=0x21, NR44=0x80, NR51=0x7D) for _ in range(2)]
    by_frame = np.concatenate([rigs[0].step().apu.audio() for _ in range(12)])
    assert by_frame.any()
    assert (by_frame == rigs[1].step(12).apu.audio()).all()


def test_switching_a_dac_on_makes_no_pop():
    assert Rig().set(NR22=0x08).listen(0.05).any()
    assert not Rig().set(FULL_BASS=1, NR22=0x08).listen(0.05).any()


def test_it_is_off_until_a_game_asks():
    console = Console(NES)
    assert not bios.Sound(console).full_bass
    bios.Sound(console).full_bass = True
    assert console.reg.FULL_BASS == 1


@pytest.mark.parametrize(("game", "on"), [("bramble", 1), ("starwake", 1), ("lantern", 0)])
def test_the_games_on_other_machines_have_it(game, on):
    console = load(game)
    console.step()
    assert console.reg.get("FULL_BASS") == on
