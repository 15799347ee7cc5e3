"""What keeps a player small."""

import ctypes
import subprocess
import sys

import numpy as np
import pytest

from tests.support.needs import require_programs
from tools.sound_samples import write_recording
from vconsole.cli.packaging.decoders import decoders_for
from vconsole.cli.packaging.elf import without_gaps


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("main.py", b"sound.load_music('tune.mml')", []),
        ("main.py", b"sound.load_sample(chosen_by_the_player)", ["soundfile"]),
        ("tune.mid", b"MThd", []),
        ("Title.TTF", b"", ["freetype"]),
        ("cave.tmx", b'<data compression="zlib">', []),
        ("cave.tmx", b'<data compression="zstd">', ["zstandard"]),
        ("cave.tmj", '{"compression": "zstd"}'.encode("utf-16"), ["zstandard"]),
    ],
)
def test_a_decoder_is_packaged_only_for_a_file_that_calls_for_it(tmp_path, name, content, wanted):
    (tmp_path / name).write_bytes(content)
    assert list(decoders_for(tmp_path / name)) == wanted


def test_a_recording_is_known_by_its_content(tmp_path):
    recording = write_recording(tmp_path / "tune.ogg", np.zeros(480)).rename(tmp_path / "tune.dat")
    assert list(decoders_for(recording)) == ["soundfile"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such libraries")
def test_a_library_without_its_gaps_still_runs(tmp_path):
    require_programs("gcc")
    (tmp_path / "count.c").write_text("int count = 41; int next(void) { return ++count; }")
    padding = "-Wl,-z,max-page-size=0x200000,-z,separate-code"
    subprocess.run(
        ["gcc", "-shared", "-fPIC", padding, "count.c", "-o", "padded.so"], cwd=tmp_path, check=True
    )
    padded = (tmp_path / "padded.so").read_bytes()
    (tmp_path / "compact.so").write_bytes(compact := without_gaps(padded))
    assert len(compact) < len(padded) / 10
    assert ctypes.CDLL(str(tmp_path / "compact.so")).next() == 42


def test_a_library_of_another_format_is_left_alone():
    assert without_gaps(b"MZ" + bytes(2**17)) == b"MZ" + bytes(2**17)
