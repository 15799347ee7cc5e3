"""All of packaging but PyInstaller's own work, which tools/check_package.py covers."""

import json
import os
import runpy
import subprocess
import sys
import zipfile

import pytest

from tools.folders import ROOT
from tools.harness.command import TALLY, environment, write_cartridge
from vconsole import CartridgeError, load
from vconsole.cartridge.loader import power_on
from vconsole.cartridge.locate import find
from vconsole.cli import package, player
from vconsole.cli.commands import dispatch
from vconsole.cli.options import UsageError
from vconsole.cli.packaging import output
from vconsole.cli.packaging.contents import files_of, imports_of
from vconsole.cli.packaging.pyinstaller_spec import _excluded, _our_modules
from vconsole.host.desktop.icon import read_icon
from vconsole.testing import assert_picture


def touch(folder, *names, text=""):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def a_build(folder, text):
    return touch(folder, f"_internal/{player.PLAYER_INFO}", output.program_name(folder.name), text=text)


def test_only_the_games_own_files_are_taken(tmp_path):
    wanted = ["main.py", "art/a b.png", "levels/one.py", "build/map.tmx", "env/sky.png"]
    litter = [
        ".git/config",
        ".env",
        "v/pyvenv.cfg",
        "v/x.py",
        "__pycache__/a.pyc",
        "test_game.py",
        "a.vcart",
        "dist/game.zip",
    ]
    touch(tmp_path, *wanted, *litter)
    a_build(tmp_path / "out/game", "")
    (tmp_path / "single").write_bytes(b"\x7fELF" + bytes(99) + player.PLAYER_INFO.encode())
    assert sorted(files_of(find(tmp_path))) == sorted(wanted)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_links_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "game/main.py", "shared/a.png")
    (tmp_path / "game/art").symlink_to(tmp_path / "shared")
    (tmp_path / "game/up").symlink_to(tmp_path)
    (tmp_path / "game/broken").symlink_to(tmp_path / "nothing")
    assert sorted(files_of(find(tmp_path / "game"))) == ["art/a.png", "main.py"]


def test_a_lone_file_leaves_its_neighbouring_games(tmp_path):
    touch(tmp_path, "pong.py", "ball.png", "other/main.py")
    assert sorted(files_of(find(tmp_path / "pong.py"))) == ["ball.png", "pong.py"]


def test_imports_are_found_in_modules_that_nothing_imports(tmp_path):
    level = "def f():\n    from xml.dom import minidom\n    importlib.import_module('csv')"
    write_cartridge(tmp_path, "import bios, helper", helper="import colorsys", level=level)
    assert imports_of(files_of(find(tmp_path))) == ["bios", "colorsys", "csv", "xml.dom", "xml.dom.minidom"]
    write_cartridge(tmp_path, "", level="def (")
    with pytest.raises(CartridgeError, match="level.py cannot be read"):
        imports_of(files_of(find(tmp_path)))


def test_what_a_game_imports_is_never_trimmed_away():
    assert {"sqlite3", "ssl", "PIL._webp"} <= set(_excluded({"colorsys"}))
    assert not {"sqlite3", "ssl", "PIL._webp"} & set(_excluded({"sqlite3.dbapi2", "ssl", "PIL"}))
    assert {"bios.assets.report", "vconsole.hardware.ppu.kernels.numpy.backend"} <= set(_our_modules())


def test_a_new_build_keeps_what_the_user_added(tmp_path):
    target = touch(a_build(tmp_path / "game", "old"), "README.txt", "_internal/stale")
    with pytest.raises(UsageError):
        output.check_replaceable(target, "onefile")
    output.check_replaceable(target, "folder")
    output.put_in_place(a_build(tmp_path / "landing/game", "new"), target)
    assert (target / output.program_name("game")).read_text() == "new"
    assert (target / "README.txt").exists() and not (target / "_internal/stale").exists()


@pytest.mark.parametrize("failing", [0, 1, 2])
def test_a_failed_move_leaves_the_earlier_build(tmp_path, monkeypatch, failing):
    target, calls, rename = touch(a_build(tmp_path / "game", "old"), "README.txt"), [], os.rename

    def flaky(*paths):
        calls.append(paths)
        if len(calls) == failing + 1:
            raise OSError("the disk has gone")
        rename(*paths)

    monkeypatch.setattr(os, "rename", flaky)
    with pytest.raises(OSError, match="disk"):
        output.put_in_place(a_build(tmp_path / "landing/game", "new"), target)
    assert (target / output.program_name("game")).read_text() == "old"
    assert (target / "README.txt").exists()


def test_nothing_but_an_earlier_build_is_replaced(tmp_path, capsys):
    game = write_cartridge(tmp_path / "game", TALLY)
    touch(tmp_path, "out/game/notes.txt", "file")
    for folder, words in ((tmp_path, "the game itself"), ("out", "in the way"), ("file", "is a file")):
        assert dispatch(["package", str(game), "-o", str(tmp_path / folder)]) == 2
        assert words in capsys.readouterr().err
    assert package._file_name("../a:b\n") == "_a_b_"


def test_an_archive_is_played_before_it_replaces_the_last(tmp_path, capsys):
    game = write_cartridge(tmp_path / "my game", TALLY, tool="import no_such_library")
    command = ["package", str(game), "--format", "cart", "-o", str(game / "dist")]
    assert dispatch(command) == 0
    said, built = capsys.readouterr(), game / "dist/my game.vcart"
    assert "matches the source" in said.out and "no_such_library, which is not installed" in said.err
    with zipfile.ZipFile(built) as made:
        assert made.namelist() == ["vcart.json", "files/main.py", "files/tool.py"]
    before = built.read_bytes()
    touch(game, ".hidden")
    reading = "from pathlib import Path\nif (Path(__file__).parent / '.hidden').exists():\n"
    write_cartridge(
        game,
        reading
        + "    open(Path(__file__).parent / '.hidden').close()\n    import random; random.random()"
        + TALLY,
    )
    assert dispatch(command) == 1
    errors = capsys.readouterr().err
    assert "does not look like the source" in errors and ".hidden, which is not shipped" in errors
    assert built.read_bytes() == before and list(built.parent.iterdir()) == [built]


def run_player(home, *flags):
    start = "import pathlib, sys; from vconsole.cli.player import main; sys.exit(main(pathlib.Path()))"
    command = [sys.executable, "-c", start, "--headless", "--frames", "5", *flags]
    variables = environment(VCONSOLE_DATA=home / "data")
    return subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)


def test_a_player_logs_a_fault_and_says_where(tmp_path):
    write_cartridge(tmp_path / "cartridge", "def main(console):\n    yield\n    1 / 0")
    (tmp_path / player.PLAYER_INFO).write_text(
        json.dumps({"name": "../x", "main": "main.py", "title": "100%"})
    )
    done = run_player(tmp_path, "--seed", "77")
    [log] = (tmp_path / "data" / "logs").glob("*.log")
    assert done.returncode == 1 and str(log) in done.stderr
    assert "line 3" in log.read_text() and "ZeroDivisionError" in log.read_text()
    assert "Seed: 77" in log.read_text()


def test_a_native_crash_is_reported_once_at_the_next_start_with_its_seed(tmp_path):
    crashes_on_seed_5 = """
        import faulthandler, random
        def main(console):
            if console.rng.random() == random.Random(5).random():
                faulthandler._sigabrt()
            yield
    """
    write_cartridge(tmp_path / "cartridge", crashes_on_seed_5)
    (tmp_path / player.PLAYER_INFO).write_text(json.dumps({"name": "g", "main": "main.py", "title": "G"}))
    reported = [
        "crashed last time" in run_player(tmp_path, "--seed", seed).stderr for seed in ("5", "6", "7")
    ]
    [log] = (tmp_path / "data" / "logs").glob("*.log")
    assert reported == [False, True, False]
    assert "Seed: 5" in log.read_text() and "line 4" in log.read_text()


def test_an_icon_is_enlarged_without_blur_and_a_bad_one_is_named(tmp_path):
    assert read_icon(tmp_path).size == (256, 256)
    assert len(read_icon(tmp_path).getcolors()) == 4
    with pytest.raises(CartridgeError, match="icon.png"):
        read_icon(touch(tmp_path, "icon.png", text="not a picture"))


@pytest.mark.parametrize("name", ["demo", "Ёж's $title {x}", "-a'; 1 + '"])
def test_a_new_game_passes_its_own_tests_under_any_name(tmp_path, name):
    assert dispatch(["new", str(tmp_path / name)]) == 0
    assert power_on(tmp_path / name).header.id[:-7] == name
    tests = {
        key: test for key, test in runpy.run_path(tmp_path / name / "test_game.py").items() if "test_" in key
    }
    assert len(tests) == 3
    for test in list(tests.values())[: None if name == "demo" else 1]:
        test()


def test_a_new_game_is_seen_and_heard(tmp_path):
    dispatch(["new", str(tmp_path)])
    console = load(tmp_path)
    console.step(3)
    assert abs(console.audio).max() > 1000
    console.step(120)
    assert_picture(console, "../golden/new/caught.png")


def test_strict_mypy_accepts_a_new_game_and_finds_a_misspelt_sprite_field(tmp_path):
    pytest.importorskip("mypy")
    dispatch(["new", str(tmp_path)])
    source = (tmp_path / "main.py").read_text("utf-8")
    (tmp_path / "misspelt.py").write_text(source.replace("cat.flip_x", "cat.flipx"), "utf-8")
    # Running in the checkout lets mypy use the cache that linting has filled.
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "main.py", tmp_path / "misspelt.py"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    [error] = [line for line in report.splitlines() if ": error:" in line]
    assert "misspelt.py" in error and '"Sprite" has no attribute "flipx"' in error


def test_new_never_overwrites(tmp_path):
    touch(tmp_path, "taken/notes.txt", "file", "repository/.gitignore", text="mine")
    for name in ("taken", "file"):
        assert dispatch(["new", str(tmp_path / name)]) == 2
    assert dispatch(["new", ""]) == 2
    assert os.listdir(tmp_path / "taken") == ["notes.txt"]
    assert dispatch(["new", str(tmp_path / "repository")]) == 0
    assert (tmp_path / "repository/.gitignore").read_text() == (tmp_path / "file").read_text() == "mine"
