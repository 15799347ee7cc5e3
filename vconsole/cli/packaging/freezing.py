"""Have PyInstaller make a player, in a process of its own."""

import json
import re
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import Cartridge
from vconsole.cli.packaging.output import INTERNAL, LICENSES, program_in, program_name
from vconsole.cli.packaging.smoke_test import PYTHON, SourceReport, python_environment
from vconsole.cli.player import CARTRIDGE_FOLDER, PLAYER_INFO, PLAYER_INFO_VERSION
from vconsole.host.desktop.icon import read_icon

PROGRESS_PREFIX = "progress: "
# Both scripts are fixed text. The game's names are passed as JSON, so they can never become code.
_SPEC = "from vconsole.cli.packaging.pyinstaller_spec import build_player\n\nbuild_player(SPECPATH)\n"
_ENTRY = "import sys\n\nfrom vconsole.cli.player import main\n\nsys.exit(main())\n"
_LINES_SHOWN = 15
# A player has no source for its libraries, so their bytecode need not say at which column each step is.
_WITHOUT_COLUMNS = {"PYTHONNODEBUGRANGES": "1", "PYTHONDONTWRITEBYTECODE": "1"}


def freeze(
    cartridge: Cartridge,
    files: Mapping[str, Path],
    imports: list[str],
    source: SourceReport,
    built: Path,
    one_file: bool,
    work: Path,
    progress: Callable[[str], None],
) -> Path:
    """Make the folder or file `built`, and return the program."""
    if find_spec("PyInstaller") is None:
        raise CartridgeError("PyInstaller is not installed.", "Install it with: pip install pyinstaller")
    icon = read_icon(cartridge.root)
    icon.save(work / "icon.png")
    icon.save(work / "icon.ico")
    if sys.platform == "darwin":
        icon.save(work / "icon.icns")
    info = {
        "version": PLAYER_INFO_VERSION,
        "name": cartridge.name,
        "main": cartridge.main.name,
        "title": source.title,
    }
    data = {f"{CARTRIDGE_FOLDER}/{name}": str(path) for name, path in files.items()} | {
        PLAYER_INFO: str(work / PLAYER_INFO)
    }
    job = {"data": data, "imports": imports, "modules": source.modules, "one_file": one_file}
    job["app"] = _app_options(cartridge.name, source.title)
    texts = {
        PLAYER_INFO: json.dumps(info),
        "job.json": json.dumps(job),
        "player.spec": _SPEC,
        "start.py": _ENTRY,
    }
    for name, text in texts.items():
        (work / name).write_text(text, "ascii")
    _run_pyinstaller(work, progress)
    if one_file:
        shutil.move(work / "dist" / program_name("player"), built)
        return built
    built.mkdir()
    for name in (LICENSES, "icon.png"):
        shutil.copyfile(work / name, built / name)
    program = program_in(built)
    if sys.platform == "darwin":
        shutil.move(work / "dist" / "player.app", program)
        return program / "Contents" / "MacOS" / "player"
    shutil.move(work / "dist" / "player" / program_name("player"), program)
    shutil.move(work / "dist" / "player" / INTERNAL, built / INTERNAL)
    return program


def _app_options(name: str, title: str) -> dict[str, object]:
    """What a macOS application says about itself."""
    title = "".join(char for char in title if char.isprintable())
    identifier = re.sub("[^A-Za-z0-9]+", "-", name).strip("-") or "game"
    return {
        "bundle_identifier": f"vconsole.{identifier}",
        "info_plist": {"CFBundleName": title, "CFBundleDisplayName": title},
    }


def _run_pyinstaller(work: Path, progress: Callable[[str], None]) -> None:
    last_lines: deque[str] = deque(maxlen=_LINES_SHOWN)
    with subprocess.Popen(
        [*PYTHON, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "player.spec"],
        cwd=work,
        env=python_environment() | _WITHOUT_COLUMNS | {"PYINSTALLER_CONFIG_DIR": str(work / "cache")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if line.startswith(PROGRESS_PREFIX):
                    progress(line.removeprefix(PROGRESS_PREFIX).strip())
                else:
                    last_lines.append(line)
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise CartridgeError(
            f"PyInstaller failed:\n{''.join(last_lines).rstrip()}", "Fix that, and package again."
        )
