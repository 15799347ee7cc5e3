"""Saves across real sessions."""

import contextlib
import shutil
import time

import pytest

from bios.saves import Save
from vconsole.cartridge.recording import read_recording
from vconsole.host.desktop.saves.file import SaveFile, save_folder
from vconsole.host.desktop.saves.store import DiskStore
from vconsole.host.session.saves import SaveKeeper
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup

GAME = """
from bios.saves import Save
ID = "counter"
def main(console):
    save = Save(console, {"steps": 0})
    while True:
        save["steps"] += 1
        assert save["steps"] != 100
        yield
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("VCONSOLE_DATA", str(tmp_path / "data"))
    (tmp_path / "games").mkdir()
    path = tmp_path / "games" / "counter.py"
    path.write_text(GAME)
    return path


@contextlib.contextmanager
def playing(game, steps, **setup):
    with contextlib.closing(Session(game, Setup(**setup), listeners=[SaveKeeper(DiskStore)])) as session:
        for _ in range(steps):
            session.advance()
        yield session


def count_after(game, steps, **setup):
    with playing(game, steps, **setup) as session:
        return Save(session.console).get("steps")


def test_a_save_follows_the_id_when_the_game_moves(game, tmp_path):
    assert count_after(game, 3) == 3
    assert count_after(shutil.move(game, tmp_path / "renamed.py"), 2) == 5
    assert not list((tmp_path / "games").rglob("*.sav"))


def test_a_save_reaches_the_disk_while_the_game_runs(game):
    with playing(game, 5) as session:
        deadline = time.monotonic() + 10
        while SaveFile(save_folder("counter"), print).load() != session.console.sram.dump():
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_what_was_saved_just_before_a_crash_is_kept(game):
    with playing(game, 200) as session:
        assert session.fault
    assert count_after(game, 0) == 100


def test_a_replay_neither_reads_nor_writes_the_save(game, tmp_path):
    count_after(game, 2)
    count_after(game, 3, record_to=tmp_path / "run.vrec")
    count_after(game, 10)
    assert count_after(game, 4, replay=read_recording(tmp_path / "run.vrec")) == 6
    assert count_after(game, 0) == 15


def test_saving_goes_on_after_a_rewind(game):
    with playing(game, 20) as session:
        session.seek(10)
        session.play_on()
        session.continue_rerun()
        session.advance()
    assert count_after(game, 0) == 11


def test_each_game_of_a_session_has_its_own_save(game):
    other = game.with_name("other.py")
    other.write_text(GAME.replace('"counter"', '"other"'))
    with playing(game, 3) as session:
        session.switch(other)
        session.advance()
    assert (count_after(game, 0), count_after(other, 0)) == (3, 1)


def test_play_goes_on_when_nothing_can_be_written(game, tmp_path, capsys):
    (tmp_path / "data").write_text("a file where the folder should be")
    assert count_after(game, 30) == 30
    said = capsys.readouterr().err
    assert said.count("Cannot save") == 1 and "could not be saved" in said
