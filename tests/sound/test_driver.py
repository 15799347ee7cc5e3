"""`bios.Sound` on a whole console, judged by what is heard."""

import wave
from pathlib import Path

import numpy as np
import pytest

from bios.sound import MMLError, Music, Sample, Sound, SoundEffect
from bios.sound.ready import READY
from tests.support.sound import listen, loudness, pitch
from vconsole.hardware import GBC, GENESIS, NES, Console
from vconsole.hardware.apu import Apu

SAMPLES = Path(__file__).parent / "samples"


def about(hz):
    return pytest.approx(hz, rel=0.005)


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def sound(console):
    return Sound(console)


@pytest.fixture
def writes(monkeypatch):
    """The offsets written to any APU. Ask for it before the console."""
    written, write = [], Apu.write

    def spy(apu, offset, value, cycle):
        written.append(offset)
        write(apu, offset, value, cycle)

    monkeypatch.setattr(Apu, "write", spy)
    return written


@pytest.mark.parametrize("profile", [GBC, NES, GENESIS], ids=lambda profile: profile.name)
@pytest.mark.parametrize("channel", ["pulse1", "pulse2", "wave"])
def test_a_tune_has_its_pitches_and_tempo(profile, channel):
    console = Console(profile)
    Sound(console).play_music(Music(f"{channel}: t240 o3 a > c e a"), loop=False)
    heard = listen(console, 70)
    notes = [heard[12000 * n + 1500 : 12000 * n + 10500] for n in range(4)]
    assert [pitch(note) for note in notes] == [about(hz) for hz in (220, 261.63, 329.63, 440)]
    assert np.flatnonzero(heard[:, 0])[-1] / 48000 == pytest.approx(1, abs=0.021)
    assert Sound(console).music is None


def test_metallic_noise_is_in_tune(console, sound):
    sound.play_music(Music("@ring = metallic=1\nnoise: @ring o5 c1"))
    assert pitch(listen(console, 20)[500:]) == pytest.approx(523.25, rel=0.02)


def test_a_loop_returns_to_its_mark_without_drifting(console, sound):
    sound.play_music(Music("t240 c $ e g"))
    console.step(1200)
    elapsed = 1200 * float(GBC.frame_period)
    assert sound.music_seconds == pytest.approx(0.25 + (elapsed - 0.25) % 0.5, abs=0.017)


def test_a_lone_fading_note_is_struck_on_every_lap(console, sound):
    sound.play_music(Music("@f = fade=1\n@f c"))
    heard = listen(console, 45)
    assert not heard[14000:22000].any() and loudness(heard[25000:28000]) > 300


def test_an_effect_borrows_a_channel_and_gives_it_back_in_mid_note(console, sound):
    sound.play_music(Music("@f = fade=7\npulse2: @f v15 a1"))
    undisturbed = Console()
    Sound(undisturbed).play_music(sound.music)
    console.step(5)
    assert sound.play(SoundEffect("o5 e8"))
    assert pitch(listen(console, 13)[900:]) == about(659.26)
    console.step(12)
    undisturbed.step(30)
    after = listen(console, 15)
    assert pitch(after) == about(440)
    assert loudness(after) == pytest.approx(loudness(listen(undisturbed, 15)), rel=0.12)


def test_a_lower_priority_cannot_take_the_channel(console, sound):
    alarm = SoundEffect("o5 a1", priority=1)
    assert sound.play(alarm) and not sound.play("coin") and sound.play("hit")
    assert sound.is_playing(alarm) and not sound.is_playing("coin")
    sound.stop(alarm)
    assert sound.is_playing("hit") and sound.play("coin")


def test_the_wave_channel_gets_its_own_shape_back(console, sound):
    sound.play_music(Music("wave: @sine a1"))
    before = loudness(listen(console, 10)[900:])
    sound.play(SoundEffect("wave: @square a16"))
    assert loudness(listen(console, 6)[900:]) > 1.3 * before
    console.step(5)
    assert loudness(listen(console, 10)) == pytest.approx(before, rel=0.02)


def test_pause_volume_and_pan(console, sound):
    sound.play_music(Music("p-1 a1"))
    left, right = listen(console, 10)[900:].T
    assert not right.any()
    sound.pause_music()
    place = sound.music_seconds
    assert not listen(console, 10)[900:].any() and sound.music_seconds == place
    sound.music_volume = 0.5
    sound.resume_music()
    assert loudness(listen(console, 10)[900:, 0]) == pytest.approx(loudness(left) / 2, rel=0.03)


def test_slide_and_arpeggio(console, sound):
    sound.play_music(Music("@s = slide=12\n@s o4 a1"))
    console.step(59)
    assert pitch(listen(console, 1)) == pytest.approx(880, rel=0.02)
    sound.play_music(Music("@s = arpeggio=0,12\n@s o5 a1"))
    heard = [round(pitch(listen(console, 1)[200:]) / 880) for _ in range(4)]
    assert heard in ([1, 2, 1, 2], [2, 1, 2, 1])


def test_only_changes_are_written(writes, console, sound):
    sound.play_music(Music("pulse1: c2 d2\nwave: c2 d2"))
    writes.clear()
    console.step(50)
    assert writes == []
    console.step(20)
    assert writes == [0x03, 0x04, 0x0D, 0x0E]


def test_channels_without_a_part_stay_the_cartridges(writes, console, sound):
    sound.play_music(Music("pulse2: l16 c r d"))
    console.step(60)
    sound.stop_music()
    assert set(writes) == {0x06, 0x07, 0x08, 0x09}


@pytest.mark.parametrize("name", READY)
def test_ready_effects_sound_at_once_and_end(console, sound, name):
    sound.play(name)
    assert loudness(listen(console, 1)[300:]) > 200
    console.step(90)
    assert not console.audio.any() and not sound.is_playing(name)


def test_a_wav_file_plays_from_beside_the_cartridge(console, sound, tmp_path):
    with wave.open(str(tmp_path / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(2 * np.pi * 500 * np.arange(4410) / 22050)).astype("<i2").tobytes())
    console.asset_root = tmp_path
    beep = sound.load_sample("beep.wav")
    sound.play(beep, volume=0.5, pan=0.5)
    heard = listen(console, 10)
    assert pitch(heard) == about(500) and heard.max(axis=0) == pytest.approx([2000, 4000], rel=0.02)
    assert sound.is_playing(beep)
    console.step(5)
    assert not sound.is_playing(beep) and len(console.apu.samples) == 0


def test_the_oldest_sample_gives_way_but_never_a_loop(console, sound):
    samples = [Sample(np.full(48000, 1 << n, np.int16)) for n in range(5)]
    for n, sample in enumerate(samples):
        assert sound.play(sample, loop=n == 0)
    assert listen(console, 1)[-1, 0] == 0b11101
    sound.stop()
    assert listen(console, 1)[-1, 0] == 0


def test_a_fault_in_a_file_names_it(console, sound, tmp_path):
    (tmp_path / "tune.mml").write_bytes("c d\r\ne z".encode("utf-16"))
    console.asset_root = tmp_path
    with pytest.raises(MMLError, match="tune.mml, line 2, column 3"):
        sound.load_music("tune.mml")


def test_an_effect_is_read_from_a_file(console, sound, tmp_path):
    (tmp_path / "coin.mml").write_text("l16 b > e")
    console.asset_root = tmp_path
    effect = sound.load_effect("coin.mml", priority=3)
    assert (effect.priority, effect.seconds) == (3, SoundEffect("l16 b > e").seconds)
    assert sound.play(effect)


def test_likely_slips_name_the_remedy(sound):
    with pytest.raises(ValueError, match="load_sample"):
        sound.play("boom.wav")
    with pytest.raises(TypeError, match="load_music"):
        sound.play_music("theme.mml")
    with pytest.raises(TypeError, match="play_music"):
        sound.play(Music("c"))


def test_the_kept_sample_of_mml_still_means_the_same(sound):
    music = sound.load_music(SAMPLES / "version1.mml")
    assert (music.seconds, music.loop_seconds) == pytest.approx((8.0, 1.6))
    assert [len(part) for part in music.parts] == [24, 8, 17, 36]
    assert [note.pitch for note in music.parts[0][:8]] == [67, 69, 71, 74, 76, 74, 71, 67]
