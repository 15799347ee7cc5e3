import json
import random
import struct
import tempfile
import zipfile
from pathlib import Path

import pytest

from vconsole import NES, CartridgeError, load
from vconsole.cartridge import archive
from vconsole.cartridge.archive import Manifest, read_manifest, unpack, write_archive
from vconsole.cartridge.locate import find

SAMPLE = Path(__file__).parent / "samples/version1.vcart"
MANIFEST = {
    "format": "vconsole-cart",
    "version": 1,
    "name": "x",
    "main": "main.py",
    "title": "X",
    "profile": "gbc",
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "a/b/scratch"
    folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def zipped(folder, files=(), method=zipfile.ZIP_DEFLATED, **fields):
    with zipfile.ZipFile(folder / "x.vcart", "w", method) as made:
        made.writestr("vcart.json", json.dumps(MANIFEST | fields))
        made.writestr("files/main.py", "")
        for name, data in dict(files).items():
            made.writestr(name, data)
    return folder / "x.vcart"


def test_version_1_still_plays_and_keeps_its_name_when_renamed(tmp_path):
    assert read_manifest(SAMPLE) == Manifest("sample", "main.py", "Sample, première", "nes")
    renamed = tmp_path / "copy (2).VCART"
    renamed.write_bytes(SAMPLE.read_bytes())
    console = load(renamed)
    console.step()
    assert (console.profile, bytes(console.sram[0:3]), find(renamed).name) == (NES, b"\x29ok", "sample")


def test_the_same_files_give_the_same_bytes(tmp_path):
    manifest, folder = unpack(SAMPLE)
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}
    write_archive(tmp_path / "one.vcart", manifest, files)
    (folder / "main.py").touch()
    write_archive(tmp_path / "two.vcart", manifest, dict(reversed(files.items())))
    assert (tmp_path / "one.vcart").read_bytes() == (tmp_path / "two.vcart").read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "../out",
        "a/../../out",
        "/out",
        "..\\out",
        "C:out",
        "nul.txt",
        "a./b",
        "MAIN.py",
        "main.py/b",
        "a/" * 40 + "b",
    ],
)
def test_unsafe_names_are_refused_before_anything_is_written(tmp_path, name):
    path = zipped(tmp_path, {f"files/{name}": "text"})
    with pytest.raises(CartridgeError, match=r"not safe|one file on some|both a file|folders deep"):
        unpack(path)
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]
    with pytest.raises(CartridgeError, match="Rename that file"):
        write_archive(tmp_path / "y.vcart", read_manifest(path), {"main.py": path, name: path})


def test_a_link_becomes_a_plain_file(tmp_path):
    link = zipfile.ZipInfo("files/link")
    link.external_attr = 0o120777 << 16
    _, folder = unpack(zipped(tmp_path, {link: ".."}))
    assert not (folder / "link").is_symlink()
    assert (folder / "link").read_text() == ".."


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"version": 2}, "version 2 .*\nUpgrade"),
        ({"format": "other"}, "not that of a cartridge"),
        ({"main": "../main.py"}, "main program"),
        ({"name": 5}, "gives no name"),
        ({"title": "x" * 70_000}, "damaged"),
        ({"method": zipfile.ZIP_BZIP2}, "other than deflate"),
    ],
)
def test_a_bad_manifest_is_explained(tmp_path, fields, words):
    with pytest.raises(CartridgeError, match=words):
        unpack(zipped(tmp_path, **fields))


def claiming(path, size):
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
    path.write_bytes(data)
    return path


def test_an_archive_cannot_unpack_without_limit(tmp_path, scratch, monkeypatch):
    files = {"files/zeros": bytes(1 << 20)}
    with pytest.raises(CartridgeError, match="unpacks to 513 MiB, and the limit is 512"):
        unpack(claiming(zipped(tmp_path, files), 513 << 20))
    with pytest.raises(CartridgeError, match="damaged"):
        unpack(claiming(zipped(tmp_path, files), 10))
    assert sum(path.stat().st_size for path in scratch.rglob("*") if path.is_file()) <= 10
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    with pytest.raises(CartridgeError, match="holds 4 files"):
        unpack(zipped(tmp_path, {f"files/{name}": "" for name in "abc"}))


def test_a_damaged_archive_is_refused_or_gives_only_true_files(tmp_path):
    rng, whole, refused = random.Random(1), SAMPLE.read_bytes(), 0
    main = (unpack(SAMPLE)[1] / "main.py").read_bytes()
    for case in range(300):
        data = bytearray(whole[: rng.randrange(1, len(whole))] if case % 10 == 0 else whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        (tmp_path / f"{case}.vcart").write_bytes(data)
        try:
            assert find(tmp_path / f"{case}.vcart").main.read_bytes() == main
        except CartridgeError:
            refused += 1
    assert refused > 150
