"""Compressed recordings, loop points, and the kinds of file that are refused."""

import struct

import numpy as np
import pytest

from bios import AssetError, Sample, Sound
from bios.sound.loops import tagged_loop
from tests.support.sound import listen, loudness, pitch
from tools.sound_samples import add_wav_loop, midi_notes, write_midi, write_recording
from vconsole import Console

FORMATS = {
    "a.ogg": {},
    "a.opus": {"format": "OGG", "subtype": "OPUS"},
    "a.flac": {"subtype": "PCM_24"},
    "a.mp3": {},
    "a.aiff": {},
    "ima.wav": {"subtype": "IMA_ADPCM"},
    "ms.wav": {"subtype": "MS_ADPCM"},
    "ogg inside é.wav": {"format": "OGG"},
}


@pytest.fixture
def sound():
    return Sound(Console())


def sine(hz, rate, seconds=0.5, level=0.5):
    return level * np.sin(2 * np.pi * hz * np.arange(round(rate * seconds)) / rate)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_keeps_its_pitch_level_and_length(sound, tmp_path, name):
    sample = sound.load_sample(write_recording(tmp_path / name, sine(440, 24000), 24000, **FORMATS[name]))
    assert pitch(sample.frames) == pytest.approx(440, abs=1)
    assert loudness(sample.frames) == pytest.approx(16384 / 2**0.5, rel=0.05)
    assert sample.seconds == pytest.approx(0.5, abs=0.02 if name == "ima.wav" else 0)


@pytest.mark.parametrize(("rate", "channels"), [(44100, 2), (48000, 1), (22050, 2), (8000, 1)])
@pytest.mark.parametrize("loud_first", [True, False])
def test_an_mp3_file_that_states_no_length_is_heard_to_its_end(sound, tmp_path, rate, channels, loud_first):
    """The library guesses the length from the first bit rate, which is too high or too low here."""
    halves = [
        np.random.default_rng(0).uniform(-0.5, 0.5, (rate * 2, channels)),
        np.zeros((rate * 2, channels)),
    ]
    file = write_recording(tmp_path / "a.mp3", np.concatenate(halves if loud_first else halves[::-1]), rate)
    data = file.read_bytes()
    file.write_bytes(b"ID3\3\0\0\0\0\0\2ab" + data[data.index(data[:2], 100) :] + b"TAG".ljust(128))
    assert sound.load_sample(file).seconds == pytest.approx(4.1, abs=0.12)
    assert sound.load_music(file).seconds == pytest.approx(sound.load_sample(file).seconds, abs=1e-3)


def test_peaks_that_a_lossy_encoder_pushes_over_the_top_do_not_wrap(sound, tmp_path):
    square = np.sign(sine(100, 48000))
    frames = sound.load_sample(write_recording(tmp_path / "loud.ogg", square)).frames[:, 0]
    assert frames[sine(100, 48000) > 0.1].min() > 20000


@pytest.mark.parametrize("rate", [48000, 24000])
def test_a_sample_repeats_only_its_loop(tmp_path, rate):
    parts = np.repeat([0.5, 0.25, -0.5], rate // 20)
    file = add_wav_loop(write_recording(tmp_path / "a.wav", parts, rate), rate // 20, rate // 10 - 1)
    console = Console()
    sound = Sound(console)
    sample = sound.load_sample(file)
    assert sample.loop == (2400, 4800) and sample.pitched(12).loop == (1200, 2400)
    sound.play(sample, loop=True)
    heard = listen(console, 30)[:, 0]
    assert np.median(heard[:2400]) == 16384 and np.median(heard[2400:]) == 8192
    assert sound.is_playing(sample)
    sound.stop()
    sound.play(sample)
    assert listen(console, 12).min() <= -16384 and not sound.is_playing(sample)


@pytest.mark.parametrize(("first", "last", "loop"), [(10, 5000, (10, 100)), (200, 300, None), (9, 3, None)])
def test_loop_points_left_over_from_a_longer_sound(sound, tmp_path, first, last, loop):
    file = add_wav_loop(write_recording(tmp_path / "a.wav", np.zeros(100)), first, last)
    assert sound.load_sample(file).loop == loop


def test_a_loop_outside_the_frames_is_refused():
    with pytest.raises(ValueError, match="within the 10 frames"):
        Sample(np.zeros(10), loop=(5, 11))


def comments(*texts):
    return b"".join(struct.pack("<I", len(text)) + text for text in texts)


@pytest.mark.parametrize(
    ("tags", "loop"),
    [
        ([b"LOOPSTART=100", b"LOOPLENGTH=50"], (100, 150)),
        ([b"loop_end=150", b"Loop_Start=100"], (100, 150)),
        ([b"LOOPSTART=100", b"TITLE=its length is the code of a digit".ljust(ord("5"))], (100, 9000)),
        ([b"LOOPSTART=0.5", b"LOOPEND=0:02"], (500, 2000)),
        ([b"LOOPSTART=soon"], None),
    ],
)
def test_loop_tags(tags, loop):
    assert tagged_loop(comments(*tags), 1000, 9000) == loop


def test_loop_tags_are_found_in_a_file(sound, tmp_path):
    data = write_recording(tmp_path / "a.flac", sine(440, 48000)).read_bytes()
    block = comments(b"editor") + struct.pack("<I", 1) + comments(b"LOOPSTART=12000")
    (tmp_path / "a.flac").write_bytes(data[:42] + b"\4" + len(block).to_bytes(3) + block + data[42:])
    assert sound.load_music(tmp_path / "a.flac").loop_seconds == 0.25


@pytest.mark.parametrize("loader", ["load_sample", "load_music"])
@pytest.mark.parametrize("name", ["a.ogg", "a.opus", "a.flac", "a.mp3", "ms.wav"])
def test_a_file_that_is_cut_off_is_refused(sound, tmp_path, name, loader):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 96000)
    file = write_recording(tmp_path / name, noise, **FORMATS[name])
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])
    with pytest.raises(AssetError, match="cut off"):
        getattr(sound, loader)(file)


@pytest.mark.parametrize("loader", ["load_sample", "load_music", "load_effect"])
@pytest.mark.parametrize(
    ("name", "start", "kind", "advice"),
    [
        ("a.xm", b"Extended Module: tune", "tracker module (XM)", "OpenMPT"),
        ("a.it", b"IMPM", "tracker module (IT)", "OpenMPT"),
        ("a.s3m", bytes(44) + b"SCRM", "tracker module (S3M)", "OpenMPT"),
        ("mod.tune", bytes(1080) + b"M.K.", "tracker module (MOD)", "OpenMPT"),
        ("old.MOD", b"tune", "tracker module (MOD)", "OpenMPT"),
        ("a.nsf", b"NESM\x1a", "NSF", "WAV"),
        ("a.ftm", b"FamiTracker Module", "FamiTracker", "export"),
        ("a.mp3", b"\0\0\0\x20ftypM4A ", "M4A", "ffmpeg"),
        ("a.ogg", b"OggS" + bytes(24) + b"Speex", "Speex", "ffmpeg"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_kinds_are_refused_by_name(sound, tmp_path, loader, name, start, kind, advice):
    (tmp_path / name).write_bytes(start + bytes(100))
    with pytest.raises(AssetError) as caught:
        getattr(sound, loader)(tmp_path / name)
    assert kind in caught.value.cause and advice in caught.value.remedy


def test_the_wrong_loader_names_the_right_one(sound, tmp_path):
    with pytest.raises(AssetError, match="a MIDI file.*load_music"):
        sound.load_sample(write_midi(tmp_path / "a.mid", midi_notes(60)))
    with pytest.raises(AssetError, match="an Ogg file.*load_sample"):
        sound.load_effect(write_recording(tmp_path / "a.ogg", np.zeros(100)))
    (tmp_path / "a.bin").write_bytes(b"\x89PNG" + bytes(100))
    with pytest.raises(AssetError, match="not MML, MIDI, WAV"):
        sound.load_music(tmp_path / "a.bin")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_is_never_taken_for_a_recording(sound, tmp_path, encoding):
    (tmp_path / "a.mml").write_text("caffe", encoding)
    assert sound.load_music(tmp_path / "a.mml").seconds == 2.5
