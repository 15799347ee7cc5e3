import json
import zlib
from base64 import b64encode
from pathlib import Path

import pytest

from vconsole import Button, CartridgeError
from vconsole.cartridge import recording
from vconsole.cartridge.recording import read_recording
from vconsole.testing import replay

SAMPLES = Path(__file__).parent / "samples"
SAMPLE = SAMPLES / "version1.vrec"


def read(tmp_path, data):
    (tmp_path / "r.vrec").write_bytes(data)
    return read_recording(tmp_path / "r.vrec")


def test_a_file_of_version_1_still_reads_and_plays():
    _, start, inputs = read_recording(SAMPLE)
    assert (start.id, start.profile, start.expanded, start.seed) == ("sample", "snes", False, 7)
    assert start.sram == b"\x2a" + bytes(32767)
    assert list(inputs) == [
        (0, 0),
        (Button.RIGHT, 0),
        (Button.RIGHT | Button.A, Button.UP),
        (0, Button.START),
    ]
    assert all(inputs.checksum(index) is not None for index in range(4))
    assert replay(SAMPLES / "sample.py", SAMPLE).steps == 4


def test_a_file_cut_anywhere_keeps_every_whole_step(tmp_path):
    data, whole = SAMPLE.read_bytes(), list(read_recording(SAMPLE).inputs)
    first_step = data.index(b"\n")
    for length in range(first_step, len(data)):
        kept = list(read(tmp_path, data[:length]).inputs)
        assert kept == whole[: len(kept)]
        assert len(kept) >= (length - first_step) // len("\n0000 0000 00000000")


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("ascii", "\n\n")]
)
def test_a_file_that_went_through_an_editor(tmp_path, encoding, newline):
    text = (SAMPLE.read_text() + "\n").replace("\n", newline)
    assert list(read(tmp_path, text.encode(encoding)).inputs) == list(read_recording(SAMPLE).inputs)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "Upgrade vconsole"),
        ({"format": "other"}, "header"),
        ({"seed": "7"}, '"seed"'),
        ({"profile": "n64"}, "n64"),
        ({"sram": "?"}, "save is damaged"),
        ({"sram": b64encode(zlib.compress(bytes(1 << 22))).decode()}, "save is damaged"),
    ],
)
def test_a_bad_header_is_explained(tmp_path, change, words):
    header = json.loads(SAMPLE.read_text().splitlines()[0])
    with pytest.raises(CartridgeError, match=words):
        read(tmp_path, json.dumps(header | change).encode())


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n", b"[" * 100_000])
def test_other_files_are_refused(tmp_path, data):
    with pytest.raises(CartridgeError, match="header"):
        read(tmp_path, data)


def test_damage_in_the_middle_names_its_line(tmp_path):
    with pytest.raises(CartridgeError, match="line 3"):
        read(tmp_path, SAMPLE.read_bytes().replace(b"\n0008", b"\nzzzz"))


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(recording, "MOST_FILE_BYTES", 100)
    with pytest.raises(CartridgeError, match="larger than"):
        read_recording(SAMPLE)
