"""WAV files as programs write them."""

import struct

import numpy as np
import pytest

from bios.files.reading import AssetError
from bios.sound import Sample, Sound
from tests.support.sound import loudness, pitch, spectrum, strays_db
from vconsole import Console


def chunk(name, body, size=None):
    return name + struct.pack("<I", len(body) if size is None else size) + body + b"\0" * (len(body) % 2)


def wav(body, rate=48000, bits=16, channels=1, encoding=1, extensible=False, extra=b"", size=None):
    frame = channels * bits // 8
    fields = struct.pack(
        "<HHIIHH", 0xFFFE if extensible else encoding, channels, rate, rate * frame, frame, bits
    )
    if extensible:
        fields += struct.pack("<HHIH", 22, bits, 3, encoding) + bytes.fromhex("000000001000800000aa00389b71")
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", fields) + extra + chunk(b"data", body, size))


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "boom.wav").write_bytes(data)
        return Sound(Console()).load_sample(tmp_path / "boom.wav")

    return read


def sine(hz, rate, seconds=0.2):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(round(rate * seconds)) / rate)


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 32000, 44100, 48000, 96000, 192000])
def test_any_rate_keeps_pitch_level_and_length(read, rate):
    frames = read(wav((sine(1000, rate) * 32767).astype("<i2").tobytes(), rate)).frames
    assert len(frames) == 9600
    assert np.abs(frames[300:-300, 0] - sine(1000, 48000)[300:-300] * 32767).max() < 8
    assert strays_db(frames, 1000) < -70


@pytest.mark.parametrize("extensible", [False, True])
@pytest.mark.parametrize(("encoding", "bits"), [(1, 8), (1, 16), (1, 24), (1, 32), (3, 32), (3, 64)])
def test_any_depth(read, encoding, bits, extensible):
    values = [0, 0.5, -0.5, -1, 0.25, 0]
    if encoding == 3:
        body = np.array(values, f"<f{bits // 8}").tobytes()
    elif bits == 8:
        body = bytes(int(128 + 128 * value) for value in values)
    else:
        body = b"".join(int(v * 2 ** (bits - 1)).to_bytes(bits // 8, "little", signed=True) for v in values)
    sample = read(wav(body, bits=bits, channels=2, encoding=encoding, extensible=extensible))
    assert sample.frames.tolist() == [[0, 16384], [-16384, -32768], [8192, 0]]


def test_telephone_encodings(read):
    assert read(wav(b"\xff\x00\x80\xf0", bits=8, encoding=7)).frames[:, 0].tolist() == [0, -32124, 32124, 120]
    assert read(wav(b"\xd5\x55\xaa\x2a", bits=8, encoding=6)).frames[:, 0].tolist() == [8, -8, 32256, -32256]


def test_what_48_khz_cannot_hold_is_removed_not_folded_down():
    assert spectrum(Sample(sine(30000, 96000), 96000).frames)[1].max() < 3


def test_floats_beyond_the_range_are_clipped(read):
    body = np.array([2, -np.inf, np.nan, 1], "<f4").tobytes()
    assert read(wav(body, bits=32, encoding=3)).frames[:, 0].tolist() == [32767, -32768, 0, 32767]


@pytest.mark.parametrize("size", [None, 0, 0xFFFFFFFF, 0x7FFFF000])
def test_tags_of_odd_length_and_sizes_left_open_by_a_pipe(read, size):
    data = wav(b"\1\0\2\0", extra=chunk(b"LIST", b"odd"), size=size)
    assert read(data + (chunk(b"id3 ", b"tag") if size is None else b"")).frames.tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"OggS" + bytes(40), "an Ogg file that is damaged"),
        (b"hello", "not a WAV, Ogg"),
        (wav(bytes(100))[:-10], "cut off after 90 of its 100 bytes"),
        (wav(bytes(100))[:30], "cut off before"),
        (wav(b""), "holds no sound"),
        (wav(bytes(24), channels=6), "6 channels"),
        (wav(bytes(24), encoding=0x11), "unusual encoding"),
        (wav(bytes(24), rate=900), "the rate is 900 Hz"),
        (wav(bytes(601_000), rate=1000, bits=8), "limit is 600 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_the_cause(read, data, words):
    with pytest.raises(AssetError, match=f"boom.wav: .*{words}"):
        read(data)


def test_a_pitched_copy():
    sample = Sample(sine(440, 48000, 0.4))
    higher = sample.pitched(7)
    assert pitch(higher.frames) == pytest.approx(659.26, rel=0.001)
    assert loudness(higher.frames) == pytest.approx(loudness(sample.frames), rel=0.01)
