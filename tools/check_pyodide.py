"""Hold the core on Pyodide, in node, to what it does on the desktop.

python -m tools.check_pyodide cartridges       every bundled cartridge gives the desktop's pictures and sound
python -m tools.check_pyodide recordings       the games' recordings replay in full, which takes minutes
python -m tools.check_pyodide tests [ARG...]   the tests of the kernels and of large numbers, or pytest ARG...
"""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bios.predecoded import predecode
from tools.folders import RECORDINGS, ROOT
from tools.harness.playback import play_back
from vconsole.cartridge import bundled_names
from vconsole.cartridge.locate import find
from vconsole.cli.packaging.contents import files_of, imports_of
from vconsole.cli.packaging.web import kernels, python_files
from vconsole.cli.packaging.web.font_sizes import FontSizes
from vconsole.cli.packaging.web.runtime import PIP_TARGET, find_runtime
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import random_play

FRAMES = 150
TESTS = ["tests/kernels", "tests/test_large_numbers.py"]


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def lay_out(work):
    """Put the runtime, the libraries that a page has, and the checkout with its kernels under `work`."""
    runtime = find_runtime(None, print)
    with tarfile.open(runtime.pyodide) as package:
        package.extractall(work, filter="data")
    libraries = python_files.core_libraries(imports_of(python_files.core_files()))
    write_files(work / "site-packages", python_files.unzipped(runtime.numpy.read_bytes()))
    write_files(work / "site-packages", python_files.library_files(libraries))
    for folder in ("bios", "cartridges", "docs", "tests", "tools", "vconsole"):
        shutil.copytree(
            ROOT / folder, work / "checkout" / folder, ignore=shutil.ignore_patterns("*.so", "*.pyc")
        )
    shutil.copy(ROOT / "pyproject.toml", work / "checkout")
    write_files(work / "checkout", {kernels.MODULE: kernels.build_kernels(print)})


def on_pyodide(work, *arguments):
    return subprocess.call(["node", ROOT / "tools/harness/pyodide.mjs", work, *arguments])


def playback_job(work, name, recording, sound=None):
    """Stage a bundled cartridge as a page has it. `recording` is under `work`."""
    files = files_of(find(name))
    root = work / "games" / name
    if not root.exists():
        write_files(root / "game", {inner: path.read_bytes() for inner, path in files.items()})
        (root / "decoded").mkdir()
        predecode(list(files.values()), root / "decoded", FontSizes(files).of)
    inside = f"/work/{recording.relative_to(work)}"
    return {"name": name, "recording": inside, "sound": sound, "preload": imports_of(files)}


def play_jobs(work, jobs):
    plan = {"jobs": jobs, "preload": python_files.modules_used_in_play(python_files.core_files())}
    (work / "jobs.json").write_text(json.dumps(plan), "ascii")
    return on_pyodide(work, "tools.harness.playback", "/work/jobs.json")


def check_cartridges(work, names):
    jobs = []
    for name in names or bundled_names():
        recording = work / f"{name}.vrec"
        session = Session(name, Setup(seed=11, record_to=recording), history_bytes=0)
        for pads in random_play(FRAMES, seed=5):
            session.advance(pads)
        session.close()
        problem, sound = play_back(name, recording)
        if problem:
            sys.exit(f"On the desktop, {name} does not repeat itself: {problem}.")
        jobs.append(playback_job(work, name, recording, sound))
    return play_jobs(work, jobs)


def check_recordings(work, names):
    folder = work / "checkout" / RECORDINGS.relative_to(ROOT)
    games = {path: path.stem.partition("_")[0] for path in sorted(folder.glob("*.vrec"))}
    jobs = [playback_job(work, name, path) for path, name in games.items() if name in names or not names]
    return play_jobs(work, jobs)


def check_tests(work, arguments):
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", *PIP_TARGET)
    subprocess.run([*pip, "--target", work / "site-packages", "pytest", "hypothesis"], check=True)
    # Capturing at the level of file descriptors, and the fault handler, need what Pyodide lacks.
    flags = ("-q", "--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider")
    return on_pyodide(work, "pytest", *flags, *(arguments or TESTS))


def main():
    checks = {"cartridges": check_cartridges, "recordings": check_recordings, "tests": check_tests}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="only these cartridges, or pytest's arguments")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        lay_out(work)
        sys.exit(checks[arguments.check](work, arguments.rest))


if __name__ == "__main__":
    main()
