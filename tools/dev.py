#!/usr/bin/env python3
"""Set up and go, on a machine that has only Python.

python3 tools/dev.py run [CART] [flags]   open the menu, or play a cartridge with the flags of "vconsole run"
python3 tools/dev.py test [arguments]     run the tests, with pytest's arguments
python3 tools/dev.py lint                 run ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
SHOWPIECE = "raster"
FLAGS_WITHOUT_A_VALUE = ("--expanded", "--headless", "--watch")


def fingerprint():
    """Changes when the installation is out of date: new dependencies, new C code, or a moved checkout."""
    kernels = sorted((ROOT / "vconsole/hardware/ppu/kernels/c").glob("*.[ch]"))
    digest = hashlib.sha256(os.fsencode(ROOT))
    for path in [ROOT / "pyproject.toml", ROOT / "setup.py", *kernels]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def succeeds(*command):
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def make_environment():
    if succeeds(PYTHON, "-m", "pip", "--version"):
        return
    print(f"Making a virtual environment in {VENV}", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr):
        sys.exit("Could not make it. On Debian and Ubuntu, first: sudo apt install python3-venv")


def set_up(development):
    stamp = VENV / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if fingerprint() in installed and ("dev" in installed or not development):
        return
    make_environment()
    print("Installing vconsole and what it needs. This happens once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", ".[dev]" if development else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed; pip's reason is above. Put that right and run this again.")
    # pip compiles what it copies, but not a checkout.
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "vconsole", ROOT / "bios")
    stamp.write_text(fingerprint() + (" dev" if development else ""))


def names_a_cartridge(arguments):
    awaiting_value = False
    for word in arguments:
        if not word.startswith("-") and not awaiting_value:
            return True
        awaiting_value = word.startswith("--") and "=" not in word and word not in FLAGS_WITHOUT_A_VALUE
    return False


def become(*arguments):
    """Hand over to the environment's Python, so that signals and the exit status are its own."""
    command = [str(PYTHON), *arguments]
    os.environ["PYTHONHASHSEED"] = "0"
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def run(arguments):
    set_up(development=False)
    cartridge = [] if names_a_cartridge(arguments) else [SHOWPIECE]
    become("-P", "-m", "vconsole", *(["run", *cartridge, *arguments] if arguments else ["menu"]))


def test(arguments):
    set_up(development=True)
    os.chdir(ROOT)
    become("-m", "pytest", *([] if "--pdb" in arguments else ["--numprocesses=auto"]), *arguments)


def lint(arguments):
    set_up(development=True)
    checks = (["ruff", "check", *arguments], ["mypy"], ["lint-imports"])
    sys.exit(max(subprocess.call([PROGRAMS / name, *rest], cwd=ROOT) for name, *rest in checks))


def main():
    commands = {"run": run, "test": test, "lint": lint}
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"vconsole needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        print(__doc__)
        sys.exit(0 if sys.argv[1:] in (["-h"], ["--help"]) else 2)
    commands[sys.argv[1]](sys.argv[2:])


if __name__ == "__main__":
    main()
