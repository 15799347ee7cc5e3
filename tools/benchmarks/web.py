"""The web export in Chromium: its size, its start, its frames and its sound. It needs the `web` extra."""

import json
import statistics
import tempfile
from pathlib import Path

import numpy as np

from tools.benchmarks.release_work import GAMES
from tools.benchmarks.timing import Row
from tools.folders import RECORDINGS
from tools.harness.browser import Tab, processor_seconds, serving, with_profile
from tools.harness.command import vconsole

VISITS = 5
FRAMES = 3000
PLAYED_STEPS = 600

# One frame is a step, its sound and its picture on the canvas. The page's own loop stays paused meanwhile.
_START_REPLAY = """
import json, sys
from pathlib import Path
from vconsole.cartridge.recording import read_recording
from vconsole.host.session.startup import Setup

Path("/tmp/play.vrec").write_bytes(bytes.fromhex("{recording}"))
recording = read_recording(Path("/tmp/play.vrec"))
recording.inputs.forget_checksums()
player.session.switch(player.session.cartridge, Setup(replay=recording))
player._step()
known = {{*sys.modules, *(path.stem for path in Path("/game").glob("*.py"))}}
"""
# Each frame is a call of its own, so that Chromium's trace gives the processor time that it took.
_PLAY_FRAMES = """async (frames) => {
  const { player } = await (await import("./player/main.js")).game;
  const { port1, port2 } = new MessageChannel();
  await new Promise((finish) => {
    port1.onmessage = function timedFrame() {
      player._step();
      player._show();
      --frames ? port2.postMessage(0) : finish();
    };
    port2.postMessage(0);
  });
}"""


def _frame_times_ms(tab):
    browser = tab.page.context.browser
    browser.start_tracing(page=tab.page, categories=["devtools.timeline"])
    tab.page.evaluate(_PLAY_FRAMES, FRAMES)
    calls = [event for event in json.loads(browser.stop_tracing())["traceEvents"] if "tdur" in event]
    names = [event["args"].get("data", {}).get("functionName") for event in calls]
    times = [event["tdur"] / 1000 for event, name in zip(calls, names, strict=True) if name == "timedFrame"]
    assert len(times) == FRAMES and not tab.python("player.session.failed")
    return times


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
    tab.python(_START_REPLAY.format(recording=recording))
    times = _frame_times_ms(tab)
    imports = tab.python("' '.join(sorted(set(sys.modules) - known))").split()
    tab.page.close()
    detail = f"median {statistics.median(times):.1f} ms, worst {max(times):.0f} ms"
    return [
        Row(f"web: {name}, processor ms of the 99th frame", np.percentile(times, 99), 10, True, detail),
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
