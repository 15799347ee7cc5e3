"""From launch to the first frame, against an empty pygame-ce window that imports numpy."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from tools.benchmarks.timing import Row

ROUNDS = 15

EMPTY_WINDOW = """
import os, numpy, pygame
pygame.display.init()
pygame.display.set_mode((480, 432))
pygame.display.flip()
os._exit(0)
"""

# The real command, second start of Python included, but it leaves as soon as the first frame is up.
OURS = """
import os, sys
from vconsole import cli
cli._fix_hash_seed()
cli.prepare_process()
from vconsole.host.desktop.display import Display
flip = Display.flip
Display.flip = lambda display: (flip(display), os._exit(0))
sys.argv = ["vconsole", "run", "hello", "--scale", "3"]
cli.main()
os._exit(1)
"""


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "VCONSOLE_DATA": data, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        for name in ("PYTHONHASHSEED", "PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS"):
            environment.pop(name, None)
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(environment):
            environment["SDL_VIDEODRIVER"] = "dummy"

        def seconds(program: str) -> float:
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], env=environment, check=True)
            return time.perf_counter() - start

        rounds = [(seconds(OURS), seconds(EMPTY_WINDOW)) for _ in range(ROUNDS)]
    ours, empty = (statistics.median(times) for times in zip(*rounds, strict=True))
    driver = environment.get("SDL_VIDEODRIVER", "desktop")
    detail = f"{ours * 1e3:.0f} ms against {empty * 1e3:.0f} ms, {driver} video"
    return [
        Row("launch to hello's first frame / empty window", ours / empty, 1.25, at_most=True, detail=detail)
    ]
