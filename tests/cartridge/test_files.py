import subprocess
import sys

import pytest

from vconsole.cartridge.files import atomic_file, data_folder, spooled_file, write_atomically


@pytest.mark.parametrize("opened", [atomic_file, spooled_file])
def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, opened):
    path = tmp_path / "new folder" / "save"
    write_atomically(path, b"old")
    with pytest.raises(OSError) as caught, opened(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert caught.value.filename == str(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_atomically(tmp_path / "link", b"data")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"data"


def test_the_variable_moves_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VCONSOLE_DATA", str(tmp_path))
    assert data_folder("saves") == tmp_path / "saves"
    monkeypatch.delenv("VCONSOLE_DATA")
    assert data_folder().name == "vconsole"


def test_a_run_that_dies_leaves_no_draft_of_its_captures(tmp_path):
    game, out = tmp_path / "game.py", tmp_path / "out"
    game.write_text("import os\ndef main(console):\n    yield\n    yield\n    os._exit(9)")
    out.mkdir()
    flags = ["--headless", "--gif", out / "a.gif", "--wav", out / "a.wav"]
    assert subprocess.run([sys.executable, "-m", "vconsole", "run", game, *flags]).returncode == 9
    assert not list(out.iterdir())
