"""The work that `release` times. It uses only what the release offered, since it runs there too."""

import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.benchmarks import scenes
from tools.benchmarks.scene_players import by_batch, by_registers, by_sprites
from vconsole import GBC, Console, load
from vconsole.cartridge.recording import read_recording
from vconsole.cartridge.replay import power_on_as_recorded
from vconsole.cli import prepare_process

TURNS = 30
FRAMES = 600
GAMES = ("bramble", "lantern", "starwake")

Frames = list[Callable[[], object]]


class Work(NamedTuple):
    """`frames` is given the release's source folder."""

    frames: Callable[[Path], Frames]
    target: float = 1


def _show(console, buttons=0):
    console.step(1, buttons)
    return console.screen, console.audio


def _game(name, source):
    recording = read_recording(source / "tests" / "games" / "recordings" / f"{name}_win.vrec")
    console = power_on_as_recorded(source / "cartridges" / name, recording).console
    console.debug.report_drops = False
    return [partial(_show, console, buttons) for buttons in recording.inputs]


def _demo(name, source):
    console = load(source / "cartridges" / name)
    console.debug.report_drops = False
    return [partial(_show, console)] * FRAMES


def _scene(make_scene, player, source):
    return [player(make_scene()).draw] * FRAMES


def _on_every_line(write, source):
    console = Console(GBC)
    console.vram.tiles[0] = np.arange(64).reshape(8, 8) % 4
    console.reg.BG0_CONTROL = console.reg.DISPLAY = 1
    console.on_hblank(partial(write, console))

    def frame():
        console.step()
        return console.screen

    return [frame] * FRAMES


def _write_scroll(console, line):
    console.reg.BG0_X = line + console.frame & 255


def _write_color(console, line):
    console.palette_ram[0, 1] = (line + console.frame & 255, line, 0)


WORK = {
    **{name: Work(partial(_game, name), 2) for name in GAMES},
    **{name: Work(partial(_demo, name)) for name in ("hello", "raster", "crab", "floor", "islands", "swarm")},
    "a scroll write on every line": Work(partial(_on_every_line, _write_scroll), 4),
    "a colour write on every line": Work(partial(_on_every_line, _write_color), 4),
    "GBC by registers": Work(partial(_scene, scenes.handheld, by_registers)),
    "Genesis by registers": Work(partial(_scene, scenes.parallax, by_registers)),
    "Genesis through bios": Work(partial(_scene, scenes.parallax, by_batch)),
    "10,000 sprites": Work(partial(_scene, scenes.crowd, by_batch)),
    "500 turning sprites": Work(partial(_scene, scenes.spinners, by_batch)),
    "2,000 Sprite objects": Work(partial(_scene, partial(scenes.crowd, 2000, layers=0), by_sprites)),
}


def _seconds(frame):
    start = time.perf_counter()
    frame()
    return time.perf_counter() - start


if __name__ == "__main__":
    prepare_process()
    frames = WORK[sys.argv[1]].frames(Path(sys.argv[2]))
    # The first frame pays for imports and uploads. After it the window sets the collector up like this.
    frames.pop(0)()
    gc.freeze()
    gc.set_threshold(2000)
    for turn in np.array_split(np.arange(len(frames)), TURNS):
        input()
        print(*(_seconds(frames[number]) for number in turn), flush=True)
