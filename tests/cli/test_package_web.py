"""The web export, as far as it needs no network, compiler or browser. tools/check_web.py covers the rest."""

import hashlib
import json
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

from bios.predecoded import predecode
from tools import web_samples
from tools.harness.command import environment, write_cartridge
from vconsole import CartridgeError, load
from vconsole.cartridge.locate import find
from vconsole.cli.options import UsageError
from vconsole.cli.packaging import output
from vconsole.cli.packaging.contents import files_of, imports_of
from vconsole.cli.packaging.web import controls, kernels, python_files, runtime
from vconsole.cli.packaging.web.font_sizes import FontSizes
from vconsole.cli.packaging.web.imports import game_libraries

STDLIB = {"json", "threading", "urllib"}
READ_WITHOUT_DECODERS = """
import json, sys
from pathlib import Path
sys.modules.update(dict.fromkeys(["PIL", "soundfile", "freetype"]))
from vconsole import load
from vconsole.host.web.game import open_game

console = load(open_game(Path.cwd(), "probe", "main.py"))
console.step()
sys.modules["main"].seen["order"] = "read"
console.step(5)
print(json.dumps(sys.modules["main"].seen["files"]))
"""


def game_files(folder, source, **modules):
    return files_of(find(write_cartridge(folder, source, **modules)))


def test_every_kind_of_file_reads_the_same_without_its_decoder(tmp_path):
    game = web_samples.write_probe(tmp_path / "game")
    files = files_of(find(game))
    (tmp_path / "decoded").mkdir()
    predecode(list(files.values()), tmp_path / "decoded", FontSizes(files).of)
    command = [sys.executable, "-c", READ_WITHOUT_DECODERS]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == web_samples.files_as_read(load(game))


def test_each_library_of_the_core_is_pure_python_or_is_replaced_in_a_page():
    libraries = python_files.core_libraries(imports_of(python_files.core_files()))
    assert {"defusedxml", "mido"} <= set(libraries)


def test_every_default_key_has_a_name_in_the_browser():
    keys = controls.key_bindings()
    assert keys["KeyZ"] == {"pad": 0, "buttons": 16}
    assert keys["Comma"]["pad"] == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import pygame", "pygame, which needs compiled code"),
        ("from PIL import Image", "PIL, which needs compiled code"),
        ("import threading", "threading, which does not work in a browser"),
        ("from urllib import request", "urllib.request, which does not work"),
        ("import venv", "venv, which the browser's Python does not have"),
        ("import vconsole.testing", "vconsole.testing, which does not work"),
        ("__import__('no_such_library')", "no_such_library, which is not installed"),
    ],
)
def test_an_import_that_would_fail_later_is_refused(tmp_path, line, words):
    files = game_files(tmp_path, "import level", level=f"def later():\n    {line}")
    with pytest.raises(CartridgeError, match=f"level.py imports {words}"):
        game_libraries(files, STDLIB)


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    import pygame\nexcept ImportError:\n    pass",
        "if sys.platform != 'emscripten':\n    import threading",
        "if __name__ == '__main__':\n    import PIL",
        "if TYPE_CHECKING:\n    import pygame",
        "import json, math, numpy.fft, bios",
    ],
)
def test_an_import_that_cannot_fail_in_the_page_is_accepted(tmp_path, source):
    assert game_libraries(game_files(tmp_path, source), STDLIB) == {}


def test_a_pure_library_is_shipped_with_what_it_requires(tmp_path):
    files = python_files.library_files(game_libraries(game_files(tmp_path, "import mido"), STDLIB))
    assert {"mido/__init__.py", "packaging/version.py"} <= set(files)
    assert f"mido-{metadata.version('mido')}.dist-info/METADATA" in files


@pytest.mark.parametrize(
    ("source", "sizes"),
    [
        ("bios.Font.load('fonts/a.ttf'); Font.load('a.ttf', size=(9, 16))", {None, 16}),
        ("import layout; Font.load(HERE / 'a.ttf', layout.BIG)", {20}),
        ("from bios import Font as F; F.load(name, 12); F.load('b.ttf', 30)", {12}),
        ("def load(cell): Font.load('sheet.png', cell)", set()),
    ],
)
def test_a_fonts_sizes_are_read_from_the_source(tmp_path, source, sizes):
    assert FontSizes(game_files(tmp_path, source, layout="BIG = 20")).of(tmp_path / "a.ttf") == sizes


@pytest.mark.parametrize(
    "source",
    [
        "for size in (8, 9): Font.load('a.ttf', size)",
        "size = 8; size += 1; Font.load('a.ttf', size)",
        "def font(size=8): Font.load(name, size)",
        "Font.load('a.ttf', **options)",
        "Font.load(*arguments)",
    ],
)
def test_a_size_that_is_computed_is_refused(tmp_path, source):
    with pytest.raises(CartridgeError, match=r'(?s)main.py", line 1.*a.ttf.*number or a constant'):
        FontSizes(game_files(tmp_path, source)).of(tmp_path / "a.ttf")


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """The files that a stand-in for both registries has. It is offline when there are none."""
    published = {}

    def download(name):
        def fetch(folder):
            if not published:
                raise OSError("no route")
            (folder / name).write_bytes(published[name])

        return runtime.Download(name, hashlib.sha256(name.encode()).hexdigest(), fetch)

    monkeypatch.setenv("VCONSOLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(runtime, "PYODIDE", download("p.tgz"))
    monkeypatch.setattr(runtime, "NUMPY", download("n.whl"))
    return published


def test_the_runtime_is_checked_and_then_fetched_only_once(registry, tmp_path):
    with pytest.raises(CartridgeError, match=r"(?s)not in the cache.*no route.*--runtime"):
        runtime.find_runtime(None, print)
    registry.update({"p.tgz": b"p.tgz", "n.whl": b"tampered"})
    with pytest.raises(CartridgeError, match="n.whl does not have the expected hash"):
        runtime.find_runtime(None, print)
    registry["n.whl"] = b"n.whl"
    fetched = runtime.find_runtime(None, print)
    registry.clear()
    assert runtime.find_runtime(None, print) == runtime.find_runtime(tmp_path / "cache", print) == fetched
    with pytest.raises(CartridgeError, match="p.tgz is not there"):
        runtime.find_runtime(tmp_path, print)


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "distribution", missing)
    with pytest.raises(CartridgeError, match=r'pip install "\.\[web\]"'):
        kernels.build_kernels(print)


def test_only_an_earlier_page_is_replaced_and_none_is_shipped(tmp_path):
    (tmp_path / "a-web/player").mkdir(parents=True)
    (tmp_path / "a-web/player" / output.PAGE_INFO).touch()
    for name, comment in (("a-web.zip", output.PAGE_INFO), ("mine.zip", "")):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.comment = comment.encode()
    assert set(game_files(tmp_path, "")) == {"main.py", "mine.zip"}
    output.check_replaceable(tmp_path / "a-web", "web")
    output.check_replaceable(tmp_path / "a-web.zip", "web")
    with pytest.raises(UsageError, match="in the way"):
        output.check_replaceable(tmp_path / "mine.zip", "web")
