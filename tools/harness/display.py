"""A private X server, and real windows on it, driven with real key and mouse events."""

import contextlib
import os
import struct
import subprocess
import time
from pathlib import Path

import numpy as np

from tools.harness.command import VCONSOLE, environment

SCREEN = (1366, 768)
PATIENCE_S = 40  # Only a failure waits this long.


class Desktop:
    def __init__(self, folder, screen=SCREEN):
        self.folder = Path(folder)
        self._processes = []
        reader, writer = os.pipe()
        size = f"{screen[0]}x{screen[1]}x24"
        server = [
            "Xvfb",
            "-displayfd",
            str(writer),
            "-screen",
            "0",
            size,
            "-fbdir",
            folder,
            "-nolisten",
            "tcp",
        ]
        self._processes.append(
            subprocess.Popen([*server, "-noreset", "-nocursor"], pass_fds=[writer], stderr=subprocess.DEVNULL)
        )
        os.close(writer)
        with os.fdopen(reader) as announcement:
            self.name = f":{int(announcement.readline())}"

    def environment(self, **variables):
        # Without the last, SDL would spend seconds starting a software OpenGL only to copy pixels with it.
        ours = {"DISPLAY": self.name, "SDL_VIDEODRIVER": "x11", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        return environment(**ours | variables)

    def start(self, *command, variables=None, **options):
        command = [str(word) for word in command]
        self._processes.append(subprocess.Popen(command, env=self.environment(**variables or {}), **options))
        return self._processes[-1]

    def tool(self, *command):
        command = [str(word) for word in command]
        done = subprocess.run(
            command, env=self.environment(), capture_output=True, text=True, timeout=PATIENCE_S
        )
        return done.stdout

    def launch(self, *arguments, program=VCONSOLE, cwd=None, **variables):
        """Start `vconsole`, or another program, and wait until its window has the keyboard."""
        log = self.folder / f"output{len(self._processes)}.txt"
        with log.open("wb") as output:
            process = self.start(
                *program, *arguments, variables=variables, cwd=cwd, stdout=output, stderr=output
            )
        return App(self, process, log)

    def grab(self):
        """The whole screen, from the XWD file that the server draws in."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, width, height, stride = header[0] + 12 * header[19], header[4], header[5], header[12]
        return np.frombuffer(data, np.uint8, height * stride, start).reshape(height, -1, 4)[:, :width, 2::-1]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.04)

    def close(self):
        server, *clients = self._processes
        for process in clients:
            process.kill()
            process.wait()
        server.terminate()
        server.wait()


class App:
    def __init__(self, desktop, process, log):
        self.desktop, self.process, self._log = desktop, process, log
        self.window = self.wait_for(self._windows)[-1]
        self.focus()

    def _windows(self):
        """A one-file player opens its window in a child process."""
        pids = [self.process.pid]
        with contextlib.suppress(OSError):
            pids += Path(f"/proc/{pids[0]}/task/{pids[0]}/children").read_text().split()
        return [
            found for pid in pids for found in self.xdotool("search", "--onlyvisible", "--pid", pid).split()
        ]

    @property
    def title(self):
        return self.xdotool("getwindowname", self.window).strip()

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def xdotool(self, *arguments):
        return self.desktop.tool("xdotool", *arguments)

    def focus(self):
        self.xdotool("windowfocus", "--sync", self.window)

    def key(self, *keys):
        self.xdotool("key", *keys)

    def key_down(self, key):
        self.xdotool("keydown", key)

    def key_up(self, key):
        self.xdotool("keyup", key)

    def move(self, x, y):
        self.xdotool("mousemove", "--window", self.window, x, y)

    def click(self, x, y, button=1):
        self.xdotool("mousemove", "--window", self.window, x, y, "click", button)

    def geometry(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).split()
        values = dict(line.split("=") for line in lines)
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def grab(self):
        """The part of the window that is on the screen, as an (h, w, 3) array."""
        x, y, width, height = self.geometry()
        return self.desktop.grab()[max(y, 0) : y + height, max(x, 0) : x + width]

    def wait_for(self, condition):
        """The first result of `condition()` that is true."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            ended = self.process.poll() is not None
            if result := condition():
                return result
            assert not ended, f"the program ended with {self.process.returncode}:\n{self.output}"
            assert time.monotonic() < deadline, f"waited in vain:\n{self.output}"
            time.sleep(0.04)

    def finish(self):
        """Quit as a player would, through the pause menu, and return the exit status."""
        self.key("Escape", "Up", "Return")
        return self.process.wait(PATIENCE_S)
