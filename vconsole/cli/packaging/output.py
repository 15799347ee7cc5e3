"""Recognise an earlier build, and put a new one in its place without losing anything else."""

import os
import sys
from pathlib import Path

from vconsole.cartridge.files import move_patiently
from vconsole.cli.options import UsageError
from vconsole.cli.player import PLAYER_INFO

DEFAULT_FOLDER = "dist"
INTERNAL = "_internal"
LICENSES = "LICENSES.txt"
PAGE_FOLDER = "player"
PAGE_INFO = "vconsole-page.json"
_APP_DATA = "Contents/Resources"
_PROGRAM_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_INDEX_BYTES = 4 << 20


def program_name(name: str) -> str:
    return f"{name}.exe" if sys.platform == "win32" else name


def program_in(folder: Path) -> Path:
    """What a player opens in a folder build."""
    return folder / (f"{folder.name}.app" if sys.platform == "darwin" else program_name(folder.name))


def is_earlier_page(path: Path) -> bool:
    """Whether this is a web export's folder, or its archive, whose comment names the info file."""
    if not path.is_file():
        return (path / PAGE_FOLDER / PAGE_INFO).is_file()
    with open(path, "rb") as stream:
        stream.seek(max(0, path.stat().st_size - len(PAGE_INFO)))
        return path.suffix == ".zip" and stream.read() == PAGE_INFO.encode()


def is_earlier_output(path: Path) -> bool:
    """Whether this is a packaged player. A one-file player ends with an index that lists its info file."""
    if not path.is_file():
        homes = (path / INTERNAL, program_in(path) / _APP_DATA)
        return any((home / PLAYER_INFO).is_file() for home in homes)
    with open(path, "rb") as stream:
        if not stream.read(4).startswith(_PROGRAM_STARTS):
            return False
        stream.seek(max(0, path.stat().st_size - _INDEX_BYTES))
        return PLAYER_INFO.encode() in stream.read()


def _added_by_the_user(target: Path) -> list[Path]:
    program = (PAGE_FOLDER, "index.html") if is_earlier_page(target) else (INTERNAL, program_in(target).name)
    ours = (*program, LICENSES, "icon.png")
    return [path for path in target.iterdir() if path.name not in ours] if target.is_dir() else []


def check_replaceable(target: Path, kind: str) -> None:
    if not os.path.lexists(target):
        return
    if kind == "cart":
        replaceable = target.is_file()
    elif kind == "web":
        replaceable = is_earlier_page(target)
    else:
        replaceable = is_earlier_output(target) and (kind == "folder" or not _added_by_the_user(target))
    if not replaceable:
        raise UsageError(
            f"{target} is in the way, and is not just an earlier build. "
            "Move it, or choose another folder with -o."
        )


def put_in_place(built: Path, target: Path) -> None:
    """`built` is in a scratch folder on the same disk. What the user put in the earlier folder is kept."""
    if not os.path.lexists(target) or (built.is_file() and target.is_file()):
        move_patiently(os.replace, built, target)
        return
    earlier = built.with_name(f"{built.name}.earlier")
    moves = [(path, built / path.name) for path in _added_by_the_user(target)]
    moves += [(target, earlier), (built, target)]
    done: list[tuple[Path, Path]] = []
    try:
        for source, destination in moves:
            done.append((source, destination))
            move_patiently(os.rename, source, destination)
    except BaseException:
        for source, destination in reversed(done):
            if not os.path.lexists(source):
                os.rename(destination, source)
        raise
