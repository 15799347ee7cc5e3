"""Package games, and play them in real windows on a private X server (Linux, with Xvfb and xdotool).

python -m tools.check_package             from a wheel: new, run and package in every format, with figures
python -m tools.check_package NAME...     package these cartridges, drive each, and keep pictures of it
"""

import argparse
import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tools import font_samples, ldtk_samples, sound_samples
from tools.folders import ROOT
from tools.harness.command import VCONSOLE, environment, write_cartridge
from tools.harness.display import Desktop
from vconsole.cartridge.pictures import read_png, save_png

MAX_FOLDER_MIB = 80
LAUNCHES = 5
ODD_FOLDER = "moved to Игры 遊び"
LICENSED = ("vconsole", "Python 3", "numpy", "pygame-ce", "pillow", "pyinstaller", "mido")
KEYS = ("Return", "z", "Right", "z", "Down", "Left", "x", "Up")

# Each line of this game needs something that packaging could leave out. It crashes only when A or B is
# pressed, so that it passes the build's own smoke test.
AWKWARD = """
import ctypes, importlib, pathlib, zlib
import bios, vconsole

TITLE = 'Ёж "100%" \\\\ 冒険'
EXPANDED = True

def main(console):
    video = bios.Video(console)
    level = importlib.import_module("levels." + "one")
    order = zlib.crc32("".join({f"name {number}" for number in range(50)}).encode())
    art = [video.load(f"art [1]/dot.{kind}", lossy=True) for kind in ("png", "gif", "bmp", "jpg")]
    for name in dir(bios):
        getattr(bios, name)
    importlib.import_module("bios.assets.tiled.xml_form")
    sound = bios.Sound(console)
    for file in sorted(pathlib.Path(console.asset_root, "sounds").iterdir()):
        sound.play_music(sound.load_music(file, lossy=True))
        yield
        yield
        assert console.audio.any(), file
    assert video.load_map("split.ldtk", lossy=True).view(0, 0)
    fonts = [bios.Font.load(f"tiny.{kind}", 7) for kind in ("ttf", "otf")] + [bios.Font.load("tiny.bdf")]
    assert all(font.glyph("A").any() for font in fonts)
    words = bios.Text(f"{order} {level.NAME} {vconsole.BACKEND}", 4, 4)
    while True:
        if vconsole.Button.A in console.pad.pressed:
            level.NAME / 0
        if vconsole.Button.B in console.pad.pressed:
            ctypes.string_at(0)
        sprites = [one.sprite(str(index), x=20 * index, y=40) for index, one in enumerate(art)]
        video.submit(bios.Frame([bios.SpriteLayer("art", sprites), words], backdrop="#204060"))
        yield
"""


def expect(condition, message):
    if not condition:
        sys.exit(f"Failed: {message}")


def call(*command, cwd, **variables):
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, env=environment(**variables), capture_output=True, text=True)
    expect(done.returncode == 0, f"{' '.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def install_wheel(work):
    """Install a wheel in a new environment that cannot see the checkout, and return its command."""
    for name in call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (work / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, work / "source" / name)
    call(sys.executable, "-m", "venv", "venv", cwd=work)
    pip = (work / "venv/bin/python", "-m", "pip")
    call(*pip, "wheel", "--no-deps", "./source", cwd=work, PYTHONPATH=None)
    call(*pip, "install", *work.glob("*.whl"), cwd=work, PYTHONPATH=None)
    shutil.rmtree(work / "source")
    return ("env", "-u", "PYTHONPATH", work / "venv/bin/vconsole")


class Workspace:
    """A desktop, a home folder, and a folder away from the source to move builds to."""

    def __init__(self, work, desktop, command):
        self.work = work
        self.desktop = desktop
        self.command = command
        self.home = work / "home"
        self.clean_env = ("env", "-i", f"HOME={self.home}", f"DISPLAY={desktop.name}")
        self.clean_env += ("SDL_AUDIODRIVER=dummy", "SDL_FRAMEBUFFER_ACCELERATION=0")

    def vconsole(self, *arguments, cwd):
        return call(*self.command, *arguments, cwd=cwd, VCONSOLE_DATA=self.work / "data")

    def package(self, cartridge, kind, cwd):
        """Returns the command that plays the moved build, its MiB, and the seconds that it took."""
        output = Path(tempfile.mkdtemp(dir=self.work))
        started_at = time.monotonic()
        self.vconsole("package", cartridge, "--format", kind, "-o", output, cwd=cwd)
        seconds = time.monotonic() - started_at
        [built] = output.rename(f"{output} {ODD_FOLDER}").iterdir()
        size = sum(path.lstat().st_size for path in [built, *built.rglob("*")]) / 2**20
        expect(kind != "folder" or size < MAX_FOLDER_MIB, f"{cartridge} takes {size:.1f} MiB")
        program = {"folder": [built / built.name], "onefile": [built], "cart": [*self.command, "run", built]}
        return (*self.clean_env, *program[kind]), size, seconds

    def time_to_first_frame_s(self, program):
        """The median time from starting the process until the X server's screen is no longer black."""
        times = []
        screen = np.memmap(self.desktop.folder / "Xvfb_screen0", np.uint32, "r")[4096::397]
        for _ in range(LAUNCHES):
            self.desktop.wait_until(lambda: not (screen & 0xFFFFFF).any())
            started_at = time.perf_counter()
            process = self.desktop.start(*program, cwd="/")
            while not (screen & 0xFFFFFF).any():
                expect(
                    process.poll() is None and time.perf_counter() - started_at < 60,
                    f"{program} showed nothing",
                )
                time.sleep(0.002)
            times.append(time.perf_counter() - started_at)
            time.sleep(0.3)
            process.terminate()
            process.wait()
        return statistics.median(times)

    def drive(self, program, pictures=None):
        """Press the usual keys, open the settings and quit. Returns the window's title."""
        app = self.desktop.launch(program=program, cwd="/")
        app.wait_for(lambda: app.grab().any())
        seen = [app.grab()]
        title = app.title
        for key in KEYS:
            app.key_down(key)
            time.sleep(0.4)
            app.key_up(key)
            seen.append(app.grab())
        expect(any(not np.array_equal(seen[0], later) for later in seen), f"{title} never moved")
        app.key("F3")
        app.wait_for(lambda: (app.grab()[1] == (20, 22, 32)).all(axis=1).mean() > 0.4)
        if pictures:
            save_png(pictures, np.vstack([np.hstack(seen[row : row + 3]) for row in (0, 3, 6)]))
        app.key("Escape")
        expect(app.finish() == 0, f"{title} ended badly:\n{app.output}")
        return title

    def report(self, label, program, size, seconds):
        first = self.time_to_first_frame_s(program)
        print(
            f"{label:16} {size:7.3f} MiB  built in {seconds:4.1f} s  first frame {first:4.2f} s", flush=True
        )


def check_demo(workspace):
    empty = workspace.work / "empty"
    empty.mkdir()
    workspace.vconsole("new", "demo", cwd=empty)
    source = (*workspace.clean_env, *workspace.command, "run", empty / "demo")
    expect(workspace.drive(source) == "Demo", "the source's window has the wrong title")
    print(f"{'source':16} first frame {workspace.time_to_first_frame_s(source):4.2f} s", flush=True)
    flags = ("--headless", "--frames", 200, "--screenshot", workspace.work / "seen.png")
    workspace.vconsole("run", "demo", *flags, cwd=empty)
    wanted = read_png(workspace.work / "seen.png")
    builds = {kind: workspace.package("demo", kind, empty) for kind in ("folder", "onefile", "cart")}
    shutil.rmtree(empty)
    for kind, (program, size, seconds) in builds.items():
        shutil.rmtree(workspace.home)
        (workspace.work / "seen.png").unlink()
        call(*program, *flags, cwd="/")
        expect(
            np.array_equal(read_png(workspace.work / "seen.png"), wanted),
            f"the {kind} draws a different picture",
        )
        expect(list(workspace.home.rglob("current.sav")), f"the {kind} did not save in the user's folder")
        expect(workspace.drive(program) == "Demo", f"the {kind}'s window has the wrong title")
        if kind != "cart":
            licenses = call(*program, "--licenses", cwd="/")
            for name in LICENSED:
                expect(f"=\n{name}" in licenses, f"the {kind} lacks the licence of {name}")
        workspace.report(kind, program, size, seconds)
    menu = workspace.desktop.launch(program=(*workspace.clean_env, *workspace.command), cwd=workspace.home)
    menu.wait_for(lambda: menu.title.startswith("vconsole: "))
    expect(menu.finish() == 0, f"the menu ended badly:\n{menu.output}")


def check_awkward(workspace):
    from PIL import Image

    game = write_cartridge(workspace.work / "it's a game", AWKWARD)
    write_cartridge(game / "levels", "", one="import colorsys, sqlite3, zstandard\nNAME = 'one'")
    (game / "art [1]").mkdir()
    for kind in ("png", "gif", "bmp", "jpg"):
        Image.new("RGB", (16, 16), "orange").save(game / "art [1]" / f"dot.{kind}")
    (game / "sounds").mkdir()
    sound_samples.write_one_of_each(game / "sounds")
    Image.new("RGB", (32, 16), "orange").save(game / "tiles.png")
    ldtk_samples.write_one_of_everything(game)
    letter = {"A": font_samples.DRAWINGS["A"]}
    for kind in ("ttf", "otf"):
        (game / f"tiny.{kind}").write_bytes(font_samples.outline_bytes(letter, kind))
    (game / "tiny.bdf").write_text(font_samples.bdf_text({ord("A"): letter["A"]}))
    program, _, _ = workspace.package(game, "folder", workspace.work)
    shutil.rmtree(game)
    for key, words in (("z", "level.NAME / 0"), ("x", "Segmentation fault")):
        app = workspace.desktop.launch(program=program, cwd="/")
        app.wait_for(lambda app=app: app.grab().any())
        expect(app.title == 'Ёж "100%" \\ 冒険', f"the title is {app.title}")
        app.key(key)
        if key == "x":
            app.process.wait(30)
            app = workspace.desktop.launch(program=program, cwd="/")
        app.wait_for(lambda app=app: app.output.endswith(".log\n"))
        log = Path(app.output.rpartition(" is in ")[2].strip())
        expect(words in log.read_text("utf-8"), f"{log} does not mention {words}")
        expect(app.finish() == (key == "z"), "a crash gave the wrong exit status")
    print("A game with odd names and imports plays, and its crashes are logged.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--format", choices=("folder", "onefile", "cart"), default="folder")
    parser.add_argument("--pictures", type=Path, default=ROOT / "build/players", metavar="DIR")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Desktop(folder)) as desktop:
        work = Path(folder)
        checkout = ("env", f"PYTHONPATH={ROOT}", *VCONSOLE)
        workspace = Workspace(work, desktop, checkout if arguments.names else install_wheel(work))
        for name in arguments.names:
            program, size, seconds = workspace.package(name, arguments.format, Path.cwd())
            pictures = arguments.pictures / f"{Path(name).stem}.png"
            workspace.report(workspace.drive(program, pictures), program, size, seconds)
            print(f"  its window is in {pictures}")
        if not arguments.names:
            check_demo(workspace)
            check_awkward(workspace)


if __name__ == "__main__":
    main()
