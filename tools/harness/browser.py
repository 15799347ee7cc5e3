"""Exported pages in a real browser, which Playwright drives."""

import base64
import contextlib
import itertools
import shutil
import threading

import numpy as np
from playwright.sync_api import sync_playwright

from vconsole.cli.packaging.web.preview import open_server

TIMEOUT_MS = 180_000

# This runs before the page's own script. It notes each block of sound, and says when the first frame is up.
_PROBES = """
window.blocks = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  const peak = Math.max(...this.buffer.getChannelData(0).map(Math.abs));
  const rendered = Math.ceil((this.context.currentTime + this.context.baseLatency) * 48000);
  blocks.push({ start: Math.round(when * 48000), length: this.buffer.length, peak, rendered });
  return start.call(this, when);
};
const mark = performance.mark;
performance.mark = (name) => (console.debug(name), mark.call(performance, name));
"""
_READ_CANVAS = """() => {
  const canvas = document.getElementById("screen");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return [canvas.height, canvas.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""))];
}"""
_RUN_PYTHON = """async (code) => {
  const { pyodide, player } = await (await import("./player/main.js")).game;
  pyodide.globals.set("player", player);
  return pyodide.runPython(code);
}"""


@contextlib.contextmanager
def serving(folder):
    """Yields the address at which the preview server shows a folder."""
    with open_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}/"
        finally:
            server.shutdown()


def _program(name):
    program = shutil.which(name) or shutil.which(f"{name}-esr") or shutil.which(f"{name}-browser")
    if not program:
        raise SystemExit(f"This check needs {name} on the PATH.")
    return program


@contextlib.contextmanager
def with_profile(folder):
    """A context of Chromium that keeps its caches on the disk, as a player's browser does."""
    with sync_playwright() as playwright:
        options = {"executable_path": _program("chromium"), "viewport": {"width": 640, "height": 576}}
        with contextlib.closing(playwright.chromium.launch_persistent_context(folder, **options)) as context:
            yield context


@contextlib.contextmanager
def launched(name="chromium"):
    """The system's own Chromium or Firefox, without a window."""
    program = _program(name)
    with sync_playwright() as playwright:
        if name == "firefox":
            browser = playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            browser = playwright.chromium.launch(executable_path=program)
        with contextlib.closing(browser):
            yield browser


def processor_seconds(browser):
    """What all of Chromium's processes have used so far."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


class Tab:
    """A tab for a game's page. `page` is Playwright's."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.add_init_script(_PROBES)
        self.requests = []
        self.errors = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, address):
        self.page.goto(address)
        self.wait_for_state("paused")
        return self

    def wait_for_state(self, state):
        self.page.wait_for_selector(
            f'body[data-state="{state}"], body[data-state="stopped"]', state="attached"
        )
        if self.state != state:
            raise SystemExit(f"Failed: the page has stopped.\n{self.text('fault')}")

    @property
    def state(self):
        return self.page.get_attribute("body", "data-state")

    def text(self, element):
        return self.page.text_content(f"#{element}")

    def python(self, code):
        """Run Python in the page, where `player` is its WebPlayer, and return the last expression."""
        return self.page.evaluate(_RUN_PYTHON, code)

    def wait_steps(self, steps):
        target = self.python("player.session.position") + steps
        while self.python("player.session.position") < target:
            self.wait_for_state("playing")
            self.page.wait_for_timeout(50)

    def picture(self):
        height, width, pixels = self.page.evaluate(_READ_CANVAS)
        return np.frombuffer(base64.b64decode(pixels), np.uint8).reshape(height, width, 4)[..., :3]

    def sound_gaps(self):
        """How often the sound ran out. Every other block must begin exactly where the last one ended."""
        gaps = 0
        for before, after in itertools.pairwise(self.page.evaluate("blocks")):
            end = before["start"] + before["length"]
            if after["start"] != end:
                if after["rendered"] < end:
                    raise SystemExit(f"Failed: these blocks of sound do not join: {before}, {after}")
                gaps += 1
        return gaps
