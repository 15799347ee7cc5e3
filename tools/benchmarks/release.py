"""The same work on the last release and on this checkout. It needs git and a C compiler.

Each runs in a process of its own, and the two take short turns, so that both meet the same conditions.
"""

import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from tools.benchmarks.release_work import GAMES, TURNS, WORK
from tools.benchmarks.timing import Row
from tools.folders import ROOT

RELEASE = "0fa686b"
SLOWEST_MS = 16


def _build_release(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
    source = folder / "source"
    zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
    installed = folder / "installed"
    subprocess.check_call(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", installed, source]
    )
    shutil.copytree(ROOT / "tools" / "benchmarks", installed / "tools" / "benchmarks")
    (installed / "tools" / "__init__.py").touch()
    return installed


def _start(code: Path, name: str, games: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "tools.benchmarks.release_work", name, games],
        cwd=code,
        env={**os.environ, "PYTHONPATH": str(code), "VCONSOLE_BACKEND": "native"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _take_turn(worker: subprocess.Popen[str]) -> list[float]:
    print(file=worker.stdin, flush=True)
    return [float(word) for word in worker.stdout.readline().split()]


def _compare(name: str, release: Path, games: Path) -> Iterator[Row]:
    with ExitStack() as stack:
        workers = [stack.enter_context(_start(code, name, games)) for code in (release, ROOT)]
        turns = [[_take_turn(worker) for worker in workers] for _ in range(TURNS)]
    before, now = ([seconds for turn in side for seconds in turn] for side in zip(*turns, strict=True))
    detail = f"{statistics.mean(now) * 1e3:.3g} ms a frame, against {statistics.mean(before) * 1e3:.3g} ms"
    yield Row(f"release / now: {name}", sum(before) / sum(now), WORK[name].target, detail=detail)
    if name in GAMES:
        slow_frames = sum(seconds > SLOWEST_MS / 1e3 for seconds in now)
        detail = f"{max(before) * 1e3:.0f} ms at the release; {slow_frames} of {len(now):,} frames are over"
        yield Row(f"{name}'s slowest frame, ms", max(now) * 1e3, SLOWEST_MS, at_most=True, detail=detail)


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        release = _build_release(Path(folder))
        return [row for name in WORK for row in _compare(name, release, Path(folder, "source"))]
