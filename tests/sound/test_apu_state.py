"""Registers, sample voices, and the promise that listening changes nothing."""

import random
import tracemalloc

import numpy as np
import pytest

from tests.support.sound import OFFSETS, Rig
from vconsole.hardware.apu.waveforms import shift_register
from vconsole.hardware.profiles.machines import GBC, NES

RAMP = np.arange(1, 1001, dtype=np.int16)


def random_writes(rig, rng):
    for after in sorted(rng.randrange(rig.frame_cycles) for _ in range(rng.choice([0, 0, 2, 12]))):
        name = rng.choice([name for name in OFFSETS if not name.startswith("WAVE") or rng.random() < 0.2])
        value = rng.randrange(256)
        if name == "NR52" and rng.random() < 0.9:
            value |= 0x80
        rig.set(after, **{name: 1 if name.endswith("SOURCE") else value})


@pytest.mark.parametrize("seed", range(6))
def test_listening_reading_and_lag_change_nothing(seed):
    always, seldom, lagging = rigs = [Rig((GBC, NES)[seed % 2]) for _ in range(3)]
    scripts = [random.Random(seed) for _ in rigs]
    heard = []
    for rig in rigs:
        rig.apu.samples.upload(RAMP)
    for frame in range(150):
        for rig, script in zip(rigs, scripts, strict=True):
            random_writes(rig, script)
        heard.append(always.step().apu.audio())
        registers = [always.get(name) for name in OFFSETS]
        seldom.step()
        if frame % 7 == 6:
            assert np.array_equal(seldom.apu.audio(), heard[-1])
            assert [seldom.get(name) for name in OFFSETS] == registers
        if frame % 5 == 0:
            lagging.apu.begin_step()
        lagging.cycle += lagging.frame_cycles
        lagging.apu.end_frame(lagging.cycle)
        if frame % 5 == 4:
            assert np.array_equal(lagging.apu.audio(), np.concatenate(heard[-5:]))
    assert np.concatenate(heard).std() > 100


def test_memory_stays_flat_when_nobody_listens():
    rig = Rig().set(NR22=0xF1, NR42=0xF1, PCM0_SOURCE=1)
    rig.apu.samples.upload(RAMP)

    def play(frames):
        for frame in range(frames):
            rig.set(NR23=frame & 255, NR24=0x87, NR44=0x80, NR30=frame << 7 & 255, PCM0_CONTROL=0x80).step()

    play(10)
    tracemalloc.start()
    play(600)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 20_000


@pytest.mark.parametrize("seed", range(3))
def test_noise_look_up_matches_clocking_bit_by_bit(seed):
    rng, state = random.Random(seed), 0
    for _ in range(400):
        short, clocks = rng.random() < 0.5, rng.choice([1, 7, 8, 9, 130, 300])
        waveform, position = shift_register(short).locate(state)
        jumped = shift_register(short).advance(state, clocks)
        for clock in range(clocks):
            assert waveform.levels[(position + clock) % waveform.length] == state & 1
            feedback = int(state & 1 == state >> 1 & 1)
            state = (state & 0x7F7F | feedback * 0x8080 if short else state | feedback << 15) >> 1
        assert jumped == state
        state = 0 if state == 0x7FFF else state


def test_write_only_bits_read_as_ones():
    rig = Rig().set(NR11=0x80, NR12=0x53, NR13=0x12, NR14=0x03, NR32=0x20)
    names = ("NR10", "NR11", "NR12", "NR13", "NR14", "NR30", "NR32")
    assert [rig.get(name) for name in names] == [0x80, 0xBF, 0x53, 0xFF, 0xBF, 0x7F, 0xBF]


def test_power_off_clears_the_registers_but_not_wave_memory():
    rig = Rig().set(WAVE3=0x5A, NR22=0xF0, NR24=0x87, NR52=0, NR12=0xF0, NR50=0x77)
    assert [rig.get(name) for name in ("NR22", "NR12", "NR50", "NR52", "WAVE3")] == [0, 0, 0, 0x70, 0x5A]
    assert rig.set(NR52=0x80, NR12=0xF0).get("NR12") == 0xF0


def test_a_dac_that_is_off_stops_its_channel_and_refuses_a_trigger():
    rig = Rig().set(NR22=0xF0, NR24=0x87)
    assert [rig.get("NR52"), rig.set(NR22=0x07).get("NR52"), rig.set(NR24=0x87).get("NR52")] == [
        0xF2,
        0xF0,
        0xF0,
    ]


def test_wave_memory_shows_the_byte_being_played():
    rig = Rig().set(**{f"WAVE{n}": n for n in range(16)}).set(NR30=0x80, NR33=0, NR34=0x80)
    assert [rig.get("WAVE9", after=4096 * steps) for steps in (1, 2, 7, 33)] == [0, 1, 3, 0]


def test_a_voice_plays_a_recording_exactly_and_then_stops():
    rig = Rig()
    rig.set(PCM2_SOURCE=rig.apu.samples.upload(RAMP), PCM2_RIGHT=0).set(after=8738, PCM2_CONTROL=0x80)
    assert rig.get("PCM2_CONTROL", after=8738) == 0x80
    left, right = rig.listen(0.05).T
    assert np.array_equal(left[100:1100], RAMP)
    assert not (left[:100].any() or left[1100:].any() or right.any())
    assert rig.get("PCM2_CONTROL") == 0


def test_a_voice_loops_and_loud_voices_clip_instead_of_wrapping():
    rig = Rig()
    number = rig.apu.samples.upload(np.array([[30000, -30000], [1, 2], [3, 4]], np.int16))
    rig.set(PCM0_SOURCE=number, PCM1_SOURCE=number, PCM0_CONTROL=0xC0, PCM1_CONTROL=0xC0)
    assert rig.listen(0.05)[:2400].tolist() == [[32767, -32768], [2, 4], [6, 8]] * 800


@pytest.mark.parametrize("frames", [np.zeros(4), np.zeros((4, 3), np.int16), np.zeros(0, np.int16)])
def test_the_store_refuses_what_it_cannot_play(frames):
    with pytest.raises(ValueError, match="recording"):
        Rig().apu.samples.upload(frames)
