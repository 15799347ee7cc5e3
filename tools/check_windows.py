"""The checks of `.ci/wine`, which prepares Wine in a folder and passes that and any arguments for pytest.

It installs vconsole with no C compiler, makes, plays and packages a game with real keys, and runs the tests.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tools.folders import ROOT
from tools.harness.display import App, Desktop
from vconsole import Button
from vconsole.cartridge.recording import read_recording
from vconsole.testing import replay

TEST_REQUIREMENTS = ["fonttools", "hypothesis", "pypng", "pytest", "pytest-xdist"]
# pip reads markers as the system that it runs on would, so what only Windows needs must be named.
WINDOWS_REQUIREMENTS = ["colorama", "pefile", "pywin32-ctypes", "setuptools", "ziglang"]
WINE_REQUIREMENTS = ["watchfiles==0.21.0"]  # Later versions do not load under Wine 8.
UNSET = {"PYTHONPATH": None, "PYTHONHASHSEED": None, "SDL_VIDEODRIVER": None, "CI": None}


def expect(condition, problem):
    if not condition:
        sys.exit(f"Under Wine, {problem}")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class WineApp(App):
    """Wine's windows belong to other processes than the one that was started, so the title finds them."""

    def _windows(self):
        return self.xdotool("search", "--onlyvisible", "--name", "^My game$").split()


class Wine:
    """A fresh virtual environment for Windows, and a desktop to run it on."""

    def __init__(self, downloads, work, desktop):
        self.downloads = downloads
        self.work = work
        self.desktop = desktop
        self.source = work / "source"
        self.python = work / "venv/Scripts/python.exe"
        self.command = work / "venv/Scripts/vconsole.exe"
        self.variables = UNSET | {"VCONSOLE_DATA": windows_path(work / "data")}

    def start(self, *command, output, cwd=None):
        """Python fails under Wine unless its streams are pipes, so `cat` stands between it and `output`."""
        pipe = subprocess.PIPE
        options = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.STDOUT, "cwd": cwd or self.work}
        process = self.desktop.start("wine", *command, variables=self.variables, **options)
        process.stdin.close()
        return process, self.desktop.start("cat", stdin=process.stdout, stdout=output)

    def call(self, *command, cwd=None):
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process, copier = self.start(*command, output=output, cwd=cwd)
            process.wait()
            copier.wait()
            output.seek(0)
            text = output.read()
        expect(process.returncode == 0, f"{' '.join(map(str, command))} failed:\n{text}")
        return text

    def launch(self, *command):
        log = self.work / "window.txt"
        with log.open("wb") as output:
            process, _ = self.start(*command, output=output)
        return WineApp(self.desktop, process, log)


def install(wine):
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (wine.source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, wine.source / name)
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    wanted = [*dependencies, *TEST_REQUIREMENTS, *WINDOWS_REQUIREMENTS, *WINE_REQUIREMENTS]
    target = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
    wheels = wine.downloads / "wheels"
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-qq", "-d", wheels, *target, *wanted], check=True
    )
    wine.call(wine.downloads / "python/python.exe", "-m", "venv", "venv")
    offline = ["--no-index", "--find-links", windows_path(wheels), "--no-compile"]
    wine.call(wine.python, "-m", "pip", "install", *offline, ".", *TEST_REQUIREMENTS, cwd=wine.source)
    info = wine.call(wine.command, "info")
    expect("Back end: native" in info, f"pip did not build the C extension:\n{info}")


def play(wine, *program):
    """Walk the cat with real keys, quit through the pause menu, and replay the run on this system."""
    recording = wine.work / "play.vrec"
    recording.unlink(missing_ok=True)

    def steps_holding(button):
        inputs = read_recording(recording).inputs if recording.exists() else []
        return sum(pads[0] == button for pads in inputs)

    app = wine.launch(*program, "--scale", 2, "--record", recording.name)
    app.wait_for(lambda: steps_holding(0) > 5)
    for key, button in (("Right", Button.RIGHT), ("z", Button.A)):
        app.key_down(key)
        app.wait_for(lambda button=button: steps_holding(button) > 20)
        app.key_up(key)
    app.key("p")
    app.wait_for(lambda: shows(app, replay(wine.work / "my game", recording).screen))
    expect(app.finish() == 0, f"the game ended badly:\n{app.output}")


def shows(app, picture):
    """Whether the window shows the lower half of the picture. "Paused" covers some of the upper."""
    half = len(picture) // 2
    return (app.grab()[::2, ::2][half:] == picture[half:]).all()


def check_a_new_game(wine):
    wine.call(wine.command, "new", "my game")
    play(wine, wine.command, "run", "my game")
    print("new and run: the window takes keys, and its recording replays on Linux", flush=True)
    print(wine.call(wine.command, "package", "my game"), end="")
    licenses = (wine.work / "dist/my game/LICENSES.txt").read_text("utf-8")
    expect("no licence text" not in licenses, "a bundled library has no licence text")
    play(wine, wine.work / "dist/my game/my game.exe")
    print("package: the player takes keys, and its recording replays on Linux", flush=True)


def run_tests(wine, arguments):
    kernels = Path("vconsole/hardware/ppu/kernels")
    for extension in (wine.work / "venv/Lib/site-packages" / kernels).glob("*.pyd"):
        shutil.copy(extension, wine.source / kernels)
    (wine.work / "shared").symlink_to(ROOT.parent / "shared")
    wine.variables = wine.variables | {"PYTHONHASHSEED": "0"}
    process, copier = wine.start(wine.python, "-m", "pytest", "-q", *arguments, output=None, cwd=wine.source)
    process.wait()
    copier.wait()
    expect(process.returncode == 0, "the tests failed.")


def main(downloads, *pytest_arguments):
    work = Path(downloads, "work")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    with contextlib.closing(Desktop(work)) as desktop:
        wine = Wine(Path(downloads), work, desktop)
        # The first program starts Wine's desktop, which inherits its pipes and never closes them.
        desktop.start("wine", "notepad", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        desktop.wait_until(lambda: desktop.tool("xdotool", "search", "--onlyvisible", "--name", "Notepad"))
        install(wine)
        print("pip install: the native back end was built with no C compiler", flush=True)
        check_a_new_game(wine)
        run_tests(wine, pytest_arguments or [f"--numprocesses={os.cpu_count()}"])


if __name__ == "__main__":
    main(*sys.argv[1:])
