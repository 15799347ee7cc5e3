"""The web export in Chromium: its size, its start, its frames and its sound. It needs the `web` extra."""

import json
import statistics
import tempfile
from pathlib import Path

import numpy as np

from tools.benchmarks.timing import Row
from tools.folders import RECORDINGS
from tools.harness.browser import Tab, processor_seconds, serving, with_profile
from tools.harness.command import vconsole

GAMES = ("bramble", "lantern", "starwake")
VISITS = 5
FRAMES = 3000
PLAYED_STEPS = 600

# One frame is a step, its sound and its picture on the canvas. The page's own loop stays paused meanwhile.
_TIME_FRAMES = """
import json, sys, time
from pathlib import Path
from vconsole.cartridge.recording import read_recording
from vconsole.host.session.startup import Setup

Path("/tmp/play.vrec").write_bytes(bytes.fromhex("{recording}"))
recording = read_recording(Path("/tmp/play.vrec"))
recording.inputs.forget_checksums()
player.session.switch(player.session.cartridge, Setup(replay=recording))
player._step()
imported = set(sys.modules)
times = []
for _ in range({frames}):
    started_at = time.perf_counter()
    player._step()
    player._show()
    times.append(1000 * (time.perf_counter() - started_at))
assert not player.session.failed
own = {{path.stem for path in Path("/game").glob("*.py")}}
json.dumps([times, sorted(set(sys.modules) - imported - own)])
"""


def _start_rows(context, address):
    def visit():
        tab.page.goto("about:blank")
        tab.page.wait_for_timeout(2000)  # The browser is still compiling for the visit before.
        before = processor_seconds(context.browser)
        with tab.page.expect_console_message(lambda message: message.text == "first frame"):
            tab.page.goto(address)
        seconds = processor_seconds(context.browser) - before
        tab.wait_for_state("paused")
        return seconds

    tab = Tab(context)
    first, *repeats = [visit() for _ in range(1 + VISITS)]
    tab.page.close()
    detail = f"{min(repeats):.1f} to {max(repeats):.1f} s; a first visit took {first:.1f} s"
    name = "web: processor seconds to hello's first frame, on a repeat visit"
    return [Row(name, statistics.median(repeats), 3, at_most=True, detail=detail)]


def _game_rows(context, address, name):
    tab = Tab(context).open(f"{address}{name}-web/")
    tab.page.keyboard.press("Enter")
    tab.wait_steps(PLAYED_STEPS)
    tab.page.keyboard.press("Escape")
    gaps = tab.sound_gaps()
    recording = (RECORDINGS / f"{name}_win.vrec").read_bytes().hex()
    times, imports = json.loads(tab.python(_TIME_FRAMES.format(recording=recording, frames=FRAMES)))
    tab.page.close()
    detail = f"median {statistics.median(times):.1f} ms, worst {max(times):.0f} ms"
    return [
        Row(f"web: {name}, ms of the 99th frame in 100", np.percentile(times, 99), 10, True, detail),
        Row(f"web: {name}, imports during play", len(imports), 0, True, ", ".join(imports)),
        Row(f"web: {name}, gaps in the sound of {PLAYED_STEPS} frames", gaps, 0, at_most=True),
    ]


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, serving(folder) as address:
        for name in ("hello", *GAMES):
            done = vconsole("package", name, "--format", "web", "-o", folder)
            if done.returncode:
                raise SystemExit(done.stderr)
        size = Path(folder, "hello-web.zip").stat().st_size
        rows = [Row("web: MB of hello's ZIP", size / 1e6, 10, at_most=True)]
        with with_profile(Path(folder, "profile")) as context:
            rows += _start_rows(context, f"{address}hello-web/")
            for name in GAMES:
                rows += _game_rows(context, address, name)
    return rows
