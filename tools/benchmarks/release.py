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
from contextlib import ExitStack
from pathlib import Path

from tools.benchmarks.release_work import TURNS, WORK
from tools.benchmarks.timing import Row
from tools.folders import ROOT

RELEASE = "0fa686b"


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


def _compare(name: str, release: Path, games: Path) -> Row:
    with ExitStack() as stack:
        workers = [stack.enter_context(_start(code, name, games)) for code in (release, ROOT)]
        turns = [[_take_turn(worker) for worker in workers] for _ in range(TURNS)]
    before, now = ([seconds for turn in side for seconds in turn] for side in zip(*turns, strict=True))
    detail = "; ".join(
        f"{label} {statistics.mean(times) * 1e3:.2f} ms a frame, slowest {max(times) * 1e3:.0f} ms"
        for label, times in (("release", before), ("now", now))
    )
    return Row(f"release / now: {name}", sum(before) / sum(now), WORK[name].target, detail=detail)


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        release = _build_release(Path(folder))
        return [_compare(name, release, Path(folder, "source")) for name in WORK]
