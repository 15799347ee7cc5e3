"""Keep what a release promises, and observe the same things in later code, through public names only."""

import os
import subprocess
import sys
from pathlib import Path

from tools.folders import ROOT


def run_python(*arguments: object, code: Path = ROOT, **variables: str) -> str:
    """Run Python with the `vconsole` and `bios` that are in the folder `code`, and return its output."""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(code), str(ROOT)]),
        # The hash seed orders sets of strings, so a game's pictures can depend on it.
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PYGAME_HIDE_SUPPORT_PROMPT": "1",
        **variables,
    }
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=code, env=environment, capture_output=True, encoding="utf-8", timeout=900
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout
