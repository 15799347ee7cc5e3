"""The APU's output against the Game Boy Color's published figures."""

import numpy as np
import pytest

from tests.support.sound import RATE, Rig, loudness, pitch, spectrum, strays_db
from vconsole.hardware.profiles.machines import GBC, GENESIS, NES, SNES

TRIANGLE = [*range(16), *range(15, -1, -1)]
SETTLED = 400  # samples until the DAC's switching on has died away


def pulse(x, channel=2, duty=2, envelope=0xF0, control=0x80, length=0, rig=None):
    values = (duty << 6 | length, envelope, x & 255, control | x >> 8)
    return (rig or Rig()).set(**{f"NR{channel}{n + 1}": value for n, value in enumerate(values)})


def wave(x, level=1, length=0, control=0x80, samples=TRIANGLE):
    rig = Rig().load_wave(samples)
    return rig.set(NR30=0x80, NR31=length, NR32=level << 5, NR33=x & 255, NR34=control | x >> 8)


def seconds_until_silent(sound):
    return np.flatnonzero(np.abs(sound[:, 0]) > 200)[-1] / RATE


@pytest.mark.parametrize("channel", [1, 2])
@pytest.mark.parametrize(
    ("x", "hz"), [(0, 64.0), (1024, 128.0), (1750, 439.84), (2017, 4228.13), (2040, 16384)]
)
def test_pulse_pitch(channel, x, hz):
    assert pitch(pulse(x, channel).listen(0.4)[SETTLED:]) == pytest.approx(hz, rel=0.0005)


@pytest.mark.parametrize(("x", "hz"), [(0, 32.0), (1024, 64.0), (1899, 439.84), (2032, 4096.0)])
def test_wave_pitch(x, hz):
    assert pitch(wave(x).listen(0.5)[SETTLED:]) == pytest.approx(hz, rel=0.0005)


@pytest.mark.parametrize(("divider", "shift", "clock_hz"), [(0, 0, 524288), (1, 2, 65536), (5, 1, 26214.4)])
def test_short_noise_repeats_every_127_clocks(divider, shift, clock_hz):
    sound = Rig().set(NR42=0xF0, NR43=shift << 4 | 8 | divider, NR44=0x80).listen(0.4)
    assert pitch(sound[SETTLED:]) == pytest.approx(clock_hz / 127, rel=0.0005)


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
def test_every_profile_has_the_same_pitch_and_sample_rate(profile):
    rig = pulse(1750, rig=Rig(profile))
    sound = rig.listen(0.5)
    assert pitch(sound[SETTLED:]) == pytest.approx(439.84, rel=0.0005)
    assert abs(len(sound) - rig.cycle / rig.hz * 48000) <= 1


@pytest.mark.parametrize(("duty", "share"), [(0, 0.125), (1, 0.25), (2, 0.5), (3, 0.75)])
def test_duty(duty, share):
    left = pulse(0, duty=duty).listen(0.1)[1000:1750, 0]
    # A one is a low voltage, so the time from the falling edge to the rising edge is the duty.
    assert (left.argmax() - left.argmin()) % 750 / 750 == pytest.approx(share, abs=0.002)


@pytest.mark.parametrize("pace", [1, 3, 7])
def test_envelope_steps_once_in_pace_64ths_of_a_second(pace):
    sound = pulse(1984, envelope=0xF0 | pace).listen(16 * pace / 64)
    span = 750 * pace
    levels = [loudness(sound[n * span + 200 : n * span + span - 20]) for n in range(16)]
    assert [round(15 * level / levels[0]) for level in levels] == list(range(15, -1, -1))


def test_envelope_stops_at_either_end_with_the_channel_on():
    rising, falling = pulse(1984, envelope=0xD9), pulse(1984, envelope=0x21)
    steady = loudness(pulse(1984).listen(0.3)[-3000:])
    assert loudness(rising.listen(0.3)[-3000:]) == pytest.approx(steady, rel=0.001)
    assert not falling.listen(0.3)[-3000:].any()
    assert rising.get("NR52") == falling.get("NR52") == 0xF2


@pytest.mark.parametrize(
    ("start", "seconds"),
    [
        (lambda: pulse(1984, 1, length=0, control=0xC0), 0.25),
        (lambda: pulse(1984, 2, length=48, control=0xC0), 0.0625),
        (lambda: wave(2000, length=128, control=0xC0), 0.5),
        (lambda: Rig().set(NR41=32, NR42=0xF0, NR43=0x21, NR44=0xC0), 0.125),
    ],
)
def test_length(start, seconds):
    rig = start()
    assert seconds_until_silent(rig.listen(seconds + 0.05)) == pytest.approx(seconds, abs=1 / 512)
    assert rig.get("NR52") == 0xF0


def test_a_trigger_reloads_an_expired_length():
    rig = pulse(1984, length=63, control=0xC0).step(2)
    assert seconds_until_silent(rig.set(NR24=0xC7).listen(0.3)) == pytest.approx(0.25, abs=1 / 256)


def test_sweep_moves_every_pace_128ths_of_a_second():
    sound = pulse(2000, 1, rig=Rig().set(NR10=0x7F)).listen(0.3)
    for n, x in enumerate([2000, 1985, 1970, 1955, 1940]):
        heard = sound[n * 2625 + 100 : n * 2625 + 2500]
        assert pitch(heard) == pytest.approx(131072 / (2048 - x), rel=0.001)


def test_sweep_stops_the_channel_when_the_next_value_would_overflow():
    rig = pulse(1024, 1, rig=Rig().set(NR10=0x22))  # 1280, 1600, then 2000, which looks ahead to 2500
    third_move = (3 + 4 * 5) * 8192
    assert (rig.get("NR52", third_move - 1), rig.get("NR52", third_move)) == (0xF1, 0xF0)
    assert pulse(1400, 1, rig=Rig().set(NR10=0x01)).get("NR52") == 0xF0


def test_wave_levels():
    square = [15] * 16 + [0] * 16
    heard = [loudness(wave(1900, level, samples=square).listen(0.1)[SETTLED:]) for level in range(4)]
    assert [round(15 * level / heard[1]) for level in heard] == [0, 15, 7, 3]


def test_panning_and_master_volume():
    full = loudness(pulse(1750).listen(0.1)[:, 0])
    left, right = pulse(1750, rig=Rig().set(NR51=0x20)).listen(0.1).T
    assert loudness(left) == full and not right.any()
    left, right = pulse(1750, rig=Rig().set(NR50=0x30)).listen(0.1).T
    assert (loudness(left) / full, loudness(right) / full) == pytest.approx((4 / 8, 1 / 8), rel=0.001)


def test_high_pass_decay():
    left = Rig().set(NR22=0x08).listen(0.01)[:, 0]
    assert left.max() > 0
    assert (left[50] / left[40]) ** 0.1 == pytest.approx(0.9117, abs=0.001)


def test_output_is_zero_once_every_dac_is_off():
    left = pulse(1750).set(after=35000, NR22=0).listen(0.01)[:, 0]
    assert left[400:417].any() and not left[417:].any()


@pytest.mark.parametrize(("x", "duty"), [(2017, 2), (2017, 0), (2035, 0), (2041, 2)])
def test_high_notes_do_not_alias(x, duty):
    assert strays_db(pulse(x, duty=duty).listen(0.4)[SETTLED:], 131072 / (2048 - x)) < -75


def test_a_note_above_hearing_is_silent():
    assert not pulse(2045).listen(0.1)[SETTLED:].any()


def test_long_noise_is_white():
    hz, size = spectrum(Rig().set(NR42=0xF0, NR44=0x80).listen(0.5))
    bands = [loudness(size[(hz > low) & (hz < low + 3000)]) for low in (3000, 8000, 13000)]
    assert max(bands) / min(bands) < 1.1


@pytest.mark.parametrize("cycle", [10000, 10087, 33333, 60000])
def test_a_write_takes_effect_at_its_cycle(cycle):
    left = Rig().set(after=cycle, NR22=0x08).listen(0.01)[:, 0].astype(float)
    impulse = left[1:] - 0.9117 * left[:-1]
    centre = (impulse**2 * np.arange(1, len(left))).sum() / (impulse**2).sum()
    assert centre - 16 == pytest.approx(cycle / 4194304 * 48000, abs=0.15)
