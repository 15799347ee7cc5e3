"""The `vconsole` command in a process of its own, and small cartridges to give it."""

import os
import subprocess
import sys
import textwrap

from tools.folders import ROOT

VCONSOLE = (sys.executable, "-m", "vconsole")


def environment(**variables):
    """This process's, with the checkout on the path and no way to a real screen or speaker. None unsets."""
    ours = {"PYTHONPATH": ROOT, "SDL_AUDIODRIVER": "dummy", "DISPLAY": None, "WAYLAND_DISPLAY": None}
    merged = {**os.environ, **ours, "PYTHONDONTWRITEBYTECODE": None, **variables}
    return {name: str(value) for name, value in merged.items() if value is not None}


def vconsole(*arguments, cwd=None, **variables):
    command = [*VCONSOLE, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=environment(**variables), capture_output=True, text=True, timeout=120
    )


def write_cartridge(folder, main, **modules):
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in {"main": main, **modules}.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return folder


# The whole screen is one colour, which tells everything that the pads have done since power-on.
TALLY = """
import random

def main(console):
    console.reg.DISPLAY = 1
    total = console.sram[0] + random.randrange(1000)
    while True:
        total = (total * 5 + int(console.pad.held) + 3 * int(console.pads[1].held) + 1) % 32749
        console.reg.BACKDROP = total
        yield
"""
