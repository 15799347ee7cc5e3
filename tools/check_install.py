"""Install the last commit outside the checkout in each way that a user might, and play it there."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def call(*command, folder, **variables):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VCONSOLE_BACKEND")
    }
    done = subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def missing_files(source, packages):
    """The committed files of the packages that did not arrive."""
    tracked = call("git", "ls-files", "-z", "vconsole", "bios", "cartridges", folder=source).split("\0")
    homes = (f"vconsole/{name}" if name.startswith("cartridges/") else name for name in tracked)
    return [home for home in homes if not (packages / home).exists()]


def check(work):
    source, programs = work / "source", work / "venv" / ("Scripts" if os.name == "nt" else "bin")
    call("git", "clone", "--quiet", ROOT, source, folder=work)
    call(sys.executable, "-m", "venv", work / "venv", folder=work)
    python, pip = programs / "python", (programs / "python", "-m", "pip")
    call(*pip, "install", "build", folder=work)
    call(python, "-m", "build", "--outdir", work / "dist", source, folder=work)
    [wheel], [sdist] = (work / "dist").glob("*.whl"), (work / "dist").glob("*.tar.gz")
    packages = Path(
        call(python, "-c", "import sysconfig; print(sysconfig.get_path('platlib'))", folder=work).strip()
    )
    ways = (
        ("a wheel", wheel, "native", {}),
        ("an sdist", sdist, "native", {}),
        ("a git URL", f"git+{source.as_uri()}", "native", {}),
        ("an sdist, with no compiler", sdist, "native", {"CC": str(work / "no-such-compiler")}),
        ("an sdist, with a compiler that fails", sdist, "numpy", {"CFLAGS": "--no-such-flag"}),
    )
    pictures = set()
    for way, requirement, backend, variables in ways:
        # Without the cache, or these builds would be handed an earlier one's wheel.
        fresh = ["--no-cache-dir"] if variables else []
        call(*pip, "install", *fresh, requirement, folder=work, **variables)
        if missing := missing_files(source, packages):
            sys.exit(f"From {way}, these were not installed: {', '.join(missing)}")
        info = call(programs / "vconsole", "info", folder=work)
        if f"Back end: {backend}" not in info:
            sys.exit(f"From {way}, the back end should be {backend}:\n{info}")
        play = ("run", "hello", "--headless", "--frames", "60", "--screenshot", "a.png")
        call(programs / "vconsole", *play, folder=work, VCONSOLE_DATA=str(work / "data"))
        pictures.add((work / "a.png").read_bytes())
        (work / "a.png").unlink()
        call(*pip, "uninstall", "--yes", "vconsole", folder=work)
        print(f"From {way}: hello plays on {backend}", flush=True)
    if len(pictures) != 1:
        sys.exit("The installations drew different pictures.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="vconsole install ") as folder:
        check(Path(folder))
