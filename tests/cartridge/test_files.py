import pytest

from vconsole.cartridge.files import atomic_file, data_folder, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "new folder" / "save"
    write_atomically(path, b"old")
    with pytest.raises(OSError) as caught, atomic_file(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert caught.value.filename == str(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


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
