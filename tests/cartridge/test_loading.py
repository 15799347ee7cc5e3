import os
import random
import sys
from types import ModuleType

import pytest

from tools.harness.command import write_cartridge
from vconsole import GENESIS, NES, SNES, CartridgeError, load
from vconsole.cartridge import bundled_names
from vconsole.hardware import running_console

IDLE = "def main(console):\n    while True:\n        yield\n"
LEVELS = """
import importlib
import level

def main(console):
    while True:
        import level as again
        deep = importlib.import_module("worlds.one.boss")
        again.visits += 1
        console.sram[:3] = bytes([level.NUMBER, level.visits, deep.NUMBER])
        yield
"""
DICE = """
import random
import numpy as np

FIRST = random.randrange(256)

def main(console):
    while True:
        rolls = [FIRST, random.randrange(256), np.random.randint(256), console.rng.randrange(256)]
        console.sram[:4] = bytes(rolls)
        yield
"""


def with_levels(folder, number):
    write_cartridge(folder / "worlds" / "one", "", boss=f"NUMBER = {number * 10}")
    return write_cartridge(folder, LEVELS, level=f"NUMBER = {number}\nvisits = 0")


def stepped(console):
    console.step()
    return console.sram[:4]


def test_cartridges_with_modules_of_one_name_stay_apart(tmp_path):
    first, second = load(with_levels(tmp_path / "a", 1)), load(with_levels(tmp_path / "b", 2))
    twin = load(tmp_path / "a")
    seen = [tuple(stepped(console)[:3]) for console in (first, second, first, twin, second)]
    assert seen == [(1, 1, 10), (2, 1, 20), (1, 2, 10), (1, 1, 10), (2, 2, 20)]
    assert not list(tmp_path.rglob("__pycache__"))


def test_the_host_gets_its_own_module_back(tmp_path, monkeypatch):
    idle = load(write_cartridge(tmp_path / "idle", IDLE))
    ours = ModuleType("level")
    monkeypatch.setitem(sys.modules, "level", ours)
    assert stepped(load(with_levels(tmp_path / "a", 7)))[0] == 7
    idle.step()
    assert sys.modules["level"] is ours


def test_random_numbers_depend_on_the_seed_and_not_on_other_consoles(tmp_path):
    write_cartridge(tmp_path, DICE)
    alone = load(tmp_path, seed=5)
    expected = [stepped(alone) for _ in range(6)]
    random.random()
    first, other = load(tmp_path, seed=5), load(tmp_path, seed=-6)
    rolls = [(stepped(first), stepped(other)) for _ in range(6)]
    assert [ours for ours, _ in rolls] == expected
    for place in range(4):
        assert any(ours[place] != theirs[place] for ours, theirs in rolls)


def test_numpy_random_starts_as_if_given_the_seed(tmp_path):
    write_cartridge(tmp_path, DICE)
    console = load(tmp_path, seed=0)
    assert [stepped(console)[2] for _ in range(4)] == [172, 47, 117, 192]


@pytest.mark.parametrize(("opening", "encoding"), [("", "utf-8-sig"), ("# coding: cp1251\n", "cp1251")])
def test_the_top_level_runs_on_the_written_profile_in_any_source_encoding(tmp_path, opening, encoding):
    source = opening + "PROFILE = 'nes'  # Замок\nfrom vconsole.hardware import running_console\n"
    source += "assert running_console().profile.width == 256\n" + IDLE
    (tmp_path / "main.py").write_bytes(source.encode(encoding))
    assert load(tmp_path).profile == NES


@pytest.mark.parametrize("name", ["my game.py", "jeu été.v2.py", "遊戲/main.py", "random.py"])
def test_odd_names_a_bom_and_crlf(tmp_path, name):
    path = tmp_path / "un dossier ñ" / name
    path.parent.mkdir(parents=True)
    source = "import dataclasses, random\n@dataclasses.dataclass\nclass Word:\n  text: 'str' = 'é'\n"
    source += "def main(console):\n  console.sram[0] = ord(Word().text) + random.randrange(1)\n  yield\n"
    path.write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    assert stepped(load(path))[0] == 0xE9


def test_assets_are_beside_the_cartridge_whatever_the_working_folder(tmp_path, monkeypatch):
    source = "from vconsole.hardware import running_console\nROOT = running_console().asset_root\n"
    source += "PROFILE = 'nes'\ndef main(console):\n  console.sram[0] = ROOT == console.asset_root\n  yield\n"
    write_cartridge(tmp_path / "game", source)
    monkeypatch.chdir(tmp_path)
    console = load("game")
    monkeypatch.chdir(os.sep)
    assert console.asset_root == (tmp_path / "game").resolve()
    assert stepped(console)[0] == 1


def test_the_header_chooses_the_machine_and_the_caller_overrides_it(tmp_path):
    write_cartridge(tmp_path, "PROFILE = 'SNES'\nEXPANDED = True\n" + IDLE)
    assert load(tmp_path).profile == SNES.expand()
    assert load(tmp_path, profile="genesis", expanded=False).profile == GENESIS
    assert load(tmp_path, profile=NES).profile == NES.expand()
    with pytest.raises(ValueError, match="gbc, nes, snes, genesis"):
        load(tmp_path, profile="n64")


def test_a_main_that_returns_a_generator_sees_the_starting_save(tmp_path):
    source = "def loop(console, lives):\n  console.sram[1] = lives\n  yield\n"
    write_cartridge(tmp_path, source + "def main(console):\n  return loop(console, console.sram[0] + 1)\n")
    console = load(tmp_path, sram=b"\x08")
    assert stepped(console)[:2] == b"\x08\x09"
    console.step()
    assert console.halted


def test_an_edit_of_the_same_size_in_the_same_instant_is_seen(tmp_path):
    level = with_levels(tmp_path, 1) / "level.py"
    assert stepped(load(tmp_path))[0] == 1
    before = level.stat()
    level.write_text(level.read_text().replace("1", "2"))
    os.utime(level, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stepped(load(tmp_path))[0] == 2


def test_a_bundled_name_gives_way_to_a_cartridge_here_but_not_to_any_folder(tmp_path, monkeypatch):
    assert "hello" in bundled_names()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hello").mkdir()
    assert load("hello").asset_root.parent.name == "cartridges"
    write_cartridge(tmp_path / "hello", IDLE)
    assert load("hello").asset_root == (tmp_path / "hello").resolve()


def test_what_is_not_a_cartridge(tmp_path):
    (tmp_path / "notes.txt").write_text("")
    for typed, words in (
        (tmp_path, "no main.py"),
        (tmp_path / "notes.txt", "not a cartridge"),
        ("helo", "mean hello"),
    ):
        with pytest.raises(CartridgeError, match=words):
            load(typed)


@pytest.mark.parametrize("line", ['PROFILE = "nes"', "PROFILE: str = 'NES'", "PROFILE = vconsole.NES"])
def test_motion_made_at_the_top_level_counts_the_cartridges_own_frames(tmp_path, line):
    source = f"import bios, vconsole\nTICKS = bios.ticks_for_duration(2)\n{line}\n"
    source += "def main(console):\n    console.sram[0] = TICKS\n    yield\n"
    console = load(write_cartridge(tmp_path / "game", source))
    console.step()
    assert console.sram[0] == 120  # 119 on the GBC


FROM_LIB = """
import pathlib, sys
sys.path.append(str(pathlib.Path(__file__).parent / "lib"))
import rules

def main(console):
    while True:
        yield
        from deep import late
        console.sram[:2] = bytes([rules.NUMBER, late.NUMBER])
"""


def test_modules_found_through_sys_path_belong_to_their_cartridge(tmp_path):
    def with_lib(name, number):
        write_cartridge(tmp_path / name / "lib", "", rules=f"NUMBER = {number}")
        write_cartridge(tmp_path / name / "lib/deep", "", late=f"NUMBER = {number * 10}")
        return load(write_cartridge(tmp_path / name, FROM_LIB))

    first = with_lib("a", 1)
    second = with_lib("b", 2)
    first.step(2)
    second.step(2)
    edited = with_lib("a", 3)
    edited.step(2)
    assert [list(console.sram[:2]) for console in (first, second, edited)] == [[1, 10], [2, 20], [3, 30]]
    assert sum(entry.startswith(str(tmp_path)) for entry in sys.path) == 1
    assert not list(tmp_path.rglob("*.pyc"))


THREADED = """
import importlib
from concurrent.futures import ThreadPoolExecutor
from bios.files.reading import resolve

def work():
    return len(resolve("level.py").read_text()) + importlib.import_module("level").NUMBER

POOL = ThreadPoolExecutor(1)
AT_THE_TOP = POOL.submit(work).result()

def main(console):
    while True:
        console.sram[:2] = bytes([AT_THE_TOP, POOL.submit(work).result()])
        yield
"""


def test_a_cartridges_threads_find_its_files_and_modules(tmp_path):
    first = load(write_cartridge(tmp_path / "a", THREADED, level="NUMBER = 1"))
    second = load(write_cartridge(tmp_path / "b", THREADED, level="NUMBER = 20"))
    assert [list(stepped(console)[:2]) for console in (first, second)] == [[11, 11], [31, 31]]
    assert running_console() is None
