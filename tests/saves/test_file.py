"""The save on disk, and everything that can happen to it."""

import errno
import os
import random
import shutil
import threading
from pathlib import Path

import pytest
from filelock import FileLock

from tools import kill_saves
from tools.kill_saves import contents
from vconsole.cartridge.files import data_folder
from vconsole.host.desktop.saves import file as saves_file
from vconsole.host.desktop.saves.file import SaveFile, save_folder
from vconsole.host.session.save_format import UnusableSave, decode, encode

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def launch(tmp_path, reports):
    def launch():
        file = SaveFile(tmp_path / "game", reports.append)
        return file, file.load()

    return launch


@pytest.fixture
def saved(launch):
    file, _ = launch()
    assert file.write(contents(1)) and file.write(contents(2))
    return file


def test_the_kept_sample_of_version_1_still_loads_and_is_what_we_write(tmp_path, reports):
    shutil.copy(SAMPLES / "version1.sav", tmp_path / "current.sav")
    sram = SaveFile(tmp_path, reports.append).load()
    assert sram.startswith(b"VCKV") and len(sram) == 32768 and not reports
    assert encode(sram) == (SAMPLES / "version1.sav").read_bytes()


def test_a_game_that_never_saves_leaves_nothing(launch, tmp_path, reports):
    assert launch()[1] is None and not reports and not list(tmp_path.glob("game"))


def test_a_save_comes_back_and_the_one_before_is_kept(saved, launch, reports):
    assert launch()[1] == contents(2) and not reports
    assert decode((saved.folder / "previous.sav").read_bytes()) == contents(1)


def test_any_flipped_bit_or_cut_is_noticed():
    data, rng = encode(contents(1)), random.Random(0)
    for at in [*range(20), *rng.sample(range(len(data)), 60), len(data) - 1]:
        flipped = bytearray(data)
        flipped[at] ^= 1 << rng.randrange(8)
        for bad in (bytes(flipped), data[:at], data + b"\0"):
            with pytest.raises(UnusableSave):
                decode(bad)


@pytest.mark.parametrize(
    ("data", "name", "words"),
    [
        (b"", "damaged", "is damaged"),
        (encode(contents(2))[:-1], "damaged", "is damaged"),
        (b"VCSAVE\r\n\x02\0\0\0 whatever comes next", "newer", "newer version"),
    ],
    ids=["empty", "cut", "newer"],
)
def test_an_unusable_save_is_reported_set_aside_and_never_overwritten(
    saved, launch, reports, data, name, words
):
    for number in (1, 2):
        saved.path.write_bytes(data)
        file, sram = launch()
        assert sram == contents(1)
        assert words in reports[-2] and f"{name}-{number}.sav" in reports[-2] and "last good" in reports[-1]
        assert file.write(contents(3)) and launch()[1] == contents(3)
    assert [path.read_bytes() for path in saved.folder.glob(f"{name}-*")] == [data, data]


def test_with_both_files_damaged_the_game_starts_afresh(saved, launch):
    for name in ("current.sav", "previous.sav"):
        (saved.folder / name).write_bytes(name.encode())
    assert launch()[1] is None
    assert {path.read_bytes() for path in saved.folder.glob("damaged-*")} == {b"current.sav", b"previous.sav"}


@pytest.mark.parametrize("name", ["current.sav", "previous.sav"])
def test_a_file_damaged_during_play_is_set_aside_too(saved, launch, name):
    (saved.folder / name).write_bytes(b"scribble")
    assert saved.write(contents(3))
    assert (saved.folder / "damaged-1.sav").read_bytes() == b"scribble"
    assert launch()[1] == contents(3)


def refuse(number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    return refuse


def test_a_full_disk_is_reported_once_and_loses_nothing(saved, launch, reports, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse(errno.ENOSPC))
        assert not saved.write(contents(3)) and not saved.write(contents(4))
    assert len(reports) == 1 and "No space left" in reports[0]
    assert launch()[1] == contents(2)
    assert saved.write(contents(5)) and reports[-1] == "Saving works again."
    assert {path.name for path in saved.folder.iterdir()} - {"lock"} == {"current.sav", "previous.sav"}


def test_a_read_only_disk_is_still_played_from(saved, launch, reports, monkeypatch):
    saved.path.write_bytes(b"scribble")
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, refuse(errno.EROFS))
    file, sram = launch()
    assert sram == contents(1) and "left as it is" in reports[0]
    assert not file.write(contents(3)) and "Read-only" in reports[-1]
    assert saved.path.read_bytes() == b"scribble"


def test_a_save_that_could_not_be_read_at_the_start_is_not_overwritten(saved, launch, reports, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(saves_file, "open", refuse(errno.EIO), raising=False)
        file, sram = launch()
    assert sram is None and "Cannot read" in reports[0]
    assert file.write(contents(9)) and launch()[1] == contents(2)


def test_two_copies_saving_at_once_both_keep_their_progress(saved, launch, reports):
    def play(file, first):
        for number in range(first, first + 10):
            file.write(contents(number))

    threads = [threading.Thread(target=play, args=(launch()[0], first)) for first in (100, 200)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    other = decode((saved.folder / "other-copy-1.sav").read_bytes())
    assert {launch()[1], other} == {contents(109), contents(209)}
    assert len(reports) == 1 and "other-copy-1.sav" in reports[0]


def test_a_lock_that_is_never_released_is_reported_and_the_save_still_loads(
    saved, launch, reports, monkeypatch
):
    monkeypatch.setattr(saves_file, "_LOCK_TIMEOUT_S", 0.01)
    with FileLock(saved.folder / "lock"):
        assert not saved.write(contents(3))
        assert launch()[1] == contents(2)
    assert len(reports) == 1 and "another copy of the game has locked it" in reports[0]
    assert saved.write(contents(3))


def test_an_id_is_only_text():
    ids = [
        "",
        ".",
        "..",
        "../../x",
        "/etc/x",
        "C:\\x",
        "CON",
        "con",
        "a\0b",
        "a b",
        "a/b",
        "ゲーム",
        "\ud800",
        "x" * 999,
    ]
    folders = [save_folder(game_id) for game_id in ids]
    assert len({folder.name.lower() for folder in folders}) == len(ids)
    for folder in folders:
        assert folder.parent == data_folder("saves")
        assert len(folder.name) < 60 and set(folder.name) <= set("abcdefghijklmnopqrstuvwxyz0123456789-")


def test_the_folder_of_an_id_never_changes():
    assert save_folder("Moon Miner").name == "moon-miner-f037b86f268f"
    assert save_folder("Cafe\u0301") == save_folder("Caf\u00e9")


def test_kills_during_saving_lose_nothing(tmp_path):
    outcomes = kill_saves.check(5, tmp_path)
    assert outcomes["found the last completed save"] + outcomes["found the one under way"] == 5
