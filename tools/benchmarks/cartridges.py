"""Every bundled cartridge against real time, with its picture and its sound.

A game replays its winning recording from start to end, and anything else is played at random. Stretches of
frames are timed on each back end in turn. The gallery's pages are timed one by one in `effects`.
"""

import statistics
import time

from tools.benchmarks.timing import Row
from tools.folders import RECORDINGS
from vconsole import Button, load
from vconsole.cartridge import bundled_names
from vconsole.cartridge.recording import read_recording
from vconsole.cartridge.replay import power_on_as_recorded
from vconsole.hardware.ppu import kernels
from vconsole.testing import play, random_play, tap, wait

TARGETS = {"crab": 3, "effects": 3, "floor": 3, "nes_tour": 5, "snes_tour": 5, "genesis_tour": 5}
"""Those that show effects or drive a machine's ports have lower targets than the usual 10."""
AVOIDED = {"islands": Button.A | Button.START, "swarm": Button.UP | Button.DOWN | Button.A}
"""Buttons that pause, or make a new world or new schools of fish. That is not play, so none is pressed."""
STRETCH = {"native": 16, "numpy": 2}
STRETCHES = 40


def session(name):
    """A console, and the buttons for each of its steps."""
    if (path := RECORDINGS / f"{name}_win.vrec").exists():
        recording = read_recording(path)
        return power_on_as_recorded(name, recording).console, list(recording.inputs)
    script = random_play(STRETCHES * (sum(STRETCH.values()) + 2))
    console = load(name)
    console.debug.report_drops = False
    return play(console, wait(30), tap(Button.START), wait(60)), [
        pads[0] & ~AVOIDED.get(name, 0) for pads in script
    ]


def _timed(console, buttons):
    start = time.perf_counter()
    console.step(1, buttons)
    console.screen, console.audio  # noqa: B018
    return time.perf_counter() - start


def _seconds_a_frame(name):
    """By back end, the mean frame of each stretch; and the frame period."""
    console, script = session(name)
    console.debug.report_drops = False
    means = {backend: [] for backend in STRETCH if backend in kernels.available()}
    every, steps = len(script) // STRETCHES, iter(script)
    for stretch in range(1, STRETCHES + 1):
        for backend, found in means.items():
            with kernels.use(backend):
                # The first frame catches up with all that changed while nobody looked.
                frames = [_timed(console, next(steps)) for _ in range(STRETCH[backend] + 1)]
            found.append(statistics.mean(frames[1:]))
        while console.steps < stretch * every:
            console.step(1, next(steps))
    return means, float(console.profile.frame_period)


def run() -> list[Row]:
    rows = []
    for name in bundled_names():
        means, period = _seconds_a_frame(name)
        for backend, seconds in means.items():
            mean = statistics.mean(seconds)
            target = 1 if backend == "numpy" else TARGETS.get(name, 10)
            detail = f"{mean * 1e3:.2f} ms a frame; {max(seconds) * 1e3:.1f} ms in the slowest stretch"
            rows.append(Row(f"{name} / real time, {backend}", period / mean, target, detail=detail))
    return rows
