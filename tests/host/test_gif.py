import errno
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from vconsole.host.desktop.capture.gif import GifWriter
from vconsole.host.desktop.capture.pictures import GifRecorder
from vconsole.host.session.session import Session

PERIOD = 4389 / 262144


def written(pictures):
    stream = io.BytesIO()
    gif = GifWriter(stream)
    for number, picture in enumerate(pictures):
        if gif.wants(number * PERIOD):
            gif.add(picture, number * PERIOD)
    gif.finish(len(pictures) * PERIOD)
    frames = ImageSequence.Iterator(Image.open(stream))
    return [(np.asarray(frame.convert("RGB")), frame.info["duration"]) for frame in frames]


def test_each_picture_is_exact_and_on_time():
    rng = np.random.default_rng(0)
    pictures = [np.zeros((12, 16, 3), np.uint8)]
    for _ in range(599):
        pictures.append(pictures[-1].copy())
        pictures[-1][rng.integers(12), rng.integers(16)] = rng.integers(256, size=3)
    elapsed_ms = 0
    for picture, duration_ms in written(pictures):
        assert np.array_equal(picture, pictures[round(elapsed_ms / 1000 / PERIOD)])
        assert duration_ms >= 20
        elapsed_ms += duration_ms
    assert elapsed_ms == 10050  # 600 frames at 59.7275 Hz


def test_a_still_picture_is_one_frame_and_many_colours_come_close():
    picture = np.zeros((32, 32, 3), np.uint8)
    picture[..., 0], picture[..., 2] = np.mgrid[:32, :32] * 4
    [(shown, duration_ms)] = written([picture] * 60)
    assert duration_ms == 1000
    assert np.abs(shown.astype(int) - picture).max() <= 8


def test_a_full_disk_ends_the_gif_but_not_the_game(tmp_path, monkeypatch, capsys):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(GifWriter, "add", fail)
    (tmp_path / "a.gif").write_bytes(b"earlier")
    session = Session("hello", listeners=[GifRecorder(tmp_path / "a.gif")])
    for _ in range(9):
        session.advance()
    assert session.position == 9 and capsys.readouterr().err.count("a.gif: No space left") == 1
    with pytest.raises(OSError, match="No space"):
        session.close()
    assert (tmp_path / "a.gif").read_bytes() == b"earlier"
