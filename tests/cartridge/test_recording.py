import json
import zlib
from base64 import b64encode
from pathlib import Path

import pytest

from tools.harness.command import TALLY, vconsole, write_cartridge
from vconsole import Button, CartridgeError
from vconsole.cartridge import recording
from vconsole.cartridge.recording import read_recording
from vconsole.testing import random_play, record, replay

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
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"), ("ascii", "\n\n")],
)
def test_a_file_that_went_through_an_editor(tmp_path, encoding, newline):
    text = (SAMPLE.read_text() + "\n").replace("\n", newline)
    assert list(read(tmp_path, text.encode(encoding)).inputs) == list(read_recording(SAMPLE).inputs)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "Upgrade vconsole"),
        ({"format": "other"}, "header"),
        ({"seed": "7"}, '"seed"'),
        ({"profile": "n64", "custom_profile": False}, "n64"),
        ({"profile": ["gbc"]}, '"profile"'),
        ({"custom_profile": 1}, '"custom_profile"'),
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
    monkeypatch.setattr(recording, "MAX_FILE_BYTES", 100)
    with pytest.raises(CartridgeError, match="larger than"):
        read_recording(SAMPLE)


def with_own_profile(folder, name, expanded=False):
    header = "from dataclasses import replace\nfrom vconsole import GBC\n"
    header += f"PROFILE = replace(GBC, name={name!r}, width=224)\nEXPANDED = {expanded}\n"
    return write_cartridge(folder, header + TALLY)


@pytest.mark.parametrize("expanded", [False, True])
@pytest.mark.parametrize("name", ["Wide", "GBC", "snes"])
def test_a_cartridge_replays_on_its_own_profile_whatever_that_is_called(tmp_path, name, expanded):
    game = with_own_profile(tmp_path, name, expanded)
    recorded = record(game, tmp_path / "r.vrec", random_play(5))
    replayed = replay(game, tmp_path / "r.vrec")
    assert replayed.profile == recorded.profile
    assert (replayed.screen.shape, replayed.expanded) == ((144, 224, 3), expanded)


@pytest.mark.parametrize(("flags", "custom"), [((), True), (("--profile", "gbc"), False)])
def test_the_command_tells_a_built_in_profile_from_the_cartridges_own_of_that_name(tmp_path, flags, custom):
    game = with_own_profile(tmp_path, "GBC")
    vconsole("run", game, "--headless", "--frames", 3, "--record", tmp_path / "r.vrec", *flags)
    assert (b"custom_profile" in (tmp_path / "r.vrec").read_bytes()) == custom
    done = vconsole("run", game, "--headless", "--replay", tmp_path / "r.vrec")
    assert (done.returncode, done.stdout) == (0, "3 frames matched the recording.\n")


def test_a_file_without_the_custom_profile_key_replays_on_the_cartridges_profile(tmp_path):
    game, path = with_own_profile(tmp_path, "wide"), tmp_path / "r.vrec"
    record(game, path, random_play(5))
    older = path.read_bytes().replace(b', "custom_profile": true', b"")
    assert b"custom_profile" not in older
    path.write_bytes(older)
    assert replay(game, path).profile.width == 224


def test_a_replay_is_refused_once_the_cartridge_has_lost_its_profile(tmp_path):
    record(with_own_profile(tmp_path, "wide"), tmp_path / "r.vrec", random_play(5))
    with pytest.raises(
        CartridgeError, match="custom profile 'wide', but the cartridge's PROFILE is now 'gbc'"
    ):
        replay(write_cartridge(tmp_path, TALLY), tmp_path / "r.vrec")
