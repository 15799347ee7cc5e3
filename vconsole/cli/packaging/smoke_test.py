"""Play the source and what was built from it, each from a clean start, and compare their pictures."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import vconsole
from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.pictures import Picture, read_png

CHECKOUT = Path(vconsole.__file__).resolve().parent.parent
PYTHON = (sys.executable, "-P")
FRAMES = 120
_TIMEOUT_S = 300
_PICTURE = "picture.png"
_FLAGS = ("--headless", "--frames", str(FRAMES), "--screenshot", _PICTURE)
_SYSTEM_VARIABLES = ("SYSTEMROOT", "TEMP", "TMP", "TMPDIR")


class SourceReport(NamedTuple):
    title: str
    profile: str
    modules: list[str]
    """Every module that the cartridge's imports bring in."""
    missing: list[str]
    """The modules that it imports but that are not installed."""
    opened: list[str]
    """The files that it opened, apart from Python's and the console's."""
    picture: Picture


def python_environment() -> dict[str, str]:
    """The environment for a Python subprocess, which must find this vconsole even if it is not installed."""
    environment = {**os.environ, "PYTHONHASHSEED": "0", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    if CHECKOUT.name not in ("site-packages", "dist-packages"):
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(CHECKOUT), os.getenv("PYTHONPATH")]))
    return environment


class SmokeTest:
    """Every run gets an empty working folder and data folder, so the author's saves play no part."""

    def __init__(self, cartridge: Cartridge, imports: Sequence[str], work: Path) -> None:
        self._cartridge = cartridge
        self._imports = imports
        self._work = work
        self.source = self._probe_source()

    def _run(self, command: Sequence[str], environment: Mapping[str, str], subject: str, remedy: str) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._work))
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env={**environment, "VCONSOLE_DATA": str(folder)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_S,
            )
        except subprocess.TimeoutExpired:
            raise CartridgeError(
                f"{subject} took over {_TIMEOUT_S} s to play {FRAMES} frames.", remedy
            ) from None
        if done.returncode or (_PICTURE in command and not (folder / _PICTURE).exists()):
            stderr = (
                done.stderr.decode(errors="replace").strip() or f"It ended with status {done.returncode}."
            )
            raise CartridgeError(f"{subject} does not run:\n{stderr}", remedy)
        return folder

    def _probe_source(self) -> SourceReport:
        job = self._work / "probe.json"
        report = self._work / "report.json"
        task = {"name": self._cartridge.name, "main": str(self._cartridge.main), "imports": self._imports}
        task |= {"flags": ["source", *_FLAGS], "report": str(report), "checkout": str(CHECKOUT)}
        job.write_text(json.dumps(task), "ascii")
        command = (*PYTHON, "-m", "vconsole.cli.packaging.source_probe", str(job))
        folder = self._run(command, python_environment(), "The cartridge", "Nothing was built.")
        if not (report.exists() and (folder / _PICTURE).exists()):
            raise CartridgeError("The cartridge quits before its first frame.", "Nothing was built.")
        return SourceReport(**json.loads(report.read_bytes()), picture=read_png(folder / _PICTURE))

    def check_archive(self, archive: Path) -> bool:
        return self._matches((*PYTHON, "-m", "vconsole", "run", str(archive)), python_environment())

    def check_page(self, staged: Path, libraries: Iterable[str]) -> bool:
        game = (f"--root={staged}", f"--name={self._cartridge.name}", f"--main={self._cartridge.main.name}")
        rehearsal = (*PYTHON, "-m", "vconsole.cli.packaging.web.rehearsal", *game, "--libraries", *libraries)
        return self._matches(rehearsal, python_environment())

    def check_player(self, program: Path) -> bool:
        minimal = {name: os.environ[name] for name in _SYSTEM_VARIABLES if name in os.environ}
        if sys.platform == "win32":  # pygame adds to PATH there, so it must exist.
            minimal["PATH"] = os.path.join(os.environ["SYSTEMROOT"], "System32")
        minimal["VCONSOLE_BACKEND"] = vconsole.BACKEND
        compared = self._matches([str(program)], minimal)
        # A headless run never loads the window's libraries.
        offscreen = minimal | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        self._run(
            [str(program), "--frames", "5"], offscreen, "The player's window", "The build was discarded."
        )
        return compared

    def _matches(self, program: Sequence[str], environment: Mapping[str, str]) -> bool:
        """Raise if the build's picture is not the source's. Return False if the source's own varies."""
        remedy = (
            "The build was discarded. Keep all that the game reads inside its folder, under names that are "
            "not hidden, and name each library that it needs in an import statement."
        )
        folder = self._run([*program, *_FLAGS], environment, "What was built", remedy)
        if np.array_equal(read_png(folder / _PICTURE), self.source.picture):
            return True
        if np.array_equal(self._probe_source().picture, self.source.picture):
            raise CartridgeError(f"At frame {FRAMES}, what was built does not look like the source.", remedy)
        return False
