"""Music that is decoded from its file as it plays."""

import tracemalloc

import numpy as np
import pytest

from bios import Music, Sample, Sound
from bios.sound import decoder
from tests.support.sound import listen
from tools.sound_samples import add_wav_loop, write_recording
from vconsole import Console


def noise(count):
    return np.random.default_rng(0).uniform(0.1, 0.5, (count, 2))


def playing(file, **options):
    console = Console()
    sound = Sound(console)
    sound.play_music(sound.load_music(file), **options)
    return console, sound


@pytest.fixture
def ramp(tmp_path):
    """Each sample is its own number, from 1."""
    return write_recording(tmp_path / "ramp.wav", np.arange(1, 24001, dtype=np.int16))


@pytest.mark.parametrize(
    ("name", "rate"),
    [("a.wav", 48000), ("a.flac", 96000), ("a.ogg", 44100), ("a.mp3", 32000), ("a.wav", 22051)],
)
def test_it_sounds_as_the_same_file_does_as_a_sample(tmp_path, name, rate):
    file = write_recording(tmp_path / name, noise(rate // 4), rate)
    console, sound = playing(file, loop=False)
    expected = sound.load_sample(file).frames
    assert sound.music.seconds == pytest.approx(0.25, abs=1e-4)
    heard = listen(console, 20)
    assert any(np.array_equal(heard[late:][:11000], expected[:11000]) for late in range(3))
    assert sound.music is None and not heard[13000:].any()


@pytest.mark.parametrize("size", [3, 1000, 100_000])
def test_a_loop_has_no_seam(tmp_path, size):
    frames = noise(size)
    console, sound = playing(write_recording(tmp_path / "a.wav", frames, 192_000))
    whole = sound.load_sample(write_recording(tmp_path / "b.wav", np.resize(frames, (240_000, 2)), 192_000))
    heard = listen(console, 70)
    assert any(np.array_equal(heard[late:][:56000], whole.frames[:56000]) for late in range(3))


def test_an_introduction_plays_once(ramp):
    console, sound = playing(add_wav_loop(ramp, 6000, 11999))
    heard = np.trim_zeros(listen(console, 40)[:, 0])
    assert heard[:30000].tolist() == [*range(1, 12001), *[*range(6001, 12001)] * 3]
    assert 0.125 == sound.music.loop_seconds <= sound.music_seconds < 0.25


def test_a_late_loop_point_is_reached_by_a_seek(tmp_path):
    frames = np.arange(1, 12001, dtype=np.int16)
    console, _ = playing(add_wav_loop(write_recording(tmp_path / "a.wav", frames, 1000), 1500, 2499))
    console.step(170)
    heard = listen(console, 1)
    assert heard[-1, 0] == pytest.approx(1000 * 171 * float(console.profile.frame_period) - 1000, abs=2)


def test_pause_holds_the_place_and_volume_scales(ramp):
    console, sound = playing(ramp)
    before = listen(console, 10)[:, 0].max()
    sound.pause_music()
    assert not listen(console, 10)[10:].any()
    sound.resume_music()
    assert np.trim_zeros(listen(console, 1)[:, 0])[0] == pytest.approx(before, abs=3)
    sound.music_volume = 0.5
    assert listen(console, 3)[-1, 0] == pytest.approx((before + 4 * 803.6) / 2, abs=3)
    sound.play_music(Music("r"))
    assert not listen(console, 2)[10:].any()


def test_the_effects_keep_every_voice(ramp):
    console, sound = playing(ramp)
    samples = [Sample(np.zeros(100)) for _ in range(4)]
    assert all(sound.play(sample, loop=True) for sample in samples)
    sound.stop()
    assert listen(console, 2)[-1, 0] > 1500


@pytest.mark.parametrize("name", ["a.ogg", "a.mp3"])
def test_a_steps_sound_does_not_depend_on_which_steps_were_heard(tmp_path, name):
    file = write_recording(tmp_path / name, noise(100_000), 44100)
    always, _ = playing(file)
    seldom, _ = playing(file)
    for steps in (1, 128, 9, 2, 120, 30):
        heard = listen(always, steps)
        seldom.step(steps)
        assert np.array_equal(seldom.audio, heard[-len(seldom.audio) :])


def test_only_what_is_heard_is_decoded_or_held(tmp_path, monkeypatch):
    file = write_recording(tmp_path / "long.flac", np.zeros(8000 * 300, np.int16), 8000)
    listen(playing(file)[0], 1)  # Imports are not to be counted.
    counts = []
    read = decoder._SoundfileDecoder.read
    monkeypatch.setattr(decoder._SoundfileDecoder, "read", lambda self, n: counts.append(n) or read(self, n))
    console = Console()
    sound = Sound(console)
    tracemalloc.start()
    try:
        for music in [sound.load_music(file) for _ in range(20)]:
            sound.play_music(music)
            listen(console, 2)
        assert tracemalloc.get_traced_memory()[0] < 2**20
    finally:
        tracemalloc.stop()
    console.step(300)
    assert sum(counts) < 20 * 8000


def test_a_file_that_goes_missing_falls_silent_with_one_warning(ramp):
    console, _ = playing(ramp)
    ramp.unlink()
    with pytest.warns(UserWarning, match="falls silent.*ramp.wav") as warned:
        assert not listen(console, 40).any()
    assert len(warned) == 1
